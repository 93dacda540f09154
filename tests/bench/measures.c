#include "measures.h"

#include "backups.h"
#include "bags.h"
#include "barrage.h"
#include "battles.h"
#include "bystanders.h"
#include "crowd.h"
#include "duels.h"
#include "instructions.h"
#include "loading.h"
#include "nodes.h"
#include "players.h"
#include "reloading.h"
#include "requests.h"
#include "town.h"
#include "waiting.h"

enum { RESIDENTS = 1000, VIEW_LIMIT = 200, ARCHERS = 1000, PROJECTILES = 10000, TICK_MS = 50 };

static struct sample take_memory(const struct rig *rig, uint32_t group) {
    const struct server server = rig_start_questd(rig);
    const double empty = server_resident_bytes(server);
    struct load load;
    load_open(&load, server, RESIDENTS);
    players_enter(&load, group);
    const double full = server_resident_bytes(server);
    players_expect_in_view(&load, group == ALONE ? 0 : VIEW_LIMIT);
    load_close(&load);
    return (struct sample){.questd = (full - empty) / RESIDENTS / 1000};
}

static struct sample take_memory_together(const struct rig *rig, double seconds) {
    (void)seconds;
    return take_memory(rig, RESIDENTS);
}

static struct sample take_memory_apart(const struct rig *rig, double seconds) {
    (void)seconds;
    return take_memory(rig, ALONE);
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
    {"request_vs_floor", "us/cast", requests_beside_floor, 2, BOUND_AT_MOST, SCORE_RATIO,
     .rival = "bare echo"},
    {"request_vs_colyseus", "us/cast", requests_beside_colyseus, 1, BOUND_UNDER, SCORE_RATIO,
     .rival = "Colyseus", .needs_colyseus = true},
    {"fanout_vs_floor", "us/frame", requests_fan_out, 1.3, BOUND_AT_MOST, SCORE_RATIO,
     .rival = "bare writes"},
    {"town_vs_colyseus", "ms/s", town_beside_colyseus, 0.2, BOUND_AT_MOST, SCORE_RATIO,
     .rival = "Colyseus", .needs_colyseus = true, .needs_disk = true, .pace = PACE_SLOW},
    {"town_vs_floor", "ms/s", town_beside_floor, 0, BOUND_NONE, SCORE_RATIO, .rival = "bare writes",
     .needs_disk = true, .pace = PACE_SLOW},
    {"durable_vs_single_commit", "changes/s", requests_durable_rate, 10, BOUND_AT_LEAST,
     SCORE_RATIO, .rival = "a commit each", .needs_disk = true},
    {"city_reply_p99", "ms", town_city_reply, TICK_MS, BOUND_AT_MOST, .needs_disk = true,
     .pace = PACE_SLOW},
    {"city_restart", "s", town_city_restart, 0, BOUND_NONE, .needs_disk = true, .pace = PACE_SLOW},
    {"idle_players", "% of a core", waiting_players_cost, 2, BOUND_UNDER, .pace = PACE_SLOW},
    {"memory_together", "KB/character", take_memory_together, 12, BOUND_AT_MOST},
    {"memory_apart", "KB/character", take_memory_apart, 12, BOUND_AT_MOST},
    {"scale_10x_players", "us/cast", requests_among_more_players, 1.2, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"scale_10x_database", "us/equip", requests_on_larger_database, 1.2, BOUND_AT_MOST, SCORE_RATIO,
     .needs_disk = true, .pace = PACE_SLOW},
    {"scale_10x_content", "us/cast", requests_in_larger_game, 1.2, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"backup_loop_lag_p99", "ms", backups_delay, TICK_MS, BOUND_UNDER, SCORE_EXCESS,
     .needs_disk = true, .pace = PACE_SLOW},
    {"backup_reply_p99", "ms", NULL, 0, BOUND_NONE, SCORE_EXCESS, .pace = PACE_SLOW},
    {"soak_memory", "MB", town_soak, 1.02, BOUND_AT_MOST, SCORE_RATIO, .needs_disk = true,
     .pace = PACE_SOAK},
    {"soak_wal", "MB", NULL, 1.1, BOUND_AT_MOST, SCORE_RATIO, .pace = PACE_SOAK},
    {"instructions_cast", "instructions", instructions_of_cast, 0, BOUND_NONE, .pace = PACE_ONCE},
    {"instructions_equip", "instructions", instructions_of_equip, 0, BOUND_NONE, .pace = PACE_ONCE},
    {"instructions_tick", "instructions", instructions_of_tick, 0, BOUND_NONE, .pace = PACE_ONCE},
    {"bag_of_1000_vs_10", "us/move", bags_move_cost, 1.5, BOUND_AT_MOST, SCORE_RATIO,
     .needs_disk = true},
    {"loading_vs_parsing", "ms", loading_beside_parsing, 3, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"loading_10x_time", "ms", loading_larger, 12, BOUND_AT_MOST, SCORE_RATIO, .pace = PACE_SLOW},
    {"loading_10x_memory", "MB", NULL, 12, BOUND_AT_MOST, SCORE_RATIO, .pace = PACE_SLOW},
    {"reload_vs_tick", "ms", reloading_hold, 2, BOUND_UNDER, SCORE_RATIO},
    {"projectiles_vs_core", "ms/game s", take_projectiles, 0.2, BOUND_UNDER, SCORE_RATIO},
    {"projectiles_10x_denser", "ms/game s", take_denser, 12, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"projectiles_10x_wider", "ms/game s", take_wider, 12, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"sim_vs_real_time", "game s/s", duels_speed, 10000, BOUND_AT_LEAST},
    {"hooks_of_others_vs_none", "us/cast", take_hooks, 1.05, BOUND_AT_MOST, SCORE_RATIO},
    {"world_sleepers_vs_none", "ms/game s", crowd_sleepers_cost, 1.05, BOUND_AT_MOST, SCORE_RATIO},
    {"world_steady_walk", "frames", crowd_steady_frames, 0, BOUND_AT_MOST, .pace = PACE_ONCE},
    {"world_10x_wider", "ms/game s", crowd_wider_cost, 12, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"battles_waiting_vs_none", "ms/s", waiting_battles_cost, 1.2, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"battles_a_second", "battles/s", battles_rate, 0, BOUND_NONE},
    {"battles_1000_vs_100", "us/battle", battles_crowded_cost, 1.2, BOUND_AT_MOST, SCORE_RATIO,
     .pace = PACE_SLOW},
    {"postgres_vs_single_commit", "changes/s", nodes_durable_rate, 5, BOUND_AT_LEAST, SCORE_RATIO,
     .needs_disk = true},
    {"two_nodes_vs_one", "us/player s", nodes_cost_of_two, 1.15, BOUND_AT_MOST, SCORE_RATIO,
     .needs_disk = true, .pace = PACE_SLOW},
};
