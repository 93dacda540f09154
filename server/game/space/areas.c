#include "game/space/areas.h"

#include "base/number.h"
#include "game/combat/sides.h"
#include "game/party/party.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"
#include "game/world/zones.h"

/* Looking at an actor costs much less than an action. */
enum { FINDS_PER_WORK = 16 };

const char *const anchor_names[] = {"default", "holder", "target", "aim", NULL};

static struct optional_point place_of(const struct act *act, enum role role) {
    const struct actor *actor = act->scene.roles[role].actor;
    const bool is_here = actor && actor->zone == act_holder(act)->zone;
    return (struct optional_point){is_here, is_here ? actor_position(act->scene.world, actor)
                                                    : (struct point){0}};
}

struct optional_point act_aim(const struct act *act) {
    return act->aim.given ? act->aim : place_of(act, ROLE_TARGET);
}

double act_bearing(const struct act *act) {
    const struct optional_point aim = act_aim(act);
    const struct actor *holder = act_holder(act);
    return aim.given
               ? point_bearing(actor_position(act->scene.world, holder), aim.at, holder->facing)
               : holder->facing;
}

struct region region_of(const struct act *act, const struct area_def *area, enum anchor around) {
    const struct scene *scene = &act->scene;
    if (around == AROUND_DEFAULT)
        around = area->shape == AREA_CONE || area->shape == AREA_LINE ? AROUND_HOLDER : AROUND_AIM;
    struct optional_point origin = around == AROUND_AIM ? act_aim(act) : place_of(act, ROLE_TARGET);
    if (around == AROUND_HOLDER || !origin.given) origin = place_of(act, ROLE_HOLDER);
    struct region region = {area->shape, origin.at, act_bearing(act)};
    region.reach =
        fmax(0, formula_or(area->shape == AREA_LINE ? area->length : area->radius, scene, 0));
    region.angle = number_clamp(formula_or(area->angle, scene, 0), 0, 360) * RADIANS_PER_DEGREE;
    region.width = fmax(0, formula_or(area->width, scene, 0));
    return region;
}

bool region_contains(const struct region *region, struct point point, double distance) {
    if (region->shape == AREA_LINE) {
        const struct point offset = {point.x - region->origin.x, point.y - region->origin.y};
        const double along = offset.x * cos(region->bearing) + offset.y * sin(region->bearing);
        const double across = offset.y * cos(region->bearing) - offset.x * sin(region->bearing);
        return number_compare(along, 0) >= 0 && number_compare(along, region->reach) <= 0 &&
               number_compare(fabs(across), region->width / 2) <= 0;
    }
    if (number_compare(distance, region->reach) > 0) return false;
    if (region->shape != AREA_CONE) return true;
    const double off = remainder(
        point_bearing(region->origin, point, region->bearing) - region->bearing, 2 * M_PI);
    return number_compare(fabs(off), region->angle / 2) <= 0;
}

static int compare_finds(const void *left, const void *right) {
    const struct found *a = left;
    const struct found *b = right;
    if (a->order != b->order) return a->order < b->order ? -1 : 1;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    return a->actor->id < b->actor->id ? -1 : a->actor->id > b->actor->id;
}

void finds_sort(struct finds *finds) {
    array_sort(finds, compare_finds);
}

/* Sorted first, so that a filter's draws do not depend on the order of the index. */
static void sort_and_filter(const struct scene *scene, const struct sieve *sieve,
                            struct finds *finds) {
    finds_sort(finds);
    uint32_t kept = 0;
    EACH (found, finds) {
        if (sieve_passes(sieve, scene, found->actor)) finds->at[kept++] = *found;
    }
    scene->world->work_left -= finds->count / FINDS_PER_WORK;
    finds->count = kept;
}

void area_find(const struct scene *scene, const struct zone *zone, const struct region *region,
               const struct sieve *sieve, struct finds *finds) {
    struct world *world = scene->world;
    if (region->shape == AREA_LINE)
        zone_search(world, zone, region->origin,
                    point_along(region->origin, region->bearing, region->reach), region->width / 2);
    else zone_search(world, zone, region->origin, region->origin, region->reach);
    world->work_left -= world->nearby.count / FINDS_PER_WORK;
    EACH_POINTER (spot, &world->nearby) {
        struct actor *actor = actor_of_spot(spot);
        const struct point at = actor_position(world, actor);
        const double distance = point_distance(region->origin, at);
        if (region_contains(region, at, distance) &&
            sieve_admits(sieve, scene->roles[ROLE_HOLDER].actor, actor) &&
            (sieve->through_walls || zone_has_sight(zone, region->origin, at)))
            array_push(finds, (struct found){actor, distance});
    }
    sort_and_filter(scene, sieve, finds);
}

static bool is_among(const struct finds *finds, const struct actor *actor) {
    EACH (found, finds) {
        if (found->actor == actor) return true;
    }
    return false;
}

/* It starts with the target, if that is one that it affects. */
static void follow_chain(const struct act *act, struct region region, const struct sieve *sieve,
                         int64_t limit, struct finds *finds) {
    struct world *world = act->scene.world;
    struct actor *target = act->scene.roles[ROLE_TARGET].actor;
    struct finds near = {0};
    if (limit && place_of(act, ROLE_TARGET).given && sieve_admits(sieve, act_holder(act), target) &&
        sieve_passes(sieve, &act->scene, target))
        array_push(finds, (struct found){target});
    for (uint32_t next = 0; finds->count < limit && world->work_left-- > 0; next = 0) {
        if (finds->count) region.origin = actor_position(world, finds->at[finds->count - 1].actor);
        near.count = 0;
        area_find(&act->scene, act_holder(act)->zone, &region, sieve, &near);
        while (next < near.count && (is_among(finds, near.at[next].actor) ||
                                     !actor_perceives(world, act_holder(act), near.at[next].actor)))
            next++;
        if (next == near.count) break;
        array_push(finds, (struct found){near.at[next].actor, finds->count});
    }
    array_free(&near);
}

static void consider(const struct act *act, const struct sieve *sieve, struct actor *actor,
                     struct finds *finds) {
    const struct actor *holder = act_holder(act);
    if (sieve_admits(sieve, holder, actor))
        array_push(finds, (struct found){
                              actor, holder ? actor_distance(act->scene.world, holder, actor) : 0});
}

static void gather(const struct act *act, const struct area_def *area, struct finds *finds) {
    struct actor *holder = act_holder(act);
    struct sieve sieve = area->sieve;
    if (area->shape == AREA_PARTY) sieve.side = SIDE_ANY;
    if (area->shape == AREA_PARTY && holder->party) {
        EACH_POINTER (member, &holder->party->members) consider(act, &sieve, member, finds);
    } else if (area->shape == AREA_PARTY) {
        consider(act, &sieve, holder, finds);
    } else {
        EACH_POINTER (zone, &act->scene.world->zones) {
            if (area->shape == AREA_ZONE && zone != holder->zone) continue;
            EACH_POINTER (actor, &zone->actors) consider(act, &sieve, actor, finds);
        }
    }
    sort_and_filter(&act->scene, &sieve, finds);
}

void area_search(const struct act *act, const struct area_def *area, enum anchor around,
                 int64_t limit, struct finds *finds) {
    const struct actor *holder = act_holder(act);
    if (area->shape != AREA_WORLD && !(holder && holder->present)) return;
    if (area->shape > AREA_CHAIN) {
        gather(act, area, finds);
        return;
    }
    const struct region region = region_of(act, area, around);
    if (area->shape == AREA_CHAIN) follow_chain(act, region, &area->sieve, limit, finds);
    else area_find(&act->scene, holder->zone, &region, &area->sieve, finds);
}
