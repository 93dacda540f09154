/* Runs at least as fast as the fastest actor that is under way in a zone. So between two readings,
 * nobody there has walked further than their difference. */
#pragma once

#include "base/timers.h"

enum { SPEED_BANDS = 8 };

/* A zeroed one stands still. */
struct odometer {
    double distance, speed; /* the first as of `since_ms` */
    int64_t since_ms;
    /* Like speeds share a band, so that the end of a dash slows it down again. */
    uint32_t movers[SPEED_BANDS];
    double fastest[SPEED_BANDS]; /* since the band was last empty */
};

static inline double odometer_read(const struct odometer *odometer, int64_t now_ms) {
    return odometer->distance + odometer->speed * (double)(now_ms - odometer->since_ms) / 1000;
}

/* Each leg is added as it starts, and removed with the same speed, which is above 0. Removing
 * returns true if it has rolled over, so that earlier readings mean nothing. */
void odometer_add(struct odometer *odometer, double speed, int64_t now_ms);
bool odometer_remove(struct odometer *odometer, double speed, int64_t now_ms);
