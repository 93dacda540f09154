#include "colyseus.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

#include "base/files.h"
#include "base/text.h"
#include "players.h"
#include "tools/bench/wire.h"

/* A message's first byte. */
enum { JOIN_ROOM = 10, ROOM_DATA = 13, ROOM_STATE = 14, ROOM_STATE_PATCH = 15 };
/* MessagePack. */
enum {
    PACK_ARRAY = 0x90,
    PACK_TEXT = 0xa0,
    PACK_DOUBLE = 0xcb,
    PACK_UINT8 = 0xcc,
    PACK_UINT32 = 0xce,
};
enum { MESSAGE_BYTES = 64, JOINING_AT_ONCE = 50 };

struct message {
    char bytes[MESSAGE_BYTES];
    size_t length;
};

static void pack(struct message *message, uint8_t head, uint64_t value, int bytes) {
    message->bytes[message->length++] = (char)head;
    while (bytes--) message->bytes[message->length++] = (char)(value >> (8 * bytes));
}

static void pack_text(struct message *message, const char *text) {
    pack(message, (uint8_t)(PACK_TEXT | strlen(text)), 0, 0);
    while (*text) message->bytes[message->length++] = *text++;
}

static void pack_number(struct message *message, double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    pack(message, PACK_DOUBLE, bits, sizeof bits);
}

/* A request is a list of its id and its arguments. */
static struct message begin(struct bot *bot, const char *type, uint8_t arguments) {
    struct message message = {{ROOM_DATA}, 1};
    pack_text(&message, type);
    pack(&message, (uint8_t)(PACK_ARRAY + 1 + arguments), 0, 0);
    pack(&message, PACK_UINT32, ++bot->asked, sizeof(uint32_t));
    return message;
}

static void ask(struct load *load, struct bot *bot, const struct message *message) {
    links_send(&load->links, &bot->link, WIRE_BINARY,
               (struct span){message->bytes, message->length});
    load->awaited++;
}

void colyseus_cast(struct load *load, struct bot *bot) {
    struct message message = begin(bot, "cast", 1);
    pack_text(&message, "blood_rite");
    ask(load, bot, &message);
}

static void move(struct load *load, struct bot *bot, struct point to) {
    struct message message = begin(bot, "move", 2);
    pack_number(&message, to.x);
    pack_number(&message, to.y);
    ask(load, bot, &message);
}

static void swap_hats(struct load *load, struct bot *bot) {
    struct message message = begin(bot, "equip", 1);
    bot->wears_helm = !bot->wears_helm;
    pack_text(&message, bot->wears_helm ? "helm" : "hood");
    ask(load, bot, &message);
}

const struct deeds colyseus_deeds = {colyseus_cast, move, swap_hats};

/* A reply is a message of the type "ok" that holds the request's id. */
static bool check(struct bot *bot, struct frame frame) {
    static const char reply[] = {ROOM_DATA, (char)(PACK_TEXT | 2), 'o', 'k'};
    const uint8_t *bytes = (const uint8_t *)frame.text.bytes;
    const size_t length = frame.text.length;
    if (length && (*bytes == JOIN_ROOM || *bytes == ROOM_STATE || *bytes == ROOM_STATE_PATCH))
        return false;
    if (length <= sizeof reply || memcmp(bytes, reply, sizeof reply) != 0)
        die("Colyseus sent something that was not asked for: %.*s", (int)length, bytes);
    uint64_t id = 0;
    for (size_t i = sizeof reply + (bytes[sizeof reply] >= PACK_UINT8); i < length; i++)
        id = id << 8U | bytes[i];
    if (id != bot->answered + 1) die("a reply from Colyseus came out of turn");
    return true;
}

/* A bot's tally is the names that it has been sent. */
static void hear_joining(struct load *load, struct bot *bot, struct frame frame) {
    if (*frame.text.bytes == JOIN_ROOM) {
        links_send(&load->links, &bot->link, WIRE_BINARY, (struct span){frame.text.bytes, 1});
        colyseus_cast(load, bot); /* its reply shows that the server has heard */
        load->awaited--;
    }
    for (struct span rest = frame.text; (rest = span_after(rest, "Adept ")).bytes;) bot->tally++;
}

static void take_seat(struct load *load, uint32_t index, uint32_t group) {
    const struct point post = players_post(index, group);
    char *options = memory_format("{\"index\":%u,\"group\":%u,\"x\":%g,\"y\":%g}", index,
                                  index / group, post.x, post.y);
    char *answer = rig_fetch(
        load->server.port,
        group == ALONE ? "/matchmake/joinOrCreate/echo" : "/matchmake/joinOrCreate/town", options);
    json_t *seat = json_loads(answer, 0, NULL);
    const char *process = NULL;
    const char *room = NULL;
    const char *session = NULL;
    if (json_unpack(seat, "{s{ssss}ss}", "room", "processId", &process, "roomId", &room,
                    "sessionId", &session) != 0)
        die("Colyseus gave no seat: %s", answer);
    char *path = memory_format("/%s/%s?sessionId=%s", process, room, session);
    load_connect(load, &load->bots[index], path);
    load->awaited++; /* JOIN_ROOM */
    json_decref(seat);
    free(path);
    free(answer);
    free(options);
}

/* A name comes once or, if it arrives as the player joins, in both the state and a patch. */
static void await_groups(struct load *load, uint32_t group) {
    for (uint32_t i = 0; i < load->count; i++) {
        while (load->bots[i].tally < group) links_poll(&load->links, wall_seconds() + 1);
        if (load->bots[i].tally > 2 * (uint64_t)group)
            die("Colyseus sent a player %" PRIu64 " names, for a group of %u", load->bots[i].tally,
                group);
    }
}

void colyseus_open(const struct rig *rig, struct load *load, uint32_t players, uint32_t group,
                   char versions[NOTE_BYTES]) {
    char *script = files_join(rig->colyseus, "server.js");
    struct server server = {0};
    char *line = rig_start_command(
        rig, (const char *const[]){"env", "NODE_ENV=production", "node", script, NULL},
        &server.pid);
    char *rest = NULL;
    server.port = (uint16_t)strtoul(line, &rest, 10);
    if (!server.port) die("Colyseus did not say that it is ready, but: %s", line);
    snprintf(versions, NOTE_BYTES, "%s", text_trim(rest));
    free(line);
    free(script);

    load_start(load, server, players);
    load->check = check;
    for (uint32_t i = 0; i < players; i++) {
        take_seat(load, i, group);
        if ((i + 1) % JOINING_AT_ONCE == 0) load_settle(load, hear_joining, NULL);
    }
    load_settle(load, hear_joining, NULL);
    if (group != ALONE) await_groups(load, group);
}
