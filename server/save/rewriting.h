/* What is done to a character or an account as a whole. Each change goes into the journal and the
 * next commit. Call them between steps. */
#pragma once

#include "save/vault.h"

/* The name is free. The world's reports tell of it. */
void character_rename(struct vault *vault, struct character *character, const char *name,
                      const char *folded_name);

/* Puts the rows that it has in memory, dormant ones too, in the order of a `struct past`. */
void character_copy_rows(struct records *out, struct vault *vault,
                         const struct character *character);
/* Makes the character what `rows` say, whether the account has it or has deleted it. It is away,
 * and character_check_readable has passed. An item whose id is 0 gets a new one. The ledger gets
 * the difference, with that `cause`. */
void character_replace(struct vault *vault, struct account *account, const struct records *rows,
                       const char *cause);

/* It is away. Frees it. */
void character_delete(struct vault *vault, struct character *character, const char *cause);
/* Its characters are away. It stays in memory, empty, until its holds are released. */
void account_delete(struct vault *vault, struct account *account, const char *cause);
