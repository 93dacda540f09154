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

/* Where nodes share the store, ids do not rise with time, so a grant's `before_id` is this. Whoever
 * is made after such a grant gets a receipt with the last one's number, negated, which
 * stands for all up to that one. */
#define ANY_ID INT64_MAX

/* With a `character` of 0, these are about the account. */
void standing_note_birth(struct vault *vault, struct account *account, uint64_t character);
/* It is older than the grant, and has not had it. */
bool standing_is_owed(const struct account *account, uint64_t character,
                      const struct grant_record *grant);
void standing_add_receipt(struct vault *vault, struct account *account, uint64_t character,
                          int64_t grant);
/* For a grant that has ended. */
void standing_drop_receipts(struct vault *vault, struct account *account, int64_t grant);

/* Adds a grant or a control, or replaces the one that has its key. */
void decree_put(struct vault *vault, enum table table, const void *fields);
/* Takes them anew from the account 0's rows, just read, and from what is not yet committed. */
void decrees_replace(struct vault *vault, const struct records *rows);
/* Its number, or 0. */
int64_t decree_last_grant(const struct vault *vault);
/* "" if it is not set. It lasts until the decrees next change. */
const char *decree_control(const struct vault *vault, const char *name);

/* Passes over a row of any other table. */
void standing_read_row(struct standing *standing, const struct record *row);
void standing_free(struct standing *standing);
