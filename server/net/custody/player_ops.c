/* What players can do to their own characters and accounts. */
#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "net/custody/custody.h"
#include "net/custody/ops.h"
#include "net/logins/login.h"
#include "net/names.h"

/* Escaping at most doubles a part, since the text is JSON already. A `next` is the export's number,
 * and then the offset in its low bits. */
enum { PART_BYTES_MAX = 24 << 10, OFFSET_BITS = 32, EXPORT_NUMBERS = 1 << 20 };

struct character_arguments {
    actor_id character;
    const char *name;
};

static bool handle_delete_character(struct call *call, const void *given) {
    const struct character_arguments *arguments = given;
    struct hub *hub = call->hub;
    struct account *account = call->connection->account;
    struct error *error = call->work.error;
    struct character *character = account_find_character(account, arguments->character);
    if (!realm_check_key(&hub->realm, account, &call->work, false)) return false;
    if (call->work.is_repeat) return true;
    if (!character)
        return refuse(error, ERROR_NOT_FOUND, "you have no character %" PRIu64,
                      arguments->character);
    if (!text_equal(text_fold(&hub->arena, arguments->name), character->folded_name))
        return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "name")),
                           "that is not this character's name, so nothing was deleted");
    if (account->playing && account->playing->character == character)
        return refuse(error, ERROR_WRONG_STATE,
                      "that character is in the world; send character.leave first");
    if (!custody_check_free(hub, arguments->character, error)) return false;

    delete_character(hub, character, "player");
    realm_remember_key(&hub->realm, account, &call->work);
    return true;
}

struct account_arguments {
    uint64_t account;
    const char *password;
};

/* It replies by itself, so that the connection is closed before it takes another request. */
static void delete_own_account(struct connection *connection, const struct work *work) {
    struct hub *hub = connection->hub;
    delete_account(hub, connection->account, connection, "player");
    metrics_count_request(hub, work->op, NULL);
    hub->reply.length = 0;
    reply_write_result(&hub->reply, work->request->id, text_span(""));
    connection_reply(connection, buffer_span(&hub->reply), true);
    connection_close(connection, CLOSE_KICKED, "this account has been deleted");
}

static void on_password_verified(void *context) {
    struct errand *errand = context;
    if (!errand_goes_on(errand, NULL)) return;
    const struct account *account = errand->connection->account;
    const char *hash = account->credentials.password_hash;
    const bool ok = ((errand->password.ok && hash && text_equal(hash, errand->secret_hash)) ||
                     refuse(&errand->error, ERROR_FORBIDDEN, "wrong password")) &&
                    check_unsanctioned(errand->hub, account, &errand->error);
    if (ok) delete_own_account(errand->connection, &errand->work);
    errand_finish(errand, ok);
}

static bool handle_delete_account(struct call *call, const void *given) {
    const struct account_arguments *arguments = given;
    const struct account *account = call->connection->account;
    const char *hash = account->credentials.password_hash;
    struct error *error = call->work.error;
    if (arguments->account != account->id)
        return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "account")),
                           "that is not this account's id, so nothing was deleted");
    if (!check_unsanctioned(call->hub, account, error)) return false;
    if (!hash) {
        delete_own_account(call->connection, &call->work);
        call->is_deferred = true;
        return true;
    }
    if (!arguments->password)
        return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "password")),
                           "account.delete needs this account's 'password'");
    if (!login_check_rate(call)) return false;
    struct errand *errand = errand_start(call);
    errand->secret_hash = arena_copy_text(&errand->arena, hash);
    errand->password =
        (struct password_job){.password = text_normalize(&errand->arena, arguments->password),
                              .verifies = true,
                              .done = on_password_verified,
                              .context = errand};
    snprintf(errand->password.hash, sizeof errand->password.hash, "%s", hash);
    if (!passwords_submit(&call->hub->passwords, &errand->password, &errand->error))
        errand_finish(errand, false);
    return true;
}

struct export_arguments {
    int64_t next;
};

static bool is_inside_character(char byte) {
    return ((uint8_t)byte & 0xc0U) == 0x80;
}

/* The whole is made once and kept, so that its parts fit together while the game goes on. */
static bool handle_export(struct call *call, const void *given) {
    const uint64_t next = (uint64_t)((const struct export_arguments *)given)->next;
    struct account *account = call->connection->account;
    struct buffer *whole = &account->own_export;
    const size_t start = (uint32_t)next;
    if (!next) {
        if (!login_check_rate(call)) return false;
        account->own_exports = account->own_exports % EXPORT_NUMBERS + 1;
        whole->length = 0;
        write_object(whole, NULL);
        account_export_write(whole, call->hub->realm.vault, account, true);
        write_object_end(whole);
    } else if (next >> OFFSET_BITS != (uint64_t)account->own_exports || start >= whole->length ||
               is_inside_character(whole->bytes[start])) {
        return refuse(call->work.error, ERROR_WRONG_STATE,
                      "that export is over; start again, with no 'next'");
    }
    const char *text = buffer_text(whole);
    size_t end = (size_t)whole_min((int64_t)whole->length, (int64_t)start + PART_BYTES_MAX);
    while (is_inside_character(text[end])) end--;
    write_text(call->work.result, "text",
               arena_copy_span(&call->hub->arena, text + start, end - start));
    if (end == whole->length) buffer_free(whole);
    else
        write_integer(call->work.result, "next",
                      (int64_t)((uint64_t)account->own_exports << OFFSET_BITS | end));
    return true;
}

const struct session_op own_data_ops[] = {
    {.op = {"character.delete",
            "Deletes a character that is not being played, with all that it holds. Its name is "
            "free at once.",
            .keyed = true,
            .arguments =
                FIELDS({AT(character_arguments, character), FIELD_ID, "One of the account's.",
                        .required = true},
                       {AT(character_arguments, name), FIELD_TEXT,
                        "Its name, in any letter case, as the player typed it to confirm.",
                        .required = true, .min = 1, .max = CHARACTER_NAME_CHARACTERS_MAX})},
     .handle = handle_delete_character,
     .needs = NEEDS_ACCOUNT},
    {.op = {"account.delete",
            "Deletes the account for good, with its characters and its stash. After the reply, "
            "each of its connections is closed with 4002. A muted account gets `forbidden`.",
            .arguments = FIELDS(
                {AT(account_arguments, account), FIELD_ID, "Its id, to confirm.", .required = true},
                {AT(account_arguments, password), FIELD_TEXT, "Needed if the account has one.",
                 .min = 1, .max = SECRET_CHARACTERS_MAX})},
     .handle = handle_delete_account,
     .needs = NEEDS_ACCOUNT},
    {.op = {"account.export",
            "Gives what is kept of the account, as a JSON document in parts, without what the "
            "game hides from players. Starting one counts as a login for the rate limit.",
            .arguments = FIELDS({AT(export_arguments, next), FIELD_WHOLE,
                                 "As the last part gave it. Leave it out to start."}),
            .result = FIELDS(
                {RESULT("text"), FIELD_TEXT, "Join the parts, and parse that.", .required = true},
                {RESULT("next"), FIELD_WHOLE, "If there is more."})},
     .handle = handle_export,
     .needs = NEEDS_ACCOUNT},
    {.handle = NULL},
};
