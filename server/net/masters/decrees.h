/* Keeps the account 0's grants, controls and request keys the same on each node. */
#pragma once

#include "net/admin.h"

/* Takes in what other nodes have committed, and goes on with `next` if the game still runs;
 * otherwise the call fails. With SQLite it goes on at once. */
void decrees_refresh(struct admin_call *call, void (*next)(struct admin_call *call));
/* After a decree_put, and before the call is finished. Its reply waits until each node that answers
 * has the decree. */
void decrees_publish(struct admin_call *call);
/* Every TICK_MS: reads them again if one may have been missed. */
void decrees_tick(struct hub *hub);
