/* What can be done to an account that is held. Each change goes into the next commit. */
#pragma once

#include "save/vault.h"

struct character *account_create_character(struct vault *vault, struct account *account,
                                           const char *name, const char *folded_name,
                                           const struct actor_def *class);
/* NULL unless it is this account's. */
struct character *account_find_character(const struct account *account, actor_id id);
void account_remember(struct vault *vault, struct account *account, const struct request_key *key,
                      const char *result);

/* For the vault. */
bool account_read(struct vault *vault, struct account *account, const struct records *rows,
                  struct error *error);
/* From the world that it is loaded into, to the vault's new one. */
void account_reread(struct vault *vault, struct account *account, const struct world *old);
void account_free(struct vault *vault, struct account *account);
