/* Hooks, graphs, trees, and a game's own ops. */
#pragma once

#include "content/definitions/core.h"
#include "content/op.h"

enum moment {
    MOMENT_NONE,
    MOMENT_CAST,
    MOMENT_INTERRUPTED,
    MOMENT_HIT,
    MOMENT_MISSED,
    MOMENT_DAMAGE_DEALT,
    MOMENT_DAMAGE_TAKEN,
    MOMENT_HEAL,
    MOMENT_HEALED,
    MOMENT_KILL,
    MOMENT_DOWNED,
    MOMENT_DEATH,
    MOMENT_EFFECT_APPLIED,
    MOMENT_EFFECT_REMOVED,
    MOMENT_STAT_CHANGED,
    MOMENT_TAG_ADDED,
    MOMENT_TAG_REMOVED,
    MOMENT_EQUIP,
    MOMENT_UNEQUIP,
    MOMENT_LEVEL_UP,
    MOMENT_TURN_START,
    MOMENT_TURN_END,
    MOMENT_BATTLE_START,
    MOMENT_BATTLE_END,
    MOMENT_RUN_START,
    MOMENT_RUN_END,
    MOMENT_CHARACTER_CREATED,
    MOMENT_ENTERED,
    MOMENT_ZONE_ENTERED,
    MOMENT_SIGNAL,
    MOMENT_SCHEDULE,
    MOMENT_COUNT
};
_Static_assert(MOMENT_COUNT <= 32, "an actor has one bit for each moment");

#define MOMENT_BIT(moment) (1U << (unsigned)(moment))

/* The keys of a trigger that narrow a moment down. */
enum {
    BY_ABILITY = 1,
    BY_EFFECT = 2,
    BY_TAG = 4,
    BY_TYPE = 8,
    BY_STAT = 16,
    BY_ITEM = 32,
    BY_ZONE = 64,
    BY_SIGNAL = 128
};

/* In the order of those bits; ends with NULL. */
extern const char *const narrowing_keys[];

struct moment_spec {
    const char *doc;
    unsigned narrowed_by;
};
extern const char *const moment_names[];
extern const struct moment_spec moment_specs[MOMENT_COUNT];

struct trigger {
    enum moment moment;
    const struct ability_def *ability;
    const struct effect_def *effect;
    const struct tag_def *tag;
    const struct damage_type_def *type;
    const struct stat_def *stat;
    const struct item_def *item;
    const struct zone_def *zone;
    const char *signal;
    const struct formula *when;
};

struct hook {
    struct trigger trigger;
    const struct formula *chance, *cooldown;
    int64_t every_ms;
    struct script actions;
    const char *key; /* its path, by which a save knows it */
    uint32_t index;  /* in content.hooks */
};

struct transition {
    struct trigger trigger;
    const struct formula *after;
    bool picks; /* the other actor of its moment */
    const char *to;
    const struct state_def *state; /* that `to` names */
    struct script actions;
};

struct transitions {
    struct transition *at;
    uint32_t count;
};

struct state_def {
    const char *id;
    struct grants grants;
    struct script on_enter, on_exit;
    struct transitions transitions;
};

struct graph_def {
    struct definition is;
    const char *start;
    const struct state_def *first;
    LIST(struct state_def) states;
    enum visibility visible;
};

struct tree_def {
    struct definition is;
    struct script root;
};

enum argument_type {
    ARGUMENT_NUMBER,
    ARGUMENT_WHOLE,
    ARGUMENT_BOOL,
    ARGUMENT_CHOICE,
    ARGUMENT_ACTOR,
    ARGUMENT_POINT
};

struct argument_def {
    const char *id, *description, *fallback;
    enum argument_type type;
    double min, max;
    LIST(const char *) choices;
};

#define GAME_OP_PREFIX "game."

struct op_def {
    struct definition is;
    LIST(const struct argument_def) args;
    const struct formula *requirement, *range;
    bool when_dead, in_battle;
    struct script actions;
    struct named_formulas result;
    struct op_spec op; /* its fields are offsets into struct op_call */
};

struct op_call {
    const struct op_def *def;
    union argument {
        double number;
        int64_t whole;
        bool flag;
        unsigned choice;
        uint64_t actor;
        struct optional_point point;
    } values[OP_FIELDS_MAX];
};

_Static_assert(sizeof(struct op_call) <= OP_UNIT_OFFSET, "its arguments would be read as a unit");

/* Its text is kept as Lua's bytecode, which the loader made itself. */
struct lua_file {
    const char *name;
    struct span code;
    struct span bare; /* stripped, so the only words in it are those that the script uses */
};
