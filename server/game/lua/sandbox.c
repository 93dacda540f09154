/* Lua's instruction hook does not run inside its C library, so what could work there without end is
 * left out (patterns, string.rep, table.move, metatables) or is charged by its size. So is what
 * could catch the budget's error (pcall, coroutines), or tell an address (next, %p). */
#include "game/lua/sandbox.h"

#include <lauxlib.h>
#include <lualib.h>

#include "base/text.h"

enum {
    HOOK_INSTRUCTIONS = 100,
    BYTES_PER_WORK = 1024,
    LIST_LENGTH_MAX = 65536,
    STRING_HEADER_BYTES = 32,
    OPENING_WORK = 200
};

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    struct sandbox *sandbox = context;
    const size_t held = block ? old_size : 0;
    if (!size) {
        free(block);
        sandbox->bytes -= held;
        return NULL;
    }
    const bool is_string = !block && old_size == LUA_TSTRING;
    if (size > held) {
        /* A refusal makes Lua collect all its garbage, which is the dearest thing that it does. */
        const bool fits = sandbox->bytes - held + size <= LUA_MEMORY_BYTES_MAX &&
                          !(is_string && size > LUA_STRING_BYTES_MAX + STRING_HEADER_BYTES);
        sandbox->act->scene.world->work_left -=
            (int64_t)((fits ? size : sandbox->bytes) / BYTES_PER_WORK);
        if (!fits) return NULL;
    }
    sandbox->bytes += size - held;
    return memory_resize(block, size);
}

void sandbox_charge(lua_State *lua, int64_t work) {
    if ((sandbox_of(lua)->act->scene.world->work_left -= work) <= 0)
        luaL_error(lua, "it has used up its instructions; is there a loop with no wait?");
}

static void count_instructions(lua_State *lua, lua_Debug *where) {
    (void)where;
    sandbox_charge(lua, HOOK_INSTRUCTIONS / LUA_INSTRUCTIONS_PER_WORK);
}

static int call_original(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

static int charge_by_length(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    const lua_Unsigned length = lua_rawlen(lua, 1);
    luaL_argcheck(lua, length <= LIST_LENGTH_MAX, 1, "the list is too long");
    sandbox_charge(lua, (int64_t)length / LUA_INSTRUCTIONS_PER_WORK / 4);
    call_original(lua);
    sandbox_charge(lua, lua_gettop(lua) / LUA_INSTRUCTIONS_PER_WORK);
    return lua_gettop(lua);
}

/* table.insert(list, value) and table.remove(list) move nothing. */
static int charge_insert(lua_State *lua) {
    return lua_gettop(lua) == 2 ? call_original(lua) : charge_by_length(lua);
}

static int charge_remove(lua_State *lua) {
    return lua_gettop(lua) == 1 ? call_original(lua) : charge_by_length(lua);
}

static int refuse_addresses(lua_State *lua) {
    for (int i = 1; i <= lua_gettop(lua); i++)
        luaL_argcheck(lua, lua_type(lua, i) <= LUA_TSTRING, i, "a table or a function has no text");
    for (const char *at =
             lua_type(lua, 1) == LUA_TSTRING && lua_gettop(lua) > 1 ? lua_tostring(lua, 1) : "";
         (at = strchr(at, '%')) && at[1]; at += 2)
        luaL_argcheck(lua, at[1 + strspn(at + 1, "-0123456789")] != 'p', 1,
                      "there are no addresses");
    return call_original(lua);
}

/* Numbers, then text, then false and true. The keys are at the two indexes. */
static bool comes_before(lua_State *lua, int a, int b) {
    static const int ranks[LUA_NUMTYPES] = {
        [LUA_TNUMBER] = 1, [LUA_TSTRING] = 2, [LUA_TBOOLEAN] = 3};
    const int type = lua_type(lua, a);
    if (type != lua_type(lua, b)) return ranks[type] < ranks[lua_type(lua, b)];
    return type == LUA_TBOOLEAN ? lua_toboolean(lua, a) < lua_toboolean(lua, b)
                                : lua_compare(lua, a, b, LUA_OPLT);
}

static int compare_keys(lua_State *lua) {
    lua_pushboolean(lua, comes_before(lua, 1, 2));
    return 1;
}

static int compare_values(lua_State *lua) {
    lua_pushboolean(lua, lua_compare(lua, 1, 2, LUA_OPLT));
    return 1;
}

/* A stable insertion sort of the list at index 1, by the function at index 2. Lua's own picks its
 * pivots by the clock. */
static int sort_list(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    if (lua_isnil(lua, 2)) {
        lua_pushcfunction(lua, compare_values);
        lua_replace(lua, 2);
    }
    const lua_Integer length = (lua_Integer)lua_rawlen(lua, 1);
    for (lua_Integer next = 2; next <= length; next++) {
        lua_Integer low = 1;
        lua_rawgeti(lua, 1, next);
        for (lua_Integer high = next; low < high; lua_pop(lua, 1)) {
            const lua_Integer middle = (low + high) / 2;
            lua_pushvalue(lua, 2);
            lua_pushvalue(lua, 3);
            lua_rawgeti(lua, 1, middle);
            lua_call(lua, 2, 1);
            if (lua_toboolean(lua, -1)) high = middle;
            else low = middle + 1;
        }
        sandbox_charge(lua, 1 + (next - low) / LUA_INSTRUCTIONS_PER_WORK / 4);
        for (lua_Integer at = next; at > low; at--) {
            lua_rawgeti(lua, 1, at - 1);
            lua_rawseti(lua, 1, at);
        }
        lua_rawseti(lua, 1, low);
    }
    return 0;
}

/* Its upvalues are the table, its sorted keys, and how many are done. */
static int next_pair(lua_State *lua) {
    for (lua_Integer at = lua_tointeger(lua, lua_upvalueindex(3)) + 1;
         lua_rawgeti(lua, lua_upvalueindex(2), at) != LUA_TNIL; at++) {
        lua_pushinteger(lua, at);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return 2;
        lua_pop(lua, 2);
    }
    return 0;
}

static int sorted_pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_pop(lua, 1);
        luaL_argcheck(lua, lua_type(lua, -1) <= LUA_TSTRING, 1,
                      "its keys must be numbers, text or booleans, to have an order");
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, 2, ++count);
    }
    /* Charged by the count, because the comparisons depend on an order that differs from run to
     * run. */
    int64_t *work_left = &sandbox_of(lua)->act->scene.world->work_left;
    sandbox_charge(lua, count + count * count / LUA_INSTRUCTIONS_PER_WORK / 16);
    const int64_t charged = *work_left;
    *work_left = INT32_MAX;
    lua_pushcfunction(lua, sort_list);
    lua_pushvalue(lua, 2);
    lua_pushcfunction(lua, compare_keys);
    const int status = lua_pcall(lua, 2, 0, 0);
    *work_left = charged;
    if (status != LUA_OK) return lua_error(lua);
    lua_settop(lua, 2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}

static int draw(lua_State *lua) {
    struct random *random = sandbox_of(lua)->act->scene.random;
    const int count = lua_gettop(lua);
    if (!count) {
        lua_pushnumber(lua, random_fraction(random));
        return 1;
    }
    const lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    const lua_Integer high = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    const uint64_t width = (uint64_t)high - (uint64_t)low;
    luaL_argcheck(lua, low <= high, count, "the interval is empty");
    luaL_argcheck(lua, width < UINT64_MAX, count, "the interval is too wide");
    const uint64_t drawn = (uint64_t)low + random_below(random, width + 1);
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

struct kept {
    const char *name;
    lua_CFunction wrapper; /* gets the original as its upvalue; NULL keeps that as it is */
};

/* Copies those members of the table on top into the one below it, and pops the first. */
static void keep(lua_State *lua, const struct kept *members) {
    for (; members->name; members++) {
        lua_getfield(lua, -1, members->name);
        if (members->wrapper) lua_pushcclosure(lua, members->wrapper, 1);
        lua_setfield(lua, -3, members->name);
    }
    lua_pop(lua, 1);
}

static void add_library(lua_State *lua, const char *name, lua_CFunction open,
                        const struct kept *members) {
    lua_newtable(lua);
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    keep(lua, members);
    lua_setglobal(lua, name);
}

#define KEPT(...) ((const struct kept[]){__VA_ARGS__, {0}})

static void add_libraries(lua_State *lua) {
    lua_newtable(lua);
    lua_pushcfunction(lua, luaopen_base);
    lua_call(lua, 0, 1);
    keep(lua, KEPT({"assert"}, {"error"}, {"ipairs"}, {"pairs", sorted_pairs}, {"select"},
                   {"tonumber"}, {"tostring", refuse_addresses}, {"type"}));
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    add_library(lua, "math", luaopen_math,
                KEPT({"abs"}, {"acos"}, {"asin"}, {"atan"}, {"ceil"}, {"cos"}, {"deg"}, {"exp"},
                     {"floor"}, {"fmod"}, {"huge"}, {"log"}, {"max"}, {"min"}, {"modf"}, {"pi"},
                     {"rad"}, {"random", draw}, {"sin"}, {"sqrt"}, {"tan"}, {"tointeger"},
                     {"type"}));
    add_library(lua, "table", luaopen_table,
                KEPT({"concat", charge_by_length}, {"insert", charge_insert},
                     {"remove", charge_remove}, {"sort", sort_list}, {"unpack", charge_by_length}));
    add_library(lua, "string", luaopen_string,
                KEPT({"format", refuse_addresses}, {"len"}, {"lower"}, {"sub"}, {"upper"}));
    /* Opening that library has made all of it the methods of text. */
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_getglobal(lua, "string");
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 2);
}

static int furnish(lua_State *lua) {
    struct sandbox *sandbox = sandbox_of(lua);
    add_libraries(lua);
    lua_call(lua, 0, 0);
    sandbox->thread = lua_newthread(lua);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    if (luaL_loadbufferx(lua, sandbox->file->code.bytes, sandbox->file->code.length, "=", "b") !=
        LUA_OK)
        lua_error(lua);
    lua_xmove(lua, sandbox->thread, 1);
    lua_sethook(sandbox->thread, count_instructions, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
    return 0;
}

bool sandbox_open(struct sandbox *sandbox, lua_CFunction add_globals) {
    sandbox->main = lua_newstate(allocate, sandbox);
    *(struct sandbox **)lua_getextraspace(sandbox->main) = sandbox;
    lua_pushcfunction(sandbox->main, furnish);
    lua_pushcfunction(sandbox->main, add_globals);
    sandbox->act->scene.world->work_left -= OPENING_WORK;
    return lua_pcall(sandbox->main, 1, 0, 0) == LUA_OK;
}

void sandbox_close(struct sandbox *sandbox) {
    lua_close(sandbox->main);
    snippet_release(sandbox->pending);
}
