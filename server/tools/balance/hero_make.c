/* Makes a build's character, by the commands that a player would send. */
#include <inttypes.h>

#include "base/number.h"
#include "game/items/equipment.h"
#include "game/logic/plans.h"
#include "game/stats/levels.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"
#include "game/world/presence.h"
#include "tools/balance/hero.h"

struct making {
    const struct hero *hero;
    struct world *world;
    struct actor *actor;
    double points, shares; /* all that it has earned; the percent of them spent so far */
    struct buffer result;
    struct error *error;
};

static bool run(struct making *making, const struct command_spec *spec, const void *arguments) {
    making->result.length = 0;
    return command_run(
        spec, &(struct command){making->world, making->actor, &making->result, making->error},
        arguments);
}

static void set_argument(struct request *request, const struct command_spec *spec, const char *name,
                         const void *value, size_t size) {
    memcpy(request->arguments + field_find(spec->op.arguments, name)->offset, value, size);
}

static bool wear(struct making *making, struct item_choice item) {
    struct request request = {0};
    set_argument(&request, &equip_command, "item", &item, sizeof item);
    return run(making, &equip_command, request.arguments);
}

/* Shares are rounded as they add up, so that 50% and 50% leave no point over. */
static bool spend(struct making *making, const struct chore *chore) {
    const double before = number_round(making->points * making->shares / 100);
    if (chore->is_share) making->shares += chore->amount;
    const int64_t points = number_to_count(
        chore->is_share ? number_round(making->points * making->shares / 100) - before
                        : chore->amount);
    struct request request = {0};
    set_argument(&request, &allocate_command, "stat", &chore->stat, sizeof chore->stat);
    set_argument(&request, &allocate_command, "points", &points, sizeof points);
    return !points || run(making, &allocate_command, request.arguments);
}

/* A roll may have made a unique of it. */
static bool receive_and_wear(struct making *making, const struct chore *chore) {
    const uint64_t first_new = making->world->ids.next;
    if (!actions_run_snippet(making->world, making->actor, chore->actions, making->error))
        return false;
    struct item_choice choice = {.def = chore->item};
    EACH (item, &making->actor->items) {
        if (item->id >= first_new && (item->def == chore->item || item->def->base == chore->item))
            choice = (struct item_choice){.id = item->id};
    }
    return wear(making, choice);
}

static bool do_chore(struct making *making, const struct chore *chore) {
    struct world *world = making->world;
    switch (chore->kind) {
    case CHORE_POINTS: return spend(making, chore);
    case CHORE_GEAR: return receive_and_wear(making, chore);
    case CHORE_GIVEN:
        return actions_run_snippet(world, making->actor, chore->actions, making->error);
    case CHORE_DO: return run(making, chore->command, chore->request.arguments);
    default:
        return world_advance(world, world->now_ms + number_seconds_to_ms(chore->amount),
                             UINT32_MAX);
    }
}

static void give_bonuses(struct making *making) {
    world_begin_step(making->world);
    EACH_POINTER (bonus, &making->hero->bonuses) bonus_give(making->world, making->actor, bonus);
    world_end_step(making->world);
}

/* A pool that was full stays full when the chore raises its maximum, or when a change of gear takes
 * the bonuses away for a moment. */
static bool do_chore_rested(struct making *making, const struct chore *chore) {
    const struct content *content = making->world->content;
    struct actor *actor = making->actor;
    double *before = memory_copy(actor->values, content->values.count * sizeof *before);
    const bool ok = do_chore(making, chore);
    double *between = memory_copy(actor->values, content->values.count * sizeof *between);
    give_bonuses(making);
    EACH_POINTER (pool, &content->pools) {
        const uint32_t max = value_of_pool_max(content, pool);
        if (before[max] > 0 && before[value_of_pool(content, pool)] == before[max] && !actor->dead)
            pool_add(making->world, actor, pool,
                     fmax(0, actor->values[max] - fmin(before[max], between[max])));
    }
    values_settle(making->world, actor);
    world_advance(making->world, making->world->now_ms, UINT32_MAX);
    free(between);
    free(before);
    return ok;
}

static bool do_chores(struct making *making, enum chore_kind first, enum chore_kind last) {
    EACH_POINTER (chore, &making->hero->chores) {
        if (chore->kind >= first && chore->kind <= last && !do_chore_rested(making, chore))
            return refuse(making->error, making->error->code, "%s: %s", chore->origin,
                          making->error->message);
    }
    return true;
}

static bool gain_levels(struct making *making) {
    const struct hero *hero = making->hero;
    struct actor *actor = making->actor;
    const int64_t highest = whole_max(hero->content->game.levels.max, hero->class->level);
    if (hero->level && (hero->level < hero->class->level || hero->level > highest))
        return refuse(making->error, ERROR_OUT_OF_RANGE,
                      "the levels of %s run from %" PRId64 " to %" PRId64 ", not to %" PRId64,
                      hero->class->is.id, hero->class->level, highest, hero->level);
    for (int64_t left = hero->level; left && actor_level(actor) < hero->level; left--) {
        world_begin_step(making->world);
        levels_add_xp(making->world, actor,
                      whole_max(0, (int64_t)actor->values[VALUE_XP_TO_NEXT] - actor->xp));
        world_end_step(making->world);
    }
    making->points = (double)actor->attribute_points;
    return true;
}

/* What it may not wear stays in the bag, and so does what a slot is already filled for. */
static void wear_starting_gear(struct making *making) {
    EACH (given, &making->hero->class->items) {
        const struct item_def *def = given->of;
        const struct slot_def *slot =
            equipment_choose_slot(making->world, making->actor, def, NULL, making->error);
        if (slot && !making->actor->equipment[slot->is.index].def)
            wear(making, (struct item_choice){.def = def});
    }
}

static bool equip(struct making *making) {
    if (!gain_levels(making) || !do_chores(making, CHORE_POINTS, CHORE_POINTS)) return false;
    give_bonuses(making);
    if (!making->hero->is_bare) wear_starting_gear(making);
    if (!do_chores(making, CHORE_GEAR, CHORE_GEAR)) return false;
    give_bonuses(making);
    pools_refill(making->world, making->actor);
    values_settle(making->world, making->actor);
    return do_chores(making, CHORE_GIVEN, CHORE_WAIT);
}

struct actor *hero_make(const struct hero *hero, struct world *world, struct error *error) {
    struct making making = {hero, world, .error = error};
    making.actor = character_create(world, 1, definition_label(&hero->class->is), hero->class);
    character_enter(world, making.actor);
    const bool ok = equip(&making);
    buffer_free(&making.result);
    return ok ? making.actor : NULL;
}
