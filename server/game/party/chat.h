/* Chat, and blocking a player. */
#pragma once

#include "game/abroad/tidings.h"
#include "game/commands.h"

enum { BLOCKED_MAX = 200 };

extern const struct command_spec chat_command, chat_block_command, chat_unblock_command;

bool actor_has_blocked(const struct actor *actor, actor_id other);
/* A whisper, or party chat, from another node. */
void chat_hear(struct world *world, const struct actor *listener, const struct tiding *tiding);
