/* Actions: the one language of behaviour. Content compiles them; the game supplies and runs them.
 */
#pragma once

#include "base/error.h"
#include "content/formula.h"

enum { SCRIPT_ACTIONS_MAX = 1024, SCRIPT_NESTING_MAX = 16 };

struct act;
struct frame;

struct action_spec {
    const char *name, *doc;
    struct shape arguments;
    /* An action has `run`, or else `step`. The second kind gets a frame, and is stepped at once,
     * and again each time that the list or the wait that it set is over, until it returns false. */
    void (*run)(struct act *act, const void *arguments);
    bool (*step)(struct act *act, struct frame *frame);
    /* Optional. Runs when its frame ends, however that comes about. It starts no actions. */
    void (*close)(struct act *act, struct frame *frame);
    /* Optional. A request calls this for each action that lands on the asker, before any runs. */
    bool (*check)(struct act *act, const void *arguments, struct error *error);
    /* Optional. Turns one of its formulas' values into what a tooltip should show. `of` is the
     * formula's key, if it is one of several. */
    double (*show)(const struct scene *scene, const void *arguments, const void *of, double value);
    bool waits;     /* the rest of the list may run later */
    bool on_holder; /* its default in an ability too */
    bool anywhere;  /* it runs even with nobody to land on */
    bool lands;     /* but it is meant to land on somebody */
};

struct action {
    const struct action_spec *spec;
    enum role on; /* ROLE_COUNT: where the tree, graph or script that it is in was told to land */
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
    const struct question_spec *const *questions; /* several lists */
    bool (*is_solid)(const struct actor *actor, struct point point);
    /* A value, with the modifiers that are scoped to the scene's traits. */
    double (*read_scoped)(const struct scene *scene, struct actor *actor, uint32_t value);
};

#define EACH_QUESTION(spec, vocabulary) \
    for (const struct question_spec *const *spec##_list = (vocabulary)->questions, \
                                           *spec = *spec##_list; \
         spec; spec = spec[1].name ? spec + 1 : *++spec##_list)

/* The fields that every action has. */
extern const struct field action_fields[];
