#include "save/items.h"

#include <inttypes.h>

#include "base/json_reader.h"
#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "game/items/cells.h"
#include "game/items/instances.h"

static const char *roll_text(const struct item_roll *roll, struct buffer *out) {
    if (!roll || roll->saved) return roll ? roll->saved : NULL;
    out->length = 0;
    write_object(out, NULL);
    if (roll->rarity) write_text(out, "rarity", roll->rarity->is.id);
    write_integer(out, "level", roll->level);
    write_array(out, "affixes");
    for (uint32_t i = 0; i < roll->count; i++) {
        write_array(out, NULL);
        write_text(out, NULL, roll->affixes[i].def->is.id);
        write_integer(out, NULL, roll->affixes[i].tier);
        write_number(out, NULL, roll->affixes[i].value);
        write_array_end(out);
    }
    write_array_end(out);
    write_object_end(out);
    return buffer_text(out);
}

void item_write_row(struct records *out, const struct content *content, const struct actor *actor,
                    const struct item *item, struct buffer *scratch) {
    struct item_record record = {.id = (int64_t)item->id,
                                 .account = (int64_t)actor->account,
                                 .character = item->place == PLACE_STASH ? 0 : (int64_t)actor->id,
                                 .def = item->def->is.id,
                                 .count = item->count,
                                 .place = place_names[item->place],
                                 .bound = item->is_bound,
                                 .roll = roll_text(item->roll, scratch)};
    if (item->place == PLACE_BAG || item->place == PLACE_STASH) record.cell = item->position;
    if (item->place == PLACE_EQUIPPED) {
        record.slot = content->slots.at[item->position]->is.id;
        record.serial = (int64_t)item_wearer(actor, item)->equipment[item->position].serial;
        record.cell = (int64_t)item->wearer;
    }
    records_put(out, TABLE_ITEMS, &record);
}

/* If it was renamed, `id` is changed to match, and `*renamed` is set. */
static const void *find_part(const struct content *content, enum kind kind, json_t *id,
                             int64_t item, bool *renamed) {
    if (!json_is_string(id)) return NULL;
    const struct definition *def = content_find_saved(content, kind, json_string_value(id));
    if (!def) {
        log_warning("item %" PRId64
                    " was rolled with '%s', which the game no longer defines; that lies dormant",
                    item, json_string_value(id));
    } else if (!text_equal(def->id, json_string_value(id))) {
        json_string_set(id, def->id);
        *renamed = true;
    }
    return def;
}

static struct item_roll *read_roll(const struct content *content, const struct item_record *record,
                                   bool *renamed) {
    json_t *saved = json_loads(record->roll, 0, NULL);
    const json_t *affixes = json_object_get(saved, "affixes");
    struct item_roll *roll =
        memory_new(1, sizeof *roll + json_array_size(affixes) * sizeof *roll->affixes);
    roll->rarity =
        find_part(content, KIND_RARITY, json_object_get(saved, "rarity"), record->id, renamed);
    roll->level =
        (int64_t)number_clamp(json_number_value(json_object_get(saved, "level")), 1, LEVEL_MAX);
    for (size_t i = 0; i < json_array_size(affixes); i++) {
        const json_t *affix = json_array_get(affixes, i);
        const struct affix_def *def =
            find_part(content, KIND_AFFIX, json_array_get(affix, 0), record->id, renamed);
        const int64_t tier =
            whole_max(1, number_to_count(json_number_value(json_array_get(affix, 1))));
        if (def)
            roll->affixes[roll->count++] =
                (struct rolled_affix){def, tier, json_number_value(json_array_get(affix, 2))};
    }
    struct buffer text = {0};
    if (*renamed) write_canonical(&text, NULL, saved);
    roll->saved = memory_copy_text(*renamed ? buffer_text(&text) : record->roll);
    buffer_free(&text);
    json_decref(saved);
    return roll;
}

bool item_read_row(const struct world *world, const struct item_record *record, struct item *item,
                   struct records *corrections) {
    const struct item_def *def = content_find_saved(world->content, KIND_ITEM, record->def);
    if (!def || record->count < 1 || record->count > WHOLE_MAX || record->id < 1) return false;
    const bool has_new_id = !text_equal(def->is.id, record->def);
    bool has_new_roll = false;
    *item = (struct item){.id = (uint64_t)record->id,
                          .def = def,
                          .roll = record->roll ? read_roll(world->content, record, &has_new_roll)
                                               : NULL,
                          .count = record->count,
                          .place = PLACE_OVERFLOW,
                          .is_bound = record->bound != 0};
    if (!has_new_id && !has_new_roll) return true;
    struct item_record renamed = *record;
    renamed.def = def->is.id;
    if (item->roll) renamed.roll = item->roll->saved;
    records_put(corrections, TABLE_ITEMS, &renamed);
    if (!has_new_id) return true;
    ledger_write_rename(corrections,
                        (struct ledger_entry){(uint64_t)record->account,
                                              (uint64_t)record->character, item->id, record->def,
                                              record->count, world_wall_ms(world)},
                        def->is.id);
    return true;
}

bool item_rebind(const struct world *world, const struct item *old, struct item *item) {
    struct buffer scratch = {0};
    struct records unneeded = {0};
    const struct item_record record = {.id = 1,
                                       .def = old->def->is.id,
                                       .count = old->count,
                                       .bound = old->is_bound,
                                       .roll = roll_text(old->roll, &scratch)};
    const bool is_known = item_read_row(world, &record, item, &unneeded);
    item->id = old->id;
    records_free(&unneeded);
    buffer_free(&scratch);
    return is_known;
}

void stash_read_rows(struct world *world, uint64_t account, const struct records *rows,
                     struct records *corrections) {
    EACH (row, &rows->list) {
        const struct item_record *record = row->fields;
        struct item item;
        if (row->table != TABLE_ITEMS || record->character) continue;
        if (!item_read_row(world, record, &item, corrections)) {
            log_warning("account %" PRIu64
                        " has '%s' in its stash, which the game no longer defines; it lies dormant",
                        account, record->def);
            continue;
        }
        item.place = PLACE_STASH;
        item.position =
            record->cell >= 0 && record->cell < BAG_SLOTS_MAX ? (uint32_t)record->cell : NO_CELL;
        struct estate *estate = world_estate(world, account);
        array_push(&estate->stash, item);
    }
}

void ledger_write_rows(struct records *out, const struct ledger_entry *entry) {
    const char *by = entry->cause.by ? entry->cause.by : "";
    records_put(out, TABLE_LEDGER,
                &(struct ledger_record){0, entry->wall_ms, (int64_t)entry->account,
                                        (int64_t)entry->character, (int64_t)entry->item, entry->def,
                                        entry->change, entry->cause.name, by});
    if (entry->item) return;
    records_put(out, TABLE_FLOWS,
                &(struct flow_record){entry->wall_ms / DAY_MS, entry->def, entry->cause.name, by,
                                      whole_max(0, entry->change), whole_max(0, -entry->change)});
}

void ledger_write_rename(struct records *out, struct ledger_entry entry, const char *new_id) {
    if (!entry.change) return;
    entry.cause = (struct ledger_cause){"rename"};
    entry.change = -entry.change;
    ledger_write_rows(out, &entry);
    entry.def = new_id;
    entry.change = -entry.change;
    ledger_write_rows(out, &entry);
}
