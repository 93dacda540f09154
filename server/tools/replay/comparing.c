#include "tools/replay/comparing.h"

#include "base/json_diff.h"
#include "protocol/patch.h"

void comparison_touch_all(struct playback *playback) {
    EACH_POINTER (zone, &playback->realm.world->zones) {
        EACH_POINTER (actor, &zone->actors) array_push(&playback->touched, actor->id);
    }
}

static void write_patch(struct buffer *out, const struct buffer *from, const struct buffer *to) {
    out->length = 0;
    write_object(out, NULL);
    json_diff_members(out, buffer_span(from), buffer_span(to));
    write_object_end(out);
}

static bool actor_differs(struct divergence *found, const struct playback sides[2], actor_id id) {
    struct buffer texts[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        const struct actor *actor = actor_find_loaded(sides[i].realm.world, id);
        if (actor) patch_write_all_of(&texts[i], sides[i].realm.world, actor);
    }
    write_patch(&found->was, &texts[1], &texts[0]);
    write_patch(&found->now, &texts[0], &texts[1]);
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return found->now.length > strlen("{}");
}

static bool state_differs(struct divergence *found, const struct playback sides[2]) {
    for (int i = 0; i < 2; i++) {
        actor_id last = 0;
        EACH (id, &sides[i].touched) {
            if (*id != last && actor_differs(found, sides, *id)) return true;
            last = *id;
        }
    }
    return false;
}

static void copy_line(struct buffer *out, const char *line) {
    if (*line) buffer_add(out, line, strcspn(line, "\n"));
    else buffer_add_text(out, "null");
}

static bool course_differs(struct divergence *found, struct playback sides[2]) {
    const char *was = buffer_text(&sides[0].happened);
    const char *now = buffer_text(&sides[1].happened);
    size_t line = 0;
    size_t at = 0;
    for (; was[at] && was[at] == now[at]; at++) line = was[at] == '\n' ? at + 1 : line;
    if (was[at] == now[at]) return false;
    copy_line(&found->was, was + line);
    copy_line(&found->now, now + line);
    return true;
}

static void mark_found(struct divergence *divergence, const struct world *world, uint64_t line) {
    divergence->is_found = true;
    divergence->time_ms = world->now_ms;
    divergence->line = line;
}

void comparison_update(struct comparison *comparison, struct playback sides[2], uint64_t line) {
    if (!comparison->state.is_found && state_differs(&comparison->state, sides))
        mark_found(&comparison->state, sides[0].realm.world, line);
    if (!comparison->course.is_found && course_differs(&comparison->course, sides))
        mark_found(&comparison->course, sides[0].realm.world, line);
}

void comparison_free(struct comparison *comparison) {
    buffer_free(&comparison->state.was);
    buffer_free(&comparison->state.now);
    buffer_free(&comparison->course.was);
    buffer_free(&comparison->course.now);
}
