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
};

struct store_ops {
    /* All or nothing, and on disk when it returns. A number that was applied already is a success
     * that does nothing, so a commit whose outcome is unknown can be tried again. */
    bool (*commit)(struct store *store, struct commit commit, struct error *error);
    /* Adds the row to `found`, if there is one. */
    bool (*find)(struct store *store, enum lookup lookup, const char *key, struct records *found,
                 struct error *error);
    /* An account has one owner, from its claim until its release. Only that owner loads or writes
     * it. */
    bool (*claim)(struct store *store, uint64_t account, struct error *error);
    void (*release)(struct store *store, uint64_t account);
    /* Adds every row of the account, table by table, in the order of their keys. */
    bool (*load)(struct store *store, uint64_t account, struct records *rows, struct error *error);
    /* Sets aside `count` ids, from `*first`, for good. */
    bool (*reserve_ids)(struct store *store, uint64_t count, uint64_t *first, struct error *error);
    /* Deletes a bounded number of the sessions and request keys that have expired. */
    bool (*sweep)(struct store *store, int64_t wall_ms, struct error *error);
    void (*close)(struct store *store);
};

/* Creates the file if need be, and counts a boot. NULL if another process has it, or it is damaged,
 * not questd's, or from a newer questd; then it is left as it was. A NULL path gives a store in
 * memory. */
struct store *store_open_sqlite(const char *path, struct error *error);
