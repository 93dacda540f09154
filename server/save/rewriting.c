#include "save/rewriting.h"

#include "base/number.h"
#include "game/world/presence.h"
#include "save/items.h"
#include "save/snapshot.h"

void character_rename(struct vault *vault, struct character *character, const char *name,
                      const char *folded_name) {
    struct actor *actor = character->actor;
    struct buffer *entry = journal_begin(&vault->journal, vault->world, ENTRY_RENAME);
    if (entry) {
        write_id(entry, "id", actor->id);
        write_text(entry, "name", name);
        journal_finish(&vault->journal, vault->world);
    }
    free(actor->name);
    free(character->folded_name);
    actor->name = memory_copy_text(name);
    character->folded_name = memory_copy_text(folded_name);
    touch(vault->world, actor, CHANGE_IDENTITY, VISIBLE_PUBLIC);
    /* A put leaves a row's name alone. The new row is written now, so that its name is found. */
    records_erase(&vault->pending, TABLE_CHARACTERS,
                  &(struct character_record){.id = (int64_t)actor->id});
    vault_save(vault, character);
    vault_write_due(vault);
}

static void copy_rows_of(struct records *out, struct vault *vault, const struct account *account,
                         actor_id owner) {
    struct records all = {0};
    snapshot_write(&all, vault->world, account, &vault->scratch);
    snapshot_select(out, &all, owner);
    records_free(&all);
}

void character_copy_rows(struct records *out, struct vault *vault,
                         const struct character *character) {
    copy_rows_of(out, vault, character->account, character->actor->id);
}

struct differences {
    struct ledger_entry *at;
    uint32_t count, capacity;
};

/* A damaged row may hold any number. */
static int64_t held(int64_t amount) {
    return whole_min(whole_max(amount, 0), WHOLE_MAX);
}

static void add_holdings(struct differences *differences, const struct records *rows,
                         int64_t sign) {
    EACH (row, &rows->list) {
        const struct item_record *item = row->fields;
        const struct wallet_record *wallet = row->fields;
        if (row->table == TABLE_ITEMS)
            array_push(differences, (struct ledger_entry){(uint64_t)item->account, row_owner(row),
                                                          (uint64_t)item->id, item->def,
                                                          sign * held(item->count)});
        if (row->table == TABLE_WALLETS)
            array_push(differences,
                       (struct ledger_entry){(uint64_t)wallet->account, row_owner(row), 0,
                                             wallet->currency, sign * held(wallet->amount)});
    }
}

static int compare_holdings(const void *left, const void *right) {
    const struct ledger_entry *a = left;
    const struct ledger_entry *b = right;
    if (a->item != b->item) return a->item < b->item ? -1 : 1;
    return strcmp(a->def, b->def);
}

/* Both are the rows of one holder. */
static void write_ledger(struct vault *vault, const struct records *before,
                         const struct records *after, const char *cause) {
    struct differences all = {0};
    add_holdings(&all, before, -1);
    add_holdings(&all, after, 1);
    array_sort(&all, compare_holdings);
    for (uint32_t i = 0; i < all.count; i++) {
        struct ledger_entry entry = all.at[i];
        if (i + 1 < all.count && !compare_holdings(&entry, &all.at[i + 1]))
            entry.change += all.at[++i].change;
        entry.wall_ms = world_wall_ms(vault->world);
        entry.cause.name = cause;
        if (entry.change) ledger_write_rows(&vault->pending, &entry);
    }
    array_free(&all);
}

/* Of the character's dormant rows, only those among `rows` stay. */
static void renew_dormant(struct vault *vault, struct account *account, actor_id id,
                          const struct records *rows) {
    struct records kept = {0};
    EACH (row, &account->dormant.list) {
        if (row_owner(row) != id) records_put(&kept, row->table, row->fields);
    }
    EACH (row, &rows->list) records_put(&kept, row->table, row->fields);
    snapshot_keep_dormant(account, vault->world->content, &kept);
    records_free(&kept);
}

/* Out of memory, leaving its rows in `rows`. */
static void take_out(struct vault *vault, struct character *character, struct records *rows) {
    struct actor *actor = character->actor;
    vault_write_due(vault); /* now, or it would be written after it has gone */
    character_copy_rows(rows, vault, character);
    array_remove_value(&character->account->characters, character);
    id_map_remove(&vault->characters, actor->id);
    actor->estate->played_ms -= actor->played_ms;
    actor_destroy(vault->world, actor);
    character_free(character);
}

/* Nobody sees a character that is away, so the reports are for the vault alone. */
static void finish(struct vault *vault, struct account *account) {
    vault_collect(vault);
    vault->world->changes.count = vault->world->events.count = vault->world->ledger.count = 0;
    account->gate = vault->next_commit;
}

/* The new items come last, so that items stay in the order of their ids. */
static void number_items(struct records *out, struct world *world, const struct records *rows) {
    EACH (row, &rows->list) {
        if (row->table != TABLE_ITEMS || ((const struct item_record *)row->fields)->id)
            records_put(out, row->table, row->fields);
    }
    EACH (row, &rows->list) {
        if (row->table != TABLE_ITEMS || ((const struct item_record *)row->fields)->id) continue;
        struct item_record item = *(const struct item_record *)row->fields;
        item.id = (int64_t)world_new_id(world);
        records_put(out, TABLE_ITEMS, &item);
    }
}

static void bring_in(struct vault *vault, struct account *account,
                     const struct character_record *record, const struct records *rows) {
    struct error never;
    struct character *character =
        character_read(vault->world, record, rows, &vault->pending, &never);
    uint32_t place = 0; /* oldest first */
    EACH_POINTER (other, &account->characters) place += other->actor->id < character->actor->id;
    character->account = account;
    array_insert(&account->characters, place, character);
    id_map_put(&vault->characters, character->actor->id, character);
    vault_save(vault, character);
}

void character_replace(struct vault *vault, struct account *account, const struct records *rows,
                       const char *cause) {
    const actor_id id = row_owner(&rows->list.at[0]);
    struct character *character = id_map_get(&vault->characters, id);
    struct records before = {0};
    struct records after = {0};
    journal_note_rows(&vault->journal, vault->world, ENTRY_REPLACE, account->id, rows);
    if (character) take_out(vault, character, &before);
    number_items(&after, vault->world, rows);
    EACH (row, &before.list) records_erase(&vault->pending, row->table, row->fields);
    EACH (row, &after.list) records_put(&vault->pending, row->table, row->fields);
    write_ledger(vault, &before, &after, cause);
    renew_dormant(vault, account, id, &after);
    bring_in(vault, account, rows->list.at[0].fields, &after);
    finish(vault, account);
    records_free(&before);
    records_free(&after);
}

void character_delete(struct vault *vault, struct character *character, const char *cause) {
    struct account *account = character->account;
    const actor_id id = character->actor->id;
    struct records rows = {0};
    journal_note_id(&vault->journal, vault->world, ENTRY_DELETE, id);
    take_out(vault, character, &rows);
    write_ledger(vault, &rows, &(struct records){0}, cause);
    records_purge(&vault->pending, TABLE_CHARACTERS,
                  &(struct character_record){(int64_t)id, (int64_t)account->id});
    renew_dormant(vault, account, id, &(struct records){0});
    finish(vault, account);
    records_free(&rows);
}

/* With no character left, the rules cannot see the rest, so it needs no entry in the journal. */
void account_delete(struct vault *vault, struct account *account, const char *cause) {
    while (account->characters.count) character_delete(vault, account->characters.at[0], cause);
    struct records rows = {0};
    copy_rows_of(&rows, vault, account, 0);
    write_ledger(vault, &rows, &(struct records){0}, cause);
    records_free(&rows);
    records_purge(&vault->pending, TABLE_ACCOUNTS, &(struct account_record){(int64_t)account->id});
    world_drop_estate(vault->world, account->id);
    records_free(&account->dormant);
    account->dormant = (struct records){0};
    account->is_deleted = true;
    account->gate = vault->next_commit;
}
