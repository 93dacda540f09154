#include "tools/cli.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

#include "base/text.h"
#include "base/version.h"
#include "game/world.h"
#include "tools/installed.h"

static const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_JSON] = {"--json", NULL, "print one JSON object"},
    [OPTION_CONFIG] = {"--config", "FILE", "read settings from this INI file"},
    [OPTION_SET] = {"--set", "section.key=value", "override one setting; may be repeated"},
    [OPTION_ACTOR] = {"--actor", "ID", "the holder's definition (default: the start class)"},
    [OPTION_LEVEL] = {"--level", "N", "the holder's level"},
    [OPTION_SEED] = {"--seed", "N", "the random seed"},
};

static void print_overview(FILE *stream, const struct subcommand *const *subcommands) {
    fputs("questd: an authoritative RPG server\n\nusage: questd COMMAND [OPTION...]\n\n", stream);
    for (; *subcommands; subcommands++)
        fprintf(stream, "  %-6s %-15s %s\n", (*subcommands)->name, (*subcommands)->operands,
                (*subcommands)->summary);
    fputs("\nEach command has --help. Exit status: 0 done, 1 the input or the world is at fault, 2 "
          "a wrong call.\n",
          stream);
}

const struct option_spec *cli_option_of(const struct subcommand *subcommand, unsigned number) {
    if (number < OPTION_COUNT)
        return subcommand->options & (1U << number) ? &option_specs[number] : NULL;
    const struct option_spec *own = subcommand->own_options;
    for (; own && own->name && number > OPTION_COUNT; number--) own++;
    return own && own->name ? own : NULL;
}

static void print_help(const struct subcommand *subcommand) {
    printf("usage: questd %s [OPTION...] %s\n\n%s\n\n", subcommand->name, subcommand->operands,
           subcommand->details);
    for (unsigned option = 0; option < OPTION_COUNT + OWN_OPTIONS_MAX; option++) {
        const struct option_spec *spec = cli_option_of(subcommand, option);
        if (spec)
            printf("  %-12s %-18s %s\n", spec->name, spec->value ? spec->value : "", spec->doc);
    }
}

static void complain(const char *message) {
    struct buffer line = {0};
    text_add_printable(&line, message);
    fprintf(stderr, "questd: %s\n", buffer_text(&line));
    buffer_free(&line);
}

int cli_wrong_call(const struct invocation *invocation, const char *format, ...) {
    char message[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    complain(message);
    fprintf(stderr, "usage: questd %s [OPTION...] %s\nSee questd %s --help.\n",
            invocation->subcommand->name, invocation->subcommand->operands,
            invocation->subcommand->name);
    return EXIT_WRONG_CALL;
}

bool cli_may_hold_password(const char *word) {
    return strstr(word, ":/") || strstr(word, "password=");
}

int cli_did_not_expect(const struct invocation *invocation, const char *word) {
    return cli_may_hold_password(word) ? cli_wrong_call(invocation, "did not expect a URL")
                                       : cli_wrong_call(invocation, "did not expect '%s'", word);
}

void cli_print(struct buffer *line) {
    puts(buffer_text(line));
    buffer_free(line);
}

int cli_fail(const struct invocation *invocation, const struct error *error) {
    if (!invocation->options[OPTION_JSON]) {
        complain(error->message);
        return EXIT_AT_FAULT;
    }
    struct buffer out = {0};
    buffer_add_text(&out, "{\"ok\":false,\"error\":{");
    error_write_members(&out, error);
    buffer_add_text(&out, "}}");
    cli_print(&out);
    return EXIT_AT_FAULT;
}

static bool read_whole(const struct invocation *invocation, const char *name, const char *text,
                       uint64_t min, uint64_t max, uint64_t *value) {
    if (!text || (text_to_unsigned(text, value) && *value >= min && *value <= max)) return true;
    cli_wrong_call(invocation, "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                   name, min, max, text);
    return false;
}

bool cli_whole_option(const struct invocation *invocation, enum option option, uint64_t min,
                      uint64_t max, uint64_t *value) {
    return read_whole(invocation, option_specs[option].name, invocation->options[option], min, max,
                      value);
}

bool cli_own_whole_option(const struct invocation *invocation, unsigned option, uint64_t min,
                          uint64_t max, uint64_t *value) {
    return read_whole(invocation, invocation->subcommand->own_options[option].name,
                      invocation->own[option], min, max, value);
}

struct content *cli_load_game(const struct invocation *invocation) {
    struct problems problems = {0};
    struct content *content = content_load(invocation->operands.at[0], &game_vocabulary, &problems);
    if (!content) {
        struct error error;
        problems_print(&problems, stderr);
        error_set(&error, ERROR_BAD_REQUEST, NULL, "cannot load the game: %u error%s",
                  problems.errors, problems.errors == 1 ? "" : "s");
        cli_fail(invocation, &error);
    }
    problems_free(&problems);
    return content;
}

static const char **value_of(struct invocation *invocation, unsigned number) {
    return number < OPTION_COUNT ? &invocation->options[number]
                                 : &invocation->own[number - OPTION_COUNT];
}

/* Takes the option at **next, and its value. */
static int take_option(struct invocation *invocation, char ***next) {
    const char *word = *(*next)++;
    const size_t length = strcspn(word, "=");
    char shown[SHOWN_KEY_BYTES];
    struct nearest nearest = {.wanted = word};
    for (unsigned option = 0; option < OPTION_COUNT + OWN_OPTIONS_MAX; option++) {
        const struct option_spec *spec = cli_option_of(invocation->subcommand, option);
        if (!spec) continue;
        const char *name = spec->name;
        const char **given = value_of(invocation, option);
        nearest_offer(&nearest, name);
        if (strlen(name) != length || !text_starts_with(word, name)) continue;
        if (!spec->value && word[length])
            return cli_wrong_call(invocation, "%s takes no value", name);
        if (spec->value && !word[length] && !**next)
            return cli_wrong_call(invocation, "%s needs %s", name, spec->value);
        if (*given && option != OPTION_SET)
            return cli_wrong_call(invocation, "%s is given twice", name);
        const char *value = !spec->value ? "" : word[length] ? word + length + 1 : *(*next)++;
        if (option == OPTION_SET && !strchr(value, '='))
            return cli_wrong_call(invocation, "--set takes section.key=value, not '%s'",
                                  text_show_key(shown, value));
        if (option == OPTION_SET) array_push(&invocation->config.overrides, value);
        *given = value;
        return EXIT_DONE;
    }
    return cli_wrong_call(invocation, "unknown option '%s'%s", text_show_key(shown, word),
                          nearest_hint(&nearest));
}

static bool asks_for_help(const char *word) {
    return text_equal(word, "--help") || text_equal(word, "-h");
}

static int run_parsed(struct invocation *invocation) {
    const struct subcommand *subcommand = invocation->subcommand;
    const bool has_settings = invocation->options[OPTION_CONFIG] || invocation->options[OPTION_SET];
    char *installed = subcommand->finds_service && !has_settings ? installed_config_file() : NULL;
    invocation->config.file = installed ? installed : invocation->options[OPTION_CONFIG];
    const int status = subcommand->run(invocation);
    free(installed);
    return status;
}

/* Only --word is an option, so a formula may start with a minus. */
static int parse_and_run(struct invocation *invocation, char **next) {
    const struct subcommand *subcommand = invocation->subcommand;
    for (bool options_ended = false; *next;) {
        if (!options_ended && asks_for_help(*next)) {
            print_help(subcommand);
            return EXIT_DONE;
        }
        if (!options_ended && text_equal(*next, "--")) {
            options_ended = true;
            next++;
        } else if (options_ended || !text_starts_with(*next, "--") ||
                   !isalpha((unsigned char)(*next)[2])) {
            array_push(&invocation->operands, *next);
            next++;
        } else if (take_option(invocation, &next) != EXIT_DONE) {
            return EXIT_WRONG_CALL;
        }
    }
    if (invocation->operands.count < subcommand->fewest)
        return cli_wrong_call(invocation, "%s needs %s", subcommand->name, subcommand->operands);
    /* It may be a secret that a space has parted from its key. */
    if (invocation->operands.count > subcommand->most && invocation->options[OPTION_SET])
        return cli_wrong_call(invocation, "there is a word too many; quote any that has spaces");
    if (invocation->operands.count > subcommand->most)
        return cli_did_not_expect(invocation, invocation->operands.at[subcommand->most]);
    return run_parsed(invocation);
}

static int run_named(const struct subcommand *const *subcommands, int count, char **arguments) {
    const bool is_help_on = count > 2 && text_equal(arguments[1], "help") && arguments[2][0] != '-';
    const char *name = count > 1 ? arguments[1 + is_help_on] : NULL;
    if (!name || asks_for_help(name) || text_equal(name, "help")) {
        print_overview(name ? stdout : stderr, subcommands);
        return name ? EXIT_DONE : EXIT_WRONG_CALL;
    }
    if (text_equal(name, "--version")) {
        puts("questd " QUESTD_VERSION);
        return EXIT_DONE;
    }
    struct nearest nearest = {.wanted = name};
    for (; *subcommands && !text_equal((*subcommands)->name, name); subcommands++)
        nearest_offer(&nearest, (*subcommands)->name);
    if (!*subcommands) {
        struct error error;
        error_set(&error, ERROR_UNKNOWN_OP, NULL, "unknown command '%.80s'%s (see questd --help)",
                  name, nearest_hint(&nearest));
        complain(error.message);
        return EXIT_WRONG_CALL;
    }
    if (is_help_on) {
        print_help(*subcommands);
        return EXIT_DONE;
    }
    struct invocation invocation = {.subcommand = *subcommands};
    const int status = parse_and_run(&invocation, arguments + 2);
    array_free(&invocation.operands);
    array_free(&invocation.config.overrides);
    return status;
}

int cli_run(const struct subcommand *const *subcommands, int count, char **arguments) {
    const int status = run_named(subcommands, count, arguments);
    if (status != EXIT_DONE || (fflush(stdout) == 0 && !ferror(stdout))) return status;
    complain("cannot write to standard output");
    return EXIT_AT_FAULT;
}
