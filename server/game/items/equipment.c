#include "game/items/equipment.h"

#include "game/items/bag.h"
#include "game/logic/hooks.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"

bool item_fits_slot(const struct item_def *def, const struct slot_def *slot) {
    EACH_POINTER (fitting, &def->fits) {
        if (fitting == slot) return true;
    }
    return false;
}

const struct slot_def *equipment_choose_slot(const struct actor *actor, const struct item_def *def,
                                             const struct slot_def *asked, struct error *error) {
    if (!def->fits.count) {
        error_set(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("item", def->is.id)),
                  "%s cannot be worn", def->is.id);
        return NULL;
    }
    if (asked && !item_fits_slot(def, asked)) {
        error_set(error, ERROR_BAD_REQUEST,
                  DETAILS(TEXT_DETAIL("item", def->is.id), TEXT_DETAIL("slot", asked->is.id)),
                  "%s does not fit the slot %s", def->is.id, asked->is.id);
        return NULL;
    }
    if (asked) return asked;
    EACH_POINTER (slot, &def->fits) {
        if (!actor->equipment[slot->is.index].def) return slot;
    }
    return def->fits.at[0];
}

void equipment_set(struct world *world, struct actor *actor, const struct slot_def *slot,
                   const struct item_def *def, uint64_t item) {
    struct worn *worn = &actor->equipment[slot->is.index];
    if (worn->def) {
        moment_raise(world, actor, &(struct happening){MOMENT_UNEQUIP, .about = worn->def});
        sources_changed(world, actor, &worn->def->grants);
    }
    *worn = def ? (struct worn){.item = item, .def = def, .serial = ++actor->last_serial}
                : (struct worn){0};
    if (def) {
        sources_changed(world, actor, &def->grants);
        moment_raise(world, actor, &(struct happening){MOMENT_EQUIP, .about = def});
    }
    touch_key(world, actor, CHANGE_EQUIPMENT, VISIBLE_PUBLIC, slot->is.index);
}

static bool check_as_it_is(struct world *world, struct actor *actor, const struct item_def *def,
                           struct error *error) {
    const struct scene scene = scene_of(world, actor);
    return requirement_check(&scene, def->requirement, "item", &def->is, error);
}

bool equipment_check_requirement(struct world *world, struct actor *actor,
                                 const struct item_def *def, const struct slot_def *slot,
                                 struct error *error) {
    if (!def->requirement) return true;
    if (!slot || !actor->equipment[slot->is.index].def)
        return check_as_it_is(world, actor, def, error);
    struct actor trial = trial_begin(world, actor);
    equipment_set(world, &trial, slot, NULL, 0);
    values_settle(world, &trial);
    const bool holds = check_as_it_is(world, &trial, def, error);
    trial_end(&trial);
    return holds;
}

/* Between two slots of one kind, such as a ring from one hand to the other. */
static bool change_slot(const struct command *command, struct item *item,
                        const struct slot_def *to) {
    struct world *world = command->world;
    struct actor *actor = command->actor;
    const struct slot_def *from = world->content->slots.at[item->position];
    const struct worn displaced = actor->equipment[to->is.index];
    if (from == to) return true;
    if (displaced.def && !equipment_choose_slot(actor, displaced.def, from, command->error))
        return false;

    item_move(world, actor, item, PLACE_EQUIPPED, to->is.index);
    if (displaced.def)
        item_move(world, actor, item_find(actor, displaced.item), PLACE_EQUIPPED, from->is.index);
    equipment_set(world, actor, to, item->def, item->id);
    equipment_set(world, actor, from, displaced.def, displaced.item);
    holdings_changed(world, actor);
    return true;
}

static void wear_whole_stack(struct world *world, struct actor *actor, struct item *item,
                             const struct slot_def *slot) {
    const struct worn displaced = actor->equipment[slot->is.index];
    if (displaced.def)
        item_move(world, actor, item_find(actor, displaced.item), PLACE_BAG, item->position);
    item_move(world, actor, item, PLACE_EQUIPPED, slot->is.index);
    equipment_set(world, actor, slot, item->def, item->id);
}

static void wear_one_of_stack(struct world *world, struct actor *actor, struct item *stack,
                              const struct slot_def *slot) {
    const struct worn displaced = actor->equipment[slot->is.index];
    item_set_count(world, actor, stack, stack->count - 1);
    struct item *item = item_create(world, actor, stack->def, 1);
    item_move(world, actor, item, PLACE_EQUIPPED, slot->is.index);
    equipment_set(world, actor, slot, item->def, item->id);
    if (displaced.def) bag_stow(world, actor, displaced.item);
}

static void wear(struct world *world, struct actor *actor, struct item *item,
                 const struct slot_def *slot) {
    if (item->count > 1) wear_one_of_stack(world, actor, item, slot);
    else wear_whole_stack(world, actor, item, slot);
    holdings_changed(world, actor);
}

void equipment_try_on(struct world *world, struct actor *trial, struct item_choice choice,
                      const struct item_def *def, const struct slot_def *slot) {
    struct error none;
    struct item *item = item_choose(trial, choice, PLACE_BAG, &none);
    wear(world, trial, item ? item : item_create(world, trial, def, 1), slot);
}

struct equip_arguments {
    struct item_choice item;
    const struct slot_def *slot;
};

static bool handle_equip(const struct command *command, const void *given) {
    const struct equip_arguments *arguments = given;
    struct world *world = command->world;
    struct actor *actor = command->actor;
    struct item *item = item_choose(actor, arguments->item, PLACE_BAG, command->error);
    if (!item) return false;
    if (item->place == PLACE_OVERFLOW)
        return refuse(command->error, ERROR_WRONG_STATE, "that %s is in overflow; claim it first",
                      item->def->is.id);
    const struct slot_def *slot =
        equipment_choose_slot(actor, item->def, arguments->slot, command->error);
    if (!slot) return false;
    if (item->place == PLACE_EQUIPPED) return !arguments->slot || change_slot(command, item, slot);
    if (!equipment_check_requirement(world, actor, item->def, slot, command->error)) return false;
    const struct item_def *displaced = actor->equipment[slot->is.index].def;
    if (item->count > 1 && displaced && displaced != item->def &&
        !bag_room(world, actor, displaced))
        return bag_refuse_full(displaced, 1, 0, command->error);

    wear(world, actor, item, slot);
    return true;
}

const struct command_spec equip_command = {
    .op = {"equip",
           "Wears an item. What was in the slot takes its cell, so this works with a full bag.",
           .keyed = true,
           .arguments =
               FIELDS({AT(equip_arguments, item), FIELD_ITEM,
                       "What to wear. From a stack, one is worn.", .required = true},
                      {AT(equip_arguments, slot), FIELD_REF,
                       "By default the first empty slot that fits, else the first that fits.",
                       .kind = KIND_SLOT})},
    .handle = handle_equip,
};

struct unequip_arguments {
    const struct slot_def *slot;
};

static bool handle_unequip(const struct command *command, const void *given) {
    const struct slot_def *slot = ((const struct unequip_arguments *)given)->slot;
    const struct worn worn = command->actor->equipment[slot->is.index];
    if (!worn.def)
        return refuse_with(command->error, ERROR_NOT_FOUND,
                           DETAILS(TEXT_DETAIL("slot", slot->is.id)), "nothing is worn in %s",
                           slot->is.id);
    if (!bag_room(command->world, command->actor, worn.def))
        return bag_refuse_full(worn.def, 1, 0, command->error);

    equipment_set(command->world, command->actor, slot, NULL, 0);
    bag_stow(command->world, command->actor, worn.item);
    holdings_changed(command->world, command->actor);
    return true;
}

const struct command_spec unequip_command = {
    .op = {"unequip", "Puts what a slot holds into the bag.", .keyed = true,
           .arguments = FIELDS({AT(unequip_arguments, slot), FIELD_REF, "Which.", .required = true,
                                .kind = KIND_SLOT})},
    .handle = handle_unequip,
};
