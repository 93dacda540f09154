#include "backups.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "hoard.h"
#include "lag.h"
#include "play.h"
#include "town.h"

enum { SPELLS = 4 };

#define SLICE_SECONDS 0.05
#define PERCENTILE 0.99

struct keeper {
    struct server server;
    double until;
    uint32_t backups;
    atomic_bool is_done;
};

static void *back_up(void *context) {
    struct keeper *keeper = context;
    do {
        free(rig_fetch(keeper->server.admin_port, "/v1/backup", "{}"));
        keeper->backups++;
    } while (wall_seconds() < keeper->until);
    keeper->is_done = true;
    return NULL;
}

struct delay {
    double lag_ms, reply_ms, seconds;
};

/* Plays for that long, and then until the keeper, if there is one, is done. */
static struct delay watch_play(struct load *load, struct keeper *keeper, double seconds) {
    const struct lag before = lag_read(load->server);
    const double start = wall_seconds();
    pthread_t thread = 0;
    if (keeper && pthread_create(&thread, NULL, back_up, keeper) != 0) die("cannot start a thread");
    struct play play;
    play_start(&play, load, &questd_deeds, TOWN_GROUP);
    play_on(&play, seconds);
    while (keeper && !keeper->is_done) play_on(&play, SLICE_SECONDS);
    play_finish(&play);
    if (keeper) pthread_join(thread, NULL);
    const struct lag after = lag_read(load->server);
    return (struct delay){lag_p99_ms(&before, &after),
                          latencies_percentile_ms(&play.waits, PERCENTILE), wall_seconds() - start};
}

struct sample backups_delay(const struct rig *rig, double seconds) {
    const double megabytes = hoard_lay_down(rig, HOARDERS);
    struct load load;
    town_open(rig, &load);
    watch_play(&load, NULL, 1);
    const struct delay usual = watch_play(&load, NULL, SPELLS * seconds);
    struct keeper keeper = {load.server, wall_seconds() + SPELLS * seconds};
    const struct delay during = watch_play(&load, &keeper, SPELLS * seconds);
    load_close(&load);
    struct sample sample = {during.lag_ms, usual.lag_ms,
                            .second = {during.reply_ms, usual.reply_ms}};
    snprintf(sample.note, sizeof sample.note, "a backup of %.0f MB took %.1f s", megabytes,
             during.seconds / keeper.backups);
    return sample;
}
