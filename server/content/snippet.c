#include "content/snippet.h"

#include "content/path.h"
#include "content/reader.h"

enum form { FORM_FORMULA, FORM_LIST, FORM_ACTION };

/* The caller sets the reader's content and scope. */
static struct snippet *compile(struct reader reader, const json_t *value, enum form form,
                               struct error *error) {
    struct snippet *snippet = snippet_hold(memory_new(1, sizeof *snippet));
    struct problems problems = {0};
    reader.arena = &snippet->arena;
    reader.problems = &problems;
    if (form == FORM_FORMULA) {
        snippet->formula = reader_read_formula(&reader, value, NULL);
    } else if (form == FORM_ACTION) {
        reader_read_one_action(&reader, value, &snippet->script);
    } else {
        path_add_key(&reader.path, "actions");
        reader_read_script(&reader, value, &snippet->script);
    }
    struct buffer messages = {0};
    EACH (problem, &problems.list) {
        if (messages.length) buffer_add_text(&messages, ". ");
        problem_describe(&messages, problem);
    }
    if (problems.errors) {
        error_set(error, ERROR_BAD_REQUEST, NULL, "%s", buffer_text(&messages));
        snippet_release(snippet);
        snippet = NULL;
    }
    buffer_free(&messages);
    buffer_free(&reader.path);
    problems_free(&problems);
    return snippet;
}

struct snippet *snippet_of_formula(const struct content *content, const json_t *formula,
                                   unsigned scope, struct error *error) {
    return compile((struct reader){.content = content, .scope = scope}, formula, FORM_FORMULA,
                   error);
}

struct snippet *snippet_of_actions(const struct content *content, const json_t *actions,
                                   struct error *error) {
    return compile((struct reader){.content = content, .scope = SCOPE_ACTION}, actions, FORM_LIST,
                   error);
}

struct snippet *snippet_of_call(const struct content *content, const json_t *value, bool is_formula,
                                const struct op_def *op, struct error *error) {
    const struct reader reader = {.content = content,
                                  .scope = SCOPE_CALLED | (op ? USES_ARGUMENTS : 0),
                                  .kind = KIND_OP,
                                  .definition = op ? &op->is : NULL};
    return compile(reader, value, is_formula ? FORM_FORMULA : FORM_ACTION, error);
}

struct snippet *snippet_hold(struct snippet *snippet) {
    if (snippet) snippet->holders++;
    return snippet;
}

void snippet_release(struct snippet *snippet) {
    if (!snippet || --snippet->holders) return;
    arena_free(&snippet->arena);
    free(snippet);
}
