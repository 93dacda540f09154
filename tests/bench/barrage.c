#include "barrage.h"

#include "game/world/movement.h"
#include "rig.h"
#include "simulation.h"

/* Archers have posts on a square lattice. Every other one keeps walking about its own. */
enum { SPACING = 10, FLIGHT_MS = 2000, WARM_UP_MS = 2 * FLIGHT_MS, WALK_CHECK_MS = 100 };
/* Of this many shots, one homes and one curves. */
enum { SHOT_CYCLE = 10 };

static const char game[] =
    "{'zones': {'field': {'size': [10000, 10000]}},"
    " 'pools': {'health': {'max': 1e9, 'vital': true}},"
    " 'damage_types': {'pierce': {}},"
    " 'factions': {'red': {'enemies': ['blue']}, 'blue': {'enemies': ['red']}},"
    " 'projectiles': {"
    "  'arrow': {'speed': 15, 'range': 30,"
    "            'on_hit': [{'do': 'damage', 'type': 'pierce', 'amount': 5}]},"
    "  'disc': {'extends': 'arrow', 'curve': 45},"
    "  'seeker': {'extends': 'arrow', 'homing': 90}},"
    " 'abilities': {"
    "  'shoot': {'target': 'direction', 'actions': [{'do': 'launch', 'projectile': 'arrow'}]},"
    "  'throw': {'target': 'direction', 'actions': [{'do': 'launch', 'projectile': 'disc'}]},"
    "  'seek': {'target': 'any', 'actions': [{'do': 'launch', 'projectile': 'seeker'}]}},"
    " 'actors': {"
    "  'red': {'playable': true, 'faction': 'red', 'abilities': ['shoot', 'throw', 'seek']},"
    "  'blue': {'extends': 'red', 'faction': 'blue'}}}";

struct barrage {
    struct simulation simulation;
    struct random random;
    ARRAY(struct actor *) archers;
    const struct ability_def *shoot, *throw, *seek;
    int64_t projectiles;
    uint64_t shots, hits;
};

static struct point point_near(struct barrage *barrage, struct point centre) {
    const double x = centre.x + (random_fraction(&barrage->random) - 0.5) * SPACING;
    return (struct point){x, centre.y + (random_fraction(&barrage->random) - 0.5) * SPACING};
}

static void shoot(struct barrage *barrage) {
    const uint32_t index = (uint32_t)random_below(&barrage->random, barrage->archers.count);
    struct actor *archer = barrage->archers.at[index];
    const uint64_t turn = barrage->shots++ % SHOT_CYCLE;
    struct cast cast = {turn == 1 ? barrage->throw : barrage->shoot};
    if (turn == 0) cast = (struct cast){barrage->seek, barrage->archers.at[index ^ 1U]->id};
    else
        cast.aim = (struct optional_point){
            true, point_near(barrage, actor_position(barrage->simulation.world, archer))};
    simulation_cast(&barrage->simulation, archer, cast);
}

static void keep_walking(struct barrage *barrage) {
    struct world *world = barrage->simulation.world;
    for (uint32_t i = 2 * (uint32_t)(world->now_ms % WALK_CHECK_MS); i < barrage->archers.count;
         i += 2 * WALK_CHECK_MS) {
        struct actor *archer = barrage->archers.at[i];
        struct error error;
        if (archer->motion.arrival.set) continue;
        world_begin_step(world);
        if (!movement_walk(world, archer, point_near(barrage, archer->spawn->pos.at), &error))
            die("an archer cannot walk: %s", error.message);
    }
}

/* Each projectile that ends is replaced. Their number is built up over one flight, so that they do
 * not all end together. */
static void play(struct barrage *barrage, int64_t ms) {
    const struct world *world = barrage->simulation.world;
    const int64_t full = barrage->projectiles;
    for (; ms; ms--) {
        const int64_t wanted = world->now_ms < FLIGHT_MS ? full * world->now_ms / FLIGHT_MS : full;
        while (world->things.count < wanted) shoot(barrage);
        keep_walking(barrage);
        barrage->hits += simulation_advance(&barrage->simulation, 1, EVENT_DAMAGE);
    }
}

/* Each has a neighbour of the other side to home in on. */
static void set_up(struct barrage *barrage, uint32_t archers) {
    struct simulation *simulation = &barrage->simulation;
    simulation_open(simulation, game);
    barrage->shoot = simulation_find(simulation, KIND_ABILITY, "shoot");
    barrage->throw = simulation_find(simulation, KIND_ABILITY, "throw");
    barrage->seek = simulation_find(simulation, KIND_ABILITY, "seek");
    const uint32_t columns = 2 * (uint32_t)ceil(sqrt(archers) / 2);
    for (uint32_t i = 0; i < archers; i++) {
        const uint32_t row = i / columns;
        const struct point post = {SPACING * (i % columns + 5.0), SPACING * (row + 5.0)};
        struct actor *archer = simulation_spawn(simulation, (i + row) % 2 ? "red" : "blue", post);
        array_push(&barrage->archers, archer);
    }
}

double barrage_cost_ms(struct barrage_size size, double seconds) {
    struct barrage barrage = {.random = {1}, .projectiles = size.projectiles};
    set_up(&barrage, size.archers);
    play(&barrage, WARM_UP_MS);
    barrage.shots = barrage.hits = 0;
    const double start = own_cpu_seconds();
    double played_ms = 0;
    do {
        play(&barrage, FLIGHT_MS);
        played_ms += FLIGHT_MS;
    } while (own_cpu_seconds() - start < seconds);
    const double spent = own_cpu_seconds() - start;
    if (barrage.hits < barrage.shots / SHOT_CYCLE) die("too few projectiles hit anyone");
    array_free(&barrage.archers);
    simulation_close(&barrage.simulation);
    return spent * 1e6 / played_ms;
}
