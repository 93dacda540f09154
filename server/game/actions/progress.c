/* The actions on a player's build, roster, run and account. */
#include <inttypes.h>

#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/items/equipment.h"
#include "game/items/instances.h"
#include "game/logic/plans.h"
#include "game/progression/aspects.h"
#include "game/progression/honors.h"
#include "game/progression/runs.h"
#include "game/progression/skills.h"
#include "game/roster/roster.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"

struct training {
    const struct formula *amount;
    const struct item_def *aspect;
};

static void check_training(struct reader *reader, void *value) {
    check_at_least(reader, "amount", ((const struct training *)value)->amount, 0);
}

static int64_t amount_of(const struct act *act, const void *arguments) {
    return number_to_count(
        formula_value(((const struct training *)arguments)->amount, &act->scene));
}

static void run_skill_points(struct act *act, const void *arguments) {
    skills_give_points(act->scene.world, act->subject, amount_of(act, arguments));
    values_settle(act->scene.world, act->subject);
}

const struct action_spec skill_points_action = {
    "skill_points",
    "Gives skill points, besides those from levels.",
    {.size = sizeof(struct training),
     .check = check_training,
     .fields = FIELDS(
         {AT(training, amount), FIELD_FORMULA, "How many, rounded down.", .required = true})},
    .run = run_skill_points};

static void run_aspect_xp(struct act *act, const void *arguments) {
    struct world *world = act->scene.world;
    const struct item_def *named = ((const struct training *)arguments)->aspect;
    const int64_t amount = amount_of(act, arguments);
    if (!actor_is_played(act->subject)) return;
    if (named && named->aspect) aspects_add_xp(world, act->subject, named, amount);
    for (uint32_t i = 0; !named && i < world->content->slots.count; i++) {
        const struct item_def *worn = act->subject->equipment[i].def;
        if (worn && worn->aspect) aspects_add_xp(world, act->subject, worn, amount);
    }
}

const struct action_spec aspect_xp_action = {
    "aspect_xp",
    "Gives experience towards the next tier to each aspect that an actor wears.",
    {.size = sizeof(struct training),
     .check = check_training,
     .fields = FIELDS(
         {AT(training, amount), FIELD_FORMULA, "How much, rounded down.", .required = true},
         {AT(training, aspect), FIELD_REF, "Only to this one, worn or not.", .kind = KIND_ITEM})},
    .run = run_aspect_xp};

struct recruit {
    const struct actor_def *actor;
    const char *name;
    const struct formula *level;
    LIST(const struct item_def *) wears;
    bool is_of_run;
};

static void check_recruit(struct reader *reader, void *value) {
    check_at_least(reader, "level", ((const struct recruit *)value)->level, 1);
}

static bool check_room_for_recruit(struct act *act, const void *arguments, struct error *error) {
    (void)arguments;
    const int64_t most = act->scene.content->game.roster.max;
    return actor_keeper(act->subject)->units.count + ++act->plan->recruits <= most ||
           refuse_with(error, ERROR_LIMIT_REACHED, DETAILS(NUMBER_DETAIL("max", most)),
                       "a roster holds at most %" PRId64 " units", most);
}

static void run_recruit(struct act *act, const void *arguments) {
    const struct recruit *recruit = arguments;
    struct world *world = act->scene.world;
    const double level =
        number_floor(formula_or(recruit->level, &act->scene, (double)recruit->actor->level));
    if (!world->content->game.roster.max)
        world_warn(world, "'recruit' does nothing in a game with no 'game.roster'");
    struct actor *unit =
        actor_is_played(act->subject)
            ? roster_recruit(world, actor_keeper(act->subject),
                             (struct recruiting){recruit->actor, recruit->name,
                                                 (int64_t)number_clamp(level, 1, LEVEL_MAX),
                                                 recruit->is_of_run})
            : NULL;
    act->failed = !unit;
    if (!unit) return;
    const struct ledger_cause outer = world->cause;
    world->cause = (struct ledger_cause){"recruit", recruit->actor->is.id};
    EACH_POINTER (item, &recruit->wears) equipment_issue(world, unit, item);
    world->cause = outer;
    pools_refill(world, unit);
    holdings_changed(world, unit);
    act->scene.result = (double)unit->id;
}

const struct action_spec recruit_action = {
    "recruit",
    "Adds a unit to a player's roster, as active if there is room. With a full roster, a request "
    "is refused; any other list fails.",
    {.size = sizeof(struct recruit),
     .check = check_recruit,
     .fields = FIELDS(
         {AT(recruit, actor), FIELD_REF, "What it is.", .required = true, .kind = KIND_ACTOR},
         {AT(recruit, name), FIELD_TEXT, "In place of that definition's."},
         {AT(recruit, level), FIELD_FORMULA, "In place of that definition's."},
         {AT(recruit, wears), FIELD_REFS,
          "New aspects and gear that it comes with. Any for which it has no free slot go to the "
          "bag.",
          .kind = KIND_ITEM},
         {NAMED("run", recruit, is_of_run), FIELD_BOOL, "It is released when a run ends."})},
    .run = run_recruit,
    .check = check_room_for_recruit};

static void run_release(struct act *act, const void *arguments) {
    (void)arguments;
    if (act->subject->leader) roster_release(act->scene.world, act->subject);
}

const struct action_spec release_action = {
    "release",
    "Takes a unit out of its roster for good. What it wears goes to the bag.",
    {.size = 0},
    .run = run_release};

struct honoring {
    const struct honor_def *unlock, *achievement;
};

static void check_honoring(struct reader *reader, void *value) {
    (void)value;
    if (reader_has(reader, "unlock") == reader_has(reader, "achievement"))
        reader_error(reader, NULL, "needs either 'unlock' or 'achievement'");
}

static void run_unlock(struct act *act, const void *arguments) {
    const struct honoring *honoring = arguments;
    if (actor_is_played(act->subject))
        honors_grant(act->scene.world, actor_keeper(act->subject),
                     honoring->unlock ? honoring->unlock : honoring->achievement);
}

const struct action_spec unlock_action = {
    "unlock",
    "Gives a player's account an unlock or an achievement, unless it has it.",
    {.size = sizeof(struct honoring),
     .check = check_honoring,
     .fields = FIELDS(
         {AT(honoring, unlock), FIELD_REF, "An unlock.", .kind = KIND_UNLOCK},
         {AT(honoring, achievement), FIELD_REF, "Or an achievement.", .kind = KIND_ACHIEVEMENT})},
    .run = run_unlock};

struct finish {
    bool won;
};

static void run_end_run(struct act *act, const void *arguments) {
    run_end(act->scene.world, actor_keeper(act->subject), ((const struct finish *)arguments)->won);
}

const struct action_spec end_run_action = {
    "end_run",
    "Ends a player's run, if it is on one.",
    {.size = sizeof(struct finish),
     .fields = FIELDS({AT(finish, won), FIELD_BOOL, "It is won, not lost."})},
    .run = run_end_run};
