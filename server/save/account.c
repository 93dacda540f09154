#include "save/account.h"

#include "game/logic/variables.h"
#include "game/world/presence.h"
#include "save/items.h"
#include "save/progress.h"
#include "save/snapshot.h"
#include "save/variables.h"

static void adopt(struct vault *vault, struct account *account, struct character *character) {
    character->account = account;
    array_push(&account->characters, character);
    id_map_put(&vault->characters, character->actor->id, character);
}

struct character *account_create_character(struct vault *vault, struct account *account,
                                           const char *name, const char *folded_name,
                                           const struct actor_def *class) {
    struct buffer *entry = journal_begin(&vault->journal, vault->world, ENTRY_CREATE);
    if (entry) {
        write_id(entry, "id", account->id);
        write_text(entry, "name", name);
        write_text(entry, "class", class->is.id);
        journal_finish(&vault->journal, vault->world);
    }
    struct character *character = memory_new(1, sizeof *character);
    *character =
        (struct character){.actor = character_create(vault->world, account->id, name, class),
                           .folded_name = memory_copy_text(folded_name)};
    EACH_POINTER (elder, &account->characters) {
        const int64_t after = elder->seniority + (elder->actor->id > character->actor->id);
        if (after > character->seniority) character->seniority = after;
    }
    adopt(vault, account, character);
    character_write(&vault->pending, vault->world, character,
                    &vault->scratch); /* now, so that its name is found */
    vault_save(vault, character);
    standing_note_birth(vault, account, character->actor->id);
    return character;
}

struct character *account_find_character(const struct account *account, actor_id id) {
    EACH_POINTER (character, &account->characters) {
        if (character->actor->id == id) return character;
    }
    return NULL;
}

void account_remember(struct vault *vault, struct account *account, const struct request_key *key,
                      const char *result) {
    const struct request_key_record record = {(int64_t)account->id, key->key, key->body_hash,
                                              result,
                                              world_wall_ms(vault->world) + KEY_LIFETIME_MS};
    request_keys_add(&account->keys, &record);
    vault_put(vault, account, TABLE_REQUEST_KEYS, &record);
}

/* In a reload. Connections point at the earlier one, so that is where the new one goes. */
static void succeed(struct character *earlier, struct character *fresh) {
    const struct character old = *earlier;
    *earlier = *fresh;
    earlier->account = old.account;
    earlier->lingers = old.lingers;
    earlier->has_drifted = true;
    *fresh = old;
    character_free(fresh);
}

static bool read_row(struct vault *vault, struct account *account, const struct record *row,
                     const struct records *rows, struct records *corrections, struct error *error) {
    credentials_read_row(&account->credentials, row);
    standing_read_row(&account->standing, row);
    if (row->table == TABLE_ACCOUNTS) {
        account->created_ms = ((const struct account_record *)row->fields)->created_ms;
    } else if (row->table == TABLE_REQUEST_KEYS) {
        request_keys_add(&account->keys, row->fields);
    } else if (row->table == TABLE_CHARACTERS) {
        struct character *character =
            character_read(vault->world, row->fields, rows, corrections, error);
        if (!character) return false;
        struct character *earlier = id_map_get(&vault->characters, character->actor->id);
        if (earlier) succeed(earlier, character);
        else adopt(vault, account, character);
    }
    return true;
}

bool account_read(struct vault *vault, struct account *account, const struct records *rows,
                  struct error *error) {
    struct records corrections = {0}; /* held back, so that a load that fails writes nothing */
    bool ok = true;
    variables_read_rows(vault->world, NULL, rows, &corrections);
    stash_read_rows(vault->world, account->id, rows, &corrections);
    honors_read_rows(vault->world, rows, &corrections);
    if (!account->id) variables_restored(vault->world);
    EACH (row, &rows->list) ok = ok && read_row(vault, account, row, rows, &corrections, error);
    request_keys_sort(&account->keys);
    snapshot_keep_dormant(account, vault->world->content, rows);
    EACH (row, &corrections.list) {
        if (ok)
            (row->erase ? records_erase : records_put)(&vault->pending, row->table, row->fields);
    }
    if (ok && corrections.list.count)
        account->gate = vault->next_commit; /* so that it is not loaded again first */
    records_free(&corrections);
    return ok;
}

void account_reread(struct vault *vault, struct account *account, const struct world *old) {
    struct records rows = {0};
    struct error never;
    snapshot_write(&rows, old, account, &vault->scratch);
    if (rows.list.count) account_read(vault, account, &rows, &never);
    records_free(&rows);
}

void account_free(struct vault *vault, struct account *account) {
    EACH_POINTER (character, &account->characters) {
        id_map_remove(&vault->characters, character->actor->id);
        actor_destroy(vault->world, character->actor);
        character_free(character);
    }
    world_drop_estate(vault->world, account->id);
    array_free(&account->characters);
    credentials_free(&account->credentials);
    standing_free(&account->standing);
    array_free(&account->waiters);
    request_keys_free(&account->keys);
    records_free(&account->dormant);
    buffer_free(&account->own_export);
    free(account);
}
