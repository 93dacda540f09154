/* Factions, zones, actors, quests, and the game's own settings. */
#pragma once

#include "content/definitions/battles.h"
#include "content/definitions/combat.h"
#include "content/definitions/economy.h"
#include "content/definitions/logic.h"
#include "content/definitions/progression.h"
#include "content/definitions/space.h"
#include "content/definitions/story.h"
#include "content/definitions/zones.h"

struct faction_def {
    struct definition is;
    LIST(const struct faction_def *) enemies;
    struct grants grants;
};

enum scaling { SCALING_FIXED, SCALING_PLAYER, SCALING_BOUNDED };

struct elite_affix {
    const struct effect_def *effect;
    const char *group;
    double danger, weight;
};

struct elite_def {
    struct definition is;
    const struct effect_def *effect;
    const struct formula *count, *budget;
    LIST(const struct elite_affix) affixes;
};

struct use_def {
    const struct formula *requirement;
    struct script actions;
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
    const struct formula *aggro;
    double leash, assist;
    bool sleeps;
    enum scaling scaling;
    int64_t level_offset;
    const struct dialogue_def *dialogue;
    struct use_def use;
};

struct start_def {
    const struct actor_def *class;
    const struct zone_def *zone;
    struct optional_point pos;
    const char *region;
};

struct levels_def {
    int64_t max;
    const struct formula *xp_to_next, *attribute_points, *skill_points;
};

struct party_def {
    int64_t max;
    double range;
    const struct formula *xp;
};

struct stealth_def {
    const struct tag_def *tag;
    const struct formula *perceives;
};

struct chat_def {
    int64_t burst, every_ms, length;
    double range;
};

struct threat_def {
    const struct formula *damage, *healing;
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
    struct respec_def respec;
    struct aspects_def aspects;
    struct roster_def roster;
    struct stealth_def stealth;
    struct chat_def chat;
    struct threat_def threat;
    int64_t linger_ms;
    double day_starts;
    struct grants grants;
    const struct formula *speed;
    double talk_range, range_tolerance;
    bool subscribe;
};
