/* Looking at the server and its players. */
#include "base/text.h"
#include "base/version.h"
#include "net/admin.h"
#include "net/connection.h"
#include "net/masters/canvass.h"
#include "net/masters/letters.h"
#include "net/masters/outlook.h"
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
    if (cluster_epoch(hub)) {
        write_integer(out, "node", (int64_t)cluster_epoch(hub));
        write_integer(out, "world_players", outlook_players(hub));
    }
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
    /* No fields: these are kept here between the stages. */
    const char *folded;
    struct match {
        struct character_record row;
        bool is_online;
    } * matches;
    uint32_t count; /* of those, or of the players that are listed */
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

void lookup_read_locate(struct hub *hub, struct sender sender, const json_t *body) {
    const json_t *actors = json_object_get(body, "actors");
    struct buffer members = {0};
    write_integer(&members, "node", (int64_t)cluster_epoch(hub));
    write_array(&members, "actors");
    for (size_t i = 0; i < json_array_size(actors); i++) {
        const actor_id id = letter_read_id(json_array_get(actors, i));
        if (actor_find(hub->realm.world, id)) write_id(&members, NULL, id);
    }
    write_array_end(&members);
    post_answer(hub, sender, buffer_span(&members));
    buffer_free(&members);
}

static void hear_online(struct admin_call *call, const json_t *answer) {
    const json_t *actors = json_object_get(answer, "actors");
    for (size_t i = 0; i < json_array_size(actors); i++) {
        const int64_t id = (int64_t)letter_read_id(json_array_get(actors, i));
        for (uint32_t j = 0; j < sought(call)->count; j++)
            sought(call)->matches[j].is_online |= sought(call)->matches[j].row.id == id;
    }
}

static void write_matches(struct admin_call *call, int64_t unreached) {
    struct buffer *out = &call->result;
    canvass_write_unreached(call, unreached);
    write_array(out, "characters");
    for (uint32_t i = 0; i < sought(call)->count; i++) {
        const struct match *match = &sought(call)->matches[i];
        write_object(out, NULL);
        write_id(out, "character", (uint64_t)match->row.id);
        write_id(out, "account", (uint64_t)match->row.account);
        write_text(out, "name", match->row.name);
        write_text(out, "class", match->row.class);
        write_integer(out, "level", match->row.level);
        write_bool(out, "online", match->is_online);
        write_object_end(out);
    }
    write_array_end(out);
    if (call->hub->is_stopping) admin_finish(call, hub_check_running(call->hub, &call->error), 0);
    else search(call, SEARCH_ACCOUNT_NAMES, on_accounts_found);
}

static void on_characters_found(void *context, const struct job *job) {
    struct admin_call *call = context;
    if (!admin_has_answer(call, job)) return;
    struct find_arguments *finding = sought(call);
    struct buffer members = {0};
    finding->matches = arena_new(&call->arena, SEARCH_ROWS_MAX, sizeof *finding->matches);
    write_array(&members, "actors");
    EACH (row, &job->records.list) {
        const struct character_record *record = row->fields;
        if (!text_starts_with(record->folded_name, finding->folded)) break;
        finding->matches[finding->count++] = (struct match){
            {record->id, record->account, arena_copy_text(&call->arena, record->name),
             .class = arena_copy_text(&call->arena, record->class), record->level},
            actor_find(call->hub->realm.world, (actor_id)record->id) != NULL};
        write_id(&members, NULL, (uint64_t)record->id);
    }
    write_array_end(&members);
    canvass_start(
        call, (struct question){LETTER_LOCATE, buffer_span(&members), hear_online, write_matches});
    buffer_free(&members);
}

/* Leaves the list `characters` open, and returns how many it has. */
static uint32_t write_players(struct buffer *out, const struct hub *hub) {
    uint32_t listed = 0;
    write_array(out, "characters");
    EACH_POINTER (connection, &hub->connections) {
        if (!connection->character || listed == SEARCH_ROWS_MAX) continue;
        write_character(out, connection->character->actor);
        listed++;
    }
    return listed;
}

void lookup_read_players(struct hub *hub, struct sender sender, const json_t *body) {
    (void)body;
    struct buffer members = {0};
    write_players(&members, hub);
    write_array_end(&members);
    post_answer(hub, sender, buffer_span(&members));
    buffer_free(&members);
}

static void hear_players(struct admin_call *call, const json_t *answer) {
    const json_t *characters = json_object_get(answer, "characters");
    uint32_t *listed = &sought(call)->count;
    for (size_t i = 0; i < json_array_size(characters) && *listed < SEARCH_ROWS_MAX; i++, ++*listed)
        write_canonical(&call->result, NULL, json_array_get(characters, i));
}

static void end_players(struct admin_call *call, int64_t unreached) {
    write_array_end(&call->result);
    write_raw(&call->result, "accounts", text_span("[]"));
    canvass_write_unreached(call, unreached);
    admin_finish(call, true, vault_latest_gate(call->hub->realm.vault));
}

static void list_players(struct admin_call *call) {
    sought(call)->count = write_players(&call->result, call->hub);
    canvass_start(call, (struct question){LETTER_PLAYERS, .hear = hear_players, end_players});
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
        if (!connection_is_of(connection, account)) continue;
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
                {RESULT("players"), FIELD_WHOLE, "In the world, on this node.", .required = true},
                {RESULT("connections"), FIELD_WHOLE, "Open websockets.", .required = true},
                {RESULT("stalled"), FIELD_BOOL, "It cannot save just now.", .required = true},
                {RESULT("node"), FIELD_WHOLE, "With `store.url`: its epoch, as `nodes` lists it."},
                {RESULT("world_players"), FIELD_WHOLE, "With `store.url`: on all nodes."},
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
                        "A list of `account`, with `name` or `subject`.", .required = true},
                       UNREACHED_FIELD)},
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
