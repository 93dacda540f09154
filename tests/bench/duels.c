#include "duels.h"

#include "simulation.h"
#include "tools/sim/batch.h"

enum { FIGHTS_PER_BATCH = 200, LEVEL = 10, LIMIT_MS = 300000, SHORTEST_SECONDS = 10 };

static const char game[] =
    "{'game': {'start': {'class': 'knight'}, 'levels': {'max': 20, 'xp_to_next': '100 * level'},"
    "  'damage': {'stages': [{'stage': 'hit', 'chance': 0.95}, {'stage': 'dealt'},"
    "    {'stage': 'crit', 'chance': 'crit', 'value': 'amount * 2'},"
    "    {'stage': 'taken', 'round': 'nearest'}]}},"
    "'stats': {'strength': {'base': 10}, 'armor': {}, 'crit': {'base': 0.1, 'decimals': 2},"
    "  'max_hp': {'base': '300 + 20 * strength'}},"
    "'pools': {'hp': {'max': 'max_hp', 'vital': true, 'regen': 2}, 'mana': {'max': 60, 'regen': "
    "4}},"
    "'slots': {'hand': {}, 'body': {}}, 'cooldowns': {'global': {'duration': 1, 'global': true}},"
    "'factions': {'folk': {'enemies': ['beasts']}, 'beasts': {'enemies': ['folk']}},"
    "'damage_types': {'blunt': {'dealt': 'amount * strength / 10',"
    "  'taken': 'amount * 100 / (100 + armor)'}},"
    "'items': {'mail': {'slot': 'body', 'modifiers': [{'stat': 'armor', 'flat': 50}]},"
    "  'sword': {'slot': 'hand', 'hooks': [{'event': 'damage_dealt', 'chance': 0.2,"
    "    'actions': [{'do': 'heal', 'amount': 5}]}]}},"
    "'effects': {'fury': {'duration': 6, 'modifiers': [{'stat': 'crit', 'flat': 0.2}]},"
    "  'bleed': {'duration': 6, 'period': 1,"
    "    'on_tick': [{'do': 'damage', 'type': 'blunt', 'amount': 4}]}},"
    "'abilities': {'swing': {'target': 'enemy', 'range': 2, 'auto': true, 'cooldown': 1.2,"
    "    'off_global': true, 'actions': [{'do': 'damage', 'type': 'blunt', 'amount': '2d8'}]},"
    "  'slam': {'target': 'enemy', 'range': 2, 'windup': 0.5, 'cost': {'mana': 15},"
    "    'actions': [{'do': 'damage', 'type': 'blunt', 'amount': '20 + 1d10'}]},"
    "  'rend': {'target': 'enemy', 'range': 2, 'cooldown': 6,"
    "    'actions': [{'do': 'apply', 'effect': 'bleed'}]},"
    "  'roar': {'cooldown': 15, 'actions': [{'do': 'apply', 'effect': 'fury'}]}},"
    "'actors': {'knight': {'playable': true, 'faction': 'folk', 'growth': {'strength': 1},"
    "    'abilities': ['swing', 'slam', 'rend', 'roar'], 'items': {'sword': 1, 'mail': 1}},"
    "  'ogre': {'faction': 'beasts', 'aggro': 8, 'stats': {'max_hp': 800, 'armor': 20},"
    "    'abilities': ['rend', 'swing'], 'xp': 50}},"
    "'zones': {'field': {'size': [10, 10]}}}";

struct sample duels_speed(const struct rig *rig, double seconds) {
    (void)rig;
    struct simulation simulation;
    struct ring ring;
    simulation_open(&simulation, game);
    ring_open(&ring, simulation.content);
    const struct bout bout = {&ring,
                              &(struct build){0},
                              LEVEL,
                              .distance = 1,
                              .limit_ms = LIMIT_MS,
                              .foes = {{.actor = simulation_find(&simulation, KIND_ACTOR, "ogre")}},
                              .foe_count = 1};
    struct batch batch = {.fights = FIGHTS_PER_BATCH, .threads = 1, .progress.due = INFINITY};
    const double start = own_cpu_seconds();
    double fought = 0;
    for (; !batch.seed || own_cpu_seconds() - start < seconds; batch.seed++) {
        struct tally tally = {0};
        struct error error;
        if (!batch_run(&batch, &bout, &tally, &error)) die("a duel failed: %s", error.message);
        if (tally.wins < tally.fights || tally.seconds < SHORTEST_SECONDS * tally.fights ||
            tally.health_left.sum == tally.wins)
            die("the duels are not the long fights, won at a cost, that they should be");
        fought += tally.seconds;
        tally_free(&tally);
    }
    const double spent = own_cpu_seconds() - start;
    ring_close(&ring);
    simulation_close(&simulation);
    return (struct sample){.questd = fought / spent};
}
