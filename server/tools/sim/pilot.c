#include "tools/sim/pilot.h"

#include "base/number.h"
#include "base/text.h"
#include "content/snippet.h"
#include "game/abilities/cast_checks.h"
#include "game/abilities/casting.h"
#include "game/abilities/combos.h"
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/scene.h"
#include "game/world/movement.h"

#define HURT_SHARE 0.5
#define RANGE_SHARE 0.8

double health_share(const struct world *world, const struct actor *actor) {
    const struct content *content = world->content;
    if (!content->vital_pool) return 1;
    const double max = actor->values[value_of_pool_max(content, content->vital_pool)];
    return max > 0 ? actor->values[value_of_pool(content, content->vital_pool)] / max : 1;
}

/* Whether it does something, and each of its actions is among `names`, which ends with NULL. */
static bool only_does(const struct ability_def *ability, const char *const *names) {
    EACH (action, &ability->actions) {
        const char *const *name = names;
        while (*name && !text_equal(*name, action->spec->name)) name++;
        if (!*name) return false;
    }
    return ability->actions.count && !ability->channel.duration && !ability->toggle;
}

static double reach_of(const struct scene *scene) {
    const struct formula *range = scene->traits.ability->range;
    return range ? ability_number(scene, PARAM_RANGE, range) : INFINITY;
}

/* Heals come first, then what is cast once, then the longest cooldown, then what has a cost. */
static struct urge urge_for(const struct scene *scene) {
    const struct ability_def *ability = scene->traits.ability;
    const double cooldown = (double)ability_ms(scene, PARAM_COOLDOWN, ability->cooldown);
    const bool is_for_self = ability->target == TARGET_SELF || ability->target == TARGET_ALLY;
    struct urge urge = {{ability}, .rank = cooldown + (ability->cost.count ? 0.5 : 0)};
    if (ability->repeats) return (struct urge){{ability}, .rank = -1};
    urge.habit.once = is_for_self && cooldown == 0 &&
                      only_does(ability, CHOICES("apply", "summon", "dismiss", "cue"));
    urge.habit.when_hurt = is_for_self && !urge.habit.once && !ability->toggle &&
                           (ability->target == TARGET_ALLY ||
                            only_does(ability, CHOICES("heal", "dispel", "remove", "cue")));
    if (urge.habit.once || ability->toggle) urge.rank = 2.0 * DURATION_MAX_MS;
    if (urge.habit.when_hurt) urge.rank = 3.0 * DURATION_MAX_MS;
    return urge;
}

static void add_in_order(struct pilot *pilot, struct urge urge) {
    uint32_t at = 0;
    while (at < pilot->urges.count && pilot->urges.at[at].rank >= urge.rank) at++;
    array_insert(&pilot->urges, at, urge);
}

/* A player has one auto-attack going at a time, so it takes the one that reaches furthest. */
static void choose_habits(struct pilot *pilot) {
    struct urge attack = {0};
    double furthest = -1;
    EACH_POINTER (ability, &pilot->world->content->abilities) {
        if (ability->is_only_passive || ability->targets_dead ||
            !known_rank(pilot->world, pilot->actor, ability) ||
            only_does(ability, CHOICES("teleport", "dash", "cue")))
            continue;
        const struct scene scene = ability_scene(pilot->world, pilot->actor, ability);
        if (!ability->repeats) {
            add_in_order(pilot, urge_for(&scene));
        } else if (reach_of(&scene) >= furthest) {
            furthest = reach_of(&scene);
            attack = urge_for(&scene);
        }
    }
    if (attack.habit.ability) add_in_order(pilot, attack);
}

bool pilot_open(struct pilot *pilot, const struct habits *habits, struct error *error) {
    if (!habits->count) choose_habits(pilot);
    EACH (habit, habits) {
        if (habit->ability->is_only_passive)
            return refuse(error, ERROR_BAD_REQUEST, "%s is passive, and is not cast",
                          habit->ability->is.id);
        array_push(&pilot->urges, (struct urge){*habit});
    }
    EACH (urge, &pilot->urges) tally_trial(pilot->tally, urge->habit.ability);
    return true;
}

void pilot_close(struct pilot *pilot) {
    array_free(&pilot->urges);
}

static bool is_switched_on(const struct actor *actor, const struct ability_def *ability) {
    EACH (effect, &actor->effects) {
        if (effect->def == ability->toggle) return true;
    }
    return false;
}

/* The usual reason to wait, which is far cheaper to see than a scene is to set. */
static bool shares_a_running_cooldown(const struct world *world, const struct actor *actor,
                                      const struct ability_def *ability) {
    EACH_POINTER (def, &ability->shares) {
        const struct shared_cooldown *running = shared_cooldown_find(actor, def);
        if (running && running->alarm.at_ms > world->now_ms) return true;
    }
    return false;
}

static bool is_wanted(const struct pilot *pilot, const struct urge *urge,
                      const struct scene *scene) {
    const struct habit *habit = &urge->habit;
    const struct cooldown_def *shared = NULL;
    return !cooldown_left_ms(scene, &shared) &&
           !(habit->ability->toggle && is_switched_on(pilot->actor, habit->ability)) &&
           (!habit->when_hurt || health_share(pilot->world, pilot->actor) < HURT_SHARE) &&
           (!habit->when || formula_holds(habit->when->formula, scene));
}

/* The scene is that of whatever a combo puts in the ability's place. */
static bool try_to_cast(const struct pilot *pilot, const struct ability_def *ability,
                        const struct scene *scene, struct error *error) {
    const struct actor *target = scene->roles[ROLE_TARGET].actor;
    struct cast cast = {ability, ability->target == TARGET_ALLY ? pilot->actor->id : target->id};
    /* Nothing else checks the range of one that is aimed at nobody. */
    const bool is_unaimed = ability->target == TARGET_SELF || ability->target == TARGET_DIRECTION;
    if (is_unaimed &&
        number_compare(actor_distance(pilot->world, pilot->actor, target), reach_of(scene)) > 0)
        return refuse(error, ERROR_OUT_OF_RANGE, "the foe is out of its range");
    return cast_check_known(pilot->world, pilot->actor, ability, error) &&
           cast_take_aim(pilot->world, pilot->actor, &cast, error) &&
           casting_start(pilot->world, pilot->actor, cast, error);
}

static void steer(struct pilot *pilot, const struct actor *target) {
    struct world *world = pilot->world;
    struct actor *actor = pilot->actor;
    if (pilot->reach == 0 || actor->motion.is_forced || actor->zone != target->zone) return;
    const struct point here = actor_position(world, actor);
    const struct point there = actor_position(world, target);
    struct error rooted;
    if (point_distance(here, there) <= pilot->reach) {
        pilot->reach = 0;
        movement_stop(world, actor);
        return;
    }
    const struct point goal =
        point_along(there, point_bearing(there, here, 0), pilot->reach * RANGE_SHARE);
    if (!actor->motion.arrival.set || point_distance(actor->motion.to, goal) > 0.5)
        movement_walk(world, actor, goal, &rooted);
}

void pilot_act(struct pilot *pilot, struct actor *target) {
    struct world *world = pilot->world;
    struct actor *actor = pilot->actor;
    double reach = 0;
    bool has_cast = false;
    world_begin_step(world);
    EACH (urge, &pilot->urges) {
        if (actor->phase != PHASE_IDLE || actor->dead || target->dead) break;
        if (urge->ready_ms > world->now_ms) continue;
        const struct ability_def *ability = urge->habit.ability;
        const struct ability_def *used = combos_replace(world, actor, ability);
        if (shares_a_running_cooldown(world, actor, used)) continue;
        struct scene scene = ability_scene(world, actor, used);
        scene.roles[ROLE_TARGET] = participant_of(target);
        if (!is_wanted(pilot, urge, &scene)) continue;
        struct trial *trial = tally_trial(pilot->tally, ability);
        if (try_to_cast(pilot, ability, &scene, &trial->refusal)) {
            has_cast = trial->was_cast = true;
            tally_deed(pilot->tally, FLOW_DEALT, NULL, used->is.id)->casts++;
            urge->ready_ms = urge->habit.once ? FOREVER : world->now_ms + PILOT_PACE_MS;
            world_end_step(world);
        } else if (trial->refusal.code == ERROR_OUT_OF_RANGE) {
            reach = fmax(reach, reach_of(&scene));
        }
    }
    if (!has_cast && reach > 0) pilot->reach = reach;
    if (actor->phase == PHASE_IDLE && !actor->dead) steer(pilot, target);
    world_end_step(world);
}
