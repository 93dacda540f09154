#include "db/sqlite/counters.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/number.h"
#include "db/sqlite/file.h"

/* A step is as much as a server can use in STEP_MS, on average: one boot, with its block of ids.
 * The spare ones allow for a clock that is a little off. */
enum {
    STEP_MS = 100,
    SPARE_STEPS = 600,
    IDS_PER_STEP = 1 << 24,
    COMMITS_PER_STEP = 10000,
};
/* Any more is damage, and a leap could overflow. */
static const int64_t counter_max = INT64_C(1) << 62;
static const int64_t elapsed_ms_max = INT64_C(1) << 42;

bool counters_read(const char *database, struct counters *counters) {
    sqlite3 *db = NULL;
    struct error ignored;
    struct stat status;
    int64_t values[4] = {0};
    /* SQLite would delete the log of an empty file. */
    bool ok = stat(database, &status) == 0 && status.st_size > 1 &&
              sqlite_connect(&db, database, SQLITE_OPEN_READONLY, &ignored) &&
              sqlite_query(db, "SELECT next_id, last_commit, boots, wall_ms FROM meta", values, 4,
                           &ignored);
    sqlite3_close(db);
    for (size_t i = 0; i < COUNT_OF(values); i++) ok &= values[i] >= 0 && values[i] < counter_max;
    *counters =
        ok ? (struct counters){values[0], values[1], values[2], values[3]} : (struct counters){0};
    return ok;
}

void counters_leap(struct counters *counters, int64_t elapsed_ms) {
    const int64_t steps =
        SPARE_STEPS + whole_min(whole_max(elapsed_ms, 0), elapsed_ms_max) / STEP_MS;
    counters->next_id += steps * IDS_PER_STEP;
    counters->last_commit += steps * COMMITS_PER_STEP;
    counters->boots += steps;
}

bool counters_raise(const char *database, const struct counters *least, struct error *error) {
    char *sql =
        memory_format("UPDATE meta SET next_id = max(next_id, %" PRId64
                      "), last_commit = max(last_commit, %" PRId64 "), boots = max(boots, %" PRId64
                      "), wall_ms = max(wall_ms, %" PRId64 ")",
                      least->next_id, least->last_commit, least->boots, least->wall_ms);
    sqlite3 *db = NULL;
    const bool ok = sqlite_connect(&db, database, SQLITE_OPEN_READWRITE, error) &&
                    sqlite_execute(db, "PRAGMA synchronous = FULL", error) &&
                    sqlite_execute(db, sql, error);
    sqlite3_close(db);
    free(sql);
    return ok;
}
