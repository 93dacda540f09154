/* Joins the world to the store. It keeps each account in memory once, from the first hold on it
 * until its last change is on disk, and gathers all durable changes into one commit at a time. */
#pragma once

#include "db/worker.h"
#include "save/character.h"
#include "save/credentials.h"
#include "save/journal.h"
#include "save/request_keys.h"
#include "save/standing.h"

enum {
    ID_BLOCK_SIZE = 1 << 24,
    COMMIT_STALL_MS = 5000,
    /* Characters take turns to save what can wait, so each one's comes every 4 s. */
    DRIFT_INTERVAL_MS = 250,
    DRIFT_TURNS = 16,
    /* While another node is taking the same name. */
    KEY_RETRY_MS = 50,
    KEY_TRIES_MAX = 400,
};

/* `account` is NULL after a failure. Otherwise the callee has a hold on it. */
typedef void account_callback(void *context, struct account *account, const struct error *failure);
/* `record` is NULL if there is none, or after a failure. */
typedef void find_callback(void *context, const void *record, const struct error *failure);

typedef void job_callback(void *context, const struct job *job);

struct waiter {
    account_callback *callback;
    void *context;
};

struct account {
    uint64_t id;
    int64_t created_ms;
    struct credentials credentials;
    struct standing standing;
    ARRAY(struct character *) characters;
    struct request_keys keys;
    struct records dormant; /* for a reload that brings their content back */
    /* Nothing may be told to its player until this commit is on disk. */
    uint64_t gate;
    struct connection *playing; /* the network layer's, to find whom to take over from */
    bool is_yielding;           /* the network layer's: it is to go to another node */

    /* Also the network layer's: the account.export that its player is reading. */
    struct buffer own_export;
    int64_t own_exports; /* how many have been made */

    uint32_t holds;
    bool is_loading, is_idle;
    bool is_deleted;    /* nothing more may be put for it, and it cannot be held again */
    uint64_t passed_to; /* the node to which the next commit gives it; it cannot be held again */
    ARRAY(struct waiter) waiters;
};

struct vault {
    struct world *world;
    struct store *store; /* the worker's alone, until that stops */
    struct worker *worker;
    struct id_map accounts, characters;
    struct account *nobody; /* holds the keys of an operator's requests on monsters */
    ARRAY(struct account *) idle;

    struct records pending; /* the next commit, but for `due` */
    ARRAY(struct character *)
    due; /* these are written when it starts, so that each is written once */
    struct job *committing;
    uint64_t next_commit, committed;
    uint32_t jobs;
    uint64_t last_ticket;
    ARRAY(struct vault_job *) postponed;
    int64_t retry_due_ms;
    int64_t drift_turn; /* the last that was taken */
    bool reserving;
    bool owes_time; /* the next commit is due even if it is empty */
    struct journal journal;
    struct buffer scratch;
};

/* `wake` is called on another thread when vault_pump has something to do. NULL if the store fails.
 */
struct vault *vault_open(struct world *world, struct store *store, struct journal journal,
                         void (*wake)(void *context), void *context, struct error *error);
/* Saves nothing: drain it first. Callbacks that are still owed get a failure. */
void vault_close(struct vault *vault);

/* Takes in the world's reports. Call it after each step. */
void vault_collect(struct vault *vault);
/* Calls back for the jobs that are done, and starts the next commit. Call it between steps only, so
 * that each commit is one consistent moment. `clock_ms` is any monotonic time. */
void vault_pump(struct vault *vault, int64_t clock_ms);
/* Blocks until all is saved and no job is left. False if that takes over `wait_ms`. */
bool vault_drain(struct vault *vault, int wait_ms);
/* While it is, the game must not run. */
bool vault_is_stalled(const struct vault *vault);
/* The commit after which everything durable so far is on disk. */
uint64_t vault_latest_gate(const struct vault *vault);

/* Puts the character into the next commit, and makes its account wait for that. */
void vault_save(struct vault *vault, struct character *character);
/* Puts a row of the account into the next commit, and makes the account wait for that. */
void vault_put(struct vault *vault, struct account *account, enum table table, const void *fields);
/* Makes a commit due, since each one records the wall time, which no later boot may go back on. */
void vault_save_time(struct vault *vault);
/* Turns the characters that are due into rows of the next commit now. */
void vault_write_due(struct vault *vault);
/* Call it each tick. */
void vault_save_drift(struct vault *vault, int64_t clock_ms);
void vault_sweep_expired(struct vault *vault, int64_t audit_from_ms);
/* For a search, a read, a history, flows or a fold. It sees every change that was acknowledged. */
void vault_ask(struct vault *vault, struct job job, job_callback *callback, void *context);

/* Also sees what is not yet committed. */
void vault_find(struct vault *vault, enum lookup lookup, const char *key, find_callback *callback,
                void *context);
/* The same, and a key that is found free can be taken inside the callback, whatever other nodes do.
 */
void vault_find_to_take(struct vault *vault, enum lookup lookup, const char *key,
                        find_callback *callback, void *context);
/* Loads the account if need be. The callback may run before this returns. One that has been deleted
 * is a not_found, and one that another node has is a redirect. */
void vault_hold(struct vault *vault, uint64_t id, account_callback *callback, void *context);
void vault_release(struct vault *vault, struct account *account);
/* For an account with no holds: the commit that saves it also makes it that node's. */
void vault_pass(struct vault *vault, struct account *account, uint64_t node);
/* With one hold. `device_hash` may be NULL. */
struct account *vault_create_account(struct vault *vault, const char *device_hash);

/* For a replay, in place of the store: an account that stays until it is dropped. */
struct account *vault_adopt(struct vault *vault, uint64_t id);
bool vault_read_account(struct vault *vault, struct account *account, const struct records *rows,
                        struct error *error);
void vault_drop(struct vault *vault, struct account *account);
