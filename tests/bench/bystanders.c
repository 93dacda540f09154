#include "bystanders.h"

#include "simulation.h"

enum { BYSTANDERS = 1000, HOOKS_PER_EVENT = 4, CASTS_PER_TURN = 2000 };

static const char game_before_hooks[] =
    "{'zones': {'field': {'size': [100, 100]}},"
    " 'pools': {'health': {'max': 1e12, 'vital': true}, 'mana': {'max': 1e12}},"
    " 'damage_types': {'blunt': {}},"
    " 'abilities': {'strike': {'target': 'any', 'range': 5, 'cost': {'mana': 1},"
    "                          'actions': [{'do': 'damage', 'type': 'blunt', 'amount': 5}]}},"
    " 'actors': {'plain': {'playable': true, 'abilities': ['strike']},"
    "            'bystander': {'abilities': ['strike'], 'hooks': [";

static const char *const events[] = {"cast", "hit",  "damage_dealt", "damage_taken",
                                     "heal", "kill", "death",        "tag_added"};

struct duel {
    struct simulation simulation;
    struct actor *caster;
    struct cast cast;
    double seconds;
};

static void open_game(struct simulation *simulation, size_t hooks) {
    char *game = memory_copy_text(game_before_hooks);
    for (size_t i = 0; i <= hooks; i++) {
        char *longer =
            i == hooks
                ? memory_format("%s]}}}", game)
                : memory_format("%s%s{'event': '%s', 'actions': [{'do': 'cue', 'name': 'seen'}]}",
                                game, i ? "," : "", events[i % COUNT_OF(events)]);
        free(game);
        game = longer;
    }
    simulation_open(simulation, game);
    free(game);
}

static void set_up(struct duel *duel, size_t hooks) {
    struct simulation *simulation = &duel->simulation;
    const struct point here = {50, 50};
    open_game(simulation, hooks);
    duel->caster = simulation_spawn(simulation, "plain", here);
    duel->cast = (struct cast){simulation_find(simulation, KIND_ABILITY, "strike"),
                               simulation_spawn(simulation, "plain", here)->id};
    struct actor *bystander = NULL;
    for (int i = 0; i < BYSTANDERS; i++)
        bystander = simulation_spawn(simulation, "bystander", here);
    simulation_cast(simulation, bystander, duel->cast);
    if ((simulation_advance(simulation, 0, EVENT_CUE) > 0) != (hooks > 0))
        die("the bystanders' hooks do not fire as they should");
}

static void take_turn(struct duel *duel) {
    const double start = own_cpu_seconds();
    for (int i = 0; i < CASTS_PER_TURN; i++) {
        simulation_cast(&duel->simulation, duel->caster, duel->cast);
        if (simulation_advance(&duel->simulation, 0, EVENT_DAMAGE) != 1) die("a cast did not land");
    }
    duel->seconds += own_cpu_seconds() - start;
}

/* The two take short turns, since the difference looked for is less than the machine's drift. */
struct sample bystanders_cast_cost(double seconds) {
    struct duel hooked = {0};
    struct duel bare = {0};
    set_up(&hooked, HOOKS_PER_EVENT * COUNT_OF(events));
    set_up(&bare, 0);
    double casts = 0;
    do {
        take_turn(&hooked);
        take_turn(&bare);
        casts += CASTS_PER_TURN;
    } while (bare.seconds < seconds);
    simulation_close(&hooked.simulation);
    simulation_close(&bare.simulation);
    return (struct sample){hooked.seconds * 1e6 / casts, bare.seconds * 1e6 / casts};
}
