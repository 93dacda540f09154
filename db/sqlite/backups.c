#include "db/backups.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "db/sqlite/file.h"

enum { BUSY_WAIT_MS = 5000 };

#define DIGITS_2 "[0-9][0-9]"
#define DIGITS_6 DIGITS_2 DIGITS_2 DIGITS_2
/* Nothing else in the folder is ever deleted. */
#define NAME_PATTERN "questd-" DIGITS_2 DIGITS_6 "T" DIGITS_6 ".[0-9]" DIGITS_2 "Z.db"

static char *name_in(const char *folder, int64_t wall_ms) {
    const time_t seconds = wall_ms / 1000;
    struct tm parts;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%S", gmtime_r(&seconds, &parts));
    return memory_format("%s/questd-%s.%03dZ.db", folder, stamp, (int)(wall_ms % 1000));
}

/* Oldest first. */
static struct paths list_backups(const char *folder) {
    struct paths found = {0};
    struct error none;
    files_find(folder, ".db", NULL, &found, &none);
    for (uint32_t i = found.count; i--;) {
        const char *name = found.at[i] + strlen(folder);
        if (fnmatch(NAME_PATTERN, name + strspn(name, "/"), 0) == 0) continue;
        free(found.at[i]);
        array_remove(&found, i);
    }
    return found;
}

int64_t backups_newest_ms(const char *folder) {
    struct paths found = list_backups(folder);
    struct stat status = {0};
    if (found.count) stat(found.at[found.count - 1], &status);
    paths_free(&found);
    return (int64_t)status.st_mtime * 1000;
}

static bool refuse_path(const char *path, struct error *error) {
    return refuse(error, ERROR_STORAGE_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
}

static bool sync_path(const char *path, struct error *error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool ok = (file >= 0 && fsync(file) == 0) || refuse_path(path, error);
    if (file >= 0) close(file);
    return ok;
}

/* Made here first, because SQLite would let anyone read it. */
static bool make_empty(const char *path, struct error *error) {
    unlink(path);
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (file >= 0 && close(file) == 0) || refuse_path(path, error);
}

static bool copy_into(const char *database, const char *path, struct error *error) {
    sqlite3 *db = NULL;
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", path);
    const bool ok = (sqlite3_open_v2(database, &db, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK ||
                     sqlite_refuse(db, error)) &&
                    sqlite3_busy_timeout(db, BUSY_WAIT_MS) == SQLITE_OK &&
                    sqlite_execute(db, sql, error);
    sqlite3_free(sql);
    sqlite3_close(db);
    return ok;
}

static void ignore_mismatch(void *context, const struct mismatch *mismatch) {
    (void)context;
    (void)mismatch;
}

/* The new one stays whatever its name, should the clock have gone back. */
static void delete_oldest(const char *folder, const char *newest, int64_t keep) {
    struct paths found = list_backups(folder);
    int64_t excess = (int64_t)found.count - keep;
    EACH_POINTER (path, &found) {
        if (excess > 0 && strcmp(strrchr(path, '/'), strrchr(newest, '/')) != 0)
            excess -= unlink(path) == 0;
    }
    paths_free(&found);
}

bool backups_take(const char *database, const char *folder, int64_t wall_ms, int64_t keep,
                  struct backup *backup, struct error *error) {
    char *unfinished = files_join(folder, ".unfinished");
    char *path = name_in(folder, wall_ms);
    struct verdict verdict = {.report = ignore_mismatch};
    struct stat status = {0};
    const bool ok = (mkdir(folder, 0700) == 0 || errno == EEXIST || refuse_path(folder, error)) &&
                    make_empty(unfinished, error) && copy_into(database, unfinished, error) &&
                    sync_path(unfinished, error) &&
                    store_verify_sqlite(unfinished, &verdict, error) &&
                    ((stat(unfinished, &status) == 0 && rename(unfinished, path) == 0) ||
                     refuse_path(path, error)) &&
                    sync_path(folder, error);
    if (ok) delete_oldest(folder, path, keep);
    else unlink(unfinished);
    *backup = (struct backup){ok ? realpath(path, NULL) : NULL, status.st_size, verdict.mismatches};
    free(unfinished);
    free(path);
    return ok && (backup->path || refuse_path(folder, error));
}
