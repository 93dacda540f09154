#include "game/battle/memento.h"

#include "game/abilities/known.h"
#include "game/battle/clock.h"
#include "game/combat/death.h"
#include "game/combat/effects.h"
#include "game/logic/variables.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"
#include "game/world/movement.h"

#define COPY_ARRAY(to, from) \
    do { \
        (to)->count = 0; \
        EACH (each, from) array_push(to, *each); \
    } while (0)

static struct effect hold(const struct effect *effect) {
    capture_hold(effect->capture);
    chain_hold(effect->chain);
    return *effect;
}

struct memento *memento_take(const struct world *world, const struct actor *actor) {
    const struct content *content = world->content;
    struct memento *memento = memory_new(1, sizeof *memento);
    *memento = (struct memento){
        .of = actor->id,
        .clock_ms = actor->paused_ms,
        .zone = actor->zone->def,
        .pos = actor_position(world, actor),
        .facing = actor->facing,
        .z = actor->z,
        .dead = actor->dead,
        .downed = actor->downed,
        .respawn = actor->respawn,
        .values = memory_copy(actor->values, content->values.count * sizeof *actor->values),
        .variables = memory_new(content->variables.count, sizeof *memento->variables),
        .regeneration =
            memory_copy(actor->regeneration, content->pools.count * sizeof *actor->regeneration)};
    EACH_POINTER (def, &content->variables)
        memento->variables[def->is.index] = variable_get(world, actor, def);
    EACH (effect, &actor->effects) {
        if (!effect->lender) array_push(&memento->effects, hold(effect));
    }
    COPY_ARRAY(&memento->diminished, &actor->diminished);
    COPY_ARRAY(&memento->cooldowns, &actor->cooldowns);
    COPY_ARRAY(&memento->shared_cooldowns, &actor->shared_cooldowns);
    COPY_ARRAY(&memento->hook_timers, &actor->hook_timers);
    COPY_ARRAY(&memento->past_casts, &actor->past_casts);
    COPY_ARRAY(&memento->sites, &actor->sites);
    return memento;
}

void memento_forget_run(struct memento *memento) {
    for (uint32_t i = memento ? memento->effects.count : 0; i--;) {
        if (!memento->effects.at[i].def->of_run) continue;
        effect_release(&memento->effects.at[i]);
        array_remove(&memento->effects, i);
    }
}

void memento_free(struct memento *memento) {
    if (!memento) return;
    EACH (effect, &memento->effects) effect_release(effect);
    array_free(&memento->effects);
    array_free(&memento->diminished);
    array_free(&memento->cooldowns);
    array_free(&memento->shared_cooldowns);
    array_free(&memento->hook_timers);
    array_free(&memento->past_casts);
    array_free(&memento->sites);
    free(memento->values);
    free(memento->variables);
    free(memento->regeneration);
    free(memento);
}

static void note_effect(struct world *world, struct actor *actor, const struct effect *effect) {
    touch_parts(world, actor, CHANGE_EFFECT, effect->def->visible, effect->serial,
                PARTS_NEW | PARTS_EFFECT_ENDS | PARTS_ITEM_RETURNED);
    sources_changed(world, actor, &effect->def->grants);
}

static void restore_effects(struct world *world, struct actor *actor,
                            const struct memento *memento) {
    for (uint32_t i = actor->effects.count; i--;) {
        if (actor->effects.at[i].lender) continue;
        note_effect(world, actor, &actor->effects.at[i]);
        effect_release(&actor->effects.at[i]);
        array_remove(&actor->effects, i);
    }
    EACH (effect, &memento->effects) {
        uint32_t at = actor->effects.count;
        while (at && actor->effects.at[at - 1].serial > effect->serial) at--;
        array_insert(&actor->effects, at, hold(effect));
        note_effect(world, actor, effect);
    }
}

static void touch_charges(struct world *world, const struct actor *actor) {
    EACH (cooldown, &actor->cooldowns) {
        if (cooldown->ability->charges)
            touch_key(world, actor, CHANGE_CHARGES, VISIBLE_OWNER, cooldown->ability->is.index);
    }
    clock_touch_times(world, actor);
}

static void restore_timers(struct world *world, struct actor *actor,
                           const struct memento *memento) {
    touch_charges(world, actor);
    actor->paused_ms = memento->clock_ms;
    COPY_ARRAY(&actor->diminished, &memento->diminished);
    COPY_ARRAY(&actor->cooldowns, &memento->cooldowns);
    COPY_ARRAY(&actor->shared_cooldowns, &memento->shared_cooldowns);
    COPY_ARRAY(&actor->hook_timers, &memento->hook_timers);
    COPY_ARRAY(&actor->past_casts, &memento->past_casts);
    touch_charges(world, actor);
}

void memento_restore(struct world *world, struct actor *actor, const struct memento *memento) {
    const struct content *content = world->content;
    const bool was_formed = actor->is_formed;
    actor->is_formed = false;
    if (actor->dead && !memento->dead) actor_revive(world, actor, REVIVE_AS_NEW);
    EACH_POINTER (def, &content->variables) {
        if (def->scope == VARIABLE_OF_ACTOR)
            variable_set(world, actor, def, memento->variables[def->is.index], NULL);
    }
    restore_effects(world, actor, memento);
    restore_timers(world, actor, memento);
    for (uint32_t i = 0; i < content->pools.count && actor->dead == memento->dead; i++) {
        const struct pool_def *pool = content->pools.at[i];
        const uint32_t value = value_of_pool(content, pool);
        actor->values[value] = memento->values[value];
        actor->regeneration[i] = memento->regeneration[i];
        values_mark_stale(world, actor, value);
        values_pass_on(world, actor, value);
        touch_key(world, actor, CHANGE_POOL, pool->visible, i);
    }
    values_settle(world, actor);
    actor->is_formed = was_formed;
}

struct actor actor_as_before_battle(const struct world *world, const struct actor *actor) {
    struct actor was = *actor;
    const struct memento *memento = actor->before_battle;
    if (!memento) return was;
    was.paused_ms = memento->clock_ms;
    was.zone = world_zone(world, memento->zone);
    was.pos = memento->pos;
    was.motion = (struct motion){0};
    was.facing = memento->facing;
    was.z = memento->z;
    was.dead = memento->dead;
    was.downed = memento->downed;
    was.respawn = memento->respawn;
    was.values = memento->values;
    was.values[VALUE_LEVEL] =
        actor->values[VALUE_LEVEL]; /* it goes with xp and points, which stay */
    was.regeneration = memento->regeneration;
    was.effects = memento->effects;
    was.diminished = memento->diminished;
    was.cooldowns = memento->cooldowns;
    was.shared_cooldowns = memento->shared_cooldowns;
    was.hook_timers = memento->hook_timers;
    return was;
}
