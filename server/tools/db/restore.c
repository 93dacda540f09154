/* questd db restore, and questd db backups */
#include "db/restore.h"

#include <inttypes.h>
#include <signal.h>

#include "base/clock.h"
#include "base/number.h"
#include "net/archivist.h"
#include "tools/db/jobs.h"

static void print_skip(void *context, const struct backup *backup, const char *why) {
    (void)context;
    printf("skipped %s: %s\n", backup_name(backup), why);
}

static void write_skip(void *out, const struct backup *backup, const char *why) {
    write_object(out, NULL);
    write_text(out, "name", backup_name(backup));
    write_text(out, "reason", why);
    write_object_end(out);
}

static void print_outcome(const struct restore *restore) {
    char age[AGE_TEXT_BYTES];
    printf("restored %s from %s\nit was taken %s; what happened since is gone\n", restore->database,
           restore->backup.path, restore_describe_age(restore, age));
    if (restore->backup.mismatches)
        printf("it differs from its ledger; `questd db verify` says where\n");
    if (restore->replaced)
        printf("the database that it replaces is kept as %s\n", restore->replaced);
    if (restore->abandoned)
        printf("moved %" PRId64 " later or bad backup%s to %s/" ABANDONED_FOLDER "\n",
               restore->abandoned, restore->abandoned == 1 ? "" : "s", restore->folder);
}

static void print_outcome_as_json(const struct restore *restore, const struct buffer *skipped) {
    struct buffer out = {0};
    write_object(&out, NULL);
    write_bool(&out, "ok", true);
    write_text(&out, "backup", restore->backup.path);
    write_integer(&out, "time", restore->backup.wall_ms);
    write_integer(&out, "age_ms", whole_max(restore->wall_ms - restore->backup.wall_ms, 0));
    write_integer(&out, "mismatch_count", restore->backup.mismatches);
    if (restore->replaced) write_text(&out, "replaced", restore->replaced);
    write_integer(&out, "abandoned", restore->abandoned);
    write_array(&out, "skipped");
    buffer_add(&out, skipped->bytes, skipped->length);
    write_array_end(&out);
    write_object_end(&out);
    cli_print(&out);
}

static int restore_by(const struct invocation *invocation, const struct config *config,
                      const char *wanted) {
    const bool as_json = invocation->options[OPTION_JSON] != NULL;
    char *folder = backups_folder(config->store_path, config->backup_dir);
    struct buffer skipped = {0};
    struct restore restore = {.database = config->store_path,
                              .folder = folder,
                              .wanted = wanted,
                              .wall_ms = wall_clock_ms(),
                              .on_skip = as_json ? write_skip : print_skip,
                              .context = &skipped};
    struct error error;
    signal(SIGXFSZ, SIG_IGN);
    const bool ok = restore_run(&restore, &error);
    if (ok && as_json) print_outcome_as_json(&restore, &skipped);
    else if (ok) print_outcome(&restore);
    fflush(stdout); /* what was skipped comes before the error */
    restore_free(&restore);
    buffer_free(&skipped);
    free(folder);
    return ok ? EXIT_DONE : cli_fail(invocation, &error);
}

static bool check_is_file(const struct config *config, struct error *error) {
    return !config->store_url ||
           refuse(error, ERROR_WRONG_STATE,
                  "restore replaces a SQLite file, and store.url is set. Stop every node, fill an "
                  "empty database with `questd db copy BACKUP URL` or PostgreSQL's own tools, and "
                  "then run `questd db reopen URL`");
}

int db_restore(const struct invocation *invocation, const char *wanted) {
    struct config config;
    struct error error;
    const int status =
        config_load(&config, &invocation->config, &error) && check_is_file(&config, &error)
            ? restore_by(invocation, &config, wanted)
            : cli_fail(invocation, &error);
    config_free(&config);
    return status;
}

static bool list(const struct config *config, bool as_json, struct error *error) {
    char *folder = archivist_folder(config);
    if (!archivist_check_folder(folder, error)) return false;
    struct backups backups = backups_list(folder);
    if (as_json) {
        struct buffer out = {0};
        write_object(&out, NULL);
        write_bool(&out, "ok", true);
        archivist_write_list(&out, &backups);
        write_object_end(&out);
        cli_print(&out);
    } else {
        EACH (backup, &backups) printf("%s  %" PRId64 " bytes\n", backup->path, backup->bytes);
        if (!backups.count) printf("there is no backup in %s\n", folder);
    }
    backups_free(&backups);
    free(folder);
    return true;
}

int db_backups(const struct invocation *invocation) {
    struct config config;
    struct error error;
    const bool ok = config_load(&config, &invocation->config, &error) &&
                    list(&config, invocation->options[OPTION_JSON] != NULL, &error);
    config_free(&config);
    return ok ? EXIT_DONE : cli_fail(invocation, &error);
}
