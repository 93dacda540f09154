#include "bags.h"

#include <inttypes.h>

#include "players.h"

enum {
    PLAYERS_A_SIDE = 50,
    TURNS = 10,
    FREE_CELL = 1000, /* so is the next, in either bag */
};

enum side { SIDE_FEW, SIDE_MANY, SIDE_COUNT };

static const char *const classes[SIDE_COUNT] = {"pedlar", "hoarder"};

struct moving {
    struct load load;
    uint64_t waves[SIDE_COUNT];
};

/* A bot's tally is the id of the item that it moves. */
static void note_item(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    struct span id = span_after(frame.text, "\"items\":{\"");
    if (id.bytes) bot->tally = span_take_number(&id);
}

static void enter(struct load *load, uint32_t index) {
    struct bot *bot = &load->bots[index];
    load_ask(load, bot, "\"op\":\"auth.guest\",\"device\":\"benchmark-device-%u\"", index);
    load_ask(load, bot, "\"op\":\"character.create\",\"name\":\"Porter %u\",\"class\":\"%s\"",
             index, classes[index / PLAYERS_A_SIDE]);
    load_settle(load, players_note_identity, NULL);
    load_ask(load, bot, "\"op\":\"character.enter\",\"character\":\"%" PRIu64 "\"", bot->character);
    load_settle(load, note_item, NULL);
}

static void hear_move(struct load *load, struct bot *bot, struct frame frame) {
    (void)load;
    (void)bot;
    if (!frame.is_reply) die("a frame came that nobody was due");
    frame_expect(frame, "\"cell\":");
}

static void all_move(struct moving *moving, enum side side) {
    const uint64_t cell = FREE_CELL + moving->waves[side]++ % 2;
    for (uint32_t i = 0; i < PLAYERS_A_SIDE; i++) {
        struct bot *bot = &moving->load.bots[side * PLAYERS_A_SIDE + i];
        load_ask(&moving->load, bot,
                 "\"op\":\"item.move\",\"item\":\"%" PRIu64 "\",\"cell\":%" PRIu64, bot->tally,
                 cell);
    }
    load_settle(&moving->load, hear_move, NULL);
}

/* Returns the server's CPU time. */
static double move_for(struct moving *moving, enum side side, double seconds) {
    const double before = server_cpu_seconds(moving->load.server);
    const double end = wall_seconds() + seconds;
    do all_move(moving, side);
    while (wall_seconds() < end);
    return server_cpu_seconds(moving->load.server) - before;
}

/* The sides take turns on one server, so that a bad moment on the machine falls on both. */
struct sample bags_move_cost(const struct rig *rig, double seconds) {
    struct moving moving = {0};
    struct load *load = &moving.load;
    load_open(load, rig_start_questd(rig), SIDE_COUNT * PLAYERS_A_SIDE);
    for (uint32_t i = 0; i < load->count; i++) enter(load, i);
    for (uint32_t i = 0; i < load->count; i++) load_ask(load, &load->bots[i], "\"op\":\"ping\"");
    load_settle(load, NULL, NULL);

    double spent[SIDE_COUNT] = {0};
    for (int turn = 0; turn < TURNS; turn++) {
        for (enum side side = 0; side < SIDE_COUNT; side++)
            spent[side] += move_for(&moving, side, seconds / TURNS);
    }
    load_close(load);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        spent[side] *= 1e6 / (double)(moving.waves[side] * PLAYERS_A_SIDE);
    return (struct sample){.questd = spent[SIDE_MANY], .floor = spent[SIDE_FEW]};
}
