#include "game/stats/levels.h"

#include <inttypes.h>

#include "base/number.h"
#include "game/logic/hooks.h"
#include "game/progression/skills.h"
#include "game/scene.h"
#include "game/stats/values.h"

static int64_t capped_sum(int64_t a, int64_t b) {
    return b > WHOLE_MAX - a ? WHOLE_MAX : a + b;
}

static void rise(struct world *world, struct actor *actor) {
    actor->values[VALUE_LEVEL]++;
    touch(world, actor, CHANGE_LEVEL, VISIBLE_PUBLIC);
    values_pass_on(world, actor, VALUE_LEVEL);
    skills_follow_level(world, actor);
    values_settle(world, actor);
    const struct scene scene = scene_of(world, actor);
    const int64_t points =
        number_to_count(formula_value(world->content->game.levels.attribute_points, &scene));
    actor->attribute_points = capped_sum(actor->attribute_points, points);
    if (points) touch(world, actor, CHANGE_ATTRIBUTE_POINTS, VISIBLE_OWNER);
}

void levels_start_at(struct world *world, struct actor *actor, int64_t level) {
    while (actor_level(actor) < whole_min(level, world->content->game.levels.max))
        rise(world, actor);
    actor->values[VALUE_LEVEL] = (double)level;
    values_pass_on(world, actor, VALUE_LEVEL);
}

static void gain_level(struct world *world, struct actor *actor) {
    rise(world, actor);
    report_event(world, (struct event){.kind = EVENT_LEVEL_UP,
                                       .target = actor->id,
                                       .amount = actor->values[VALUE_LEVEL]});
    moment_raise(world, actor,
                 &(struct happening){MOMENT_LEVEL_UP, .amount = actor->values[VALUE_LEVEL]});
}

void levels_add_xp(struct world *world, struct actor *actor, int64_t amount) {
    const int64_t max = world->content->game.levels.max;
    if (actor_level(actor) >= max) return;
    const int64_t before = actor->xp;
    actor->xp = capped_sum(actor->xp, amount);
    while (actor_level(actor) < max && (double)actor->xp >= actor->values[VALUE_XP_TO_NEXT]) {
        actor->xp -= (int64_t)actor->values[VALUE_XP_TO_NEXT];
        gain_level(world, actor);
    }
    if (actor_level(actor) == max) actor->xp = 0;
    if (actor->xp != before) touch(world, actor, CHANGE_XP, VISIBLE_OWNER);
    values_pass_on(world, actor, VALUE_FACTS);
    values_settle(world, actor);
}

void levels_share_xp(struct world *world, struct actor *character, int64_t amount) {
    levels_add_xp(world, character, amount);
    EACH_POINTER (unit, &character->units) {
        if (unit->is_active) levels_add_xp(world, unit, amount);
    }
}

struct allocate_arguments {
    const struct stat_def *stat;
    int64_t points;
};

static bool handle_allocate(const struct command *command, const void *given) {
    const struct allocate_arguments *arguments = given;
    struct actor *actor = command->actor;
    const struct stat_def *stat = arguments->stat;
    if (!stat->allocatable)
        return refuse_with(command->error, ERROR_BAD_REQUEST,
                           DETAILS(TEXT_DETAIL("stat", stat->is.id)),
                           "points cannot be spent on %s", stat->is.id);
    if (arguments->points > actor->attribute_points)
        return refuse_with(command->error, ERROR_NOT_ENOUGH,
                           DETAILS(NUMBER_DETAIL("need", arguments->points),
                                   NUMBER_DETAIL("have", actor->attribute_points)),
                           "that needs %" PRId64 " attribute points; you have %" PRId64,
                           arguments->points, actor->attribute_points);

    actor->attribute_points -= arguments->points;
    actor->allocated[stat->is.index] =
        capped_sum(actor->allocated[stat->is.index], arguments->points);
    touch(command->world, actor, CHANGE_ATTRIBUTE_POINTS, VISIBLE_OWNER);
    values_mark_stale(command->world, actor, value_of_base(stat));
    values_pass_on(command->world, actor, VALUE_FACTS);
    values_settle(command->world, actor);
    return true;
}

const struct command_spec allocate_command = {
    .op = {"allocate", "Spends attribute points: each adds 1 to a stat's base.", .keyed = true,
           .arguments = FIELDS({AT(allocate_arguments, stat), FIELD_REF, "An `allocatable` stat.",
                                .required = true, .kind = KIND_STAT},
                               {AT(allocate_arguments, points), FIELD_WHOLE, "How many.",
                                .required = true, .min = 1},
                               UNIT_FIELD)},
    .handle = handle_allocate,
    .when_dead = true,
};
