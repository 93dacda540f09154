#include "game/items/equipment.h"

#include "game/items/bag.h"
#include "game/items/rolling.h"
#include "game/logic/hooks.h"
#include "game/progression/aspects.h"
#include "game/requirements.h"
#include "game/roster/roster.h"
#include "game/scene.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"

bool item_fits_slot(const struct item_def *def, const struct slot_def *slot) {
    EACH_POINTER (fitting, &def->fits) {
        if (fitting == slot) return true;
    }
    return false;
}

static bool blocks(const struct item_def *def, const struct slot_def *slot) {
    EACH_POINTER (blocked, &def->blocks) {
        if (blocked == slot) return true;
    }
    return false;
}

static bool is_free(const struct world *world, const struct actor *actor,
                    const struct slot_def *slot) {
    EACH_POINTER (other, &world->content->slots) {
        const struct item_def *worn = actor->equipment[other->is.index].def;
        if (worn && (other == slot || blocks(worn, slot))) return false;
    }
    return true;
}

const struct slot_def *equipment_choose_slot(const struct world *world, const struct actor *actor,
                                             const struct item_def *def,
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
        if (is_free(world, actor, slot)) return slot;
    }
    return def->fits.at[0];
}

/* The different items of the set among the first `slots`. */
static int64_t count_pieces(const struct actor *actor, const struct set_def *set, uint32_t slots) {
    int64_t pieces = 0;
    for (uint32_t i = 0; i < slots; i++) {
        const struct item_def *def = actor->equipment[i].def;
        uint32_t first = 0;
        while (actor->equipment[first].def != def) first++;
        pieces += def && def->set == set && first == i;
    }
    return pieces;
}

static void add_relics(struct actor *actor) {
    const uint32_t first = actor->gear_sources.count;
    EACH (item, &actor_keeper(actor)->items) {
        if (!item->def->is_relic || !item_is_carried(item)) continue;
        uint32_t at = first;
        while (at < actor->gear_sources.count &&
               actor->gear_sources.at[at].def->index < item->def->is.index)
            at++;
        if (at == actor->gear_sources.count || actor->gear_sources.at[at].def != &item->def->is)
            array_insert(&actor->gear_sources, at,
                         (struct gear_source){&item->def->is, &item->def->grants});
        actor->gear_sources.at[at].copies += item->count;
    }
}

void equipment_review_relics(struct world *world, struct actor *actor) {
    if (world->content->has_relics && actor_is_played(actor))
        equipment_derive_sources(world, actor);
}

void equipment_derive_sources(struct world *world, struct actor *actor) {
    const uint32_t slots = world->content->slots.count;
    EACH (source, &actor->gear_sources) sources_changed(world, actor, source->grants);
    actor->gear_sources.count = 0;
    for (uint32_t i = 0; i < slots; i++) {
        const struct worn *worn = &actor->equipment[i];
        for (uint32_t at = 0; worn->roll && at < worn->roll->count; at++) {
            const struct rolled_affix *affix = &worn->roll->affixes[at];
            array_push(&actor->gear_sources,
                       (struct gear_source){&affix->def->is, &affix->def->grants, worn->item,
                                            worn->serial, affix->value});
        }
        const struct set_def *set = worn->def ? worn->def->set : NULL;
        if (!set || count_pieces(actor, set, i)) continue;
        EACH (bonus, &set->bonuses) {
            if (bonus->pieces <= count_pieces(actor, set, slots))
                array_push(&actor->gear_sources, (struct gear_source){&set->is, &bonus->grants});
        }
    }
    if (world->content->has_aspects) aspects_add_sources(world, actor);
    if (world->content->has_relics && roster_is_active(world->content, actor)) add_relics(actor);
    EACH (source, &actor->gear_sources) sources_changed(world, actor, source->grants);
}

static void note_bases(struct world *world, struct actor *actor, const struct item_def *def) {
    EACH (base, &def->stats) values_mark_stale(world, actor, value_of_base(base->of));
}

void equipment_set(struct world *world, struct actor *actor, const struct slot_def *slot,
                   const struct item *item) {
    struct worn *worn = &actor->equipment[slot->is.index];
    const bool derives = slot->aspect || (worn->def && (worn->roll || worn->def->set)) ||
                         (item && (item->roll || item->def->set));
    if (worn->def) {
        moment_raise(world, actor, &(struct happening){MOMENT_UNEQUIP, .about = worn->def});
        sources_changed(world, actor, &worn->def->grants);
        note_bases(world, actor, worn->def);
    }
    *worn = item ? (struct worn){item->id, ++actor->last_serial, item->def, item->roll}
                 : (struct worn){0};
    if (derives) equipment_derive_sources(world, actor);
    if (item) {
        sources_changed(world, actor, &item->def->grants);
        note_bases(world, actor, item->def);
        moment_raise(world, actor, &(struct happening){MOMENT_EQUIP, .about = item->def});
    }
    touch_key(world, actor, CHANGE_EQUIPMENT, VISIBLE_PUBLIC, slot->is.index);
}

/* Whether what is in `other` has to come off for `def` to be worn in `slot`. */
static bool is_in_the_way(const struct actor *actor, const struct slot_def *other,
                          const struct item_def *def, const struct slot_def *slot) {
    const struct item_def *worn = actor->equipment[other->is.index].def;
    return worn && (other == slot || blocks(def, other) || blocks(worn, slot));
}

static void put_back(struct world *world, struct actor *actor, struct worn *worn) {
    item_move(world, actor, item_find(actor, worn->item), PLACE_OVERFLOW, 0);
    bag_stow(world, actor, worn->item, PLACE_BAG);
    *worn = (struct worn){0};
}

void equipment_restored(struct world *world, struct actor *actor) {
    EACH_POINTER (slot, &world->content->slots) {
        const struct item_def *def = actor->equipment[slot->is.index].def;
        for (uint32_t i = 0; def && i < def->blocks.count; i++) {
            struct worn *blocked = &actor->equipment[def->blocks.at[i]->is.index];
            if (blocked->def && def->blocks.at[i] != slot) put_back(world, actor, blocked);
        }
        for (uint32_t i = slot->is.index + 1; def && def->aspect && i < world->content->slots.count;
             i++) {
            if (actor->equipment[i].def == def) put_back(world, actor, &actor->equipment[i]);
        }
    }
    equipment_derive_sources(world, actor);
}

static bool check_as_it_is(struct world *world, struct actor *actor, const struct item *item,
                           struct error *error) {
    struct scene scene = scene_of(world, actor);
    item_show(&scene, item);
    return requirement_check(&scene, item->def->requirement, "item", &item->def->is, error);
}

bool equipment_check_requirement(struct world *world, struct actor *actor, const struct item *item,
                                 const struct slot_def *slot, struct error *error) {
    if (!item->def->requirement) return true;
    if (!slot) return check_as_it_is(world, actor, item, error);
    struct actor trial = trial_begin(world, actor);
    EACH_POINTER (other, &world->content->slots) {
        if (is_in_the_way(&trial, other, item->def, slot))
            equipment_set(world, &trial, other, NULL);
    }
    values_settle(world, &trial);
    const bool holds = check_as_it_is(world, &trial, item, error);
    trial_end(&trial);
    return holds;
}

/* Between two slots of one kind, such as a ring from one hand to the other. */
static bool change_slot(const struct command *command, struct item *item,
                        const struct slot_def *to) {
    struct world *world = command->world;
    struct actor *actor = command->actor;
    const struct slot_def *from = world->content->slots.at[item->position];
    struct item *displaced = item_find(actor, actor->equipment[to->is.index].item);
    if (from == to) return true;
    if (displaced && !equipment_choose_slot(world, actor, displaced->def, from, command->error))
        return false;
    EACH_POINTER (other, &world->content->slots) {
        const bool is_third = other != from && other != to;
        if (is_third ? is_in_the_way(actor, other, item->def, to)
                     : displaced && (item->def->blocks.count || displaced->def->blocks.count))
            return refuse(command->error, ERROR_WRONG_STATE,
                          "the slot %s is blocked; unequip something first", to->is.id);
    }

    item_move(world, actor, item, PLACE_EQUIPPED, to->is.index);
    if (displaced) item_move(world, actor, displaced, PLACE_EQUIPPED, from->is.index);
    equipment_set(world, actor, to, item);
    equipment_set(world, actor, from, displaced);
    holdings_changed(world, actor);
    return true;
}

/* It takes `cell` if that is still free. False if the bag has no room; then it is in overflow. */
static bool take_off(struct world *world, struct actor *actor, const struct slot_def *slot,
                     uint32_t cell) {
    struct item *item = item_find(actor, actor->equipment[slot->is.index].item);
    equipment_set(world, actor, slot, NULL);
    if (cell != NO_CELL && !world->content->game.bag.grid.given) {
        item_move(world, actor, item, PLACE_BAG, cell);
        return true;
    }
    struct cells cells = cells_of(world, actor, PLACE_BAG, NULL, NULL);
    const bool stays = cells_claim(&cells, item->def, cell);
    item_move(world, actor, item, stays ? PLACE_BAG : PLACE_OVERFLOW, stays ? cell : 0);
    return stays || !bag_stow(world, actor, item->id, PLACE_BAG);
}

/* Returns what came off and found no room in the bag, or NULL. */
static const struct item_def *wear(struct world *world, struct actor *actor, struct item *item,
                                   const struct slot_def *slot) {
    uint32_t cell = item->count == 1 && item->place == PLACE_BAG ? item->position : NO_CELL;
    if (item->count > 1) item = item_insert(world, actor, item_extract(world, actor, item, 1));
    const struct item chosen = *item_move(world, actor, item, PLACE_EQUIPPED, slot->is.index);
    const struct item_def *homeless = NULL;
    EACH_POINTER (other, &world->content->slots) {
        if (!is_in_the_way(actor, other, chosen.def, slot)) continue;
        const struct item_def *def = actor->equipment[other->is.index].def;
        if (!take_off(world, actor, other, cell)) homeless = def;
        cell = NO_CELL;
    }
    item = item_find(actor, chosen.id);
    if (item->def->binds == BINDS_ON_EQUIP && !item->is_bound)
        touch_parts(world, actor_keeper(actor), CHANGE_ITEM, VISIBLE_OWNER, item->id,
                    PARTS_ITEM_BOUND);
    item->is_bound |= item->def->binds == BINDS_ON_EQUIP;
    equipment_set(world, actor, slot, item);
    holdings_changed(world, actor);
    return homeless;
}

void equipment_try_on(struct world *world, struct actor *trial, const struct item *item,
                      const struct slot_def *slot) {
    struct item *own = item_list_find(&actor_keeper(trial)->items, item->id);
    if (own && own->place == PLACE_EQUIPPED) own = NULL; /* by another of the roster */
    wear(world, trial,
         own ? own
             : item_insert(world, trial,
                           (struct item){.def = item->def, .roll = item->roll, .count = 1}),
         slot);
}

static bool check_room_to_wear(const struct command *command, const struct item *item,
                               const struct slot_def *slot) {
    uint32_t coming_off = 0;
    EACH_POINTER (other, &command->world->content->slots)
        coming_off += is_in_the_way(command->actor, other, item->def, slot);
    const bool is_plain_swap =
        coming_off == 1 && item->count == 1 && !command->world->content->game.bag.grid.given;
    if (!coming_off || is_plain_swap) return true;
    struct actor trial = trial_begin(command->world, command->actor);
    const struct item_def *homeless =
        wear(command->world, &trial, item_find(&trial, item->id), slot);
    trial_end(&trial);
    return !homeless || bag_refuse_full(homeless, 1, 0, command->error);
}

void equipment_issue(struct world *world, struct actor *actor, const struct item_def *def) {
    struct item *item = item_insert(world, actor, (struct item){.def = def, .count = 1});
    struct error unfit;
    const struct slot_def *slot = equipment_choose_slot(world, actor, def, NULL, &unfit);
    if (slot && is_free(world, actor, slot) &&
        aspects_check_not_worn(world->content, actor, def, slot, &unfit))
        wear(world, actor, item, slot);
    else bag_stow(world, actor, item->id, PLACE_BAG);
}

void equipment_take_all_off(struct world *world, struct actor *actor) {
    EACH_POINTER (slot, &world->content->slots) {
        if (actor->equipment[slot->is.index].def) take_off(world, actor, slot, NO_CELL);
    }
    holdings_changed(world, actor);
}

void equipment_shed_unfit(struct world *world, struct actor *actor) {
    for (uint32_t i = 0; i < world->content->slots.count;) {
        const struct slot_def *slot = world->content->slots.at[i++];
        const struct item *item = item_find(actor, actor->equipment[slot->is.index].item);
        struct error unmet;
        if (!item || equipment_check_requirement(world, actor, item, slot, &unmet)) continue;
        take_off(world, actor, slot, NO_CELL);
        holdings_changed(world, actor);
        i = 0; /* it may have been what let another be worn */
    }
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
    if (!item_check_own(actor, item, command->error)) return false;
    if (item->place == PLACE_OVERFLOW)
        return refuse(command->error, ERROR_WRONG_STATE, "that %s is in overflow; claim it first",
                      item->def->is.id);
    if (item->place == PLACE_STASH) return item_check_can_part(item, "worn", false, command->error);
    const struct slot_def *slot =
        equipment_choose_slot(world, actor, item->def, arguments->slot, command->error);
    if (!slot) return false;
    if (item->place == PLACE_EQUIPPED) return !arguments->slot || change_slot(command, item, slot);
    if (!aspects_check_not_worn(world->content, actor, item->def, slot, command->error) ||
        !equipment_check_requirement(world, actor, item, slot, command->error) ||
        !check_room_to_wear(command, item, slot))
        return false;

    wear(world, actor, item, slot);
    return true;
}

const struct command_spec equip_command = {
    .op = {"equip",
           "Wears an item. What was in the slot takes its cell, so this works with a full bag of "
           "slots. What it `blocks`, or is blocked by, comes off too.",
           .keyed = true,
           .arguments =
               FIELDS({AT(equip_arguments, item), FIELD_ITEM,
                       "What to wear. From a stack, one is worn.", .required = true},
                      {AT(equip_arguments, slot), FIELD_REF,
                       "By default the first that fits and is free, else the first that fits.",
                       .kind = KIND_SLOT},
                      UNIT_FIELD)},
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
    if (!bag_check_room(command->world, command->actor, item_find(command->actor, worn.item),
                        command->error))
        return false;

    take_off(command->world, command->actor, slot, NO_CELL);
    holdings_changed(command->world, command->actor);
    return true;
}

const struct command_spec unequip_command = {
    .op = {"unequip", "Puts what a slot holds into the bag.", .keyed = true,
           .arguments = FIELDS({AT(unequip_arguments, slot), FIELD_REF, "Which.", .required = true,
                                .kind = KIND_SLOT},
                               UNIT_FIELD)},
    .handle = handle_unequip,
};
