/* Wearing items. */
#pragma once

#include "game/commands.h"

extern const struct command_spec equip_command, unequip_command;

bool item_fits_slot(const struct item_def *def, const struct slot_def *slot);
/* `asked` if the item fits it. With none asked: the first empty slot that fits, else the first. */
const struct slot_def *equipment_choose_slot(const struct actor *actor, const struct item_def *def,
                                             const struct slot_def *asked, struct error *error);
/* Judges `requires`, with `slot` emptied if one is given. */
bool equipment_check_requirement(struct world *world, struct actor *actor,
                                 const struct item_def *def, const struct slot_def *slot,
                                 struct error *error);
/* On a trial: wears the chosen item as `equip` would, or a new one of `def` if the bag has none. */
void equipment_try_on(struct world *world, struct actor *trial, struct item_choice choice,
                      const struct item_def *def, const struct slot_def *slot);
/* Changes only what the slot grants; a NULL `def` empties it. Settle the actor's values afterwards.
 */
void equipment_set(struct world *world, struct actor *actor, const struct slot_def *slot,
                   const struct item_def *def, uint64_t item);
