#include "base/number.h"

#include <math.h>

/* From here on a double has no fraction. */
#define ALWAYS_WHOLE 0x1p52

static double tolerance(double value) {
    return number_clamp(1e-9 * fabs(value), 1e-9, 1e-6);
}

int number_compare(double a, double b) {
    if (a == b || fabs(a - b) <= tolerance(fabs(a) > fabs(b) ? a : b)) return 0;
    return a < b ? -1 : 1;
}

double number_floor(double value) {
    const double above = ceil(value);
    return (above - value <= tolerance(value) ? above : floor(value)) + 0.0;
}

double number_ceil(double value) {
    return 0.0 - number_floor(-value);
}

/* `lean` is 1 to take a half away from zero, -1 to take it towards zero. */
static double round_leaning(double value, double lean) {
    const double size = fabs(value);
    const double below = floor(size);
    const double rounded = size - below + lean * tolerance(value) >= 0.5 ? below + 1 : below;
    return value < 0 ? 0.0 - rounded : rounded;
}

double number_round(double value) {
    return round_leaning(value, 1);
}

double number_round_half_down(double value) {
    return round_leaning(value, -1);
}

double number_round_to(double value, int decimals) {
    double scale = 1;
    for (int i = 0; i < decimals; i++) scale *= 10;
    return fabs(value) >= ALWAYS_WHOLE / scale ? value : number_round(value * scale) / scale;
}

double number_clamp(double value, double low, double high) {
    if (value > high) value = high;
    return value < low ? low : value;
}

int64_t number_to_count(double value) {
    return (int64_t)number_clamp(number_floor(value), 0, (double)WHOLE_MAX);
}

int64_t number_seconds_to_ms(double seconds) {
    return (int64_t)number_round(number_clamp(seconds * 1000, 0, (double)DURATION_MAX_MS));
}
