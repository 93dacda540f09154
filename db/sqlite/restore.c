/* The new database is made whole beside the old one, and then takes its name. */
#include "db/restore.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/number.h"
#include "db/sqlite/copy.h"
#include "db/sqlite/counters.h"
#include "db/sqlite/file.h"
#include "db/sqlite/wal.h"

#define DRAFT_ENDING ".restoring"

struct candidate {
    struct backup backup;
    struct counters counters;
    bool is_readable, is_abandoned, is_bad;
};

struct attempt {
    struct restore *restore;
    char *database, *draft, *abandoned_folder;
    int database_lock, draft_lock;
    ARRAY(struct candidate) candidates;
    struct candidate chosen;
};

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool restore_check_nothing_lost(const char *database, const char *folder, struct error *error) {
    char *real = files_follow_links(database);
    char *draft = memory_format("%s" DRAFT_ENDING, real);
    const bool was_restoring = exists(draft);
    free(draft);
    free(real);
    const char *state = exists(database) ? "empty" : "missing";
    if (was_restoring)
        return sqlite_refuse_as(FAULT_DAMAGED, error, "it is %s, since a restore was cut short",
                                state);
    return !backups_newest_ms(folder) ||
           sqlite_refuse_as(FAULT_DAMAGED, error,
                            "it is %s, though it has backups; to start a new world, move %s away",
                            state, folder);
}

/* Takes the backup's path. */
static struct candidate examine(struct backup backup, bool is_abandoned) {
    struct candidate candidate = {backup, .is_abandoned = is_abandoned};
    candidate.is_readable = counters_read(backup.path, &candidate.counters);
    return candidate;
}

static void add_candidates(struct attempt *attempt, const char *folder, bool are_abandoned) {
    struct backups found = backups_list(folder);
    EACH (backup, &found) array_push(&attempt->candidates, examine(*backup, are_abandoned));
    array_free(&found);
}

/* Newest first, by commit, since a name is only as good as the clock was. Those that cannot be read
 * come before them, so that each is reported. */
static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->is_readable != b->is_readable) return a->is_readable ? 1 : -1;
    if (a->counters.last_commit != b->counters.last_commit)
        return a->counters.last_commit > b->counters.last_commit ? -1 : 1;
    return strcmp(backup_name(&b->backup), backup_name(&a->backup));
}

static bool make_draft(struct attempt *attempt, struct backup *backup, struct error *error) {
    /* SQLite would take it for an empty database, and delete its log. */
    if (backup->bytes <= 1) return sqlite_refuse_as(FAULT_DAMAGED, error, "it is empty");
    struct verdict verdict = {0};
    const bool ok =
        (ftruncate(attempt->draft_lock, 0) == 0 || copy_refuse_path(attempt->draft, error)) &&
        copy_verified(backup->path, attempt->draft, &verdict, error);
    backup->mismatches = verdict.mismatches;
    return ok;
}

static bool refuse_backup(const struct backup *backup, struct error *error) {
    return refuse(error, error->code, "cannot restore from %s: %s", backup->path, error->message);
}

/* Only a fault of the backup itself leads on to an older one. A full disk must not. */
static bool draft_newest_good(struct attempt *attempt, struct error *error) {
    const struct restore *restore = attempt->restore;
    uint32_t skipped = 0;
    EACH (candidate, &attempt->candidates) {
        if (candidate->is_abandoned) continue;
        if (!make_draft(attempt, &candidate->backup, error)) {
            if (store_fault_of(error) == FAULT_NONE)
                return refuse_backup(&candidate->backup, error);
        } else if (candidate->backup.mismatches) {
            error_set(error, ERROR_STORAGE_UNAVAILABLE, NULL,
                      "it differs from its ledger; name it to restore it all the same");
        } else {
            attempt->chosen = *candidate;
            attempt->chosen.backup.path = memory_copy_text(candidate->backup.path);
            return true;
        }
        candidate->is_bad = true;
        skipped++;
        restore->on_skip(restore->context, &candidate->backup, error->message);
    }
    return refuse(error, ERROR_NOT_FOUND, "there is no %sbackup in %s", skipped ? "good " : "",
                  restore->folder);
}

static bool draft_wanted(struct attempt *attempt, struct error *error) {
    const char *wanted = attempt->restore->wanted;
    const char *const places[] = {"", attempt->restore->folder, attempt->abandoned_folder};
    struct backup backup = {0};
    struct stat status = {0};
    for (size_t i = 0; !backup.path && i < COUNT_OF(places); i++) {
        char *path = files_join(places[i], wanted);
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) backup.path = path;
        else free(path);
    }
    if (!backup.path)
        return refuse(error, ERROR_NOT_FOUND, "there is no file %s, here or in %s", wanted,
                      attempt->restore->folder);
    backup.bytes = status.st_size;
    backup.wall_ms = backup_time_in_name(backup_name(&backup));
    struct candidate *chosen = &attempt->chosen;
    *chosen = examine(backup, false);
    if (!chosen->backup.wall_ms) chosen->backup.wall_ms = chosen->counters.wall_ms;
    if (!chosen->backup.wall_ms) chosen->backup.wall_ms = (int64_t)status.st_mtime * 1000;
    return make_draft(attempt, &chosen->backup, error) || refuse_backup(&chosen->backup, error);
}

/* The old database may be unreadable, or may have lost its log. So the counters also leap from the
 * last moment that any backup knows of. */
static bool raise_counters(const struct attempt *attempt, struct error *error) {
    const struct candidate *latest = &attempt->chosen;
    EACH (candidate, &attempt->candidates) {
        if (candidate->is_readable && compare_candidates(candidate, latest) < 0) latest = candidate;
    }
    struct counters counters = latest->counters;
    counters_leap(&counters, attempt->restore->wall_ms - latest->backup.wall_ms);
    return counters_raise(attempt->draft, &counters, error) &&
           (!counters_read(attempt->database, &counters) ||
            counters_raise(attempt->draft, &counters, error));
}

/* What root makes must still be the server's to write. */
static bool give_to_owner(const char *path, const char *folder, struct error *error) {
    struct stat owner;
    return geteuid() != 0 ||
           (stat(folder, &owner) == 0 && lchown(path, owner.st_uid, owner.st_gid) == 0) ||
           copy_refuse_path(path, error);
}

/* The database goes first. Without it no server starts, but without its log one would. */
static bool set_aside(struct attempt *attempt, struct error *error) {
    static const char *const parts[] = {"", "-wal", "-journal", "-shm"};
    char *aside = NULL;
    char stamp[STAMP_BYTES];
    for (int64_t wall_ms = attempt->restore->wall_ms; !aside || exists(aside) || wal_exists(aside);
         wall_ms++) {
        free(aside);
        aside = memory_format("%s.replaced-%s", attempt->database, copy_stamp(wall_ms, stamp));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        char *from = memory_format("%s%s", attempt->database, parts[i]);
        char *to = memory_format("%s%s", aside, parts[i]);
        struct stat status;
        if (stat(from, &status) == 0) {
            const bool has_data = status.st_size && i + 1 < COUNT_OF(parts);
            ok = (has_data ? rename(from, to) : unlink(from)) == 0 || copy_refuse_path(to, error);
            if (has_data && !attempt->restore->replaced)
                attempt->restore->replaced = memory_copy_text(to);
        }
        free(to);
        free(from);
    }
    free(aside);
    return ok;
}

static bool swap(struct attempt *attempt, struct error *error) {
    char *home = files_beside(attempt->database, ".");
    const bool ok = give_to_owner(attempt->draft,
                                  exists(attempt->database) ? attempt->database : home, error) &&
                    copy_sync(home, error) && set_aside(attempt, error) && copy_sync(home, error) &&
                    (rename(attempt->draft, attempt->database) == 0 ||
                     copy_refuse_path(attempt->database, error)) &&
                    copy_sync(home, error);
    free(home);
    return ok;
}

/* Or the next restore, or the rollback of a character, would go to a past that is no longer this
 * world's. The restore stands even if they cannot be moved. */
static void abandon_later_backups(const struct attempt *attempt) {
    struct error ignored;
    EACH (candidate, &attempt->candidates) {
        const bool is_later =
            candidate->counters.last_commit > attempt->chosen.counters.last_commit;
        if (candidate->is_abandoned || !(is_later || candidate->is_bad)) continue;
        if (mkdir(attempt->abandoned_folder, 0700) == 0)
            give_to_owner(attempt->abandoned_folder, attempt->restore->folder, &ignored);
        char *to = files_join(attempt->abandoned_folder, backup_name(&candidate->backup));
        attempt->restore->abandoned += !exists(to) && rename(candidate->backup.path, to) == 0;
        free(to);
    }
}

static bool lock(const char *path, int *descriptor, const char *database, struct error *error) {
    return sqlite_lock(path, descriptor, error) ||
           refuse(error, error->code, "cannot restore %s: %s", database, error->message);
}

static bool carry_out(struct attempt *attempt, struct error *error) {
    const struct restore *restore = attempt->restore;
    const bool was_cut_short = exists(attempt->draft) && !exists(attempt->database);
    if ((exists(attempt->database) &&
         !lock(attempt->database, &attempt->database_lock, restore->database, error)) ||
        !lock(attempt->draft, &attempt->draft_lock, restore->database, error))
        return false;
    add_candidates(attempt, restore->folder, false);
    add_candidates(attempt, attempt->abandoned_folder, true);
    array_sort(&attempt->candidates, compare_candidates);
    if (!(restore->wanted ? draft_wanted : draft_newest_good)(attempt, error) ||
        !raise_counters(attempt, error)) {
        if (!was_cut_short) unlink(attempt->draft);
        return false;
    }
    if (!swap(attempt, error)) return false;
    abandon_later_backups(attempt);
    return true;
}

bool restore_run(struct restore *restore, struct error *error) {
    struct attempt attempt = {restore, files_follow_links(restore->database), .database_lock = -1,
                              .draft_lock = -1};
    attempt.draft = memory_format("%s" DRAFT_ENDING, attempt.database);
    attempt.abandoned_folder = files_join(restore->folder, ABANDONED_FOLDER);
    const bool ok = carry_out(&attempt, error);
    restore->backup = attempt.chosen.backup;
    if (attempt.draft_lock >= 0) close(attempt.draft_lock);
    if (attempt.database_lock >= 0) close(attempt.database_lock);
    EACH (candidate, &attempt.candidates) free(candidate->backup.path);
    array_free(&attempt.candidates);
    free(attempt.abandoned_folder);
    free(attempt.draft);
    free(attempt.database);
    return ok;
}

void restore_free(struct restore *restore) {
    free(restore->backup.path);
    free(restore->replaced);
}

const char *restore_describe_age(const struct restore *restore, char text[AGE_TEXT_BYTES]) {
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{"d", 86400}, {"h", 3600}, {"min", 60}, {"s", 1}};
    const time_t taken = restore->backup.wall_ms / 1000;
    const int64_t age = whole_max(restore->wall_ms - restore->backup.wall_ms, 0) / 1000;
    struct tm parts = {0};
    gmtime_r(&taken, &parts);
    const size_t length = strftime(text, AGE_TEXT_BYTES, "%F %T UTC", &parts);
    size_t i = 0;
    while (i + 2 < COUNT_OF(units) && age < units[i].seconds) i++;
    snprintf(text + length, AGE_TEXT_BYTES - length, ", %" PRId64 " %s %" PRId64 " %s ago",
             age / units[i].seconds, units[i].name, age % units[i].seconds / units[i + 1].seconds,
             units[i + 1].name);
    return text;
}
