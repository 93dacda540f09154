#include "battles.h"

#include "game/battle/starting.h"
#include "simulation.h"

enum { FEW = 100, MANY = 1000, FIGHTERS_A_SIDE = 4, ADVANCE_MS = 50 };

static const char game[] =
    "{'zones': {'camp': {'size': [10, 10]},"
    "           'field': {'size': [9, 7], 'instanced': true, 'walls': [{'pos': [4.5, 1.5]},"
    "                     {'pos': [4.5, 3.5]}, {'pos': [4.5, 5.5]}]}},"
    " 'stats': {'power': {'base': 8}, 'armor': {'base': 1}, 'speed': {'base': 10}},"
    " 'pools': {'health': {'max': 40, 'vital': true}},"
    " 'damage_types': {'steel': {'taken': 'max(1, amount - armor)'}, 'fire': {}},"
    " 'effects': {'burning': {'duration': 2, 'period': 1,"
    "                         'on_tick': [{'do': 'damage', 'type': 'fire', 'amount': 3}]}},"
    " 'abilities': {"
    "   'slash': {'target': 'enemy', 'range': 1.5,"
    "             'actions': [{'do': 'damage', 'type': 'steel', 'amount': 'power + 1d6'}]},"
    "   'shoot': {'extends': 'slash', 'range': 4},"
    "   'ignite': {'target': 'enemy', 'range': 4, 'cooldown': 3,"
    "              'actions': [{'do': 'apply', 'effect': 'burning'}]}},"
    " 'actors': {'captain': {'playable': true},"
    "            'knight': {'stats': {'armor': 3, 'speed': 9}, 'abilities': ['slash']},"
    "            'archer': {'stats': {'speed': 11}, 'abilities': ['shoot', 'ignite']}},"
    " 'battles': {'skirmish': {"
    "   'zone': 'field', 'grid': true, 'order': 'charge', 'speed': 'speed', 'moves': 3,"
    "   'pause': 0.35,"
    "   'allies': {'a': {'actor': 'knight', 'pos': [1.5, 2.5]},"
    "              'b': {'actor': 'knight', 'pos': [1.5, 4.5]},"
    "              'c': {'actor': 'archer', 'pos': [0.5, 1.5]},"
    "              'd': {'actor': 'archer', 'pos': [0.5, 5.5]}},"
    "   'foes': {'e': {'actor': 'knight', 'pos': [7.5, 2.5]},"
    "            'f': {'actor': 'knight', 'pos': [7.5, 4.5]},"
    "            'g': {'actor': 'archer', 'pos': [8.5, 1.5]},"
    "            'h': {'actor': 'archer', 'pos': [8.5, 5.5]}}}}}";

struct war {
    struct simulation simulation;
    uint32_t at_once;
    double battles, seconds;
};

/* They start a millisecond apart, so that they do not move in step. */
static void fight_batch(struct war *war) {
    struct simulation *simulation = &war->simulation;
    struct world *world = simulation->world;
    const struct battle_def *def = simulation_find(simulation, KIND_BATTLE, "skirmish");
    uint32_t deaths = 0;
    for (uint32_t i = 0; i < war->at_once; i++) {
        struct error error;
        world_begin_step(world);
        if (!battle_start(world, def, &(struct battle_entry){0}, &error))
            die("a battle did not start: %s", error.message);
        world_end_step(world);
        deaths += simulation_advance(simulation, 1, EVENT_DEATH);
    }
    if (world->battles != war->at_once) die("the battles were not all under way at once");
    while (world->battles) deaths += simulation_advance(simulation, ADVANCE_MS, EVENT_DEATH);
    if (deaths < FIGHTERS_A_SIDE * war->at_once) die("the battles were not fought to their ends");
}

/* The first batch makes the zones that the others use again, and is not timed. */
static void open_war(struct war *war, uint32_t at_once) {
    *war = (struct war){.at_once = at_once};
    simulation_open(&war->simulation, game);
    fight_batch(war);
}

static void take_turn(struct war *war) {
    const double start = own_cpu_seconds();
    for (uint32_t fought = 0; fought < MANY; fought += war->at_once) fight_batch(war);
    war->seconds += own_cpu_seconds() - start;
    war->battles += MANY;
}

struct sample battles_rate(const struct rig *rig, double seconds) {
    (void)rig;
    struct war war;
    open_war(&war, FEW);
    do take_turn(&war);
    while (war.seconds < seconds);
    simulation_close(&war.simulation);
    return (struct sample){.questd = war.battles / war.seconds};
}

struct sample battles_crowded_cost(const struct rig *rig, double seconds) {
    (void)rig;
    struct war many;
    struct war few;
    open_war(&many, MANY);
    open_war(&few, FEW);
    do {
        take_turn(&many);
        take_turn(&few);
    } while (few.seconds < seconds);
    simulation_close(&many.simulation);
    simulation_close(&few.simulation);
    return (struct sample){many.seconds * 1e6 / many.battles, few.seconds * 1e6 / few.battles};
}
