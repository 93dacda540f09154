/* Factions, zones, actors, quests, and the game's own settings. */
#pragma once

#include "content/definitions/combat.h"
#include "content/definitions/economy.h"
#include "content/definitions/logic.h"
#include "content/definitions/space.h"

struct faction_def {
    struct definition is;
    LIST(const struct faction_def *) enemies;
    struct grants grants;
};

struct spawn_def {
    const char *id;
    const struct actor_def *actor;
    struct optional_point pos;
    int64_t level, respawn_ms;
};

struct zone_def {
    struct definition is;
    struct optional_point size;
    double view_radius, cell_size;
    int64_t view_limit;
    LIST(const struct spawn_def) spawns;
};

struct actor_def {
    struct definition is;
    bool playable;
    const struct faction_def *faction;
    int64_t level;
    struct amounts stats, growth, items, wallet;
    struct grants grants;
    const struct formula *xp, *downed;
    struct script rewards, behavior;
    int64_t think_ms;
    LIST(const struct graph_def *) graphs;
    double radius;
    const struct loot_def *loot;
};

struct objective_def {
    const char *id, *description;
    const struct actor_def *kill, *talk;
    const struct item_def *collect;
    int64_t count;
};

struct quest_def {
    struct definition is;
    const char *title;
    const struct actor_def *giver, *turn_in;
    const struct formula *requirement;
    LIST(const struct objective_def) objectives;
    struct script rewards;
};

struct start_def {
    const struct actor_def *class;
    const struct zone_def *zone;
    struct optional_point pos;
};

struct levels_def {
    int64_t max;
    const struct formula *xp_to_next, *attribute_points;
};

struct party_def {
    int64_t max;
};

struct game_def {
    const char *name, *version, *meta;
    int64_t format, respawn_ms;
    struct start_def start;
    struct container_def bag;
    struct stash_def stash;
    struct ground_def loot;
    struct trade_def trade;
    struct levels_def levels;
    struct damage_def damage;
    struct party_def party;
    struct grants grants;
    const struct formula *speed;
    double talk_range, range_tolerance;
    bool subscribe;
};

static inline bool zone_contains(const struct zone_def *zone, struct point point) {
    return point.x >= 0 && point.y >= 0 && point.x <= zone->size.at.x && point.y <= zone->size.at.y;
}
