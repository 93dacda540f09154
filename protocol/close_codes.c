#include "protocol/close_codes.h"

const struct close_spec close_specs[] = {
    {1007, "not_utf8", "A text frame was not UTF-8."},
    {1009, "too_big", "A message was over 64 KiB."},
    {1012, "restarting", "The server is restarting."},
    {1013, "try_later", "The server is full or cannot save, or the client reads too slowly."},
    {4001, "entered_elsewhere", "The account entered the world from another connection.",
     .is_final = true},
    {4002, "kicked", "The player was kicked or banned.", .is_final = true},
    {4003, "too_old", "The client's build is too old.", .is_final = true},
    {4004, "redirected", "The character moved to another node, which a `redirect` event named."},
    {0},
};
