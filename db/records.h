/* What is stored: one struct and one table for each kind of row. Rows hold content ids as text,
 * never indexes. Every row carries its account, which is the unit of loading. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"
#include "base/array.h"

enum table {
    TABLE_ACCOUNTS,
    TABLE_SESSIONS,
    TABLE_CHARACTERS,
    TABLE_ITEMS,
    TABLE_WALLETS,
    TABLE_QUESTS,
    TABLE_REQUEST_KEYS,
    TABLE_VARIABLES,
    TABLE_IDENTITIES,
    TABLE_STANDINGS,
    TABLE_RECEIPTS,
    TABLE_GRANTS,
    TABLE_CONTROLS,
    /* These are written, but never loaded with an account. */
    TABLE_LEDGER,
    TABLE_FLOWS,
    TABLE_AUDIT,
    TABLE_DELIVERIES,
    TABLE_COUNT
};

/* Times are wall time, in milliseconds since 1970. A NULL text is SQL's NULL. */

struct account_record {
    int64_t account, created_ms;
    const char *name, *folded_name, *password_hash, *device_hash;
};

struct session_record {
    const char *token_hash;
    int64_t account, expires_ms;
};

struct character_record {
    int64_t id, account;
    const char *name, *folded_name, *class;
    int64_t level, xp, format, saved_ms;
    const char *game_version, *state;
};

/* `character` is 0 in the account's stash. For one that a unit wears, `cell` is that unit's id. */
struct item_record {
    int64_t id, account, character;
    const char *def;
    int64_t count;
    const char *place, *slot;
    int64_t cell, serial, bound;
    const char *roll;
};

struct wallet_record {
    int64_t account, character;
    const char *currency;
    int64_t amount;
};

struct quest_record {
    int64_t account, character;
    const char *quest, *status, *progress;
};

struct request_key_record {
    int64_t account;
    const char *key, *body_hash, *result;
    int64_t expires_ms;
};

/* `owner` is a character's id, a zone's, or empty. The scopes `unlock` and `achievement` hold when
 * each was earned. */
struct variable_record {
    int64_t account;
    const char *scope, *owner, *name, *value;
};

/* `subject` is who the studio's backend says that the player is. */
struct identity_record {
    const char *subject;
    int64_t account;
};

/* What game masters have decided about an account. */
struct standing_record {
    int64_t account, banned_until_ms;
    const char *ban_reason;
    int64_t muted_until_ms, staff;
};

/* A character has had the grant of that number, or its account has if `character` is 0. */
struct receipt_record {
    int64_t account, character, number, wall_ms;
};

/* Actions for every character, or account, whose id is below `before_id`. `account` is 0. */
struct grant_record {
    int64_t account, number, before_id, per_account, expires_ms;
    const char *actions, *message;
};

/* One of the operator's switches. `account` is 0. */
struct control_record {
    int64_t account;
    const char *name, *value;
};

/* One admin call. `subject` is the account that it was about, or 0. */
struct audit_record {
    int64_t entry, wall_ms, subject;
    const char *operator, * address, *op, *arguments, *outcome;
};

/* A webhook that has not been delivered yet. */
struct delivery_record {
    int64_t entry, wall_ms;
    const char *body;
};

/* `item` is 0 for a currency. `entry` is given by the store, and rises with time. */
struct ledger_record {
    int64_t entry, wall_ms, account, character, item;
    const char *def;
    int64_t change;
    const char *cause, *by;
};

/* What one cause made and took of a currency in one day, counted from 1970. */
struct flow_record {
    int64_t day;
    const char *currency, *cause, *by;
    int64_t gained, lost;
};

struct column {
    const char *name;
    size_t offset;
    bool is_text;
    enum {
        COLUMN_CHANGES,
        COLUMN_ADDS, /* what is put is added to what is there */
        COLUMN_FIXED,
        COLUMN_KEY,
        COLUMN_SERIAL, /* a key that the store fills in, so every row that is put is new */
    } role;
};

struct table_spec {
    const char *name;
    size_t size;
    const struct column *columns; /* ends with a zeroed one */
};
extern const struct table_spec table_specs[TABLE_COUNT];

/* The ways to find one row without knowing its account. */
enum lookup {
    LOOKUP_ACCOUNT_NAME,
    LOOKUP_DEVICE,
    LOOKUP_SESSION,
    LOOKUP_CHARACTER_NAME,
    LOOKUP_CHARACTER_ID,
    LOOKUP_ACCOUNT_ID,
    LOOKUP_SUBJECT,
    LOOKUP_COUNT
};

struct lookup_spec {
    enum table table;
    const char *column;
};
extern const struct lookup_spec lookup_specs[LOOKUP_COUNT];

/* The ways to list up to SEARCH_ROWS_MAX rows, each by a text `key` and a number `from`. */
enum search {
    SEARCH_CHARACTER_NAMES, /* folded names from `key` on */
    SEARCH_ACCOUNT_NAMES,
    SEARCH_AUDIT,      /* entries before `from`, newest first */
    SEARCH_AUDIT_OF,   /* the same, about the account whose digits are `key` */
    SEARCH_DELIVERIES, /* entries after `from`, oldest first */
    SEARCH_COUNT
};
enum { SEARCH_ROWS_MAX = 100 };

struct search_spec {
    enum table table;
    const char *clauses; /* parameter 1 is `key`, and 2 is `from` */
};
extern const struct search_spec search_specs[SEARCH_COUNT];

struct record {
    enum table table;
    bool erase; /* then only its key counts */
    const void *fields;
    bool purges; /* see records_purge */
};

/* What a commit does besides its rows, where nodes share the store. A node is named by its epoch.
 * They are done in order, after the rows. What is passed to a node that has gone is set free. */
struct deed {
    enum deed_kind {
        DEED_LETTER,          /* of the kind `name`, with `body`; a `to` of 0 is every other node */
        DEED_PASS_ACCOUNT,    /* `number`, if it is this node's; a `to` of 0 sets it free */
        DEED_PASS_ZONE,       /* `name`, in the same way */
        DEED_FREE_KEY,        /* whatever was reserved with the ticket `number` */
        DEED_SET_VARIABLE,    /* the world's variable `name` becomes `amount` */
        DEED_ADD_TO_VARIABLE, /* it gains `amount`, from `start` if it has no row */
    } kind;
    uint64_t to, number;
    const char *name, *body;
    double amount, start;
};

static inline bool deed_changes_variable(const struct deed *deed) {
    return deed->kind == DEED_SET_VARIABLE || deed->kind == DEED_ADD_TO_VARIABLE;
}

/* A zeroed list is empty. */
struct records {
    struct arena arena;
    ARRAY(struct record) list;
    ARRAY(struct deed) deeds;
};

enum { ROW_CELLS_MAX = 16 };

static inline int64_t cell_whole(const char *cell) {
    return cell ? strtoll(cell, NULL, 10) : 0;
}

/* A row as a database gives it: a text, or NULL, for each of the table's columns. */
void records_put_cells(struct records *records, enum table table, const char *const *cells);
/* Both copy `fields`, which is the table's struct, and its texts. */
void records_put(struct records *records, enum table table, const void *fields);
void records_erase(struct records *records, enum table table, const void *fields);
/* Erases an account or a character with all its other rows, and blanks the arguments of the audit
 * entries about it. `fields` has the key and the account. */
void records_purge(struct records *records, enum table table, const void *fields);
/* Copies its texts. */
void records_add_deed(struct records *records, struct deed deed);
/* What the lookup finds after these records, if it found `earlier` before them. Either may be NULL.
 * A whole number's `key` is its digits. */
const void *records_find(const struct records *records, enum lookup lookup, const char *key,
                         const void *earlier);
void records_free(struct records *records);

#define EACH_COLUMN(each, table) \
    for (const struct column *each = table_specs[table].columns; each->name; each++)
