#include "base/timers.h"

#include <assert.h>

static bool before(struct timer_entry a, struct timer_entry b) {
    return a.at_ms != b.at_ms ? a.at_ms < b.at_ms : a.sequence < b.sequence;
}

static void put(struct timers *timers, uint32_t position, struct timer_entry entry) {
    timers->heap.at[position] = entry;
    timers->slots.at[entry.slot].position = position;
}

/* Fills the hole at `position` with `entry`, moving it up or down until the heap is in order. */
static void sift(struct timers *timers, uint32_t position, struct timer_entry entry) {
    const struct timer_entry *heap = timers->heap.at;
    while (position && before(entry, heap[(position - 1) / 2])) {
        put(timers, position, heap[(position - 1) / 2]);
        position = (position - 1) / 2;
    }
    for (uint32_t child = position * 2 + 1; child < timers->heap.count; child = position * 2 + 1) {
        if (child + 1 < timers->heap.count && before(heap[child + 1], heap[child])) child++;
        if (!before(heap[child], entry)) break;
        put(timers, position, heap[child]);
        position = child;
    }
    put(timers, position, entry);
}

static void release(struct timers *timers, uint32_t slot) {
    const uint32_t position = timers->slots.at[slot].position;
    const struct timer_entry last = timers->heap.at[--timers->heap.count];
    if (position < timers->heap.count) sift(timers, position, last);
    if (++timers->slots.at[slot].generation == 0) timers->slots.at[slot].generation = 1;
    array_push(&timers->free_slots, slot);
}

struct timer_id timers_add(struct timers *timers, int64_t at_ms, struct timer_task task) {
    uint32_t slot = timers->slots.count;
    if (timers->free_slots.count) slot = timers->free_slots.at[--timers->free_slots.count];
    else array_push(&timers->slots, (struct timer_slot){.generation = 1});
    timers->slots.at[slot].task = task;
    const struct timer_entry entry = {at_ms, timers->next_sequence++, slot};
    array_push(&timers->heap, entry);
    sift(timers, timers->heap.count - 1, entry);
    return (struct timer_id){slot, timers->slots.at[slot].generation};
}

void timers_cancel(struct timers *timers, struct timer_id id) {
    if (id.slot < timers->slots.count && timers->slots.at[id.slot].generation == id.generation)
        release(timers, id.slot);
}

int64_t timers_next_ms(const struct timers *timers) {
    return timers->heap.count ? timers->heap.at[0].at_ms : INT64_MAX;
}

struct timer_task timers_pop(struct timers *timers) {
    assert(timers->heap.count);
    const uint32_t slot = timers->heap.at[0].slot;
    release(timers, slot);
    return timers->slots.at[slot].task;
}

void timers_free(struct timers *timers) {
    array_free(&timers->heap);
    array_free(&timers->slots);
    array_free(&timers->free_slots);
}
