#include "tests/unit/support/soundness.h"

#include "game/items/bag.h"
#include "game/progression/skills.h"
#include "game/roster/roster.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"

static uint32_t slots_holding(const struct content *content, const struct actor *actor,
                              const struct item *item) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < content->slots.count; i++)
        count += actor->equipment[i].def && actor->equipment[i].item == item->id;
    return count;
}

static void check_place(const struct play *play, const struct actor *actor,
                        const struct item *item) {
    const struct content *content = play->stage->content;
    const char *id = item->def->is.id;
    if (item->place == PLACE_EQUIPPED) {
        uint32_t wearers = slots_holding(content, actor, item);
        EACH_POINTER (unit, &actor->units) wearers += slots_holding(content, unit, item);
        const struct actor *wearer = item->wearer ? roster_find(actor, item->wearer) : actor;
        require_of(play, actor,
                   wearers == 1 && wearer && wearer->equipment[item->position].item == item->id,
                   "a worn %s is in %u slots, and must be in its own alone", id, wearers);
        require_of(play, actor, item->count == 1, "a whole stack of %s is worn", id);
    }
    require_of(play, actor, item->place == PLACE_EQUIPPED || !item->wearer,
               "%s has a wearer, but is not worn", id);
    if (item->place != PLACE_BAG) return;
    require_of(play, actor, item->position < content->game.bag.slots, "%s is outside the bag", id);
    require_of(play, actor, item->count <= item->def->stack, "a stack of %s is too high", id);
    for (const struct item *other = actor->items.at; other < item; other++)
        require_of(play, actor, other->place != PLACE_BAG || other->position != item->position,
                   "cell %u holds two stacks", item->position);
}

static void check_items(const struct play *play, struct actor *actor, struct id_map *owners) {
    EACH (item, &actor->items) {
        require_of(play, actor, !id_map_get(owners, item->id), "item %" PRIu64 " exists twice",
                   item->id);
        id_map_put(owners, item->id, actor);
        require_of(play, actor, item->count >= 1, "a stack of %s is empty", item->def->is.id);
        check_place(play, actor, item);
    }
    for (uint32_t i = 0; actor->estate && i < actor->estate->stash.count; i++) {
        const uint64_t id = actor->estate->stash.at[i].id;
        require_of(play, actor, !id_map_get(owners, id), "item %" PRIu64 " exists twice", id);
        id_map_put(owners, id, actor);
    }
    EACH_POINTER (slot, &play->stage->content->slots) {
        const struct worn *worn = &actor->equipment[slot->is.index];
        const struct item *item = item_find(actor_keeper(actor), worn->item);
        require_of(play, actor,
                   !worn->def || (item && item->def == worn->def && item->place == PLACE_EQUIPPED &&
                                  item->position == slot->is.index),
                   "what the slot %s holds is also somewhere else", slot->is.id);
    }
}

static void check_amounts(const struct play *play, const struct actor *actor) {
    const struct content *content = play->stage->content;
    EACH_POINTER (pool, &content->pools) {
        const double held = pool_held(play_world(play), actor, pool);
        const double max = actor->values[value_of_pool_max(content, pool)];
        require_of(play, actor, held >= 0 && held <= max, "%s is %g of %g", pool->is.id, held, max);
        require_of(play, actor, held > 0 || !pool->vital || actor->dead, "alive with no %s",
                   pool->is.id);
    }
    EACH_POINTER (currency, &content->currencies) {
        const int64_t held = actor->wallet[currency->is.index];
        require_of(play, actor, held >= 0 && held <= currency->max, "it has %" PRId64 " %s", held,
                   currency->is.id);
    }
}

static void check_values(const struct play *play, const struct actor *actor) {
    struct world *world = play_world(play);
    struct actor fresh = trial_begin(world, actor);
    values_mark_all_stale(world, &fresh);
    values_settle(world, &fresh);
    for (uint32_t i = 0; i < world->content->values.count; i++) {
        if (actor->values[i] == fresh.values[i]) continue;
        struct buffer name = {0};
        value_describe(&name, &world->content->values.at[i]);
        play_abort(play, memory_format("%s: %s is %.17g, but works out as %.17g", actor_name(actor),
                                       buffer_text(&name), actor->values[i], fresh.values[i]));
    }
    trial_end(&fresh);
}

static void check_timed(const struct play *play, const struct actor *actor) {
    const int64_t now_ms = play_world(play)->now_ms;
    const bool is_timed = actor->present && !actor->battle;
    EACH (effect, &actor->effects) {
        const char *id = effect->def->is.id;
        require_of(play, actor, effect->stacks >= 1 && effect->stacks <= effect->def->max_stacks,
                   "%s has %" PRId64 " stacks", id, effect->stacks);
        require_of(play, actor, !is_timed || effect->ends_ms > now_ms, "%s outlived its end", id);
        require_of(play, actor,
                   !actor->dead || actor->downed || effect->lender || effect->def->survives_death,
                   "%s outlived death", id);
    }
    EACH (cooldown, &actor->cooldowns)
        require_of(play, actor, !is_timed || cooldown->alarm.at_ms > now_ms,
                   "the cooldown of %s outlived its end", cooldown->ability->is.id);
    const bool is_active = actor->phase != PHASE_IDLE || actor->motion.arrival.set;
    require_of(play, actor, !is_active || (actor->present && !actor->dead),
               "it casts or moves while %s", actor->dead ? "dead" : "away");
}

static void check_quests(const struct play *play, const struct actor *actor) {
    EACH (quest, &actor->quests) {
        if (quest->status == QUEST_DONE) continue;
        bool is_met = true;
        for (uint32_t i = 0; i < quest->def->objectives.count; i++) {
            const struct objective_def *objective = &quest->def->objectives.at[i];
            const int64_t have =
                objective->collect ? bag_count(actor, objective->collect) : quest->progress[i];
            require_of(play, actor,
                       quest->progress[i] == (have < objective->count ? have : objective->count),
                       "%s is miscounted", objective->id);
            is_met &= have >= objective->count;
        }
        require_of(play, actor, is_met == (quest->status == QUEST_READY), "%s is wrongly %s",
                   quest->def->is.id, quest_status_names[quest->status]);
    }
}

void play_require_soundness(const struct play *play) {
    struct id_map owners = {0};
    uint32_t cursor = 0;
    for (struct actor *actor = NULL; (actor = id_map_next(&play_world(play)->actors, &cursor));) {
        check_items(play, actor, &owners);
        check_amounts(play, actor);
        check_values(play, actor);
        check_timed(play, actor);
        check_quests(play, actor);
        require_of(play, actor, skills_unspent(actor) >= 0, "it owes %" PRId64 " skill points",
                   -skills_unspent(actor));
    }
    id_map_free(&owners);
}
