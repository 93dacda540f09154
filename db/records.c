#include "db/records.h"

#include "base/text.h"

#define WHOLE(type, member, column_role) \
    { #member, offsetof(struct type, member), false, COLUMN_##column_role }
#define TEXT(type, member, column_role) \
    { #member, offsetof(struct type, member), true, COLUMN_##column_role }
#define TABLE(name, type, ...) \
    { \
        (name), sizeof(struct type), (const struct column[]) { \
            __VA_ARGS__, { \
                0 \
            } \
        } \
    }

const struct table_spec table_specs[TABLE_COUNT] = {
    [TABLE_ACCOUNTS] = TABLE(
        "accounts", account_record, WHOLE(account_record, account, KEY),
        WHOLE(account_record, created_ms, FIXED), TEXT(account_record, name, CHANGES),
        TEXT(account_record, folded_name, CHANGES), TEXT(account_record, password_hash, CHANGES),
        TEXT(account_record, device_hash, CHANGES)),
    [TABLE_SESSIONS] =
        TABLE("sessions", session_record, TEXT(session_record, token_hash, KEY),
              WHOLE(session_record, account, FIXED), WHOLE(session_record, expires_ms, CHANGES)),
    [TABLE_CHARACTERS] = TABLE(
        "characters", character_record, WHOLE(character_record, id, KEY),
        WHOLE(character_record, account, FIXED), TEXT(character_record, name, FIXED),
        TEXT(character_record, folded_name, FIXED), TEXT(character_record, class, CHANGES),
        WHOLE(character_record, level, CHANGES), WHOLE(character_record, xp, CHANGES),
        WHOLE(character_record, format, CHANGES), WHOLE(character_record, saved_ms, CHANGES),
        TEXT(character_record, game_version, CHANGES), TEXT(character_record, state, CHANGES)),
    [TABLE_ITEMS] =
        TABLE("items", item_record, WHOLE(item_record, id, KEY), WHOLE(item_record, account, FIXED),
              WHOLE(item_record, character, CHANGES), TEXT(item_record, def, CHANGES),
              WHOLE(item_record, count, CHANGES), TEXT(item_record, place, CHANGES),
              TEXT(item_record, slot, CHANGES), WHOLE(item_record, cell, CHANGES),
              WHOLE(item_record, serial, CHANGES), WHOLE(item_record, bound, CHANGES),
              TEXT(item_record, roll, CHANGES)),
    [TABLE_WALLETS] =
        TABLE("wallets", wallet_record, WHOLE(wallet_record, account, KEY),
              WHOLE(wallet_record, character, KEY), TEXT(wallet_record, currency, KEY),
              WHOLE(wallet_record, amount, CHANGES)),
    [TABLE_QUESTS] =
        TABLE("quests", quest_record, WHOLE(quest_record, account, KEY),
              WHOLE(quest_record, character, KEY), TEXT(quest_record, quest, KEY),
              TEXT(quest_record, status, CHANGES), TEXT(quest_record, progress, CHANGES)),
    [TABLE_REQUEST_KEYS] = TABLE(
        "request_keys", request_key_record, WHOLE(request_key_record, account, KEY),
        TEXT(request_key_record, key, KEY), TEXT(request_key_record, body_hash, CHANGES),
        TEXT(request_key_record, result, CHANGES), WHOLE(request_key_record, expires_ms, CHANGES)),
    [TABLE_VARIABLES] =
        TABLE("variables", variable_record, WHOLE(variable_record, account, KEY),
              TEXT(variable_record, scope, KEY), TEXT(variable_record, owner, KEY),
              TEXT(variable_record, name, KEY), TEXT(variable_record, value, CHANGES)),
    [TABLE_IDENTITIES] = TABLE("identities", identity_record, TEXT(identity_record, subject, KEY),
                               WHOLE(identity_record, account, CHANGES)),
    [TABLE_STANDINGS] = TABLE("standings", standing_record, WHOLE(standing_record, account, KEY),
                              WHOLE(standing_record, banned_until_ms, CHANGES),
                              TEXT(standing_record, ban_reason, CHANGES),
                              WHOLE(standing_record, muted_until_ms, CHANGES),
                              WHOLE(standing_record, staff, CHANGES)),
    [TABLE_RECEIPTS] =
        TABLE("receipts", receipt_record, WHOLE(receipt_record, account, KEY),
              WHOLE(receipt_record, character, KEY), WHOLE(receipt_record, number, KEY),
              WHOLE(receipt_record, wall_ms, CHANGES)),
    [TABLE_GRANTS] =
        TABLE("grants", grant_record, WHOLE(grant_record, account, KEY),
              WHOLE(grant_record, number, KEY), WHOLE(grant_record, before_id, FIXED),
              WHOLE(grant_record, per_account, FIXED), WHOLE(grant_record, expires_ms, CHANGES),
              TEXT(grant_record, actions, FIXED), TEXT(grant_record, message, FIXED)),
    [TABLE_CONTROLS] = TABLE("controls", control_record, WHOLE(control_record, account, KEY),
                             TEXT(control_record, name, KEY), TEXT(control_record, value, CHANGES)),
    [TABLE_LEDGER] =
        TABLE("ledger", ledger_record, WHOLE(ledger_record, entry, SERIAL),
              WHOLE(ledger_record, wall_ms, FIXED), WHOLE(ledger_record, account, FIXED),
              WHOLE(ledger_record, character, FIXED), WHOLE(ledger_record, item, FIXED),
              TEXT(ledger_record, def, FIXED), WHOLE(ledger_record, change, FIXED),
              TEXT(ledger_record, cause, FIXED), TEXT(ledger_record, by, FIXED)),
    [TABLE_FLOWS] =
        TABLE("flows", flow_record, WHOLE(flow_record, day, KEY), TEXT(flow_record, currency, KEY),
              TEXT(flow_record, cause, KEY), TEXT(flow_record, by, KEY),
              WHOLE(flow_record, gained, ADDS), WHOLE(flow_record, lost, ADDS)),
    [TABLE_AUDIT] = TABLE("audit", audit_record, WHOLE(audit_record, entry, SERIAL),
                          WHOLE(audit_record, wall_ms, FIXED), WHOLE(audit_record, subject, FIXED),
                          TEXT(audit_record, operator, FIXED), TEXT(audit_record, address, FIXED),
                          TEXT(audit_record, op, FIXED), TEXT(audit_record, arguments, FIXED),
                          TEXT(audit_record, outcome, FIXED)),
    [TABLE_DELIVERIES] =
        TABLE("deliveries", delivery_record, WHOLE(delivery_record, entry, KEY),
              WHOLE(delivery_record, wall_ms, FIXED), TEXT(delivery_record, body, CHANGES)),
};

const struct lookup_spec lookup_specs[LOOKUP_COUNT] = {
    [LOOKUP_ACCOUNT_NAME] = {TABLE_ACCOUNTS, "folded_name"},
    [LOOKUP_DEVICE] = {TABLE_ACCOUNTS, "device_hash"},
    [LOOKUP_SESSION] = {TABLE_SESSIONS, "token_hash"},
    [LOOKUP_CHARACTER_NAME] = {TABLE_CHARACTERS, "folded_name"},
    [LOOKUP_CHARACTER_ID] = {TABLE_CHARACTERS, "id"},
    [LOOKUP_ACCOUNT_ID] = {TABLE_ACCOUNTS, "account"},
    [LOOKUP_SUBJECT] = {TABLE_IDENTITIES, "subject"},
};

const struct search_spec search_specs[SEARCH_COUNT] = {
    [SEARCH_CHARACTER_NAMES] = {TABLE_CHARACTERS, "folded_name >= ?1 ORDER BY folded_name"},
    [SEARCH_ACCOUNT_NAMES] = {TABLE_ACCOUNTS, "folded_name >= ?1 ORDER BY folded_name"},
    [SEARCH_AUDIT] = {TABLE_AUDIT, "entry < ?2 ORDER BY entry DESC"},
    [SEARCH_AUDIT_OF] = {TABLE_AUDIT, "subject = ?1 AND entry < ?2 ORDER BY entry DESC"},
    [SEARCH_DELIVERIES] = {TABLE_DELIVERIES, "entry > ?2 ORDER BY entry"},
};

static void add(struct records *records, enum table table, const void *fields, bool erase) {
    char *copy = arena_copy(&records->arena, fields, table_specs[table].size);
    EACH_COLUMN (column, table) {
        const char **text = (const char **)(copy + column->offset);
        if (column->is_text && *text) *text = arena_copy_text(&records->arena, *text);
    }
    array_push(&records->list, (struct record){table, erase, copy});
}

void records_put(struct records *records, enum table table, const void *fields) {
    add(records, table, fields, false);
}

void records_put_cells(struct records *records, enum table table, const char *const *cells) {
    int64_t fields[ROW_CELLS_MAX] = {0};
    EACH_COLUMN (column, table) {
        void *value = (char *)fields + column->offset;
        if (column->is_text) *(const char **)value = *cells++;
        else *(int64_t *)value = cell_whole(*cells++);
    }
    records_put(records, table, fields);
}

void records_erase(struct records *records, enum table table, const void *fields) {
    add(records, table, fields, true);
}

void records_purge(struct records *records, enum table table, const void *fields) {
    add(records, table, fields, true);
    records->list.at[records->list.count - 1].purges = true;
}

void records_add_deed(struct records *records, struct deed deed) {
    if (deed.name) deed.name = arena_copy_text(&records->arena, deed.name);
    if (deed.body) deed.body = arena_copy_text(&records->arena, deed.body);
    array_push(&records->deeds, deed);
}

static const struct column *find_column(enum table table, const char *name) {
    const struct column *column = table_specs[table].columns;
    while (!text_equal(column->name, name)) column++;
    return column;
}

static const void *value_at(const void *fields, const struct column *column) {
    return (const char *)fields + column->offset;
}

static bool has_value(const void *fields, const struct column *column, const void *value) {
    if (!column->is_text)
        return *(const int64_t *)value_at(fields, column) == *(const int64_t *)value;
    const char *text = *(const char *const *)value_at(fields, column);
    return text && text_equal(text, *(const char *const *)value);
}

/* A table that has a lookup is keyed by its first column. */
static bool supersedes(const struct record *record, enum table table, const void *fields) {
    const struct column *key = table_specs[table].columns;
    if (record->purges && record->table == TABLE_ACCOUNTS)
        return has_value(fields, find_column(table, "account"),
                         &((const struct account_record *)record->fields)->account);
    return record->table == table && has_value(record->fields, key, value_at(fields, key));
}

const void *records_find(const struct records *records, enum lookup lookup, const char *key,
                         const void *earlier) {
    const enum table table = lookup_specs[lookup].table;
    const struct column *column = find_column(table, lookup_specs[lookup].column);
    const int64_t whole = column->is_text ? 0 : strtoll(key, NULL, 10);
    const void *wanted = column->is_text ? (const void *)&key : &whole;
    const void *found = earlier;
    EACH (record, &records->list) {
        if (record->table == table && !record->erase && has_value(record->fields, column, wanted))
            found = record->fields;
        else if (found && supersedes(record, table, found)) found = NULL;
    }
    return found;
}

void records_free(struct records *records) {
    array_free(&records->list);
    array_free(&records->deeds);
    arena_free(&records->arena);
}
