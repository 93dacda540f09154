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
