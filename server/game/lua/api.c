/* A script's call becomes the JSON that content would have, and is read and run the same way. Lua's
 * errors jump, so nothing that needs freeing is held across a call that may raise one. */
#include "game/lua/api.h"

#include <lauxlib.h>

#include "base/number.h"
#include "base/text.h"
#include "game/actions/catalog.h"
#include "game/scene.h"

enum { TABLE_DEPTH_MAX = 24, VALUES_MAX = 4096, COMPILE_WORK = 10 };

static json_t *to_json(lua_State *lua, int depth, int *budget);

static json_t *table_to_json(lua_State *lua, int depth, int *budget) {
    const bool is_list = lua_rawlen(lua, -1) > 0;
    json_t *result = is_list ? json_array() : json_object();
    bool ok = true;
    for (lua_Integer i = 1; ok && is_list && i <= (lua_Integer)lua_rawlen(lua, -1); i++) {
        lua_rawgeti(lua, -1, i);
        ok = json_array_append_new(result, to_json(lua, depth + 1, budget)) == 0;
        lua_pop(lua, 1);
    }
    for (lua_pushnil(lua); ok && !is_list && lua_next(lua, -2); lua_pop(lua, 1))
        ok = lua_type(lua, -2) == LUA_TSTRING &&
             json_object_set_new(result, lua_tostring(lua, -2), to_json(lua, depth + 1, budget)) ==
                 0;
    if (is_list || !ok) lua_pop(lua, 1);
    if (ok) return result;
    json_decref(result);
    return NULL;
}

/* Of the value on top, which it leaves there. NULL if JSON has no such value. It raises no error.
 */
static json_t *to_json(lua_State *lua, int depth, int *budget) {
    if (depth > TABLE_DEPTH_MAX || --*budget < 0 || !lua_checkstack(lua, 4)) return NULL;
    switch (lua_type(lua, -1)) {
    case LUA_TBOOLEAN: return json_boolean(lua_toboolean(lua, -1));
    case LUA_TNUMBER: return json_real(lua_tonumber(lua, -1));
    case LUA_TSTRING: return json_string(lua_tostring(lua, -1));
    case LUA_TTABLE: return table_to_json(lua, depth, budget);
    default: return NULL;
    }
}

/* Takes over `value`. Its keys are sorted first, because Lua's order differs from run to run. */
static struct snippet *compile(lua_State *lua, json_t *value, bool is_formula) {
    const struct scene *scene = &sandbox_of(lua)->act->scene;
    struct buffer text = {0};
    write_canonical(&text, NULL, value);
    json_decref(value);
    value = json_loadb(text.bytes, text.length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    scene->world->work_left -= COMPILE_WORK + (int64_t)text.length / 16;
    buffer_free(&text);
    struct error error;
    struct snippet *snippet = snippet_of_call(scene->content, value, is_formula,
                                              scene->call ? scene->call->def : NULL, &error);
    json_decref(value);
    if (!snippet) luaL_error(lua, "%s", error.message);
    return snippet;
}

/* A nil that is passed is nobody too: find{...}[1] must not fall back on the usual target. */
static struct named_target optional_actor(lua_State *lua, int index) {
    return (struct named_target){!lua_isnone(lua, index), (actor_id)luaL_optinteger(lua, index, 0)};
}

static int yield_action(lua_State *lua, const char *name, bool is_search) {
    struct sandbox *sandbox = sandbox_of(lua);
    const struct named_target target = optional_actor(lua, 2);
    if (!lua_isyieldable(lua)) luaL_error(lua, "an action cannot run inside a comparison");
    lua_settop(lua, 1);
    if (!lua_isnil(lua, 1)) luaL_checktype(lua, 1, LUA_TTABLE);
    int budget = VALUES_MAX;
    json_t *action = lua_isnil(lua, 1) ? json_object() : to_json(lua, 0, &budget);
    if (!json_is_object(action)) {
        json_decref(action);
        luaL_argerror(lua, 1,
                      "expected a table of named fields, which are finite numbers, text, booleans "
                      "or such tables");
    }
    json_object_set_new(action, "do", json_string(name));
    if (is_search) json_object_set_new(action, "actions", json_array());
    sandbox->pending = compile(lua, action, false);
    sandbox->pending_target = target;
    return is_search ? 0 : lua_yield(lua, 0);
}

static int call_action(lua_State *lua) {
    return yield_action(lua, lua_tostring(lua, lua_upvalueindex(1)), false);
}

static int call_wait(lua_State *lua) {
    luaL_checkany(lua, 1);
    if (lua_istable(lua, 1)) return yield_action(lua, "wait", false);
    lua_newtable(lua);
    lua_pushvalue(lua, 1);
    lua_setfield(lua, -2, "seconds");
    lua_replace(lua, 1);
    return yield_action(lua, "wait", false);
}

static struct scene scene_for(const struct act *act, struct named_target target) {
    struct scene scene = act->scene;
    if (target.given)
        scene.roles[ROLE_TARGET] = participant_by_id(scene.world, act_holder(act), target.id);
    return scene;
}

static void push_number(lua_State *lua, double number) {
    lua_Integer whole = 0;
    if (number == floor(number) && lua_numbertointeger(number, &whole)) lua_pushinteger(lua, whole);
    else lua_pushnumber(lua, number);
}

static double evaluate(lua_State *lua) {
    const struct named_target target = optional_actor(lua, 2);
    json_t *text = json_string(luaL_checkstring(lua, 1));
    luaL_argcheck(lua, text, 1, "it is not UTF-8");
    struct snippet *snippet = compile(lua, text, true);
    const struct scene scene = scene_for(sandbox_of(lua)->act, target);
    const double value = formula_value(snippet->formula, &scene);
    const int64_t work = snippet->formula->cost / LUA_INSTRUCTIONS_PER_WORK;
    snippet_release(snippet);
    sandbox_charge(lua, work);
    return value;
}

static int call_value(lua_State *lua) {
    push_number(lua, evaluate(lua));
    return 1;
}

static int call_holds(lua_State *lua) {
    lua_pushboolean(lua, number_compare(evaluate(lua), 0) != 0);
    return 1;
}

static int list_ids(lua_State *lua) {
    const struct finds *finds = lua_touserdata(lua, 1);
    lua_createtable(lua, (int)finds->count, 0);
    for (uint32_t i = 0; i < finds->count; i++) {
        lua_pushinteger(lua, (lua_Integer)finds->at[i].actor->id);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static int call_find(lua_State *lua) {
    struct sandbox *sandbox = sandbox_of(lua);
    yield_action(lua, "each", true);
    struct act act = *sandbox->act;
    act.scene = scene_for(&act, sandbox->pending_target);
    struct finds finds = targeting_find(&act, sandbox->pending->script.at->arguments);
    snippet_release(sandbox->pending);
    sandbox->pending = NULL;
    lua_pushcfunction(lua, list_ids);
    lua_pushlightuserdata(lua, &finds);
    const int status = lua_pcall(lua, 1, 1, 0);
    array_free(&finds);
    return status == LUA_OK ? 1 : lua_error(lua);
}

/* holder.str is value("holder.str"). */
static int read_member(lua_State *lua) {
    lua_pushfstring(lua, "%s.%s", lua_tostring(lua, lua_upvalueindex(1)), luaL_checkstring(lua, 2));
    lua_replace(lua, 1);
    lua_settop(lua, 1);
    return call_value(lua);
}

/* A global is an action, a role or a mistake. Looking only when asked keeps a state cheap to make.
 */
static int find_global(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 2);
    struct nearest nearest = {.wanted = name};
    for (const struct action_spec *const *spec = game_vocabulary.actions; *spec; spec++) {
        if (!text_equal((*spec)->name, name)) continue;
        lua_pushcclosure(lua, call_action, 1);
        return 1;
    }
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        if (!text_equal(role_names[role], name)) continue;
        lua_newtable(lua);
        lua_newtable(lua);
        lua_pushvalue(lua, 2);
        lua_pushcclosure(lua, read_member, 1);
        lua_setfield(lua, -2, "__index");
        lua_setmetatable(lua, -2);
        return 1;
    }
    for (const struct action_spec *const *spec = game_vocabulary.actions; *spec; spec++)
        nearest_offer(&nearest, (*spec)->name);
    return luaL_error(lua, "unknown name '%s'%s", name, nearest_hint(&nearest));
}

int api_add_globals(lua_State *lua) {
    static const luaL_Reg functions[] = {{"value", call_value},
                                         {"holds", call_holds},
                                         {"find", call_find},
                                         {"wait", call_wait},
                                         {0}};
    lua_pushglobaltable(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_newtable(lua);
    lua_pushcfunction(lua, find_global);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    return 0;
}
