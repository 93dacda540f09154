#include "game/world/odometer.h"

#include <math.h>

/* Far beyond this, a step would be lost in rounding. */
#define DISTANCE_MAX 1e9

static uint32_t band_of(double speed) {
    return (uint32_t)ilogb(speed) % SPEED_BANDS;
}

static void set_fastest(struct odometer *odometer, uint32_t band, double speed, int64_t now_ms) {
    odometer->distance = odometer_read(odometer, now_ms);
    odometer->since_ms = now_ms;
    odometer->fastest[band] = speed;
    odometer->speed = 0;
    for (uint32_t i = 0; i < SPEED_BANDS; i++)
        odometer->speed = fmax(odometer->speed, odometer->fastest[i]);
}

void odometer_add(struct odometer *odometer, double speed, int64_t now_ms) {
    const uint32_t band = band_of(speed);
    odometer->movers[band]++;
    if (speed > odometer->fastest[band]) set_fastest(odometer, band, speed, now_ms);
}

bool odometer_remove(struct odometer *odometer, double speed, int64_t now_ms) {
    const uint32_t band = band_of(speed);
    if (!--odometer->movers[band]) set_fastest(odometer, band, 0, now_ms);
    if (odometer_read(odometer, now_ms) < DISTANCE_MAX) return false;
    odometer->distance = 0;
    odometer->since_ms = now_ms;
    return true;
}
