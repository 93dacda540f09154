#include "town.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "colyseus.h"
#include "floor.h"
#include "lag.h"
#include "play.h"
#include "players.h"

enum {
    TOWN_PLAYERS = 2000,
    CITY_PLAYERS = 10000,
    CITY_GROUP = 10,
    SPELLS = 4, /* of `seconds`; at the usual length they cover a round of saving positions */
    WARM_UP_SECONDS = 4, /* for Node's compiler */
    SOAK_SECONDS = 1200,
    SOAK_PARTS = 4,
    SOAK_SPARE_SECONDS = 120,
};

/* In whole groups. */
static uint32_t head_count(const struct rig *rig, uint32_t players, uint32_t group) {
    return rig_size(rig, players / group) * group;
}

static void open_groups(const struct rig *rig, struct load *load, uint32_t players,
                        uint32_t group) {
    load_open(load, rig_start_questd(rig), head_count(rig, players, group));
    players_enter(load, group);
    players_expect_in_view(load, group - 1);
}

void town_open(const struct rig *rig, struct load *load) {
    open_groups(rig, load, TOWN_PLAYERS, TOWN_GROUP);
}

struct spell {
    double cpu_ms, frames; /* for each second of play */
    double reply_ms, load_share;
    double lag_ms;               /* for questd */
    int reply_bytes, news_bytes; /* on average */
};

static int mean_bytes(struct traffic_count count) {
    return count.frames ? (int)(count.bytes / count.frames) : 0;
}

/* Closes the load. */
static struct spell time_play(struct load *load, const struct deeds *deeds, uint32_t group,
                              double seconds) {
    struct play play;
    play_start(&play, load, deeds, group);
    play_on(&play, WARM_UP_SECONDS);
    play_finish(&play);
    const bool is_questd = load->server.admin_port;
    const struct lag lag_before = is_questd ? lag_read(load->server) : (struct lag){0};
    const double before = server_cpu_seconds(load->server);
    const double own_before = own_cpu_seconds();
    play_start(&play, load, deeds, group);
    play_on(&play, seconds);
    play_finish(&play);
    struct spell spell = {.cpu_ms = (server_cpu_seconds(load->server) - before) * 1000 / seconds,
                          .frames = (double)(play.replies.frames + play.news.frames) / seconds,
                          .reply_ms = latencies_percentile_ms(&play.waits, 0.99),
                          .load_share = (own_cpu_seconds() - own_before) / seconds,
                          .reply_bytes = mean_bytes(play.replies),
                          .news_bytes = mean_bytes(play.news)};
    if (is_questd) {
        const struct lag lag_after = lag_read(load->server);
        spell.lag_ms = lag_p99_ms(&lag_before, &lag_after);
    }
    load_close(load);
    return spell;
}

static struct sample compare_spells(struct spell ours, struct spell theirs) {
    struct sample sample = {ours.cpu_ms, theirs.cpu_ms};
    snprintf(sample.note, sizeof sample.note,
             "%.0f frames a second and a p99 reply of %.0f ms, beside %.0f and %.0f ms",
             ours.frames, ours.reply_ms, theirs.frames, theirs.reply_ms);
    return sample;
}

struct sample town_beside_colyseus(const struct rig *rig, double seconds) {
    struct load load;
    town_open(rig, &load);
    const uint32_t count = load.count;
    const struct spell ours = time_play(&load, &questd_deeds, TOWN_GROUP, SPELLS * seconds);
    char version[NOTE_BYTES];
    colyseus_open(rig, &load, count, TOWN_GROUP, version);
    return compare_spells(ours, time_play(&load, &colyseus_deeds, TOWN_GROUP, SPELLS * seconds));
}

static bool is_floors_reply(struct bot *bot, struct frame frame) {
    (void)bot;
    return *frame.text.bytes == 'r';
}

struct sample town_beside_floor(const struct rig *rig, double seconds) {
    struct load load;
    town_open(rig, &load);
    const uint32_t count = load.count;
    const struct spell ours = time_play(&load, &questd_deeds, TOWN_GROUP, SPELLS * seconds);
    char *reply = memory_format("%-*s", ours.reply_bytes, "reply");
    char *news = memory_format("%-*s", ours.news_bytes, "news");
    load_open(&load, floor_start(rig, text_span(reply), text_span(news), TOWN_GROUP), count);
    load.check = is_floors_reply;
    free(reply);
    free(news);
    return compare_spells(ours, time_play(&load, &questd_deeds, TOWN_GROUP, SPELLS * seconds));
}

struct sample town_soak(const struct rig *rig, double seconds) {
    (void)seconds;
    const uint32_t part_seconds = rig_size(rig, SOAK_SECONDS / SOAK_PARTS);
    rig_set_deadline(SOAK_PARTS * part_seconds + SOAK_SPARE_SECONDS);
    char *wal = memory_format("%s-wal", rig->database);
    double memory_mb[SOAK_PARTS] = {0};
    double wal_mb[SOAK_PARTS] = {0};
    struct load load;
    struct play play;
    town_open(rig, &load);
    play_start(&play, &load, &questd_deeds, TOWN_GROUP);
    for (uint32_t second = 0; second < SOAK_PARTS * part_seconds; second++) {
        const uint32_t part = second / part_seconds;
        struct stat status;
        play_on(&play, 1);
        if (stat(wal, &status) != 0) die("cannot find %s", wal);
        wal_mb[part] = fmax(wal_mb[part], (double)status.st_size / 1e6);
        memory_mb[part] = fmax(memory_mb[part], server_resident_bytes(load.server) / 1e6);
    }
    play_finish(&play);
    load_close(&load);
    free(wal);
    return (struct sample){memory_mb[SOAK_PARTS - 1], memory_mb[1],
                           .second = {wal_mb[SOAK_PARTS - 1], wal_mb[1]}};
}

struct sample town_city_reply(const struct rig *rig, double seconds) {
    struct load load;
    open_groups(rig, &load, CITY_PLAYERS, CITY_GROUP);
    const struct spell spell = time_play(&load, &questd_deeds, CITY_GROUP, SPELLS * seconds);
    struct sample sample = {.questd = spell.reply_ms};
    snprintf(sample.note, sizeof sample.note,
             "%.0f frames a second, at a p99 lag of %.0f ms; the server took %.0f%% of its core, "
             "and the load %.0f%%",
             spell.frames, spell.lag_ms, spell.cpu_ms / 10, spell.load_share * 100);
    return sample;
}

/* A bot's tally is 1 once it is back as it was. */
static void hear_return(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    if (span_after(frame.text, "\"reset\":true").bytes) {
        frame_expect(frame, "\"place\":\"equipped\"");
        bot->tally = 1;
    }
}

struct sample town_city_restart(const struct rig *rig, double seconds) {
    (void)seconds;
    struct load load;
    struct play play;
    open_groups(rig, &load, CITY_PLAYERS, CITY_GROUP);
    play_start(&play, &load, &questd_deeds, CITY_GROUP);
    play_on(&play, 1); /* so that everyone has something to save */
    play_finish(&play);

    const double start = wall_seconds();
    load_stop_server(&load);
    const double stopped = wall_seconds();
    const struct server server = rig_start_questd(rig);
    const double ready = wall_seconds();
    load_connect_all(&load, server);
    for (struct bot *bot = load.bots; bot < load.bots + load.count; bot++) {
        bot->tally = 0;
        load_ask(&load, bot, "\"op\":\"auth.resume\",\"session\":\"%s\"", bot->session);
        load_ask(&load, bot, "\"op\":\"character.enter\",\"character\":\"%" PRIu64 "\"",
                 bot->character);
    }
    load_settle(&load, hear_return, NULL);
    struct sample sample = {.questd = wall_seconds() - start};
    for (uint32_t i = 0; i < load.count; i++) {
        if (!load.bots[i].tally) die("a player came back to no state");
    }
    players_expect_in_view(&load, CITY_GROUP - 1);
    load_close(&load);
    snprintf(sample.note, sizeof sample.note,
             "%.2f s to stop, and %.2f s to start; %" PRIu32 " were dropped with no close code",
             stopped - start, ready - stopped, load.parted_otherwise);
    return sample;
}
