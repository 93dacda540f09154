/* Quests and dialogue. */
#pragma once

#include "content/definitions/core.h"

enum { CHOICES_MAX = 64 };

struct objective_def {
    const char *id, *description;
    const struct actor_def *kill, *talk, *use;
    const struct item_def *collect;
    const char *reach, *signal;
    const struct zone_def *zone;
    int64_t count, stage;
};

enum repetition { REPEAT_NEVER, REPEAT_ALWAYS, REPEAT_DAILY, REPEAT_WEEKLY };
extern const char *const repetition_names[];

struct quest_def {
    struct definition is;
    const char *title;
    const struct actor_def *giver, *turn_in;
    const struct formula *requirement;
    LIST(const struct objective_def) objectives;
    enum repetition repeat;
    struct script on_accept, rewards;
    bool has_stages;
};

/* A branch, or a choice. */
struct passage_def {
    const char *id, *text, *key, *to;
    const struct formula *when;
    const struct node_def *node; /* that `to` names; NULL ends the dialogue */
    const struct quest_def *accept, *turn_in;
    struct script actions;
};

struct node_def {
    const char *id, *text, *key;
    const struct shop_def *shop;
    struct script actions;
    LIST(struct passage_def) branches, choices;
};

struct dialogue_def {
    struct definition is;
    const char *start;
    const struct node_def *first;
    LIST(struct node_def) nodes;
};
