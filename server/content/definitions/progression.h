/* Skill trees, aspects, the roster, runs, and what an account earns for good. */
#pragma once

#include "content/definitions/combat.h"

enum { SKILL_RANK_MAX = RANK_MAX, ASPECT_TIERS = 4, UNITS_MAX = 100, ACTIVE_UNITS_MAX = 16 };

struct skill_tree_def {
    struct definition is;
    LIST(const struct actor_def *) classes; /* none means all */
};

struct skill_def {
    struct definition is;
    const struct skill_tree_def *tree;
    int64_t cost, max_rank, level;
    struct amounts needs;
    LIST(const struct skill_def *) links; /* once the game is checked, those that list it too */
    LIST(const struct actor_def *) start_for;
    const struct formula *requirement;
    struct grants grants;
};

enum respec_policy { RESPEC_OFF, RESPEC_FREE, RESPEC_PRICED };

struct respec_def {
    enum respec_policy policy;
    const struct currency_def *currency;
    const struct formula *price, *requirement;
    const struct actor_def *keeper;
};

struct synergy_def {
    struct definition is;
    LIST(const struct item_def *) pair;
    struct grants grants;
};

enum duplicate_policy { DUPLICATE_KEPT, DUPLICATE_EXPERIENCE, DUPLICATE_CURRENCY };

struct aspects_def {
    enum duplicate_policy duplicate;
    const struct currency_def *currency;
    const struct formula *amount;
};

struct roster_def {
    int64_t active, max; /* 0 if the game has no roster */
    bool leader_fights;
    LIST(struct optional_point) formation;
    int64_t delay_ms;
};

/* An unlock or an achievement. */
struct honor_def {
    struct definition is;
    const struct formula *when;
    struct script rewards;
};

struct run_stage {
    const char *id, *name;
    LIST(const struct battle_def *) battles;
    const struct formula *requirement;
    struct script rewards;
};

struct run_def {
    struct definition is;
    const struct formula *requirement;
    LIST(const struct run_stage) stages;
    struct script on_start, on_win, on_lose;
};
