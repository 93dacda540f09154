#include "content/problems.h"

#include "base/json_writer.h"
#include "base/log.h"
#include "base/text.h"

static int compare(const void *left, const void *right) {
    const struct problem *a = left;
    const struct problem *b = right;
    const int by_file = strcmp(a->file, b->file);
    if (by_file) return by_file;
    if (a->line != b->line) return a->line < b->line ? -1 : 1;
    if (a->column != b->column) return a->column < b->column ? -1 : 1;
    return strcmp(a->message, b->message);
}

bool problems_count_if_full(struct problems *problems, bool is_warning) {
    if (problems->list.count < PROBLEMS_MAX &&
        (!is_warning || problems->warnings < WARNINGS_LISTED_MAX))
        return false;
    ++*(is_warning ? &problems->warnings : &problems->errors);
    return true;
}

void problems_add(struct problems *problems, struct problem problem) {
    if (problems_count_if_full(problems, problem.is_warning)) return;
    EACH (listed, &problems->list) {
        if (compare(listed, &problem) == 0) return;
    }
    ++*(problem.is_warning ? &problems->warnings : &problems->errors);
    problem.file = arena_copy_text(&problems->arena, problem.file);
    problem.path = arena_copy_text(&problems->arena, problem.path ? problem.path : "");
    problem.message = arena_copy_text(&problems->arena, problem.message);
    array_push(&problems->list, problem);
}

void problems_sort(struct problems *problems) {
    array_sort(&problems->list, compare);
}

void problems_free(struct problems *problems) {
    array_free(&problems->list);
    arena_free(&problems->arena);
    problems->errors = problems->warnings = 0;
}

void problem_describe(struct buffer *out, const struct problem *problem) {
    if (*problem->file) {
        text_add_printable(out, problem->file);
        if (problem->line) buffer_format(out, ":%u:%u", problem->line, problem->column);
        buffer_add_text(out, problem->is_warning ? ": warning: " : ": error: ");
    }
    text_add_printable(out, problem->path);
    if (*problem->path) buffer_add_text(out, ": ");
    text_add_printable(out, problem->message);
}

void problems_print(const struct problems *problems, FILE *stream) {
    struct buffer lines = {0};
    EACH (problem, &problems->list) {
        problem_describe(&lines, problem);
        buffer_add_char(&lines, '\n');
    }
    if (problems->errors + problems->warnings > problems->list.count)
        buffer_format(&lines, "only the first %u are listed\n", problems->list.count);
    fputs(buffer_text(&lines), stream);
    buffer_free(&lines);
}

void problems_log(const struct problems *problems) {
    if (log_get_format() == FORMAT_TEXT) {
        problems_print(problems, stderr);
        return;
    }
    struct buffer line = {0};
    EACH (problem, &problems->list) {
        line.length = 0;
        problem_describe(&line, problem);
        log_write(problem->is_warning ? LEVEL_WARNING : LEVEL_ERROR, "%s", buffer_text(&line));
    }
    buffer_free(&line);
}

void problem_write(struct buffer *out, const struct problem *problem) {
    write_object(out, NULL);
    write_text(out, "file", problem->file);
    write_integer(out, "line", problem->line);
    write_integer(out, "column", problem->column);
    write_text(out, "path", problem->path);
    write_text(out, "message", problem->message);
    if (problem->is_design) write_bool(out, "design", true);
    write_object_end(out);
}
