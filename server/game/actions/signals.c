/* The actions by which one piece of logic tells another. */
#include "base/number.h"
#include "game/abroad/schedules.h"
#include "game/actions/catalog.h"
#include "game/logic/hooks.h"
#include "game/logic/variables.h"
#include "game/quests/quests.h"

struct assignment {
    const struct variable_def *variable;
    const struct formula *to, *add;
};

static void check_set(struct reader *reader, void *value) {
    (void)value;
    if (reader_has(reader, "to") == reader_has(reader, "add"))
        reader_error(reader, NULL, "needs either 'to' or 'add'");
}

static void run_set(struct act *act, const void *arguments) {
    const struct assignment *assignment = arguments;
    struct world *world = act->scene.world;
    const struct variable_def *variable = assignment->variable;
    struct actor *owner =
        act->subject || variable->scope < VARIABLE_OF_ZONE ? act->subject : act_holder(act);
    const double value =
        formula_value(assignment->to ? assignment->to : assignment->add, &act->scene);
    if (schedules_is_echo(act)) schedules_echo_variable(world, variable);
    else
        (assignment->to ? variable_set : variable_add)(world, owner, variable, value,
                                                       act_holder(act));
}

const struct action_spec set_action = {
    "set",
    "Changes a variable: the holder's, unless it has an `on`.",
    {.size = sizeof(struct assignment),
     .check = check_set,
     .fields = FIELDS(
         {AT(assignment, variable), FIELD_REF, "Which.", .required = true, .kind = KIND_VARIABLE},
         {AT(assignment, to), FIELD_FORMULA, "Its new value."},
         {AT(assignment, add), FIELD_FORMULA, "Or what to add to it."})},
    .run = run_set,
    .on_holder = true,
    .anywhere = true};

struct signal {
    const char *name;
    const struct formula *amount;
};

static void run_signal(struct act *act, const void *arguments) {
    const struct signal *signal = arguments;
    const double amount = formula_or(signal->amount, &act->scene, 0);
    if (actor_keeper(act->subject)->quests.count)
        quests_note(act->scene.world, actor_keeper(act->subject),
                    &(struct objective_def){.signal = signal->name},
                    signal->amount ? number_to_count(amount) : 1);
    moment_raise(act->scene.world, act->subject,
                 &(struct happening){MOMENT_SIGNAL, act_doer(act)->id, .amount = amount,
                                     .about = signal->name});
}

const struct action_spec signal_action = {
    "signal",
    "Raises an event of the game's own on an actor, for its hooks, graphs and waiting lists.",
    {.size = sizeof(struct signal),
     .fields = FIELDS({AT(signal, name), FIELD_WORD, "Any name.", .required = true},
                      {AT(signal, amount), FIELD_FORMULA, "A number to go with it."})},
    .run = run_signal};

struct turn {
    enum { TURN_START, TURN_END } phase;
};

static void run_turn(struct act *act, const void *arguments) {
    const bool starts = ((const struct turn *)arguments)->phase == TURN_START;
    moment_raise(act->scene.world, act->subject,
                 &(struct happening){starts ? MOMENT_TURN_START : MOMENT_TURN_END});
}

const struct action_spec turn_action = {
    "turn",
    "Raises `turn_start` or `turn_end` on an actor, for a game that keeps its own turns.",
    {.size = sizeof(struct turn),
     .fields = FIELDS({AT(turn, phase), FIELD_CHOICE, "Which.", .required = true,
                       .choices = CHOICES("start", "end")})},
    .run = run_turn};
