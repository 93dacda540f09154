#include "game/battle/computer.h"

#include "base/number.h"
#include "game/abilities/cast_checks.h"
#include "game/abilities/casting.h"
#include "game/battle/board.h"
#include "game/battle/choices.h"
#include "game/battle/turns.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/world/doors.h"
#include "game/world/movement.h"
#include "game/world/stealth.h"

/* It helps an ally that has less than this share of its health. */
#define HURT_SHARE 0.5

static double health_share(const struct world *world, const struct actor *actor) {
    const struct pool_def *pool = world->content->vital_pool;
    if (!pool) return 1;
    const double max = actor->values[value_of_pool_max(world->content, pool)];
    return max > 0 ? pool_held(world, actor, pool) / max : 1;
}

static bool is_quarry(struct world *world, const struct actor *actor, const struct actor *other) {
    return other->side != actor->side && !other->dead && actor_perceives(world, actor, other);
}

static struct actor *nearest_enemy(struct world *world, const struct actor *actor) {
    struct actor *nearest = NULL;
    EACH_POINTER (combatant, &actor->battle->combatants) {
        struct actor *other = combatant->actor;
        if (is_quarry(world, actor, other) &&
            (!nearest ||
             actor_distance(world, actor, other) < actor_distance(world, actor, nearest)))
            nearest = other;
    }
    return nearest;
}

static double range_of(struct world *world, struct actor *actor, const struct ability_def *ability,
                       const struct actor *target) {
    struct scene scene = ability_scene(world, actor, ability);
    scene.roles[ROLE_TARGET] = participant_by_id(world, actor, target->id);
    return ability->range ? ability_number(&scene, PARAM_RANGE, ability->range) : INFINITY;
}

static bool is_worth_aiming(struct world *world, struct actor *actor,
                            const struct ability_def *ability, const struct actor *other) {
    if (ability->target == TARGET_ALLY)
        return other->side == actor->side && health_share(world, other) < HURT_SHARE &&
               other->dead == ability->targets_dead;
    /* Nothing else checks the range of one that is aimed at nobody. */
    const bool is_unaimed = ability->target == TARGET_SELF || ability->target == TARGET_DIRECTION;
    return is_quarry(world, actor, other) &&
           (!is_unaimed || number_compare(actor_distance(world, actor, other),
                                          range_of(world, actor, ability, other)) <= 0);
}

/* At `preferred` if it can, else at whoever has the least of its health left. */
static bool try_to_cast(struct world *world, struct actor *actor, const struct ability_def *ability,
                        const struct actor *preferred) {
    struct cast best = {0};
    double least = INFINITY;
    struct error refusal;
    if (ability->toggle || !turns_check_cast(actor, ability, &refusal)) return false;
    EACH_POINTER (combatant, &actor->battle->combatants) {
        const struct actor *other = combatant->actor;
        const double share =
            preferred && other->id == preferred->id ? -1 : health_share(world, other);
        struct cast cast;
        if (share >= least || !is_worth_aiming(world, actor, ability, other) ||
            !choices_check(world, actor, ability, other, &cast, &refusal))
            continue;
        least = share;
        best = cast;
    }
    bool is_queued = false;
    return best.ability && casting_request(world, actor, &best, &is_queued, &refusal);
}

static bool is_limited(const struct ability_def *ability) {
    return ability->cooldown || ability->cost.count || ability->requirement;
}

/* Those that it cannot always use come first, and one on itself that it can always use never. */
static bool cast_something(struct world *world, struct actor *actor,
                           const struct ability_list *abilities, const struct actor *enemy) {
    for (int pass = 0; pass < 2; pass++) {
        EACH_POINTER (ability, abilities) {
            const bool is_idle =
                ability->target == TARGET_SELF && !ability->range && !actor->battle->stack.count;
            if (is_limited(ability) == !pass && !(pass && is_idle) &&
                try_to_cast(world, actor, ability, enemy))
                return true;
        }
    }
    return false;
}

static bool reaches(const struct zone *zone, struct point from, struct point to, double range) {
    return number_compare(point_distance(from, to), range) <= 0 && zone_has_sight(zone, from, to);
}

bool computer_approach(struct world *world, struct actor *actor, struct point to, double range) {
    const struct battle *battle = actor->battle;
    struct error refusal;
    if (reaches(battle->zone, actor->pos, to, range)) return true;
    if (!battle->turn.moves || !turns_check_turn(actor, &refusal)) return false;
    struct walk walk;
    board_explore(battle, actor, BATTLE_CELLS_MAX, &walk);
    uint32_t goal = walk.cells[0];
    for (uint32_t i = 1; i < walk.count; i++) {
        const struct point middle = board_middle(&walk, walk.cells[i]);
        const bool is_there = reaches(battle->zone, middle, to, range);
        if (is_there || point_distance(middle, to) < point_distance(board_middle(&walk, goal), to))
            goal = walk.cells[i];
        if (is_there) break;
    }
    while (walk.steps[goal] > battle->turn.moves) goal = walk.came_from[goal];
    if (walk.steps[goal]) board_walk(world, actor, &walk, goal);
    return reaches(battle->zone, actor->pos, to, range);
}

/* The longest among those that it has ready for an enemy; with none ready, the shortest of all. */
static double range_to_keep(struct world *world, struct actor *actor,
                            const struct ability_list *abilities, const struct actor *enemy) {
    double longest = -1;
    double shortest = INFINITY;
    EACH_POINTER (ability, abilities) {
        if (ability->target == TARGET_ALLY || ability->timing == TIMING_RESPONSE ||
            (ability->target == TARGET_SELF && !ability->range))
            continue;
        struct scene scene = ability_scene(world, actor, ability);
        scene.roles[ROLE_TARGET] = participant_of((struct actor *)enemy);
        const double range = range_of(world, actor, ability, enemy);
        struct error refusal;
        shortest = fmin(shortest, range);
        if (cast_check_cooldown(&scene, &refusal) && cast_check_cost(&scene, &refusal) &&
            cast_check_requirement(&scene, &refusal))
            longest = fmax(longest, range);
    }
    return longest < 0 ? shortest : longest;
}

bool computer_fight(struct world *world, struct actor *actor, const struct actor *enemy) {
    struct ability_list abilities = known_list_castable(world, actor);
    const int64_t deeds = actor->battle->turn.deeds;
    const struct actor *nearest = enemy ? enemy : nearest_enemy(world, actor);
    if (!cast_something(world, actor, &abilities, enemy) && nearest &&
        actor->battle->turn.actions &&
        computer_approach(world, actor, nearest->pos,
                          range_to_keep(world, actor, &abilities, nearest)) &&
        enemy)
        cast_something(world, actor, &abilities, enemy);
    array_free(&abilities);
    return actor->battle && actor->battle->turn.deeds != deeds;
}

bool computer_act(struct world *world, struct actor *actor) {
    struct turn *turn = &actor->battle->turn;
    if (!actor->def->behavior.count) return computer_fight(world, actor, NULL);
    if (turn->has_thought) return false;
    turn->has_thought = true;
    struct act act = {.scene = scene_of(world, actor), .origin = &actor->def->is};
    act.scene.roles[ROLE_TARGET] = participant_of(nearest_enemy(world, actor));
    actions_run(&act, &actor->def->behavior);
    return true;
}

bool computer_respond(struct world *world, struct battle *battle, bool for_players) {
    bool has_cast = false;
    for (uint32_t i = 0; !has_cast && i < battle->combatants.count; i++) {
        struct actor *actor = battle->combatants.at[i]->actor;
        const struct battle_player *player = battle_player(battle, actor->combatant->player);
        if (actor->side != battle->priority || (player && !player->is_auto && !for_players))
            continue;
        struct ability_list abilities = known_list_castable(world, actor);
        has_cast = cast_something(world, actor, &abilities, NULL);
        array_free(&abilities);
    }
    return has_cast;
}
