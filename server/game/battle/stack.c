#include "game/battle/stack.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/battle/choices.h"

bool stack_check_response(const struct actor *caster, struct error *error) {
    const struct battle *battle = caster->battle;
    if (caster->side != battle->priority || battle->has_passed || battle->is_over)
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("reason", "not_your_turn")),
                           "it is for the other side to respond");
    return (battle->stack.count < STACK_DEPTH_MAX && battle->turn.deeds < TURN_DEEDS_MAX) ||
           refuse_with(error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", STACK_DEPTH_MAX)),
                       "the stack takes no more responses");
}

static void offer_top(struct world *world, struct battle *battle) {
    battle->priority = battle->stack.count && !battle->stack.at[battle->stack.count - 1].side;
    battle->has_passed = false;
    battle->deadline_ms = 0;
    battle_touch(world, battle);
}

void stack_push(struct world *world, struct actor *caster, const struct cast *cast) {
    struct battle *battle = caster->battle;
    if (!battle->stack.count && battle->deadline_ms)
        battle->turn.left_ms = whole_max(1, battle->deadline_ms - world->now_ms);
    array_push(&battle->stack, (struct stacked_cast){caster->id, caster->side, *cast});
    offer_top(world, battle);
}

struct battle_player *stack_find_responder(struct world *world, const struct battle *battle) {
    EACH_POINTER (combatant, &battle->combatants) {
        struct battle_player *player = battle_player(battle, combatant->player);
        struct cast cast;
        if (player && !player->is_auto && player->side == battle->priority &&
            choices_find_any(world, combatant->actor, &cast))
            return player;
    }
    return NULL;
}

void stack_resolve_top(struct world *world, struct battle *battle) {
    const struct stacked_cast top = battle->stack.at[--battle->stack.count];
    struct actor *caster = actor_find(world, top.caster);
    offer_top(world, battle);
    if (caster && caster->battle == battle && !caster->dead)
        casting_resolve(world, caster, &top.cast);
}

bool stack_counter(struct world *world, struct battle *battle, actor_id by,
                   const struct tag_def *tag) {
    if (!battle->stack.count) return false;
    const struct stacked_cast top = battle->stack.at[battle->stack.count - 1];
    if (tag && !tags_answer_to(&top.cast.ability->tags, tag)) return false;
    battle->stack.count--;
    offer_top(world, battle);
    report_event(world, (struct event){.kind = EVENT_COUNTERED,
                                       .source = by,
                                       .target = top.caster,
                                       .ability = top.cast.ability->is.id});
    return true;
}
