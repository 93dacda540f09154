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
    bool external;
    enum kind kind;
    uint32_t index; /* within its kind */
    uint64_t
        fingerprint; /* of what it says, and of its maps and scripts, however that is laid out */
};

/* A formula for each of some definitions, such as a cost per pool. */
struct amounts {
    const struct amount {
        const void *of;
        const struct formula *formula;
    } * at;
    uint32_t count;
};

struct named_formulas {
    const struct named_formula {
        const char *name; /* a word */
        const struct formula *formula;
    } * at;
    uint32_t count;
};

struct tag_list {
    const struct tag_def **at;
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

enum variable_scope {
    VARIABLE_OF_ACTOR,
    VARIABLE_OF_CHARACTER,
    VARIABLE_OF_ACCOUNT,
    VARIABLE_OF_ZONE,
    VARIABLE_OF_WORLD
};
extern const char *const variable_scope_names[];

struct variable_def {
    struct definition is;
    enum variable_scope scope;
    double start;
    enum visibility visible;
    bool of_run;
    bool drives_stats; /* a stat or a modifier may read it */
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
    const struct stat_def *stat; /* or else `param` is set */
    const char *param, *group;
    const struct tag_def *with;
    const struct ability_def *ability;
    const struct formula *amounts[MODIFIER_KIND_COUNT], *when;
    int64_t priority;
};

/* What an actor has for as long as it has the source, such as a worn item or an effect. */
struct grants {
    LIST(const struct modifier) modifiers;
    struct tag_list tags, immune;
    LIST(const struct damage_type_def *) immune_damage;
    LIST(const struct ability_def *) abilities;
    struct amounts ranks; /* once it is checked, `abilities` lists these too */
    LIST(const struct volume_def *) auras;
    LIST(const struct hook) hooks;
    uint32_t moments; /* a bit for each that a hook waits for */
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

static inline bool tags_answer_to(const struct tag_list *tags, const struct tag_def *asked) {
    EACH_POINTER (tag, tags) {
        if (tag_answers_to(tag, asked)) return true;
    }
    return false;
}

/* What to show a person. */
static inline const char *definition_label(const struct definition *definition) {
    return definition->name ? definition->name : definition->id;
}
