#include "protocol/interest.h"

#include <assert.h>
#include <inttypes.h>

#include "base/number.h"
#include "game/battle/battle.h"
#include "game/party/party.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"
#include "game/world/zones.h"

/* How far past the edge of its sight a viewer looks for those who may walk in, as shares of the
 * radius. It looks further only while that pays, which is while nobody is near the edge. */
#define LOOKAHEAD_MIN (1.0 / 256)
#define LOOKAHEAD_MAX 0.25
#define LOOKAHEAD_GROWTH 4
/* More than rounding, or a comparison's tolerance, can add to a distance. */
#define LEEWAY_SPARE 1e-3

struct subject *subject_of(struct views *views, actor_id actor) {
    struct subject *subject = id_map_get(&views->subjects, actor);
    if (subject) return subject;
    subject = memory_new(1, sizeof *subject);
    subject->id = actor;
    const struct actor *unit = actor_find_loaded(views->world, actor);
    subject->leader = unit && unit->leader ? unit->leader->id : 0;
    id_map_put(&views->subjects, actor, subject);
    subject->number = views->spare_numbers.count
                          ? views->spare_numbers.at[--views->spare_numbers.count]
                          : views->numbered.count;
    array_reach(&views->numbered, subject->number);
    array_reach(&views->owners, subject->number);
    views->numbered.at[subject->number] = subject;
    return subject;
}

void subject_free(struct subject *subject) {
    array_free(&subject->watchers);
    array_free(&subject->log);
    array_free(&subject->stamps);
    buffer_free(&subject->encoded);
    free(subject);
}

void subject_drop(struct views *views, struct subject *subject) {
    assert(!subject->owner);
    EACH (watcher, &subject->watchers) {
        struct viewer *viewer = views->owners.at[*watcher];
        array_remove_value(&viewer->watching, subject->number);
        array_remove_value(&viewer->followed, subject->id);
        array_push(&viewer->gone, subject->id);
    }
    if (subject->log.count) array_remove_value(&views->touched, subject);
    id_map_remove(&views->subjects, subject->id);
    views->numbered.at[subject->number] = NULL;
    array_push(&views->spare_numbers, subject->number);
    subject_free(subject);
}

bool interest_is_stale(const struct views *views, const struct viewer *viewer) {
    const struct zone *zone = viewer->looked_zone;
    /* Whether a hidden actor is seen may change with any stat. */
    if (!zone || zone->hidden || zone->upsets != viewer->looked_upsets) return true;
    if (views->world->hidings != viewer->looked_hidings && viewer->followed.count) return true;
    /* Two that walk at each other close the gap twice as fast. */
    const double walked =
        odometer_read(&zone->odometer, views->world->now_ms) - viewer->looked_distance;
    return !(2 * walked <= viewer->leeway);
}

static bool comes_before(const struct candidate *a, const struct candidate *b) {
    if (a->is_character != b->is_character) return b->is_character;
    return a->distance != b->distance ? a->distance < b->distance : a->id < b->id;
}

/* Quickselect: leaves the `wanted` that come first at the front, in any order. */
static void select_first(struct candidate *all, int64_t count, int64_t wanted) {
    for (int64_t low = 0, high = count - 1; low < high;) {
        const struct candidate pivot = all[wanted];
        int64_t up = low;
        int64_t down = high;
        while (up <= down) {
            while (comes_before(&all[up], &pivot)) up++;
            while (comes_before(&pivot, &all[down])) down--;
            if (up > down) break;
            const struct candidate swapped = all[up];
            all[up++] = all[down];
            all[down--] = swapped;
        }
        if (down < wanted) low = up;
        if (wanted < up) high = down;
    }
}

/* Also sets the viewer's leeway. */
static void find_in_sight(struct views *views, struct viewer *viewer, const struct actor *self) {
    const struct world *world = views->world;
    const struct point here = actor_position(world, self);
    const double radius = self->zone->def->view_radius;
    const uint32_t limit = (uint32_t)self->zone->def->view_limit;
    views->candidates.count = 0;
    double leeway = number_clamp(LOOKAHEAD_GROWTH * viewer->leeway, LOOKAHEAD_MIN * radius,
                                 LOOKAHEAD_MAX * radius);
    zone_search(views->world, self->zone, here, here, radius + leeway);
    EACH_POINTER (spot, &world->nearby) {
        const struct actor *other = actor_of_spot(spot);
        const double distance = point_distance(here, actor_position(world, other));
        if (fabs(distance - radius) < leeway) leeway = fabs(distance - radius);
        const bool in_view =
            distance <= radius || (distance < radius + 1 && number_compare(distance, radius) == 0);
        if (!in_view || other == self) continue;
        if (!self->zone->hidden || actor_perceives(views->world, self, other))
            array_push(&views->candidates,
                       (struct candidate){other->id, distance, actor_is_character(other)});
    }
    if (views->candidates.count > limit) {
        select_first(views->candidates.at, views->candidates.count, limit);
        views->candidates.count = limit;
        leeway = 0; /* any step may change who is nearest */
    }
    viewer->leeway = fmax(0, leeway - LEEWAY_SPARE);
}

/* One that is seen for several reasons is there as often. */
static void find_candidates(struct views *views, struct viewer *viewer, const struct actor *self) {
    const struct world *world = views->world;
    find_in_sight(views, viewer, self);
    EACH (id, &viewer->followed) {
        const struct actor *other = actor_find(world, *id);
        if (other && other != self && actor_perceives(views->world, self, other))
            array_push(&views->candidates, (struct candidate){other->id});
    }
    for (uint32_t i = 0; self->party && i < self->party->members.count; i++) {
        const struct actor *mate = self->party->members.at[i];
        if (mate != self) array_push(&views->candidates, (struct candidate){mate->id});
    }
    EACH_POINTER (unit, &self->units) array_push(&views->candidates, (struct candidate){unit->id});
    for (uint32_t i = 0; self->battle && i < self->battle->combatants.count; i++) {
        const struct actor *other = self->battle->combatants.at[i]->actor;
        if (other != self && actor_perceives(views->world, self, other))
            array_push(&views->candidates, (struct candidate){other->id});
    }
}

/* Or whoever has once passed through the middle of a crowd would keep room for all of it. */
static void remove_watcher(struct subject *subject, const struct viewer *viewer) {
    enum { KEPT_WATCHERS = 16 };
    array_remove_value(&subject->watchers, viewer->self->number);
    const uint32_t count = subject->watchers.count;
    if (subject->watchers.capacity <= 2 * count + KEPT_WATCHERS) return;
    subject->watchers.capacity = count + count / 4 + 1;
    subject->watchers.at = memory_resize(subject->watchers.at,
                                         subject->watchers.capacity * sizeof *subject->watchers.at);
}

static void stop_watching(struct viewer *viewer, struct subject *subject) {
    remove_watcher(subject, viewer);
    array_push(&viewer->gone, subject->id);
}

enum visibility interest_audience(const struct viewer *viewer, const struct subject *subject) {
    if (subject->leader == viewer->self->id) return VISIBLE_OWNER;
    EACH (mate, &viewer->mates) {
        if (*mate == subject->id) return VISIBLE_PARTY;
    }
    return VISIBLE_PUBLIC;
}

/* Whoever has joined or left the viewer's party is dropped, to be sent anew with more or less. */
static void review_mates(const struct views *views, struct viewer *viewer,
                         const struct actor *self) {
    if (!self->party && !viewer->mates.count) return;
    for (uint32_t i = viewer->watching.count; i--;) {
        struct subject *subject = views->numbered.at[viewer->watching.at[i]];
        const struct actor *other = actor_find(views->world, subject->id);
        const bool is_mate = self->party && other && other->party == self->party;
        if (is_mate == (interest_audience(viewer, subject) == VISIBLE_PARTY)) continue;
        stop_watching(viewer, subject);
        array_remove(&viewer->watching, i);
    }
    viewer->mates.count = 0;
    if (!self->party) return;
    EACH_POINTER (mate, &self->party->members) array_push(&viewer->mates, mate->id);
}

static int compare_ids(const void *left, const void *right) {
    const actor_id a = (*(struct subject *const *)left)->id;
    const actor_id b = (*(struct subject *const *)right)->id;
    return a < b ? -1 : a > b;
}

/* Fills `arrivals`, marks every candidate with views->mark, and returns how many were watched. */
static uint32_t mark_candidates(struct views *views, const struct viewer *viewer) {
    const uint64_t watched = ++views->mark;
    const uint64_t seen = ++views->mark;
    uint32_t staying = 0;
    EACH (number, &viewer->watching) views->numbered.at[*number]->mark = watched;
    EACH (candidate, &views->candidates) {
        struct subject *subject = subject_of(views, candidate->id);
        if (subject->mark == watched) staying++;
        else if (subject->mark != seen) array_push(&views->arrivals, subject);
        subject->mark = seen;
    }
    return staying;
}

static void change_watching(struct views *views, struct viewer *viewer) {
    array_sort(&views->arrivals, compare_ids);
    views->kept.count = 0;
    uint32_t arrival = 0;
    EACH (number, &viewer->watching) {
        struct subject *subject = views->numbered.at[*number];
        while (arrival < views->arrivals.count && views->arrivals.at[arrival]->id < subject->id)
            array_push(&views->kept, views->arrivals.at[arrival++]->number);
        if (subject->mark == views->mark) array_push(&views->kept, *number);
        else stop_watching(viewer, subject);
    }
    while (arrival < views->arrivals.count)
        array_push(&views->kept, views->arrivals.at[arrival++]->number);
    EACH_POINTER (subject, &views->arrivals) array_push(&subject->watchers, viewer->self->number);
    viewer->watching.count = 0;
    array_reserve(&viewer->watching, views->kept.count);
    EACH (number, &views->kept) array_push(&viewer->watching, *number);
}

void interest_update(struct views *views, struct viewer *viewer) {
    const struct actor *self = actor_find(views->world, viewer->self->id);
    review_mates(views, viewer, self);
    find_candidates(views, viewer, self);
    views->arrivals.count = 0;
    /* In most ticks nobody comes or goes, and nothing needs sorting. */
    if (mark_candidates(views, viewer) < viewer->watching.count || views->arrivals.count)
        change_watching(views, viewer);
    viewer->looked_zone = self->zone;
    viewer->looked_upsets = self->zone->upsets;
    viewer->looked_distance = odometer_read(&self->zone->odometer, views->world->now_ms);
    viewer->looked_hidings = views->world->hidings;
}

void interest_clear(const struct views *views, struct viewer *viewer) {
    EACH (number, &viewer->watching) remove_watcher(views->numbered.at[*number], viewer);
    array_free(&viewer->watching);
    array_free(&viewer->gone);
    array_free(&viewer->followed);
    array_free(&viewer->mates);
}

bool viewer_follow(struct views *views, struct viewer *viewer, actor_id actor,
                   struct error *error) {
    if (!views->world->content->game.subscribe)
        return refuse(error, ERROR_FORBIDDEN, "this game does not allow subscribing");
    const struct actor *other = actor_find(views->world, actor);
    if (!other || !actor_perceives(views->world, actor_find(views->world, viewer->self->id), other))
        return refuse(error, ERROR_NOT_FOUND, "there is no actor %" PRIu64 " in the world", actor);
    viewer_unfollow(viewer, actor);
    if (viewer->followed.count == FOLLOWED_MAX)
        return refuse_with(error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", FOLLOWED_MAX)),
                           "you can subscribe to at most %d actors", FOLLOWED_MAX);
    array_push(&viewer->followed, actor);
    return true;
}

void viewer_unfollow(struct viewer *viewer, actor_id actor) {
    array_remove_value(&viewer->followed, actor);
    viewer->looked_zone = NULL;
}
