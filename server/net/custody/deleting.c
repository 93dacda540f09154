#include "net/connection.h"
#include "net/custody/ops.h"
#include "net/masters/sanctions.h"
#include "save/rewriting.h"

void character_evict(struct hub *hub, struct character *character, const char *reason) {
    struct connection *playing = character->account->playing;
    if (playing && playing->character == character) {
        connection_leave_world(playing);
        connection_close(playing, CLOSE_KICKED, reason);
    }
    if (character->lingers) realm_leave(&hub->realm, character, NULL);
}

/* `character` is 0 for the account. */
static void tell_backend(struct hub *hub, uint64_t account, actor_id character, const char *by) {
    struct buffer *data =
        webhook_begin(hub, character ? WEBHOOK_CHARACTER_DELETED : WEBHOOK_ACCOUNT_DELETED);
    if (!data) return;
    write_id(data, "account", account);
    if (character) write_id(data, "character", character);
    write_text(data, "by", by);
    webhook_finish(hub);
}

void delete_character(struct hub *hub, struct character *character, const char *by) {
    character_evict(hub, character, "this character has been deleted");
    tell_backend(hub, character->account->id, character->actor->id, by);
    character_delete(hub->realm.vault, character, "character.delete");
}

bool check_unsanctioned(const struct hub *hub, const struct account *account, struct error *error) {
    const int64_t wall_ms = world_wall_ms(hub->realm.world);
    const char *sanction = account->standing.banned_until_ms > wall_ms  ? "banned"
                           : account->standing.muted_until_ms > wall_ms ? "muted"
                                                                        : NULL;
    return !sanction ||
           refuse_with(error, ERROR_FORBIDDEN, DETAILS(TEXT_DETAIL("reason", sanction)),
                       "this account is %s, and deleting it would end that", sanction);
}

void delete_account(struct hub *hub, struct account *account, const struct connection *spared,
                    const char *by) {
    if (account->playing) connection_leave_world(account->playing);
    hub_expel(hub, account, spared, CLOSE_KICKED, "this account has been deleted");
    sanctions_expel_visitors(hub, account);
    EACH_POINTER (character, &account->characters)
        tell_backend(hub, account->id, character->actor->id, by);
    tell_backend(hub, account->id, 0, by);
    account_delete(hub->realm.vault, account, "account.delete");
}
