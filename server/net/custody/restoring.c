/* character.rollback and character.import, which differ only in where the save comes from. Reads
 * downwards from the last stage to the two starts.
 *
 * The ledger is read twice. The first pass may be long, and the player goes on meanwhile; if it
 * ends in a refusal, they never know. Then the character is taken out of the world and kept out,
 * and a second pass reads the few entries that have come since. */
#include <inttypes.h>
#include <math.h>
#include <time.h>

#include "base/text.h"
#include "db/backups.h"
#include "net/custody/export_file.h"
#include "net/custody/ops.h"
#include "net/custody/task.h"
#include "net/names.h"
#include "save/rewind.h"
#include "save/rewriting.h"

static const struct restore_arguments *arguments_of(const struct task *task) {
    return (const void *)task->call->request.arguments;
}

static void write_ids(struct buffer *out, const char *key, const int64_t *ids, uint32_t count) {
    if (!count) return;
    write_array(out, key);
    for (uint32_t i = 0; i < count; i++) write_id(out, NULL, (uint64_t)ids[i]);
    write_array_end(out);
}

static void write_holding(struct buffer *out, const struct holding *holding) {
    if (holding->saved == holding->held && holding->held == holding->kept &&
        !holding->transferred && !holding->shortfall && !holding->lost &&
        !holding->returned.count && !holding->removed.count)
        return;
    write_object(out, NULL);
    write_text(out, holding->is_currency ? "currency" : "item", holding->def);
    write_integer(out, "from", holding->held);
    write_integer(out, "to", holding->kept);
    write_integer(out, "saved", holding->saved);
    if (holding->transferred) write_integer(out, "transferred", holding->transferred);
    if (holding->shortfall) write_integer(out, "shortfall", holding->shortfall);
    if (holding->lost) write_integer(out, "lost", holding->lost);
    write_ids(out, "returned", holding->returned.at, holding->returned.count);
    write_ids(out, "removed", holding->removed.at, holding->removed.count);
    write_object_end(out);
}

static void write_change(struct buffer *out, const char *key, int64_t from, int64_t to) {
    write_object(out, key);
    write_integer(out, "from", from);
    write_integer(out, "to", to);
    write_object_end(out);
}

/* `now` is NULL for a character that was deleted. */
static void write_report(const struct task *task, const struct actor *now,
                         const struct rewind *plan) {
    const struct character_record *saved = past_character(&task->past);
    struct buffer *out = &task->call->result;
    write_id(out, "character", task->character);
    if (task->backup) write_text(out, "backup", task->backup);
    write_integer(out, "saved", saved->saved_ms);
    if (!now) write_bool(out, "undeleted", true);
    write_change(out, "level", now ? actor_level(now) : 0, saved->level);
    write_change(out, "xp", now ? now->xp : 0, saved->xp);
    write_array(out, "holdings");
    EACH (holding, &plan->holdings) write_holding(out, holding);
    write_array_end(out);
}

/* Otherwise a player could buy something, hand it on, and go back to get the price again. */
static bool check_shortfall(const struct task *task, const struct rewind *plan) {
    const struct restore_arguments *arguments = arguments_of(task);
    if (arguments->allow_shortfall || arguments->dry_run) return true;
    EACH (holding, &plan->holdings) {
        if (holding->shortfall)
            return refuse_with(
                &task->call->error, ERROR_WRONG_STATE,
                DETAILS(TEXT_DETAIL("reason", "shortfall"), TEXT_DETAIL("def", holding->def),
                        NUMBER_DETAIL("count", holding->shortfall)),
                "since that save the character has gained %" PRId64
                " %s and passed them on, so it would get back what it paid while others keep "
                "them; see dry_run, then give allow_shortfall or keep_holdings",
                holding->shortfall, holding->def);
    }
    return true;
}

static bool check_undeleting(const struct task *task) {
    const int64_t limit = task->hub->config->live.characters_per_account;
    struct error *error = &task->call->error;
    if (task->account->characters.count >= limit)
        return refuse_with(error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", limit)),
                           "an account has at most %" PRId64 " characters", limit);
    return !task->name_is_taken ||
           refuse_with(error, ERROR_WRONG_STATE,
                       DETAILS(TEXT_DETAIL("field", "name"), TEXT_DETAIL("reason", "taken")),
                       "the name '%s' is taken; give the character another as 'name'", task->name);
}

static bool check_target(const struct task *task, const struct character *character) {
    const struct world *world = task->hub->realm.world;
    const struct character_record *saved = past_character(&task->past);
    struct error *error = &task->call->error;
    if ((uint64_t)saved->account != task->account->id ||
        (!character && actor_find_loaded(world, task->character)))
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("reason", "other_history")),
                           "that save is of another character with the same id");
    if (character && arguments_of(task)->name)
        return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "name")),
                           "'name' is for a character that was deleted; use character.rename");
    return character_check_readable(world->content, saved, error) &&
           (character || check_undeleting(task));
}

/* It changes the character only on the second pass. */
static bool restore(struct task *task, struct character *character) {
    const struct restore_arguments *arguments = arguments_of(task);
    struct realm *realm = &task->hub->realm;
    struct records now = {0};
    if (character) character_copy_rows(&now, realm->vault, character);
    struct rewind plan = rewind_plan(realm->world->content, &task->past, &now,
                                     arguments->keep_holdings ? NULL : &task->transfers,
                                     character ? character->actor->name : task->name,
                                     character ? character->folded_name : task->folded_name);
    const bool ok = check_shortfall(task, &plan);
    if (ok && (arguments->dry_run || task->bars_entry))
        write_report(task, character ? character->actor : NULL, &plan);
    if (ok && task->bars_entry) {
        character_replace(realm->vault, task->account, &plan.rows,
                          arguments->export ? "import" : "rollback");
        realm_remember_key(realm, task->account, &task->call->work);
    }
    rewind_free(&plan);
    records_free(&now);
    return ok;
}

static void read_transfers(struct task *task) {
    task->has_read = transfers_read(config_database(task->hub->config), &task->past,
                                    &task->transfers, &task->read_error);
}

static void on_read(struct task *task);

static void on_withdrawn(struct task *task) {
    task_work(task, read_transfers, on_read);
}

static void on_name_found(struct task *task) {
    struct character *character = account_find_character(task->account, task->character);
    const bool ok = check_target(task, character) && restore(task, character);
    if (!ok || task->bars_entry || arguments_of(task)->dry_run) {
        task_finish(task, ok);
        return;
    }
    task->bars_entry = true;
    if (character) character_evict(task->hub, character, "this character is being restored");
    task_await_commit(task, on_withdrawn);
}

static void on_read(struct task *task) {
    if (!task->has_read) {
        task->call->error = task->read_error;
        task_finish(task, false);
        return;
    }
    if (!task->name) {
        task->name = past_character(&task->past)->name;
        task->folded_name = past_character(&task->past)->folded_name;
    }
    task_find_name(task, on_name_found);
}

/* A repeat gets its first answer, even if its backup has gone since. */
static void on_held(struct task *task) {
    struct work *work = &task->call->work;
    const bool ok = arguments_of(task)->dry_run ||
                    realm_check_key(&task->hub->realm, task->account, work, true);
    if (!ok || work->is_repeat) task_finish(task, ok);
    else on_read(task);
}

static void on_first_read(struct task *task) {
    if (task->character) task_hold_owner(task, on_held);
    else on_read(task);
}

static bool choose_backup(struct task *task) {
    const struct restore_arguments *arguments = arguments_of(task);
    const char *folder = task->hub->archivist.folder;
    const char *name = arguments->backup;
    if (!archivist_check_folder(folder, &task->read_error)) return false;
    if (name && strchr(name, '/')) name = strrchr(name, '/') + 1;
    struct backups backups = backups_list(folder);
    EACH (backup, &backups) {
        if (!task->backup &&
            (name ? text_equal(backup_name(backup), name) : backup->wall_ms < task->before_ms))
            task->backup = arena_copy_text(&task->call->arena, backup->path);
    }
    backups_free(&backups);
    if (task->backup) return true;
    if (name)
        return refuse(&task->read_error, ERROR_NOT_FOUND, "there is no backup called %.200s in %s",
                      name, folder);
    return refuse(&task->read_error, ERROR_NOT_FOUND, "there is no backup%s in %s",
                  arguments->before ? " from before that time" : "", folder);
}

/* The whole reply, as `questd ctl` prints it, is as good as its result. */
static const json_t *unwrap(const json_t *export) {
    const json_t *result = json_object_get(export, "result");
    return result && json_is_true(json_object_get(export, "ok")) ? result : export;
}

static void read_save(struct task *task) {
    const struct restore_arguments *arguments = arguments_of(task);
    task->has_read = arguments->export
                         ? export_read(unwrap(arguments->export), task->hub->config,
                                       arguments->account, &task->past, &task->read_error)
                         : choose_backup(task) && past_read(task->backup, task->character,
                                                            &task->past, &task->read_error);
    if (!task->has_read) return;
    task->character = (actor_id)past_character(&task->past)->id;
    task->transfers.through = task->past.mark;
    read_transfers(task);
}

static void begin(struct task *task) {
    task_work(task, read_save, on_first_read);
}

static void start(struct task *task) {
    const struct restore_arguments *arguments = arguments_of(task);
    task->transfers.are_unwanted = arguments->keep_holdings;
    task->name = arguments->name;
    if (task->name)
        task->folded_name = name_fold(&task->call->arena, task->name, &task->call->error);
    if (task->name && !task->folded_name) task_finish(task, false);
    else task_queue(task, begin);
}

static bool read_before(const struct restore_arguments *arguments, int64_t *wall_ms,
                        struct error *error) {
    const char *text = json_string_value(arguments->before);
    struct tm parts = {0};
    const char *end = text ? strptime(text, "%Y-%m-%dT%H:%M:%S", &parts) : NULL;
    *wall_ms = INT64_MAX;
    if (!arguments->before) return true;
    if (arguments->backup)
        return refuse(error, ERROR_BAD_REQUEST, "give 'backup' or 'before', not both");
    if (end) {
        char *zone = NULL;
        const double fraction = *end == '.' ? strtod(end, &zone) : 0;
        *wall_ms = timegm(&parts) * 1000 + llround(fmin(fraction, 1) * 1000);
        if (text_equal(zone ? zone : end, "Z")) return true;
    }
    return read_whole_number(arguments->before, wall_ms) ||
           refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "before")),
                       "'before' must be a time in UTC, such as \"2030-01-31T06:00:00Z\", or "
                       "milliseconds since 1970");
}

void start_rollback(struct admin_call *call, const void *given) {
    const struct restore_arguments *arguments = given;
    struct task *task = task_new(call, arguments->character);
    if (read_before(arguments, &task->before_ms, &call->error)) start(task);
    else task_finish(task, false);
}

void start_import(struct admin_call *call, const void *given) {
    call->subject = ((const struct restore_arguments *)given)->account;
    start(task_new(call, 0));
}
