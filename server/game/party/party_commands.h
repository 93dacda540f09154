/* Forming and leaving parties. */
#pragma once

#include "game/abroad/tidings.h"
#include "game/commands.h"

extern const struct command_spec party_invite_command, party_accept_command, party_decline_command,
    party_leave_command, party_kick_command, party_promote_command;

/* What another player, on any node, has asked about a party. It is checked again here. */
void party_hear(struct world *world, struct actor *actor, const struct tiding *tiding);
