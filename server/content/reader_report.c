/* Puts a file and a line to each problem. */
#include <stdarg.h>
#include <stdio.h>

#include "content/kinds.h"
#include "content/kinds/shapes.h"
#include "content/path.h"
#include "content/reader.h"

enum { MESSAGE_BYTES_MAX = 1024 };

/* The file that has the most of the path. */
static const struct source *best_source(const struct load *load, const char *path, bool *whole) {
    const struct source *best = NULL;
    uint32_t best_steps = 0;
    *whole = false;
    EACH (source, &load->sources) {
        bool all = false;
        const uint32_t steps = source_match(source, path, &all);
        if (steps <= best_steps) continue;
        best = source;
        best_steps = steps;
        *whole = all;
    }
    return best;
}

/* Turns kind.child.rest into kind.parent.rest. False if that definition extends nothing. */
static bool step_to_parent(const struct load *load, struct buffer *path) {
    const char *rest = buffer_text(path);
    struct path_step steps[2];
    if (!path_next(&rest, &steps[0]) || !path_next(&rest, &steps[1])) return false;
    struct arena arena = {0};
    const enum kind kind =
        kind_find(arena_copy_span(&arena, steps[0].key.bytes, steps[0].key.length));
    const char *id = arena_copy_span(&arena, steps[1].key.bytes, steps[1].key.length);
    const struct definition *child =
        kind == KIND_COUNT ? NULL : content_find(load->content, kind, id);
    const bool drafted = child && child->index < load->drafts[kind].count;
    const struct definition *parent = drafted ? load->drafts[kind].at[child->index].parent : NULL;
    if (parent) {
        rest = arena_copy_text(&arena, rest);
        path->length = 0;
        path_add_key(path, kind_specs[kind].key);
        path_add_key(path, parent->id);
        buffer_add_text(path, rest);
    }
    arena_free(&arena);
    return parent != NULL;
}

/* An inherited mistake is reported where it was written, so `path` may change. */
static void locate(const struct load *load, struct buffer *path, size_t into,
                   struct problem *problem) {
    bool whole = false;
    const struct source *source = best_source(load, buffer_text(path), &whole);
    struct buffer inherited = {0};
    buffer_add(&inherited, path->bytes, path->length);
    while (!whole && step_to_parent(load, &inherited)) {
        const struct source *ancestor = best_source(load, buffer_text(&inherited), &whole);
        if (!whole) continue;
        source = ancestor;
        path->length = 0;
        buffer_add(path, inherited.bytes, inherited.length);
    }
    buffer_free(&inherited);
    if (!whole && zone_locate_in_map(load->content, buffer_text(path), problem)) return;
    if (source) source_locate(source, buffer_text(path), into, problem);
    else problem->file = load->folder;
}

static void report(struct reader *reader, const char *key, size_t into, struct problem problem) {
    if (problems_count_if_full(reader->problems, problem.is_warning)) return;
    problem.is_design = reader->is_reviewing;
    struct buffer path = {0};
    struct buffer described = {0};
    buffer_add(&path, reader->path.bytes, reader->path.length);
    if (key) path_add_key(&path, key);
    problem.file = "";
    if (reader->load) locate(reader->load, &path, into, &problem);
    path_describe(&described, buffer_text(&path));
    problem.path = buffer_text(&described);
    problems_add(reader->problems, problem);
    buffer_free(&described);
    buffer_free(&path);
}

__attribute__((format(printf, 4, 0))) static void report_formatted(struct reader *reader,
                                                                   const char *key, bool is_warning,
                                                                   const char *format,
                                                                   va_list arguments) {
    char message[MESSAGE_BYTES_MAX];
    vsnprintf(message, sizeof message, format, arguments);
    report(reader, key, 0, (struct problem){.message = message, .is_warning = is_warning});
}

void reader_error(struct reader *reader, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_formatted(reader, key, false, format, arguments);
    va_end(arguments);
}

void reader_warning(struct reader *reader, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_formatted(reader, key, true, format, arguments);
    va_end(arguments);
}

void reader_error_in_text(struct reader *reader, size_t into, const char *message) {
    report(reader, NULL, into, (struct problem){.message = message});
}

void reader_set_path(struct reader *reader, const char *path) {
    reader->path.length = 0;
    buffer_add_text(&reader->path, path);
}
