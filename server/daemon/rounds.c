#include "daemon/rounds.h"

enum { SLICE_NS = 1000000, VIEWERS_AT_ONCE = 8, PAUSE_PER_SLICE = 4 };

/* Returns whether the round has ended. */
static bool take_slice(struct rounds *rounds, uint64_t end_ns) {
    struct views *views = &rounds->hub->realm.views;
    do {
        views_continue_round(views, VIEWERS_AT_ONCE);
        rounds->paused_ns = uv_hrtime();
    } while (views->round.is_on && rounds->paused_ns < end_ns);
    if (views->round.is_on) return false;
    metrics_note_round(rounds->hub, rounds->began_ms);
    return true;
}

/* A slice grows with the pause before it, or a flood of requests would starve the round. It stays
 * well below it, since more requests gather during a long slice, and make the next pause longer. */
static void on_turn(uv_idle_t *turn) {
    struct rounds *rounds = (struct rounds *)turn;
    const uint64_t now_ns = uv_hrtime();
    const uint64_t share_ns = (now_ns - rounds->paused_ns) / PAUSE_PER_SLICE;
    if (!take_slice(rounds, now_ns + (share_ns > SLICE_NS ? share_ns : SLICE_NS))) return;
    uv_idle_stop(turn);
    if (rounds->is_owed) rounds_tick(rounds);
}

void rounds_tick(struct rounds *rounds) {
    rounds->is_owed = uv_is_active((uv_handle_t *)&rounds->turn);
    if (rounds->is_owed) return;
    rounds->began_ms = hub_clock_ms(rounds->hub);
    views_start_round(&rounds->hub->realm.views);
    if (!take_slice(rounds, uv_hrtime() + SLICE_NS)) uv_idle_start(&rounds->turn, on_turn);
}
