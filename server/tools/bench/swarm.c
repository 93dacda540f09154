#include "tools/bench/swarm.h"

#include <signal.h>
#include <sodium.h>
#include <time.h>

#include "tools/bench/schedule.h"

enum { ENTERING_AT_ONCE = 32, TURNS_AT_ONCE = 256 };

#define PATIENCE_INTERVAL_SECONDS 0.25

struct run {
    struct swarm swarm;
    struct bot *bots;
    double patience_due;
};

static volatile sig_atomic_t is_interrupted;

static void on_interrupt(int number) {
    (void)number;
    is_interrupted = true;
}

static void catch_signals(void) {
    const struct sigaction once = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
}

static void listen_until(struct run *run, double deadline) {
    links_poll(&run->swarm.links, fmin(deadline, run->patience_due));
    bots_follow_redirects(&run->swarm);
    const double now = wall_seconds();
    if (now < run->patience_due) return;
    run->patience_due = now + PATIENCE_INTERVAL_SECONDS;
    for (uint32_t i = 0; i < run->swarm.plan->bots; i++)
        bot_check_patience(&run->swarm, &run->bots[i], now);
}

static bool enter_all(struct run *run) {
    struct swarm *swarm = &run->swarm;
    const uint32_t count = swarm->plan->bots;
    const double start = wall_seconds();
    for (uint32_t started = 0; swarm->entered < count && !swarm->has_failed;) {
        if (is_interrupted || wall_seconds() > start + ENTERING_SECONDS_MAX)
            return refuse(swarm->error, ERROR_LIMIT_REACHED,
                          "only %u of %u bots had entered after %.0f s", swarm->entered, count,
                          wall_seconds() - start);
        for (; started < count && started < swarm->entered + ENTERING_AT_ONCE; started++)
            bot_start(swarm, &run->bots[started], started);
        listen_until(run, INFINITY);
    }
    swarm->tally->entering_seconds = wall_seconds() - start;
    return !swarm->has_failed;
}

static double own_cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static void play(struct run *run) {
    struct swarm *swarm = &run->swarm;
    struct tally *tally = swarm->tally;
    const struct plan *plan = swarm->plan;
    const uint64_t turns = (uint64_t)fmax(1, round(plan->seconds * plan->rate * plan->bots));
    const double cpu_before = own_cpu_seconds();
    struct schedule schedule;
    schedule_start(&schedule, plan->bots, plan->rate, wall_seconds());
    /* A machine that cannot send as fast as it was asked to still stops. */
    const double last_call = schedule.start + plan->seconds + plan->patience_seconds;
    tally->frames = tally->bytes = 0;
    while (schedule.taken < turns && tally->lost < plan->bots && !is_interrupted &&
           wall_seconds() < last_call) {
        listen_until(run, schedule_next_due(&schedule));
        const double now = wall_seconds();
        for (int i = 0; i < TURNS_AT_ONCE && schedule.taken < turns; i++) {
            const double due = schedule_next_due(&schedule);
            if (due > now) break;
            tally->latest_turn_ms = fmax(tally->latest_turn_ms, (now - due) * 1000);
            bot_take_turn(swarm, &run->bots[schedule_take(&schedule)], due);
        }
    }
    const double end = schedule.taken == turns ? schedule.start + plan->seconds : 0;
    while (swarm->awaited) listen_until(run, INFINITY);
    while (wall_seconds() < end && !is_interrupted) listen_until(run, end);
    tally->seconds = wall_seconds() - schedule.start;
    tally->own_cpu_seconds = own_cpu_seconds() - cpu_before;
    schedule_free(&schedule);
}

static void draw_hex(char *text, size_t capacity) {
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(text, capacity, bytes, (capacity - 1) / 2);
}

bool swarm_run(const struct plan *plan, const struct target *target, const struct lore *lore,
               struct tally *tally, struct error *error) {
    struct run run = {.swarm = {.links = {target, bot_on_open, bot_on_message, bot_on_loss},
                                .plan = plan,
                                .lore = lore,
                                .tally = tally,
                                .error = error},
                      .bots = memory_new(plan->bots, sizeof *run.bots)};
    struct swarm *swarm = &run.swarm;
    draw_hex(swarm->secret, sizeof swarm->secret);
    draw_hex(swarm->nickname, sizeof swarm->nickname);
    tally->bots = plan->bots;
    catch_signals();
    const bool ok = links_start(&swarm->links, plan->bots, error) && enter_all(&run);
    if (ok) play(&run);
    for (uint32_t i = 0; i < plan->bots; i++) bot_free(&run.bots[i]);
    free(run.bots);
    links_free(&swarm->links);
    other_nodes_free(&swarm->other_nodes);
    array_free(&swarm->redirected);
    buffer_free(&swarm->request);
    arena_free(&swarm->scratch);
    return ok;
}
