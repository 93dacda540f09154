#include "requests.h"

#include <stdio.h>
#include <stdlib.h>

#include "colyseus.h"
#include "floor.h"
#include "hoard.h"
#include "loading.h"
#include "players.h"
#include "single_commit.h"

enum { SUBSCRIBERS = 1000, MANY_PLAYERS = 10000, MANY_THOUSAND_DEFINITIONS = 50, LARGER = 10 };
enum { COMPILER_WARM_UP_WAVES = 400 }; /* Node optimizes code only once it has run many times */

#define CPU_WARM_UP_SECONDS 0.2
#define CAST "\"op\":\"cast\",\"ability\":\"blood_rite\""

struct traffic {
    struct buffer reply, news; /* the latest frames of each kind, for the floor to copy */
    uint32_t next;             /* who casts next */
};

/* Sends some requests, waits for all that they cause, and returns the units of work done. */
typedef uint32_t wave(struct load *load, struct traffic *traffic);

static void traffic_free(struct traffic *traffic) {
    buffer_free(&traffic->reply);
    buffer_free(&traffic->news);
}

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
static uint32_t some_cast(struct load *load, struct traffic *traffic) {
    const uint32_t count = load->count < BUSY_CONNECTIONS ? load->count : BUSY_CONNECTIONS;
    for (uint32_t i = 0; i < count; i++)
        load_ask(load, &load->bots[traffic->next++ % load->count], CAST);
    load_settle(load, hear_cast, traffic);
    return count;
}

static uint32_t one_casts_and_all_hear(struct load *load, struct traffic *traffic) {
    for (uint32_t i = 1; i < load->count; i++) load->bots[i].tally = 1;
    load->awaited += load->count - 1;
    load_ask(load, &load->bots[0], CAST);
    load_settle(load, hear_cast, traffic);
    return load->count - 1;
}

static uint32_t all_call_colyseus(struct load *load, struct traffic *traffic) {
    (void)traffic;
    for (uint32_t i = 0; i < load->count; i++) colyseus_cast(load, &load->bots[i]);
    load_settle(load, NULL, NULL);
    return load->count;
}

static void hear_swap(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    if (!frame.is_reply) die("a frame came that nobody was due");
    frame_expect(frame, bot->wears_helm ? "\"def\":\"helm\"" : "\"def\":\"hood\"");
}

static uint32_t all_swap(struct load *load, struct traffic *traffic) {
    (void)traffic;
    for (uint32_t i = 0; i < load->count; i++) players_swap_hats(load, &load->bots[i]);
    load_settle(load, hear_swap, NULL);
    return load->count;
}

void requests_open(const struct rig *rig, struct load *load, uint32_t players) {
    load_open(load, rig_start_questd(rig), players);
    players_enter(load, ALONE);
}

void requests_cast(struct load *load, uint32_t times) {
    struct traffic traffic = {0};
    for (uint32_t casts = 0; casts < times * load->count;) casts += some_cast(load, &traffic);
    traffic_free(&traffic);
}

void requests_equip(struct load *load, uint32_t times) {
    for (uint32_t i = 0; i < times; i++) all_swap(load, NULL);
}

static double repeat_for(struct load *load, wave *run, struct traffic *traffic, double seconds) {
    const double end = wall_seconds() + seconds;
    double units = 0;
    do units += run(load, traffic);
    while (wall_seconds() < end);
    return units;
}

/* Closes the load. */
static double microseconds_per_unit(const struct rig *rig, struct load *load, wave *run,
                                    struct traffic *traffic, double seconds) {
    load->spins = rig->load_core != rig->server_core;
    repeat_for(load, run, traffic, CPU_WARM_UP_SECONDS);
    const double before = server_cpu_seconds(load->server);
    const double units = repeat_for(load, run, traffic, seconds);
    const double spent = server_cpu_seconds(load->server) - before;
    load_close(load);
    return spent * 1e6 / units;
}

/* The floor's frames are copies, with no `seq` or `id` of their own. */
static bool is_awaited(struct bot *bot, struct frame frame) {
    (void)frame;
    return bot->answered < bot->asked;
}

/* Times questd, and then the floor on the same waves and frames. */
static struct sample compare_with_floor(const struct rig *rig, struct load *load, wave *run,
                                        double seconds) {
    const uint32_t count = load->count;
    struct traffic traffic = {0};
    struct sample sample = {.questd = microseconds_per_unit(rig, load, run, &traffic, seconds)};
    snprintf(sample.note, sizeof sample.note, "frames of %zu bytes",
             traffic.news.length ? traffic.news.length : traffic.reply.length);
    load_open(load,
              floor_start(rig, buffer_span(&traffic.reply), buffer_span(&traffic.news), count),
              count);
    load->check = is_awaited;
    sample.floor = microseconds_per_unit(rig, load, run, &traffic, seconds);
    traffic_free(&traffic);
    return sample;
}

static double cost_among(const struct rig *rig, uint32_t players, wave *run, double seconds) {
    struct load load;
    struct traffic traffic = {0};
    requests_open(rig, &load, players);
    const double cost = microseconds_per_unit(rig, &load, run, &traffic, seconds);
    traffic_free(&traffic);
    return cost;
}

struct sample requests_beside_floor(const struct rig *rig, double seconds) {
    struct load load;
    requests_open(rig, &load, BUSY_CONNECTIONS);
    return compare_with_floor(rig, &load, some_cast, seconds);
}

struct sample requests_beside_colyseus(const struct rig *rig, double seconds) {
    struct sample sample = {.questd = cost_among(rig, BUSY_CONNECTIONS, some_cast, seconds)};
    struct load load;
    colyseus_open(rig, &load, BUSY_CONNECTIONS, ALONE, sample.note);
    for (int i = 0; i < COMPILER_WARM_UP_WAVES; i++) all_call_colyseus(&load, NULL);
    sample.floor = microseconds_per_unit(rig, &load, all_call_colyseus, NULL, seconds);
    return sample;
}

struct sample requests_fan_out(const struct rig *rig, double seconds) {
    struct load load;
    requests_open(rig, &load, 1 + SUBSCRIBERS);
    players_follow_first(&load);
    return compare_with_floor(rig, &load, one_casts_and_all_hear, seconds);
}

struct swapping {
    double end;
    uint64_t acknowledged;
};

static void swap_again(struct load *load, struct bot *bot, struct frame frame) {
    struct swapping *swapping = load->context;
    hear_swap(load, bot, frame);
    swapping->acknowledged++;
    if (wall_seconds() < swapping->end) players_swap_hats(load, bot);
}

static double swaps_per_second(struct load *load, double seconds) {
    const double start = wall_seconds();
    struct swapping swapping = {.end = start + seconds};
    for (uint32_t i = 0; i < load->count; i++) players_swap_hats(load, &load->bots[i]);
    load_settle(load, swap_again, &swapping);
    return (double)swapping.acknowledged / (wall_seconds() - start);
}

double requests_swap_rate(struct load *load, double seconds) {
    swaps_per_second(load, DISK_WARM_UP_SECONDS);
    return swaps_per_second(load, seconds);
}

struct sample requests_durable_rate(const struct rig *rig, double seconds) {
    struct load load;
    requests_open(rig, &load, BUSY_CONNECTIONS);
    struct sample sample = {.questd = requests_swap_rate(&load, seconds)};
    load_close(&load);
    sample.floor = single_commit_rate(rig, DISK_WARM_UP_SECONDS, seconds);
    return sample;
}

struct sample requests_among_more_players(const struct rig *rig, double seconds) {
    const double many = cost_among(rig, rig_size(rig, MANY_PLAYERS), some_cast, seconds);
    return (struct sample){
        many, cost_among(rig, rig_size(rig, MANY_PLAYERS / LARGER), some_cast, seconds)};
}

struct sample requests_on_larger_database(const struct rig *rig, double seconds) {
    struct sample sample = {0};
    const double large_mb = hoard_lay_down(rig, HOARDERS);
    sample.questd = cost_among(rig, BUSY_CONNECTIONS, all_swap, seconds);
    const double small_mb = hoard_lay_down(rig, HOARDERS / LARGER);
    sample.floor = cost_among(rig, BUSY_CONNECTIONS, all_swap, seconds);
    snprintf(sample.note, sizeof sample.note, "%.0f MB beside %.0f MB", large_mb, small_mb);
    return sample;
}

static double cost_in_game_of(const struct rig *rig, uint32_t thousands, double seconds) {
    struct rig own = *rig;
    char *folder = rig_copy_game(rig);
    own.game = folder;
    loading_add_content(folder, rig_size(rig, thousands));
    const double cost = cost_among(&own, BUSY_CONNECTIONS, some_cast, seconds);
    free(folder);
    return cost;
}

struct sample requests_in_larger_game(const struct rig *rig, double seconds) {
    const double large = cost_in_game_of(rig, MANY_THOUSAND_DEFINITIONS, seconds);
    return (struct sample){large,
                           cost_in_game_of(rig, MANY_THOUSAND_DEFINITIONS / LARGER, seconds)};
}
