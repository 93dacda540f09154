/* From a character to its rows. */
#include "base/json_reader.h"
#include "game/items/bag.h"
#include "game/quests/quests.h"
#include "save/character.h"
#include "save/items.h"

enum { ROW_FRESH_MS = 4000 };

void character_erase_lost_items(struct records *out, const struct character *character) {
    EACH (change, &character->unsaved) {
        /* One that has come from elsewhere may still have a row of another account's. */
        if (change->kind == CHANGE_ITEM &&
            ((change->parts & PARTS_ITEM_RETURNED) || !item_find(character->actor, change->key)))
            records_erase(out, TABLE_ITEMS, &(struct item_record){.id = (int64_t)change->key});
    }
}

static void write_quest(struct records *out, struct character *character,
                        const struct quest_def *def, struct buffer *scratch) {
    const struct actor *actor = character->actor;
    struct quest_record record = {
        .account = (int64_t)actor->account, .character = (int64_t)actor->id, .quest = def->is.id};
    const struct quest *quest = quest_find(actor, def);
    json_t *dormant = json_object_get(character->dormant, "progress");
    if (!quest) {
        json_object_del(dormant, def->is.id);
        records_erase(out, TABLE_QUESTS, &record);
        return;
    }
    scratch->length = 0;
    write_object(scratch, NULL);
    write_dormant_members(scratch, json_object_get(dormant, def->is.id));
    for (uint32_t i = 0; i < def->objectives.count; i++)
        write_integer(scratch, def->objectives.at[i].id, quest->progress[i]);
    /* No objective's id starts with a sign. */
    if (quest->times) {
        write_integer(scratch, "$times", quest->times);
        write_integer(scratch, "$done", quest->done_ms);
    }
    write_object_end(scratch);
    record.status = quest_status_names[quest->status];
    record.progress = buffer_text(scratch);
    records_put(out, TABLE_QUESTS, &record);
}

static void write_own_row(struct records *out, const struct world *world,
                          const struct character *character, struct buffer *scratch) {
    const struct actor *actor = character->actor;
    const char *dormant_class = text_at(character->dormant, "class");
    scratch->length = 0;
    state_write(scratch, world, character);
    records_put(out, TABLE_CHARACTERS,
                &(struct character_record){
                    .id = (int64_t)actor->id,
                    .account = (int64_t)actor->account,
                    .name = actor->name,
                    .folded_name = character->folded_name,
                    .class = dormant_class ? dormant_class : actor->def->is.id,
                    .level = actor_level(actor),
                    .xp = actor->xp,
                    .format = SAVE_FORMAT,
                    .saved_ms = actor->present ? world_wall_ms(world) : actor->paused_wall_ms,
                    .game_version = world->content->game.version,
                    .state = buffer_text(scratch),
                });
}

void character_write_whole(struct records *out, const struct world *world,
                           struct character *character, struct buffer *scratch) {
    const struct actor *actor = character->actor;
    write_own_row(out, world, character, scratch);
    EACH (item, &actor->items) item_write_row(out, world->content, actor, item, scratch);
    EACH (quest, &actor->quests) write_quest(out, character, quest->def, scratch);
    EACH_POINTER (currency, &world->content->currencies) {
        if (actor->wallet[currency->is.index])
            records_put(out, TABLE_WALLETS,
                        &(struct wallet_record){(int64_t)actor->account, (int64_t)actor->id,
                                                currency->is.id,
                                                actor->wallet[currency->is.index]});
    }
}

bool character_has_running_clocks(const struct character *character) {
    const struct actor *actor = character->actor;
    if (actor->battle) return false; /* what is saved of it stands still meanwhile */
    bool running = actor->cooldowns.count || actor->shared_cooldowns.count ||
                   actor->hook_timers.count || actor->motion.arrival.set || actor->respawn.set;
    EACH (effect, &actor->effects) running |= effect->alarm.set;
    return running;
}

static bool is_at_rest(const struct world *world, const struct character *character) {
    const struct actor *actor = character->actor;
    bool rests = actor->present && !actor->units.count && !actor->diminished.count &&
                 !character_has_running_clocks(character);
    for (uint32_t i = 0; i < world->content->pools.count; i++) rests &= !actor->regeneration[i].set;
    return rests;
}

/* An old row is written at once, or a lone change would cost a second commit soon after. */
bool character_row_can_wait(const struct world *world, const struct character *character) {
    return character->is_row_current && world->now_ms - character->saved_ms < ROW_FRESH_MS &&
           is_at_rest(world, character);
}

void character_write(struct records *out, const struct world *world, struct character *character,
                     struct buffer *scratch) {
    const struct content *content = world->content;
    const struct actor *actor = character->actor;
    character->has_drifted = character_row_can_wait(world, character);
    if (!character->has_drifted) {
        write_own_row(out, world, character, scratch);
        character->is_row_current = is_at_rest(world, character); /* a clock may stop unreported */
        character->saved_ms = world->now_ms;
    }
    changes_sort_and_merge(&character->unsaved);
    EACH (change, &character->unsaved) {
        const struct item *item =
            change->kind == CHANGE_ITEM ? item_find(actor, change->key) : NULL;
        if (item) item_write_row(out, content, actor, item, scratch);
        else if (change->kind == CHANGE_QUEST)
            write_quest(out, character, content->quests.at[change->key], scratch);
        else if (change->kind == CHANGE_CURRENCY)
            records_put(out, TABLE_WALLETS,
                        &(struct wallet_record){(int64_t)actor->account, (int64_t)actor->id,
                                                content->currencies.at[change->key]->is.id,
                                                actor->wallet[change->key]});
    }
    array_free(&character->unsaved);
}
