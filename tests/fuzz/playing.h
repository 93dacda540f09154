/* Worlds for the targets to play in. */
#pragma once

#include "tests/fuzz/target.h"
#include "tests/unit/support/moves.h"

/* The game in tests/unit/game, which has one of everything. Loaded once. */
const struct content *rich_game(void);

/* It keeps nothing, which spares the cost of making a database. */
struct store *open_forgetful_store(void);

struct setting {
    const struct content *content;
    uint32_t players; /* up to 3, of each playable class in turn */
    uint64_t ids_used;
    int64_t journal_bytes;
};

/* On a forgetful store. Close it with stage_close. */
void playing_open(struct stage *stage, struct setting setting);
/* Adds a player whose client keeps no copy, but insists that each frame is JSON. */
struct player *playing_enter(struct stage *stage, struct character *character);

/* A request, as net/dispatch takes it. True if it was done. The reply must be JSON. */
bool playing_request(struct stage *stage, struct player *player, struct span text);
/* A list of actions, as an operator sends it. */
bool playing_actions(struct stage *stage, struct player *player, struct span text);
void playing_wait(struct stage *stage, int64_t duration_ms);

/* One move of the property tests' random player: a request, actions or a wait. Its `text` is what
 * was sent. True if it was done. */
bool playing_at_random(struct stage *stage, struct random *random, struct move *move);

/* The invariants of the property tests. */
void insist_on_sound_world(struct stage *stage);
