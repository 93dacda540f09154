#include "game/space/things.h"

#include "game/economy/ground.h"
#include "game/scene.h"
#include "game/space/projectiles.h"
#include "game/space/volumes.h"
#include "game/world/stealth.h"

bool things_have_room(const struct act *act, const struct definition *def, uint32_t count,
                      uint32_t most) {
    struct world *world = act->scene.world;
    if (count < most && act->lineage < LINEAGE_MAX && world->things.count < THINGS_MAX &&
        world->work_left-- > 0)
        return true;
    world_report_limit(world, LIMIT_THINGS, def->id);
    return false;
}

struct cause cause_of(const struct act *act, double amount) {
    return (struct cause){act->scene.traits.ability, act->scene.rank, amount,
                          chain_hold(act->chain), act->lineage + 1};
}

struct act act_of_thing(struct world *world, struct actor *owner, const struct cause *cause,
                        const struct definition *def) {
    struct act act = {.scene = scene_of(world, owner),
                      .origin = def,
                      .chain = cause->chain,
                      .lineage = cause->lineage};
    act.scene.roles[ROLE_TARGET] = participant_of(NULL);
    act.scene.traits.ability = cause->ability;
    act.scene.rank = cause->rank;
    act.scene.amount = cause->amount;
    return act;
}

void thing_add(struct world *world, struct thing *thing, enum thing_kind kind,
               const struct actor *owner, struct point at, double extent) {
    *thing = (struct thing){.id = world_new_id(world),
                            .kind = kind,
                            .zone = owner->zone,
                            .owner = owner->id,
                            .extent = extent};
    id_map_put(&world->things, thing->id, thing);
    thing->zone->things++;
    thing_move(thing, at);
    thing_touch(world, thing);
}

/* How far a thing may reach from where it is listed. One that is larger is found by every search.
 */
static double listed_extent(const struct zone *zone) {
    return zone->thing_grid.cell_size / 2;
}

void thing_move(struct thing *thing, struct point at) {
    struct zone *zone = thing->zone;
    const double slack = listed_extent(zone) - thing->extent;
    thing->at = at;
    if (thing->spot.block && (slack < 0 || point_distance(thing->listed, at) <= slack)) return;
    thing->listed = at;
    if (slack < 0) grid_put_loose(&zone->thing_grid, &thing->spot);
    else grid_put(&zone->thing_grid, &thing->spot, at);
}

void things_search(const struct zone *zone, struct point centre, double radius,
                   struct grid_spots *found) {
    const double margin = radius + listed_extent(zone);
    grid_search(&zone->thing_grid, (struct point){centre.x - margin, centre.y - margin},
                (struct point){centre.x + margin, centre.y + margin}, found);
}

void thing_touch(struct world *world, struct thing *thing) {
    thing->version++;
    thing->zone->things_layout++;
    world->layout++;
}

void thing_remove(struct world *world, struct thing *thing) {
    id_map_remove(&world->things, thing->id);
    thing->zone->things--;
    grid_remove(&thing->zone->thing_grid, &thing->spot);
    thing->zone->things_layout++;
    world->layout++;
}

struct actor *thing_owner(const struct world *world, const struct thing *thing) {
    struct actor *owner = actor_find(world, thing->owner);
    return owner && owner->zone == thing->zone ? owner : NULL;
}

bool thing_is_for(struct world *world, const struct thing *thing, const struct actor *player) {
    /* A projectile flies on when its maker goes to another zone, and hides there. */
    const struct actor *maker =
        world->hidings && thing->kind != THING_DROP ? actor_find(world, thing->owner) : NULL;
    const struct actor *followed = thing->zone->hidden && thing->kind == THING_VOLUME
                                       ? actor_find(world, ((const struct volume *)thing)->follows)
                                       : NULL;
    if ((maker && !actor_perceives(world, player, maker)) ||
        (followed && !actor_perceives(world, player, followed)))
        return false;
    if (thing->visible == VISIBLE_PUBLIC || thing->visible == VISIBLE_SERVER)
        return thing->visible == VISIBLE_PUBLIC;
    const struct actor *owner = actor_find(world, thing->owner);
    return owner == player || (thing->visible == VISIBLE_PARTY && owner && player->party &&
                               owner->party == player->party);
}

void things_free(struct world *world) {
    uint32_t cursor = 0;
    for (struct thing *thing = NULL; (thing = id_map_next(&world->things, &cursor));) {
        if (thing->kind == THING_PROJECTILE) projectile_free((struct projectile *)thing);
        else if (thing->kind == THING_DROP) drop_free((struct drop *)thing);
        else volume_free((struct volume *)thing);
    }
    id_map_free(&world->things);
    for (int i = 0; i < SWEEP_MS; i++) array_free(&world->flights[i].projectiles);
}
