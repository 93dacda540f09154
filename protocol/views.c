#include "protocol/views.h"

#include <assert.h>

#include "game/battle/battle.h"
#include "game/world/stealth.h"
#include "protocol/interest.h"
#include "protocol/patch.h"
#include "protocol/renewal.h"
#include "protocol/things.h"

/* An array that one burst made longer than this is freed once it is empty. */
enum { KEPT_ENTRIES_MAX = 16, KEPT_BYTES_MAX = 256 };
enum { NUMBERS_PER_CACHE_LINE = 16 };

void views_free(struct views *views) {
    while (views->viewers.count) viewer_close(views, views->viewers.at[0]);
    uint32_t cursor = 0;
    for (struct subject *subject = NULL; (subject = id_map_next(&views->subjects, &cursor));)
        subject_free(subject);
    id_map_free(&views->subjects);
    array_free(&views->numbered);
    array_free(&views->owners);
    array_free(&views->spare_numbers);
    array_free(&views->viewers);
    array_free(&views->touched);
    array_free(&views->patch_changes);
    array_free(&views->candidates);
    array_free(&views->spots);
    array_free(&views->things);
    array_free(&views->arrivals);
    array_free(&views->kept);
    buffer_free(&views->event_text);
    buffer_free(&views->state);
    buffer_free(&views->events);
    buffer_free(&views->frame);
    buffer_free(&views->sides[0]);
    buffer_free(&views->sides[1]);
}

struct viewer *viewer_open(struct views *views, actor_id actor, struct outlet *outlet) {
    struct viewer *viewer = memory_new(1, sizeof *viewer);
    *viewer = (struct viewer){.outlet = outlet,
                              .self = subject_of(views, actor),
                              .position = views->viewers.count,
                              .owed_everything = true};
    assert(!viewer->self->owner);
    views->owners.at[viewer->self->number] = viewer->self->owner = viewer;
    array_push(&views->viewers, viewer);
    return viewer;
}

static void swap_places(struct views *views, struct viewer *viewer, uint32_t position) {
    struct viewer *other = views->viewers.at[position];
    other->position = viewer->position;
    viewer->position = position;
    views->viewers.at[other->position] = other;
    views->viewers.at[position] = viewer;
}

void viewer_close(struct views *views, struct viewer *viewer) {
    /* Or the last would take a place that the round has passed. */
    if (viewer->position < views->round.next) swap_places(views, viewer, --views->round.next);
    swap_places(views, viewer, --views->viewers.count);
    views->owners.at[viewer->self->number] = viewer->self->owner = NULL;
    interest_clear(views, viewer);
    array_free(&viewer->events);
    array_free(&viewer->things);
    free(viewer);
}

static void log_change(struct views *views, struct subject *subject, const struct change *change) {
    const enum visibility watched_up_to = subject->leader ? VISIBLE_OWNER : VISIBLE_PARTY;
    const bool is_watched = change->visible <= watched_up_to && subject->watchers.count;
    if (change->visible == VISIBLE_SERVER || (!subject->owner && !is_watched)) return;
    if (!subject->log.count) array_push(&views->touched, subject);
    array_push(&subject->log, *change);
    array_push(&subject->stamps, views->stamp);
    if (subject->owner) subject->owner->is_touched = true;
    if (change->visible > watched_up_to || subject->public_stamp == views->stamp) return;
    EACH (watcher, &subject->watchers) views->owners.at[*watcher]->is_stirred = true;
    subject->public_stamp = views->stamp;
}

static void tell(struct viewer *viewer, struct event_span event) {
    const bool told =
        viewer->events.count && viewer->events.at[viewer->events.count - 1].offset == event.offset;
    if (!told) array_push(&viewer->events, event);
}

static struct event_span encode_event(struct views *views, const struct event *event) {
    views->events.length = 0;
    event_write(&views->events, event);
    const struct event_span span = {views->event_start + (uint32_t)views->event_text.length,
                                    (uint32_t)views->events.length};
    buffer_add(&views->event_text, views->events.bytes, views->events.length);
    return span;
}

/* Nothing is told of a hidden target, and a hidden source is left out. */
static void tell_of_hidden(struct views *views, struct viewer *viewer, const struct event *event,
                           struct event_span whole, bool sees_target) {
    const struct actor *self = actor_find_loaded(views->world, viewer->self->id);
    const struct actor *source = actor_find(views->world, event->source);
    const struct actor *target = actor_find(views->world, event->target);
    if (target && !actor_perceives(views->world, self, target)) return;
    if (!source || actor_perceives(views->world, self, source)) {
        tell(viewer, whole);
    } else if (sees_target) {
        struct event masked = *event;
        masked.source = 0;
        tell(viewer, encode_event(views, &masked));
    }
}

static bool is_hidden(const struct views *views, actor_id id) {
    const struct actor *actor = views->world->hidings ? actor_find(views->world, id) : NULL;
    return actor && actor->is_hidden;
}

static struct viewer *owner_of(const struct views *views, const struct subject *subject) {
    const struct subject *leader =
        subject->leader ? id_map_get(&views->subjects, subject->leader) : NULL;
    return leader ? leader->owner : subject->owner;
}

/* A fighter may act in the very moment that it appears, before anyone has come to watch it. */
static void log_unwatched_event(struct views *views, const struct event *event) {
    if (!views->world->battles || event->visible != VISIBLE_PUBLIC || event->only) return;
    const struct actor *about =
        actor_find(views->world, event->target ? event->target : event->source);
    if (!about || !about->battle) return;
    EACH (player, &about->battle->players) {
        const struct subject *subject = id_map_get(&views->subjects, player->actor->id);
        if (subject && subject->owner)
            tell_of_hidden(views, subject->owner, event, encode_event(views, event), event->target);
    }
}

static void log_event(struct views *views, const struct event *event) {
    const struct subject *involved[] = {
        id_map_get(&views->subjects, event->only ? event->only : event->source),
        event->only ? NULL : id_map_get(&views->subjects, event->target)};
    if (!involved[0] && !involved[1]) {
        log_unwatched_event(views, event);
        return;
    }
    const struct event_span span = encode_event(views, event);
    const bool has_secret =
        !event->only && (is_hidden(views, event->source) || is_hidden(views, event->target));
    for (size_t i = 0; i < COUNT_OF(involved); i++) {
        if (!involved[i]) continue;
        const bool is_public = event->visible == VISIBLE_PUBLIC && !event->only;
        for (uint32_t at = 0; at <= (is_public ? involved[i]->watchers.count : 0); at++) {
            struct viewer *viewer = at ? views->owners.at[involved[i]->watchers.at[at - 1]]
                                       : owner_of(views, involved[i]);
            if (viewer && has_secret) tell_of_hidden(views, viewer, event, span, i == 1);
            else if (viewer) tell(viewer, span);
        }
    }
}

void views_collect(struct views *views) {
    views->stamp++;
    /* Events first: whoever saw an actor die is told so, even if it is gone by now. */
    EACH (event, &views->world->events) log_event(views, event);
    struct subject *subject = NULL;
    EACH (change, &views->world->changes) {
        if (!subject || subject->id != change->actor)
            subject = id_map_get(&views->subjects, change->actor);
        if (!subject) continue;
        if (change->kind != CHANGE_LEFT) {
            log_change(views, subject, change);
            continue;
        }
        subject_drop(views, subject);
        subject = NULL;
    }
}

static struct patch patch_for(struct views *views, const struct subject *subject,
                              enum visibility audience) {
    return (struct patch){.world = views->world,
                          .actor = actor_find_loaded(views->world, subject->id),
                          .audience = audience,
                          .touched = &views->patch_changes};
}

static uint32_t first_untold(const struct subject *subject, uint64_t told) {
    uint32_t first = subject->stamps.count;
    if (first && subject->stamps.at[0] > told) return 0;
    while (first && subject->stamps.at[first - 1] > told) first--;
    return first;
}

static void write_stirring(struct views *views, const struct viewer *viewer,
                           struct subject *subject) {
    const uint32_t first = first_untold(subject, viewer->told);
    const enum visibility audience = interest_audience(viewer, subject);
    if (audience != VISIBLE_PUBLIC) {
        struct patch patch = patch_for(views, subject, audience);
        patch_of_changes(&patch, subject->log.at + first, subject->log.count - first);
        patch_write_actor(&views->state, &patch);
        return;
    }
    if (subject->encoded_stamp != subject->public_stamp ||
        subject->encoded_from != subject->stamps.at[first]) {
        struct patch patch = patch_for(views, subject, VISIBLE_PUBLIC);
        patch_of_changes(&patch, subject->log.at + first, subject->log.count - first);
        subject->encoded.length = 0;
        patch_write_actor(&subject->encoded, &patch);
        subject->encoded_stamp = subject->public_stamp;
        subject->encoded_from = subject->stamps.at[first];
    }
    if (subject->encoded.length) write_raw(&views->state, NULL, buffer_span(&subject->encoded));
}

static void write_whole(struct views *views, const struct viewer *viewer,
                        const struct subject *subject) {
    struct patch patch = patch_for(views, subject, interest_audience(viewer, subject));
    patch_of_everything(&patch);
    patch_write_actor(&views->state, &patch);
}

static void write_gone(struct views *views, struct viewer *viewer) {
    char id[NUMBER_TEXT_BYTES];
    EACH (gone, &viewer->gone) write_null(&views->state, format_id(id, *gone));
    viewer->gone.count = 0;
}

/* One patch cannot both remove an actor and send it anew, so the nulls go ahead in a part of their
 * own. */
static void send_gone_ahead(struct views *views, struct viewer *viewer) {
    bool returned = false;
    EACH (gone, &viewer->gone) {
        EACH_POINTER (subject, &views->arrivals) returned |= subject->id == *gone;
    }
    if (!returned) return;
    views->state.length = 0;
    write_object(&views->state, "actors");
    write_gone(views, viewer);
    write_object_end(&views->state);
    frame_send(viewer->outlet,
               &(struct message){.time_ms = views->world->now_ms,
                                 .more = true,
                                 .state = buffer_span(&views->state)},
               &views->frame);
}

/* Both lists are by id. */
static void write_staying(struct views *views, const struct viewer *viewer) {
    uint32_t arrival = 0;
    EACH (number, &viewer->watching) {
        struct subject *subject = views->numbered.at[*number];
        if (arrival < views->arrivals.count && views->arrivals.at[arrival] == subject) arrival++;
        else if (views->old_world)
            renewal_write_actor(views, subject, interest_audience(viewer, subject));
        else if (subject->public_stamp > viewer->told) write_stirring(views, viewer, subject);
    }
}

static void write_others(struct views *views, struct viewer *viewer) {
    if (viewer->owed_everything) {
        viewer->gone.count = 0;
        EACH (number, &viewer->watching) write_whole(views, viewer, views->numbered.at[*number]);
    } else {
        write_gone(views, viewer);
        EACH_POINTER (subject, &views->arrivals) write_whole(views, viewer, subject);
        if (views->old_world || viewer->is_stirred) write_staying(views, viewer);
    }
}

static void end_actors(struct buffer *out, size_t empty_length) {
    if (out->length == empty_length) out->length = 0;
    else write_object_end(out);
}

/* The last of `actors`, and what follows that. */
static void write_own(struct views *views, const struct viewer *viewer, size_t empty_length) {
    struct buffer *out = &views->state;
    struct patch patch = patch_for(views, viewer->self, VISIBLE_OWNER);
    const uint32_t first = first_untold(viewer->self, viewer->told);
    const uint32_t untold = viewer->self->log.count - first;
    if (viewer->owed_everything) patch_of_everything(&patch);
    else patch_of_changes(&patch, untold ? viewer->self->log.at + first : NULL, untold);
    const bool renews = views->old_world && !viewer->owed_everything;
    if (renews) renewal_write_actor(views, viewer->self, VISIBLE_OWNER);
    else patch_write_actor(out, &patch);
    end_actors(out, empty_length);
    if (renews) renewal_write_holdings(views, viewer->self);
    else patch_write_holdings(out, &patch);
}

static void write_state(struct views *views, struct viewer *viewer) {
    struct buffer *out = &views->state;
    out->length = 0;
    write_object(out, "actors");
    const size_t empty_length = out->length;
    write_others(views, viewer);
    if (viewer->is_touched || viewer->owed_everything || views->old_world)
        write_own(views, viewer, empty_length);
    else end_actors(out, empty_length);
    things_write(views, viewer);
}

void viewer_flush(struct views *views, struct viewer *viewer, struct span reply) {
    views->arrivals.count = 0;
    if (interest_is_stale(views, viewer)) interest_update(views, viewer);
    if (!viewer->owed_everything) send_gone_ahead(views, viewer);
    write_state(views, viewer);
    views->events.length = 0;
    EACH (event, &viewer->events) {
        const char *text = views->event_text.bytes + (event->offset - views->event_start);
        write_raw(&views->events, NULL, (struct span){text, event->length});
    }
    const struct message message = {.time_ms = views->world->now_ms,
                                    .reset = viewer->owed_everything,
                                    .state = buffer_span(&views->state),
                                    .events = buffer_span(&views->events),
                                    .reply = reply};
    viewer->events.count = 0;
    if (viewer->events.capacity > KEPT_ENTRIES_MAX) array_free(&viewer->events);
    if (viewer->gone.capacity > KEPT_ENTRIES_MAX) array_free(&viewer->gone);
    viewer->owed_everything = viewer->is_touched = viewer->is_stirred = false;
    viewer->told = views->stamp;
    frame_send(viewer->outlet, &message, &views->frame);
}

/* Returns whether any of its log is left. */
static bool trim_log(struct subject *subject, uint64_t told) {
    const uint32_t first = first_untold(subject, told);
    const uint32_t left = subject->log.count - first;
    subject->log.count = subject->stamps.count = left;
    if (left) {
        memmove(subject->log.at, subject->log.at + first, left * sizeof *subject->log.at);
        memmove(subject->stamps.at, subject->stamps.at + first, left * sizeof *subject->stamps.at);
        return true;
    }
    if (subject->encoded.capacity > KEPT_BYTES_MAX) buffer_free(&subject->encoded);
    if (subject->log.capacity > KEPT_ENTRIES_MAX) {
        array_free(&subject->log);
        array_free(&subject->stamps);
    }
    return false;
}

static void end_round(struct views *views) {
    uint32_t kept = 0;
    EACH_POINTER (subject, &views->touched) {
        if (trim_log(subject, views->round.stamp)) views->touched.at[kept++] = subject;
    }
    views->touched.count = kept;
    buffer_drop_front(&views->event_text, views->round.event_bytes);
    views->event_start += (uint32_t)views->round.event_bytes;
    views->round.is_on = false;
    views->round.next = 0;
}

void views_start_round(struct views *views) {
    const struct world *world = views->world;
    views->round.is_on |= world->restless || world->layout != views->round.layout ||
                          views->touched.count || views->event_text.length;
    views->round.next = 0;
    views->round.stamp = views->stamp;
    views->round.layout = world->layout;
    views->round.event_bytes = views->event_text.length;
}

static bool may_be_owed(const struct views *views, const struct viewer *viewer) {
    return viewer->is_stirred || viewer->is_touched || viewer->events.count || viewer->gone.count ||
           viewer->owed_everything || interest_is_stale(views, viewer) ||
           things_are_stale(views, viewer);
}

/* The kernel's work on a frame leaves little of ours in the cache, so what the next viewers need is
 * fetched meanwhile. */
static void prefetch_next(const struct views *views) {
    const uint32_t next = views->round.next;
    if (next + 2 >= views->viewers.count) return;
    const struct viewer *later = views->viewers.at[next + 2];
    __builtin_prefetch(later);
    __builtin_prefetch(&later->leeway);
    __builtin_prefetch(&later->things);
    const struct viewer *viewer = views->viewers.at[next];
    if (!viewer->is_stirred) return;
    __builtin_prefetch(viewer->outlet);
    __builtin_prefetch(viewer->events.at);
    for (uint32_t i = 0; i < viewer->watching.count; i += NUMBERS_PER_CACHE_LINE)
        __builtin_prefetch(&viewer->watching.at[i]);
}

void views_continue_round(struct views *views, uint32_t viewers) {
    if (!views->round.is_on) return;
    for (; viewers && views->round.next < views->viewers.count; viewers--) {
        struct viewer *viewer = views->viewers.at[views->round.next++];
        prefetch_next(views);
        if (may_be_owed(views, viewer)) viewer_flush(views, viewer, (struct span){0});
    }
    if (views->round.next == views->viewers.count) end_round(views);
}

void views_tick(struct views *views) {
    views_start_round(views);
    views_continue_round(views, UINT32_MAX);
}
