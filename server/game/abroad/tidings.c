#include "game/abroad/tidings.h"

#include "game/abroad/directory.h"
#include "game/abroad/schedules.h"
#include "game/logic/variables.h"
#include "game/party/chat.h"
#include "game/party/party_commands.h"

/* How often one is sent on after a character that has moved again. */
enum { HOPS_MAX = 8 };

static const char *keep_text(struct world *world, const char *text) {
    return text ? arena_copy_text(&world->event_texts, text) : NULL;
}

void tidings_send(struct world *world, struct tiding tiding) {
    if (!world->abroad.peers.count) return;
    tiding.name = keep_text(world, tiding.name);
    tiding.text = keep_text(world, tiding.text);
    tiding.profile.name = keep_text(world, tiding.profile.name);
    tiding.profile.zone = keep_text(world, tiding.profile.zone);
    array_push(&world->tidings, tiding);
}

void tidings_deliver(struct world *world, struct tiding tiding) {
    struct actor *actor = actor_find(world, tiding.to);
    struct foreigner *foreigner = foreigner_find(world, tiding.to);
    if (actor && actor_is_character(actor)) {
        if (tiding.kind == TIDING_WHISPER || tiding.kind == TIDING_PARTY_CHAT)
            chat_hear(world, actor, &tiding);
        else party_hear(world, actor, &tiding);
    } else if (foreigner && foreigner->profile.is_in_transit) {
        foreigner_hold(foreigner, tiding);
    } else if (foreigner && tiding.hops++ < HOPS_MAX) {
        tiding.node = foreigner->node;
        tidings_send(world, tiding);
    }
}

void tidings_hear(struct world *world, const struct tiding *tiding) {
    world_begin_step(world);
    switch (tiding->kind) {
    case TIDING_NODE_CAME:
        if (directory_add_node(world, tiding->node)) groups_tell_world(world, tiding->node);
        break;
    case TIDING_NODE_WENT: directory_remove_node(world, tiding->node); break;
    case TIDING_VARIABLES:
        EACH (reading, &tiding->readings) variable_adopt(world, reading->def, reading->value);
        break;
    case TIDING_PROFILE: directory_put(world, tiding->node, &tiding->profile); break;
    case TIDING_GONE: directory_remove(world, tiding->node, tiding->from); break;
    case TIDING_EFFECT: groups_adopt(world, &tiding->bearing); break;
    case TIDING_SCHEDULE: schedules_echo(world, tiding); break;
    default: tidings_deliver(world, *tiding);
    }
    world_end_step(world);
}
