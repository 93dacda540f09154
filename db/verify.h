/* Holds what a database says is held against its ledger. */
#pragma once

#include "db/reader.h"

/* What is held, where the ledger says otherwise. `item` is 0 for a currency. */
struct mismatch {
    int64_t account, character, item;
    const char *def;
    int64_t held, recorded;
};

struct verdict {
    void (*report)(void *context, const struct mismatch *mismatch); /* may be NULL */
    void *context;
    bool has_ledger;
    int64_t schema, items, wallets, entries, mismatches;
};

/* Only reads, at one moment, so servers may be running. False if the database cannot be read, is
 * damaged or is not questd's; mismatches are counted and reported instead. An error does not name
 * the database. */
bool verify_database(const char *location, struct verdict *verdict, struct error *error);
/* The same, of one that is open. */
bool verify_holdings(struct reader *reader, struct verdict *verdict, struct error *error);
