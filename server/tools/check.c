/* questd check */
#include "content/kinds.h"
#include "game/world.h"
#include "tools/check/design.h"
#include "tools/check/excerpt.h"
#include "tools/cli.h"

static void write_problems(struct buffer *out, const char *key, const struct problems *problems,
                           bool warnings) {
    write_array(out, key);
    EACH (problem, &problems->list) {
        if (problem->is_warning == warnings) problem_write(out, problem);
    }
    write_array_end(out);
}

static void print_json(const struct content *content, const struct problems *problems) {
    struct buffer out = {0};
    write_object(&out, NULL);
    write_bool(&out, "ok", content != NULL);
    write_problems(&out, "errors", problems, false);
    write_problems(&out, "warnings", problems, true);
    write_object(&out, "counts");
    for (enum kind kind = 0; content && kind < KIND_COUNT; kind++)
        write_integer(&out, kind_specs[kind].key, content->kinds[kind].count);
    write_object_end(&out);
    write_object_end(&out);
    cli_print(&out);
}

static void print_problems(const struct problems *problems) {
    struct excerpts excerpts = {0};
    struct buffer out = {0};
    EACH (problem, &problems->list) {
        problem_describe(&out, problem);
        buffer_add_char(&out, '\n');
        excerpts_add(&excerpts, &out, problem);
    }
    if (problems->errors + problems->warnings > problems->list.count)
        buffer_format(&out, "only the first %u are listed\n", problems->list.count);
    fputs(buffer_text(&out), stderr);
    buffer_free(&out);
    excerpts_free(&excerpts);
}

static void print_summary(const struct content *content, const struct problems *problems) {
    print_problems(problems);
    if (!content) {
        fprintf(stderr, "%u error%s\n", problems->errors, problems->errors == 1 ? "" : "s");
        return;
    }
    struct buffer out = {0};
    buffer_add_text(&out, "ok");
    const char *separator = ": ";
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        const uint32_t count = content->kinds[kind].count;
        if (!count) continue;
        buffer_format(&out, "%s%u %s", separator, count,
                      count == 1 ? kind_specs[kind].noun : kind_specs[kind].key);
        separator = ", ";
    }
    cli_print(&out);
}

static int run_check(const struct invocation *invocation) {
    struct problems problems = {0};
    struct content *content = content_load_reviewed(invocation->operands.at[0], &game_vocabulary,
                                                    design_review, &problems);
    if (invocation->options[OPTION_JSON]) print_json(content, &problems);
    else print_summary(content, &problems);
    const int status = content ? EXIT_DONE : EXIT_AT_FAULT;
    content_free(content);
    problems_free(&problems);
    return status;
}

const struct subcommand check_subcommand = {
    .name = "check",
    .operands = "GAME",
    .summary = "validate a game folder",
    .details = "Loads the game folder as the server would, and prints every error and warning with "
               "its file,\nline and cause. It also warns of quests that can never start or finish, "
               "items that nothing\ngives, dialogue that cannot be reached, and loops of trade "
               "that make money. Warnings alone do not\nfail it.",
    .fewest = 1,
    .most = 1,
    .options = 1U << OPTION_JSON,
    .run = run_check,
};
