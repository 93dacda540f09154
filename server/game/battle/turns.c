#include "game/battle/turns.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/alarms.h"
#include "game/battle/board.h"
#include "game/battle/clock.h"
#include "game/battle/computer.h"
#include "game/battle/ending.h"
#include "game/battle/order.h"
#include "game/battle/stack.h"
#include "game/battle/undo.h"
#include "game/logic/hooks.h"
#include "game/scene.h"
#include "game/space/summons.h"
#include "game/space/volumes.h"
#include "game/world/zones.h"

static void step_at(struct world *world, struct battle *battle, int64_t at_ms) {
    alarm_set(world, NULL, &battle->alarm, at_ms, ALARM_BATTLE, battle->zone->index);
}

void turns_stir(struct world *world, struct battle *battle) {
    battle_touch(world, battle);
    if (!battle->is_waiting) return; /* its next step is on its way */
    battle->is_waiting = false;
    step_at(world, battle, world->now_ms);
}

void turns_note_actions(struct world *world, struct battle *battle) {
    if (!battle) return;
    if (!battle->is_recording) undo_forget(world, battle);
    turns_stir(world, battle);
}

static void note_busy(int64_t *first_ms, const struct alarm *alarm) {
    if (alarm->set) *first_ms = whole_min(*first_ms, alarm->at_ms);
}

/* When the next thing happens that runs in real time, or FOREVER if nothing does. */
static int64_t next_stir_ms(const struct world *world, const struct battle *battle) {
    int64_t first_ms = battle->zone->flying ? world->now_ms + SWEEP_MS : FOREVER;
    note_busy(&first_ms, &battle->zone->review);
    EACH_POINTER (volume, &battle->zone->volumes) note_busy(&first_ms, &volume->alarm);
    EACH_POINTER (combatant, &battle->combatants) {
        const struct actor *actor = combatant->actor;
        note_busy(&first_ms, &actor->phase_end);
        note_busy(&first_ms, &actor->motion.arrival);
        note_busy(&first_ms, &actor->review);
        note_busy(&first_ms, &actor->dismissal);
        EACH_POINTER (fiber, &actor->fibers) {
            const bool is_awaited = !fiber->act.is_endless && !fiber->act.is_unawaited;
            if (is_awaited || fiber->alarm.at_ms <= world->now_ms)
                note_busy(&first_ms, &fiber->alarm);
        }
    }
    return first_ms;
}

/* Or a list that waits long, or for ever again, would hold up every later step too. */
static void give_up_on_late_lists(const struct battle *battle) {
    EACH_POINTER (combatant, &battle->combatants) {
        EACH_POINTER (fiber, &combatant->actor->fibers)
            fiber->act.is_unawaited |= fiber->alarm.at_ms >= battle->busy_until_ms;
    }
}

static bool has_settled(struct world *world, struct battle *battle) {
    if (!battle->busy_until_ms) battle->busy_until_ms = world->now_ms + SETTLING_MAX_MS;
    give_up_on_late_lists(battle);
    const int64_t stir_ms = next_stir_ms(world, battle);
    if (stir_ms != FOREVER && world->now_ms < battle->busy_until_ms) {
        step_at(world, battle, whole_min(whole_max(stir_ms, world->now_ms), battle->busy_until_ms));
        return false;
    }
    battle->busy_until_ms = 0;
    return true;
}

/* True if the battle is over, and gone. */
static bool decide(struct world *world, struct battle *battle) {
    bool stands[2] = {false, false};
    EACH_POINTER (combatant, &battle->combatants)
        stands[combatant->actor->side] |= !combatant->actor->dead;
    if (battle->is_decided) battle_end_won_by(world, battle, battle->winner);
    else if (!stands[0] || !stands[1])
        battle_end_won_by(world, battle, stands[0] == stands[1] ? NO_SIDE : stands[1]);
    else return false;
    return true;
}

/* False if the battle is over, and gone. */
static bool begin_turn(struct world *world, struct battle *battle) {
    struct combatant *next =
        battle->turns < battle->def->max_turns ? order_next(world, battle) : NULL;
    if (!next) {
        battle_end_won_by(world, battle, NO_SIDE);
        return false;
    }
    struct actor *actor = next->actor;
    battle->turns++;
    battle->turn = (struct turn){.of = actor->id, .left_ms = battle->def->time_limit_ms};
    battle->deadline_ms = 0;
    battle->phase = BATTLE_TURN_BEGUN;
    clock_add_turn(world, actor);
    zone_stir(world, battle->zone); /* a volume's filter may go by whose turn it is */
    if (actor->dead) return true;
    report_event(
        world,
        (struct event){.kind = EVENT_TURN, .target = actor->id, .amount = (double)battle->turns});
    moment_raise(world, actor, &(struct happening){MOMENT_TURN_START});
    return true;
}

static int64_t adjusted(int64_t count, double change, double least, double most) {
    return (int64_t)number_clamp(number_floor((double)count + change), least, most);
}

void turns_adjust(struct battle *battle, double actions, double moves) {
    struct turn *turn = &battle->turn;
    /* Until the turn opens, these are what its hooks add or take. */
    const double least = battle->phase == BATTLE_TURN_BEGUN ? -(double)WHOLE_MAX : 0;
    turn->actions = adjusted(turn->actions, actions, least, (double)WHOLE_MAX);
    if (battle->def->moves) turn->moves = adjusted(turn->moves, moves, least, BATTLE_CELLS_MAX);
}

static void open_turn(struct world *world, struct battle *battle, const struct combatant *current) {
    battle->phase = BATTLE_ACTING;
    if (!current) return;
    const struct scene scene = scene_of(world, current->actor);
    const double actions = number_floor(formula_value(battle->def->actions, &scene));
    const double moves = number_floor(formula_or(battle->def->moves, &scene, 0));
    turns_adjust(battle, fmax(0, actions), fmax(0, moves));
}

static bool is_spent(struct world *world, const struct battle *battle,
                     const struct combatant *current) {
    const struct turn *turn = &battle->turn;
    if (!current || current->actor->dead || turn->is_over || turn->deeds >= TURN_DEEDS_MAX)
        return true;
    const struct scene scene = scene_of(world, current->actor);
    return (battle->def->auto_end && !turn->actions && !turn->moves) ||
           (battle->def->skips && formula_holds(battle->def->skips, &scene));
}

static void close_turn(struct world *world, struct battle *battle,
                       const struct combatant *current) {
    battle->phase = BATTLE_TURN_ENDING;
    undo_forget(world, battle);
    if (!current) return;
    if (!current->actor->dead)
        moment_raise(world, current->actor, &(struct happening){MOMENT_TURN_END});
    volumes_end_turn(world, current->actor);
}

static void run_out_turn(struct world *world, struct battle *battle, struct combatant *current) {
    if (current && clock_fire_next(world, current->actor)) return;
    battle->phase = BATTLE_BETWEEN_TURNS;
    battle->turn = (struct turn){0};
    if (current && current->turns_left && --current->turns_left == 0)
        summons_on_dismissal(world, current->actor, 0);
    /* Or the dead would take up the places of a battle and of their master. */
    for (uint32_t i = battle->combatants.count; i--;) {
        struct actor *actor = battle->combatants.at[i]->actor;
        if (actor->dead && !actor->downed && actor->master && !actor->leader)
            summons_on_dismissal(world, actor, 0);
    }
}

bool turns_await(const struct battle *battle, const struct battle_player *player) {
    if (!battle->is_waiting || player->is_auto) return false;
    if (battle->stack.count) return player->side == battle->priority;
    const struct combatant *current = battle_current(battle);
    return current && current->player == player->actor->id;
}

/* False if the time is up. */
static bool wait_for_player(struct world *world, struct battle *battle, int64_t allowed_ms) {
    if (!battle->deadline_ms) battle->deadline_ms = world->now_ms + allowed_ms;
    if (world->now_ms >= battle->deadline_ms) return false;
    battle->is_waiting = true;
    step_at(world, battle, battle->deadline_ms);
    return true;
}

enum progress { GOES_ON, PAUSES, STOPS };

static enum progress note_silence(struct world *world, struct battle *battle,
                                  struct battle_player *player) {
    report_event(world, (struct event){.kind = EVENT_TIMED_OUT, .target = player->actor->id});
    if (++player->silences < battle->def->silences) return GOES_ON;
    step_at(world, battle, world->now_ms);
    battle_desert(world, player->actor);
    return STOPS;
}

static enum progress answer_stack(struct world *world, struct battle *battle) {
    struct battle_player *asked = battle->has_passed ? NULL : stack_find_responder(world, battle);
    if (asked && wait_for_player(world, battle, battle->def->time_limit_ms)) return STOPS;
    if (asked && note_silence(world, battle, asked) == STOPS) return STOPS;
    const bool plays_for_all = asked && battle->def->silence == SILENCE_IS_PLAYED;
    if (!battle->has_passed && computer_respond(world, battle, plays_for_all)) return PAUSES;
    stack_resolve_top(world, battle);
    return GOES_ON;
}

static enum progress act(struct world *world, struct battle *battle, struct combatant *current) {
    struct battle_player *player = battle_player(battle, current->player);
    if (player && !player->is_auto && !battle->turn.is_taken_over) {
        if (wait_for_player(world, battle, battle->turn.left_ms)) return STOPS;
        if (battle->def->silence == SILENCE_IS_PLAYED) battle->turn.is_taken_over = true;
        else battle->turn.is_over = true;
        return note_silence(world, battle, player);
    }
    if (computer_act(world, current->actor)) return PAUSES;
    battle->turn.is_over = true;
    return GOES_ON;
}

static enum progress go_on(struct world *world, struct battle *battle) {
    struct combatant *current = battle_current(battle);
    if (battle->phase == BATTLE_BETWEEN_TURNS) return begin_turn(world, battle) ? GOES_ON : STOPS;
    if (battle->phase == BATTLE_TURN_BEGUN) open_turn(world, battle, current);
    else if (battle->phase == BATTLE_TURN_ENDING) run_out_turn(world, battle, current);
    else if (battle->stack.count) return answer_stack(world, battle);
    else if (is_spent(world, battle, current)) close_turn(world, battle, current);
    else return act(world, battle, current);
    return GOES_ON;
}

void turns_on_alarm(struct world *world, uint64_t key) {
    struct battle *battle = world->zones.at[key]->battle;
    alarm_clear(world, &battle->alarm);
    battle->is_waiting = false;
    battle_touch(world, battle);
    if (!has_settled(world, battle)) return;
    /* Its own limits bound a battle, so its steps are no runaway chain. */
    world->generation = 1;
    if (decide(world, battle)) return;
    board_tidy(world, battle);
    const enum progress progress = go_on(world, battle);
    if (progress != STOPS)
        step_at(world, battle, world->now_ms + (progress == PAUSES ? battle->def->pause_ms : 0));
}

bool turns_check_turn(const struct actor *actor, struct error *error) {
    const struct battle *battle = actor->battle;
    if (!actor->combatant)
        return refuse(error, ERROR_WRONG_STATE, "%s does not fight in this battle",
                      actor_name(actor));
    if (battle->stack.count)
        return refuse_with(error, ERROR_WRONG_STATE, DETAILS(TEXT_DETAIL("reason", "stack")),
                           "only a response can be made while something is on the stack");
    return (battle->phase == BATTLE_ACTING && battle->turn.of == actor->id && !battle->is_over &&
            battle->turn.deeds < TURN_DEEDS_MAX) ||
           refuse_with(error, ERROR_WRONG_STATE, DETAILS(TEXT_DETAIL("reason", "not_your_turn")),
                       "it is not the turn of %s", actor_name(actor));
}

bool turns_check_actions(const struct actor *actor, int64_t need, struct error *error) {
    const int64_t have = actor->battle->turn.actions;
    return turns_check_turn(actor, error) &&
           (need <= have ||
            refuse_with(error, ERROR_NOT_ENOUGH,
                        DETAILS(TEXT_DETAIL("of", "actions"), NUMBER_DETAIL("need", need),
                                NUMBER_DETAIL("have", have)),
                        "that takes %" PRId64 " of the turn's actions; %" PRId64 " are left", need,
                        have));
}

void turns_spend_actions(struct battle *battle, int64_t count) {
    battle->turn.actions -= count;
    battle->turn.deeds++;
}

bool turns_check_cast(const struct actor *caster, const struct ability_def *ability,
                      struct error *error) {
    if (caster->phase != PHASE_IDLE)
        return refuse(error, ERROR_WRONG_STATE, "%s is busy", actor_name(caster));
    if (caster->combatant && caster->battle->stack.count && ability->timing != TIMING_TURN)
        return stack_check_response(caster, error);
    if (ability->timing == TIMING_RESPONSE)
        return refuse_with(error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("ability", ability->is.id),
                                   TEXT_DETAIL("reason", "nothing_to_answer")),
                           "%s is a response, and nothing is on the stack", ability->is.id);
    return turns_check_actions(caster, ability->turn_cost, error);
}

bool turns_move(struct world *world, struct actor *actor, struct point to, struct error *error) {
    const struct battle *battle = actor->battle;
    if (!battle->def->moves) return refuse(error, ERROR_FORBIDDEN, "nobody walks in this battle");
    if (!turns_check_turn(actor, error)) return false;
    struct walk walk;
    board_explore(battle, actor, battle->turn.moves, &walk);
    const uint32_t cell = board_cell_at(&walk, to);
    if (!walk.steps[cell])
        return refuse(error, ERROR_BAD_REQUEST, "%s is already in that cell", actor_name(actor));
    if (walk.steps[cell] == OUT_OF_REACH)
        return refuse_with(error, ERROR_OUT_OF_RANGE,
                           DETAILS(TEXT_DETAIL("reason", "unreachable"),
                                   NUMBER_DETAIL("moves", battle->turn.moves)),
                           "[%g, %g] is not a free cell within %" PRId64 " steps", to.x, to.y,
                           battle->turn.moves);
    board_walk(world, actor, &walk, cell);
    return true;
}
