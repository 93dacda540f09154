/* The command line: one table of subcommands gives parsing and help. */
#pragma once

#include "config/config.h"
#include "content/content.h"

enum exit_status { EXIT_DONE, EXIT_AT_FAULT, EXIT_WRONG_CALL };

enum option {
    OPTION_JSON,
    OPTION_CONFIG,
    OPTION_SET,
    OPTION_ACTOR,
    OPTION_LEVEL,
    OPTION_SEED,
    OPTION_COUNT
};

/* `value` is NULL for a flag. */
struct option_spec {
    const char *name, *value, *doc;
};
enum { OWN_OPTIONS_MAX = 24 };

struct invocation {
    const struct subcommand *subcommand;
    ARRAY(const char *) operands;
    const char *options[OPTION_COUNT]; /* NULL if absent; "" for a flag */
    const char *own[OWN_OPTIONS_MAX];  /* the same, for the subcommand's `own_options` */
    struct config_source config;
};

struct subcommand {
    const char *name, *operands, *summary, *details;
    uint32_t fewest, most;
    unsigned options;                      /* a bit for each enum option */
    const struct option_spec *own_options; /* that no other has; NULL, or ends with a zeroed one */
    bool finds_service; /* given no settings, it takes those of the installed service */
    int (*run)(const struct invocation *invocation);
};

extern const struct subcommand init_subcommand, check_subcommand, schema_subcommand,
    catalog_subcommand, types_subcommand, test_subcommand, eval_subcommand, sim_subcommand,
    drops_subcommand, audit_subcommand, replay_subcommand, ctl_subcommand, db_subcommand,
    bench_subcommand;

/* All that questd has, in subcommands.c. Ends with NULL. */
extern const struct subcommand *const cli_subcommands[];

/* The shared options are numbered first, and then its own. NULL for one that it does not take. */
const struct option_spec *cli_option_of(const struct subcommand *subcommand, unsigned number);

/* `subcommands` ends with NULL. Returns the exit status. */
int cli_run(const struct subcommand *const *subcommands, int count, char **arguments);

/* Both print the cause and return the exit status. */
__attribute__((format(printf, 2, 3))) int cli_wrong_call(const struct invocation *invocation,
                                                         const char *format, ...);
int cli_fail(const struct invocation *invocation, const struct error *error);
/* A wrong call. The word is shown unless it may hold a password. */
int cli_did_not_expect(const struct invocation *invocation, const char *word);
/* Whether it looks like a URL, or like libpq's keywords. */
bool cli_may_hold_password(const char *word);

/* False, having said so, if the option is there and is not a whole number within the bounds. */
bool cli_whole_option(const struct invocation *invocation, enum option option, uint64_t min,
                      uint64_t max, uint64_t *value);
bool cli_own_whole_option(const struct invocation *invocation, unsigned option, uint64_t min,
                          uint64_t max, uint64_t *value);
/* Loads the game that the first operand names. NULL, having said why. */
struct content *cli_load_game(const struct invocation *invocation);
/* Prints one line on stdout, and frees the buffer. */
void cli_print(struct buffer *line);
