/* The random player's requests: every op, with arguments that often fit. */
#pragma once

#include "tests/unit/support/chooser.h"

void choose_request(struct chooser *chooser);
