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
    /* These are written, but never loaded with an account. */
    TABLE_LEDGER,
    TABLE_FLOWS,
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
    LOOKUP_COUNT
};

struct lookup_spec {
    enum table table;
    const char *column;
};
extern const struct lookup_spec lookup_specs[LOOKUP_COUNT];

struct record {
    enum table table;
    bool erase; /* then only its key counts */
    const void *fields;
};

/* A zeroed list is empty. */
struct records {
    struct arena arena;
    ARRAY(struct record) list;
};

/* Both copy `fields`, which is the table's struct, and its texts. */
void records_put(struct records *records, enum table table, const void *fields);
void records_erase(struct records *records, enum table table, const void *fields);
/* The last row put that the lookup would find, or NULL. A whole number's `key` is its digits. */
const void *records_find(const struct records *records, enum lookup lookup, const char *key);
void records_free(struct records *records);

#define EACH_COLUMN(each, table) \
    for (const struct column *each = table_specs[table].columns; each->name; each++)
