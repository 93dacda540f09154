/* What a script can call: each action, and formulas. */
#pragma once

#include "game/lua/sandbox.h"

/* A lua_CFunction. */
int api_add_globals(lua_State *lua);
