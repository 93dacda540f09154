#include "load.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "tools/bench/wire.h"

enum {
    SILENCE_SECONDS_MAX = 30,
    CONNECTING_AT_ONCE = 50,
    REQUEST_BYTES = 256,
    QUOTED_BYTES_MAX = 400,
};

__attribute__((noreturn)) static void die_quoting(const char *complaint, struct span text) {
    die("%s: %.*s", complaint, text.length < QUOTED_BYTES_MAX ? (int)text.length : QUOTED_BYTES_MAX,
        text.bytes);
}

struct span span_after(struct span text, const char *part) {
    const char *found = memmem(text.bytes, text.length, part, strlen(part));
    if (!found) return (struct span){0};
    found += strlen(part);
    return (struct span){found, text.length - (size_t)(found - text.bytes)};
}

struct span frame_expect(struct frame frame, const char *part) {
    const struct span rest = span_after(frame.text, part);
    if (!rest.bytes) die_quoting(memory_format("a frame lacks %s", part), frame.text);
    return rest;
}

uint64_t span_take_number(struct span *text) {
    uint64_t number = 0;
    for (; text->length && *text->bytes >= '0' && *text->bytes <= '9'; text->length--)
        number = number * 10 + (uint64_t)(*text->bytes++ - '0');
    return number;
}

void load_ask(struct load *load, struct bot *bot, const char *members, ...) {
    char text[REQUEST_BYTES];
    int length = snprintf(text, sizeof text, "{\"id\":%" PRIu64 ",", ++bot->asked);
    va_list arguments;
    va_start(arguments, members);
    length += vsnprintf(text + length, sizeof text - (size_t)length, members, arguments);
    va_end(arguments);
    if (length >= REQUEST_BYTES) die("a request is too long: %s", text);
    text[length++] = '}';
    links_send(&load->links, &bot->link, WIRE_TEXT, (struct span){text, (size_t)length});
    load->awaited++;
}

static bool check_envelope(struct bot *bot, struct frame frame) {
    struct span seq = frame_expect(frame, "\"seq\":");
    if (span_take_number(&seq) != ++bot->seq) die_quoting("a frame was lost before", frame.text);
    struct span id = span_after(frame.text, "\"id\":");
    if (!id.bytes) return false;
    if (span_take_number(&id) != bot->answered + 1 || bot->answered == bot->asked)
        die_quoting("a reply came out of turn", frame.text);
    if (!span_after(frame.text, "\"ok\":true").bytes)
        die_quoting("a request was refused", frame.text);
    return true;
}

static void on_message(struct links *links, struct link *link, struct span text) {
    struct load *load = (struct load *)links;
    struct bot *bot = (struct bot *)link;
    struct frame frame = {.text = text};
    frame.is_reply = load->check(bot, frame);
    bot->answered += frame.is_reply;
    load->awaited -= frame.is_reply;
    if (load->listener) load->listener(load, bot, frame);
}

static void on_open(struct links *links, struct link *link) {
    (void)link;
    ((struct load *)links)->awaited--;
}

static void on_loss(struct links *links, struct link *link, const char *cause) {
    (void)link;
    struct load *load = (struct load *)links;
    if (!load->parting) die("%s", cause);
    load->parted_otherwise += !strstr(cause, load->parting);
    load->awaited--;
}

void load_settle(struct load *load, frame_listener *listener, void *context) {
    load->listener = listener;
    load->context = context;
    for (double deadline = wall_seconds() + SILENCE_SECONDS_MAX; load->awaited;) {
        if (links_poll(&load->links, load->spins ? 0 : deadline))
            deadline = wall_seconds() + SILENCE_SECONDS_MAX;
        else if (wall_seconds() > deadline) die("%" PRIu64 " frames never came", load->awaited);
    }
}

static void refuse_frame(struct load *load, struct bot *bot, struct frame frame) {
    (void)load, (void)bot;
    die_quoting("a frame came that nobody was due", frame.text);
}

void load_idle(struct load *load, double seconds) {
    load->listener = refuse_frame;
    for (const double end = wall_seconds() + seconds; wall_seconds() < end;)
        links_poll(&load->links, end);
}

void load_start(struct load *load, struct server server, uint32_t count) {
    *load = (struct load){.links = {&load->target, on_open, on_message, on_loss},
                          .server = server,
                          .target = rig_target(server.port),
                          .check = check_envelope,
                          .bots = memory_new(count, sizeof *load->bots),
                          .count = count};
    struct error error;
    if (!links_start(&load->links, count, &error)) die("%s", error.message);
}

void load_connect(struct load *load, struct bot *bot, const char *path) {
    links_close(&bot->link);
    bot->seq = 0;
    load->awaited++;
    links_open(&load->links, &bot->link, path);
}

void load_connect_all(struct load *load, struct server server) {
    load->server = server;
    load->target = rig_target(server.port);
    for (uint32_t i = 0; i < load->count; i++) {
        load_connect(load, &load->bots[i], "/");
        if (load->awaited == CONNECTING_AT_ONCE) load_settle(load, NULL, NULL);
    }
    load_settle(load, NULL, NULL);
}

void load_open(struct load *load, struct server server, uint32_t count) {
    load_start(load, server, count);
    load_connect_all(load, server);
}

void load_stop_server(struct load *load) {
    load->parting = "1012";
    load->awaited += load->count;
    kill(load->server.pid, SIGTERM);
    load_settle(load, NULL, NULL);
    load->parting = NULL;
    rig_await_exit();
}

void load_free(struct load *load) {
    for (uint32_t i = 0; i < load->count; i++) {
        links_close(&load->bots[i].link);
        free(load->bots[i].session);
    }
    links_free(&load->links);
    free(load->bots);
}

void load_close(struct load *load) {
    rig_clear();
    load_free(load);
}
