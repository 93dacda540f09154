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
};

const struct lookup_spec lookup_specs[LOOKUP_COUNT] = {
    [LOOKUP_ACCOUNT_NAME] = {TABLE_ACCOUNTS, "folded_name"},
    [LOOKUP_DEVICE] = {TABLE_ACCOUNTS, "device_hash"},
    [LOOKUP_SESSION] = {TABLE_SESSIONS, "token_hash"},
    [LOOKUP_CHARACTER_NAME] = {TABLE_CHARACTERS, "folded_name"},
    [LOOKUP_CHARACTER_ID] = {TABLE_CHARACTERS, "id"},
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

void records_erase(struct records *records, enum table table, const void *fields) {
    add(records, table, fields, true);
}

const void *records_find(const struct records *records, enum lookup lookup, const char *key) {
    const struct lookup_spec *spec = &lookup_specs[lookup];
    const struct column *column = table_specs[spec->table].columns;
    while (!text_equal(column->name, spec->column)) column++;
    const int64_t whole = column->is_text ? 0 : strtoll(key, NULL, 10);
    const void *found = NULL;
    EACH (record, &records->list) {
        if (record->table != spec->table || record->erase) continue;
        const void *value = (const char *)record->fields + column->offset;
        const char *text = column->is_text ? *(const char *const *)value : NULL;
        if (column->is_text ? text && text_equal(text, key) : *(const int64_t *)value == whole)
            found = record->fields;
    }
    return found;
}

void records_free(struct records *records) {
    array_free(&records->list);
    arena_free(&records->arena);
}
