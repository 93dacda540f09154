#include "db/backups.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "db/moving.h"
#include "db/sqlite/copy.h"

#define DIGITS_2 "[0-9][0-9]"
#define DIGITS_6 DIGITS_2 DIGITS_2 DIGITS_2
/* A name is this and an ending. Nothing else in the folder is ever deleted. */
#define STEM_PATTERN "questd-" DIGITS_2 DIGITS_6 "T" DIGITS_6 ".[0-9]" DIGITS_2 "Z"

char *backups_folder(const char *database, const char *setting) {
    return setting ? memory_copy_text(setting) : memory_format("%s.backups", database);
}

const char *backup_name(const struct backup *backup) {
    const char *slash = strrchr(backup->path, '/');
    return slash ? slash + 1 : backup->path;
}

int64_t backup_time_in_name(const char *name) {
    if (fnmatch(STEM_PATTERN "?(-format-+([0-9])).db", name, FNM_EXTMATCH) != 0) return 0;
    struct tm parts = {0};
    const char *milliseconds = strptime(name, "questd-%Y%m%dT%H%M%S.", &parts);
    return milliseconds ? timegm(&parts) * 1000 + strtol(milliseconds, NULL, 10) : 0;
}

struct backups backups_list(const char *folder) {
    struct backups backups = {0};
    struct paths found = {0};
    struct error none;
    files_find(folder, ".db", NULL, &found, &none);
    for (uint32_t i = found.count; i--;) {
        const char *name = found.at[i] + strlen(folder);
        const int64_t wall_ms = backup_time_in_name(name + strspn(name, "/"));
        struct stat status;
        if (wall_ms && stat(found.at[i], &status) == 0)
            array_push(&backups, (struct backup){memory_copy_text(found.at[i]), status.st_size,
                                                 .wall_ms = wall_ms});
    }
    paths_free(&found);
    return backups;
}

void backups_free(struct backups *backups) {
    EACH (backup, backups) free(backup->path);
    array_free(backups);
}

int64_t backups_newest_ms(const char *folder) {
    struct backups found = backups_list(folder);
    struct stat status = {0};
    if (found.count) stat(found.at[0].path, &status);
    backups_free(&found);
    return (int64_t)status.st_mtime * 1000;
}

static bool make_folder(const char *folder, struct error *error) {
    if (mkdir(folder, 0700) != 0) return errno == EEXIST || copy_refuse_path(folder, error);
    char *parent = files_join(folder, "..");
    const bool ok = copy_sync(parent, error);
    free(parent);
    return ok;
}

/* Made here first, because SQLite would let anyone read it. */
static bool make_empty(const char *path, struct error *error) {
    unlink(path);
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (file >= 0 && close(file) == 0) || copy_refuse_path(path, error);
}

static const char *ending_of(const struct backup *backup) {
    return strchr(backup_name(backup), 'Z') + 1;
}

/* Of those with its ending. The new one stays whatever its name, should the clock have gone back.
 */
static void delete_oldest(const char *folder, const struct backup *newest, int64_t keep) {
    struct backups found = backups_list(folder);
    EACH (backup, &found) {
        if (text_equal(ending_of(backup), ending_of(newest)) &&
            !text_equal(backup_name(backup), backup_name(newest)) && --keep <= 0)
            unlink(backup->path);
    }
    backups_free(&found);
}

/* Nodes may share a folder. Close `*lock` unless it is negative. */
static bool lock_folder(const char *folder, int *lock, struct error *error) {
    char *path = files_join(folder, ".lock");
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    const bool ok =
        (*lock >= 0 && flock(*lock, LOCK_EX | LOCK_NB) == 0) ||
        (errno == EWOULDBLOCK
             ? refuse(error, ERROR_RATE_LIMITED, "another node is taking a backup into %s", folder)
             : copy_refuse_path(path, error));
    free(path);
    return ok;
}

static bool fill(const char *database, const char *path, struct verdict *verdict,
                 struct error *error) {
    if (dialect_of(database) == DIALECT_SQLITE)
        return copy_verified(database, path, verdict, error);
    struct move move = {database, path, .allows_mismatches = true};
    const bool ok = move_into_file(&move, error);
    *verdict = move.verdict;
    return ok;
}

static bool take(const char *database, const char *folder, const char *ending, int64_t keep,
                 struct backup *backup, struct error *error) {
    char stamp[STAMP_BYTES];
    char *path =
        memory_format("%s/questd-%s%s", folder, copy_stamp(backup->wall_ms, stamp), ending);
    char *unfinished = files_join(folder, ".unfinished");
    struct verdict verdict = {0};
    struct stat status = {0};
    const bool ok = make_empty(unfinished, error) && fill(database, unfinished, &verdict, error) &&
                    ((stat(unfinished, &status) == 0 && rename(unfinished, path) == 0) ||
                     copy_refuse_path(path, error)) &&
                    copy_sync(folder, error) &&
                    ((backup->path = realpath(path, NULL)) || copy_refuse_path(path, error));
    backup->bytes = status.st_size;
    backup->mismatches = verdict.mismatches;
    if (backup->path) delete_oldest(folder, backup, keep);
    else unlink(unfinished);
    free(unfinished);
    free(path);
    return ok;
}

bool backups_take(const char *database, const char *folder, int64_t wall_ms, int64_t keep,
                  struct backup *backup, struct error *error) {
    *backup = (struct backup){.wall_ms = wall_ms};
    int lock = -1;
    const bool ok = make_folder(folder, error) &&
                    (dialect_of(database) == DIALECT_SQLITE || lock_folder(folder, &lock, error)) &&
                    take(database, folder, ".db", keep, backup, error);
    if (lock >= 0) close(lock);
    return ok;
}

bool backups_take_before_upgrade(const char *database, const char *folder, int64_t wall_ms,
                                 int64_t format, struct backup *backup, struct error *error) {
    *backup = (struct backup){.wall_ms = wall_ms};
    char *ending = memory_format("-format-%" PRId64 ".db", format);
    const bool ok = make_folder(folder, error) && take(database, folder, ending, 1, backup, error);
    free(ending);
    return ok;
}
