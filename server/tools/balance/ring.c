#include "tools/balance/ring.h"

#include "base/text.h"
#include "content/kinds.h"
#include "content/snippet.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"
#include "game/world/presence.h"

void ring_open(struct ring *ring, const struct content *game) {
    const uint32_t count = game->zones.count;
    *ring = (struct ring){*game, memory_new(count + 1, sizeof *ring->zones)};
    ring->content.zones.at = NULL;
    ring->content.zones.count = ring->content.zones.capacity = 0;
    for (uint32_t i = 0; i < count; i++) {
        ring->zones[i] = *game->zones.at[i];
        ring->zones[i].spawns.count = ring->zones[i].encounters.count = 0;
    }
    ring->zones[count] = (struct zone_def){.is = {.id = "ring", .kind = KIND_ZONE, .index = count},
                                           .size = {true, {RING_SIDE, RING_SIDE}},
                                           .view_radius = RING_SIDE / 10.0,
                                           .cell_size = 16};
    for (uint32_t i = 0; i <= count; i++) array_push(&ring->content.zones, &ring->zones[i]);
    ring->content.game.start.zone = &ring->zones[count];
    ring->content.game.start.pos =
        (struct optional_point){true, {RING_SIDE / 2.0, RING_SIDE / 2.0}};
}

void ring_close(struct ring *ring) {
    array_free(&ring->content.zones);
    free(ring->zones);
}

struct world *ring_make_world(const struct ring *ring, uint64_t seed) {
    return world_create(&ring->content, seed, (struct id_block){1, INT64_MAX}, 0);
}

struct actor *ring_spawn(struct world *world, struct spawn_def *spawn, double distance) {
    const struct start_def *start = &world->content->game.start;
    spawn->id = spawn->actor->is.id;
    spawn->pos = (struct optional_point){true, {start->pos.at.x + distance, start->pos.at.y}};
    spawn->facing = 180;
    world_begin_step(world);
    struct actor *actor = actor_spawn(world, world_zone(world, start->zone), spawn);
    world_end_step(world);
    return actor;
}

void ring_set_level(struct world *world, struct actor *actor, int64_t level) {
    actor->values[VALUE_LEVEL] = (double)level;
    values_pass_on(world, actor, VALUE_LEVEL);
    pools_refill(world, actor);
    values_settle(world, actor);
}

const void *ring_find(const struct content *content, enum kind kind, const char *id,
                      struct error *error) {
    const void *found = content_find(content, kind, id);
    if (found) return found;
    struct nearest nearest = {.wanted = id};
    EACH_POINTER (def, &content->kinds[kind]) nearest_offer(&nearest, def->id);
    error_set(error, ERROR_NOT_FOUND, NULL, "unknown %s '%.80s'%s", kind_specs[kind].noun, id,
              nearest_hint(&nearest));
    return NULL;
}

void bonus_open(struct bonus *bonus, const struct content *content, const struct stat_def *stat,
                double amount) {
    struct error never;
    json_t *number = json_real(amount);
    *bonus = (struct bonus){stat, snippet_of_formula(content, number, SCOPE_CONSTANT, &never)};
    json_decref(number);
    bonus->modifier =
        (struct modifier){.stat = stat, .amounts[MODIFIER_FLAT] = bonus->amount->formula};
    bonus->grants.modifiers.at = &bonus->modifier;
    bonus->grants.modifiers.count = 1;
}

void bonus_close(struct bonus *bonus) {
    snippet_release(bonus->amount);
}

static uint32_t place_of(const struct actor *actor, const struct bonus *bonus) {
    uint32_t at = 0;
    while (at < actor->gear_sources.count && actor->gear_sources.at[at].grants != &bonus->grants)
        at++;
    return at;
}

void bonus_give(struct world *world, struct actor *actor, const struct bonus *bonus) {
    if (place_of(actor, bonus) < actor->gear_sources.count) return;
    array_push(&actor->gear_sources, (struct gear_source){&bonus->stat->is, &bonus->grants});
    sources_changed(world, actor, &bonus->grants);
    values_settle(world, actor);
}

void bonus_take(struct world *world, struct actor *actor, const struct bonus *bonus) {
    const uint32_t at = place_of(actor, bonus);
    if (at == actor->gear_sources.count) return;
    array_remove(&actor->gear_sources, at);
    sources_changed(world, actor, &bonus->grants);
    values_settle(world, actor);
}
