#include "game/combat/groups.h"

#include "base/number.h"
#include "game/abroad/schedules.h"
#include "game/battle/battle.h"
#include "game/battle/clock.h"
#include "game/party/party.h"
#include "game/scene.h"

void groups_open(struct world *world) {
    /* From the top, where no id of the world's will ever be. */
    uint64_t id = ANY_LENDER;
    world->everyone.id = --id;
    world->factions = memory_new(world->content->factions.count, sizeof *world->factions);
    for (uint32_t i = 0; i < world->content->factions.count; i++) world->factions[i].id = --id;
}

void group_free(struct group *group) {
    EACH (effect, &group->effects) effect_release(effect);
    array_free(&group->effects);
    array_free(&group->stamps);
}

void groups_free(struct world *world) {
    group_free(&world->everyone);
    for (uint32_t i = 0; i < world->content->factions.count; i++) group_free(&world->factions[i]);
    free(world->factions);
}

/* NULL if the actor, who may be NULL, has none at that level. */
static struct group *group_of(struct world *world, const struct actor *actor,
                              enum group_level level) {
    if (level == GROUP_OF_WORLD) return &world->everyone;
    if (level == GROUP_OF_BATTLE) return actor && actor->battle ? &actor->battle->group : NULL;
    if (actor && level == GROUP_OF_FACTION && actor->faction)
        return &world->factions[actor->faction->is.index];
    return actor && level == GROUP_OF_PARTY && actor->party ? &actor->party->group : NULL;
}

/* Lends `model` to each member or, if that is NULL, recalls `def` from each. `battle` is the
 * group's, if it is of one. */
static void pass_down(struct world *world, enum group_level level, const struct group *group,
                      const struct battle *battle, const struct effect *model,
                      const struct effect_def *def) {
    ARRAY(struct actor *) members = {0};
    if (level == GROUP_OF_PARTY) {
        EACH_POINTER (member, &party_find(world, group->id)->members) array_push(&members, member);
    }
    if (level == GROUP_OF_BATTLE && battle) {
        EACH_POINTER (combatant, &battle->combatants) array_push(&members, combatant->actor);
    }
    world->shared_changes++;
    for (uint32_t i = 0;
         (level == GROUP_OF_FACTION || level == GROUP_OF_WORLD) && i < world->zones.count; i++) {
        EACH_POINTER (actor, &world->zones.at[i]->actors) {
            if (group_of(world, actor, level) == group) array_push(&members, actor);
        }
    }
    EACH_POINTER (member, &members) {
        if (model) effects_lend(world, member, model);
        else effects_recall(world, member, group->id, def);
    }
    world->work_left -= members.count / 16; /* a big world must not use up one step's work */
    array_free(&members);
}

static struct effect *find(const struct group *group, const struct effect_def *def) {
    EACH (effect, &group->effects) {
        if (effect->def == def) return effect;
    }
    return NULL;
}

static void forget(struct group *group, struct effect *effect) {
    if (!effect) return;
    effect_release(effect);
    array_remove(&group->effects, effect - group->effects.at);
}

/* How far the group's clock is behind the world's. A battle's gains a second with each round. */
static int64_t lag_of(const struct world *world, const struct group *group,
                      const struct actor *member) {
    if (!member || !member->battle || group != &member->battle->group) return 0;
    return world->now_ms - whole_max(0, member->battle->round - 1) * TURN_MS;
}

static struct effect shifted(struct effect effect, int64_t shift_ms) {
    effect.rhythm_ms += shift_ms;
    if (effect.ends_ms != FOREVER) effect.ends_ms += shift_ms;
    return effect;
}

/* Makes it if need be. */
static struct effect_stamp *stamp_of(struct group *group, const struct effect_def *def) {
    EACH (stamp, &group->stamps) {
        if (stamp->def == def) return stamp;
    }
    array_push(&group->stamps, (struct effect_stamp){def});
    return &group->stamps.at[group->stamps.count - 1];
}

static void tell(struct world *world, uint64_t node, struct bearing bearing,
                 const struct effect_def *def) {
    bearing.stamp.def = def;
    tidings_send(world, (struct tiding){TIDING_EFFECT, node, .bearing = bearing});
}

/* The subject's group has gained or lost the effect. */
static void spread(const struct act *act, enum group_level level, const struct effect *model,
                   const struct effect_def *def) {
    struct world *world = act->scene.world;
    const struct actor *member = act->subject;
    struct group *group = group_of(world, member, level);
    pass_down(world, level, group, member ? member->battle : NULL, model, def);
    if (!world->node || level == GROUP_OF_BATTLE) return;
    struct effect_stamp *stamp = stamp_of(group, def);
    *stamp = (struct effect_stamp){def, whole_max(stamp->wall_ms + 1, world_wall_ms(world)),
                                   world->node};
    if (level == GROUP_OF_PARTY && !party_find(world, group->id)->elsewhere.count) return;
    tell(world, 0,
         (struct bearing){level, member && level == GROUP_OF_FACTION ? member->faction : NULL,
                          level == GROUP_OF_PARTY ? group->id : 0},
         def);
}

void groups_apply(const struct act *act, enum group_level level, struct application application) {
    struct group *group = group_of(act->scene.world, act->subject, level);
    if (!group && act->subject) effects_apply(act, application);
    if (!group || !application.stacks || schedules_is_echo(act)) return;
    struct effect *earlier = find(group, application.def);
    const int64_t lag_ms = lag_of(act->scene.world, group, act->subject);
    const struct effect current = earlier ? shifted(*earlier, lag_ms) : (struct effect){0};
    const struct effect *renewed = current.ends_ms > act->scene.world->now_ms ? &current : NULL;
    struct effect fresh;
    if (!effect_prepare(act, NULL, application, renewed, &fresh)) return;
    fresh.lender = group->id;
    if (renewed) {
        fresh.rhythm_ms = renewed->rhythm_ms;
        fresh.period_ms = renewed->period_ms;
    }
    forget(group, earlier);
    array_push(&group->effects, shifted(fresh, -lag_ms));
    spread(act, level, &fresh, fresh.def);
}

void groups_remove(const struct act *act, enum group_level level, const struct effect_def *def) {
    struct group *group = group_of(act->scene.world, act->subject, level);
    if (schedules_is_echo(act)) return;
    if (group) {
        forget(group, find(group, def));
        spread(act, level, NULL, def);
    } else if (act->subject) {
        effects_remove(act->scene.world, act->subject, (struct effect_filter){.def = def},
                       INT64_MAX);
    }
}

void group_lend_all(struct world *world, const struct group *group, struct actor *member) {
    EACH (effect, &group->effects) {
        const struct effect model = shifted(*effect, lag_of(world, group, member));
        if (model.ends_ms > world->now_ms) effects_lend(world, member, &model);
    }
}

void groups_admit(struct world *world, struct actor *actor) {
    group_lend_all(world, &world->everyone, actor);
    if (actor->faction) group_lend_all(world, group_of(world, actor, GROUP_OF_FACTION), actor);
    if (actor->combatant) group_lend_all(world, &actor->battle->group, actor);
}

void groups_tell_world(struct world *world, uint64_t node) {
    EACH (stamp, &world->everyone.stamps)
        tell(world, node, (struct bearing){GROUP_OF_WORLD}, stamp->def);
    EACH_POINTER (faction, &world->content->factions) {
        EACH (stamp, &world->factions[faction->is.index].stamps)
            tell(world, node, (struct bearing){GROUP_OF_FACTION, faction}, stamp->def);
    }
}

void groups_tell_party(struct world *world, uint64_t party) {
    EACH (stamp, &party_find(world, party)->group.stamps)
        tell(world, 0, (struct bearing){GROUP_OF_PARTY, .party = party}, stamp->def);
}

static struct group *bearer_of(const struct world *world, const struct bearing *bearing) {
    if (bearing->level == GROUP_OF_WORLD) return (struct group *)&world->everyone;
    if (bearing->level == GROUP_OF_FACTION) return &world->factions[bearing->faction->is.index];
    struct party *party = party_find(world, bearing->party);
    return party ? &party->group : NULL;
}

bool groups_describe(const struct world *world, struct bearing *bearing) {
    const struct group *group = bearer_of(world, bearing);
    if (!group) return false;
    EACH (stamp, &group->stamps) {
        if (stamp->def == bearing->stamp.def) bearing->stamp = *stamp;
    }
    const struct effect *effect = find(group, bearing->stamp.def);
    bearing->effect = effect && effect->ends_ms > world->now_ms ? effect : NULL;
    return true;
}

void groups_adopt(struct world *world, const struct bearing *bearing) {
    const struct effect_stamp *told = &bearing->stamp;
    struct group *group = bearer_of(world, bearing);
    struct effect_stamp *known = group ? stamp_of(group, told->def) : NULL;
    if (!known || known->wall_ms > told->wall_ms ||
        (known->wall_ms == told->wall_ms && known->node >= told->node))
        return;
    *known = *told;
    forget(group, find(group, told->def));
    struct effect fresh = bearing->effect ? *bearing->effect : (struct effect){0};
    const bool is_borne = fresh.ends_ms > world->now_ms;
    if (is_borne) {
        fresh.lender = group->id;
        capture_hold(fresh.capture);
        chain_hold(fresh.chain);
        array_push(&group->effects, fresh);
    }
    pass_down(world, bearing->level, group, NULL, is_borne ? &fresh : NULL, told->def);
}
