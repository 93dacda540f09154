/* What the two tables of ops call. */
#pragma once

#include "net/admin.h"

/* renaming.c */
struct rename_arguments {
    actor_id character;
    const char *name;
};
void start_rename(struct admin_call *call, const void *given);

/* restoring.c */
struct restore_arguments {
    actor_id character;
    uint64_t account;
    const char *backup, *name;
    const json_t *before, *export;
    bool dry_run, keep_holdings, allow_shortfall;
};
void start_rollback(struct admin_call *call, const void *given);
void start_import(struct admin_call *call, const void *given);

/* exporting.c */
void start_export(struct admin_call *call, const void *given);

/* deleting.c */
/* Takes it out of the world now, and closes the connection that plays it. `reason` is static. */
void character_evict(struct hub *hub, struct character *character, const char *reason);
/* `by` is "player" or "operator", for the webhook. */
void delete_character(struct hub *hub, struct character *character, const char *by);
/* Refuses while a ban or a mute lasts, which would end with the account. */
bool check_unsanctioned(const struct hub *hub, const struct account *account, struct error *error);
/* Closes each of its connections but `spared`, which may be NULL. */
void delete_account(struct hub *hub, struct account *account, const struct connection *spared,
                    const char *by);

/* account_export.c */
/* The members of an object with all that is kept of the account, but for hashes of secrets. For its
 * player, what the game hides from them is left out. */
void account_export_write(struct buffer *out, struct vault *vault, const struct account *account,
                          bool is_for_player);
