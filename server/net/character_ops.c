/* Making, listing, entering and leaving characters. */
#include <inttypes.h>

#include "base/text.h"
#include "net/custody/custody.h"
#include "net/dispatch.h"
#include "net/names.h"
#include "net/nodes/routing.h"

struct create_arguments {
    const char *name;
    const struct actor_def *class;
};

static void tell_backend(struct hub *hub, const struct actor *created) {
    struct buffer *data = webhook_begin(hub, WEBHOOK_CHARACTER_CREATED);
    if (!data) return;
    write_id(data, "account", created->account);
    write_id(data, "character", created->id);
    write_text(data, "name", created->name);
    write_text(data, "class", created->def->is.id);
    webhook_finish(hub);
}

static bool create(struct errand *errand, bool name_is_taken) {
    const struct create_arguments *arguments = (const void *)errand->request.arguments;
    struct realm *realm = &errand->hub->realm;
    struct account *account = errand->connection->account;
    const int64_t limit = errand->hub->config->live.characters_per_account;
    if (!realm_check_key(realm, account, &errand->work, false)) return false;
    if (errand->work.is_repeat) return true;
    const struct actor_def *class =
        realm_choose_class(realm->world->content, arguments->class, &errand->error);
    if (!class) return false;
    if (account->characters.count >= limit)
        return refuse_with(&errand->error, ERROR_LIMIT_REACHED,
                           DETAILS(NUMBER_DETAIL("max", limit)),
                           "an account has at most %" PRId64 " characters", limit);
    if (name_is_taken)
        return refuse_with(&errand->error, ERROR_WRONG_STATE,
                           DETAILS(TEXT_DETAIL("field", "name"), TEXT_DETAIL("reason", "taken")),
                           "that name is taken");

    const struct character *character = account_create_character(
        realm->vault, account, arguments->name, errand->folded_name, class);
    realm_settle(realm);
    tell_backend(errand->hub, character->actor);
    write_id(&errand->result, "character", character->actor->id);
    realm_remember_key(realm, account, &errand->work);
    return true;
}

static void on_name_found(void *context, const void *found, const struct error *failure) {
    struct errand *errand = context;
    if (errand_goes_on(errand, failure)) errand_finish(errand, create(errand, found != NULL));
}

static bool handle_create(struct call *call, const void *given) {
    const char *folded_name = name_fold(
        &call->hub->arena, ((const struct create_arguments *)given)->name, call->work.error);
    if (!folded_name) return false;
    struct errand *errand = errand_start(call);
    errand->folded_name = folded_name;
    vault_find_to_take(call->hub->realm.vault, LOOKUP_CHARACTER_NAME, folded_name, on_name_found,
                       errand);
    return true;
}

struct listing {
    int64_t seniority;
    actor_id id;
    const char *name;
    int64_t level;
};

static int compare_ages(const void *a, const void *b) {
    const struct listing *one = a;
    const struct listing *other = b;
    if (one->seniority != other->seniority) return one->seniority < other->seniority ? -1 : 1;
    return (one->id > other->id) - (one->id < other->id);
}

static void write_list(struct buffer *out, struct listing *list, uint32_t count) {
    if (count) qsort(list, count, sizeof *list, compare_ages);
    write_array(out, "characters");
    for (uint32_t i = 0; i < count; i++) {
        write_object(out, NULL);
        write_id(out, "character", list[i].id);
        write_text(out, "name", list[i].name);
        write_integer(out, "level", list[i].level);
        write_object_end(out);
    }
    write_array_end(out);
}

static bool handle_list(struct call *call, const void *given) {
    (void)given;
    ARRAY(struct listing) list = {0};
    EACH_POINTER (character, &call->connection->account->characters) {
        const struct actor *actor = character->actor;
        array_push(&list, (struct listing){character->seniority, actor->id, actor->name,
                                           actor_level(actor)});
    }
    write_list(call->work.result, list.at, list.count);
    array_free(&list);
    return true;
}

static void list_for_visitor(struct errand *errand, const struct records *rows) {
    ARRAY(struct listing) list = {0};
    json_error_t problem;
    EACH (row, &rows->list) {
        const struct character_record *record = row->fields;
        if (row->table != TABLE_CHARACTERS) continue;
        const json_t *state = read_json(&errand->arena, text_span(record->state), &problem);
        array_push(&list, (struct listing){state_read_seniority(state), (actor_id)record->id,
                                           record->name, record->level});
    }
    write_list(&errand->result, list.at, list.count);
    array_free(&list);
    errand_finish(errand, true);
}

/* The same character stays in the world, as it is, for its new connection. */
static void take_over(struct connection *old, const struct character *wanted) {
    struct views *views = &old->hub->realm.views;
    if (old->character == wanted) {
        viewer_close(views, old->viewer);
        old->viewer = NULL;
        old->character = NULL;
    }
    connection_leave_world(old);
    connection_close(old, CLOSE_ENTERED_ELSEWHERE, "this account entered from elsewhere");
}

struct enter_arguments {
    actor_id character;
};

static bool handle_enter(struct call *call, const void *given) {
    const actor_id id = ((const struct enter_arguments *)given)->character;
    struct connection *connection = call->connection;
    struct account *account = connection->account;
    struct character *character = account_find_character(account, id);
    if (!character)
        return refuse(call->work.error, ERROR_NOT_FOUND, "you have no character %" PRIu64, id);
    if (connection->character)
        return refuse(call->work.error, ERROR_WRONG_STATE,
                      "you are in the world already; send character.leave first");
    if (!routing_is_here(call->hub, character->actor))
        return routing_send_on(call, character->actor);
    if (!admission_check_entry(call, character)) return false;
    if (!custody_check_free(call->hub, id, call->work.error)) return false;

    if (account->playing) take_over(account->playing, character);
    account->playing = connection;
    connection->character = character;
    connection->viewer = realm_enter(&call->hub->realm, character, &connection->outlet);
    grants_deliver(connection);
    write_id(call->work.result, "actor", id);
    return true;
}

static void enter_as_visitor(struct errand *errand, const struct records *rows) {
    const struct enter_arguments *arguments = (const void *)errand->request.arguments;
    routing_enter_as_visitor(errand, rows, arguments->character);
}

static bool handle_leave(struct call *call, const void *given) {
    (void)given;
    connection_leave_world(call->connection);
    return true;
}

const struct session_op character_ops[] = {
    {.op = {"character.create", "Makes a character. A name that is taken gets `wrong_state`.",
            .keyed = true,
            .arguments = FIELDS({AT(create_arguments, name), FIELD_TEXT,
                                 "In any script, and unique whatever its letter case.",
                                 .required = true, .min = 1, .max = CHARACTER_NAME_CHARACTERS_MAX},
                                {AT(create_arguments, class), FIELD_REF,
                                 "A `playable` actor. By default, the game's start class.",
                                 .kind = KIND_ACTOR}),
            .result = FIELDS({RESULT("character"), FIELD_ID, "Its id, which is also its actor's.",
                              .required = true})},
     .handle = handle_create,
     .needs = NEEDS_ACCOUNT},
    {.op = {"character.list", "Lists the account's characters, oldest first.",
            .result = FIELDS({RESULT("characters"), FIELD_JSON,
                              "A list of `character`, `name` and `level`.", .required = true})},
     .handle = handle_list,
     .visit = list_for_visitor,
     .needs = NEEDS_ACCOUNT,
     .while_stalled = true},
    {.op = {"character.enter",
            "Enters the world. The whole state comes with the reply, with `reset`. An account "
            "plays on one connection: any other that is in the world is closed with 4001. At a "
            "node that does not have its zone, this gets `redirect`.",
            .arguments = FIELDS({AT(enter_arguments, character), FIELD_ID, "One of the account's.",
                                 .required = true}),
            .result =
                FIELDS({RESULT("actor"), FIELD_ID, "Its key in `actors`.", .required = true})},
     .handle = handle_enter,
     .visit = enter_as_visitor,
     .needs = NEEDS_ACCOUNT},
    {.op = {"character.leave", "Saves the character and leaves the world. The reply empties the "
                               "client's copy, with `reset`."},
     .handle = handle_leave,
     .needs = NEEDS_CHARACTER,
     .resets = true},
    {.handle = NULL},
};
