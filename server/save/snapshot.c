#include "save/snapshot.h"

#include "base/text.h"
#include "content/kinds.h"
#include "game/logic/variables.h"
#include "game/progression/honors.h"
#include "save/items.h"
#include "save/progress.h"
#include "save/variables.h"

static bool is_dormant_variable(const struct content *content,
                                const struct variable_record *record) {
    for (enum kind kind = KIND_UNLOCK; kind <= KIND_ACHIEVEMENT; kind++) {
        if (text_equal(record->scope, kind_specs[kind].noun))
            return !content_find_saved(content, kind, record->name);
    }
    const struct variable_def *def = content_find_saved(content, KIND_VARIABLE, record->name);
    return !def || !text_equal(variable_scope_names[def->scope], record->scope) ||
           (def->scope == VARIABLE_OF_ZONE &&
            !content_find_saved(content, KIND_ZONE, record->owner));
}

static bool is_dormant(const struct content *content, const struct record *row) {
    switch (row->table) {
    case TABLE_ITEMS:
        return !content_find_saved(content, KIND_ITEM,
                                   ((const struct item_record *)row->fields)->def);
    case TABLE_WALLETS:
        return !content_find_saved(content, KIND_CURRENCY,
                                   ((const struct wallet_record *)row->fields)->currency);
    case TABLE_QUESTS:
        return !content_find_saved(content, KIND_QUEST,
                                   ((const struct quest_record *)row->fields)->quest);
    case TABLE_VARIABLES: return is_dormant_variable(content, row->fields);
    default: return false;
    }
}

void snapshot_keep_dormant(struct account *account, const struct content *content,
                           const struct records *rows) {
    records_free(&account->dormant);
    account->dormant = (struct records){0};
    EACH (row, &rows->list) {
        if (is_dormant(content, row)) records_put(&account->dormant, row->table, row->fields);
    }
}

/* As in the store, one that has been set has a row even if it is back at its start. */
static void write_variables(struct records *out, const struct content *content,
                            const double *values, enum variable_scope scope,
                            struct variable_write write) {
    for (uint32_t i = 0; values && i < content->variables.count; i++) {
        write.def = content->variables.at[i];
        write.value = values[i];
        if (write.def->scope == scope && variable_is_set(values, write.def))
            variable_write_row(out, &write);
    }
}

static void write_honor(struct records *out, const struct estate *estate,
                        const struct honor_def *def) {
    if (honors_earned_ms(estate, def))
        honor_write_row(out,
                        &(struct honor_write){estate->account, def, honors_earned_ms(estate, def)});
}

static void write_estate(struct records *out, const struct content *content,
                         const struct estate *estate, struct buffer *scratch) {
    const struct actor owner = {.account = estate->account};
    EACH (item, &estate->stash) item_write_row(out, content, &owner, item, scratch);
    write_variables(out, content, estate->variables, VARIABLE_OF_ACCOUNT,
                    (struct variable_write){.account = estate->account});
    EACH_POINTER (def, &content->unlocks) write_honor(out, estate, def);
    EACH_POINTER (def, &content->achievements) write_honor(out, estate, def);
}

static int compare_rows(const void *left, const void *right) {
    const struct record *a = left;
    const struct record *b = right;
    if (a->table != b->table) return a->table < b->table ? -1 : 1;
    if (a->table == TABLE_QUESTS)
        return strcmp(((const struct quest_record *)a->fields)->quest,
                      ((const struct quest_record *)b->fields)->quest);
    if (a->table != TABLE_ITEMS && a->table != TABLE_CHARACTERS) return 0;
    const int64_t first = *(const int64_t *)a->fields; /* both start with their id */
    const int64_t second = *(const int64_t *)b->fields;
    return first < second ? -1 : first > second;
}

void snapshot_write(struct records *out, const struct world *world, const struct account *account,
                    struct buffer *scratch) {
    const struct content *content = world->content;
    const struct estate *estate = id_map_get(&world->estates, account->id);
    EACH_POINTER (character, &account->characters) {
        character_write_whole(out, world, character, scratch);
        write_variables(
            out, content, character->actor->variables, VARIABLE_OF_CHARACTER,
            (struct variable_write){.account = account->id, .actor = character->actor->id});
    }
    if (estate) write_estate(out, content, estate, scratch);
    if (!account->id)
        write_variables(out, content, world->variables, VARIABLE_OF_WORLD,
                        (struct variable_write){0});
    for (uint32_t i = 0; !account->id && i < content->zones.count; i++)
        write_variables(out, content, world->zones.at[i]->variables, VARIABLE_OF_ZONE,
                        (struct variable_write){.zone = content->zones.at[i]});
    EACH (row, &account->dormant.list) records_put(out, row->table, row->fields);
    array_sort(&out->list, compare_rows);
}

actor_id row_owner(const struct record *row) {
    const struct variable_record *variable = row->fields;
    switch (row->table) {
    case TABLE_CHARACTERS: return (actor_id)((const struct character_record *)row->fields)->id;
    case TABLE_ITEMS: return (actor_id)((const struct item_record *)row->fields)->character;
    case TABLE_WALLETS: return (actor_id)((const struct wallet_record *)row->fields)->character;
    case TABLE_QUESTS: return (actor_id)((const struct quest_record *)row->fields)->character;
    case TABLE_VARIABLES:
        return text_equal(variable->scope, variable_scope_names[VARIABLE_OF_CHARACTER])
                   ? strtoull(variable->owner, NULL, 10)
                   : 0;
    default: return 0;
    }
}

void snapshot_select(struct records *out, const struct records *rows, actor_id owner) {
    EACH (row, &rows->list) {
        if (row_owner(row) == owner) records_put(out, row->table, row->fields);
    }
}
