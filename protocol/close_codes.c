#include "protocol/close_codes.h"

const struct close_spec close_specs[] = {
    {CLOSE_NOT_UTF8, "not_utf8", "A text frame was not UTF-8."},
    {CLOSE_LOGIN_OVERDUE, "login_overdue", "The client did not log in in time."},
    {CLOSE_TOO_BIG, "too_big", "A message was over 64 KiB."},
    {CLOSE_RESTARTING, "restarting", "The server is restarting."},
    {CLOSE_TRY_LATER, "try_later",
     "The server is full or cannot save, or the client reads too slowly."},
    {CLOSE_ENTERED_ELSEWHERE, "entered_elsewhere",
     "The account entered the world from another connection.", .is_final = true},
    {CLOSE_KICKED, "kicked",
     "The player was kicked or banned, its sessions were revoked, its account or character was "
     "deleted, or its character was restored.",
     .is_final = true},
    {CLOSE_TOO_OLD, "too_old", "The client's build is too old.", .is_final = true},
    {CLOSE_REDIRECTED, "redirected",
     "The character moved to another node, which a `redirect` event named."},
    {0},
};
