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
};

struct command_spec {
    struct op_spec op;
    bool (*handle)(const struct command *command, const void *arguments);
    bool when_dead; /* the dead may ask it too */
    bool is_query;  /* it changes nothing, even when it succeeds */
};

/* Ends with NULL. */
extern const struct command_spec *const game_commands[];

/* Follow it with world_advance to the present, for whatever the command made due at once. */
bool command_run(const struct command_spec *spec, const struct command *command,
                 const void *arguments);
