/* Looking at the server and its players. */
#include "base/text.h"
#include "base/version.h"
#include "net/admin.h"
#include "net/connection.h"
#include "net/masters/sanctions.h"
#include "net/names.h"
#include "protocol/patch.h"

enum { SEARCH_CHARACTERS_MAX = 255 };

static void start_status(struct admin_call *call, const void *given) {
    (void)given;
    struct hub *hub = call->hub;
    struct buffer *out = &call->result;
    write_text(out, "server", "questd " QUESTD_VERSION);
    write_text(out, "catalog", hub_catalog(hub)->hash);
    write_integer(out, "t", hub->realm.world->now_ms);
    write_integer(out, "time", world_wall_ms(hub->realm.world));
    write_integer(out, "players", hub->realm.views.viewers.count);
    write_integer(out, "connections", hub->connections.count);
    write_bool(out, "stalled", hub->is_stalled);
    admission_write(out, hub);
    admin_finish(call, true, 0);
}

static void write_character(struct buffer *out, const struct actor *actor) {
    write_object(out, NULL);
    write_id(out, "character", actor->id);
    write_id(out, "account", actor->account);
    write_text(out, "name", actor->name);
    write_text(out, "class", actor->def->is.id);
    write_integer(out, "level", actor_level(actor));
    write_bool(out, "online", actor->present);
    write_object_end(out);
}

struct find_arguments {
    const char *name;
    const char *folded; /* no field: it is kept here between the stages */
};

static struct find_arguments *sought(struct admin_call *call) {
    return (void *)call->request.arguments;
}

static void write_found_account(struct buffer *out, int64_t id, const char *key, const char *text) {
    write_object(out, NULL);
    write_id(out, "account", (uint64_t)id);
    write_text(out, key, text);
    write_object_end(out);
}

static void on_subject_found(void *context, const void *found, const struct error *failure) {
    struct admin_call *call = context;
    const struct identity_record *record = found;
    if (record) write_found_account(&call->result, record->account, "subject", record->subject);
    write_array_end(&call->result);
    if (failure) call->error = *failure;
    admin_finish(call, !failure, 0);
}

static void on_accounts_found(void *context, const struct job *job) {
    struct admin_call *call = context;
    if (!admin_has_answer(call, job)) return;
    write_array(&call->result, "accounts");
    EACH (row, &job->records.list) {
        const struct account_record *record = row->fields;
        if (text_starts_with(record->folded_name, sought(call)->folded))
            write_found_account(&call->result, record->account, "name", record->name);
    }
    vault_find(call->hub->realm.vault, LOOKUP_SUBJECT, sought(call)->name, on_subject_found, call);
}

static void search(struct admin_call *call, enum search search, job_callback *callback) {
    vault_ask(call->hub->realm.vault,
              (struct job){JOB_SEARCH, .search = search, .key = sought(call)->folded}, callback,
              call);
}

static void on_characters_found(void *context, const struct job *job) {
    struct admin_call *call = context;
    if (!admin_has_answer(call, job)) return;
    struct buffer *out = &call->result;
    write_array(out, "characters");
    EACH (row, &job->records.list) {
        const struct character_record *record = row->fields;
        if (!text_starts_with(record->folded_name, sought(call)->folded)) break;
        write_object(out, NULL);
        write_id(out, "character", (uint64_t)record->id);
        write_id(out, "account", (uint64_t)record->account);
        write_text(out, "name", record->name);
        write_text(out, "class", record->class);
        write_integer(out, "level", record->level);
        write_bool(out, "online", actor_find(call->hub->realm.world, (actor_id)record->id) != NULL);
        write_object_end(out);
    }
    write_array_end(out);
    search(call, SEARCH_ACCOUNT_NAMES, on_accounts_found);
}

static void list_players(struct admin_call *call) {
    uint32_t listed = 0;
    write_array(&call->result, "characters");
    EACH_POINTER (connection, &call->hub->connections) {
        if (connection->character && listed++ < SEARCH_ROWS_MAX)
            write_character(&call->result, connection->character->actor);
    }
    write_array_end(&call->result);
    write_raw(&call->result, "accounts", text_span("[]"));
    admin_finish(call, true, vault_latest_gate(call->hub->realm.vault));
}

static void start_find(struct admin_call *call, const void *given) {
    const char *name = ((const struct find_arguments *)given)->name;
    if (!name) {
        list_players(call);
        return;
    }
    sought(call)->folded = text_fold(&call->arena, text_trim(arena_copy_text(&call->arena, name)));
    search(call, SEARCH_CHARACTER_NAMES, on_characters_found);
}

static void write_connections(struct buffer *out, const struct hub *hub,
                              const struct account *account) {
    write_array(out, "connections");
    EACH_POINTER (connection, &hub->connections) {
        if (connection->account != account) continue;
        char address[IP_TEXT_BYTES];
        write_object(out, NULL);
        write_text(out, "address", connection_address_text(connection, address));
        if (*connection->build) write_text(out, "build", connection->build);
        write_object_end(out);
    }
    write_array_end(out);
}

static bool inspect(struct admin_call *call, struct account *account, struct actor *actor) {
    const struct credentials *credentials = &account->credentials;
    const struct world *world = call->hub->realm.world;
    struct buffer *out = &call->result;
    int64_t sessions = 0;
    EACH (session, &credentials->sessions) sessions += session->expires_ms > world_wall_ms(world);
    write_id(out, "account", account->id);
    write_integer(out, "created", account->created_ms);
    if (credentials->name) write_text(out, "name", credentials->name);
    if (credentials->subject) write_text(out, "subject", credentials->subject);
    write_bool(out, "device", credentials->device_hash != NULL);
    write_integer(out, "sessions", sessions);
    write_bool(out, "staff", account->standing.is_staff);
    sanctions_write(out, call->hub, account);
    write_connections(out, call->hub, account);
    write_array(out, "characters");
    EACH_POINTER (character, &account->characters) write_character(out, character->actor);
    write_array_end(out);
    if (!actor) return true;
    write_object(out, "state");
    patch_write_all_of(out, world, actor);
    write_object_end(out);
    return true;
}

const struct admin_op lookup_ops[] = {
    {.op = {"status", "Tells how the server stands. It works while the store is stalled.",
            .result = FIELDS(
                {RESULT("server"), FIELD_TEXT, "Its name and version.", .required = true},
                {RESULT("catalog"), FIELD_TEXT, "The hash of the catalogue.", .required = true},
                {RESULT("t"), FIELD_WHOLE, "Game time.", .required = true},
                {RESULT("time"), FIELD_WHOLE, "Milliseconds since 1970.", .required = true},
                {RESULT("players"), FIELD_WHOLE, "In the world.", .required = true},
                {RESULT("connections"), FIELD_WHOLE, "Open websockets.", .required = true},
                {RESULT("stalled"), FIELD_BOOL, "It cannot save just now.", .required = true},
                {RESULT("maintenance"), FIELD_TEXT, "Its message, while it is on."},
                {RESULT("drain_left"), FIELD_WHOLE, "In milliseconds; 0 once drained."},
                {RESULT("player_cap"), FIELD_WHOLE, "If there is one."},
                {RESULT("lowest_build"), FIELD_TEXT, "If there is one."})},
     .start = start_status,
     .while_stalled = true,
     .only_looks = true},
    {.op = {"find", "Finds up to 100 characters, and as many accounts.",
            .arguments = FIELDS({AT(find_arguments, name), FIELD_TEXT,
                                 "How a name starts, in any letter case; or a token's whole `sub`. "
                                 "By default, those who are in the world.",
                                 .min = 1, .max = SEARCH_CHARACTERS_MAX}),
            .result =
                FIELDS({RESULT("characters"), FIELD_JSON,
                        "A list of `character`, `account`, `name`, `class`, `level` and `online`.",
                        .required = true},
                       {RESULT("accounts"), FIELD_JSON,
                        "A list of `account`, with `name` or `subject`.", .required = true})},
     .start = start_find,
     .only_looks = true},
    {.op = {"inspect", "Shows an account and, if it is given, all of one character.",
            .arguments = FIELDS(HOLDER_FIELDS),
            .result = FIELDS(
                {RESULT("account"), FIELD_ID, "Its id.", .required = true},
                {RESULT("created"), FIELD_WHOLE, "Milliseconds since 1970.", .required = true},
                {RESULT("name"), FIELD_TEXT, "If it is registered."},
                {RESULT("subject"), FIELD_TEXT, "The `sub` of the tokens that open it."},
                {RESULT("device"), FIELD_BOOL, "A guest's device opens it.", .required = true},
                {RESULT("sessions"), FIELD_WHOLE, "How many can be resumed.", .required = true},
                {RESULT("staff"), FIELD_BOOL, "See `staff`.", .required = true},
                {RESULT("ban"), FIELD_JSON, "If in force: perhaps `until` and `reason`."},
                {RESULT("mute"), FIELD_JSON, "If in force: perhaps `until`."},
                {RESULT("connections"), FIELD_JSON, "A list of `address` and perhaps `build`.",
                 .required = true},
                {RESULT("characters"), FIELD_JSON, "As `find` lists them.", .required = true},
                {RESULT("state"), FIELD_JSON,
                 "The character as its client would have it, with what only the server sees."})},
     .start = admin_start_on_holder,
     .act = inspect,
     .only_looks = true},
    {.start = NULL},
};
