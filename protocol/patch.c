#include "protocol/patch.h"

#include "game/logic/variables.h"
#include "game/stats/sources.h"

void patch_of_changes(struct patch *patch, const struct change *changes, uint32_t count) {
    patch->whole = false;
    patch->touched->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (changes[i].visible <= patch->audience) array_push(patch->touched, changes[i]);
    }
    changes_sort_and_merge(patch->touched);
}

static void list(struct patch *patch, enum change_kind kind, enum visibility visible,
                 uint64_t key) {
    if (visible <= patch->audience)
        array_push(patch->touched,
                   (struct change){.kind = (uint8_t)kind, .key = key, .parts = PARTS_NEW});
}

static void list_ability(struct patch *patch, const struct ability_def *ability) {
    list(patch, CHANGE_ABILITY, VISIBLE_OWNER, ability->is.index);
    if (ability->max_rank > 1) list(patch, CHANGE_RANK, VISIBLE_OWNER, ability->is.index);
}

static void list_holdings(struct patch *patch) {
    const struct actor *actor = patch->actor;
    EACH (cooldown, &actor->cooldowns) {
        list(patch, CHANGE_COOLDOWN, VISIBLE_OWNER, cooldown->ability->is.index);
        if (cooldown->ability->charges)
            list(patch, CHANGE_CHARGES, VISIBLE_OWNER, cooldown->ability->is.index);
    }
    EACH (cooldown, &actor->shared_cooldowns)
        list(patch, CHANGE_SHARED_COOLDOWN, VISIBLE_OWNER, cooldown->def->is.index);
    EACH (learned, &actor->learned) list_ability(patch, learned->ability);
    EACH (skill, &actor->skills) list(patch, CHANGE_SKILL, VISIBLE_OWNER, skill->def->is.index);
    if (!actor_is_character(actor)) return;
    EACH (mastery, &actor->masteries)
        list(patch, CHANGE_ASPECT, VISIBLE_OWNER, mastery->def->is.index);
    for (uint32_t i = 0; i < patch->world->content->unlocks.count; i++)
        list(patch, CHANGE_UNLOCK, VISIBLE_OWNER, i);
    for (uint32_t i = 0; i < patch->world->content->achievements.count; i++)
        list(patch, CHANGE_ACHIEVEMENT, VISIBLE_OWNER, i);
    for (enum change_kind kind = CHANGE_ROSTER; kind <= CHANGE_CHALLENGES; kind++)
        list(patch, kind, VISIBLE_OWNER, 0);
    EACH (item, &actor->estate->stash) list(patch, CHANGE_ITEM, VISIBLE_OWNER, item->id);
    list(patch, CHANGE_TRADE, VISIBLE_OWNER, 0);
    list(patch, CHANGE_TRADE_ASKERS, VISIBLE_OWNER, 0);
    list(patch, CHANGE_DOORS, VISIBLE_OWNER, 0);
    list(patch, CHANGE_DIALOGUE, VISIBLE_OWNER, 0);
    list(patch, CHANGE_BLOCKED, VISIBLE_OWNER, 0);
    list(patch, CHANGE_PARTY, VISIBLE_OWNER, 0);
    list(patch, CHANGE_INVITATIONS, VISIBLE_OWNER, 0);
    EACH (item, &actor->items) list(patch, CHANGE_ITEM, VISIBLE_OWNER, item->id);
    EACH_POINTER (currency, &patch->world->content->currencies)
        list(patch, CHANGE_CURRENCY, VISIBLE_OWNER, currency->is.index);
    EACH (quest, &actor->quests) list(patch, CHANGE_QUEST, VISIBLE_OWNER, quest->def->is.index);
}

void patch_of_everything(struct patch *patch) {
    const struct content *content = patch->world->content;
    patch->whole = true;
    patch->touched->count = 0;
    for (enum change_kind kind = 0; !state_specs[kind].key; kind++)
        list(patch, kind, state_specs[kind].widest, 0);
    EACH_POINTER (stat, &content->stats) list(patch, CHANGE_STAT, stat->visible, stat->is.index);
    EACH_POINTER (pool, &content->pools) list(patch, CHANGE_POOL, pool->visible, pool->is.index);
    EACH (effect, &patch->actor->effects)
        list(patch, CHANGE_EFFECT, effect->def->visible, effect->serial);
    EACH (state, &patch->actor->states)
        list(patch, CHANGE_STATE, state->graph->visible, state->graph->is.index);
    EACH_POINTER (variable, &content->variables)
        list(patch, variable_change_kind(variable), variable_audience(variable),
             variable->is.index);
    EACH_POINTER (slot, &content->slots)
        list(patch, CHANGE_EQUIPMENT, VISIBLE_PUBLIC, slot->is.index);
    for (struct grant_source source = {0}; sources_next(patch->world, patch->actor, &source);) {
        EACH_POINTER (tag, &source.grants->tags)
            list(patch, CHANGE_TAG, tag->visible, tag->is.index);
        EACH_POINTER (ability, &source.grants->abilities) list_ability(patch, ability);
    }
    if (patch->audience >= VISIBLE_OWNER) list_holdings(patch);
    changes_sort_and_merge(patch->touched);
}

/* So that a game's clients are not sent maps for systems that it does not use. */
static bool is_in_use(const struct content *content, enum change_kind kind) {
    switch (kind) {
    case CHANGE_STATE: return content->graphs.count;
    case CHANGE_VARIABLE:
    case CHANGE_SHARED_VARIABLE: return content->variables.count;
    case CHANGE_SHARED_COOLDOWN: return content->cooldowns.count;
    case CHANGE_CHARGES: return content->has_charges;
    case CHANGE_SKILL: return content->skills.count;
    case CHANGE_ASPECT: return content->has_aspects;
    case CHANGE_UNLOCK: return content->unlocks.count;
    case CHANGE_ACHIEVEMENT: return content->achievements.count;
    case CHANGE_RANK: return content->has_ranks;
    default: return true;
    }
}

/* A whole state has each of its maps, even empty ones: a patch that empties a map leaves it behind
 * in the client's copy, and the two must be equal. */
static void write_kinds(struct buffer *out, const struct patch *patch, enum change_kind first,
                        enum change_kind end) {
    const struct changes *touched = patch->touched;
    uint32_t next = 0;
    while (next < touched->count && touched->at[next].kind < first) next++;
    for (enum change_kind kind = first; kind < end && (patch->whole || next < touched->count);
         kind++) {
        const struct state_spec *spec = &state_specs[kind];
        const bool is_touched = next < touched->count && touched->at[next].kind == kind;
        if (!is_touched && !(patch->whole && spec->widest <= patch->audience &&
                             is_in_use(patch->world->content, kind)))
            continue;
        if (spec->key) write_object(out, spec->name);
        for (; next < touched->count && touched->at[next].kind == kind; next++)
            spec->write(out, patch, spec->name, &touched->at[next]);
        if (spec->key) write_object_end(out);
    }
}

void patch_write_actor(struct buffer *out, const struct patch *patch) {
    if (!patch->touched->count || patch->touched->at[0].kind >= CHANGE_ITEM) return;
    char id[NUMBER_TEXT_BYTES];
    write_object(out, format_id(id, patch->actor->id));
    write_kinds(out, patch, 0, CHANGE_ITEM);
    write_object_end(out);
}

void patch_write_holdings(struct buffer *out, const struct patch *patch) {
    write_kinds(out, patch, CHANGE_ITEM, CHANGE_LEFT);
}

void patch_write_all_of(struct buffer *out, const struct world *world, const struct actor *actor) {
    struct changes touched = {0};
    struct patch patch = {world, actor, VISIBLE_SERVER, .touched = &touched};
    patch_of_everything(&patch);
    write_object(out, "actors");
    patch_write_actor(out, &patch);
    write_object_end(out);
    if (actor_is_character(actor)) patch_write_holdings(out, &patch);
    array_free(&touched);
}
