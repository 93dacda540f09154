#include "save/standing.h"

#include "base/number.h"
#include "base/text.h"
#include "save/vault.h"

void standing_save(struct vault *vault, struct account *account) {
    const struct standing *own = &account->standing;
    vault_put(vault, account, TABLE_STANDINGS,
              &(struct standing_record){(int64_t)account->id, own->banned_until_ms, own->ban_reason,
                                        own->muted_until_ms, own->is_staff});
}

void standing_note_birth(struct vault *vault, struct account *account, uint64_t character) {
    int64_t last = 0;
    if (!vault->nobody) return;
    EACH (row, &vault->nobody->standing.decrees.list) {
        const struct grant_record *grant = row->fields;
        if (row->table == TABLE_GRANTS && grant->before_id == ANY_ID && grant->expires_ms > 0)
            last = whole_max(last, grant->number);
    }
    if (last) standing_add_receipt(vault, account, character, -last);
}

bool standing_is_owed(const struct account *account, uint64_t character,
                      const struct grant_record *grant) {
    if ((character ? character : account->id) >= (uint64_t)grant->before_id) return false;
    EACH (receipt, &account->standing.receipts) {
        if (receipt->character == (int64_t)character &&
            (receipt->number == grant->number || -receipt->number >= grant->number))
            return false;
    }
    return true;
}

void standing_add_receipt(struct vault *vault, struct account *account, uint64_t character,
                          int64_t grant) {
    const struct receipt_record record = {(int64_t)account->id, (int64_t)character, grant,
                                          world_wall_ms(vault->world)};
    array_push(&account->standing.receipts, record);
    vault_put(vault, account, TABLE_RECEIPTS, &record);
}

void standing_drop_receipts(struct vault *vault, struct account *account, int64_t grant) {
    uint32_t kept = 0;
    EACH (receipt, &account->standing.receipts) {
        if (receipt->number == grant) records_erase(&vault->pending, TABLE_RECEIPTS, receipt);
        else account->standing.receipts.at[kept++] = *receipt;
    }
    account->standing.receipts.count = kept;
}

static bool has_key_of(const struct record *row, enum table table, const void *fields) {
    if (row->table != table) return false;
    if (table == TABLE_GRANTS)
        return ((const struct grant_record *)row->fields)->number ==
               ((const struct grant_record *)fields)->number;
    return text_equal(((const struct control_record *)row->fields)->name,
                      ((const struct control_record *)fields)->name);
}

static bool is_decree(const struct record *row) {
    return row->table == TABLE_GRANTS || row->table == TABLE_CONTROLS;
}

static void keep(struct records *decrees, enum table table, const void *fields) {
    struct records fresh = {0};
    bool is_new = true;
    EACH (row, &decrees->list) {
        const bool is_replaced = has_key_of(row, table, fields);
        records_put(&fresh, row->table, is_replaced ? fields : row->fields);
        is_new &= !is_replaced;
    }
    if (is_new) records_put(&fresh, table, fields);
    records_free(decrees);
    *decrees = fresh;
}

void decree_put(struct vault *vault, enum table table, const void *fields) {
    vault_put(vault, vault->nobody, table, fields);
    keep(&vault->nobody->standing.decrees, table, fields);
}

static void keep_all(struct records *decrees, const struct records *rows) {
    EACH (row, &rows->list) {
        if (is_decree(row)) keep(decrees, row->table, row->fields);
    }
}

/* Jobs come back in order, so whatever the store had not seen is in one of the two later commits.
 */
void decrees_replace(struct vault *vault, const struct records *rows) {
    struct records *decrees = &vault->nobody->standing.decrees;
    records_free(decrees);
    *decrees = (struct records){0};
    EACH (row, &rows->list) {
        if (is_decree(row)) records_put(decrees, row->table, row->fields);
    }
    if (vault->committing) keep_all(decrees, &vault->committing->records);
    keep_all(decrees, &vault->pending);
}

int64_t decree_last_grant(const struct vault *vault) {
    int64_t last = 0;
    EACH (row, &vault->nobody->standing.decrees.list) {
        if (row->table == TABLE_GRANTS)
            last = whole_max(last, ((const struct grant_record *)row->fields)->number);
    }
    return last;
}

const char *decree_control(const struct vault *vault, const char *name) {
    EACH (row, &vault->nobody->standing.decrees.list) {
        if (has_key_of(row, TABLE_CONTROLS, &(struct control_record){.name = name}))
            return ((const struct control_record *)row->fields)->value;
    }
    return "";
}

void standing_read_row(struct standing *standing, const struct record *row) {
    if (row->table == TABLE_STANDINGS) {
        const struct standing_record *record = row->fields;
        standing->banned_until_ms = record->banned_until_ms;
        standing->ban_reason = record->ban_reason ? memory_copy_text(record->ban_reason) : NULL;
        standing->muted_until_ms = record->muted_until_ms;
        standing->is_staff = record->staff != 0;
    } else if (row->table == TABLE_RECEIPTS) {
        array_push(&standing->receipts, *(const struct receipt_record *)row->fields);
    } else if (is_decree(row)) {
        records_put(&standing->decrees, row->table, row->fields);
    }
}

void standing_free(struct standing *standing) {
    free(standing->ban_reason);
    array_free(&standing->receipts);
    records_free(&standing->decrees);
}
