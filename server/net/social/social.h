/* Joins this node's world to those of the others: it posts and reads their tidings, says which
 * nodes there are, and keeps the world's variables up with the store. With SQLite it does nothing.
 */
#pragma once

#include "net/nodes/post.h"

extern const struct letter_kind social_letters[];

void social_start(struct hub *hub);
void social_free(struct hub *hub);
/* Every TICK_MS. */
void social_tick(struct hub *hub);
/* Before a commit may start, so that tidings go in the one that holds what they tell of. */
void social_post(struct hub *hub);
