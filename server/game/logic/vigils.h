/* Waiting for the first of several transitions, for graphs and for `await`. */
#pragma once

#include "game/logic/runtime.h"

/* The one whose event has come, else the first that needs none and can be taken now. If there is
 * none, sets the act's wait, for `longest_ms` at most, and returns NULL. */
const struct transition *vigil_keep(struct act *act, struct transitions transitions,
                                    int64_t since_ms, int64_t longest_ms);
