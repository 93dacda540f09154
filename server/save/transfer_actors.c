/* The actors' part of a reload: monsters and summons, and what no save holds of anyone. */
#include <float.h>

#include "base/number.h"
#include "content/comparison.h"
#include "game/abilities/auto_attack.h"
#include "game/abroad/directory.h"
#include "game/alarms.h"
#include "game/combat/effects.h"
#include "game/logic/variables.h"
#include "game/monsters/threat.h"
#include "game/party/party.h"
#include "game/stats/levels.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"
#include "game/world/instances.h"
#include "game/world/movement.h"
#include "game/world/presence.h"
#include "save/character.h"
#include "save/transfer.h"

static bool is_full(const struct world *world, const struct actor *actor,
                    const struct pool_def *pool) {
    return pool_held(world, actor, pool) == actor->values[value_of_pool_max(world->content, pool)];
}

static bool is_untouched(const struct world *world, const struct actor *actor) {
    EACH_POINTER (pool, &world->content->pools) {
        if (pool->start || !is_full(world, actor, pool)) return false;
    }
    return !actor->effects.count && !actor->cooldowns.count && !actor->shared_cooldowns.count &&
           !actor->hook_timers.count && !actor->learned.count && !actor->dead;
}

/* A monster's pool that was full is full again, so that new health shows at once. */
static void carry_state(const struct transfer *transfer, const struct actor *old,
                        struct actor *actor) {
    struct buffer text = {0};
    struct arena arena = {0};
    json_error_t problem;
    write_object(&text, NULL);
    state_write_members(&text, transfer->from, &(struct character){(struct actor *)old});
    write_object_end(&text);
    struct character stand_in = {actor};
    state_read(transfer->to, &stand_in, read_json(&arena, buffer_span(&text), &problem));
    if (!old->respawn.set) alarm_clear(transfer->to, &actor->respawn);
    EACH_POINTER (was, &transfer->from->content->pools) {
        const struct pool_def *pool = content_rebind(transfer->to->content, was);
        if (pool && is_full(transfer->from, old, was) && !old->dead)
            actor->values[value_of_pool(transfer->to->content, pool)] = DBL_MAX;
    }
    json_decref(stand_in.dormant);
    arena_free(&arena);
    buffer_free(&text);
}

static struct actor *copy_of(const struct transfer *transfer, const struct actor *old,
                             const struct actor_def *def) {
    struct actor *actor = actor_new(transfer->to, old->id, def);
    if (!is_untouched(transfer->from, old)) carry_state(transfer, old, actor);
    actor->last_serial = old->last_serial;
    actor->zone = transfer->zones[old->zone->index];
    actor->pos =
        movement_nearest_free(actor->zone, actor_position(transfer->from, old), def->radius);
    actor->facing = old->facing;
    return actor;
}

static bool is_same_point(struct point a, struct point b) {
    return a.x == b.x && a.y == b.y;
}

static void carry_monster(const struct transfer *transfer, const struct actor *old,
                          struct zone *home, const struct spawn_def *spawn) {
    struct actor *actor = copy_of(transfer, old, spawn->actor);
    actor->spawn = spawn;
    actor->home = home;
    actor->is_scaled = old->is_scaled && spawn->actor->scaling && !spawn->level;
    if (actor->is_scaled || spawn->level)
        actor->values[VALUE_LEVEL] = (double)(spawn->level ? spawn->level : actor_level(old));
    actor->is_elite = old->is_elite && spawn->elite;
    actor->elite_affixes = old->elite_affixes;
    actor->has_fought = old->has_fought;
    if (is_same_point(actor_position(transfer->from, old), old->spawn->pos.at) ||
        (!old->has_fought && !is_same_point(spawn->pos.at, old->spawn->pos.at))) {
        actor->zone = home;
        actor->pos = spawn->pos.at;
    }
    if (spawn->facing != old->spawn->facing)
        actor->facing = number_round_to(spawn->facing * RADIANS_PER_DEGREE, 4);
}

/* `heirs` has a place for each spawn of each new zone. */
static void find_heirs(const struct transfer *transfer, const struct actor ***heirs) {
    struct name_map *spawns = memory_new(transfer->to->content->zones.count, sizeof *spawns);
    EACH_POINTER (def, &transfer->to->content->zones) {
        EACH (spawn, &def->spawns) name_map_put(&spawns[def->is.index], spawn->id, spawn);
    }
    EACH_POINTER (zone, &transfer->from->zones) {
        for (uint32_t i = 0; transfer->zones[zone->index] && i < zone->actors.count; i++) {
            const struct actor *old = zone->actors.at[i];
            const struct zone *home = old->spawn ? transfer->zones[old->home->index] : NULL;
            const struct spawn_def *spawn =
                home ? name_map_get(&spawns[home->def->is.index], old->spawn->id) : NULL;
            if (spawn && spawn->actor == content_rebind(transfer->to->content, old->def))
                heirs[home->index][spawn - home->def->spawns.at] = old;
        }
    }
    for (uint32_t i = 0; i < transfer->to->content->zones.count; i++) name_map_free(&spawns[i]);
    free(spawns);
}

/* A spawn that is new, or has another actor now, appears as it would at a start. */
static void carry_spawns(const struct transfer *transfer) {
    struct world *world = transfer->to;
    const struct actor ***heirs = memory_new(world->zones.count, sizeof *heirs);
    EACH_POINTER (zone, &world->zones)
        heirs[zone->index] = memory_new(zone->def->spawns.count, sizeof(const struct actor *));
    find_heirs(transfer, heirs);
    EACH_POINTER (zone, &world->zones) {
        const bool is_filled = zone->def->instanced == zone->is_instance && !zone->is_elsewhere;
        for (uint32_t i = 0; is_filled && i < zone->def->spawns.count; i++) {
            world_begin_step(world);
            if (heirs[zone->index][i])
                carry_monster(transfer, heirs[zone->index][i], zone, &zone->def->spawns.at[i]);
            else actor_spawn(world, zone, &zone->def->spawns.at[i]);
        }
        free(heirs[zone->index]);
    }
    free(heirs);
}

static void carry_summon(const struct transfer *transfer, const struct actor *old,
                         struct actor *master) {
    const struct actor_def *def = content_rebind(transfer->to->content, old->def);
    if (!def || transfer->zones[old->zone->index] != master->zone) return;
    struct actor *summon = copy_of(transfer, old, def);
    summon->values[VALUE_LEVEL] = old->values[VALUE_LEVEL];
    summon->master = master->id;
    summon->serves_player = old->serves_player;
    summon->master_party = old->master_party;
    summon->faction = master->faction;
}

/* The load has put it in the zone's waiting copy, or at the start. */
static void place_character(const struct transfer *transfer, const struct actor *old,
                            struct actor *actor) {
    struct zone *zone = transfer->zones[old->zone->index];
    if (zone && zone->def == actor->zone->def) actor->zone = zone;
    else instances_readmit(transfer->to, actor);
    actor->is_unattended = old->is_unattended;
    actor->knows_height = old->knows_height;
    actor->allowance = old->allowance;
    EACH (host, &old->invitations) array_push(&actor->invitations, *host);
    EACH_POINTER (unit, &actor->units) {
        unit->master_party = party_id_of(old);
        if (!unit->is_active) continue;
        const struct actor *was = actor_find(transfer->from, unit->id);
        unit->zone = actor->zone;
        unit->pos = movement_nearest_free(
            actor->zone,
            was && zone == actor->zone ? actor_position(transfer->from, was) : actor->pos,
            unit->def->radius);
    }
}

static void make_ready(const struct transfer *transfer, const struct actor *old,
                       struct actor *actor) {
    if (actor_is_character(actor)) place_character(transfer, old, actor);
    EACH (id, &old->summons) carry_summon(transfer, actor_find(transfer->from, *id), actor);
}

static const struct effect *find_lent(const struct transfer *transfer, const struct actor *old,
                                      const struct effect *effect) {
    EACH (was, &old->effects) {
        if (was->lender && content_rebind(transfer->to->content, was->def) == effect->def)
            return was;
    }
    return NULL;
}

/* Its groups have lent it all their effects anew. What it had used up or shed must stay so. */
static void match_lent_effects(const struct transfer *transfer, const struct actor *old,
                               struct actor *actor) {
    actor->is_formed = false; /* no hook answers this */
    for (uint32_t i = actor->effects.count; i--;) {
        if (i >= actor->effects.count || !actor->effects.at[i].lender) continue;
        struct effect *effect = &actor->effects.at[i];
        const struct effect *was = find_lent(transfer, old, effect);
        if (!was) effects_recall(transfer->to, actor, effect->lender, effect->def);
        else if (was->def->absorb.amount) effect->absorb = fmin(effect->absorb, was->absorb);
    }
    actor->is_formed = true;
}

static void bring_back(const struct transfer *transfer, const struct actor *old,
                       struct actor *actor) {
    struct world *world = transfer->to;
    if (actor->leader && !actor->is_active) return;
    for (uint32_t i = 0; old->variables && i < transfer->from->content->variables.count; i++) {
        const struct variable_def *was = transfer->from->content->variables.at[i];
        const struct variable_def *def = content_rebind(world->content, was);
        if (def && def->scope == VARIABLE_OF_ACTOR && variable_is_set(old->variables, was))
            variable_restore(world->content, &actor->variables, def, old->variables[i]);
    }
    EACH (attacker, &old->attackers) array_push(&actor->attackers, *attacker);
    actor->downed_by = old->downed_by;
    actor_resume(world, actor);
    match_lent_effects(transfer, old, actor);
    if (old->dismissal.set)
        alarm_set(world, actor, &actor->dismissal, old->dismissal.at_ms,
                  actor_is_character(actor) ? ALARM_LINGERING : ALARM_DISMISSAL, 0);
    if (actor_is_played(actor)) levels_add_xp(world, actor, 0);
}

/* Only once they are back, since the rules take each summon on the list to be present. */
static void list_summons(const struct transfer *transfer, const struct actor *old,
                         struct actor *actor) {
    EACH (id, &old->summons) {
        if (actor_find(transfer->to, *id)) array_push(&actor->summons, *id);
    }
}

static void go_on(const struct transfer *transfer, const struct actor *old, struct actor *actor) {
    struct world *world = transfer->to;
    struct error refusal;
    if (!actor->present || actor->dead || actor->zone != transfer->zones[old->zone->index]) return;
    if (old->push.given) movement_push(world, actor, old->push.at, &refusal);
    else if (old->motion.is_forced) movement_force(world, actor, old->motion.to, old->motion.speed);
    else if (old->motion.arrival.set)
        movement_walk(world, actor, old->route.count ? old->route.at[0] : old->motion.to, &refusal);
    EACH (threat, &old->threats) {
        struct actor *enemy = actor_find(world, threat->of);
        if (enemy) threat_add(world, actor, enemy, threat->amount);
    }
    const struct ability_def *ability = content_rebind(world->content, old->attacking.ability);
    if (!ability || !ability->repeats) return;
    actor->attacking = (struct cast){ability, old->attacking.target, old->attacking.aim};
    auto_attack_resume(world, actor);
}

typedef void visitor(const struct transfer *transfer, const struct actor *old, struct actor *actor);

/* Each that was in the world, and has an heir. */
static void visit_all(const struct transfer *transfer, visitor *visit) {
    EACH_POINTER (zone, &transfer->from->zones) {
        EACH_POINTER (old, &zone->actors) {
            struct actor *actor = actor_find_loaded(transfer->to, old->id);
            world_begin_step(transfer->to);
            if (actor) visit(transfer, old, actor);
        }
    }
}

static void carry_party(const struct transfer *transfer, const struct party *old) {
    struct party *party = party_open(transfer->to, old->group.id);
    party->leader = old->leader;
    transfer_group(transfer, &old->group, &party->group);
    EACH_POINTER (was, &old->members) {
        struct actor *member = actor_find_loaded(transfer->to, was->id);
        member->party = party;
        member->seat = was->seat;
        array_push(&party->members, member);
    }
    EACH_POINTER (was, &old->elsewhere)
        array_push(&party->elsewhere, foreigner_find(transfer->to, was->profile.id));
    if (party->members.count) party_await_news(transfer->to, party);
}

static void carry_parties(const struct transfer *transfer) {
    directory_copy(transfer->from, transfer->to);
    uint32_t cursor = 0;
    for (const struct party *old = NULL; (old = id_map_next(&transfer->from->parties, &cursor));)
        carry_party(transfer, old);
}

void transfer_actors(const struct transfer *transfer) {
    carry_spawns(transfer);
    visit_all(transfer, make_ready);
    carry_parties(transfer);
    visit_all(transfer, bring_back);
    visit_all(transfer, list_summons);
    visit_all(transfer, go_on);
}

/* What did not fit in a pool when its actor came back. */
struct spill {
    actor_id of;
    const struct pool_def *pool;
    double amount;
};

typedef ARRAY(struct spill) spills;

static void note_spills(const struct transfer *transfer, const struct actor *old, spills *found) {
    bool has_lent = false;
    EACH (effect, &old->effects) has_lent |= effect->lender != 0;
    const struct actor *actor = has_lent ? actor_find(transfer->to, old->id) : NULL;
    if (!actor) return;
    EACH_POINTER (was, &transfer->from->content->pools) {
        const struct pool_def *pool = content_rebind(transfer->to->content, was);
        const double amount =
            pool ? pool_held(transfer->from, old, was) - pool_held(transfer->to, actor, pool) : 0;
        if (amount > 0) array_push(found, (struct spill){actor->id, pool, amount});
    }
}

/* Auras lend their effects only now, and may make the room that a pool has lacked so far. */
void transfer_settle(const struct transfer *transfer) {
    struct world *world = transfer->to;
    spills found = {0};
    EACH_POINTER (zone, &transfer->from->zones) {
        EACH_POINTER (old, &zone->actors) note_spills(transfer, old, &found);
    }
    world_advance(world, world->now_ms, UINT32_MAX);
    EACH (spill, &found) {
        struct actor *actor = actor_find(world, spill->of);
        if (!actor || actor->dead) continue;
        world_begin_step(world);
        pool_add(world, actor, spill->pool, spill->amount);
        values_settle(world, actor);
    }
    array_free(&found);
    world_advance(world, world->now_ms, UINT32_MAX);
}
