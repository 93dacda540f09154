#include "players.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    ARRIVING_AT_ONCE = 50,
    SPACING = 100, /* further than anyone sees */
    ROW_LENGTH = 50,
    REQUEST_BYTES = 128,
};

__attribute__((format(printf, 3, 4))) static void ask(struct load *load, uint32_t index,
                                                      const char *format, ...) {
    char members[REQUEST_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(members, sizeof members, format, arguments);
    va_end(arguments);
    load_ask(load, &load->bots[index], members);
}

static void note_character(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    struct span id = span_after(frame.text, "\"character\":\"");
    if (id.bytes) bot->character = span_take_number(&id);
}

static void enter_some(struct load *load, uint32_t first, uint32_t end, enum placing placing) {
    for (uint32_t i = first; i < end; i++) {
        ask(load, i, "\"op\":\"auth.guest\",\"device\":\"benchmark-device-%u\"", i);
        ask(load, i, "\"op\":\"character.create\",\"name\":\"Adept %u\"", i);
    }
    load_settle(load, note_character, NULL);
    for (uint32_t i = first; i < end; i++) {
        ask(load, i, "\"op\":\"character.enter\",\"character\":\"%" PRIu64 "\"",
            load->bots[i].character);
        if (placing == PLACED_APART)
            ask(load, i, "\"op\":\"cast\",\"ability\":\"blink\",\"pos\":[%u,%u]",
                SPACING * (1 + i % ROW_LENGTH), SPACING * (1 + i / ROW_LENGTH));
        /* Last, because a durable change takes the new position to disk with it. */
        ask(load, i, "\"op\":\"equip\",\"item\":\"hood\"");
    }
    load_settle(load, NULL, NULL);
}

void players_enter(struct load *load, enum placing placing) {
    for (uint32_t first = 0; first < load->count; first += ARRIVING_AT_ONCE) {
        const uint32_t end = first + ARRIVING_AT_ONCE;
        enter_some(load, first, end < load->count ? end : load->count, placing);
    }
    /* A reply brings all that is pending, so nothing from the arrivals comes later. */
    for (uint32_t i = 0; i < load->count; i++) ask(load, i, "\"op\":\"ping\"");
    load_settle(load, NULL, NULL);
}

void players_follow_first(struct load *load) {
    for (uint32_t i = 1; i < load->count; i++)
        ask(load, i, "\"op\":\"subscribe\",\"actor\":\"%" PRIu64 "\"", load->bots[0].character);
    load_settle(load, NULL, NULL);
}

static void count_actors(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    for (struct span rest = frame.text; (rest = span_after(rest, "\"name\":\"Adept ")).bytes;)
        bot->tally++;
}

void players_expect_in_view(struct load *load, uint32_t others) {
    for (uint32_t i = 0; i < load->count; i++) {
        load->bots[i].tally = 0;
        ask(load, i, "\"op\":\"resync\"");
    }
    load_settle(load, count_actors, NULL);
    for (uint32_t i = 0; i < load->count; i++) {
        if (load->bots[i].tally != others + 1)
            die("a player sees %" PRIu64 " actors, and should see itself and %u others",
                load->bots[i].tally, others);
    }
}
