#include "waiting.h"

#include <time.h>

#include "players.h"

enum { BATTLES = 1000 };

/* Within this, each character has been saved since it last moved. */
#define SETTLING_SECONDS 4.5

/* A bot's tally is 1 once its battle waits for it. */
static void hear_turn(struct load *load, struct bot *bot, struct frame frame) {
    if (bot->tally || !span_after(frame.text, "\"awaited\":true").bytes) return;
    bot->tally = 1;
    load->awaited--;
}

static void all_start_battles(struct load *load) {
    for (uint32_t i = 0; i < load->count; i++) load->bots[i].tally = 0;
    load->awaited += load->count;
    for (uint32_t i = 0; i < load->count; i++)
        load_ask(load, &load->bots[i], "\"op\":\"game.spar\"");
    load_settle(load, hear_turn, NULL);
}

static void sleep_for(double seconds) {
    const time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

static double idle_cost(const struct load *load, double seconds) {
    sleep_for(SETTLING_SECONDS);
    const double start = wall_seconds();
    const double before = server_cpu_seconds(load->server);
    sleep_for(seconds);
    return (server_cpu_seconds(load->server) - before) * 1000 / (wall_seconds() - start);
}

static double cost_of_players(const struct rig *rig, bool are_in_battles, double seconds) {
    struct load load;
    load_open(&load, rig_start_questd(rig), BATTLES);
    players_enter(&load, PLACED_APART);
    if (are_in_battles) all_start_battles(&load);
    const double cost = idle_cost(&load, seconds);
    load_close(&load);
    return cost;
}

struct sample waiting_battles_cost(const struct rig *rig, double seconds) {
    const double in_battles = cost_of_players(rig, true, seconds);
    return (struct sample){in_battles, cost_of_players(rig, false, seconds)};
}
