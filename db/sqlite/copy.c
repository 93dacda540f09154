#include "db/sqlite/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "db/sqlite/file.h"

const char *copy_stamp(int64_t wall_ms, char stamp[STAMP_BYTES]) {
    const time_t seconds = wall_ms / 1000;
    struct tm parts;
    const size_t length = strftime(stamp, STAMP_BYTES, "%Y%m%dT%H%M%S", gmtime_r(&seconds, &parts));
    snprintf(stamp + length, STAMP_BYTES - length, ".%03dZ", (int)(wall_ms % 1000));
    return stamp;
}

bool copy_refuse_path(const char *path, struct error *error) {
    return refuse(error, ERROR_STORAGE_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
}

bool copy_sync(const char *path, struct error *error) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool ok = (file >= 0 && fsync(file) == 0) || copy_refuse_path(path, error);
    if (file >= 0) close(file);
    return ok;
}

bool copy_verified(const char *source, const char *path, struct verdict *verdict,
                   struct error *error) {
    sqlite3 *db = NULL;
    char *sql = sqlite3_mprintf("VACUUM INTO '%s%q'", *path == '/' ? "" : "./", path);
    const bool copied =
        sqlite_connect(&db, source, SQLITE_OPEN_READONLY, error) && sqlite_execute(db, sql, error);
    sqlite3_free(sql);
    sqlite3_close(db);
    return copied && copy_sync(path, error) && verify_database(path, verdict, error);
}
