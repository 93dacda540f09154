#include "daemon/serve.h"
#include "tools/cli.h"

static int run_serve(const struct invocation *invocation) {
    struct config_source source = {.file = invocation->config.file};
    EACH_POINTER (override, &invocation->config.overrides) array_push(&source.overrides, override);
    if (invocation->own[0]) array_push(&source.overrides, "game.watch=on");
    const int status = daemon_serve(&source);
    array_free(&source.overrides);
    return status;
}

static const struct subcommand serve_subcommand = {
    .name = "serve",
    .operands = "",
    .summary = "run the server",
    .details = "Runs the server. With no settings it serves the starter game on 127.0.0.1:7350\n"
               "and saves to questd.db. It prints one line on stdout when it is ready, and logs\n"
               "to stderr. SIGTERM and SIGINT save everything and stop it. SIGHUP reloads the\n"
               "game, the limits and the log level.",
    .options = 1U << OPTION_CONFIG | 1U << OPTION_SET,
    .own_options =
        (const struct option_spec[]){
            {"--watch", NULL, "reload the game whenever one of its files changes"}, {0}},
    .run = run_serve,
};

const struct subcommand *const cli_subcommands[] = {
    &serve_subcommand,   &init_subcommand,  &check_subcommand, &schema_subcommand,
    &catalog_subcommand, &types_subcommand, &test_subcommand,  &eval_subcommand,
    &sim_subcommand,     &drops_subcommand, &audit_subcommand, &replay_subcommand,
    &bench_subcommand,   &ctl_subcommand,   &db_subcommand,    NULL};
