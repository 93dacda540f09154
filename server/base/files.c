#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#include "base/encoding.h"
#include "base/text.h"

static bool cannot_read(const char *path, int cause, struct error *error) {
    return refuse(error, ERROR_NOT_FOUND, "cannot read %s: %s", path, strerror(cause));
}

/* macOS may store an accent apart from its letter, where an editor types the two as one. */
static FILE *open_however_accented(const char *path) {
    FILE *file = fopen(path, "rbe");
    const int cause = errno;
    for (int composed = 0; !file && cause == ENOENT && composed < 2; composed++) {
        char *other = (char *)(composed ? utf8proc_NFC : utf8proc_NFD)((const uint8_t *)path);
        if (other && !text_equal(other, path)) file = fopen(other, "rbe");
        free(other);
    }
    errno = cause;
    return file;
}

bool files_read_text(const char *path, size_t limit, struct buffer *out, struct error *error) {
    FILE *file = open_however_accented(path);
    if (!file) return cannot_read(path, errno, error);
    const bool ok = files_read_stream(file, path, limit, out, error);
    fclose(file);
    return ok;
}

bool files_read_stream(FILE *file, const char *path, size_t limit, struct buffer *out,
                       struct error *error) {
    const size_t start = out->length;
    char chunk[16384];
    size_t length = 0;
    while (out->length - start <= limit && (length = fread(chunk, 1, sizeof chunk, file)) > 0)
        buffer_add(out, chunk, length);
    if (ferror(file)) return cannot_read(path, errno, error);
    if (out->length - start > limit)
        return refuse(error, ERROR_LIMIT_REACHED, "%s is over the limit of %zu bytes", path, limit);
    return encoding_normalize(out, start) ||
           refuse(error, ERROR_BAD_REQUEST, "%s is not text in UTF-8 or UTF-16; save it as UTF-8",
                  path);
}

struct search {
    const char *extension;
    const char *const *skipped;
    struct paths *found;
    uint32_t folders;
    struct error *error;
};

static bool is_skipped(const struct search *search, const char *name) {
    for (const char *const *skipped = search->skipped; skipped && *skipped; skipped++) {
        if (text_equal(*skipped, name)) return true;
    }
    return false;
}

/* What editors, office programs and archivers leave beside the real files. */
static bool is_litter(const char *name) {
    return strchr(".~#", name[0]) || name[strlen(name) - 1] == '~' || text_equal(name, "__MACOSX");
}

/* A pipe would keep its reader waiting. A broken link is wanted, so that reading it says why. */
static bool is_wanted(const struct search *search, const char *path) {
    const char *dot = strrchr(path, '.');
    const char *listed = dot ? strcasestr(search->extension, dot) : NULL;
    struct stat status;
    return listed && strchr(" ", listed[strlen(dot)]) && !strchr(dot, ' ') &&
           (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static bool search_folder(struct search *search, const char *folder, int depth) {
    if (depth > FOLDER_DEPTH_MAX)
        return refuse(search->error, ERROR_LIMIT_REACHED,
                      "folders nest over %d deep (a link that loops?) at %s", FOLDER_DEPTH_MAX,
                      folder);
    if (search->folders++ + search->found->count > FOLDER_FILES_MAX)
        return refuse(search->error, ERROR_LIMIT_REACHED, "over %d files and folders at %s",
                      FOLDER_FILES_MAX, folder);
    DIR *listing = opendir(folder);
    if (!listing) return cannot_read(folder, errno, search->error);
    bool ok = true;
    for (const struct dirent *entry = readdir(listing); ok && entry; entry = readdir(listing)) {
        if (is_litter(entry->d_name) || (depth == 0 && is_skipped(search, entry->d_name))) continue;
        char *path = files_join(folder, entry->d_name);
        if (files_is_folder(path)) ok = search_folder(search, path, depth + 1);
        else if (is_wanted(search, path)) array_push(search->found, memory_copy_text(path));
        free(path);
    }
    closedir(listing);
    return ok;
}

bool files_find(const char *folder, const char *extension, const char *const *skipped,
                struct paths *found, struct error *error) {
    struct search search = {
        .extension = extension, .skipped = skipped, .found = found, .error = error};
    if (!search_folder(&search, folder, 0)) return false;
    array_sort(found, text_compare_pointers);
    return true;
}

void paths_free(struct paths *paths) {
    EACH (path, paths) free(*path);
    array_free(paths);
}

bool files_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *files_join(const char *folder, const char *name) {
    if (name[0] == '/' || !*folder) return memory_copy_text(name);
    return memory_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

char *files_beside(const char *file, const char *name) {
    const char *slash = strrchr(file, '/');
    if (name[0] == '/' || !slash) return memory_copy_text(name);
    return memory_format("%.*s/%s", (int)(slash - file), file, name);
}

char *files_follow_links(const char *path) {
    char *followed = memory_copy_text(path);
    for (int links = 0; links < FOLDER_DEPTH_MAX; links++) {
        char target[PATH_MAX] = "";
        if (readlink(followed, target, sizeof target - 1) <= 0) break;
        char *next = files_beside(followed, target);
        free(followed);
        followed = next;
    }
    return followed;
}
