#include "game/items/item_commands.h"

#include "game/battle/turns.h"
#include "game/items/bag.h"
#include "game/items/equipment.h"
#include "game/logic/plans.h"
#include "game/scene.h"

enum { USES_AT_ONCE_MAX = 1000 };

struct item_arguments {
    struct item_choice item;
    int64_t count;
};

/* A definition's id draws on every such stack in the bag; an instance's, on that stack alone. */
static bool check_enough(const struct actor *actor, const struct item_arguments *arguments,
                         const struct item *item, struct error *error) {
    if (arguments->item.def) return bag_check_has(actor, item->def, arguments->count, error);
    return item_check_count(item, arguments->count, error);
}

static void use_up(struct world *world, struct actor *actor,
                   const struct item_arguments *arguments) {
    struct error none;
    for (int64_t left = arguments->count; left;) {
        struct item *item = item_choose(actor, arguments->item, PLACE_BAG, &none);
        const int64_t used = left < item->count ? left : item->count;
        if (item->place == PLACE_EQUIPPED)
            equipment_set(world, actor, world->content->slots.at[item->position], NULL);
        item_set_count(world, actor, item, item->count - used);
        left -= used;
    }
    holdings_changed(world, actor);
}

static bool check_usable(const struct command *command, const struct item_arguments *arguments,
                         const struct item *item) {
    const struct item_def *def = item->def;
    if (!def->on_use.count)
        return refuse_with(command->error, ERROR_BAD_REQUEST,
                           DETAILS(TEXT_DETAIL("item", def->is.id)), "%s has no use", def->is.id);
    if (item->place == PLACE_OVERFLOW)
        return refuse(command->error, ERROR_WRONG_STATE, "that %s is in overflow; claim it first",
                      def->is.id);
    if (item->place == PLACE_STASH) return item_check_can_part(item, "used", false, command->error);
    if (arguments->count * def->on_use.count > STEP_WORK_MAX / 2)
        return refuse(command->error, ERROR_LIMIT_REACHED, "use fewer of %s at once", def->is.id);
    if (command->actor->battle &&
        !turns_check_actions(command->actor, arguments->count, command->error))
        return false;
    return item_check_own(command->actor, item, command->error) &&
           check_enough(command->actor, arguments, item, command->error) &&
           equipment_check_requirement(command->world, command->actor, item, NULL, command->error);
}

static bool handle_use(const struct command *command, const void *given) {
    const struct item_arguments *arguments = given;
    const struct item *item =
        item_choose(command->actor, arguments->item, PLACE_BAG, command->error);
    if (!item || !check_usable(command, arguments, item)) return false;
    const struct item_def *def = item->def;
    struct act act = {.scene = scene_of(command->world, command->actor), .origin = &def->is};
    struct plan plan = {.asker = command->actor};
    if (def->consumed && def->on_use.checked)
        use_up(command->world, plan_trial(&plan, command->world), arguments);
    if (!plan_check(&plan, &act, &def->on_use, arguments->count, command->error)) return false;

    if (command->actor->battle) turns_spend_actions(command->actor->battle, arguments->count);
    if (def->consumed) use_up(command->world, command->actor, arguments);
    plan_run(&plan, &act, &def->on_use, arguments->count);
    return true;
}

const struct command_spec item_use_command = {
    .op = {"item.use", "Runs an item's `on_use`, and uses it up. In a battle each takes an action.",
           .keyed = true,
           .arguments =
               FIELDS({AT(item_arguments, item), FIELD_ITEM, "What to use.", .required = true},
                      {AT(item_arguments, count), FIELD_WHOLE, "How many.", .fallback = "1",
                       .min = 1, .max = USES_AT_ONCE_MAX},
                      UNIT_FIELD)},
    .handle = handle_use,
    .in_battle = BATTLE_DEED,
};

static bool handle_destroy(const struct command *command, const void *given) {
    const struct item_arguments *arguments = given;
    const struct item *item =
        item_choose(command->actor, arguments->item, PLACE_BAG, command->error);
    if (!item || !check_enough(command->actor, arguments, item, command->error)) return false;
    if (item->place == PLACE_STASH || item->def->is_key)
        return item_check_can_part(item, "destroyed", false, command->error);
    if (item->place == PLACE_EQUIPPED)
        return refuse(command->error, ERROR_WRONG_STATE, "that %s is being worn; unequip it first",
                      item->def->is.id);
    use_up(command->world, command->actor, arguments);
    return true;
}

const struct command_spec item_destroy_command = {
    .op = {"item.destroy", "Destroys items in the bag or, by instance id, in overflow.",
           .keyed = true,
           .arguments = FIELDS(
               {AT(item_arguments, item), FIELD_ITEM, "What to destroy.", .required = true},
               {AT(item_arguments, count), FIELD_WHOLE, "How many.", .fallback = "1", .min = 1})},
    .handle = handle_destroy,
    .when_dead = true,
};

static bool handle_claim(const struct command *command, const void *given) {
    const struct item_arguments *arguments = given;
    const struct item *item =
        item_choose(command->actor, arguments->item, PLACE_OVERFLOW, command->error);
    if (!item) return false;
    if (item->place != PLACE_OVERFLOW)
        return refuse(command->error, ERROR_WRONG_STATE, "that %s is not in overflow",
                      item->def->is.id);
    if (!bag_room_in(command->world, command->actor, item, PLACE_BAG))
        return bag_refuse_full(item->def, item->count, 0, command->error);
    bag_stow(command->world, command->actor, item->id, PLACE_BAG);
    holdings_changed(command->world, command->actor);
    return true;
}

const struct command_spec item_claim_command = {
    .op = {"item.claim", "Moves as much of a stack as fits from overflow into the bag.",
           .keyed = true,
           .arguments = FIELDS(
               {AT(item_arguments, item), FIELD_ITEM, "A stack in overflow.", .required = true})},
    .handle = handle_claim,
    .when_dead = true,
};
