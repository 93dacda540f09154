/* A formula or a list of actions that comes from outside the game's files: from an operator, a
 * scenario or the command line. It is counted, because a `wait` outlives the request. */
#pragma once

#include "base/error.h"
#include "content/content.h"

struct snippet {
    struct arena arena;
    uint32_t holders;
    const struct formula *formula;
    struct script script;
};

/* Both return NULL, with a bad_request in `error`, or a snippet for the caller to release. */
struct snippet *snippet_of_formula(const struct content *content, const json_t *formula,
                                   unsigned scope, struct error *error);
struct snippet *snippet_of_actions(const struct content *content, const json_t *actions,
                                   struct error *error);

/* For a script: a formula, or one action, that may use whatever the script's caller knows. `op` is
 * the one that is running, or NULL. */
struct snippet *snippet_of_call(const struct content *content, const json_t *value, bool is_formula,
                                const struct op_def *op, struct error *error);

/* Both accept NULL. */
struct snippet *snippet_hold(struct snippet *snippet);
void snippet_release(struct snippet *snippet);
