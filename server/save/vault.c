#include "save/vault.h"

#include <assert.h>
#include <inttypes.h>

#include "base/log.h"
#include "save/account.h"
#include "save/items.h"
#include "save/progress.h"
#include "save/variables.h"

enum { OPEN_WAIT_MS = 60000, DRAIN_STEP_MS = 50 };

struct vault_job {
    struct job job;
    find_callback *callback;
    job_callback *on_done;
    void *context;
    uint32_t tries;
};

static struct job *submit(struct vault *vault, struct vault_job job) {
    struct vault_job *copy = memory_copy(&job, sizeof job);
    vault->jobs++;
    worker_submit(vault->worker, &copy->job);
    return &copy->job;
}

static void make_due(struct vault *vault, struct character *character) {
    if (!character->is_due) array_push(&vault->due, character);
    character->is_due = true;
}

static void save_holdings(struct vault *vault, struct character *character) {
    make_due(vault, character);
    character->account->gate = vault->next_commit;
}

void vault_save(struct vault *vault, struct character *character) {
    character->is_row_current = false;
    save_holdings(vault, character);
}

void vault_put(struct vault *vault, struct account *account, enum table table, const void *fields) {
    records_put(&vault->pending, table, fields);
    account->gate = vault->next_commit;
}

/* A unit is saved with its leader. */
static struct character *find_keeper(const struct vault *vault, actor_id id) {
    struct character *character = id_map_get(&vault->characters, id);
    const struct actor *unit = character ? NULL : actor_find_loaded(vault->world, id);
    return unit && unit->leader ? id_map_get(&vault->characters, unit->leader->id) : character;
}

void vault_collect(struct vault *vault) {
    EACH (entry, &vault->world->ledger) ledger_write_rows(&vault->pending, entry);
    EACH (write, &vault->world->variable_writes) {
        const bool is_contended = vault->world->node && write->def->scope == VARIABLE_OF_WORLD;
        (is_contended ? variable_write_deed : variable_write_row)(&vault->pending, write);
    }
    EACH (write, &vault->world->honor_writes) honor_write_row(&vault->pending, write);
    struct character *character = NULL;
    EACH (change, &vault->world->changes) {
        if (!character || character->actor->id != change->actor)
            character = find_keeper(vault, change->actor);
        if (!character) continue;
        if (change->kind == CHANGE_LEFT && character->lingers &&
            change->actor == character->actor->id) {
            character->lingers = false;
            vault_release(vault, character->account);
        }
        switch (change->kind) {
        case CHANGE_ITEM:
        case CHANGE_CURRENCY:
        case CHANGE_QUEST:
            array_push(&character->unsaved, *change);
            save_holdings(vault, character);
            break;
        case CHANGE_STAT:
        case CHANGE_EQUIPMENT: character->has_drifted = true; break;
        case CHANGE_LEVEL:
        case CHANGE_XP:
        case CHANGE_ATTRIBUTE_POINTS:
        case CHANGE_SKILL_POINTS:
        case CHANGE_ASPECT:
        case CHANGE_UNLOCK:
        case CHANGE_ACHIEVEMENT:
        case CHANGE_ROSTER:
        case CHANGE_RUN:
        case CHANGE_DURABLE:
        case CHANGE_LEFT: vault_save(vault, character); break;
        default: character->has_drifted = true; character->is_row_current = false;
        }
    }
}

void vault_save_drift(struct vault *vault, int64_t clock_ms) {
    uint32_t turns = 0; /* a bit for each whose time has come */
    const int64_t latest = clock_ms / DRIFT_INTERVAL_MS;
    for (int64_t turn = latest; turn > vault->drift_turn && turn > latest - DRIFT_TURNS; turn--)
        turns |= 1U << ((uint64_t)turn % DRIFT_TURNS);
    vault->drift_turn = latest;
    for (uint32_t i = 0; turns && i < vault->characters.capacity; i++) {
        const struct id_entry *entry = &vault->characters.entries[i];
        struct character *character = entry->value;
        if (!character || !(turns & (1U << (hash_scramble(entry->id) % DRIFT_TURNS))) ||
            !character->actor->present)
            continue;
        if (!character->has_drifted && (character->saved_ms == vault->world->now_ms ||
                                        !character_has_running_clocks(character)))
            continue;
        character->is_row_current = false;
        make_due(vault, character);
    }
}

void vault_sweep_expired(struct vault *vault, int64_t audit_from_ms) {
    submit(vault, (struct vault_job){.job = {.kind = JOB_SWEEP,
                                             .wall_ms = world_wall_ms(vault->world),
                                             .from = audit_from_ms}});
}

void vault_ask(struct vault *vault, struct job job, job_callback *callback, void *context) {
    submit(vault, (struct vault_job){.job = job, .on_done = callback, .context = context});
}

static bool has_unsaved(const struct vault *vault) {
    return vault->due.count || vault->pending.list.count || vault->pending.deeds.count ||
           vault->owes_time;
}

void vault_save_time(struct vault *vault) {
    vault->owes_time = true;
}

uint64_t vault_latest_gate(const struct vault *vault) {
    return vault->next_commit - !has_unsaved(vault);
}

bool vault_is_stalled(const struct vault *vault) {
    return worker_is_failing(vault->worker) ||
           worker_commit_age_ms(vault->worker) > COMMIT_STALL_MS ||
           world_is_short_of_ids(vault->world);
}

void vault_write_due(struct vault *vault) {
    EACH_POINTER (character, &vault->due) character_erase_lost_items(&vault->pending, character);
    EACH_POINTER (character, &vault->due) {
        character_write(&vault->pending, vault->world, character, &vault->scratch);
        character->is_due = false;
    }
    vault->due.count = 0;
}

static void start_commit(struct vault *vault) {
    vault_write_due(vault);
    vault->owes_time = false;
    vault->committing =
        submit(vault, (struct vault_job){.job = {.kind = JOB_COMMIT,
                                                 .number = vault->next_commit++,
                                                 .wall_ms = world_wall_ms(vault->world),
                                                 .records = vault->pending}});
    vault->pending = (struct records){0};
}

static void find(struct vault *vault, enum lookup lookup, const char *key, uint64_t ticket,
                 find_callback *callback, void *context) {
    struct vault_job job = {.job = {.kind = JOB_FIND, .number = ticket, .lookup = lookup},
                            .callback = callback,
                            .context = context};
    job.job.key = arena_copy_text(&job.job.records.arena, key);
    submit(vault, job);
}

void vault_find(struct vault *vault, enum lookup lookup, const char *key, find_callback *callback,
                void *context) {
    find(vault, lookup, key, 0, callback, context);
}

void vault_find_to_take(struct vault *vault, enum lookup lookup, const char *key,
                        find_callback *callback, void *context) {
    find(vault, lookup, key, vault->store->epoch ? ++vault->last_ticket : 0, callback, context);
}

/* Jobs come back in order, so whatever the store had not seen is in one of the two later commits.
 * False if it has been put off. */
static bool finish_find(struct vault *vault, struct vault_job *found) {
    struct job *job = &found->job;
    const void *stored = job->records.list.count ? job->records.list.at[0].fields : NULL;
    const void *record = stored;
    if (vault->committing)
        record = records_find(&vault->committing->records, job->lookup, job->key, record);
    record = records_find(&vault->pending, job->lookup, job->key, record);
    /* A key that is about to become free has not been reserved. */
    if (job->number && job->ok && stored && !record)
        job->ok = refuse(&job->error, ERROR_RATE_LIMITED, "that has just changed; try again");
    if (job->number && !job->ok && job->error.code == ERROR_RATE_LIMITED &&
        ++found->tries < KEY_TRIES_MAX) {
        job->records.list.count = 0;
        array_push(&vault->postponed, found);
        return false;
    }
    found->callback(found->context, job->ok ? record : NULL, job->ok ? NULL : &job->error);
    if (job->number && !stored)
        records_add_deed(&vault->pending, (struct deed){DEED_FREE_KEY, .number = job->number});
    return true;
}

static void retry_finds(struct vault *vault, int64_t clock_ms) {
    if (!vault->postponed.count || clock_ms < vault->retry_due_ms) return;
    vault->retry_due_ms = clock_ms + KEY_RETRY_MS;
    vault->jobs += vault->postponed.count;
    EACH_POINTER (job, &vault->postponed) worker_submit(vault->worker, &job->job);
    vault->postponed.count = 0;
}

struct account *vault_adopt(struct vault *vault, uint64_t id) {
    struct account *account = memory_new(1, sizeof *account);
    account->id = id;
    id_map_put(&vault->accounts, id, account);
    return account;
}

static struct account *add_account(struct vault *vault, uint64_t id, enum job_kind job) {
    struct account *account = vault_adopt(vault, id);
    submit(vault, (struct vault_job){.job = {.kind = job, .number = id}});
    return account;
}

void vault_drop(struct vault *vault, struct account *account) {
    journal_note_id(&vault->journal, vault->world, ENTRY_UNLOAD, account->id);
    id_map_remove(&vault->accounts, account->id);
    account_free(vault, account);
}

static void drop_account(struct vault *vault, struct account *account, bool claimed) {
    if (claimed && !account->passed_to)
        submit(vault, (struct vault_job){.job = {.kind = JOB_RELEASE, .number = account->id}});
    vault_drop(vault, account);
}

void vault_pass(struct vault *vault, struct account *account, uint64_t node) {
    assert(!account->holds);
    records_add_deed(&vault->pending, (struct deed){DEED_PASS_ACCOUNT, node, account->id});
    account->passed_to = node;
    account->gate = vault->next_commit;
}

struct account *vault_create_account(struct vault *vault, const char *device_hash) {
    struct account *account = add_account(vault, world_new_id(vault->world), JOB_CLAIM);
    journal_note_id(&vault->journal, vault->world, ENTRY_ACCOUNT, account->id);
    account->holds = 1;
    account->created_ms = world_wall_ms(vault->world);
    account_set_device(vault, account, device_hash);
    standing_note_birth(vault, account, 0);
    return account;
}

static bool refuse_deleted(uint64_t account, struct error *error) {
    return refuse(error, ERROR_NOT_FOUND, "account %" PRIu64 " has been deleted", account);
}

/* The waiter's hold has been counted. */
static void hand_over(struct vault *vault, struct account *account, struct waiter waiter) {
    struct error gone;
    if (!account->is_deleted || refuse_deleted(account->id, &gone)) {
        waiter.callback(waiter.context, account, NULL);
        return;
    }
    vault_release(vault, account);
    waiter.callback(waiter.context, NULL, &gone);
}

void vault_hold(struct vault *vault, uint64_t id, account_callback *callback, void *context) {
    struct account *account = id_map_get(&vault->accounts, id);
    struct error passed;
    if (account && account->passed_to) {
        error_set(&passed, ERROR_REDIRECT, DETAILS(NUMBER_DETAIL("node", account->passed_to)),
                  "account %" PRIu64 " has gone to another node", id);
        callback(context, NULL, &passed);
        return;
    }
    if (!account) {
        account = add_account(vault, id, JOB_LOAD);
        account->is_loading = true;
    }
    account->holds++;
    if (account->is_loading) array_push(&account->waiters, (struct waiter){callback, context});
    else hand_over(vault, account, (struct waiter){callback, context});
}

void vault_release(struct vault *vault, struct account *account) {
    assert(account->holds);
    if (--account->holds || account->is_idle) return;
    account->is_idle = true;
    array_push(&vault->idle, account);
}

bool vault_read_account(struct vault *vault, struct account *account, const struct records *rows,
                        struct error *error) {
    journal_note_rows(&vault->journal, vault->world, ENTRY_LOAD, account->id, rows);
    const bool ok = account_read(vault, account, rows, error);
    /* Nobody sees a character that is away, so these reports are for the vault alone. */
    if (ok) vault_collect(vault);
    vault->world->changes.count = vault->world->events.count = vault->world->ledger.count = 0;
    return ok;
}

static void finish_load(struct vault *vault, struct job *job) {
    struct account *account = id_map_get(&vault->accounts, job->number);
    const bool is_gone = job->ok && account->id && !job->records.list.count;
    const bool ok = is_gone
                        ? refuse_deleted(account->id, &job->error)
                        : job->ok && vault_read_account(vault, account, &job->records, &job->error);
    __typeof__(account->waiters) waiters = account->waiters;
    memset(&account->waiters, 0, sizeof account->waiters);
    account->is_loading = false;
    if (!ok && !is_gone && job->error.code != ERROR_REDIRECT)
        log_error("cannot load account %" PRIu64 ": %s", account->id, job->error.message);
    if (!ok) drop_account(vault, account, job->ok);
    EACH (waiter, &waiters) {
        if (ok) hand_over(vault, account, *waiter);
        else waiter->callback(waiter->context, NULL, &job->error);
    }
    array_free(&waiters);
}

static void finish(struct vault *vault, struct job *job) {
    vault->jobs--;
    if (job->kind == JOB_COMMIT) {
        if (job->ok) vault->committed = job->number;
        vault->committing = NULL;
    } else if (job->kind == JOB_FIND) {
        if (!finish_find(vault, (struct vault_job *)job)) return;
    } else if (job->kind == JOB_LOAD) {
        finish_load(vault, job);
    } else if (job->kind == JOB_RESERVE_IDS && job->ok) {
        journal_note_id(&vault->journal, vault->world, ENTRY_IDS, job->number);
        vault->world->spare_ids = (struct id_block){job->number, job->number + ID_BLOCK_SIZE};
        vault->reserving = false;
    } else if (((struct vault_job *)job)->on_done) {
        ((struct vault_job *)job)->on_done(((struct vault_job *)job)->context, job);
    } else if (job->kind == JOB_SWEEP && !job->ok) {
        log_debug("could not delete what has expired: %s", job->error.message);
    }
    records_free(&job->records);
    free(job);
}

/* One that is passed on goes as soon as its commit has started: a reload might change it, and
 * nothing may be written for it after that. */
static bool may_drop(const struct vault *vault, const struct account *account) {
    return account->passed_to ? account->gate < vault->next_commit
                              : account->gate <= vault->committed;
}

static void drop_idle(struct vault *vault) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < vault->idle.count; i++) {
        struct account *account = vault->idle.at[i];
        if (account->holds) account->is_idle = false;
        else if (may_drop(vault, account)) drop_account(vault, account, true);
        else vault->idle.at[kept++] = account;
    }
    vault->idle.count = kept;
}

void vault_pump(struct vault *vault, int64_t clock_ms) {
    for (struct job *job = NULL; (job = worker_take(vault->worker, 0));) finish(vault, job);
    if (!vault->committing && has_unsaved(vault)) start_commit(vault);
    drop_idle(vault);
    retry_finds(vault, clock_ms);
    if (!vault->reserving && world_ids_left(vault->world) < ID_BLOCK_SIZE / 2) {
        vault->reserving = true;
        submit(vault,
               (struct vault_job){.job = {.kind = JOB_RESERVE_IDS, .number = ID_BLOCK_SIZE}});
    }
}

bool vault_drain(struct vault *vault, int wait_ms) {
    for (vault_pump(vault, 0); vault->jobs && wait_ms > 0; vault_pump(vault, 0)) {
        struct job *job = worker_take(vault->worker, DRAIN_STEP_MS);
        if (job) finish(vault, job);
        else wait_ms -= DRAIN_STEP_MS;
    }
    return !vault->jobs;
}

static void on_nobody(void *context, struct account *account, const struct error *failure) {
    (void)failure; /* it was logged */
    ((struct vault *)context)->nobody = account;
}

struct vault *vault_open(struct world *world, struct store *store, struct journal journal,
                         void (*wake)(void *context), void *context, struct error *error) {
    struct vault *vault = memory_new(1, sizeof *vault);
    *vault = (struct vault){.world = world,
                            .store = store,
                            .worker = worker_start(store, wake, context),
                            .committed = store->last_commit,
                            .next_commit = store->last_commit + 1,
                            .journal = journal};
    vault_hold(vault, 0, on_nobody, vault);
    if (vault_drain(vault, OPEN_WAIT_MS) && vault->nobody) return vault;
    vault_close(vault);
    error_set(error, ERROR_STORAGE_UNAVAILABLE, NULL, "cannot read the database");
    return NULL;
}

void vault_close(struct vault *vault) {
    retry_finds(vault, INT64_MAX - KEY_RETRY_MS);
    worker_stop(vault->worker);
    for (struct job *job = NULL; (job = worker_take(vault->worker, 0));) {
        /* So that no callback starts another. */
        job->ok = refuse(&job->error, ERROR_STORAGE_UNAVAILABLE, "the server is stopping");
        finish(vault, job);
    }
    worker_free(vault->worker);
    uint32_t cursor = 0;
    for (struct account *account = NULL; (account = id_map_next(&vault->accounts, &cursor));) {
        /* A node's leases all end with its own. */
        if (!vault->store->epoch) vault->store->ops->release(vault->store, account->id);
        account_free(vault, account);
    }
    vault->store->last_commit = vault->committed;
    id_map_free(&vault->accounts);
    id_map_free(&vault->characters);
    array_free(&vault->idle);
    array_free(&vault->postponed);
    array_free(&vault->due);
    records_free(&vault->pending);
    buffer_free(&vault->scratch);
    buffer_free(&vault->journal.unwritten);
    free(vault);
}
