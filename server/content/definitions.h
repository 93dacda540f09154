/* What a game's files describe. Nothing here changes once it is loaded. Each field is documented
 * where it is declared, in kinds/. */
#pragma once

#include "content/script.h"

enum {
    ID_BYTES_MAX = 64,
    TEXT_BYTES_MAX = 4096,
    OBJECTIVES_MAX = 30,
    BAG_SLOTS_MAX = 4096,
    EFFECT_STACKS_MAX = 1000000,
    LEVEL_MAX = 100000,
};

/* An audience sees everything up to its own level. */
enum visibility { VISIBLE_PUBLIC, VISIBLE_PARTY, VISIBLE_OWNER, VISIBLE_SERVER };
extern const char *const visibility_names[];

/* Every definition starts with this. */
struct definition {
    const char *id, *name, *description, *meta;
    LIST(const char *) renamed_from;
    uint32_t index; /* within its kind */
};

/* A formula for each of some definitions, such as a cost per pool. */
struct amounts {
    const struct amount {
        const void *of;
        const struct formula *formula;
    } * at;
    uint32_t count;
};

struct function_def {
    struct definition is;
    LIST(const char *) args;
    const struct formula *formula;
};

struct table_def {
    struct definition is;
    LIST(double) values;
    int64_t first;
    LIST(struct optional_point) rows;
    bool interpolate;
};

struct tag_def {
    struct definition is;
    enum visibility visible;
    const struct tag_def *parent; /* cc, for cc.stun */
};

struct stat_def {
    struct definition is;
    const struct formula *base, *min, *max;
    int64_t decimals;
    bool allocatable;
    enum visibility visible;
};

struct pool_def {
    struct definition is;
    const struct formula *max, *start, *regen;
    int64_t period_ms, decimals;
    bool vital;
    enum visibility visible;
};

struct currency_def {
    struct definition is;
    int64_t max;
};

struct slot_def {
    struct definition is;
    const char *takes;
};

struct damage_type_def {
    struct definition is;
    const struct formula *dealt, *taken;
    const struct pool_def *pool;
};

struct diminishing_def {
    struct definition is;
    LIST(double) factors;
    int64_t window_ms;
};

struct faction_def {
    struct definition is;
    LIST(const struct faction_def *) enemies;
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
    double view_radius;
    int64_t view_limit;
    LIST(const struct spawn_def) spawns;
};

enum modifier_kind {
    MODIFIER_FLAT,
    MODIFIER_INCREASED,
    MODIFIER_MORE,
    MODIFIER_OVERRIDE,
    MODIFIER_KIND_COUNT
};
extern const char *const modifier_kind_names[];

struct modifier {
    const struct stat_def *stat;
    const struct formula *amounts[MODIFIER_KIND_COUNT], *when;
    int64_t priority;
};

/* What an actor has for as long as it has the source: its definition, a worn item or an effect. */
struct grants {
    LIST(const struct modifier) modifiers;
    LIST(const struct tag_def *) tags, immune;
    LIST(const struct ability_def *) abilities;
};

struct item_def {
    struct definition is;
    const char *slot;
    int64_t stack;
    const struct formula *requirement;
    struct grants grants;
    struct script on_use;
    bool consumed;
    LIST(const struct slot_def *) fits;
};

enum stacking { STACKING_REFRESH, STACKING_DURATION, STACKING_INTENSITY, STACKING_INDEPENDENT };

struct effect_def {
    struct definition is;
    const struct formula *duration, *period, *max_duration;
    enum stacking stacking;
    int64_t max_stacks;
    bool per_caster, survives_death, wall_clock;
    double carry_over;
    const struct diminishing_def *diminishing;
    struct grants grants;
    struct script on_apply, on_tick, on_expire;
    enum visibility visible;
    bool needs_caster; /* some formula of it may read the caster's numbers */
};

enum targeting { TARGET_SELF, TARGET_ENEMY, TARGET_ALLY, TARGET_ANY, TARGET_POINT };
extern const char *const targeting_names[];
enum payment { PAY_AT_WINDUP, PAY_AT_EXECUTION };

struct ability_def {
    struct definition is;
    enum targeting target;
    const struct formula *range, *windup, *recovery, *cooldown, *requirement;
    struct amounts cost;
    enum payment pay;
    bool wall_clock, targets_dead;
    struct script actions;
};

struct actor_def {
    struct definition is;
    bool playable;
    const struct faction_def *faction;
    int64_t level;
    struct amounts stats, growth, items, wallet;
    struct grants grants;
    const struct formula *xp;
    struct script rewards;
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

struct bag_def {
    int64_t slots;
};

struct levels_def {
    int64_t max;
    const struct formula *xp_to_next, *attribute_points;
};

struct game_def {
    const char *name, *version, *meta;
    int64_t format, respawn_ms;
    struct start_def start;
    struct bag_def bag;
    struct levels_def levels;
    const struct formula *speed;
    double talk_range, range_tolerance;
    bool subscribe;
};

/* NULL if there is none for that definition. */
static inline const struct formula *amounts_find(const struct amounts *amounts, const void *of) {
    EACH (amount, amounts) {
        if (amount->of == of) return amount->formula;
    }
    return NULL;
}

/* cc.stun answers to cc.stun and to cc. */
static inline bool tag_answers_to(const struct tag_def *tag, const struct tag_def *asked) {
    while (tag && tag != asked) tag = tag->parent;
    return tag != NULL;
}

static inline bool zone_contains(const struct zone_def *zone, struct point point) {
    return point.x >= 0 && point.y >= 0 && point.x <= zone->size.at.x && point.y <= zone->size.at.y;
}

/* What to show a person. */
static inline const char *definition_label(const struct definition *definition) {
    return definition->name ? definition->name : definition->id;
}
