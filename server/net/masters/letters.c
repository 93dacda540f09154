#include "net/masters/letters.h"

const struct letter_kind master_letters[] = {
    {LETTER_ADMIN_CALL, forwarding_read},
    {LETTER_BROADCAST, notice_read_broadcast},
    {LETTER_DECREES, decrees_read_letter},
    {LETTER_EXPEL, sanctions_read_expulsion},
    {LETTER_LOCATE, lookup_read_locate},
    {LETTER_PLAYERS, lookup_read_players},
    {0},
};
