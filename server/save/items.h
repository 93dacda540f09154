/* Items as rows, and the ledger's. */
#pragma once

#include "db/records.h"
#include "game/world.h"

enum { DAY_MS = 24 * 60 * 60 * 1000 };

/* The item is the actor's, or in its stash. */
void item_write_row(struct records *out, const struct content *content, const struct actor *actor,
                    const struct item *item, struct buffer *scratch);
/* In overflow, for the caller to place. False if it must lie dormant. If its definition or a part
 * of its roll was renamed, the row and the ledger are put right through `corrections`. */
bool item_read_row(const struct world *world, const struct item_record *record, struct item *item,
                   struct records *corrections);
/* One that nobody holds, from another version of the game. False if this one lacks it. */
bool item_rebind(const struct world *world, const struct item *old, struct item *item);
void stash_read_rows(struct world *world, uint64_t account, const struct records *rows,
                     struct records *corrections);

void ledger_write_rows(struct records *out, const struct ledger_entry *entry);
/* Moves what `entry` describes, under its old id, to the new one. */
void ledger_write_rename(struct records *out, struct ledger_entry entry, const char *new_id);
