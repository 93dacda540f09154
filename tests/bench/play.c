#include "play.h"

#include "players.h"

enum { DURABLE_ONE_IN = 10, WALK_SPAN = 10 };

static void cast(struct load *load, struct bot *bot) {
    load_ask(load, bot, "\"op\":\"cast\",\"ability\":\"blood_rite\"");
}

static void move(struct load *load, struct bot *bot, struct point to) {
    load_ask(load, bot, "\"op\":\"move\",\"to\":[%.2f,%.2f]", to.x, to.y);
}

const struct deeds questd_deeds = {cast, move, players_swap_hats};

/* A bot's tally is the replies that it has had. */
static void hear(struct load *load, struct bot *bot, struct frame frame) {
    struct play *play = load->context;
    struct traffic_count *count = frame.is_reply ? &play->replies : &play->news;
    count->frames++;
    count->bytes += frame.text.length;
    if (!frame.is_reply) return;
    const double due = schedule_due(&play->schedule, (uint32_t)(bot - load->bots), bot->tally++);
    latencies_add(&play->waits, wall_seconds() - due);
}

void play_start(struct play *play, struct load *load, const struct deeds *deeds, uint32_t group) {
    *play = (struct play){.load = load, .deeds = deeds, .group = group, .random = {1}};
    for (uint32_t i = 0; i < load->count; i++) load->bots[i].tally = 0;
    load->listener = hear;
    load->context = play;
    schedule_start(&play->schedule, load->count, 1, wall_seconds());
}

static void take_turn(struct play *play) {
    const uint32_t index = schedule_take(&play->schedule);
    struct bot *bot = &play->load->bots[index];
    struct point to = players_post(index, play->group);
    to.x += (random_fraction(&play->random) - 0.5) * WALK_SPAN;
    to.y += (random_fraction(&play->random) - 0.5) * WALK_SPAN;
    if (!random_below(&play->random, DURABLE_ONE_IN)) play->deeds->swap_hats(play->load, bot);
    else if (random_below(&play->random, 2)) play->deeds->cast(play->load, bot);
    else play->deeds->move(play->load, bot, to);
}

void play_on(struct play *play, double seconds) {
    const double end = schedule_next_due(&play->schedule) + seconds;
    while (schedule_next_due(&play->schedule) < end) {
        links_poll(&play->load->links, schedule_next_due(&play->schedule));
        const double until = fmin(wall_seconds(), end);
        while (schedule_next_due(&play->schedule) < until) take_turn(play);
    }
}

void play_finish(struct play *play) {
    load_settle(play->load, hear, play);
    play->load->listener = NULL;
    schedule_free(&play->schedule);
}
