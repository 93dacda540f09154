#include "base/timers.h"

#include "base/random.h"
#include "tests/unit/support/suite.h"

enum { TIMERS = 2000 };

static struct timer_id add(struct timers *timers, int64_t at_ms, uint64_t key) {
    return timers_add(timers, at_ms, (struct timer_task){.key = key});
}

static void require_next(struct timers *timers, int64_t at_ms, uint64_t key) {
    const int64_t next_ms = timers_next_ms(timers);
    require(next_ms == at_ms, "the next is at %" PRId64 ", not %" PRId64, next_ms, at_ms);
    const uint64_t popped = timers_pop(timers).key;
    require(popped == key, "timer %" PRIu64 " fired, not %" PRIu64, popped, key);
}

START_TEST(timers_fire_by_time_and_then_in_the_order_of_adding) {
    struct timers timers = {0};
    add(&timers, 20, 1);
    add(&timers, 10, 2);
    add(&timers, 20, 3);
    add(&timers, 10, 4);
    require_next(&timers, 10, 2);
    add(&timers, 10, 5);
    require_next(&timers, 10, 4);
    require_next(&timers, 10, 5);
    require_next(&timers, 20, 1);
    require_next(&timers, 20, 3);
    ck_assert_int_eq(timers_next_ms(&timers), INT64_MAX);
    timers_free(&timers);
}
END_TEST

START_TEST(an_old_or_zeroed_id_cancels_nothing) {
    struct timers timers = {0};
    timers_cancel(&timers, (struct timer_id){0});
    const struct timer_id fired = add(&timers, 1, 1);
    timers_pop(&timers);
    const struct timer_id cancelled = add(&timers, 2, 2);
    timers_cancel(&timers, cancelled);
    add(&timers, 3, 3);

    timers_cancel(&timers, fired);
    timers_cancel(&timers, cancelled);
    timers_cancel(&timers, (struct timer_id){0});

    require_next(&timers, 3, 3);
    timers_free(&timers);
}
END_TEST

/* The model is a plain list of times, in which INT64_MAX marks a timer that is over. */
static void pop_both(struct timers *timers, int64_t *times, size_t count) {
    size_t first = 0;
    for (size_t i = 1; i < count; i++) {
        if (times[i] < times[first]) first = i;
    }
    if (times[first] == INT64_MAX) require(timers_next_ms(timers) == INT64_MAX, "a timer is left");
    else require_next(timers, times[first], first);
    times[first] = INT64_MAX;
}

START_TEST(the_queue_agrees_with_a_plain_list) {
    struct timers timers = {0};
    struct random random = {SEED};
    struct timer_id ids[TIMERS];
    int64_t times[TIMERS];
    for (size_t i = 0; i < TIMERS; i++) {
        times[i] = (int64_t)random_below(&random, 100);
        ids[i] = add(&timers, times[i], i);
        if (!random_below(&random, 4)) pop_both(&timers, times, i + 1);
        if (random_below(&random, 2)) continue;
        const size_t cancelled = random_below(&random, i + 1);
        timers_cancel(&timers, ids[cancelled]);
        times[cancelled] = INT64_MAX;
    }
    for (size_t i = 0; i < TIMERS; i++) pop_both(&timers, times, TIMERS);
    timers_free(&timers);
}
END_TEST

Suite *timers_suite(void) {
    return suite_of("timers",
                    TESTS(timers_fire_by_time_and_then_in_the_order_of_adding,
                          an_old_or_zeroed_id_cancels_nothing),
                    TESTS(the_queue_agrees_with_a_plain_list));
}
