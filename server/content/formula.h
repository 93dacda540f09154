/* A compiled formula, and the scene in which one is worked out. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/random.h"
#include "content/field.h"

enum role { ROLE_HOLDER, ROLE_SOURCE, ROLE_TARGET, ROLE_CASTER, ROLE_COUNT };
/* Indexed by role; ends with NULL. */
extern const char *const role_names[];

/* What a formula uses. A scope is the set of these that a place allows. */
enum {
    USES_HOLDER = 1U << ROLE_HOLDER,
    USES_SOURCE = 1U << ROLE_SOURCE,
    USES_TARGET = 1U << ROLE_TARGET,
    USES_CASTER = 1U << ROLE_CASTER,
    USES_ROLES = USES_HOLDER | USES_SOURCE | USES_TARGET | USES_CASTER,
    USES_AMOUNT = 1U << 4U,
    USES_STACKS = 1U << 5U,
    USES_RANDOM = 1U << 6U,
    /* An answer that can change without the holder's stats being told, such as a distance. */
    USES_MOMENT = 1U << 7U,
    /* In a scope: these may be worked out after the source has gone, so effects capture them. */
    CAPTURES_SOURCE = 1U << 8U,
    CAPTURES_HOLDER = 1U << 9U,
    /* In the scope of an action list. */
    LANDS_ON_TARGET = 1U << 10U,
    FORBIDS_WAIT = 1U << 11U,
    LANDS_AS_CALLED = 1U << 12U,
    USES_RANK = 1U << 13U,
    USES_PARAMS = 1U << 14U,
    USES_ARGUMENTS = 1U << 15U,
    USES_ABILITY = USES_RANK | USES_PARAMS,
    /* A scope of 0 would mean the parent's. */
    SCOPE_CONSTANT = 1U << 16U,
    USES_ITEM = 1U << 20U,
    USES_RESULT = 1U << 21U, /* of an earlier action */

    SCOPE_STAT = USES_HOLDER,
    SCOPE_CONDITION = USES_ROLES | USES_MOMENT | USES_RESULT,
    SCOPE_ACTION = SCOPE_CONDITION | USES_RANDOM,
    SCOPE_EFFECT_STAT =
        USES_HOLDER | USES_SOURCE | USES_CASTER | USES_STACKS | USES_AMOUNT | CAPTURES_SOURCE,
    SCOPE_EFFECT = SCOPE_ACTION | USES_STACKS | USES_AMOUNT | CAPTURES_SOURCE,
    SCOPE_CAST = SCOPE_ACTION | USES_ABILITY,
    SCOPE_CARRIED = SCOPE_CAST | USES_AMOUNT,
    SCOPE_DAMAGE = SCOPE_CARRIED | CAPTURES_SOURCE,
    SCOPE_CALLED = SCOPE_CARRIED | USES_STACKS | LANDS_AS_CALLED | CAPTURES_SOURCE,
    SCOPE_FUNCTION = SCOPE_CARRIED | USES_STACKS | USES_ITEM,
};

struct value_read {
    enum role role;
    uint32_t value; /* an index into content.values */
};

struct formula {
    const char *text;
    const char *path; /* where it stands in the content; see path.h */
    const struct formula_node *root;
    unsigned uses;
    uint32_t cost, depth; /* of the tree, with the functions that it calls */
    uint32_t number;      /* counts from 1 within the content; 0 for a snippet's */
    LIST(struct value_read) reads;
};

/* Who has a role. With no actor and nothing captured, each of its numbers is 0. */
struct participant {
    uint64_t id; /* it may outlive the actor */
    struct actor *actor;
    const double *values;
    /* The numbers as they were, in the order of content.captured. NaN for one that an older save
     * lacks. */
    const double *captured;
};

/* Formulas that met a division by zero or a result that is not finite. Each is reported once. */
struct formula_faults {
    ARRAY(bool) reported;
    ARRAY(char *) messages; /* the owner takes and frees these */
};

/* A tooltip shows a random formula's range by fixing every draw at one end, then at the other. */
enum luck { LUCK_DRAWN, LUCK_LOWEST, LUCK_HIGHEST };

/* What kind of deed something is. Each may be NULL. */
struct traits {
    const struct ability_def *ability;
    const struct effect_def *effect;
    const struct tag_list *tags; /* those of one hit */
};

enum { ROLLS_MAX = 6 };

/* The hit that is being worked out, or the moment that a hook answers. */
struct occasion {
    struct traits traits;
    const struct damage_type_def *type;
    double excess;
    double rolls[ROLLS_MAX]; /* in the order of the game's `roll` stages */
    bool crit;
};

struct scene {
    struct world *world;
    const struct content *content;
    struct random *random;
    enum luck luck;
    struct formula_faults *faults;
    struct participant roles[ROLE_COUNT];
    double amount, sharers, stacks, rank, index, result;
    struct traits traits; /* of what is running, which scoped modifiers go by */
    struct occasion occasion;
    const struct op_call *call;
    struct {
        double level, value;
    } item; /* the one in question */
};

/* Always finite. */
double formula_value(const struct formula *formula, const struct scene *scene);
/* `absent` if there is no formula. */
static inline double formula_or(const struct formula *formula, const struct scene *scene,
                                double absent) {
    return formula ? formula_value(formula, scene) : absent;
}
/* True if there is no formula. */
bool formula_holds(const struct formula *formula, const struct scene *scene);
/* True if the formula is a plain number. */
bool formula_is_literal(const struct formula *formula, double *value);

/* True if it names a stat, pool, variable, effect or tag that no client may know of. */
bool formula_names_a_secret(const struct formula *formula, const struct content *content);

/* For a condition that does not hold: the two sides of the first comparison that is to blame. False
 * if no comparison is. */
bool formula_blame(const struct formula *formula, const struct scene *scene, double sides[2]);

/* What the role's number is in this scene: as captured if it was, else as it is now. */
double scene_read(const struct scene *scene, struct value_read read);

/* Something that a formula may ask about an actor. The game supplies these. */
struct question_spec {
    const char *name, *doc;
    enum kind about; /* the kind of the id in quotes, or KIND_COUNT if it takes none */
    bool of_the_moment;
    double (*answer)(const struct scene *scene, const struct actor *actor, const void *about);
    unsigned uses;   /* besides its role */
    bool impersonal; /* it has an answer even with no actor */
    /* For a name in quotes that is not a definition's id. NULL, with `error`, if it is unknown. */
    const void *(*resolve)(struct reader *reader, const char *name, struct error *error);
};
