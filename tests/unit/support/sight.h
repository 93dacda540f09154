/* Stealth as tests/unit/game states it, worked out from the effects and not from any flag. */
#pragma once

#include "game/world.h"

bool is_hidden_from(const struct actor *observer, const struct actor *other);
/* The character itself, or one of its units. */
bool is_own_actor(const struct actor *character, actor_id id);
