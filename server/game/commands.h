/* What a player can ask of the game. A command checks everything, then changes: one that is refused
 * has changed nothing. */
#pragma once

#include "content/op.h"
#include "game/world.h"

struct command {
    struct world *world;
    struct actor *actor;
    struct buffer *result; /* members of the reply's `result` */
    struct error *error;
    actor_id unit; /* of the character's roster, to do it in its place; or 0 */
};

/* A query can always be asked. */
enum battle_use {
    BATTLE_NEVER,
    BATTLE_ANY_TIME,
    BATTLE_DEED, /* a fighter does it, in the world, when the battle waits for its player */
};

struct command_spec {
    struct op_spec op;
    bool (*handle)(const struct command *command, const void *arguments);
    enum battle_use in_battle;
    bool when_dead; /* the dead may ask it too */
    bool is_query;  /* it changes nothing, even when it succeeds */
};

/* Ends with NULL. */
extern const struct command_spec *const game_commands[];

/* Follow it with world_advance to the present, for whatever the command made due at once. */
bool command_run(const struct command_spec *spec, const struct command *command,
                 const void *arguments);
