#include "crowd.h"

#include "game/world/movement.h"
#include "game/world/presence.h"
#include "protocol/views.h"
#include "simulation.h"

/* Posts are on a square lattice. The middle one of each three by three is a player's. */
enum { SPACING = 10, PLAYER_STRIDE = 3 };
enum { USUAL_POSTS = 33 * 33, FEW_POSTS = 12 * 12, SLEEPERS = 10000, SLEEPERS_FROM = 5000 };
enum { TICK_MS = 50, TURN_MS = 1000, WARM_UP_MS = 6000, MARCHERS = 200, MARCH_MS = 60000 };

static const char game[] =
    "{'zones': {'field': {'size': [10000, 10000]}},"
    " 'pools': {'health': {'max': 100, 'vital': true, 'visible': 'public'}},"
    " 'factions': {'folk': {}, 'prey': {}, 'beasts': {'enemies': ['prey']}},"
    " 'actors': {"
    "  'walker': {'playable': true, 'faction': 'folk'},"
    "  'beast': {'faction': 'beasts', 'aggro': 8, 'behavior': {'do': 'wander', 'radius': 5}}}}";

struct walker {
    struct outlet outlet; /* its `seq` counts the frames */
    struct actor *actor;
    struct point post;
};

struct crowd {
    struct simulation simulation;
    struct views views;
    struct random random;
    ARRAY(struct walker *) walkers;
    double seconds, played_ms;
};

static void discard(struct outlet *outlet, struct span frame, bool is_first_part) {
    (void)outlet, (void)frame, (void)is_first_part;
}

static uint32_t columns_of(uint32_t count) {
    return (uint32_t)ceil(sqrt(count));
}

static struct point post_of(uint32_t index, uint32_t count, double corner) {
    const uint32_t columns = columns_of(count);
    const uint32_t row = index / columns;
    return (struct point){corner + SPACING * (index % columns + 1.0),
                          corner + SPACING * (row + 1.0)};
}

static void add_walker(struct crowd *crowd, struct point post) {
    struct world *world = crowd->simulation.world;
    struct walker *walker = memory_new(1, sizeof *walker);
    *walker = (struct walker){.outlet.send = discard, .post = post};
    walker->actor = character_create(world, crowd->walkers.count + 1, "walker",
                                     simulation_find(&crowd->simulation, KIND_ACTOR, "walker"));
    walker->actor->pos = post;
    character_enter(world, walker->actor);
    viewer_open(&crowd->views, walker->actor->id, &walker->outlet);
    array_push(&crowd->walkers, walker);
}

static void send_to(struct world *world, const struct walker *walker, struct point to) {
    struct error error;
    world_begin_step(world);
    if (!movement_walk(world, walker->actor, to, &error))
        die("a player cannot walk: %s", error.message);
    world_end_step(world);
}

static void play(struct crowd *crowd, int64_t ms) {
    struct world *world = crowd->simulation.world;
    for (; ms > 0; ms -= TICK_MS) {
        EACH_POINTER (walker, &crowd->walkers) {
            if (walker->actor->motion.arrival.set) continue;
            const double bearing = random_fraction(&crowd->random) * 2 * M_PI;
            send_to(world, walker, point_along(walker->post, bearing, SPACING / 2.0));
        }
        if (!world_advance(world, world->now_ms + TICK_MS, UINT32_MAX))
            die("the world stopped short");
        EACH_POINTER (warning, &world->faults.messages) die("the game warns: %s", warning);
        views_collect(&crowd->views);
        world_clear_reports(world);
        views_tick(&crowd->views);
    }
}

static void open_crowd(struct crowd *crowd) {
    *crowd = (struct crowd){.random = {1}};
    simulation_open(&crowd->simulation, game);
    crowd->views.world = crowd->simulation.world;
}

static void close_crowd(struct crowd *crowd) {
    views_free(&crowd->views);
    simulation_close(&crowd->simulation);
    EACH_POINTER (walker, &crowd->walkers) free(walker);
    array_free(&crowd->walkers);
}

static uint64_t frames_of(const struct crowd *crowd) {
    uint64_t frames = 0;
    EACH_POINTER (walker, &crowd->walkers) frames += walker->outlet.seq;
    return frames;
}

static void set_up(struct crowd *crowd, uint32_t posts, uint32_t sleepers) {
    open_crowd(crowd);
    const uint32_t columns = columns_of(posts);
    for (uint32_t i = 0; i < posts; i++) {
        if (i % columns % PLAYER_STRIDE == 1 && i / columns % PLAYER_STRIDE == 1)
            add_walker(crowd, post_of(i, posts, 0));
        else simulation_spawn(&crowd->simulation, "beast", post_of(i, posts, 0));
    }
    for (uint32_t i = 0; i < sleepers; i++)
        simulation_spawn(&crowd->simulation, "beast", post_of(i, sleepers, SLEEPERS_FROM));
    play(crowd, WARM_UP_MS);
    const struct zone *zone = crowd->simulation.world->zones.at[0];
    if (zone->rousable != sleepers)
        die("%u monsters sleep, where %u should", zone->rousable, sleepers);
    if (zone->moving < posts / 2) die("only %u of %u actors move", zone->moving, posts);
}

static void take_turn(struct crowd *crowd, int64_t ms) {
    const double start = own_cpu_seconds();
    play(crowd, ms);
    crowd->seconds += own_cpu_seconds() - start;
    crowd->played_ms += (double)ms;
}

/* The two take turns, so that the machine's drift falls on both. */
static struct sample compare(struct crowd *measured, struct crowd *beside, int64_t beside_ms,
                             double seconds) {
    do {
        take_turn(measured, TURN_MS);
        take_turn(beside, beside_ms);
    } while (measured->seconds < seconds);
    const struct sample sample = {measured->seconds * 1e6 / measured->played_ms,
                                  beside->seconds * 1e6 / beside->played_ms};
    close_crowd(measured);
    close_crowd(beside);
    return sample;
}

struct sample crowd_sleepers_cost(const struct rig *rig, double seconds) {
    (void)rig;
    struct crowd with;
    struct crowd without;
    set_up(&with, FEW_POSTS, SLEEPERS);
    set_up(&without, FEW_POSTS, 0);
    return compare(&with, &without, TURN_MS, seconds);
}

struct sample crowd_wider_cost(const struct rig *rig, double seconds) {
    (void)rig;
    struct crowd wide;
    struct crowd usual;
    set_up(&wide, 10 * USUAL_POSTS, 0);
    set_up(&usual, USUAL_POSTS, 0);
    return compare(&wide, &usual, INT64_C(10) * TURN_MS, seconds);
}

/* Callgrind finds this by its name. */
__attribute__((noinline)) static void counted_ticks(struct crowd *crowd) {
    play(crowd, (int64_t)CROWD_COUNTED_TICKS * TICK_MS);
    __asm__ volatile(""); /* no tail call, which would leave it early */
}

void crowd_play_counted(void) {
    struct crowd crowd;
    set_up(&crowd, USUAL_POSTS, 0);
    counted_ticks(&crowd);
    close_crowd(&crowd);
}

struct sample crowd_steady_frames(const struct rig *rig, double seconds) {
    (void)rig, (void)seconds;
    struct crowd crowd;
    open_crowd(&crowd);
    for (uint32_t i = 0; i < MARCHERS; i++) add_walker(&crowd, post_of(i, MARCHERS, 0));
    EACH_POINTER (walker, &crowd.walkers)
        send_to(crowd.simulation.world, walker,
                (struct point){walker->post.x + 1000, walker->post.y + 700});
    play(&crowd, TICK_MS);
    const uint64_t before = frames_of(&crowd);
    if (before < MARCHERS || !crowd.views.viewers.at[0]->watching.count)
        die("the players do not see each other");
    play(&crowd, MARCH_MS);
    const struct sample sample = {.questd = (double)(frames_of(&crowd) - before)};
    close_crowd(&crowd);
    return sample;
}
