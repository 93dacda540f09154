/* Damage, effects and abilities. */
#pragma once

#include "content/definitions/core.h"

enum {
    DAMAGE_TYPES_MAX = 64,
    STAGES_MAX = 32,
    COMBO_LENGTH_MAX = 8,
    RANK_MAX = 1000,
    CHARGES_MAX = 1000
};

struct damage_type_def {
    struct definition is;
    const struct formula *dealt, *taken;
    struct amounts converts;
    const struct pool_def *pool;
};

enum stage_kind {
    STAGE_HIT,
    STAGE_CONVERT,
    STAGE_DEALT,
    STAGE_CRIT,
    STAGE_TAKEN,
    STAGE_ABSORB,
    STAGE_FORMULA,
    STAGE_ROLL
};
extern const char *const stage_kind_names[];
enum rounding { ROUND_NONE, ROUND_NEAREST, ROUND_HALF_DOWN, ROUND_FLOOR, ROUND_CEIL };

struct damage_stage {
    enum stage_kind kind;
    const char *name;
    const struct formula *when, *chance, *value, *share, *cost;
    const struct pool_def *pool;
    enum rounding round;
    bool whole, whole_percents, cascade, extra;
    LIST(const struct damage_type_def *) types; /* none means all */
    struct amounts into;
};

struct damage_def {
    LIST(const struct damage_stage) stages; /* `at` is NULL if the game lists none */
    bool explain;
    bool lists_absorbs; /* some stage is for the effects that absorb */
};

struct diminishing_def {
    struct definition is;
    LIST(double) factors;
    int64_t window_ms;
};

enum stacking { STACKING_REFRESH, STACKING_DURATION, STACKING_INTENSITY, STACKING_INDEPENDENT };

struct absorb_def {
    const struct formula *amount, *share;
    LIST(const struct damage_type_def *) types;
};

struct effect_def {
    struct definition is;
    const struct formula *duration, *period, *max_duration;
    enum stacking stacking;
    int64_t max_stacks;
    bool per_caster, survives_death, wall_clock, of_run;
    double carry_over;
    const struct diminishing_def *diminishing;
    struct grants grants;
    struct absorb_def absorb;
    struct amounts upkeep;
    struct script on_apply, on_tick, on_expire;
    enum visibility visible;
    bool needs_caster; /* some formula of it may read the caster's numbers */
};

struct cooldown_def {
    struct definition is;
    const struct formula *duration;
    bool global, wall_clock;
};

enum targeting {
    TARGET_SELF,
    TARGET_ENEMY,
    TARGET_ALLY,
    TARGET_ANY,
    TARGET_POINT,
    TARGET_DIRECTION
};
extern const char *const targeting_names[];
enum payment { PAY_AT_WINDUP, PAY_AT_EXECUTION };

/* The keys of an ability that a modifier may change as it does a parameter. */
enum own_param {
    PARAM_RANGE,
    PARAM_WINDUP,
    PARAM_RECOVERY,
    PARAM_COOLDOWN,
    PARAM_COST,
    PARAM_CHARGES,
    OWN_PARAM_COUNT
};
extern const char *const own_param_names[];

struct channel_def {
    const struct formula *duration, *period;
    struct amounts cost;
    struct script on_tick, on_end;
};

struct interruption_def {
    bool move, ends_actions;
    const struct formula *damage;
    struct tag_list tags;
};

struct combo_def {
    LIST(const struct ability_def *) after;
    int64_t window_ms;
    const struct ability_def *replaces;
};

enum timing { TIMING_TURN, TIMING_RESPONSE, TIMING_ANY };

struct ability_def {
    struct definition is;
    enum targeting target;
    struct tag_list tags;
    struct named_formulas params;
    int64_t max_rank, turn_cost;
    enum timing timing;
    const struct formula *range, *windup, *recovery, *cooldown, *charges, *requirement;
    struct amounts cost;
    enum payment pay;
    LIST(const struct cooldown_def *) shares; /* once it is checked, the global ones too */
    bool wall_clock, targets_dead, through_walls, off_global, repeats;
    struct interruption_def interrupted_by;
    LIST(const struct ability_def *) cancels_into;
    struct combo_def combo;
    struct channel_def channel;
    const struct effect_def *toggle;
    struct grants passive;
    struct script actions;
    bool has_passive, is_only_passive;
};

/* NULL if it has no such parameter. */
static inline const struct formula *ability_param(const struct ability_def *ability,
                                                  const char *word) {
    EACH (param, &ability->params) {
        if (param->name == word) return param->formula;
    }
    return NULL;
}

static inline bool traits_answer_to(const struct traits *traits, const struct tag_def *tag) {
    return (traits->ability && tags_answer_to(&traits->ability->tags, tag)) ||
           (traits->effect && tags_answer_to(&traits->effect->grants.tags, tag)) ||
           (traits->tags && tags_answer_to(traits->tags, tag));
}
