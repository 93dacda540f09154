/* An account's game as rows, without the store: what is in memory, and the rows that its load left
 * dormant. */
#pragma once

#include "save/vault.h"

/* Keeps a copy of each row that names what the content lacks, in place of those that it had. */
void snapshot_keep_dormant(struct account *account, const struct content *content,
                           const struct records *rows);
/* In the order of a load. The account is loaded into that world. */
void snapshot_write(struct records *out, const struct world *world, const struct account *account,
                    struct buffer *scratch);

/* The character whose row it is; 0 for the account's own. */
actor_id row_owner(const struct record *row);
/* Puts those of the rows that have that owner. */
void snapshot_select(struct records *out, const struct records *rows, actor_id owner);
