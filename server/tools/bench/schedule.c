#include "tools/bench/schedule.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"

void schedule_start(struct schedule *schedule, uint32_t count, double rate, double start) {
    *schedule = (struct schedule){.start = start,
                                  .gap = 1 / (rate * count),
                                  .count = count,
                                  .order = memory_new(count, sizeof *schedule->order),
                                  .places = memory_new(count, sizeof *schedule->places)};
    struct random random = {count};
    for (uint32_t bot = 0; bot < count; bot++) {
        const uint64_t place = random_below(&random, bot + 1);
        schedule->order[bot] = schedule->order[place];
        schedule->order[place] = bot;
    }
    for (uint32_t place = 0; place < count; place++)
        schedule->places[schedule->order[place]] = place;
}

void schedule_free(struct schedule *schedule) {
    free(schedule->order);
    free(schedule->places);
}
