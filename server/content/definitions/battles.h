/* Turn-based battles. */
#pragma once

#include "content/definitions/zones.h"

enum { BATTLE_CELLS_MAX = 4096, COMBATANTS_MAX = 64 };

enum turn_order { ORDER_SPEED, ORDER_INITIATIVE, ORDER_CHARGE };
enum silence_policy { SILENCE_PASSES, SILENCE_IS_PLAYED };
enum desertion_policy { DESERTION_VOIDS, DESERTION_LOSES };

struct spawn_list {
    struct spawn_def *at;
    uint32_t count;
};

struct point_list {
    struct optional_point *at;
    uint32_t count;
};

struct battle_def {
    struct definition is;
    const struct zone_def *zone;
    bool grid, diagonal, duel, party, stack, undo, auto_end;
    struct point_list places[2];
    struct spawn_list spawns[2];
    const struct formula *level, *requirement;
    enum turn_order order;
    const struct formula *speed, *actions, *moves, *skips, *flee, *revive, *xp;
    int64_t time_limit_ms, silences, max_turns, pause_ms;
    enum silence_policy silence;
    enum desertion_policy desertion;
    struct grants grants;
    struct script on_start, rewards, on_lose;
};
