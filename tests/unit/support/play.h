/* A stage with a few players, on which random moves are made and counted. */
#pragma once

#include "tests/unit/support/fixtures.h"
#include "tests/unit/support/moves.h"

enum { PLAY_MOVES = 5000, PLAY_MOVES_MAX = 40000, PLAY_PLAYERS = 5 };

struct play {
    struct stage *stage;
    uint64_t seed;
    struct random choices;
    uint32_t moves;
    struct move last;
    json_t *tally; /* how often each thing happened, by name */
};

/* On the game in tests/unit/game. */
struct play play_start(uint64_t seed);
struct play play_start_in(const char *folder, uint64_t seed);
/* Takes over `content`, which has a playable class and a zone. */
struct play play_start_on(struct content *content, uint64_t seed);
void play_free(struct play *play);

struct move play_choose(struct play *play);
/* False if the move was refused. */
bool play_make(struct play *play, const struct move *move);

/* True for PLAY_MOVES, and then until each command has succeeded and been refused, and each kind of
 * event has been seen, so that no property holds only because nothing happened. Fails if that takes
 * PLAY_MOVES_MAX. */
bool play_goes_on(const struct play *play);

static inline struct world *play_world(const struct play *play) {
    return play->stage->realm.world;
}

static inline struct player *play_player(const struct play *play, const struct move *move) {
    return play->stage->players.at[move->player];
}

/* A failure names the seed and the last move. */
#define play_require(play, condition, ...) \
    do { \
        if (!(condition)) play_abort((play), memory_format(__VA_ARGS__)); \
    } while (0)
#define require_of(play, actor, condition, format, ...) \
    play_require(play, condition, "%s: " format, actor_name(actor), __VA_ARGS__)
_Noreturn void play_abort(const struct play *play, const char *message);
