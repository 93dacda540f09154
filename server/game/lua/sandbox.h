/* A Lua state that can only compute. Each run of a script has one of its own, so nothing that a
 * script does, or fails to do, reaches another. */
#pragma once

#include <lua.h>

#include "content/snippet.h"
#include "game/logic/runtime.h"

enum {
    LUA_MEMORY_BYTES_MAX = 1 << 20,
    LUA_STRING_BYTES_MAX = 4096,
    /* A step's work, as an action is one: a million instructions use it all. */
    LUA_INSTRUCTIONS_PER_WORK = 10,
};

/* The id that a call may end with. One that is nobody's, such as 0, stands for nobody. */
struct named_target {
    bool given;
    actor_id id;
};

struct sandbox {
    lua_State *main, *thread;
    size_t bytes;
    const struct lua_file *file;
    struct act *act;         /* valid while it runs */
    struct snippet *pending; /* the action that it has yielded for */
    struct named_target pending_target;
};

static inline struct sandbox *sandbox_of(lua_State *lua) {
    return *(struct sandbox **)lua_getextraspace(lua);
}

/* With the script ready on `thread`. `add_globals` runs first. False if that does not fit the
 * budget. */
bool sandbox_open(struct sandbox *sandbox, lua_CFunction add_globals);
void sandbox_close(struct sandbox *sandbox);
/* Takes that much from the step's work, and raises an error if there is none left. */
void sandbox_charge(lua_State *lua, int64_t work);
