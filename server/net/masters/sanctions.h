/* Kicks, bans and mutes. Each is for a whole account. */
#pragma once

#include "net/hub.h"

bool sanctions_check_login(const struct hub *hub, const struct account *account,
                           struct error *error);
bool sanctions_check_chat(const struct hub *hub, const struct account *account,
                          struct error *error);
/* The members `ban` and `mute`, if they are in force. */
void sanctions_write(struct buffer *out, const struct hub *hub, const struct account *account);
/* Has other nodes close their connections to the account with 4002, after the next commit. */
void sanctions_expel_visitors(struct hub *hub, const struct account *account);
