#include "single_commit.h"

#include <sqlite3.h>
#include <stddef.h>

static const char schema[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
    "CREATE TABLE items (id INTEGER PRIMARY KEY, def TEXT, place TEXT, serial INTEGER) STRICT;"
    "INSERT INTO items VALUES (1, 'helm', 'equipped', 0)";

static void expect(sqlite3 *db, bool ok) {
    if (!ok) die("SQLite: %s", sqlite3_errmsg(db));
}

static double commit_for(sqlite3 *db, sqlite3_stmt *change, double seconds) {
    const double start = wall_seconds();
    uint64_t commits = 0;
    do {
        expect(db, sqlite3_step(change) == SQLITE_DONE && sqlite3_changes(db) == 1);
        sqlite3_reset(change);
        commits++;
    } while (wall_seconds() - start < seconds);
    return (double)commits / (wall_seconds() - start);
}

double single_commit_rate(const struct rig *rig, double warm_up_seconds, double seconds) {
    sqlite3 *db = NULL;
    sqlite3_stmt *change = NULL;
    rig_move_to_core(rig->server_core);
    const int opened = sqlite3_open(rig->database, &db);
    expect(db, opened == SQLITE_OK);
    expect(db, sqlite3_exec(db, schema, NULL, NULL, NULL) == SQLITE_OK);
    expect(db, sqlite3_prepare_v2(db, "UPDATE items SET serial = serial + 1 WHERE id = 1", -1,
                                  &change, NULL) == SQLITE_OK);
    /* Syncing a log that still grows is slower than syncing one that is being reused. */
    commit_for(db, change, warm_up_seconds);
    const double rate = commit_for(db, change, seconds);
    sqlite3_finalize(change);
    sqlite3_close(db);
    rig_clear();
    rig_move_to_core(rig->load_core);
    return rate;
}
