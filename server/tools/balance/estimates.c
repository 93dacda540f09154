#include "tools/balance/estimates.h"

#include <math.h>

#define Z 1.959963984540054

struct estimate estimate_share(double hits, double tries) {
    const double share = hits / tries;
    const double middle = (hits + Z * Z / 2) / (tries + Z * Z);
    const double reach = Z * sqrt(hits * (1 - share) + Z * Z / 4) / (tries + Z * Z);
    return (struct estimate){share, hits > 0 ? middle - reach : 0,
                             hits < tries ? middle + reach : 1};
}

/* Past the first few, the Cornish-Fisher series is right to three figures. */
static double student_t(double freedom) {
    static const double first[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
    const size_t known = COUNT_OF(first);
    if (freedom <= (double)known) return first[(size_t)freedom - 1];
    return Z + (pow(Z, 3) + Z) / (4 * freedom) +
           (5 * pow(Z, 5) + 16 * pow(Z, 3) + 3 * Z) / (96 * freedom * freedom);
}

struct estimate estimate_mean(struct sums sums, double count) {
    if (count < 2) return (struct estimate){count == 1 ? sums.sum : NAN, NAN, NAN};
    const double mean = sums.sum / count;
    const double spread = sums.squares - sums.sum * mean;
    const bool is_rounding = spread < 1e-11 * sums.squares;
    const double reach =
        is_rounding ? 0 : student_t(count - 1) * sqrt(spread / (count - 1) / count);
    return (struct estimate){mean, fmax(0, mean - reach), mean + reach};
}

struct estimate estimate_change(struct estimate before, struct estimate after) {
    const double change = after.value - before.value;
    return (struct estimate){change,
                             change - hypot(after.value - after.low, before.high - before.value),
                             change + hypot(after.high - after.value, before.value - before.low)};
}
