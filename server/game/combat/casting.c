#include "game/combat/casting.h"

#include "base/number.h"
#include "game/actions/actions.h"
#include "game/combat/cast_checks.h"
#include "game/combat/cooldowns.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"

static void touch_phase(struct world *world, const struct actor *actor) {
    if (actor->phase != PHASE_IDLE)
        touch(world, actor, actor->phase == PHASE_WINDUP ? CHANGE_CASTING : CHANGE_RECOVERY,
              VISIBLE_PUBLIC);
}

static void end_phase(struct world *world, struct actor *actor) {
    touch_phase(world, actor);
    alarm_clear(world, &actor->phase_end);
    actor->phase = PHASE_IDLE;
    actor->cast = (struct cast){0};
}

static void begin_phase(struct world *world, struct actor *actor, enum phase phase,
                        const struct cast *cast, int64_t duration_ms) {
    actor->phase = phase;
    actor->cast = *cast;
    alarm_set(world, actor, &actor->phase_end, world->now_ms + duration_ms, ALARM_PHASE, 0);
    touch_phase(world, actor);
}

void casting_cancel(struct world *world, struct actor *actor) {
    end_phase(world, actor);
    actor->queued = (struct cast){0};
}

static int64_t duration_ms(const struct formula *formula, const struct scene *scene) {
    return formula ? number_seconds_to_ms(formula_value(formula, scene)) : 0;
}

static void pay(const struct scene *scene, const struct ability_def *ability) {
    struct actor *caster = scene->roles[ROLE_HOLDER].actor;
    cooldown_start(scene->world, caster, ability, duration_ms(ability->cooldown, scene));
    if (!ability->cost.count) return;
    /* All are worked out before any is paid, as they were checked. */
    ARRAY(double) costs = {0};
    EACH (cost, &ability->cost) array_push(&costs, cast_cost(scene, cost));
    for (uint32_t i = 0; i < costs.count; i++)
        pool_add(scene->world, caster, ability->cost.at[i].of, -costs.at[i]);
    array_free(&costs);
    values_settle(scene->world, caster);
}

/* One cast, from its checks to its actions. */
struct attempt {
    const struct cast *cast;
    struct act act;
    struct plan plan;
};

static bool check(struct attempt *attempt, struct world *world, struct actor *caster, bool pays,
                  struct error *error) {
    const struct cast *cast = attempt->cast;
    const struct ability_def *ability = cast->ability;
    attempt->act = (struct act){.scene = scene_of(world, caster),
                                .origin = &ability->is,
                                .ability = ability->is.id,
                                .aim = cast->aim};
    attempt->plan = (struct plan){.asker = caster};
    struct scene *scene = &attempt->act.scene;
    return cast_check_known(world, caster, ability, error) &&
           cast_check_target(scene, cast, error) && cast_check_requirement(scene, ability, error) &&
           (!pays || cast_check_cooldown(scene, ability, error)) &&
           cast_check_range(scene, cast, error) &&
           (!pays || cast_check_cost(scene, ability, error)) &&
           plan_check(&attempt->plan, &attempt->act, &ability->actions, 1, error);
}

static void execute(struct attempt *attempt, struct world *world, struct actor *caster) {
    const struct ability_def *ability = attempt->cast->ability;
    const int64_t recovery_ms = duration_ms(ability->recovery, &attempt->act.scene);
    if (recovery_ms && !caster->dead)
        begin_phase(world, caster, PHASE_RECOVERY, attempt->cast, recovery_ms);
    plan_run(&attempt->plan, &attempt->act, &ability->actions, 1);
}

static bool start(struct world *world, struct actor *caster, const struct cast *cast,
                  struct error *error) {
    const struct ability_def *ability = cast->ability;
    struct attempt attempt;
    attempt.cast = cast;
    if (!check(&attempt, world, caster, true, error)) return false;

    const int64_t windup_ms = duration_ms(ability->windup, &attempt.act.scene);
    if (windup_ms) {
        plan_discard(&attempt.plan);
        begin_phase(world, caster, PHASE_WINDUP, cast, windup_ms);
    }
    if (!windup_ms || ability->pay == PAY_AT_WINDUP) pay(&attempt.act.scene, ability);
    if (!windup_ms) execute(&attempt, world, caster);
    return true;
}

static bool finish_windup(struct world *world, struct actor *caster, const struct cast *cast,
                          struct error *error) {
    const bool pays = cast->ability->pay == PAY_AT_EXECUTION;
    struct attempt attempt;
    attempt.cast = cast;
    if (!check(&attempt, world, caster, pays, error)) return false;
    if (pays) pay(&attempt.act.scene, cast->ability);
    execute(&attempt, world, caster);
    return true;
}

static void report_failure(struct world *world, const struct actor *caster, const struct cast *cast,
                           const struct error *error) {
    report_event(world, (struct event){.kind = EVENT_CAST_FAILED,
                                       .visible = VISIBLE_OWNER,
                                       .target = caster->id,
                                       .ability = cast->ability->is.id,
                                       .name = error_specs[error->code].name,
                                       .message = error->message});
}

void casting_on_phase_end(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    struct error error;
    const struct cast cast = actor->cast;
    const bool was_winding_up = actor->phase == PHASE_WINDUP;
    end_phase(world, actor);
    if (was_winding_up && !finish_windup(world, actor, &cast, &error))
        report_failure(world, actor, &cast, &error);
    if (actor->phase != PHASE_IDLE || !actor->queued.ability) return;
    const struct cast next = actor->queued;
    actor->queued = (struct cast){0};
    if (!start(world, actor, &next, &error)) report_failure(world, actor, &next, &error);
}

/* Fills in the default target, and drops what the ability has no use for. */
static bool take_aim(const struct actor *caster, struct cast *cast, struct error *error) {
    const struct ability_def *ability = cast->ability;
    if (cast->target && cast->aim.given)
        return refuse(error, ERROR_BAD_REQUEST, "give 'target' or 'pos', not both");
    if (ability->target == TARGET_POINT)
        return cast->aim.given ||
               refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "pos")),
                           "%s needs a 'pos'", ability->is.id);
    if (ability->target == TARGET_SELF || (ability->target == TARGET_ALLY && !cast->target))
        *cast = (struct cast){.ability = ability, .target = caster->id};
    return cast->target ||
           refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "target")),
                       "%s needs a 'target'", ability->is.id);
}

static bool handle_cast(const struct command *command, const void *given) {
    struct cast cast = *(const struct cast *)given;
    struct actor *caster = command->actor;
    const bool busy = caster->phase != PHASE_IDLE;
    if (!cast_check_known(command->world, caster, cast.ability, command->error) ||
        !take_aim(caster, &cast, command->error))
        return false;
    if (busy) caster->queued = cast;
    else if (!start(command->world, caster, &cast, command->error)) return false;
    write_bool(command->result, "queued", busy);
    return true;
}

const struct command_spec cast_command = {
    .op = {"cast",
           "Uses an ability. During another cast it is queued, replacing any queued before, and is "
           "checked when its turn comes.",
           .keyed = true,
           .arguments = FIELDS({AT(cast, ability), FIELD_REF, "One that the character has.",
                                .required = true, .kind = KIND_ABILITY},
                               {AT(cast, target), FIELD_ID,
                                "The actor to aim at. An ability on `self` ignores it."},
                               {NAMED("pos", cast, aim), FIELD_POINT,
                                "The point to aim at, for an ability on a `point`."}),
           .result = FIELDS({RESULT("queued"), FIELD_BOOL, "It waits for the cast before it.",
                             .required = true})},
    .handle = handle_cast,
};
