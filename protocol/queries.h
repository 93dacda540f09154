/* The commands that only report. */
#pragma once

#include "game/commands.h"

extern const struct command_spec explain_command, preview_command, describe_command;

/* Steps through the game's commands and then these. Start `cursor` at 0. NULL at the end. */
const struct command_spec *commands_next(uint32_t *cursor);

/* The definition that a choice names, whether or not the actor owns one. `*item` is its instance,
 * if the choice names one. */
const struct item_def *query_item(const struct command *command, struct item_choice choice,
                                  const struct item **item);
/* Adds an element to the open `unmet` list. */
void query_write_unmet(struct buffer *out, const struct error *error);
