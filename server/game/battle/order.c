#include "game/battle/order.h"

#include "base/number.h"
#include "game/scene.h"

#define FULL_CHARGE 100.0

/* What the order depends on, apart from the battle, so that it can be run ahead. */
struct queue {
    uint32_t count;
    int64_t round;
    struct runner {
        double speed, charge;
        bool has_acted, is_in;
        unsigned side;
    } at[COMBATANTS_MAX];
};

static void measure_speed(struct world *world, const struct battle *battle,
                          struct combatant *combatant) {
    const struct scene scene = scene_of(world, combatant->actor);
    combatant->speed = formula_value(battle->def->speed, &scene);
    combatant->has_speed = true;
}

static bool goes_before(const struct runner *a, const struct runner *b, bool by_charge) {
    const int order =
        by_charge ? number_compare(a->charge, b->charge) : number_compare(a->speed, b->speed);
    return order ? order > 0 : a->side < b->side;
}

static struct runner *find_first(struct queue *queue, bool by_charge) {
    struct runner *first = NULL;
    EACH (runner, queue) {
        const bool is_ready =
            by_charge ? number_compare(runner->charge, FULL_CHARGE) >= 0 : !runner->has_acted;
        if (runner->is_in && is_ready && (!first || goes_before(runner, first, by_charge)))
            first = runner;
    }
    return first;
}

static struct runner *take_by_charge(struct queue *queue) {
    double ticks = INFINITY;
    EACH (runner, queue) {
        if (!runner->is_in) continue;
        if (number_compare(runner->charge, FULL_CHARGE) >= 0) ticks = 0;
        else if (runner->speed > 0)
            ticks =
                fmin(ticks, fmax(1, number_ceil((FULL_CHARGE - runner->charge) / runner->speed)));
    }
    if (!isfinite(ticks)) return NULL;
    EACH (runner, queue) runner->charge += runner->is_in ? ticks * fmax(0, runner->speed) : 0;
    struct runner *first = find_first(queue, true);
    if (first) first->charge -= FULL_CHARGE;
    return first;
}

static void start_round(struct queue *queue) {
    EACH (runner, queue) runner->has_acted = false;
    queue->round++;
}

static struct runner *take_next(struct queue *queue, enum turn_order order) {
    /* By charge time too, a round is over once everyone has had a turn. */
    if (!queue->round || !find_first(queue, false)) start_round(queue);
    struct runner *first = order == ORDER_CHARGE ? take_by_charge(queue) : find_first(queue, false);
    if (first) first->has_acted = true;
    return first;
}

static void foresee(struct battle *battle, struct queue *queue) {
    battle->upcoming.at = battle->foreseen;
    battle->upcoming.count = 0;
    for (const struct runner *runner = NULL; battle->upcoming.count < TURNS_FORESEEN &&
                                             (runner = take_next(queue, battle->def->order));)
        battle->foreseen[battle->upcoming.count++] =
            battle->combatants.at[runner - queue->at]->actor->id;
}

struct combatant *order_next(struct world *world, struct battle *battle) {
    const enum turn_order order = battle->def->order;
    bool round_is_over = true;
    EACH_POINTER (combatant, &battle->combatants)
        round_is_over &= combatant->has_acted || !order_includes(combatant->actor);
    struct queue queue;
    queue.count = 0;
    queue.round = battle->round;
    EACH_POINTER (combatant, &battle->combatants) {
        if (!combatant->has_speed || order == ORDER_CHARGE ||
            (order == ORDER_SPEED && round_is_over))
            measure_speed(world, battle, combatant);
        queue.at[queue.count++] =
            (struct runner){combatant->speed, combatant->charge, combatant->has_acted,
                            order_includes(combatant->actor), combatant->actor->side};
    }
    const struct runner *next = take_next(&queue, order);
    if (!next) return NULL;
    battle->round = queue.round;
    for (uint32_t i = 0; i < queue.count; i++) {
        battle->combatants.at[i]->charge = queue.at[i].charge;
        battle->combatants.at[i]->has_acted = queue.at[i].has_acted;
    }
    foresee(battle, &queue);
    return battle->combatants.at[next - queue.at];
}
