/* Saved variables, a row each. Those of the zones and the world are rows of account 0. */
#pragma once

#include "save/vault.h"

void variable_write_row(struct records *out, const struct variable_write *write);
/* Adds those of `rows` that are the zone's to `out`. */
void variables_copy_zone_rows(struct records *out, const struct content *content,
                              const struct zone_def *zone, const struct records *rows);
/* Restores those of `rows` that are of `character` or, with NULL, of no character. A row that fits
 * no variable is left as it is. A renamed one is moved, by rows added to `corrections`. */
void variables_read_rows(struct world *world, struct actor *character, const struct records *rows,
                         struct records *corrections);
/* That leaves out a zone that is elsewhere, whose rows only its own node may move. This reads them,
 * for a zone that is about to come here. */
void variables_read_zone_rows(struct world *world, const struct records *rows,
                              struct records *corrections);

/* Where nodes share the store, a change to one of the world's is a deed, which the store does to
 * whatever value it has by then. */
void variable_write_deed(struct records *out, const struct variable_write *write);
/* The world's, as `rows` of account 0 have them, and with this node's changes that the store had
 * not seen. Call it in the callback of the job that read them. Free the array, which may be NULL.
 */
double *variables_of_world(const struct vault *vault, const struct records *rows);
