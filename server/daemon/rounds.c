#include "daemon/rounds.h"

enum { SLICE_NS = 1000000, VIEWERS_AT_ONCE = 32, PAUSE_PER_SLICE = 4 };

static void take_slice(struct rounds *rounds, uint64_t end_ns) {
    do {
        views_continue_round(rounds->views, VIEWERS_AT_ONCE);
        rounds->paused_ns = uv_hrtime();
    } while (rounds->views->round.is_on && rounds->paused_ns < end_ns);
}

/* A slice grows with the pause before it, or a flood of requests would starve the round. It stays
 * well below it, since more requests gather during a long slice, and make the next pause longer. */
static void on_turn(uv_idle_t *turn) {
    struct rounds *rounds = (struct rounds *)turn;
    const uint64_t now_ns = uv_hrtime();
    const uint64_t share_ns = (now_ns - rounds->paused_ns) / PAUSE_PER_SLICE;
    take_slice(rounds, now_ns + (share_ns > SLICE_NS ? share_ns : SLICE_NS));
    if (rounds->views->round.is_on) return;
    uv_idle_stop(turn);
    rounds->on_end(rounds);
}

void rounds_play(struct rounds *rounds) {
    take_slice(rounds, uv_hrtime() + SLICE_NS);
    if (rounds->views->round.is_on) uv_idle_start(&rounds->turn, on_turn);
}
