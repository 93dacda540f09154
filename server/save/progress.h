/* The parts of a character's `state` for its build, its run and its roster, and the account's rows
 * for what it has earned. */
#pragma once

#include "save/character.h"

/* Both add members to the open object. `character` may stand for a unit. */
void skills_write(struct buffer *out, const struct character *character);
void progress_write(struct buffer *out, const struct world *world,
                    const struct character *character);
void skills_read(const struct content *content, struct actor *actor, const json_t *state);
void progress_read(struct world *world, struct character *character, const json_t *state);

void honor_write_row(struct records *out, const struct honor_write *write);
void honors_read_rows(struct world *world, const struct records *rows, struct records *corrections);
