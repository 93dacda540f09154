/* The ops of a trade. */
#pragma once

#include "game/commands.h"

extern const struct command_spec trade_open_command, trade_offer_command, trade_accept_command,
    trade_cancel_command;
