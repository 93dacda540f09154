/* The actions on abilities and casts. */
#include "base/number.h"
#include "game/abilities/cast_checks.h"
#include "game/abilities/casting.h"
#include "game/abilities/cooldowns.h"
#include "game/abilities/known.h"
#include "game/actions/catalog.h"
#include "game/scene.h"
#include "game/stats/values.h"

struct about_ability {
    const struct ability_def *ability;
    const struct formula *number;
    bool is_free;
};

#define ABILITY_FIELD \
    { AT(about_ability, ability), FIELD_REF, "Which.", .required = true, .kind = KIND_ABILITY }

static void check_cast(struct reader *reader, void *value) {
    if (!((const struct about_ability *)value)->is_free) reader_note_wait(reader, "cast");
}

static void cast_for_free(const struct act *act, const struct ability_def *ability) {
    struct act own = {.scene = ability_scene(act->scene.world, act->subject, ability),
                      .origin = &ability->is,
                      .chain = act->chain,
                      .aim = act->aim,
                      .lineage = act->lineage,
                      .struck = act->struck};
    if (ability->target != TARGET_SELF)
        own.scene.roles[ROLE_TARGET] = participant_of(act->scene.roles[ROLE_TARGET].actor);
    actions_run(&own, &ability->actions);
}

static bool begin_cast(const struct act *act, const struct ability_def *ability) {
    struct world *world = act->scene.world;
    struct actor *caster = act->subject;
    struct cast cast = {ability, act->scene.roles[ROLE_TARGET].id};
    if (act->aim.given && ability->target >= TARGET_POINT)
        cast = (struct cast){ability, .aim = act->aim};
    struct error refusal;
    bool queued = false;
    return caster->present && !caster->dead && caster->phase == PHASE_IDLE &&
           cast_check_known(world, caster, ability, &refusal) &&
           cast_take_aim(world, caster, &cast, &refusal) &&
           casting_request(world, caster, &cast, &queued, &refusal);
}

static bool step_cast(struct act *act, struct frame *frame) {
    const struct about_ability *about = frame->arguments;
    const struct actor *caster = act->subject;
    if (about->is_free) {
        cast_for_free(act, about->ability);
        return false;
    }
    if (!frame->turn && !begin_cast(act, about->ability)) return frame_end(act, true);
    if (!frame->turn) frame->count = caster->cast.started_ms;
    if (caster->phase == PHASE_IDLE || caster->cast.started_ms != frame->count) return false;
    act->wait_ms = whole_max(1, caster->phase_end.at_ms - act->scene.world->now_ms);
    return true;
}

const struct action_spec cast_action = {
    "cast",
    "Has the holder cast an ability at the target or the aim, as a player would, and waits until "
    "that is over. It fails if the holder is busy, or the cast is refused.",
    {.size = sizeof(struct about_ability),
     .check = check_cast,
     .fields = FIELDS(ABILITY_FIELD,
                      {NAMED("free", about_ability, is_free), FIELD_BOOL,
                       "Only runs the ability's actions, at once. The holder need not have it."})},
    .step = step_cast,
    .on_holder = true};

static void check_learn(struct reader *reader, void *value) {
    check_at_least(reader, "rank", ((const struct about_ability *)value)->number, 1);
}

static void run_learn(struct act *act, const void *arguments) {
    const struct about_ability *about = arguments;
    const int64_t rank = whole_min(number_to_count(formula_value(about->number, &act->scene)),
                                   about->ability->max_rank);
    known_learn(act->scene.world, act->subject, about->ability,
                whole_max(rank, known_learned_rank(act->subject, about->ability)));
    values_settle(act->scene.world, act->subject);
}

const struct action_spec learn_action = {
    "learn",
    "Teaches an ability for good. It never lowers a rank.",
    {.size = sizeof(struct about_ability),
     .check = check_learn,
     .fields = FIELDS(ABILITY_FIELD,
                      {NAMED("rank", about_ability, number), FIELD_FORMULA,
                       "For the next one, write `ability_rank('id') + 1`.", .fallback = "1"})},
    .run = run_learn};

static void run_forget(struct act *act, const void *arguments) {
    known_learn(act->scene.world, act->subject, ((const struct about_ability *)arguments)->ability,
                0);
    values_settle(act->scene.world, act->subject);
}

const struct action_spec forget_action = {
    "forget",
    "Takes away an ability that was learned. One that a source grants stays.",
    {.size = sizeof(struct about_ability), .fields = FIELDS(ABILITY_FIELD)},
    .run = run_forget};

static void run_interrupt(struct act *act, const void *arguments) {
    (void)arguments;
    act->scene.result = casting_interrupt(act->scene.world, act->subject, "action");
}

const struct action_spec interrupt_action = {
    "interrupt",
    "Ends any wind-up or channel, and the waiting actions of an ability with "
    "`interrupted_by.actions`. `result()` is then 1 if it ended anything.",
    {.size = 0},
    .run = run_interrupt};

static void run_cooldown(struct act *act, const void *arguments) {
    const struct about_ability *about = arguments;
    const int64_t left_ms = number_seconds_to_ms(formula_value(about->number, &act->scene));
    const struct cooldown *running = cooldown_find(act->subject, about->ability);
    if (running) cooldown_set(act->scene.world, act->subject, *running, left_ms);
    else if (left_ms)
        cooldown_set(act->scene.world, act->subject, (struct cooldown){about->ability, 1, left_ms},
                     left_ms);
}

const struct action_spec cooldown_action = {
    "cooldown",
    "Sets the time until an ability, or its next charge, is ready.",
    {.size = sizeof(struct about_ability),
     .fields =
         FIELDS(ABILITY_FIELD, {NAMED("seconds", about_ability, number), FIELD_FORMULA,
                                "For one less, write `cooldown('id') - 1`.", .fallback = "0"})},
    .run = run_cooldown};
