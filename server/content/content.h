/* A loaded game: checked, linked and immutable. */
#pragma once

#include "base/arena.h"
#include "base/name_map.h"
#include "content/definitions/world.h"
#include "content/problems.h"

/* Each actor has one number per value. Values form a graph: a change to one is passed on to those
 * that depend on it, in the order of their ranks. */
enum value_kind {
    VALUE_LEVEL,
    VALUE_FACTS, /* no number: it stands for whatever a question can ask */
    VALUE_SPEED,
    VALUE_XP_TO_NEXT,
    VALUE_STAT_BASE, /* the kinds above occur once, and are their own index */
    VALUE_STAT,
    VALUE_POOL_MAX,
    VALUE_POOL_REGEN,
    VALUE_POOL,
};

#define NOT_CAPTURED UINT32_MAX

struct value_def {
    enum value_kind kind;
    const void *of; /* the stat or pool */
    uint32_t rank, capture_slot;
    bool is_scoped; /* it may differ from one ability to the next */
    LIST(uint32_t) dependents;
};

struct content {
    struct arena arena;
    const struct vocabulary *vocabulary;
    union {
        ARRAY(struct definition *) kinds[KIND_COUNT];
        struct { /* in the order of enum kind */
            ARRAY(const struct function_def *) functions;
            ARRAY(const struct table_def *) tables;
            ARRAY(const struct tag_def *) tags;
            ARRAY(const struct stat_def *) stats;
            ARRAY(const struct pool_def *) pools;
            ARRAY(const struct variable_def *) variables;
            ARRAY(const struct currency_def *) currencies;
            ARRAY(const struct slot_def *) slots;
            ARRAY(const struct damage_type_def *) damage_types;
            ARRAY(const struct diminishing_def *) diminishing;
            ARRAY(const struct cooldown_def *) cooldowns;
            ARRAY(const struct faction_def *) factions;
            ARRAY(const struct zone_def *) zones;
            ARRAY(const struct rarity_def *) rarities;
            ARRAY(const struct affix_def *) affixes;
            ARRAY(const struct set_def *) sets;
            ARRAY(const struct item_def *) items;
            ARRAY(const struct synergy_def *) synergies;
            ARRAY(const struct loot_def *) loot;
            ARRAY(const struct effect_def *) effects;
            ARRAY(const struct projectile_def *) projectiles;
            ARRAY(const struct volume_def *) volumes;
            ARRAY(const struct tree_def *) trees;
            ARRAY(const struct graph_def *) graphs;
            ARRAY(const struct ability_def *) abilities;
            ARRAY(const struct elite_def *) elites;
            ARRAY(const struct actor_def *) actors;
            ARRAY(const struct quest_def *) quests;
            ARRAY(const struct dialogue_def *) dialogues;
            ARRAY(const struct shop_def *) shops;
            ARRAY(const struct recipe_def *) recipes;
            ARRAY(const struct skill_tree_def *) skill_trees;
            ARRAY(const struct skill_def *) skills;
            ARRAY(const struct honor_def *) unlocks;
            ARRAY(const struct honor_def *) achievements;
            ARRAY(const struct battle_def *) battles;
            ARRAY(const struct run_def *) runs;
            ARRAY(const struct op_def *) ops;
        };
    };
    struct name_map by_id[KIND_COUNT], by_old_id[KIND_COUNT];
    struct game_def game;
    const struct pool_def *vital_pool; /* the first; NULL if the game has none */
    LIST(struct value_def) values;
    uint32_t *value_by_rank;
    ARRAY(uint32_t) captured; /* the values that an effect keeps of its caster */
    struct name_map words, lua_files;
    const char *own_params[OWN_PARAM_COUNT]; /* as words */
    uint32_t stocked_offers;
    const struct slot_def *key_slot; /* for the key aspect; NULL if the game has none */
    bool has_aspects, has_relics;
    bool awaits_honors; /* some unlock or achievement has a `when` */
    bool has_doors, modifies_params, has_charges, has_ranks;
    ARRAY(const struct hook *) hooks;
    struct name_map hooks_by_key;
    ARRAY(const struct ability_def *) combos, toggles;
    uint64_t hash, game_fingerprint;
};

/* NULL if there was an error. Errors and warnings are added to `problems`. */
struct content *content_load(const char *folder, const struct vocabulary *vocabulary,
                             struct problems *problems);
/* The same. If there is no error, `review` runs while its warnings can still be given a place. */
struct content *content_load_reviewed(const char *folder, const struct vocabulary *vocabulary,
                                      void (*review)(struct reader *reader),
                                      struct problems *problems);
/* The same, for a game that is one text. */
struct content *content_load_text(const char *name, const char *text,
                                  const struct vocabulary *vocabulary, struct problems *problems);
void content_free(struct content *content);

/* NULL if the game has no such definition. */
static inline const void *content_find(const struct content *content, enum kind kind,
                                       const char *id) {
    return name_map_get(&content->by_id[kind], id);
}

/* For an id from a save: it follows `renamed_from`. */
static inline const void *content_find_saved(const struct content *content, enum kind kind,
                                             const char *id) {
    const void *found = content_find(content, kind, id);
    return found ? found : name_map_get(&content->by_old_id[kind], id);
}

/* False for a stat, pool, variable, effect or tag that no client may know of. */
bool definition_is_shown(enum kind kind, const void *definition);

static inline uint32_t value_of_base(const struct stat_def *stat) {
    return VALUE_STAT_BASE + 2 * stat->is.index;
}

static inline uint32_t value_of_stat(const struct stat_def *stat) {
    return value_of_base(stat) + 1;
}

static inline uint32_t value_of_pool_max(const struct content *content,
                                         const struct pool_def *pool) {
    return VALUE_STAT_BASE + 2 * content->stats.count + 3 * pool->is.index;
}

static inline uint32_t value_of_regen(const struct content *content, const struct pool_def *pool) {
    return value_of_pool_max(content, pool) + 1;
}

static inline uint32_t value_of_pool(const struct content *content, const struct pool_def *pool) {
    return value_of_pool_max(content, pool) + 2;
}

/* As a formula spells it: level, base.str, str, max.hp, hp. */
void value_describe(struct buffer *out, const struct value_def *value);
