#include "waiting.h"

#include "players.h"

enum { BATTLES = 1000, IDLERS = 2000, IDLE_GROUP = 50, IDLE_SPELLS = 14 };
/* Of `seconds`. Idling costs so little that one alone would measure mostly chance. */
enum { WAITING_SPELLS = 10 };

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

static double idle_cost(struct load *load, double seconds) {
    load_idle(load, SETTLING_SECONDS);
    const double start = wall_seconds();
    const double before = server_cpu_seconds(load->server);
    load_idle(load, seconds);
    return (server_cpu_seconds(load->server) - before) * 1000 / (wall_seconds() - start);
}

static double cost_of_players(const struct rig *rig, bool are_in_battles, double seconds) {
    struct load load;
    load_open(&load, rig_start_questd(rig), BATTLES);
    players_enter(&load, ALONE);
    if (are_in_battles) all_start_battles(&load);
    const double cost = idle_cost(&load, WAITING_SPELLS * seconds);
    load_close(&load);
    return cost;
}

struct sample waiting_battles_cost(const struct rig *rig, double seconds) {
    const double in_battles = cost_of_players(rig, true, seconds);
    return (struct sample){in_battles, cost_of_players(rig, false, seconds)};
}

/* At the usual `seconds`, the spells cover one round of the server's pings. */
struct sample waiting_players_cost(const struct rig *rig, double seconds) {
    struct load load;
    load_open(&load, rig_start_questd(rig), rig_size(rig, IDLERS));
    players_enter(&load, IDLE_GROUP);
    const double ms_a_second = idle_cost(&load, IDLE_SPELLS * seconds);
    load_close(&load);
    return (struct sample){.questd = ms_a_second / 10};
}
