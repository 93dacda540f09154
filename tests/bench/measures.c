#include "measures.h"

#include "bags.h"
#include "barrage.h"
#include "battles.h"
#include "bystanders.h"
#include "crowd.h"
#include "floor.h"
#include "players.h"
#include "single_commit.h"
#include "waiting.h"

enum { BUSY_CONNECTIONS = 200, SUBSCRIBERS = 1000, RESIDENTS = 1000, VIEW_LIMIT = 200 };
enum { ARCHERS = 1000, PROJECTILES = 10000 };

#define CPU_WARM_UP_SECONDS 0.2
#define DISK_WARM_UP_SECONDS 0.6

static const char cast_request[] = "\"op\":\"cast\",\"ability\":\"blood_rite\"";

/* The latest frames of each kind, for the floor to copy. */
struct traffic {
    struct buffer reply, news;
};

/* Sends some requests, waits for all that they cause, and returns the units of work done. */
typedef uint32_t wave(struct load *load, struct traffic *traffic);

static void keep(struct buffer *copy, struct frame frame) {
    copy->length = 0;
    buffer_add(copy, frame.text.bytes, frame.text.length);
}

static void hear_cast(struct load *load, struct bot *bot, struct frame frame) {
    struct traffic *traffic = load->context;
    frame_expect(frame, "\"health\":");
    frame_expect(frame, "\"ev\":\"damage\"");
    if (frame.is_reply) {
        frame_expect(frame, "\"queued\":false");
        frame_expect(frame, "\"mana\":");
        keep(&traffic->reply, frame);
        return;
    }
    if (!bot->tally) die("a frame came that nobody was due");
    bot->tally--;
    load->awaited--;
    keep(&traffic->news, frame);
}

/* Sending is quicker than answering, so either server finds work waiting until the wave is over.
 * Were each bot to ask again on its reply, the floor would outrun the load and keep dozing off. */
static uint32_t all_cast(struct load *load, struct traffic *traffic) {
    for (uint32_t i = 0; i < load->count; i++) load_ask(load, &load->bots[i], cast_request);
    load_settle(load, hear_cast, traffic);
    return load->count;
}

static uint32_t one_casts_and_all_hear(struct load *load, struct traffic *traffic) {
    for (uint32_t i = 1; i < load->count; i++) load->bots[i].tally = 1;
    load->awaited += load->count - 1;
    load_ask(load, &load->bots[0], cast_request);
    load_settle(load, hear_cast, traffic);
    return load->count - 1;
}

static double repeat_for(struct load *load, wave *run, struct traffic *traffic, double seconds) {
    const double end = wall_seconds() + seconds;
    double units = 0;
    do units += run(load, traffic);
    while (wall_seconds() < end);
    return units;
}

static double microseconds_per_unit(const struct rig *rig, struct load *load, wave *run,
                                    struct traffic *traffic, double seconds) {
    load->spins = rig->load_core != rig->server_core;
    repeat_for(load, run, traffic, CPU_WARM_UP_SECONDS);
    const double before = server_cpu_seconds(load->server);
    const double units = repeat_for(load, run, traffic, seconds);
    return (server_cpu_seconds(load->server) - before) * 1e6 / units;
}

/* Times questd, closes its `load`, and times the floor on the same waves and frames. */
static struct sample compare_cpu(const struct rig *rig, struct load *load, wave *run,
                                 double seconds) {
    const uint32_t count = load->count;
    struct traffic traffic = {0};
    struct sample sample = {.questd = microseconds_per_unit(rig, load, run, &traffic, seconds)};
    sample.frame_bytes = traffic.news.length ? traffic.news.length : traffic.reply.length;
    load_close(load);

    load_open(load, floor_start(rig, buffer_span(&traffic.reply), buffer_span(&traffic.news)),
              count);
    load->is_floor = true;
    sample.floor = microseconds_per_unit(rig, load, run, &traffic, seconds);
    load_close(load);
    buffer_free(&traffic.reply);
    buffer_free(&traffic.news);
    return sample;
}

static struct sample take_request(const struct rig *rig, double seconds) {
    struct load load;
    load_open(&load, rig_start_questd(rig), BUSY_CONNECTIONS);
    players_enter(&load, PLACED_APART);
    return compare_cpu(rig, &load, all_cast, seconds);
}

static struct sample take_fanout(const struct rig *rig, double seconds) {
    struct load load;
    load_open(&load, rig_start_questd(rig), 1 + SUBSCRIBERS);
    players_enter(&load, PLACED_APART);
    players_follow_first(&load);
    return compare_cpu(rig, &load, one_casts_and_all_hear, seconds);
}

struct swapping {
    double end;
    uint64_t acknowledged;
};

/* A bot's tally is the swaps that it has made, and it starts in its hood. */
static void ask_to_swap(struct load *load, struct bot *bot) {
    load_ask(load, bot,
             bot->tally % 2 ? "\"op\":\"equip\",\"item\":\"hood\""
                            : "\"op\":\"equip\",\"item\":\"helm\"");
}

static void hear_swap(struct load *load, struct bot *bot, struct frame frame) {
    struct swapping *swapping = load->context;
    if (!frame.is_reply) die("a frame came that nobody was due");
    frame_expect(frame, bot->tally++ % 2 ? "\"def\":\"hood\"" : "\"def\":\"helm\"");
    swapping->acknowledged++;
    if (wall_seconds() < swapping->end) ask_to_swap(load, bot);
}

static double swaps_per_second(struct load *load, double seconds) {
    const double start = wall_seconds();
    struct swapping swapping = {.end = start + seconds};
    for (uint32_t i = 0; i < load->count; i++) ask_to_swap(load, &load->bots[i]);
    load_settle(load, hear_swap, &swapping);
    return (double)swapping.acknowledged / (wall_seconds() - start);
}

static struct sample take_durable(const struct rig *rig, double seconds) {
    struct load load;
    load_open(&load, rig_start_questd(rig), BUSY_CONNECTIONS);
    players_enter(&load, PLACED_APART);
    swaps_per_second(&load, DISK_WARM_UP_SECONDS);
    struct sample sample = {.questd = swaps_per_second(&load, seconds)};
    load_close(&load);
    sample.floor = single_commit_rate(rig, DISK_WARM_UP_SECONDS, seconds);
    return sample;
}

static struct sample take_memory(const struct rig *rig, enum placing placing) {
    const struct server server = rig_start_questd(rig);
    const double empty = server_resident_bytes(server);
    struct load load;
    load_open(&load, server, RESIDENTS);
    players_enter(&load, placing);
    const double full = server_resident_bytes(server);
    players_expect_in_view(&load, placing == PLACED_TOGETHER ? VIEW_LIMIT : 0);
    load_close(&load);
    return (struct sample){.questd = (full - empty) / RESIDENTS / 1000};
}

static struct sample take_memory_together(const struct rig *rig, double seconds) {
    (void)seconds;
    return take_memory(rig, PLACED_TOGETHER);
}

static struct sample take_memory_apart(const struct rig *rig, double seconds) {
    (void)seconds;
    return take_memory(rig, PLACED_APART);
}

static const struct barrage_size usual_barrage = {ARCHERS, PROJECTILES};

static struct sample take_projectiles(const struct rig *rig, double seconds) {
    (void)rig;
    return (struct sample){.questd = barrage_cost_ms(usual_barrage, seconds), .floor = 1000};
}

static struct sample compare_with_usual(struct barrage_size size, double seconds) {
    const double before = barrage_cost_ms(usual_barrage, seconds / 2);
    const double cost = barrage_cost_ms(size, seconds);
    const double after = barrage_cost_ms(usual_barrage, seconds / 2);
    return (struct sample){.questd = cost, .floor = (before + after) / 2};
}

static struct sample take_denser(const struct rig *rig, double seconds) {
    (void)rig;
    return compare_with_usual((struct barrage_size){ARCHERS, 10 * PROJECTILES}, seconds);
}

static struct sample take_wider(const struct rig *rig, double seconds) {
    (void)rig;
    return compare_with_usual((struct barrage_size){10 * ARCHERS, 10 * PROJECTILES}, seconds);
}

static struct sample take_hooks(const struct rig *rig, double seconds) {
    (void)rig;
    return bystanders_cast_cost(seconds);
}

const struct measure measures[MEASURE_COUNT] = {
    {"request_vs_floor", "us/cast", take_request, 3, BOUND_AT_MOST, .has_floor = true},
    {"fanout_vs_floor", "us/frame", take_fanout, 2, BOUND_AT_MOST, .has_floor = true},
    {"durable_vs_single_commit", "changes/s", take_durable, 5, BOUND_AT_LEAST, .has_floor = true,
     .needs_disk = true},
    {"bag_of_1000_vs_10", "us/move", bags_move_cost, 1.5, BOUND_AT_MOST, .has_floor = true,
     .needs_disk = true},
    {"memory_together", "KB/character", take_memory_together, 20, BOUND_UNDER},
    {"memory_apart", "KB/character", take_memory_apart, 20, BOUND_UNDER},
    {"projectiles_vs_core", "ms/game s", take_projectiles, 0.2, BOUND_UNDER, .has_floor = true},
    {"projectiles_10x_denser", "ms/game s", take_denser, 12, BOUND_AT_MOST, .has_floor = true},
    {"projectiles_10x_wider", "ms/game s", take_wider, 12, BOUND_AT_MOST, .has_floor = true},
    {"hooks_of_others_vs_none", "us/cast", take_hooks, 1.05, BOUND_AT_MOST, .has_floor = true},
    {"world_sleepers_vs_none", "ms/game s", crowd_sleepers_cost, 1.05, BOUND_AT_MOST,
     .has_floor = true},
    {"world_steady_walk", "frames", crowd_steady_frames, 0, BOUND_AT_MOST},
    {"world_10x_wider", "ms/game s", crowd_wider_cost, 12, BOUND_AT_MOST, .has_floor = true},
    {"battles_waiting_vs_none", "ms/s", waiting_battles_cost, 1.2, BOUND_AT_MOST,
     .has_floor = true},
    {"battles_a_second", "battles/s", battles_rate, 0, BOUND_NONE},
    {"battles_1000_vs_100", "us/battle", battles_crowded_cost, 1.2, BOUND_AT_MOST,
     .has_floor = true},
};
