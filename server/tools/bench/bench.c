/* questd bench: its command line. */
#include <signal.h>

#include "base/text.h"
#include "tools/bench/fetch.h"
#include "tools/bench/swarm.h"
#include "tools/cli.h"

enum { OWN_BOTS, OWN_SECONDS, OWN_RATE, OWN_MIX, OWN_CLASS, OWN_BUILD, OWN_CA_FILE, OWN_TIMEOUT };
enum {
    BOTS_MAX = 60000, /* about as many ports as one address has */
    SECONDS_MAX = 86400,
    RATE_MAX = 1000,
    TIMEOUT_SECONDS_MAX = 600,
    WEIGHT_MAX = 1000,
    BUILD_BYTES_MAX = 64,
};

#define DEFAULT_URL "ws://127.0.0.1:7350"
#define DEFAULT_MIX "move=4,cast=4,equip=1,quest=1"
#define AMOUNT_MIN 0.001

static bool read_amount(const struct invocation *invocation, unsigned option, double most,
                        double *amount) {
    const char *text = invocation->own[option];
    if (!text) return true;
    char *end = NULL;
    *amount = strtod(text, &end);
    if (!*end && *amount >= AMOUNT_MIN && *amount <= most) return true;
    cli_wrong_call(invocation, "%s takes a number from %g to %g, not '%s'",
                   invocation->subcommand->own_options[option].name, AMOUNT_MIN, most, text);
    return false;
}

static bool read_weight(char *pair, struct mix *mix) {
    const char *name = strsep(&pair, "=");
    for (enum pursuit pursuit = 0; pair && pursuit < PURSUIT_COUNT; pursuit++) {
        uint64_t *weight = &mix->weights[pursuit];
        if (text_equal(name, pursuit_names[pursuit]))
            return text_to_unsigned(pair, weight) && *weight <= WEIGHT_MAX;
    }
    return false;
}

static bool read_mix(const struct invocation *invocation, struct mix *mix) {
    const char *given = invocation->own[OWN_MIX] ? invocation->own[OWN_MIX] : DEFAULT_MIX;
    char *pairs = memory_copy_text(given);
    bool ok = true;
    for (char *rest = pairs; ok && rest;) ok = read_weight(strsep(&rest, ","), mix);
    free(pairs);
    for (enum pursuit pursuit = 0; ok && pursuit < PURSUIT_COUNT; pursuit++) {
        if (mix->weights[pursuit]) return true;
    }
    cli_wrong_call(invocation,
                   "--mix takes weights of up to %d that are not all 0, as in " DEFAULT_MIX
                   ", not '%s'",
                   WEIGHT_MAX, given);
    return false;
}

static bool read_plan(const struct invocation *invocation, struct plan *plan) {
    uint64_t bots = 100;
    *plan = (struct plan){.seconds = 10,
                          .rate = 1,
                          .patience_seconds = 15,
                          .build = invocation->own[OWN_BUILD],
                          .ca_file = invocation->own[OWN_CA_FILE]};
    if (plan->build && strlen(plan->build) > BUILD_BYTES_MAX) {
        cli_wrong_call(invocation, "--build takes up to %d bytes", BUILD_BYTES_MAX);
        return false;
    }
    const bool ok =
        cli_own_whole_option(invocation, OWN_BOTS, 1, BOTS_MAX, &bots) &&
        cli_whole_option(invocation, OPTION_SEED, 0, INT64_MAX, &plan->seed) &&
        read_amount(invocation, OWN_SECONDS, SECONDS_MAX, &plan->seconds) &&
        read_amount(invocation, OWN_RATE, RATE_MAX, &plan->rate) &&
        read_amount(invocation, OWN_TIMEOUT, TIMEOUT_SECONDS_MAX, &plan->patience_seconds) &&
        read_mix(invocation, &plan->mix);
    plan->bots = (uint32_t)bots;
    return ok;
}

static bool learn_game(const struct invocation *invocation, const struct plan *plan,
                       struct target *target, struct lore *lore, struct error *error) {
    struct buffer catalog = {0};
    const struct fetch request = {"/catalog", .patience_seconds = plan->patience_seconds};
    const bool ok = target_find(target, plan->ca_file, plan->patience_seconds, error) &&
                    fetch(target, request, &catalog, error) &&
                    lore_read(lore, buffer_span(&catalog), invocation->own[OWN_CLASS], error);
    buffer_free(&catalog);
    return ok;
}

static int run_bench(const struct invocation *invocation) {
    const char *url = invocation->operands.count ? invocation->operands.at[0] : DEFAULT_URL;
    struct target target;
    struct plan plan;
    if (!target_read(&target, url))
        return cli_wrong_call(invocation, "'%s' is not a game port's URL, such as " DEFAULT_URL,
                              url);
    if (!read_plan(invocation, &plan)) return EXIT_WRONG_CALL;
    signal(SIGPIPE, SIG_IGN);
    struct lore lore = {0};
    struct tally *tally = memory_new(1, sizeof *tally);
    struct error error;
    const bool has_run = learn_game(invocation, &plan, &target, &lore, &error) &&
                         swarm_run(&plan, &target, &lore, tally, &error);
    if (has_run) (invocation->options[OPTION_JSON] ? tally_print_json : tally_print)(tally);
    const int verdict = tally->errors.count ? EXIT_AT_FAULT : EXIT_DONE;
    free(tally);
    lore_free(&lore);
    target_free(&target);
    return has_run ? verdict : cli_fail(invocation, &error);
}

const struct subcommand bench_subcommand = {
    .name = "bench",
    .operands = "[URL]",
    .summary = "put a running server under the load of many bots",
    .details =
        "Connects bots to a running server, by default at " DEFAULT_URL ". They learn the game\n"
        "from its catalogue, then move, cast, equip and quest on a schedule, whatever the replies\n"
        "do. It reports throughput, latency and errors, and exits 1 if there was an error. A\n"
        "refusal by the game's rules is not one. Ctrl-C ends the play early, with its report.\n\n"
        "Each bot leaves a guest account and a character behind, so use a database that you can\n"
        "throw away. For over 100 bots, lift the server's limits on one address:\n\n"
        "  questd serve --set store.path=trial.db \\\n"
        "      --set limits.connections_per_address=0 --set limits.logins_per_minute=0\n"
        "  questd bench --bots 500 --seconds 30",
    .most = 1,
    .options = 1U << OPTION_JSON | 1U << OPTION_SEED,
    .own_options =
        (const struct option_spec[]){
            [OWN_BOTS] = {"--bots", "N", "how many (100)"},
            [OWN_SECONDS] = {"--seconds", "S", "how long they play, once all have entered (10)"},
            [OWN_RATE] = {"--rate", "N", "each bot's requests a second (1)"},
            [OWN_MIX] = {"--mix", "WEIGHTS", "what they try (" DEFAULT_MIX ")"},
            [OWN_CLASS] = {"--class", "ID", "the class of them all (each playable one in turn)"},
            [OWN_BUILD] = {"--build", "VERSION", "the client build that they claim to be"},
            [OWN_CA_FILE] = {"--ca-file", "FILE",
                             "for wss, the certificates to trust (the system's)"},
            [OWN_TIMEOUT] = {"--timeout", "S", "how long a bot waits for an answer (15)"},
            {0}},
    .run = run_bench,
};
