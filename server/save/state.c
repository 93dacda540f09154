/* The `state` column of a character's row. */
#include <inttypes.h>

#include "base/json_reader.h"
#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/battle/clock.h"
#include "game/battle/memento.h"
#include "game/combat/effects.h"
#include "game/logic/hooks.h"
#include "game/party/chat.h"
#include "game/party/party.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/world/movement.h"
#include "save/character.h"
#include "save/progress.h"

void write_dormant_members(struct buffer *out, const json_t *section) {
    const char *id = NULL;
    const json_t *value = NULL;
    EACH_MEMBER (section, id, value) {
        write_text(out, NULL, id);
        buffer_add_char(out, ':');
        write_canonical(out, NULL, value);
    }
}

struct section {
    size_t before, inside;
};

static struct section open_section(struct buffer *out, const struct character *character,
                                   const char *name) {
    struct section section = {.before = out->length};
    write_object(out, name);
    section.inside = out->length;
    if (character->dormant) write_dormant_members(out, json_object_get(character->dormant, name));
    return section;
}

/* Leaves an empty one out, to keep the row small. */
static void close_section(struct buffer *out, struct section section) {
    if (out->length == section.inside) out->length = section.before;
    else write_object_end(out);
}

static void write_capture(struct buffer *out, const struct content *content,
                          const struct capture *capture) {
    struct buffer name = {0};
    write_object(out, "captured");
    for (uint32_t i = 0; i < content->captured.count; i++) {
        name.length = 0;
        value_describe(&name, &content->values.at[content->captured.at[i]]);
        if (!isnan(capture->values[i])) write_number(out, buffer_text(&name), capture->values[i]);
    }
    write_object_end(out);
    buffer_free(&name);
}

/* Newest first. */
static void write_chain(struct buffer *out, const struct chain *chain) {
    write_array(out, "chain");
    for (; chain; chain = chain->earlier) {
        write_object(out, NULL);
        write_text(out, "hook", chain->hook->key);
        write_integer(out, "holder", (int64_t)chain->holder);
        write_object_end(out);
    }
    write_array_end(out);
}

void state_write_effect(struct buffer *out, const struct content *content,
                        const struct effect *effect, int64_t now_ms) {
    write_text(out, "def", effect->def->is.id);
    write_integer(out, "caster", (int64_t)effect->caster);
    write_integer(out, "stacks", effect->stacks);
    if (effect->renewed) write_integer(out, "renewed", (int64_t)effect->renewed);
    if (effect->ends_ms != FOREVER) write_integer(out, "left", effect->ends_ms - now_ms);
    if (effect->period_ms > 0) {
        write_number(out, "period", effect->period_ms);
        write_integer(out, "age", now_ms - effect->rhythm_ms);
        write_integer(out, "ticks", effect->ticks);
    }
    if (effect->amount != 0) write_number(out, "amount", effect->amount);
    if (effect->absorb > 0) write_number(out, "absorb", effect->absorb);
    if (effect->capture) write_capture(out, content, effect->capture);
    if (effect->chain) write_chain(out, effect->chain);
}

static void write_effect(struct buffer *out, const struct content *content,
                         const struct effect *effect, int64_t now_ms) {
    char serial[NUMBER_TEXT_BYTES];
    write_object(out, format_id(serial, effect->serial));
    state_write_effect(out, content, effect, now_ms);
    write_object_end(out);
}

void state_write_seat(struct buffer *out, struct seat seat) {
    if (!seat.party) return;
    write_object(out, "seat");
    write_integer(out, "party", (int64_t)seat.party);
    write_integer(out, "order", seat.order);
    write_integer(out, "lead", seat.lead);
    write_object_end(out);
}

/* What would end with its leaving, if it were not bound for another node. */
static void write_transit(struct buffer *out, const struct actor *actor) {
    write_bool(out, "transit", true);
    state_write_seat(out, actor->seat);
    write_array(out, "invitations");
    EACH (host, &actor->invitations) write_integer(out, NULL, (int64_t)*host);
    write_array_end(out);
}

static void write_numbers(struct buffer *out, const struct world *world,
                          const struct character *character) {
    const struct actor *actor = character->actor;
    struct section section = open_section(out, character, "allocated");
    EACH_POINTER (stat, &world->content->stats) {
        if (actor->allocated[stat->is.index])
            write_integer(out, stat->is.id, actor->allocated[stat->is.index]);
    }
    close_section(out, section);
    section = open_section(out, character, "learned");
    EACH (learned, &actor->learned) write_integer(out, learned->ability->is.id, learned->rank);
    close_section(out, section);
    section = open_section(out, character, "pools");
    EACH_POINTER (pool, &world->content->pools)
        write_number(out, pool->is.id,
                     pool_held(world, actor, pool) + actor->surplus[pool->is.index]);
    close_section(out, section);
    section = open_section(out, character, "regeneration");
    EACH_POINTER (pool, &world->content->pools) {
        const struct alarm *alarm = &actor->regeneration[pool->is.index];
        if (alarm->set) write_integer(out, pool->is.id, alarm->at_ms - actor_now_ms(world, actor));
    }
    close_section(out, section);
}

/* Only the time left, unless more than one charge is spent. */
static void write_cooldown(struct buffer *out, const struct cooldown *cooldown, int64_t now_ms) {
    const char *id = cooldown->ability->is.id;
    if (cooldown->spent == 1) {
        write_integer(out, id, cooldown->alarm.at_ms - now_ms);
        return;
    }
    write_object(out, id);
    write_integer(out, "left", cooldown->alarm.at_ms - now_ms);
    write_integer(out, "spent", cooldown->spent);
    write_integer(out, "each", cooldown->recharge_ms);
    write_object_end(out);
}

static void write_timed(struct buffer *out, const struct world *world,
                        const struct character *character) {
    const struct actor *actor = character->actor;
    const int64_t now_ms = actor_now_ms(world, actor);
    struct section section = open_section(out, character, "effects");
    EACH (effect, &actor->effects) {
        if (!effect->lender) write_effect(out, world->content, effect, now_ms);
    }
    close_section(out, section);
    section = open_section(out, character, "cooldowns");
    EACH (cooldown, &actor->cooldowns) write_cooldown(out, cooldown, now_ms);
    close_section(out, section);
    section = open_section(out, character, "shared_cooldowns");
    EACH (cooldown, &actor->shared_cooldowns)
        write_integer(out, cooldown->def->is.id, cooldown->alarm.at_ms - now_ms);
    close_section(out, section);
    section = open_section(out, character, "hooks");
    EACH (timer, &actor->hook_timers)
        write_integer(out, timer->hook->key, timer->alarm.at_ms - now_ms);
    close_section(out, section);
    section = open_section(out, character, "diminished");
    EACH (diminished, &actor->diminished) {
        if (diminished->resets_ms <= now_ms) continue;
        write_object(out, diminished->category->is.id);
        write_integer(out, "applications", diminished->applications);
        write_integer(out, "left", diminished->resets_ms - now_ms);
        write_object_end(out);
    }
    close_section(out, section);
}

static void write_members(struct buffer *out, const struct world *world,
                          const struct character *character) {
    const struct actor *actor = character->actor;
    write_text(out, "zone", actor->zone->def->is.id);
    write_point(out, "pos", actor_position(world, actor));
    write_number(out, "facing", actor->facing);
    write_integer(out, "points", actor->attribute_points);
    write_integer(out, "serial", (int64_t)actor->last_serial);
    if (actor->dead)
        write_integer(out, "respawn", actor->respawn.at_ms - actor_now_ms(world, actor));
    if (actor->downed) write_bool(out, "downed", true);
    if (actor->downed) write_integer(out, "downed_by", (int64_t)actor->downed_by);
    if (actor->z != 0) write_number(out, "z", actor->z);
    if (actor->is_in_transit) write_transit(out, actor);
    if (actor->host && actor->zone->def->instanced)
        write_integer(out, "host", (int64_t)actor->host);
    if (actor->partings) write_integer(out, "partings", actor->partings);
    if (actor->muted_ms) write_integer(out, "muted", actor->muted_ms);
    if (actor->chat_due_ms > world_wall_ms(world))
        write_integer(out, "chat_due", actor->chat_due_ms);
    if (actor->blocked.count) {
        write_array(out, "blocked");
        EACH (id, &actor->blocked) write_integer(out, NULL, (int64_t)*id);
        write_array_end(out);
    }
    write_numbers(out, world, character);
    write_timed(out, world, character);
    skills_write(out, character);
}

void state_write_members(struct buffer *out, const struct world *world,
                         const struct character *character) {
    if (!character->actor->battle) {
        write_members(out, world, character);
        return;
    }
    struct actor before = actor_as_before_battle(world, character->actor);
    write_members(out, world, &(struct character){&before, .dormant = character->dormant});
}

void state_write(struct buffer *out, const struct world *world, const struct character *character) {
    write_object(out, NULL);
    state_write_members(out, world, character);
    if (character->seniority) write_integer(out, "seniority", character->seniority);
    progress_write(out, world, character);
    write_object_end(out);
}

/* Reading keeps every number in range, whatever was done to the file. */

static int64_t whole_within(const json_t *value, int64_t low, int64_t high) {
    return (int64_t)number_clamp(json_number_value(value), (double)low, (double)high);
}

static int64_t count_at(const json_t *object, const char *key) {
    return whole_within(json_object_get(object, key), 0, WHOLE_MAX);
}

/* Below 0 if it fell due in a turn that was left unfinished. */
static int64_t time_left(const json_t *left) {
    return whole_within(left, -DURATION_MAX_MS, DURATION_MAX_MS);
}

static int64_t time_after(const struct actor *actor, const json_t *left) {
    return actor->paused_ms + time_left(left);
}

static double read_captured(const json_t *saved, const struct value_def *value) {
    struct buffer name = {0};
    value_describe(&name, value);
    const json_t *number = json_object_get(saved, buffer_text(&name));
    const struct definition *of = value->of;
    for (uint32_t i = 0; !number && of && i < of->renamed_from.count; i++) {
        name.length = 0;
        value_describe(
            &name, &(struct value_def){.kind = value->kind,
                                       .of = &(struct definition){.id = of->renamed_from.at[i]}});
        number = json_object_get(saved, buffer_text(&name));
    }
    buffer_free(&name);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

/* A hook has no id, so one that has moved or gone is left out. */
static struct chain *read_chain(const struct content *content, const json_t *saved) {
    struct chain *chain = NULL;
    for (size_t i = (size_t)whole_min((int64_t)json_array_size(saved), CHAIN_LENGTH_MAX); i--;) {
        const json_t *entry = json_array_get(saved, i);
        const char *key = text_at(entry, "hook");
        const struct chain link = {1, chain ? chain->length + 1 : 1,
                                   key ? name_map_get(&content->hooks_by_key, key) : NULL,
                                   (actor_id)count_at(entry, "holder"), chain};
        if (link.hook) chain = memory_copy(&link, sizeof link);
    }
    return chain;
}

struct effect state_read_effect(const struct content *content, const struct effect_def *def,
                                const json_t *saved, int64_t now_ms) {
    const json_t *left = json_object_get(saved, "left");
    const json_t *period = json_object_get(saved, "period");
    const json_t *captured = json_object_get(saved, "captured");
    struct effect effect = {
        .renewed = (uint64_t)count_at(saved, "renewed"),
        .def = def,
        .amount = json_number_value(json_object_get(saved, "amount")),
        .absorb =
            def->absorb.amount ? fmax(0, json_number_value(json_object_get(saved, "absorb"))) : 0,
        .caster = (actor_id)count_at(saved, "caster"),
        .stacks = whole_within(json_object_get(saved, "stacks"), 1,
                               def->stacking == STACKING_INTENSITY ? def->max_stacks : 1),
        .ends_ms = left ? now_ms + time_left(left) : FOREVER,
        .rhythm_ms = now_ms - count_at(saved, "age"),
        .period_ms =
            period ? number_clamp(json_number_value(period), 1, (double)DURATION_MAX_MS) : 0,
        .capture = captured && content->captured.count ? capture_new(content) : NULL,
        .chain = read_chain(content, json_object_get(saved, "chain")),
    };
    /* Ticks can be owed for the very moment of saving, and for a turn that was left unfinished. */
    const double age_ms = (double)count_at(saved, "age");
    const int64_t fallen = period ? number_to_count(age_ms / effect.period_ms) : 0;
    const int64_t paid = period ? number_to_count((age_ms - TURN_MS) / effect.period_ms) : 0;
    effect.ticks = whole_min(whole_max(count_at(saved, "ticks"), paid - 1), fallen + 1);
    for (uint32_t i = 0; effect.capture && i < content->captured.count; i++)
        effect.capture->values[i] =
            read_captured(captured, &content->values.at[content->captured.at[i]]);
    return effect;
}

static void read_effect(const struct content *content, struct actor *actor,
                        const struct effect_def *def, uint64_t serial, const json_t *saved) {
    struct effect effect = state_read_effect(content, def, saved, actor->paused_ms);
    effect.serial = serial;
    uint32_t at = actor->effects.count;
    while (at && actor->effects.at[at - 1].serial > serial) at--;
    array_insert(&actor->effects, at, effect);
    if (serial > actor->last_serial) actor->last_serial = serial;
}

static void read_effects(const struct content *content, struct character *character,
                         const json_t *state) {
    const char *id = NULL;
    const json_t *saved = NULL;
    EACH_MEMBER (json_object_get(state, "effects"), id, saved) {
        const char *name = text_at(saved, "def");
        const struct effect_def *def = name ? content_find_saved(content, KIND_EFFECT, name) : NULL;
        uint64_t serial = 0;
        const bool fits =
            def && text_to_unsigned(id, &serial) && !effect_find(character->actor, serial);
        if (fits) read_effect(content, character->actor, def, serial, saved);
        else character_keep_dormant(character, "effects", id, saved);
    }
}

typedef void read_entry(struct world *world, struct actor *actor, const void *def,
                        const json_t *saved);

static void read_allocated(struct world *world, struct actor *actor, const void *def,
                           const json_t *saved) {
    (void)world;
    actor->allocated[((const struct definition *)def)->index] += whole_within(saved, 0, WHOLE_MAX);
}

static void read_pool(struct world *world, struct actor *actor, const void *def,
                      const json_t *saved) {
    actor->values[value_of_pool(world->content, def)] = fmax(0, json_number_value(saved));
}

static void read_regeneration(struct world *world, struct actor *actor, const void *def,
                              const json_t *saved) {
    const uint32_t index = ((const struct definition *)def)->index;
    alarm_set(world, actor, &actor->regeneration[index], time_after(actor, saved),
              ALARM_REGENERATION, index);
}

static void read_cooldown(struct world *world, struct actor *actor, const void *def,
                          const json_t *saved) {
    const int64_t left_ms =
        time_left(json_is_object(saved) ? json_object_get(saved, "left") : saved);
    cooldown_set(
        world, actor,
        (struct cooldown){def, whole_within(json_object_get(saved, "spent"), 1, CHARGES_MAX),
                          whole_within(json_object_get(saved, "each"), 1, DURATION_MAX_MS)},
        left_ms);
}

static void read_shared_cooldown(struct world *world, struct actor *actor, const void *def,
                                 const json_t *saved) {
    shared_cooldown_set(world, actor, def, time_left(saved));
}

static void read_learned(struct world *world, struct actor *actor, const void *def,
                         const json_t *saved) {
    (void)world;
    if (!known_learned_rank(actor, def))
        array_push(&actor->learned, (struct known_ability){def, whole_within(saved, 1, RANK_MAX)});
}

static void read_diminished(struct world *world, struct actor *actor, const void *def,
                            const json_t *saved) {
    (void)world;
    uint32_t at = actor->diminished.count;
    while (at && actor->diminished.at[at - 1].category->is.index >
                     ((const struct definition *)def)->index)
        at--;
    array_insert(&actor->diminished, at,
                 (struct diminished){def, count_at(saved, "applications"),
                                     time_after(actor, json_object_get(saved, "left"))});
}

static const struct {
    const char *name;
    enum kind kind;
    read_entry *read;
} keyed_sections[] = {
    {"allocated", KIND_STAT, read_allocated},
    {"pools", KIND_POOL, read_pool},
    {"regeneration", KIND_POOL, read_regeneration},
    {"cooldowns", KIND_ABILITY, read_cooldown},
    {"diminished", KIND_DIMINISHING, read_diminished},
    {"shared_cooldowns", KIND_COOLDOWN, read_shared_cooldown},
    {"learned", KIND_ABILITY, read_learned},
};

/* A hook has no id, so the timer of one that has moved or gone is dropped. */
static void read_hook_timers(struct world *world, struct actor *actor, const json_t *state) {
    const char *key = NULL;
    const json_t *left = NULL;
    EACH_MEMBER (json_object_get(state, "hooks"), key, left) {
        const struct hook *hook = name_map_get(&world->content->hooks_by_key, key);
        if (hook) hooks_set_timer(world, actor, hook, time_after(actor, left));
    }
}

struct seat state_read_seat(const json_t *object) {
    const json_t *seat = json_object_get(object, "seat");
    return (struct seat){(uint64_t)count_at(seat, "party"), count_at(seat, "order"),
                         count_at(seat, "lead")};
}

static void read_transit(struct actor *actor, const json_t *state) {
    const json_t *invitations = json_object_get(state, "invitations");
    actor->is_in_transit = json_is_true(json_object_get(state, "transit"));
    if (!actor->is_in_transit) return;
    actor->seat = state_read_seat(state);
    for (size_t i = 0; i < json_array_size(invitations) && i < INVITATIONS_MAX; i++)
        array_push(&actor->invitations,
                   (actor_id)whole_within(json_array_get(invitations, i), 0, WHOLE_MAX));
}

static void read_place(const struct world *world, struct actor *actor, const json_t *state) {
    const struct content *content = world->content;
    const char *id = text_at(state, "zone");
    const struct zone_def *zone = id ? content_find_saved(content, KIND_ZONE, id) : NULL;
    if (zone && read_point(json_object_get(state, "pos"), &actor->pos))
        actor->zone = world_zone(world, zone);
    else
        log_warning("character %" PRIu64
                    " was in the zone '%s', which the game no longer defines; it goes to the start",
                    actor->id, id ? id : "");
    actor->facing = json_number_value(json_object_get(state, "facing"));
    read_transit(actor, state);
    actor->host = (uint64_t)count_at(state, "host");
    actor->partings = count_at(state, "partings");
}

int64_t state_read_seniority(const json_t *state) {
    return count_at(state, "seniority");
}

void state_read(struct world *world, struct character *character, const json_t *state) {
    struct actor *actor = character->actor;
    character->seniority = state_read_seniority(state);
    read_place(world, actor, state);
    read_hook_timers(world, actor, state);
    actor->attribute_points = count_at(state, "points");
    actor->z = json_number_value(json_object_get(state, "z"));
    actor->muted_ms = count_at(state, "muted");
    actor->chat_due_ms = count_at(state, "chat_due");
    const json_t *blocked = json_object_get(state, "blocked");
    for (size_t i = 0; i < json_array_size(blocked) && i < BLOCKED_MAX; i++)
        array_push(&actor->blocked,
                   (actor_id)whole_within(json_array_get(blocked, i), 0, WHOLE_MAX));
    actor->last_serial = (uint64_t)count_at(state, "serial");
    const json_t *respawn = json_object_get(state, "respawn");
    actor->dead = respawn != NULL;
    actor->downed = actor->dead && json_is_true(json_object_get(state, "downed"));
    actor->downed_by = (actor_id)count_at(state, "downed_by");
    if (respawn)
        alarm_set(world, actor, &actor->respawn, time_after(actor, respawn), ALARM_RESPAWN, 0);
    read_effects(world->content, character, state);
    skills_read(world->content, actor, state);
    for (size_t i = 0; i < COUNT_OF(keyed_sections); i++) {
        const char *id = NULL;
        const json_t *saved = NULL;
        EACH_MEMBER (json_object_get(state, keyed_sections[i].name), id, saved) {
            const void *def = content_find_saved(world->content, keyed_sections[i].kind, id);
            if (def) keyed_sections[i].read(world, actor, def, saved);
            else character_keep_dormant(character, keyed_sections[i].name, id, saved);
        }
    }
}
