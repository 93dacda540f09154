#include <sodium.h>

#include "daemon/serve.h"
#include "tools/cli.h"

static int run_serve(const struct invocation *invocation) {
    return daemon_serve(&invocation->config);
}

static const struct subcommand serve_subcommand = {
    .name = "serve",
    .operands = "",
    .summary = "run the server",
    .details = "Runs the server. With no settings it serves the starter game on 127.0.0.1:7350 and "
               "saves to\n"
               "questd.db. It prints one line on stdout when it is ready, and logs to stderr. "
               "SIGTERM and SIGINT\n"
               "save everything and stop it; SIGHUP reads the limits and the log level again.",
    .options = 1U << OPTION_CONFIG | 1U << OPTION_SET,
    .run = run_serve,
};

int main(int count, char **arguments) {
    static const struct subcommand *const subcommands[] = {
        &serve_subcommand, &check_subcommand, &catalog_subcommand,
        &test_subcommand,  &eval_subcommand,  &ctl_subcommand,
        &db_subcommand,    &types_subcommand, NULL};
    if (sodium_init() < 0) {
        log_error("cannot start libsodium");
        return EXIT_AT_FAULT;
    }
    return cli_run(subcommands, count, arguments);
}
