/* The commands that only report. */
#pragma once

#include "game/commands.h"

extern const struct command_spec explain_command, preview_command, describe_command,
    shop_list_command, skill_options_command, battle_options_command;

/* Steps through the game's commands and then these. Start `cursor` at 0. NULL at the end. */
const struct command_spec *commands_next(uint32_t *cursor);

/* The instance that a choice names, which may be one that is offered to the actor in a trade, or
 * lies on the ground for it (by the drop's id). For a definition, the first in the bag, else a
 * plain one with no id. */
bool query_item(const struct command *command, struct item_choice choice, struct item *item);
/* `slot`, `stats` and `unmet`. `slot` may be NULL. False if the item cannot be worn there. */
bool query_write_preview(const struct command *command, const struct item *item,
                         const struct slot_def *slot);
/* Adds an element to the open `unmet` list. */
void query_write_unmet(struct buffer *out, const struct error *error);
