/* Runs a Lua script as a frame. The script yields for each action that it calls, the runtime runs
 * that as it would any other, and the script goes on with whether it succeeded. */
#include <assert.h>
#include <ctype.h>

#include "game/actions/catalog.h"
#include "game/lua/api.h"
#include "game/scene.h"

struct script_call {
    const char *name;
    const struct lua_file *file;
};

static bool is_in_word(struct span code, size_t at) {
    return at < code.length && (isalpha((unsigned char)code.bytes[at]) || code.bytes[at] == '_');
}

static bool uses_word(const struct lua_file *file, const char *word) {
    const size_t length = strlen(word);
    for (size_t at = 1; at + length <= file->bare.length; at++) {
        if (!memcmp(file->bare.bytes + at, word, length) && !is_in_word(file->bare, at - 1) &&
            !is_in_word(file->bare, at + length))
            return true;
    }
    return false;
}

/* The name by which it might wait, or NULL. A script with none may stand where a wait may not. */
static const char *waiting_word(const struct lua_file *file) {
    static const char *const sometimes[] = {"cast", "interval", "script", "tree"};
    for (const struct action_spec *const *spec = game_vocabulary.actions; *spec; spec++) {
        if ((*spec)->waits && uses_word(file, (*spec)->name)) return (*spec)->name;
    }
    for (size_t i = 0; i < COUNT_OF(sometimes); i++) {
        if (uses_word(file, sometimes[i])) return sometimes[i];
    }
    return NULL;
}

static void check_script(struct reader *reader, void *value) {
    struct script_call *call = value;
    if (call->name) call->file = reader_read_lua(reader, call->name);
    const char *word = call->file ? waiting_word(call->file) : NULL;
    if (word) reader_note_wait(reader, word);
}

/* Where it failed, or where it has yielded. */
static int current_line(lua_State *lua) {
    lua_Debug where = {0};
    for (int level = 0; where.currentline <= 0 && lua_getstack(lua, level, &where); level++)
        lua_getinfo(lua, "l", &where);
    return where.currentline;
}

/* The thread still has the stack of its failure. Lua's own message may start with ":LINE: ". */
static void report_failure(struct act *act, const struct sandbox *sandbox, int status) {
    lua_State *lua = sandbox->thread;
    const char *cause =
        lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "it raised an error";
    const char *past_line = *cause == ':' ? strstr(cause + 1, ": ") : NULL;
    if (past_line) cause = past_line + 2;
    if (status == LUA_ERRMEM) cause = "it has used up its memory, or made too long a text";
    struct error error;
    error_set(&error,
              status == LUA_ERRMEM || act->scene.world->work_left <= 0 ? ERROR_LIMIT_REACHED
                                                                       : ERROR_WRONG_STATE,
              NULL, "%s:%d: %s", sandbox->file->name, current_line(lua), cause);
    act_abort(act, error.code, error.message);
}

static struct sandbox *open_sandbox(struct act *act, struct frame *frame) {
    struct sandbox *sandbox = frame->data = memory_new(1, sizeof *sandbox);
    *sandbox =
        (struct sandbox){.file = ((const struct script_call *)frame->arguments)->file, .act = act};
    if (sandbox_open(sandbox, api_add_globals)) return sandbox;
    char *why = memory_format("%s: it does not fit in a script's memory, or has too long a text",
                              sandbox->file->name);
    act_abort(act, ERROR_LIMIT_REACHED, why);
    free(why);
    return NULL;
}

static bool step_script(struct act *act, struct frame *frame) {
    struct sandbox *sandbox = frame->turn ? frame->data : open_sandbox(act, frame);
    if (!sandbox) return false;
    struct world *world = act->scene.world;
    sandbox->act = act;
    act->lands = frame->on;
    if (sandbox->pending_target.given)
        act->scene.roles[ROLE_TARGET] =
            participant_by_id(world, act_holder(act), (actor_id)frame->count);
    snippet_release(sandbox->pending);
    sandbox->pending = NULL;
    int results = 0;
    if (frame->turn) {
        lua_pushboolean(sandbox->thread, !frame->failed);
        lua_pushnumber(sandbox->thread, act->scene.result);
    }
    const int status = lua_resume(sandbox->thread, NULL, frame->turn ? 2 : 0, &results);
    if (status == LUA_OK)
        return frame_end(act, results && lua_isboolean(sandbox->thread, -results) &&
                                  !lua_toboolean(sandbox->thread, -results));
    if (status != LUA_YIELD) {
        report_failure(act, sandbox, status);
        return false;
    }
    if (sandbox->pending_target.given) {
        frame->count = (int64_t)act->scene.roles[ROLE_TARGET].id;
        act->scene.roles[ROLE_TARGET] =
            participant_by_id(world, act_holder(act), sandbox->pending_target.id);
        act->lands = ROLE_TARGET;
    }
    assert(sandbox->pending); /* a script yields only for an action */
    return frame_run(frame, sandbox->pending->script);
}

static void close_script(struct act *act, struct frame *frame) {
    struct sandbox *sandbox = frame->data;
    if (!sandbox) return;
    sandbox->act = act;
    if (act->aborted && sandbox->thread && lua_status(sandbox->thread) == LUA_YIELD) {
        char *where = memory_format("%s:%d: it was ended in this call", sandbox->file->name,
                                    current_line(sandbox->thread));
        world_warn(act->scene.world, where);
        free(where);
    }
    sandbox_close(sandbox);
    free(sandbox);
}

const struct action_spec script_action = {
    "script",
    "Runs a Lua script, and fails if that returns false. Its actions land where this one does.",
    {.size = sizeof(struct script_call),
     .check = check_script,
     .fields =
         FIELDS({NAMED("file", script_call, name), FIELD_TEXT,
                 "Its path in the game's folder, such as `scripts/storm.lua`.", .required = true})},
    .step = step_script,
    .close = close_script,
    .anywhere = true};
