/* The database, behind an interface. One thread uses a store at a time, and each call blocks. */
#pragma once

#include "base/error.h"
#include "db/records.h"

struct commit {
    uint64_t number; /* each is one more than the last */
    int64_t wall_ms;
    const struct records *records;
};

struct store {
    const struct store_ops *ops;
    /* Read when it is opened; the store does not keep them current. */
    uint64_t last_commit, boots;
    int64_t wall_ms;
    uint64_t epoch; /* of its lease, where nodes share the store; otherwise 0 */
};

enum {
    SWEEP_ROWS_MAX = 5000,
    HISTORY_ROWS_MAX = 1000,
    FLOW_ROWS_MAX = 10000,
    FOLD_ROWS_MAX = 20000
};

struct store_ops {
    /* All or nothing, and on disk when it returns. A number that was applied already is a success
     * that does nothing, so a commit whose outcome is unknown can be tried again. */
    bool (*commit)(struct store *store, struct commit commit, struct error *error);
    /* Adds the row to `found`, if there is one. */
    bool (*find)(struct store *store, enum lookup lookup, const char *key, struct records *found,
                 struct error *error);
    bool (*search)(struct store *store, enum search search, const char *key, int64_t from,
                   struct records *rows, struct error *error);
    /* An account has one owner, from its claim until its release. Only that owner writes it.
     * Where nodes share the store, one that another has is a `redirect` whose detail `node` is that
     * one's epoch; a node may claim its own again, and each has account 0. */
    bool (*claim)(struct store *store, uint64_t account, struct error *error);
    void (*release)(struct store *store, uint64_t account);
    /* Adds every row of the account, table by table, in the order of their keys, as they
     * were at one moment. It need not be claimed. */
    bool (*load)(struct store *store, uint64_t account, struct records *rows, struct error *error);
    /* Sets aside `count` ids, from `*first`, for good. */
    bool (*reserve_ids)(struct store *store, uint64_t count, uint64_t *first, struct error *error);
    /* Deletes a bounded number of the sessions and request keys that have expired, and of the
     * audit entries from before `audit_from_ms`. */
    bool (*sweep)(struct store *store, int64_t wall_ms, int64_t audit_from_ms, struct error *error);
    /* Adds an item's ledger rows after the entry `after`, oldest first, up to the limit. With an
     * `after` of 0 they start with its folded balances, as rows whose `entry` is 0. */
    bool (*history)(struct store *store, uint64_t item, int64_t after, struct records *rows,
                    struct error *error);
    /* Adds a flow row for each currency and cause, summed from that day on. */
    bool (*flows)(struct store *store, int64_t first_day, struct records *rows,
                  struct error *error);
    /* Folds up to FOLD_ROWS_MAX of the oldest entries, if they are from before that time, into
     * balances. */
    bool (*fold)(struct store *store, int64_t before_ms, uint64_t *folded, struct error *error);
    void (*close)(struct store *store);
    /* NULL unless nodes share the store. It is `find`, but a key that no row has is reserved until
     * a commit frees that ticket, or the node goes. One that is reserved with any other ticket is a
     * `rate_limited`, to be tried again. */
    bool (*reserve_key)(struct store *store, enum lookup lookup, const char *key, uint64_t ticket,
                        struct records *found, struct error *error);
};

/* Creates the file if need be, and counts a boot. NULL if another process has it, or it is damaged,
 * not questd's, or from a newer questd; then it is left as it was. A NULL path gives a store in
 * memory. */
struct store *store_open_sqlite(const char *path, struct error *error);
/* The same, but it takes a backup into that folder before it upgrades the file, and makes no new
 * world where the backups show that one was lost. */
struct store *store_open_with_backups(const char *path, const char *folder, int64_t wall_ms,
                                      struct error *error);

/* Joins the world in that database as a new node, and makes or upgrades its tables if need be. The
 * lease ends unless a steward renews it. No error holds the password. */
struct store *store_open_postgres(const char *url, int64_t lease_ms, struct error *error);

/* What a failure says of the file itself. */
enum store_fault {
    FAULT_NONE, /* nothing: the disk is full, say, or the file is in use */
    FAULT_DAMAGED,
    FAULT_FOREIGN, /* it is another program's, or a newer questd's */
};
enum store_fault store_fault_of(const struct error *error);
