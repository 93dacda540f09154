#include "game/combat/groups.h"

#include "base/number.h"
#include "game/battle/battle.h"
#include "game/battle/clock.h"
#include "game/party/party.h"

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

/* Lends `model` to each member or, if that is NULL, recalls `def` from each. */
static void pass_down(const struct act *act, enum group_level level, const struct effect *model,
                      const struct effect_def *def) {
    struct world *world = act->scene.world;
    const struct group *group = group_of(world, act->subject, level);
    ARRAY(struct actor *) members = {0};
    if (level == GROUP_OF_PARTY) {
        EACH_POINTER (member, &act->subject->party->members) array_push(&members, member);
    }
    if (level == GROUP_OF_BATTLE) {
        EACH_POINTER (combatant, &act->subject->battle->combatants)
            array_push(&members, combatant->actor);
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

void groups_apply(const struct act *act, enum group_level level, struct application application) {
    struct group *group = group_of(act->scene.world, act->subject, level);
    if (!group && act->subject) effects_apply(act, application);
    if (!group || !application.stacks) return;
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
    pass_down(act, level, &fresh, NULL);
}

void groups_remove(const struct act *act, enum group_level level, const struct effect_def *def) {
    struct group *group = group_of(act->scene.world, act->subject, level);
    if (group) {
        forget(group, find(group, def));
        pass_down(act, level, NULL, def);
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
