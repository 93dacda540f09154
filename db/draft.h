/* A database that is being filled with a world, in one transaction. */
#pragma once

#include "db/reader.h"

/* What a world has besides its rows. */
struct world_counters {
    int64_t next_id, boots, wall_ms, last_audit_entry, last_ledger_entry, folded_through;
};

struct draft {
    const struct draft_ops *ops;
    struct reader *reader; /* sees the rows that have been flushed */
};

struct draft_ops {
    /* The cells are the table's columns. Flush before a row of another table. */
    bool (*add)(struct draft *draft, const struct table_spec *table, const char *const *cells,
                struct error *error);
    bool (*flush)(struct draft *draft, struct error *error);
    bool (*commit)(struct draft *draft, const struct world_counters *counters, struct error *error);
    /* Before a commit, this gives it up. */
    void (*close)(struct draft *draft);
};

/* Into an empty file, which the caller syncs, or else deletes. */
struct draft *sqlite_draft_open(const char *path, struct error *error);
/* NULL unless the database is empty. Nodes that start meanwhile wait for it. `export_key` may be
 * NULL. */
struct draft *postgres_draft_open(const char *url, const char *export_key, struct error *error);
