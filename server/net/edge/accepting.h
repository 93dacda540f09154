/* Takes sockets from a listener for as long as there is room. Without room they wait in the
 * kernel's queue, where they cost the server nothing. */
#pragma once

#include "net/edge/listeners.h"

/* Also after it has paused. */
bool accepting_start(struct listener *listener);
