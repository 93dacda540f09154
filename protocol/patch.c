#include "protocol/patch.h"

#include "game/combat/cooldowns.h"
#include "game/combat/effects.h"
#include "game/items/bag.h"
#include "game/quests/quests.h"
#include "game/stats/pools.h"
#include "game/stats/sources.h"

/* Every writer has this signature, and most need only a part of it. */
#define WRITER(function) \
    static void function(struct buffer *out, const struct patch *patch, \
                         __attribute__((unused)) const char *name, \
                         __attribute__((unused)) const struct change *change)

static void write_absent(struct buffer *out, const struct patch *patch, const char *name) {
    if (!patch->whole) write_null(out, name);
}

static bool touches(const struct change *change, uint32_t part) {
    return change->parts & (part | PARTS_NEW);
}

/* A member that this one no longer has. */
static void write_lost(struct buffer *out, const struct change *change, uint32_t part,
                       const char *name) {
    if ((change->parts & part) && !(change->parts & PARTS_NEW)) write_null(out, name);
}

WRITER(write_identity) {
    write_text(out, "name", actor_name(patch->actor));
    write_text(out, "def", patch->actor->def->is.id);
}

WRITER(write_zone) {
    write_text(out, name, patch->actor->zone->is.id);
}

WRITER(write_level) {
    write_integer(out, name, actor_level(patch->actor));
}

WRITER(write_pos) {
    write_point(out, name, patch->actor->pos);
}

WRITER(write_facing) {
    write_number(out, name, patch->actor->facing);
}

WRITER(write_motion) {
    const struct motion *motion = &patch->actor->motion;
    if (!motion->arrival.set) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_point(out, "to", motion->to);
    write_number(out, "speed", motion->speed);
    write_integer(out, "start", motion->start_ms);
    write_object_end(out);
}

WRITER(write_dead) {
    if (patch->actor->dead) write_bool(out, name, true);
    else write_absent(out, patch, name);
}

WRITER(write_phase) {
    if (patch->actor->phase != (change->kind == CHANGE_CASTING ? PHASE_WINDUP : PHASE_RECOVERY)) {
        write_absent(out, patch, name);
        return;
    }
    write_object(out, name);
    write_text(out, "ability", patch->actor->cast.ability->is.id);
    write_integer(out, "ends", patch->actor->phase_end.at_ms);
    write_object_end(out);
}

WRITER(write_xp) {
    write_integer(out, name, patch->actor->xp);
}

WRITER(write_xp_to_next) {
    write_integer(out, name, (int64_t)patch->actor->values[VALUE_XP_TO_NEXT]);
}

WRITER(write_attribute_points) {
    write_integer(out, name, patch->actor->attribute_points);
}

WRITER(write_stat) {
    const struct stat_def *stat = patch->world->content->stats.at[change->key];
    write_number(out, stat->is.id, patch->actor->values[value_of_stat(stat)]);
}

WRITER(write_pool) {
    const struct pool_def *pool = patch->world->content->pools.at[change->key];
    write_number(out, pool->is.id, pool_held(patch->world, patch->actor, pool));
}

WRITER(write_effect) {
    char text[NUMBER_TEXT_BYTES];
    const char *id = format_id(text, change->key);
    const struct effect *effect = effect_find(patch->actor, change->key);
    if (!effect) {
        write_absent(out, patch, id);
        return;
    }
    write_object(out, id);
    if (touches(change, 0)) write_text(out, "def", effect->def->is.id);
    if (touches(change, PARTS_EFFECT_STACKS)) write_integer(out, "stacks", effect->stacks);
    if (effect->ends_ms == FOREVER) write_lost(out, change, PARTS_EFFECT_ENDS, "ends");
    else if (touches(change, PARTS_EFFECT_ENDS)) write_integer(out, "ends", effect->ends_ms);
    write_object_end(out);
}

WRITER(write_tag) {
    const struct tag_def *tag = patch->world->content->tags.at[change->key];
    const uint32_t count = actor_count_exact_tag(patch->world, patch->actor, tag);
    if (count) write_integer(out, tag->is.id, count);
    else write_absent(out, patch, tag->is.id);
}

WRITER(write_equipment) {
    const char *slot = patch->world->content->slots.at[change->key]->is.id;
    const struct worn *worn = &patch->actor->equipment[change->key];
    if (!worn->def) {
        write_absent(out, patch, slot);
        return;
    }
    write_object(out, slot);
    write_id(out, "item", worn->item);
    write_text(out, "def", worn->def->is.id);
    write_object_end(out);
}

WRITER(write_ability) {
    const struct ability_def *ability = patch->world->content->abilities.at[change->key];
    if (actor_has_ability(patch->world, patch->actor, ability))
        write_bool(out, ability->is.id, true);
    else write_absent(out, patch, ability->is.id);
}

WRITER(write_cooldown) {
    const struct ability_def *ability = patch->world->content->abilities.at[change->key];
    const struct cooldown *cooldown = cooldown_find(patch->actor, ability);
    if (cooldown) write_integer(out, ability->is.id, cooldown->alarm.at_ms);
    else write_absent(out, patch, ability->is.id);
}

WRITER(write_item) {
    char text[NUMBER_TEXT_BYTES];
    const char *id = format_id(text, change->key);
    const struct item *item = item_find(patch->actor, change->key);
    if (!item) {
        write_absent(out, patch, id);
        return;
    }
    write_object(out, id);
    if (touches(change, 0)) write_text(out, "def", item->def->is.id);
    if (touches(change, PARTS_ITEM_COUNT)) write_integer(out, "count", item->count);
    if (touches(change, PARTS_ITEM_PLACE)) write_text(out, "place", place_names[item->place]);
    if (item->place != PLACE_EQUIPPED) write_lost(out, change, PARTS_ITEM_SLOT, "slot");
    else if (touches(change, PARTS_ITEM_SLOT))
        write_text(out, "slot", patch->world->content->slots.at[item->position]->is.id);
    if (item->place != PLACE_BAG) write_lost(out, change, PARTS_ITEM_CELL, "cell");
    else if (touches(change, PARTS_ITEM_CELL)) write_integer(out, "cell", item->position);
    write_object_end(out);
}

WRITER(write_currency) {
    write_integer(out, patch->world->content->currencies.at[change->key]->is.id,
                  patch->actor->wallet[change->key]);
}

WRITER(write_quest) {
    const struct quest_def *def = patch->world->content->quests.at[change->key];
    const struct quest *quest = quest_find(patch->actor, def);
    if (!quest) {
        write_absent(out, patch, def->is.id);
        return;
    }
    write_object(out, def->is.id);
    if (touches(change, PARTS_QUEST_STATUS))
        write_text(out, "status", quest_status_names[quest->status]);
    if (touches(change, ~(uint32_t)PARTS_QUEST_STATUS)) {
        write_object(out, "progress");
        for (uint32_t i = 0; i < def->objectives.count; i++) {
            if (touches(change, PARTS_OBJECTIVE(i)))
                write_integer(out, def->objectives.at[i].id, quest->progress[i]);
        }
        write_object_end(out);
    }
    write_object_end(out);
}

const struct state_spec state_specs[CHANGE_LEFT] = {
    [CHANGE_IDENTITY] = {"name", NULL, VISIBLE_PUBLIC,
                         "Its name. Beside it, `def` is its definition or class.", write_identity},
    [CHANGE_ZONE] = {"zone", NULL, VISIBLE_PUBLIC, "The zone that it is in.", write_zone},
    [CHANGE_LEVEL] = {"level", NULL, VISIBLE_PUBLIC, "From 1.", write_level},
    [CHANGE_POS] = {"pos", NULL, VISIBLE_PUBLIC,
                    "`[x, y]`. While it moves, where the motion started.", write_pos},
    [CHANGE_FACING] = {"facing", NULL, VISIBLE_PUBLIC,
                       "Radians from the x axis towards the y axis.", write_facing},
    [CHANGE_MOTION] = {"motion", NULL, VISIBLE_PUBLIC,
                       "While it moves: `to`, `speed`, `start`. At time t it has gone `speed * (t "
                       "- start) / 1000` from `pos` towards `to`.",
                       write_motion},
    [CHANGE_DEAD] = {"dead", NULL, VISIBLE_PUBLIC, "True, or absent.", write_dead},
    [CHANGE_CASTING] = {"casting", NULL, VISIBLE_PUBLIC, "During a wind-up: `ability`, `ends`.",
                        write_phase},
    [CHANGE_RECOVERY] = {"recovery", NULL, VISIBLE_PUBLIC, "During a recovery: `ability`, `ends`.",
                         write_phase},
    [CHANGE_XP] = {"xp", NULL, VISIBLE_OWNER, "Experience into this level.", write_xp},
    [CHANGE_XP_TO_NEXT] = {"xp_to_next", NULL, VISIBLE_OWNER,
                           "What this level costs in all; 0 at the highest.", write_xp_to_next},
    [CHANGE_ATTRIBUTE_POINTS] = {"attribute_points", NULL, VISIBLE_OWNER, "Unspent.",
                                 write_attribute_points},
    [CHANGE_STAT] = {"stats", "STAT", VISIBLE_PUBLIC,
                     "A number, for those whom the stat's `visible` allows.", write_stat},
    [CHANGE_POOL] = {"pools", "POOL", VISIBLE_PUBLIC,
                     "A number, for those whom the pool's `visible` allows.", write_pool},
    [CHANGE_EFFECT] = {"effects", "INSTANCE", VISIBLE_PUBLIC,
                       "`def`, `stacks` and, unless it is endless, `ends`; by the effect's "
                       "`visible`. Instance ids are unique within one actor.",
                       write_effect},
    [CHANGE_TAG] = {"tags", "TAG", VISIBLE_PUBLIC,
                    "How many sources grant it; by the tag's `visible`.", write_tag},
    [CHANGE_EQUIPMENT] = {"equipment", "SLOT", VISIBLE_PUBLIC, "`item`, `def`.", write_equipment},
    [CHANGE_ABILITY] = {"abilities", "ABILITY", VISIBLE_OWNER, "True.", write_ability},
    [CHANGE_COOLDOWN] = {"cooldowns", "ABILITY", VISIBLE_OWNER, "When it ends. It is removed then.",
                         write_cooldown},
    [CHANGE_ITEM] = {"items", "ID", VISIBLE_OWNER,
                     "`def`, `count`, `place` (`bag`, `equipped` or `overflow`), `cell` (in the "
                     "bag, from 0), `slot` (when equipped).",
                     write_item},
    [CHANGE_CURRENCY] = {"wallet", "CURRENCY", VISIBLE_OWNER, "A whole number.", write_currency},
    [CHANGE_QUEST] = {"quests", "QUEST", VISIBLE_OWNER,
                      "`status` (`active`, `ready` or `done`), `progress.OBJECTIVE`.", write_quest},
};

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

static void list_holdings(struct patch *patch) {
    const struct actor *actor = patch->actor;
    EACH (cooldown, &actor->cooldowns)
        list(patch, CHANGE_COOLDOWN, VISIBLE_OWNER, cooldown->ability->is.index);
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
    EACH_POINTER (slot, &content->slots)
        list(patch, CHANGE_EQUIPMENT, VISIBLE_PUBLIC, slot->is.index);
    for (struct grant_source source = {0}; sources_next(patch->world, patch->actor, &source);) {
        EACH_POINTER (tag, &source.grants->tags)
            list(patch, CHANGE_TAG, tag->visible, tag->is.index);
        EACH_POINTER (ability, &source.grants->abilities)
            list(patch, CHANGE_ABILITY, VISIBLE_OWNER, ability->is.index);
    }
    if (patch->audience >= VISIBLE_OWNER) list_holdings(patch);
    changes_sort_and_merge(patch->touched);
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
        if (!is_touched && !(patch->whole && spec->widest <= patch->audience)) continue;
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

void event_write(struct buffer *out, const struct event *event) {
    write_object(out, NULL);
    write_text(out, "ev", event_specs[event->kind].name);
    EACH_FIELD (field, event_specs[event->kind].fields) {
        const void *value = (const char *)event + field->offset;
        const struct optional_point *point = value;
        if (field->type == FIELD_NUMBER) write_number(out, field->name, *(const double *)value);
        else if (field->type == FIELD_ID && *(const actor_id *)value)
            write_id(out, field->name, *(const actor_id *)value);
        else if (field->type == FIELD_TEXT && *(const char *const *)value)
            write_text(out, field->name, *(const char *const *)value);
        else if (field->type == FIELD_POINT && point->given)
            write_point(out, field->name, point->at);
    }
    write_object_end(out);
}
