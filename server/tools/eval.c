/* questd eval */
#include <sodium.h>

#include "base/number.h"
#include "base/text.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"
#include "game/world/presence.h"
#include "net/realm.h"
#include "tools/balance/ring.h"
#include "tools/cli.h"

static bool choose_holder(const struct content *content, const char *id,
                          const struct actor_def **def, struct error *error) {
    static const struct actor_def plain = {.is.id = "nobody", .level = 1};
    *def = id                          ? content_find(content, KIND_ACTOR, id)
           : content->game.start.class ? content->game.start.class
                                       : &plain;
    struct nearest nearest = {.wanted = id};
    if (*def) return true;
    EACH_POINTER (actor, &content->actors) nearest_offer(&nearest, actor->is.id);
    return refuse(error, ERROR_NOT_FOUND, "unknown actor '%.80s'%s", id, nearest_hint(&nearest));
}

static struct actor *make_holder(struct world *world, const struct actor_def *def, uint64_t level) {
    struct actor *actor = character_create(world, 1, definition_label(&def->is), def);
    if (!level) return actor;
    actor->values[VALUE_LEVEL] = (double)level;
    values_pass_on(world, actor, VALUE_LEVEL);
    pools_refill(world, actor);
    values_settle(world, actor);
    return actor;
}

/* 0.1 + 0.2 is printed as a calculator would: a double holds 15 digits for certain. */
static double tidy(double value) {
    char text[NUMBER_TEXT_BYTES];
    snprintf(text, sizeof text, "%.15g", value);
    return value == floor(value) ? value : strtod(text, NULL);
}

static bool evaluate(const struct invocation *invocation, struct world *world, uint64_t level,
                     struct error *error) {
    const struct actor_def *def = NULL;
    if (!choose_holder(world->content, invocation->options[OPTION_ACTOR], &def, error))
        return false;
    json_t *formula = json_string(invocation->operands.at[1]);
    double value = 0;
    const bool ok = formula ? realm_eval(world, make_holder(world, def, level), formula,
                                         &world->random, &value, error)
                            : refuse(error, ERROR_BAD_REQUEST, "the formula is not UTF-8");
    json_decref(formula);
    if (!ok) return false;
    char text[NUMBER_TEXT_BYTES];
    printf(invocation->options[OPTION_JSON] ? "{\"ok\":true,\"value\":%s}\n" : "%s\n",
           format_number(text, tidy(value)));
    return true;
}

static int run_eval(const struct invocation *invocation) {
    uint64_t level = 0;
    uint64_t seed = randombytes_random();
    if (!cli_whole_option(invocation, OPTION_LEVEL, 1, LEVEL_MAX, &level) ||
        !cli_whole_option(invocation, OPTION_SEED, 0, INT64_MAX, &seed))
        return EXIT_WRONG_CALL;
    struct content *content = cli_load_game(invocation);
    if (!content) return EXIT_AT_FAULT;
    struct ring ring; /* for the holder to stand in, if the game has no zone yet */
    ring_open(&ring, content);
    struct world *world = world_create(content->game.start.zone ? content : &ring.content, seed,
                                       (struct id_block){1, INT64_MAX}, 0);
    struct error error;
    const int status =
        evaluate(invocation, world, level, &error) ? EXIT_DONE : cli_fail(invocation, &error);
    world_destroy(world);
    ring_close(&ring);
    content_free(content);
    return status;
}

const struct subcommand eval_subcommand = {
    .name = "eval",
    .operands = "GAME FORMULA",
    .summary = "print a formula's value",
    .details = "Works out a formula, with a new character of the game in every role. Quote it for "
               "the shell:\n\n  questd eval GAME 'max_hp / 2' --level 10",
    .fewest = 2,
    .most = 2,
    .options = 1U << OPTION_JSON | 1U << OPTION_ACTOR | 1U << OPTION_LEVEL | 1U << OPTION_SEED,
    .run = run_eval,
};
