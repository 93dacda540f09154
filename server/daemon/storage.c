#include "daemon/storage.h"

#include "base/log.h"
#include "daemon/loop.h"
#include "db/restore.h"

static void log_skip(void *context, const struct backup *backup, const char *why) {
    (void)context;
    log_warning("skipped the backup %s: %s", backup->path, why);
}

static bool restore_newest(const char *database, const char *folder, struct error *error) {
    struct restore restore = {database, folder, .wall_ms = wall_clock_ms(), .on_skip = log_skip};
    char age[AGE_TEXT_BYTES];
    const bool ok = restore_run(&restore, error);
    if (ok)
        log_warning("restored %s from %s, taken %s; what happened since is gone", database,
                    restore.backup.path, restore_describe_age(&restore, age));
    if (restore.replaced) log_warning("the damaged database is kept as %s", restore.replaced);
    restore_free(&restore);
    return ok;
}

struct store *storage_open(const struct config *config, struct error *error) {
    if (config->store_url)
        return store_open_postgres(config->store_url, config->node_lease * 1000, error);
    const char *database = config->store_path;
    char *folder = backups_folder(database, config->backup_dir);
    struct store *store = store_open_with_backups(database, folder, wall_clock_ms(), error);
    const bool is_damaged = !store && store_fault_of(error) == FAULT_DAMAGED;
    if (is_damaged) log_error("%s", error->message);
    if (is_damaged && config->restoring == RESTORE_MANUAL)
        error_set(error, error->code, NULL,
                  "nothing was changed; `questd db restore`, with the same settings, sets it aside "
                  "and goes back to the newest good backup");
    else if (is_damaged && restore_newest(database, folder, error))
        store = store_open_with_backups(database, folder, wall_clock_ms(), error);
    free(folder);
    return store;
}
