/* questd test: finds scenario files, runs each scenario on a fresh stage, and reports. */
#include <unistd.h>

#include "base/files.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "tools/cli.h"
#include "tools/scenario/steps.h"

enum { SCENARIO_FILE_BYTES_MAX = 16 << 20 };

struct line {
    unsigned number;
    const char *text;
};

struct suite {
    const struct content *content;
    uint64_t seed;
    bool as_json;
    unsigned passed, failed;
    struct buffer failures; /* as JSON */
};

struct scenario {
    const char *file, *title;
    unsigned number;
    LIST(const struct line) setup, steps;
};

/* With `expected`, `what` is what was found instead. Without, it is a mistake in the file. */
static void report_failure(struct suite *suite, const struct scenario *scenario, unsigned line,
                           const char *expected, const char *what) {
    suite->failed++;
    struct buffer *json = &suite->failures;
    write_object(json, NULL);
    write_text(json, "file", scenario->file);
    write_integer(json, "line", line);
    write_text(json, "scenario", scenario->title);
    if (expected) write_text(json, "expected", expected);
    write_text(json, expected ? "actual" : "error", what);
    write_object_end(json);
    if (suite->as_json) return;
    struct buffer out = {0};
    text_add_printable(&out, scenario->file);
    buffer_format(&out, ":%u: FAILED: ", line);
    text_add_printable(&out, scenario->title);
    if (expected) {
        buffer_add_text(&out, "\n  expected: ");
        text_add_printable(&out, expected);
    }
    buffer_add_text(&out, expected ? "\n  actual:   " : "\n  error: ");
    text_add_printable(&out, what);
    cli_print(&out);
}

static bool starts_with_word(const char *text, const char *word) {
    return text_starts_with(text, word) && strchr(" \t", text[strlen(word)]);
}

/* `next` is NULL after the last line. */
static bool run_line(struct suite *suite, const struct scenario *scenario, struct run *run,
                     const struct line *line, const struct line *next) {
    char *copy = memory_copy_text(line->text);
    bool ok = step_run(run, copy);
    free(copy);
    const size_t verb = starts_with_word(line->text, "expect") ? strlen("expect ") : 0;
    if (!ok && run->actual.length)
        report_failure(suite, scenario, line->number, line->text + verb, buffer_text(&run->actual));
    else if (!ok) report_failure(suite, scenario, line->number, NULL, run->error.message);
    if (!ok || !run->refusal || (next && starts_with_word(next->text, "refused"))) return ok;
    char *expected = memory_format("'%s' succeeds", line->text);
    char *actual = memory_format("refused %s: %s", text_at(run->refusal, "code"),
                                 text_at(run->refusal, "message"));
    report_failure(suite, scenario, line->number, expected, actual);
    free(actual);
    free(expected);
    return false;
}

static bool run_lines(struct suite *suite, const struct scenario *scenario, struct run *run,
                      const struct line *lines, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!run_line(suite, scenario, run, &lines[i], i + 1 < count ? &lines[i + 1] : NULL))
            return false;
    }
    return true;
}

static void run_scenario(struct suite *suite, const struct scenario *scenario) {
    struct run run = {0};
    if (!stage_open(&run.stage, suite->content, suite->seed, &run.error)) {
        report_failure(suite, scenario, scenario->number, NULL, run.error.message);
    } else if (run_lines(suite, scenario, &run, scenario->setup.at, scenario->setup.count)) {
        run.checks = 0;
        const bool ok = run_lines(suite, scenario, &run, scenario->steps.at, scenario->steps.count);
        if (ok && !run.checks)
            report_failure(suite, scenario, scenario->number, NULL,
                           "this scenario checks nothing; add an 'expect' or a 'refused'");
        suite->passed += ok && run.checks;
    }
    run_free(&run);
}

/* The lines above the first scenario are set-up for each of them. */
static void run_scenarios(struct suite *suite, const char *file, const struct line *lines,
                          uint32_t count) {
    struct scenario scenario = {.file = file, .title = "the file", .setup.at = lines};
    while (scenario.setup.count < count &&
           !starts_with_word(lines[scenario.setup.count].text, "scenario"))
        scenario.setup.count++;
    if (scenario.setup.count == count)
        report_failure(suite, &scenario, 1, NULL, "there is no line 'scenario TITLE' in it");
    for (uint32_t at = scenario.setup.count; at < count; at += 1 + scenario.steps.count) {
        const char *title = lines[at].text + strlen("scenario");
        scenario.title = title + strspn(title, " \t");
        scenario.number = lines[at].number;
        scenario.steps.at = lines + at + 1;
        scenario.steps.count = 0;
        while (at + 1 + scenario.steps.count < count &&
               !starts_with_word(scenario.steps.at[scenario.steps.count].text, "scenario"))
            scenario.steps.count++;
        run_scenario(suite, &scenario);
    }
}

static void run_file(struct suite *suite, const char *file) {
    struct buffer text = {0};
    struct error error;
    if (!files_read_text(file, SCENARIO_FILE_BYTES_MAX, &text, &error)) {
        report_failure(suite, &(struct scenario){.file = file, .title = "the file"}, 1, NULL,
                       error.message);
        buffer_free(&text);
        return;
    }
    ARRAY(struct line) lines = {0};
    char *rest = buffer_text(&text);
    for (unsigned number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line_cut_comment(line);
        line = text_trim(line);
        if (*line) array_push(&lines, (struct line){number, line});
    }
    run_scenarios(suite, file, lines.at, lines.count);
    array_free(&lines);
    buffer_free(&text);
}

/* A name is looked for as it is, then in the game's tests folder. */
static bool add_files(const char *name, const char *tests, struct paths *files,
                      struct error *error) {
    char *path = access(name, F_OK) == 0 ? memory_copy_text(name) : files_join(tests, name);
    bool ok = true;
    if (files_is_folder(path)) ok = files_find(path, ".scenario", NULL, files, error);
    else array_push(files, memory_copy_text(access(path, F_OK) == 0 ? path : name));
    free(path);
    return ok;
}

static bool find_files(const struct invocation *invocation, struct paths *files,
                       struct error *error) {
    char *tests = files_join(invocation->operands.at[0], "tests");
    bool ok = invocation->operands.count > 1 || !files_is_folder(tests) ||
              add_files(tests, tests, files, error);
    for (uint32_t i = 1; ok && i < invocation->operands.count; i++)
        ok = add_files(invocation->operands.at[i], tests, files, error);
    if (ok && !files->count)
        ok = refuse(error, ERROR_NOT_FOUND, "there is no .scenario file in %s",
                    invocation->operands.count > 1 ? "the folders given" : tests);
    free(tests);
    return ok;
}

static int run_test(const struct invocation *invocation) {
    struct suite suite = {.seed = 1, .as_json = invocation->options[OPTION_JSON] != NULL};
    if (!cli_whole_option(invocation, OPTION_SEED, 0, INT64_MAX, &suite.seed))
        return EXIT_WRONG_CALL;
    struct content *content = cli_load_game(invocation);
    if (!content) return EXIT_AT_FAULT;
    suite.content = content;
    struct paths files = {0};
    struct error error;
    const bool found = find_files(invocation, &files, &error);
    if (!found) cli_fail(invocation, &error);
    for (uint32_t i = 0; found && i < files.count; i++) run_file(&suite, files.at[i]);
    if (!suite.as_json) printf("%u passed, %u failed\n", suite.passed, suite.failed);
    else if (found)
        printf("{\"ok\":%s,\"passed\":%u,\"failed\":%u,\"failures\":[%s]}\n",
               suite.failed ? "false" : "true", suite.passed, suite.failed,
               buffer_text(&suite.failures));
    buffer_free(&suite.failures);
    paths_free(&files);
    content_free(content);
    return found && !suite.failed ? EXIT_DONE : EXIT_AT_FAULT;
}

const struct subcommand test_subcommand = {
    .name = "test",
    .operands = "GAME [FILE...]",
    .summary = "run a game's scenarios",
    .details = "Runs the .scenario files under GAME/tests, or the files and folders named, through "
               "the server's own\n"
               "code on a simulated clock. The seed is 1 unless it is given. A scenario reads like "
               "this:\n\n"
               "  scenario A helm adds health\n    given give item=iron_helm\n    do equip "
               "item=iron_helm\n    wait 1.5\n    expect max_hp == 250",
    .fewest = 1,
    .most = UINT32_MAX,
    .options = 1U << OPTION_JSON | 1U << OPTION_SEED,
    .run = run_test,
};
