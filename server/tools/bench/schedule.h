/* When each bot acts: all at one rate, evenly spread, and in a shuffled order, so that neighbours
 * do not act together. Nothing that the server does moves a turn. */
#pragma once

#include <stdint.h>

struct schedule {
    double start, gap;
    uint32_t count, *order, *places;
    uint64_t taken;
};

/* `rate` is each bot's turns a second. The first turn is due at `start`. */
void schedule_start(struct schedule *schedule, uint32_t count, double rate, double start);
void schedule_free(struct schedule *schedule);

static inline double schedule_next_due(const struct schedule *schedule) {
    return schedule->start + schedule->gap * (double)schedule->taken;
}

/* Takes the next turn, and tells whose it is. */
static inline uint32_t schedule_take(struct schedule *schedule) {
    return schedule->order[schedule->taken++ % schedule->count];
}

/* When one of a bot's turns, counting from 0, is due. */
static inline double schedule_due(const struct schedule *schedule, uint32_t bot, uint64_t turn) {
    return schedule->start +
           schedule->gap * (double)(turn * schedule->count + schedule->places[bot]);
}
