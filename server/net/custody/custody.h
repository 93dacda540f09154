/* Whole characters and accounts: renaming, deleting, exporting, importing and rolling back. */
#pragma once

#include "base/error.h"

struct hub;

bool custody_start(struct hub *hub, struct error *error);
/* Refuses a character that is being rolled back or imported. */
bool custody_check_free(const struct hub *hub, uint64_t character, struct error *error);
/* After each turn of the loop, once the vault has been pumped. */
void custody_review(struct hub *hub);
/* The server is stopping. */
void custody_stop(struct hub *hub);
/* Also if it was never started. */
void custody_free(struct hub *hub);
