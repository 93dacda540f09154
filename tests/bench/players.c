#include "players.h"

#include <inttypes.h>

#include "base/memory.h"

enum { ARRIVING_AT_ONCE = 50 };

void players_note_identity(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    struct span id = span_after(frame.text, "\"character\":\"");
    if (id.bytes) bot->character = span_take_number(&id);
    const struct span session = span_after(frame.text, "\"session\":\"");
    if (session.bytes)
        bot->session = memory_format("%.*s", (int)strcspn(session.bytes, "\""), session.bytes);
}

static void enter_some(struct load *load, uint32_t first, uint32_t end, uint32_t group) {
    for (uint32_t i = first; i < end; i++) {
        struct bot *bot = &load->bots[i];
        load_ask(load, bot, "\"op\":\"auth.guest\",\"device\":\"benchmark-device-%u\"", i);
        load_ask(load, bot, "\"op\":\"character.create\",\"name\":\"Adept %u\"", i);
    }
    load_settle(load, players_note_identity, NULL);
    for (uint32_t i = first; i < end; i++) {
        struct bot *bot = &load->bots[i];
        const struct point post = players_post(i, group);
        load_ask(load, bot, "\"op\":\"character.enter\",\"character\":\"%" PRIu64 "\"",
                 bot->character);
        load_ask(load, bot, "\"op\":\"cast\",\"ability\":\"blink\",\"pos\":[%g,%g]", post.x,
                 post.y);
        /* Last, because a durable change takes the new position to disk with it. */
        load_ask(load, bot, "\"op\":\"equip\",\"item\":\"hood\"");
    }
    load_settle(load, NULL, NULL);
}

void players_enter(struct load *load, uint32_t group) {
    for (uint32_t first = 0; first < load->count; first += ARRIVING_AT_ONCE) {
        const uint32_t end = first + ARRIVING_AT_ONCE;
        enter_some(load, first, end < load->count ? end : load->count, group);
    }
    /* A reply brings all that is pending, so nothing from the arrivals comes later. */
    for (uint32_t i = 0; i < load->count; i++) load_ask(load, &load->bots[i], "\"op\":\"ping\"");
    load_settle(load, NULL, NULL);
}

void players_swap_hats(struct load *load, struct bot *bot) {
    bot->wears_helm = !bot->wears_helm;
    load_ask(load, bot, "\"op\":\"equip\",\"item\":\"%s\"", bot->wears_helm ? "helm" : "hood");
}

void players_follow_first(struct load *load) {
    for (uint32_t i = 1; i < load->count; i++)
        load_ask(load, &load->bots[i], "\"op\":\"subscribe\",\"actor\":\"%" PRIu64 "\"",
                 load->bots[0].character);
    load_settle(load, NULL, NULL);
}

static void count_actors(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    if (span_after(frame.text, "\"reset\":true").bytes) bot->tally = 0;
    for (struct span rest = frame.text; (rest = span_after(rest, "\"name\":\"Adept ")).bytes;)
        bot->tally++;
}

void players_expect_in_view(struct load *load, uint32_t others) {
    for (uint32_t i = 0; i < load->count; i++) {
        load->bots[i].tally = 0;
        load_ask(load, &load->bots[i], "\"op\":\"resync\"");
    }
    load_settle(load, count_actors, NULL);
    for (uint32_t i = 0; i < load->count; i++) {
        if (load->bots[i].tally != others + 1)
            die("a player sees %" PRIu64 " actors, and should see itself and %u others",
                load->bots[i].tally, others);
    }
}
