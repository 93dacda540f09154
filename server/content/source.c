#include "content/source.h"

#include "base/name_map.h"
#include "base/text.h"
#include "content/path.h"

#define SPACE " \t\r\n"

static const char *skip_space(const char *at) {
    return at + strspn(at, SPACE);
}

static const char *skip_string(const char *at) {
    for (at++; *at && *at != '"' && *at != '\n'; at++) {
        if (*at == '\\' && at[1]) at++;
    }
    return *at ? at + 1 : at;
}

/* Made when the first problem is placed, so that a thousand need not each read the whole text. */
struct landmarks {
    ARRAY(const char *) lines;
    struct name_map by_path; /* into the text: each definition's key, or each cell of a sheet */
    struct arena paths;
    bool has_definitions;
};

struct source source_start(const char *file, char *text) {
    return (struct source){file, text, .landmarks = memory_new(1, sizeof(struct landmarks))};
}

void source_note_place(const struct source *source, const char *path, size_t offset) {
    struct landmarks *landmarks = source->landmarks;
    if (!name_map_get(&landmarks->by_path, path))
        name_map_put(&landmarks->by_path, arena_copy_text(&landmarks->paths, path),
                     source->text + offset);
}

void source_place(const struct source *source, const char *at, struct problem *problem) {
    struct landmarks *landmarks = source->landmarks;
    for (const char *line = landmarks->lines.count ? NULL : source->text; line;) {
        array_push(&landmarks->lines, line);
        line = strchr(line, '\n');
        if (line) line++;
    }
    uint32_t low = 0;
    for (uint32_t high = landmarks->lines.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(landmarks->lines.at[middle] <= at ? &low : &high) = middle;
    }
    const char *line = landmarks->lines.at[low];
    problem->file = source->file;
    problem->line = low + 1;
    problem->column = 1 + (unsigned)text_count_characters((struct span){line, (size_t)(at - line)});
}

static char *blank(char *at, const char *end) {
    for (; at < end; at++) {
        if (*at != '\n') *at = ' ';
    }
    return at;
}

static bool is_space(char character) {
    return character == ' ' || character == '\n' || character == '\t' || character == '\r';
}

static int depth_step(char character) {
    return (character == '{' || character == '[') - (character == '}' || character == ']');
}

/* Returns the start of a comment that is never closed, a bracket that is too deep, or NULL. */
static const char *blank_extras(char *at) {
    char *comma = NULL;
    char previous = '[';
    int depth = 0;
    while (*at) {
        if (at[0] == '/' && at[1] == '/') {
            at = blank(at, at + strcspn(at, "\n"));
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end) return at;
            at = blank(at, end + 2);
        } else if (is_space(*at)) {
            at++;
        } else {
            const int step = depth_step(*at);
            depth += step;
            if (depth > SOURCE_NESTING_MAX) return at;
            if (comma && step < 0) *comma = ' ';
            comma = *at == ',' && depth_step(previous) < 1 ? at : NULL;
            previous = *at;
            at += *at == '"' ? skip_string(at) - at : 1;
        }
    }
    return NULL;
}

/* The rest of this file walks text that jansson has accepted. */

static const char *skip_value(const char *at) {
    if (*at == '"') return skip_string(at);
    if (*at != '{' && *at != '[') return at + strcspn(at, ",]}");
    size_t depth = 0;
    do {
        if (*at == '{' || *at == '[') depth++;
        if (*at == '}' || *at == ']') depth--;
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth);
    return at;
}

struct member {
    const char *start, *value; /* the same, in a list */
    struct span key;
};

/* Start with member->value at the opening bracket and member->start NULL. */
static bool next_member(bool in_object, struct member *member) {
    const char *at = skip_space(member->start ? skip_value(member->value) : member->value + 1);
    if (*at == ',') at = skip_space(at + 1);
    if (*at == '}' || *at == ']') return false;
    *member = (struct member){.start = at, .value = at};
    if (!in_object) return true;
    const char *end = skip_string(at);
    member->key = (struct span){at + 1, (size_t)(end - at) - 2};
    member->value = skip_space(skip_space(end) + 1);
    return true;
}

static void report_repeats(const struct source *source, const char *at, struct buffer *path,
                           struct problems *problems) {
    if (*at != '{' && *at != '[') return;
    struct arena keys = {0};
    struct name_map seen = {0};
    struct member member = {.value = at};
    for (size_t index = 0; problems->errors < PROBLEMS_MAX && next_member(*at == '{', &member);
         index++) {
        char *key = arena_copy_span(&keys, member.key.bytes, member.key.length);
        const size_t mark = *at == '{' ? path_add_key(path, key) : path_add_index(path, index);
        const char *first = *at == '{' ? name_map_get(&seen, key) : NULL;
        if (first) {
            struct buffer described = {0};
            path_describe(&described, buffer_text(path));
            struct problem problem = {.path = buffer_text(&described)};
            source_place(source, first, &problem);
            char *message =
                memory_format("'%s' is repeated; it is also on line %u", key, problem.line);
            problem.message = message;
            source_place(source, member.start, &problem);
            problems_add(problems, problem);
            free(message);
            buffer_free(&described);
        }
        name_map_put(&seen, key, (void *)member.start);
        report_repeats(source, member.value, path, problems);
        path->length = mark;
    }
    name_map_free(&seen);
    arena_free(&keys);
}

/* For what looks right on the screen. */
static const char *syntax_hint(const json_error_t *error) {
    if (json_error_code(error) == json_error_invalid_utf8) return "; save the file as UTF-8";
    if (strstr(error->text, "'\u00a0")) return "; that is a no-break space, so type a plain one";
    if (strstr(error->text, "'\u201c") || strstr(error->text, "'\u201e") ||
        strstr(error->text, "near '"
                            "'"))
        return "; text goes in straight double quotes";
    return "";
}

static void report_syntax(const struct source *source, const json_error_t *error,
                          struct problems *problems) {
    char *message = memory_format("not valid JSON: %s%s", error->text, syntax_hint(error));
    problems_add(problems,
                 (struct problem){.file = source->file,
                                  .line = error->line > 0 ? (unsigned)error->line : 1,
                                  .column = error->column > 0 ? (unsigned)error->column : 1,
                                  .message = message});
    free(message);
}

struct source source_parse(const char *file, char *text, struct problems *problems) {
    struct source source = source_start(file, text);
    const char *fault = blank_extras(text);
    if (fault) {
        struct problem problem = {.message = *fault == '/'
                                                 ? "this comment is never closed"
                                                 : "objects and lists nest at most 128 deep"};
        source_place(&source, fault, &problem);
        problems_add(problems, problem);
        return source;
    }
    json_error_t error;
    source.root =
        (json_t *)read_json(&source.parsed, text_span(*skip_space(text) ? text : "{}"), &error);
    if (source.root) return source;

    arena_free(&source.parsed);
    const uint32_t errors_before = problems->errors;
    if (json_error_code(&error) == json_error_duplicate_key)
        source.root = json_loads(text, 0, NULL);
    if (source.root) {
        struct buffer path = {0};
        report_repeats(&source, skip_space(text), &path, problems);
        buffer_free(&path);
    }
    if (problems->errors == errors_before) report_syntax(&source, &error, problems);
    return source;
}

void source_free(struct source *source) {
    if (!source->parsed.newest) json_decref(source->root);
    arena_free(&source->parsed);
    array_free(&source->landmarks->lines);
    name_map_free(&source->landmarks->by_path);
    arena_free(&source->landmarks->paths);
    free(source->landmarks);
    free(source->text);
}

uint32_t source_match(const struct source *source, const char *path, bool *whole) {
    const json_t *value = source->root;
    uint32_t matched = 0;
    for (struct path_step step; value && path_next(&path, &step); matched += value != NULL) {
        value = step.is_index ? json_array_get(value, step.index)
                              : json_object_getn(value, step.key.bytes, step.key.length);
    }
    *whole = value != NULL;
    return matched;
}

static bool key_is(struct span written, struct span wanted) {
    if (!memchr(written.bytes, '\\', written.length))
        return written.length == wanted.length &&
               memcmp(written.bytes, wanted.bytes, wanted.length) == 0;
    json_t *decoded = json_loadb(written.bytes - 1, written.length + 2, JSON_DECODE_ANY, NULL);
    const bool same = decoded && json_string_length(decoded) == wanted.length &&
                      memcmp(json_string_value(decoded), wanted.bytes, wanted.length) == 0;
    json_decref(decoded);
    return same;
}

static bool take_step(struct member *within, struct path_step step) {
    if (*within->value != (step.is_index ? '[' : '{')) return false;
    struct member member = {.value = within->value};
    bool found = false;
    for (size_t index = 0; next_member(!step.is_index, &member); index++) {
        if (step.is_index ? index != step.index : !key_is(member.key, step.key)) continue;
        *within = member; /* of repeated keys, jansson kept the last */
        found = true;
    }
    return found;
}

static void note_definitions(const struct source *source) {
    struct landmarks *landmarks = source->landmarks;
    struct member kind = {.value = skip_space(source->text)};
    struct buffer path = {0};
    const bool has_kinds = *kind.value == '{';
    while (has_kinds && next_member(true, &kind)) {
        struct member entry = {.value = kind.value};
        path.length = 0;
        path_add_key(&path, arena_copy_span(&landmarks->paths, kind.key.bytes, kind.key.length));
        while (*kind.value == '{' && next_member(true, &entry)) {
            const size_t mark = path_add_key(&path, "");
            buffer_add(&path, entry.key.bytes, entry.key.length);
            name_map_put(&landmarks->by_path,
                         arena_copy_text(&landmarks->paths, buffer_text(&path)),
                         (void *)entry.start);
            path.length = mark;
        }
    }
    buffer_free(&path);
    landmarks->has_definitions = true;
}

/* That of the longest start of the path that has one, or NULL. `*rest` is what follows that. */
static const char *find_landmark(const struct source *source, const char *path, const char **rest) {
    const char *found = NULL;
    struct buffer start = {0};
    const char *end = *rest = path;
    for (struct path_step step; path_next(&end, &step);) {
        start.length = 0;
        buffer_add(&start, path, (size_t)(end - path));
        const char *at = name_map_get(&source->landmarks->by_path, buffer_text(&start));
        if (!at) continue;
        found = at;
        *rest = end;
    }
    buffer_free(&start);
    return found;
}

void source_locate(const struct source *source, const char *path, size_t into,
                   struct problem *problem) {
    if (!source->is_sheet && !source->landmarks->has_definitions) note_definitions(source);
    const char *landmark = find_landmark(source, path, &path);
    if (source->is_sheet) {
        source_place(source, landmark ? landmark : source->text, problem);
        return;
    }
    const char *top = skip_space(source->text);
    struct member member = {.start = top, .value = top};
    if (landmark)
        member = (struct member){landmark, skip_space(skip_space(skip_string(landmark)) + 1)};
    bool whole = true;
    for (struct path_step step; whole && path_next(&path, &step);) whole = take_step(&member, step);
    const bool inside = whole && into && into < (size_t)(skip_value(member.value) - member.value);
    source_place(source, inside ? member.value + into : member.start, problem);
}
