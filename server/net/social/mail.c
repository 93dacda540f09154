#include "net/social/mail.h"

#include "game/abroad/directory.h"
#include "net/realm.h"
#include "net/social/wire.h"

static struct mailbag *bag_for(struct mail *mail, uint64_t node) {
    for (uint32_t i = mail->bags.count; i--;) {
        struct mailbag *bag = &mail->bags.at[i];
        if (bag->node != node) continue;
        if (bag->tidings.length < MAILBAG_BYTES_MAX) return bag;
        break;
    }
    array_push(&mail->bags, (struct mailbag){node});
    return &mail->bags.at[mail->bags.count - 1];
}

void mail_note_variables(struct mail *mail, uint64_t node) {
    bag_for(mail, node)->variables_changed = true;
}

static void add(struct mail *mail, const struct world *world, struct tiding tiding,
                struct buffer *text) {
    if (tiding.kind == TIDING_EFFECT && !groups_describe(world, &tiding.bearing)) return;
    text->length = 0;
    write_object(text, NULL);
    tiding_write_members(text, world, &tiding);
    write_object_end(text);
    EACH (peer, &world->abroad.peers) {
        if (!tiding.node || tiding.node == *peer)
            write_raw(&bag_for(mail, *peer)->tidings, NULL, buffer_span(text));
    }
}

void mail_collect(struct mail *mail, struct world *world) {
    if (!world->abroad.peers.count) return;
    directory_announce_changes(world);
    struct buffer text = {0};
    EACH (tiding, &world->tidings) add(mail, world, *tiding, &text);
    buffer_free(&text);
    bool has_changed = false;
    EACH (write, &world->variable_writes) has_changed |= write->def->scope == VARIABLE_OF_WORLD;
    for (uint32_t i = 0; has_changed && i < world->abroad.peers.count; i++)
        mail_note_variables(mail, world->abroad.peers.at[i]);
}

void mailbag_write(struct buffer *out, const struct mailbag *bag) {
    if (bag->variables_changed) write_bool(out, "variables", true);
    if (!bag->tidings.length) return;
    write_array(out, "tidings");
    buffer_add(out, bag->tidings.bytes, bag->tidings.length);
    write_array_end(out);
}

void mail_free(struct mail *mail) {
    EACH (bag, &mail->bags) buffer_free(&bag->tidings);
    array_free(&mail->bags);
}

bool mail_read(struct realm *realm, uint64_t sender, const json_t *letter) {
    const json_t *list = json_object_get(letter, "tidings");
    for (size_t i = 0; i < json_array_size(list); i++)
        realm_hear_json(realm, sender, json_array_get(list, i));
    return json_is_true(json_object_get(letter, "variables"));
}
