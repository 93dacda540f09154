#include "nodes.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "base/files.h"
#include "play.h"
#include "players.h"
#include "postgres.h"
#include "requests.h"
#include "town.h"

enum { NODE_PLAYERS = 500, MOST_NODES = 2, WARM_UP_SECONDS = 1, PLAY_SECONDS_MIN = 4, SPELLS = 4 };

struct sample nodes_durable_rate(const struct rig *rig, double seconds) {
    struct rig own = *rig;
    char *url = postgres_start(rig);
    own.store_url = url;
    struct load load;
    requests_open(&own, &load, BUSY_CONNECTIONS);
    struct sample sample = {.questd = requests_swap_rate(&load, seconds)};
    load_stop_server(&load);
    sample.floor = postgres_single_commit_rate(rig, url, DISK_WARM_UP_SECONDS, seconds);
    load_close(&load);
    free(url);
    return sample;
}

/* The benchmark's game, with a second zone and a way there. Free the name. */
static char *make_game(const struct rig *rig) {
    static const char steppe[] =
        "{\"zones\": {\"steppe\": {\"size\": [10000, 10000]}}, \"ops\": {\"cross\": {\"actions\":"
        " [{\"do\": \"teleport\", \"zone\": \"steppe\", \"pos\": [10, 10]}]}}}";
    char *folder = rig_copy_game(rig);
    char *path = files_join(folder, "steppe.json");
    FILE *file = fopen(path, "we");
    if (!file || fputs(steppe, file) < 0 || fclose(file) != 0) die("cannot write %s", path);
    free(path);
    return folder;
}

/* It is handed over, and follows as any client would. */
static void cross(struct load *load, struct bot *bot) {
    const struct point post = players_post((uint32_t)(bot - load->bots), TOWN_GROUP);
    load->parting = "4004";
    load->awaited++;
    load_ask(load, bot, "\"op\":\"game.cross\"");
    load_settle(load, NULL, NULL);
    load->parting = NULL;
    load_connect(load, bot, "/");
    load_settle(load, NULL, NULL);
    load_ask(load, bot, "\"op\":\"auth.resume\",\"session\":\"%s\"", bot->session);
    load_ask(load, bot, "\"op\":\"character.enter\",\"character\":\"%" PRIu64 "\"", bot->character);
    load_ask(load, bot, "\"op\":\"cast\",\"ability\":\"blink\",\"pos\":[%g,%g]", post.x, post.y);
    load_settle(load, NULL, NULL);
}

static double cpu_seconds_of(const struct server *nodes, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += server_cpu_seconds(nodes[i]);
    return sum;
}

static void play_for(struct load *load, double seconds) {
    struct play play;
    play_start(&play, load, &questd_deeds, TOWN_GROUP);
    play_on(&play, seconds);
    play_finish(&play);
}

static double cost_on(struct rig rig, uint32_t node_count, double seconds) {
    static const char *const zones[MOST_NODES] = {"plain", "steppe"};
    const uint32_t each = rig_size(&rig, NODE_PLAYERS / TOWN_GROUP) * TOWN_GROUP;
    char *url = postgres_start(&rig);
    struct server nodes[MOST_NODES] = {0};
    rig.store_url = url;
    for (uint32_t i = 0; i < node_count; i++) {
        rig.zones = zones[i];
        nodes[i] = rig_start_questd(&rig);
        rig_keep_server(SIGKILL);
    }
    struct load load;
    load_open(&load, nodes[0], node_count * each);
    players_enter(&load, TOWN_GROUP);
    load.target = rig_target(nodes[node_count - 1].port);
    for (uint32_t i = each; i < load.count; i++) cross(&load, &load.bots[i]);
    players_expect_in_view(&load, TOWN_GROUP - 1);

    play_for(&load, WARM_UP_SECONDS);
    const double before = cpu_seconds_of(nodes, node_count);
    play_for(&load, seconds);
    const double spent = cpu_seconds_of(nodes, node_count) - before;
    load_close(&load);
    free(url);
    return spent * 1e6 / seconds / (node_count * each);
}

struct sample nodes_cost_of_two(const struct rig *rig, double seconds) {
    /* At least one round of saving positions. */
    seconds = fmax(SPELLS * seconds, PLAY_SECONDS_MIN);
    struct rig own = *rig;
    char *game = make_game(rig);
    own.game = game;
    const double two = cost_on(own, MOST_NODES, seconds);
    const struct sample sample = {two, cost_on(own, 1, seconds)};
    free(game);
    return sample;
}
