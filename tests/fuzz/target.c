#include "tests/fuzz/target.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json_writer.h"
#include "base/log.h"
#include "base/text.h"

static const struct target *const targets[] = {&requests_target, &formulas_target, &content_target,
                                               &csv_target,      &maps_target,     &saves_target,
                                               &journals_target};

static char *folder_path;
static int folder = -1, home = -1;

const struct target *target_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (text_equal(targets[i]->name, name)) return targets[i];
    }
    fprintf(stderr, "there is no fuzz target '%s'\n", name);
    exit(2);
}

void target_abort(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("broken promise: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder_path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void enter_folder(const struct target *target) {
    const bool is_first = !folder_path;
    if (is_first) {
        const char *parent = getenv("TMPDIR");
        folder_path = memory_format("%s/questd-fuzz-XXXXXX", parent ? parent : "/tmp");
        insist(mkdtemp(folder_path), "cannot make %s", folder_path);
        atexit(remove_folder);
        home = open(".", O_DIRECTORY | O_CLOEXEC);
        folder = open(folder_path, O_DIRECTORY | O_CLOEXEC);
        log_set_level(LEVEL_ERROR);
    }
    insist(fchdir(folder) == 0, "cannot enter %s", folder_path);
    if (is_first && target->start) target->start();
}

static void leave_folder(void) {
    insist(fchdir(home) == 0, "cannot leave %s", folder_path);
}

bool target_run(const struct target *target, struct span input) {
    enter_folder(target);
    const bool accepted = target->run(input);
    leave_folder();
    return accepted;
}

void target_make_seed(const struct target *target, uint64_t number, struct buffer *out) {
    enter_folder(target);
    target->make_seed(number, out);
    leave_folder();
}

bool take_part(struct span *rest, char separator, struct span *part) {
    if (!rest->bytes) return false;
    const char *end = memchr(rest->bytes, separator, rest->length);
    *part = (struct span){rest->bytes, end ? (size_t)(end - rest->bytes) : rest->length};
    *rest = end ? (struct span){end + 1, rest->length - part->length - 1} : (struct span){0};
    return true;
}

void put_file(const char *name, struct span bytes) {
    unlink(name); /* ext4 flushes a file that is written over */
    const int file = open(name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    insist(file >= 0 &&
               (!bytes.length || write(file, bytes.bytes, bytes.length) == (ssize_t)bytes.length),
           "cannot write %s", name);
    close(file);
}

void insist_on_json(struct span text) {
    struct arena arena = {0};
    json_error_t problem;
    insist(read_json(&arena, text, &problem), "%s, at byte %d of %.*s", problem.text,
           problem.position, (int)text.length, text.bytes);
    arena_free(&arena);
}

void insist_on_sound_error(const struct error *error) {
    insist(*error->message && error->code < ERROR_CODE_COUNT, "a refusal gave no cause");
    struct buffer out = {0};
    write_object(&out, NULL);
    error_write_members(&out, error);
    write_object_end(&out);
    insist_on_json(buffer_span(&out));
    buffer_free(&out);
}

void insist_on_sound_problems(const struct problems *problems, bool accepted) {
    insist(accepted == !problems->errors, "%s with %u errors", accepted ? "accepted" : "refused",
           problems->errors);
    struct buffer line = {0};
    struct buffer list = {0};
    write_array(&list, NULL);
    EACH (problem, &problems->list) {
        line.length = 0;
        problem_describe(&line, problem);
        insist(*problem->file && *problem->message, "no file or no cause: %s", buffer_text(&line));
        insist(!strchr(buffer_text(&line), '\n'), "over one line: %s", buffer_text(&line));
        problem_write(&list, problem);
    }
    write_array_end(&list);
    insist_on_json(buffer_span(&list));
    buffer_free(&line);
    buffer_free(&list);
}
