/* Wearing items. */
#pragma once

#include "game/commands.h"

extern const struct command_spec equip_command, unequip_command;

bool item_fits_slot(const struct item_def *def, const struct slot_def *slot);
/* `asked` if the item fits it. With none asked: the first that fits and is neither filled nor
 * blocked, else the first. */
const struct slot_def *equipment_choose_slot(const struct world *world, const struct actor *actor,
                                             const struct item_def *def,
                                             const struct slot_def *asked, struct error *error);
/* Judges `requires`, with `slot`, if one is given, emptied, and whatever else wearing it takes off.
 */
bool equipment_check_requirement(struct world *world, struct actor *actor, const struct item *item,
                                 const struct slot_def *slot, struct error *error);
/* On a trial: wears the item as `equip` would, but without minding the bag. It may be one that
 * nobody holds, with no id. */
void equipment_try_on(struct world *world, struct actor *trial, const struct item *item,
                      const struct slot_def *slot);
/* Changes only what the slot grants; a NULL `item` empties it. Settle the actor's values
 * afterwards. */
void equipment_set(struct world *world, struct actor *actor, const struct slot_def *slot,
                   const struct item *item);
/* After a load: takes off what is now blocked, and derives the affixes and set bonuses. */
void equipment_restored(struct world *world, struct actor *actor);

/* What its affixes, sets, aspects and relics grant. Settle its values after either. */
void equipment_derive_sources(struct world *world, struct actor *actor);
void equipment_review_relics(struct world *world, struct actor *actor);

/* Makes a new item, which it wears if it has a slot free, whatever that `requires`. */
void equipment_issue(struct world *world, struct actor *actor, const struct item_def *def);
/* Both put what comes off in the bag, or in overflow. The second, what it could not put on now. */
void equipment_take_all_off(struct world *world, struct actor *actor);
void equipment_shed_unfit(struct world *world, struct actor *actor);
