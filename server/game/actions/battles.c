/* The actions that start, steer and end battles. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/battle/stack.h"
#include "game/battle/starting.h"
#include "game/battle/turns.h"

struct engagement {
    const struct battle_def *battle;
};

static void run_battle(struct act *act, const void *arguments) {
    struct error refusal;
    act->failed = !actor_is_played(act->subject) ||
                  !battle_start(act->scene.world, ((const struct engagement *)arguments)->battle,
                                &(struct battle_entry){actor_keeper(act->subject)}, &refusal);
}

const struct action_spec battle_action = {
    "battle",
    "Takes a player into a battle. It fails if the player is in one, is dead, or has nobody to "
    "fight with.",
    {.size = sizeof(struct engagement),
     .fields = FIELDS({AT(engagement, battle), FIELD_REF, "Which. It is not a `duel`.",
                       .required = true, .kind = KIND_BATTLE})},
    .run = run_battle};

struct verdict {
    enum { VERDICT_WON, VERDICT_LOST, VERDICT_DRAW } outcome;
};

static void run_end_battle(struct act *act, const void *arguments) {
    struct battle *battle = act->subject->battle;
    const unsigned winners[] = {act->subject->side, !act->subject->side, NO_SIDE};
    if (!battle || battle->is_decided) return;
    battle->is_decided = true;
    battle->winner = winners[((const struct verdict *)arguments)->outcome];
    turns_stir(act->scene.world, battle);
}

const struct action_spec end_battle_action = {
    "end_battle",
    "Decides the holder's battle, whoever is still standing.",
    {.size = sizeof(struct verdict),
     .fields = FIELDS({AT(verdict, outcome), FIELD_CHOICE, "For its side.", .required = true,
                       .choices = CHOICES("won", "lost", "draw")})},
    .run = run_end_battle,
    .on_holder = true};

struct hastening {
    const struct formula *actions, *moves, *charge;
};

static void run_tempo(struct act *act, const void *arguments) {
    enum { CHARGE_MAX = 1000 };
    const struct hastening *change = arguments;
    struct combatant *combatant = act->subject->combatant;
    if (!combatant) return;
    struct battle *battle = act->subject->battle;
    combatant->charge = number_clamp(combatant->charge + formula_or(change->charge, &act->scene, 0),
                                     -CHARGE_MAX, CHARGE_MAX);
    act->scene.world->shared_changes += change->charge != NULL;
    if (battle->turn.of == act->subject->id) {
        const double actions = formula_or(change->actions, &act->scene, 0);
        turns_adjust(battle, actions, formula_or(change->moves, &act->scene, 0));
    }
    battle_touch(act->scene.world, battle);
    turns_stir(act->scene.world, battle);
}

const struct action_spec tempo_action = {
    "tempo",
    "Adds to, or takes from, a fighter's charge time, or what is left of its turn.",
    {.size = sizeof(struct hastening),
     .fields =
         FIELDS({AT(hastening, charge), FIELD_FORMULA, "Charge time; a turn takes 100."},
                {AT(hastening, actions), FIELD_FORMULA, "Actions, if it is that fighter's turn."},
                {AT(hastening, moves), FIELD_FORMULA, "Steps, likewise."})},
    .run = run_tempo};

struct denial {
    const struct tag_def *tag;
};

static void run_counter(struct act *act, const void *arguments) {
    struct battle *battle = act->subject->battle;
    act->scene.result = battle && stack_counter(act->scene.world, battle, act->subject->id,
                                                ((const struct denial *)arguments)->tag);
    if (battle) turns_stir(act->scene.world, battle);
}

const struct action_spec counter_action = {
    "counter",
    "Removes the top of the battle's stack, unresolved and with no refund. `result()` is then 1 if "
    "it did.",
    {.size = sizeof(struct denial),
     .fields = FIELDS(
         {AT(denial, tag), FIELD_REF, "Only if that ability has this tag.", .kind = KIND_TAG})},
    .run = run_counter,
    .on_holder = true};
