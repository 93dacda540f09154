#include "content/snippet.h"

#include "content/path.h"
#include "content/reader.h"

static struct snippet *compile(const struct content *content, const json_t *value, bool is_formula,
                               unsigned scope, struct error *error) {
    struct snippet *snippet = snippet_hold(memory_new(1, sizeof *snippet));
    struct problems problems = {0};
    struct reader reader = {
        .content = content, .arena = &snippet->arena, .problems = &problems, .scope = scope};
    if (is_formula) {
        snippet->formula = reader_read_formula(&reader, value, NULL);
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
    return compile(content, formula, true, scope, error);
}

struct snippet *snippet_of_actions(const struct content *content, const json_t *actions,
                                   struct error *error) {
    return compile(content, actions, false, SCOPE_ACTION, error);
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
