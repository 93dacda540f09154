#include "game/world/sites.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/logic/hooks.h"
#include "game/quests/quests.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/space/volumes.h"
#include "game/world/instances.h"
#include "game/world/movement.h"

void sites_note_move(struct world *world, struct actor *actor) {
    const bool has_sites = actor_is_character(actor) && actor->zone->def->sites.count;
    if (!actor->present || !(has_sites || volumes_may_miss(actor))) return;
    if (!actor->crossing.set || actor->crossing.at_ms > world->now_ms)
        alarm_set(world, actor, &actor->crossing, world->now_ms, ALARM_CROSSING, 0);
}

void sites_forget(struct world *world, struct actor *actor) {
    alarm_clear(world, &actor->crossing);
    array_free(&actor->sites);
    actor->has_jumped = true;
}

void sites_resume(struct world *world, struct actor *actor) {
    for (uint32_t i = 0; actor_is_character(actor) && i < actor->zone->def->sites.count; i++) {
        const struct site_def *site = &actor->zone->def->sites.at[i];
        if (outline_contains(&site->outline, actor_position(world, actor)))
            array_push(&actor->sites, site);
    }
}

bool actor_is_in_region(const struct world *world, const struct actor *actor, const char *word) {
    const struct site_def *site = zone_site(actor->zone->def, word);
    return site && outline_contains(&site->outline, actor_position(world, actor));
}

/* The first millisecond after now by which its leg is past a side of the outline, or FOREVER. */
static int64_t next_crossing_ms(const struct world *world, const struct actor *actor,
                                const struct outline *outline) {
    const struct motion *motion = &actor->motion;
    const struct point way = {motion->to.x - actor->pos.x, motion->to.y - actor->pos.y};
    const double leg_ms = point_distance(actor->pos, motion->to) / motion->speed * 1000;
    int64_t first_ms = FOREVER;
    if (fmax(actor->pos.x, motion->to.x) < outline->low.x ||
        fmin(actor->pos.x, motion->to.x) > outline->high.x ||
        fmax(actor->pos.y, motion->to.y) < outline->low.y ||
        fmin(actor->pos.y, motion->to.y) > outline->high.y)
        return FOREVER;
    for (uint32_t i = 0, before = outline->count - 1; i < outline->count; before = i++) {
        const struct point start = {outline->corners[before].x - actor->pos.x,
                                    outline->corners[before].y - actor->pos.y};
        const struct point side = {outline->corners[i].x - outline->corners[before].x,
                                   outline->corners[i].y - outline->corners[before].y};
        const double cross = way.x * side.y - way.y * side.x;
        if (cross == 0) continue;
        const double along_leg = (start.x * side.y - start.y * side.x) / cross;
        const double along_side = (start.x * way.y - start.y * way.x) / cross;
        if (along_leg < 0 || along_leg > 1 || number_compare(along_side, 0) < 0 ||
            number_compare(along_side, 1) > 0)
            continue;
        const int64_t at_ms =
            motion->start_ms +
            (int64_t)number_floor(fmin(along_leg * leg_ms, (double)DURATION_MAX_MS)) + 1;
        if (at_ms > world->now_ms) first_ms = whole_min(first_ms, at_ms);
    }
    return first_ms;
}

static void defer(struct world *world, struct actor *actor, const struct script *script) {
    moments_defer(&(struct act){.scene = scene_of(world, actor), .origin = &actor->zone->def->is},
                  script);
}

static void pass_portal(struct world *world, struct actor *actor, const struct site_def *portal) {
    const struct scene scene = scene_of(world, actor);
    struct error error;
    if (requirement_check(&scene, portal->requirement, "region",
                          &(struct definition){.id = portal->id}, &error) &&
        instances_travel(world, actor, portal->to.zone, portal->to.pos.at, &error))
        return;
    report_event(world, (struct event){.kind = EVENT_PORTAL_REFUSED,
                                       .visible = VISIBLE_OWNER,
                                       .target = actor->id,
                                       .name = portal->id,
                                       .message = error.message});
}

static bool was_in(const struct actor *actor, const struct site_def *wanted) {
    EACH_POINTER (site, &actor->sites) {
        if (site == wanted) return true;
    }
    return false;
}

void sites_on_crossing(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    const struct point here = actor_position(world, actor);
    const struct site_def *portal = NULL;
    int64_t due_ms = volumes_may_miss(actor) ? volumes_catch(world, actor) : FOREVER;
    EACH (site, &actor->zone->def->sites) {
        if (!actor_is_character(actor)) break;
        const bool is_in = outline_contains(&site->outline, here);
        if (actor->motion.arrival.set)
            due_ms = whole_min(due_ms, next_crossing_ms(world, actor, &site->outline));
        if (is_in == was_in(actor, site)) continue;
        if (is_in) array_push(&actor->sites, site);
        else array_remove_value(&actor->sites, site);
        defer(world, actor, is_in ? &site->on_enter : &site->on_leave);
        if (is_in) quests_note(world, actor, &(struct objective_def){.reach = site->word}, 1);
        /* One that arrives in a portal must walk out and in again, or two would send it to and fro.
         */
        if (is_in && site->to.zone && !portal && !actor->has_jumped && !actor->dead) portal = site;
    }
    actor->has_jumped = false;
    if (due_ms == FOREVER) alarm_clear(world, &actor->crossing);
    else alarm_set(world, actor, &actor->crossing, due_ms, ALARM_CROSSING, 0);
    if (portal) pass_portal(world, actor, portal);
}
