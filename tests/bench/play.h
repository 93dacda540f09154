/* Players who each act once a second, on a schedule, whatever the replies do. Of ten actions one is
 * an equip, and the rest are casts and short walks about the post in equal parts. */
#pragma once

#include "base/point.h"
#include "base/random.h"
#include "load.h"
#include "tools/bench/latencies.h"
#include "tools/bench/schedule.h"

/* How a server is asked for each action. */
struct deeds {
    void (*cast)(struct load *load, struct bot *bot);
    void (*move)(struct load *load, struct bot *bot, struct point to);
    void (*swap_hats)(struct load *load, struct bot *bot);
};

extern const struct deeds questd_deeds;

struct traffic_count {
    uint64_t frames, bytes;
};

struct play {
    struct load *load;
    const struct deeds *deeds;
    uint32_t group;
    struct schedule schedule;
    struct random random;
    struct latencies waits; /* from when an action was due, to its reply */
    struct traffic_count replies, news;
};

void play_start(struct play *play, struct load *load, const struct deeds *deeds, uint32_t group);
/* Takes all the turns of that much more of the schedule. */
void play_on(struct play *play, double seconds);
/* Waits for the last replies. The figures stay. */
void play_finish(struct play *play);
