/* questd db copy, and questd db reopen */
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "config/secret_file.h"
#include "db/backups.h"
#include "db/moving.h"
#include "db/postgres/reopen.h"
#include "db/postgres/secrets.h"
#include "net/custody/export_file.h"
#include "tools/db/jobs.h"

/* The key that signs exports goes with the world, unless the operator keeps it. */
static bool copy_from_file(struct move *move, struct error *error) {
    char *path = export_key_beside(move->source);
    struct buffer key = {0};
    const bool has_key = access(path, F_OK) == 0;
    bool ok = !has_key || files_read_text(path, EXPORT_KEY_BYTES_MAX, &key, error);
    if (ok && has_key) move->export_key = text_trim(buffer_text(&key));
    ok = ok && move_world(move, error);
    buffer_free(&key);
    free(path);
    return ok;
}

static bool copy_into_file(struct move *move, struct error *error) {
    char *path = export_key_beside(move->target);
    struct buffer key = {0};
    bool ok = move_world(move, error);
    if (ok && access(path, F_OK) != 0)
        ok = (secret_read(move->source, SECRET_EXPORT_KEY, NULL, &key, error) &&
              (!key.length || secret_file_write(path, buffer_text(&key), error))) ||
             refuse(error, error->code, "the world was copied, but not its key for exports: %s",
                    error->message);
    buffer_free(&key);
    free(path);
    return ok;
}

static void print_move_as_json(const struct move *move) {
    struct buffer out = {0};
    write_object(&out, NULL);
    write_bool(&out, "ok", true);
    write_integer(&out, "rows", move->rows);
    write_integer(&out, "accounts", move->accounts);
    write_integer(&out, "characters", move->characters);
    write_integer(&out, "items", move->verdict.items);
    write_integer(&out, "entries", move->verdict.entries);
    write_integer(&out, "mismatch_count", move->verdict.mismatches);
    write_integer(&out, "mended_texts", move->mended_texts);
    write_integer(&out, "running_nodes", move->running_nodes);
    write_object_end(&out);
    cli_print(&out);
}

static void print_move(const struct move *move) {
    printf("copied %" PRId64 " rows, with %" PRId64 " accounts, %" PRId64 " characters, %" PRId64
           " items and %" PRId64 " ledger entries\nthe copy equals its source, and %s\n",
           move->rows, move->accounts, move->characters, move->verdict.items, move->verdict.entries,
           move->verdict.mismatches ? "like it differs from the ledger" : "agrees with the ledger");
    if (move->mended_texts)
        printf("but in %" PRId64 " texts, bytes that are not UTF-8 became U+FFFD\n",
               move->mended_texts);
    if (move->running_nodes)
        puts("nodes are running: what they save from now on is not in the copy");
    if (dialect_of(move->source) == DIALECT_SQLITE && backup_time_in_name(basename(move->source)))
        puts("the source is a backup: run `questd db reopen` before any node starts");
}

int db_copy(const struct invocation *invocation, const char *source, const char *target) {
    if (dialect_of(source) == dialect_of(target))
        return cli_wrong_call(invocation, "copy takes one FILE and one postgresql:// URL");
    struct move move = {source, target,
                        .allows_mismatches = invocation->own[DB_ALLOW_MISMATCHES] != NULL};
    struct error error;
    signal(SIGXFSZ, SIG_IGN);
    if (!(dialect_of(source) == DIALECT_SQLITE ? copy_from_file : copy_into_file)(&move, &error))
        return cli_fail(invocation, &error);
    (invocation->options[OPTION_JSON] ? print_move_as_json : print_move)(&move);
    return EXIT_DONE;
}

int db_reopen(const struct invocation *invocation, const char *url) {
    if (dialect_of(url) != DIALECT_POSTGRES)
        return cli_wrong_call(invocation,
                              "reopen takes a postgresql:// URL; for a file, use restore");
    struct reopening outcome = {0};
    struct error error;
    if (!reopen_database(url, wall_clock_ms(), &outcome, &error)) {
        reader_name_in(url, &error);
        return cli_fail(invocation, &error);
    }
    struct buffer out = {0};
    if (invocation->options[OPTION_JSON]) {
        write_object(&out, NULL);
        write_bool(&out, "ok", true);
        write_integer(&out, "time", outcome.saved_ms);
        write_integer(&out, "nodes", outcome.nodes);
        write_object_end(&out);
    } else {
        buffer_add_text(&out, "reopened: no id will be given out twice, and no lease is held");
    }
    cli_print(&out);
    return EXIT_DONE;
}
