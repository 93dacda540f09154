/* From rows to a character, under content that may have changed since they were written. */
#include <inttypes.h>

#include "base/json_reader.h"
#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "game/items/bag.h"
#include "game/items/equipment.h"
#include "game/quests/quests.h"
#include "game/roster/roster.h"
#include "game/world/presence.h"
#include "save/character.h"
#include "save/items.h"
#include "save/progress.h"
#include "save/variables.h"

struct reading {
    struct world *world;
    struct character *character;
    struct actor *actor;
    struct records *corrections;
    struct arena arena;
};

json_t *character_dormant_section(struct character *character, const char *section) {
    if (!character->dormant) character->dormant = json_object();
    if (section && !json_object_get(character->dormant, section))
        json_object_set_new(character->dormant, section, json_object());
    return section ? json_object_get(character->dormant, section) : character->dormant;
}

void character_keep_dormant(struct character *character, const char *section, const char *id,
                            const json_t *value) {
    const char *def = text_at(value, "def");
    log_warning("character %" PRIu64
                " has '%s' among its %s, which the game no longer defines; it lies dormant",
                character->actor->id, def ? def : id, section);
    if (value)
        json_object_set_new(character_dormant_section(character, section), id,
                            json_deep_copy(value));
}

static void send_to_bag(struct item *item) {
    item->wearer = 0;
    item->place = PLACE_BAG;
    item->position = NO_CELL; /* character_restored finds it a place */
}

/* Of two that claim one slot, as when a dormant one returns, the one worn later stays. */
static void put_on(struct reading *reading, struct item *item, const struct item_record *record) {
    struct actor *actor =
        record->cell ? roster_find(reading->actor, (actor_id)record->cell) : reading->actor;
    if (!actor) {
        send_to_bag(item);
        return;
    }
    const struct slot_def *slot =
        record->slot ? content_find_saved(reading->world->content, KIND_SLOT, record->slot) : NULL;
    struct worn *worn =
        slot && item_fits_slot(item->def, slot) ? &actor->equipment[slot->is.index] : NULL;
    if (!worn || (worn->def && worn->serial > (uint64_t)record->serial)) {
        log_warning("character %" PRIu64 " can no longer wear '%s' in '%s'; it is taken off",
                    actor->id, record->def, record->slot ? record->slot : "");
        send_to_bag(item);
        return;
    }
    if (worn->def) send_to_bag(item_find(actor, worn->item));
    *worn = (struct worn){
        .item = item->id, .serial = (uint64_t)record->serial, .def = item->def, .roll = item->roll};
    /* An item's row can be newer than its wearer's. */
    if (record->serial <= WHOLE_MAX && record->serial > (int64_t)actor->last_serial)
        actor->last_serial = worn->serial;
    item->place = PLACE_EQUIPPED;
    item->position = slot->is.index;
    item->wearer = (actor_id)record->cell;
    if (!text_equal(slot->is.id, record->slot))
        touch_key(reading->world, reading->actor, CHANGE_ITEM, VISIBLE_OWNER, item->id);
}

static void read_item(struct reading *reading, const struct item_record *record) {
    struct actor *actor = reading->actor;
    struct item read;
    if (!item_read_row(reading->world, record, &read, reading->corrections)) {
        character_keep_dormant(reading->character, "items", record->def, NULL);
        return;
    }
    array_push(&actor->items, read);
    struct item *item = &actor->items.at[actor->items.count - 1];
    if (text_equal(record->place, place_names[PLACE_EQUIPPED])) {
        put_on(reading, item, record);
    } else if (text_equal(record->place, place_names[PLACE_BAG])) {
        item->place = PLACE_BAG;
        item->position =
            record->cell >= 0 && record->cell < BAG_SLOTS_MAX ? (uint32_t)record->cell : NO_CELL;
    } else if (text_equal(record->place, place_names[PLACE_KEYS])) {
        item->place = PLACE_KEYS;
    }
}

static void read_wallet(struct reading *reading, const struct wallet_record *record) {
    const struct currency_def *currency =
        content_find_saved(reading->world->content, KIND_CURRENCY, record->currency);
    int64_t *held = currency ? &reading->actor->wallet[currency->is.index] : NULL;
    if (!held || record->amount < 0 || record->amount > WHOLE_MAX - *held) {
        character_keep_dormant(reading->character, "currencies", record->currency, NULL);
        return;
    }
    *held += record->amount;
    if (text_equal(currency->is.id, record->currency)) return;
    records_erase(reading->corrections, TABLE_WALLETS, record);
    ledger_write_rename(reading->corrections,
                        (struct ledger_entry){reading->actor->account, reading->actor->id, 0,
                                              record->currency, record->amount,
                                              world_wall_ms(reading->world)},
                        currency->is.id);
    touch_key(reading->world, reading->actor, CHANGE_CURRENCY, VISIBLE_OWNER, currency->is.index);
}

static void read_progress(struct reading *reading, struct quest *quest, const char *text) {
    json_error_t problem;
    const json_t *progress = read_json(&reading->arena, text_span(text), &problem);
    const struct quest_def *def = quest->def;
    json_t *dormant = json_is_object(progress) ? json_deep_copy(progress) : json_object();
    quest->times =
        whole_max(quest->status == QUEST_DONE,
                  number_to_count(json_number_value(json_object_get(progress, "$times"))));
    quest->done_ms = number_to_count(json_number_value(json_object_get(progress, "$done")));
    json_object_del(dormant, "$times");
    json_object_del(dormant, "$done");
    for (uint32_t i = 0; i < def->objectives.count; i++) {
        quest->progress[i] =
            number_to_count(json_number_value(json_object_get(progress, def->objectives.at[i].id)));
        json_object_del(dormant, def->objectives.at[i].id);
    }
    const char *id = NULL;
    const json_t *count = NULL;
    EACH_MEMBER (dormant, id, count)
        character_keep_dormant(reading->character, "objectives", id, NULL);
    if (json_object_size(dormant))
        json_object_set(character_dormant_section(reading->character, "progress"), def->is.id,
                        dormant);
    json_decref(dormant);
}

/* Where a rename leads two saved quests to one, a completed one counts; else the first. */
static void read_quest(struct reading *reading, const struct quest_record *record) {
    const struct quest_def *def =
        content_find_saved(reading->world->content, KIND_QUEST, record->quest);
    if (!def) {
        character_keep_dormant(reading->character, "quests", record->quest, NULL);
        return;
    }
    const bool done = text_equal(record->status, quest_status_names[QUEST_DONE]);
    struct quest *quest = quest_find(reading->actor, def);
    if (!quest || done) {
        if (!quest) quest = quest_add(reading->actor, def);
        quest->status = done ? QUEST_DONE
                        : text_equal(record->status, quest_status_names[QUEST_READY])
                            ? QUEST_READY
                            : QUEST_ACTIVE;
        read_progress(reading, quest, record->progress);
    }
    if (text_equal(def->is.id, record->quest)) return;
    records_erase(reading->corrections, TABLE_QUESTS, record);
    touch_key(reading->world, reading->actor, CHANGE_QUEST, VISIBLE_OWNER, def->is.index);
}

/* Those under today's ids come first. If a renamed one then does not fit, it is that one's row that
 * lies dormant, and not the row that the next save overwrites. */
static void read_wallets(struct reading *reading, const struct records *rows) {
    for (int renamed = 0; renamed < 2; renamed++) {
        EACH (row, &rows->list) {
            const struct wallet_record *wallet = row->fields;
            if (row->table == TABLE_WALLETS && wallet->character == (int64_t)reading->actor->id &&
                renamed == !content_find(reading->world->content, KIND_CURRENCY, wallet->currency))
                read_wallet(reading, wallet);
        }
    }
}

static void read_holdings(struct reading *reading, const struct records *rows) {
    const int64_t id = (int64_t)reading->actor->id;
    read_wallets(reading, rows);
    EACH (row, &rows->list) {
        const struct item_record *item = row->fields;
        const struct quest_record *quest = row->fields;
        if (row->table == TABLE_ITEMS && item->character == id) read_item(reading, item);
        if (row->table == TABLE_QUESTS && quest->character == id) read_quest(reading, quest);
    }
}

static bool can_read(const struct content *content, const struct character_record *record,
                     const json_t *state, struct error *error) {
    if (record->format > SAVE_FORMAT)
        return refuse(error, ERROR_STORAGE_UNAVAILABLE,
                      "character %" PRId64 " was saved by a newer questd", record->id);
    if (!json_is_object(state))
        return refuse(error, ERROR_STORAGE_UNAVAILABLE,
                      "the save of character %" PRId64 " is damaged", record->id);
    return (content->game.start.class && content->game.start.zone) ||
           refuse(error, ERROR_WRONG_STATE, "this game has no playable class, or no zone");
}

bool character_check_readable(const struct content *content, const struct character_record *record,
                              struct error *error) {
    struct arena arena = {0};
    json_error_t problem;
    const bool ok =
        can_read(content, record, read_json(&arena, text_span(record->state), &problem), error);
    arena_free(&arena);
    return ok;
}

struct character *character_read(struct world *world, const struct character_record *record,
                                 const struct records *rows, struct records *corrections,
                                 struct error *error) {
    const struct content *content = world->content;
    struct reading reading = {.world = world, .corrections = corrections};
    json_error_t problem;
    const json_t *state = read_json(&reading.arena, text_span(record->state), &problem);
    if (can_read(content, record, state, error)) {
        const struct actor_def *class = content_find_saved(content, KIND_ACTOR, record->class);
        struct actor *actor = reading.actor =
            character_blank(world, (actor_id)record->id, (uint64_t)record->account, record->name,
                            class ? class : content->game.start.class);
        struct character *character = reading.character = memory_new(1, sizeof *character);
        *character = (struct character){.actor = actor,
                                        .folded_name = memory_copy_text(record->folded_name)};
        if (!class) {
            character_keep_dormant(character, "classes", record->class, NULL);
            json_object_set_new(character_dormant_section(character, NULL), "class",
                                json_string(record->class));
        }
        actor->values[VALUE_LEVEL] = number_clamp((double)record->level, 1, LEVEL_MAX);
        actor->xp = number_to_count((double)record->xp);
        actor->paused_wall_ms = number_to_count((double)record->saved_ms);
        state_read(world, character, state);
        progress_read(world, character, state);
        read_holdings(&reading, rows);
        variables_read_rows(world, actor, rows, corrections);
        character_restored(world, actor);
    }
    arena_free(&reading.arena);
    return reading.character;
}

void character_free(struct character *character) {
    json_decref(character->dormant);
    array_free(&character->unsaved);
    free(character->folded_name);
    free(character);
}
