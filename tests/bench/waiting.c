#include "waiting.h"

#include <time.h>

#include "players.h"

enum { BATTLES = 1000, TURNS = 4 };

#define SETTLING_SECONDS 0.2

/* A bot's tally is 1 once its battle waits for it. */
static void hear_turn(struct load *load, struct bot *bot, struct frame frame) {
    if (bot->tally || !span_after(frame.text, "\"awaited\":true").bytes) return;
    bot->tally = 1;
    load->awaited--;
}

static void all_ask(struct load *load, const char *members, frame_listener *listener) {
    for (uint32_t i = 0; i < load->count; i++) load_ask(load, &load->bots[i], members);
    load_settle(load, listener, NULL);
}

static void all_start_battles(struct load *load) {
    for (uint32_t i = 0; i < load->count; i++) load->bots[i].tally = 0;
    load->awaited += load->count;
    all_ask(load, "\"op\":\"game.spar\"", hear_turn);
}

static void sleep_for(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

/* The ping brings all that is pending, and the first sleep lets the store finish. */
static double idle_cost(struct load *load, double seconds) {
    all_ask(load, "\"op\":\"ping\"", NULL);
    sleep_for(SETTLING_SECONDS);
    const double start = wall_seconds();
    const double before = server_cpu_seconds(load->server);
    sleep_for(seconds);
    return (server_cpu_seconds(load->server) - before) * 1000 / (wall_seconds() - start);
}

/* The sides take turns on one server, so that a bad moment on the machine falls on both. */
struct sample waiting_battles_cost(const struct rig *rig, double seconds) {
    struct load load;
    load_open(&load, rig_start_questd(rig), BATTLES);
    players_enter(&load, PLACED_APART);
    struct sample sample = {0};
    for (int turn = 0; turn < TURNS; turn++) {
        all_start_battles(&load);
        sample.questd += idle_cost(&load, seconds / TURNS) / TURNS;
        all_ask(&load, "\"op\":\"battle.concede\"", NULL);
        sample.floor += idle_cost(&load, seconds / TURNS) / TURNS;
    }
    load_close(&load);
    return sample;
}
