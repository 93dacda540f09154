/* Actions: the one language of behaviour. Content compiles them; the game supplies and runs them.
 */
#pragma once

#include "base/error.h"
#include "content/formula.h"

enum { SCRIPT_ACTIONS_MAX = 1024 };

struct act;

struct action_spec {
    const char *name, *doc;
    struct shape arguments;
    void (*run)(struct act *act, const void *arguments);
    /* Optional. A request calls this for each action that lands on the asker, before any runs. */
    bool (*check)(struct act *act, const void *arguments, struct error *error);
    /* Optional. Turns one of its formulas' values into what a tooltip should show. */
    double (*show)(const struct scene *scene, const void *arguments, double value);
    bool waits;    /* the rest of the list runs later */
    bool anywhere; /* it makes sense without a target */
};

struct action {
    const struct action_spec *spec;
    enum role on;
    const struct formula *when;
    const void *arguments;
};

struct script {
    const struct action *at;
    uint32_t count;
    bool waits, checked; /* some action does, or is */
};

/* What the game teaches the loader. Both lists end with NULL or a zeroed entry. */
struct vocabulary {
    const struct action_spec *const *actions;
    const struct question_spec *questions;
};

/* The fields that every action has. */
extern const struct field action_fields[];
