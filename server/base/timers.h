/* A queue of things due at whole milliseconds, ordered by (time, order of adding). */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

/* What is due. The queue gives no meaning to it. */
struct timer_task {
    uint32_t kind;
    uint64_t owner, key;
};

/* Generations start at 1, so a zeroed id is no timer. */
struct timer_id {
    uint32_t slot, generation;
};

struct timer_entry {
    int64_t at_ms;
    uint64_t sequence;
    uint32_t slot;
};

struct timer_slot {
    struct timer_task task;
    uint32_t generation, position;
};

/* A zeroed queue is empty. */
struct timers {
    ARRAY(struct timer_entry) heap;
    ARRAY(struct timer_slot) slots;
    ARRAY(uint32_t) free_slots;
    uint64_t next_sequence;
};

struct timer_id timers_add(struct timers *timers, int64_t at_ms, struct timer_task task);
/* Does nothing if that timer has fired or was cancelled. */
void timers_cancel(struct timers *timers, struct timer_id id);
/* INT64_MAX when empty. */
int64_t timers_next_ms(const struct timers *timers);
/* Removes the earliest. The queue is not empty. */
struct timer_task timers_pop(struct timers *timers);
void timers_free(struct timers *timers);
