#include "game/world/placement.h"

#include "game/economy/ground.h"
#include "game/monsters/encounters.h"
#include "game/world/doors.h"
#include "game/world/instances.h"
#include "game/world/movement.h"
#include "game/world/presence.h"

void placement_start(struct world *world, uint64_t node) {
    world->node = node;
    EACH_POINTER (zone, &world->zones) zone->is_elsewhere = node != 0;
}

static void fill(struct world *world, struct zone *zone) {
    zone->is_elsewhere = false;
    EACH (spawn, &zone->def->spawns) {
        world_begin_step(world);
        actor_spawn(world, zone, spawn);
    }
}

/* Its own monsters go, wherever they are, and their summons with them. Those of others go home. */
static void clear(struct world *world, struct zone *zone) {
    ARRAY(actor_id) monsters = {0};
    zone->is_elsewhere = true;
    world->has_strays |= zone->players.count > 0;
    encounters_clear(world, zone);
    EACH_POINTER (each, &world->zones) {
        EACH_POINTER (actor, &each->actors) {
            if (actor->spawn && (each == zone || actor->home == zone))
                array_push(&monsters, actor->id);
        }
    }
    EACH (id, &monsters) {
        struct actor *monster = actor_find(world, *id);
        world_begin_step(world);
        if (!monster) continue;
        if (monster->home->is_elsewhere || monster->home->is_closed) actor_destroy(world, monster);
        else movement_teleport(world, monster, monster->home, monster->spawn->pos.at);
    }
    array_free(&monsters);
    ground_clear(world, zone);
    doors_reset(zone);
    free(zone->variables);
    zone->variables = NULL;
}

void placement_set(struct world *world, const struct placement *placement) {
    struct zone *zone = world_zone(world, placement->zone);
    zone->hosts.count = 0;
    for (uint32_t i = 0; i < placement->host_count; i++)
        array_push(&zone->hosts, placement->hosts[i]);
    if (zone->def->instanced) {
        if (!placement->is_here) instances_evacuate(world, zone->def);
    } else if (placement->is_here == zone->is_elsewhere) {
        (placement->is_here ? fill : clear)(world, zone);
    }
    world_end_step(world);
}

/* The highest score wins, so a node that comes or goes moves only its own share. */
uint64_t placement_choose_host(const struct world *world, const struct zone_def *def,
                               actor_id leader) {
    const uint64_t key = hash_bytes(hash_scramble(leader), def->is.id, strlen(def->is.id));
    uint64_t chosen = world->node;
    uint64_t best = 0;
    EACH (host, &world_zone(world, def)->hosts) {
        const uint64_t score = hash_scramble(key ^ hash_scramble(*host));
        if (score < best) continue;
        best = score;
        chosen = *host;
    }
    return chosen;
}

bool character_is_in_transit(const struct world *world, const struct actor *actor) {
    return actor->is_in_transit && world_wall_ms(world) - actor->paused_wall_ms <= TRANSIT_MS_MAX;
}

void character_depart(struct world *world, struct actor *actor) {
    actor->is_departing = actor->is_in_transit = true;
    character_leave(world, actor);
    actor->is_departing = false;
}
