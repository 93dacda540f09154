/* Fingerprints of the state, to tell whether two runs agree. */
#include "base/hash.h"

#include "game/abroad/directory.h"
#include "game/battle/battle.h"
#include "game/economy/trade.h"
#include "game/logic/variables.h"
#include "game/party/party.h"
#include "game/progression/honors.h"
#include "game/space/things.h"
#include "game/world/movement.h"

struct hasher {
    uint64_t hash;
    int64_t now_ms;
};

static void add(struct hasher *hasher, uint64_t value) {
    hasher->hash = hash_scramble(hasher->hash + 0x9e3779b97f4a7c15U) ^ value;
}

static void add_number(struct hasher *hasher, double number) {
    number += 0.0;
    add(hasher, hash_bytes(HASH_START, &number, sizeof number));
}

static void add_def(struct hasher *hasher, const void *definition) {
    add(hasher, definition ? 1 + ((const struct definition *)definition)->index : 0);
}

static void add_time(struct hasher *hasher, int64_t at_ms) {
    add(hasher, (uint64_t)(at_ms == FOREVER ? FOREVER : at_ms - hasher->now_ms));
}

static void add_alarm(struct hasher *hasher, const struct alarm *alarm) {
    add_time(hasher, alarm->set ? alarm->at_ms : FOREVER);
}

static void add_point(struct hasher *hasher, struct point point) {
    add_number(hasher, point.x);
    add_number(hasher, point.y);
}

static void add_cast(struct hasher *hasher, const struct cast *cast) {
    add_def(hasher, cast->ability);
    add(hasher, cast->target);
    add_point(hasher, cast->aim.at);
}

static void add_effect(struct hasher *hasher, const struct content *content,
                       const struct effect *effect) {
    add(hasher, effect->serial);
    add(hasher, effect->renewed);
    add_def(hasher, effect->def);
    add(hasher, effect->caster);
    add(hasher, (uint64_t)effect->stacks);
    add_time(hasher, effect->ends_ms);
    add_alarm(hasher, &effect->alarm);
    add_number(hasher, effect->period_ms);
    add_number(hasher, effect->amount);
    add_number(hasher, effect->absorb);
    add(hasher, effect->lender);
    for (const struct chain *link = effect->chain; link; link = link->earlier) {
        add(hasher, link->hook->index);
        add(hasher, link->holder);
    }
    for (uint32_t i = 0; effect->capture && i < content->captured.count; i++)
        add_number(hasher, effect->capture->values[i]);
}

static void add_combat(struct hasher *hasher, const struct content *content,
                       const struct actor *actor) {
    EACH (effect, &actor->effects) add_effect(hasher, content, effect);
    EACH (diminished, &actor->diminished) {
        if (diminished->resets_ms <= hasher->now_ms) continue;
        add_def(hasher, diminished->category);
        add(hasher, (uint64_t)diminished->applications);
        add_time(hasher, diminished->resets_ms);
    }
    EACH (cooldown, &actor->cooldowns) {
        add_def(hasher, cooldown->ability);
        add(hasher, (uint64_t)cooldown->spent);
        add_alarm(hasher, &cooldown->alarm);
    }
    for (uint32_t i = 0; i < content->pools.count; i++) add_alarm(hasher, &actor->regeneration[i]);
    add(hasher, actor->phase);
    add_alarm(hasher, &actor->phase_end);
    add_cast(hasher, &actor->cast);
    add_cast(hasher, &actor->queued);
    add(hasher, actor->dead);
    add_alarm(hasher, &actor->respawn);
    EACH (attacker, &actor->attackers) add(hasher, *attacker);
    add(hasher, actor->downed);
    add(hasher, actor->downed ? actor->downed_by : 0);
    add_cast(hasher, &actor->attacking);
    add(hasher, (uint64_t)actor->channel.ticks);
    add(hasher, actor->past_casts.count);
    EACH (cooldown, &actor->shared_cooldowns) {
        add_def(hasher, cooldown->def);
        add_alarm(hasher, &cooldown->alarm);
    }
    EACH (learned, &actor->learned) {
        add_def(hasher, learned->ability);
        add(hasher, (uint64_t)learned->rank);
    }
}

static void add_logic(struct hasher *hasher, const struct world *world, const struct actor *actor) {
    EACH_POINTER (fiber, &actor->fibers) {
        add(hasher, fiber->depth);
        add_alarm(hasher, &fiber->alarm);
    }
    EACH (state, &actor->states) add(hasher, (uint64_t)(state->state - state->graph->states.at));
    EACH (timer, &actor->hook_timers) {
        add(hasher, timer->hook->index);
        add_alarm(hasher, &timer->alarm);
    }
    EACH_POINTER (variable, &world->content->variables)
        add_number(hasher, variable_get(world, actor, variable));
    add(hasher, actor->party ? actor->party->leader : 0);
    EACH (host, &actor->invitations) add(hasher, *host);
    add(hasher, actor->master);
    EACH (threat, &actor->threats) {
        add(hasher, threat->of);
        add_number(hasher, threat->amount);
    }
    EACH (id, &actor->blocked) add(hasher, *id);
    add(hasher, actor->conversation.offered);
    add(hasher, actor->conversation.with);
    add(hasher, actor->route.count);
    add_point(hasher, actor->push.at);
    add(hasher, (uint64_t)actor->muted_ms);
    add_number(hasher, actor->z);
    add(hasher, actor->is_asleep);
    add_time(hasher, actor->gives_up_ms ? actor->gives_up_ms : FOREVER);
    add(hasher, actor->present && actor->knows_height);
}

static void add_item(struct hasher *hasher, const struct item *item) {
    add(hasher, item->id);
    add_def(hasher, item->def);
    add(hasher, (uint64_t)item->count);
    add(hasher, item->place);
    add(hasher, item->position);
    add(hasher, item->wearer);
    add(hasher, item->is_bound);
    if (!item->roll) return;
    add_def(hasher, item->roll->rarity);
    add(hasher, (uint64_t)item->roll->level);
    for (uint32_t i = 0; i < item->roll->count; i++) {
        add_def(hasher, item->roll->affixes[i].def);
        add(hasher, (uint64_t)item->roll->affixes[i].tier);
        add_number(hasher, item->roll->affixes[i].value);
    }
}

static void add_holdings(struct hasher *hasher, const struct content *content,
                         const struct actor *actor) {
    EACH (item, &actor->items) add_item(hasher, item);
    for (uint32_t i = 0; actor->estate && i < actor->estate->stash.count; i++)
        add_item(hasher, &actor->estate->stash.at[i]);
    EACH (sale, &actor->sales) add_item(hasher, &sale->item);
    add(hasher, actor->trade_asked);
    add(hasher, actor->trade
                    ? (uint64_t)actor->trade->revision * 2 + trade_side_of(actor, true)->accepted
                    : 0);
    for (uint32_t i = 0; i < content->slots.count; i++) {
        add(hasher, actor->equipment[i].item);
        add(hasher, actor->equipment[i].serial);
    }
    for (uint32_t i = 0; i < content->currencies.count; i++)
        add(hasher, (uint64_t)actor->wallet[i]);
    EACH (quest, &actor->quests) {
        add_def(hasher, quest->def);
        add(hasher, quest->status);
        add(hasher, (uint64_t)quest->times);
        for (uint32_t i = 0; i < quest->def->objectives.count; i++)
            add(hasher, (uint64_t)quest->progress[i]);
    }
}

static void add_progress(struct hasher *hasher, const struct content *content,
                         const struct actor *actor) {
    EACH (skill, &actor->skills) {
        add_def(hasher, skill->def);
        add(hasher, (uint64_t)skill->rank);
    }
    add(hasher, (uint64_t)(actor->level_skill_points + actor->given_skill_points));
    EACH (mastery, &actor->masteries) {
        add_def(hasher, mastery->def);
        add(hasher, (uint64_t)(mastery->xp * ASPECT_TIERS + mastery->tier));
    }
    add_def(hasher, actor->run.def);
    add(hasher, (uint64_t)actor->run.seed << 32U | actor->run.cleared);
    EACH_POINTER (unit, &actor->units)
        add(hasher, unit->id * 4 + (unit->is_of_run ? 2 : 0) + unit->is_active);
    EACH (challenge, &actor->challenges) add(hasher, challenge->from);
    EACH_POINTER (def, &content->unlocks)
        add(hasher, (uint64_t)honors_earned_ms(actor->estate, def));
    EACH_POINTER (def, &content->achievements)
        add(hasher, (uint64_t)honors_earned_ms(actor->estate, def));
    if (!actor->combatant) return;
    const struct battle *battle = actor->battle;
    add_number(hasher, actor->combatant->charge);
    add_number(hasher, actor->combatant->speed);
    const uint64_t parts[] = {actor->side,
                              battle->phase,
                              (uint64_t)battle->turns,
                              battle->turn.of,
                              (uint64_t)battle->turn.actions,
                              (uint64_t)battle->turn.moves,
                              battle->stack.count,
                              battle->undo.count};
    for (size_t i = 0; i < COUNT_OF(parts); i++) add(hasher, parts[i]);
}

uint64_t actor_hash(const struct world *world, const struct actor *actor) {
    const struct content *content = world->content;
    struct hasher hasher = {.hash = actor->id, .now_ms = actor_now_ms(world, actor)};
    add(&hasher, hash_bytes(HASH_START, actor_name(actor), strlen(actor_name(actor))));
    add_def(&hasher, actor->def);
    add_def(&hasher, actor->zone->def);
    add_logic(&hasher, world, actor);
    add(&hasher, actor->present);
    add(&hasher, actor->last_serial);
    add_point(&hasher, actor_position(world, actor));
    add_number(&hasher, actor->facing);
    add_point(&hasher, actor->motion.to);
    add_alarm(&hasher, &actor->motion.arrival);
    for (uint32_t i = 0; i < content->values.count; i++) add_number(&hasher, actor->values[i]);
    for (uint32_t i = 0; i < content->stats.count; i++) add(&hasher, (uint64_t)actor->allocated[i]);
    add(&hasher, (uint64_t)actor->xp);
    add(&hasher, (uint64_t)actor->attribute_points);
    add_combat(&hasher, content, actor);
    add_holdings(&hasher, content, actor);
    add_progress(&hasher, content, actor);
    return hash_scramble(hasher.hash);
}

uint64_t world_hash(const struct world *world) {
    uint64_t actors = 0; /* a sum, because the table has no useful order */
    uint32_t cursor = 0;
    for (const struct actor *actor = NULL; (actor = id_map_next(&world->actors, &cursor));)
        actors += actor_hash(world, actor);
    cursor = 0;
    for (const struct thing *thing = NULL; (thing = id_map_next(&world->things, &cursor));) {
        struct hasher of_thing = {.hash = thing->id};
        add(&of_thing, thing->version);
        add_point(&of_thing, thing->at);
        actors += hash_scramble(of_thing.hash);
    }
    cursor = 0;
    for (const struct foreigner *each = NULL;
         (each = id_map_next(&world->abroad.foreigners, &cursor));) {
        struct hasher of_foreigner = {.hash = each->profile.id};
        add(&of_foreigner, each->node * 2 + each->profile.is_in_transit);
        add(&of_foreigner, each->profile.seat.party);
        actors += hash_scramble(of_foreigner.hash);
    }
    struct hasher hasher = {.hash = actors};
    add_time(&hasher, world->now_ms);
    add(&hasher, world->random.state);
    add(&hasher, world->ids.next);
    EACH_POINTER (zone, &world->zones)
        add(&hasher, hash_bytes(HASH_START, &zone->doors, sizeof zone->doors));
    for (uint32_t i = 0; i < world->content->stocked_offers; i++)
        add(&hasher, (uint64_t)world->shelves[i].sold);
    add(&hasher, world->timers.heap.count);
    return hash_scramble(hasher.hash);
}
