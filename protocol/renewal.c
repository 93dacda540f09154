#include "protocol/renewal.h"

#include "base/json_diff.h"
#include "protocol/interest.h"

static void diff(struct buffer *out, struct patch sides[2], struct buffer scratch[2],
                 void (*write)(struct buffer *out, const struct patch *patch)) {
    for (int i = 0; i < 2; i++) {
        scratch[i].length = 0;
        if (!sides[i].actor) continue;
        patch_of_everything(&sides[i]);
        write(&scratch[i], &sides[i]);
    }
    json_diff_members(out, buffer_span(&scratch[0]), buffer_span(&scratch[1]));
}

void state_diff_actor(struct buffer *out, struct patch before, struct patch after,
                      struct buffer scratch[2]) {
    diff(out, (struct patch[]){before, after}, scratch, patch_write_actor);
}

void state_diff_holdings(struct buffer *out, struct patch before, struct patch after,
                         struct buffer scratch[2]) {
    diff(out, (struct patch[]){before, after}, scratch, patch_write_holdings);
}

static struct patch side_of(struct views *views, const struct world *world, actor_id id,
                            enum visibility audience) {
    return (struct patch){world, actor_find_loaded(world, id), audience,
                          .touched = &views->patch_changes};
}

static void write_diff(struct views *views, struct buffer *out, actor_id id,
                       enum visibility audience) {
    state_diff_actor(out, side_of(views, views->old_world, id, audience),
                     side_of(views, views->world, id, audience), views->sides);
}

void renewal_write_actor(struct views *views, struct subject *subject, enum visibility audience) {
    if (audience != VISIBLE_PUBLIC) {
        write_diff(views, &views->state, subject->id, audience);
        return;
    }
    if (subject->encoded_stamp != views->stamp) {
        subject->encoded.length = 0;
        write_diff(views, &subject->encoded, subject->id, audience);
        subject->encoded_stamp = views->stamp;
    }
    if (subject->encoded.length) write_raw(&views->state, NULL, buffer_span(&subject->encoded));
}

void renewal_write_holdings(struct views *views, const struct subject *subject) {
    state_diff_holdings(&views->state, side_of(views, views->old_world, subject->id, VISIBLE_OWNER),
                        side_of(views, views->world, subject->id, VISIBLE_OWNER), views->sides);
}

static void drop_the_gone(struct views *views) {
    ARRAY(struct subject *) gone = {0};
    uint32_t cursor = 0;
    for (struct subject *subject = NULL; (subject = id_map_next(&views->subjects, &cursor));) {
        const struct actor *actor = actor_find_loaded(views->world, subject->id);
        if (!actor || !(actor->present || actor->leader)) array_push(&gone, subject);
    }
    EACH_POINTER (subject, &gone) subject_drop(views, subject);
    array_free(&gone);
}

void views_renew(struct views *views, const struct world *old, const struct event *last) {
    views->world->changes.count = 0;
    EACH_POINTER (viewer, &views->viewers) {
        struct event own = *last;
        own.only = viewer->self->id;
        report_event(views->world, own);
        viewer->looked_zone = viewer->things_zone = NULL;
    }
    views_collect(views);
    drop_the_gone(views);
    views->stamp++;
    views->old_world = old;
    views_tick(views);
    views->old_world = NULL;
}
