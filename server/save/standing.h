/* What operators have decided: about one account, or about everyone if it is the account 0. Each
 * change goes into the next commit. */
#pragma once

#include "db/records.h"

struct vault;
struct account;

struct standing {
    int64_t banned_until_ms, muted_until_ms;
    char *ban_reason; /* may be NULL */
    bool is_staff;
    ARRAY(struct receipt_record) receipts;
    struct records decrees; /* the account 0's grants, oldest first, and its controls */
};

/* After a change to any of the first four members. */
void standing_save(struct vault *vault, struct account *account);

/* With a `character` of 0, these are about the account. */
bool standing_has_receipt(const struct account *account, uint64_t character, int64_t grant);
void standing_add_receipt(struct vault *vault, struct account *account, uint64_t character,
                          int64_t grant);
/* For a grant that has ended. */
void standing_drop_receipts(struct vault *vault, struct account *account, int64_t grant);

/* Adds a grant or a control, or replaces the one that has its key. */
void decree_put(struct vault *vault, enum table table, const void *fields);
/* "" if it is not set. It lasts until the next decree_put. */
const char *decree_control(const struct vault *vault, const char *name);

/* Passes over a row of any other table. */
void standing_read_row(struct standing *standing, const struct record *row);
void standing_free(struct standing *standing);
