/* The Lua files under scripts/, compiled at load so that a syntax error is found then. */
#include <lauxlib.h>
#include <lua.h>

#include "base/files.h"
#include "base/hash.h"
#include "content/reader.h"

enum { LUA_FILE_BYTES_MAX = 256 << 10 };

static int keep_code(lua_State *lua, const void *bytes, size_t length, void *code) {
    (void)lua;
    buffer_add(code, bytes, length);
    return 0;
}

static struct span dump(struct arena *arena, lua_State *lua, bool stripped) {
    struct buffer code = {0};
    lua_dump(lua, keep_code, &code, stripped);
    const struct span kept = {arena_copy(arena, code.bytes, code.length), code.length};
    buffer_free(&code);
    return kept;
}

/* With an empty chunk name, Lua's message is ":LINE: cause". */
static void report_syntax(struct reader *reader, const char *path, const char *message) {
    char *cause = NULL;
    const unsigned line = (unsigned)strtoul(message + (*message == ':'), &cause, 10);
    problems_add(reader->problems, (struct problem){.file = path,
                                                    .line = line,
                                                    .column = line ? 1 : 0,
                                                    .message = cause + strspn(cause, ": ")});
}

static const struct lua_file *compile(struct reader *reader, const char *path, const char *name,
                                      struct span text) {
    lua_State *lua = luaL_newstate();
    struct lua_file *file = NULL;
    if (luaL_loadbufferx(lua, text.bytes, text.length, "=", "t") == LUA_OK) {
        file = arena_new(reader->arena, 1, sizeof *file);
        *file = (struct lua_file){name, dump(reader->arena, lua, false),
                                  dump(reader->arena, lua, true)};
    } else {
        report_syntax(reader, path, lua_tostring(lua, -1));
    }
    lua_close(lua);
    return file;
}

const struct lua_file *reader_read_lua(struct reader *reader, const char *name) {
    struct load *load = reader->load;
    const struct lua_file *file = name_map_get(&reader->content->lua_files, name);
    if (file) return file;
    if (!load) {
        reader_error(reader, "file", "the game's files name no script '%.80s'", name);
        return NULL;
    }
    if (!text_starts_with(name, "scripts/") || strstr(name, "..")) {
        reader_error(
            reader, "file",
            "a script is in the game's folder scripts/, and is named like \"scripts/storm.lua\"");
        return NULL;
    }
    char *path = files_join(load->folder, name);
    struct buffer text = {0};
    struct error error;
    if (files_read_text(path, LUA_FILE_BYTES_MAX, &text, &error))
        file = compile(reader, path, arena_copy_text(reader->arena, name),
                       (struct span){buffer_text(&text), text.length});
    else reader_error(reader, "file", "%s", error.message);
    if (file) name_map_put(&load->content->lua_files, file->name, (void *)file);
    load->content->hash = hash_bytes(load->content->hash, text.bytes, text.length);
    buffer_free(&text);
    free(path);
    return file;
}
