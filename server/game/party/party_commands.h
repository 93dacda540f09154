/* Forming and leaving parties. */
#pragma once

#include "game/commands.h"

extern const struct command_spec party_invite_command, party_accept_command, party_decline_command,
    party_leave_command, party_kick_command, party_promote_command;
