#include "net/masters/grants.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "net/masters/canvass.h"
#include "net/masters/decrees.h"
#include "net/masters/forwarding.h"
#include "net/masters/notices.h"
#include "save/items.h"

enum {
    OPEN_GRANTS_MAX = 256,
    GRANTS_MAX = 10000,
    GRANT_BYTES_MAX = 4096,
    DELIVERIES_PER_TICK = 200
};

#define EACH_GRANT(each, hub) \
    EACH (row, &(hub)->realm.vault->nobody->standing.decrees.list) \
        for (const struct grant_record *each = row->table == TABLE_GRANTS ? row->fields : NULL; \
             each; each = NULL)

static bool is_open(const struct hub *hub, const struct grant_record *grant) {
    return grant->expires_ms > world_wall_ms(hub->realm.world);
}

/* A node that has yet to learn that a grant has ended would give it again without its receipt. */
static bool is_long_over(const struct hub *hub, const struct grant_record *grant) {
    return !cluster_epoch(hub) ||
           world_wall_ms(hub->realm.world) - llabs(grant->expires_ms) > DAY_MS;
}

/* The dead take no effect or healing, and an undo or a void battle would take those back. */
static bool must_wait(const struct connection *connection) {
    const struct actor *actor = connection->character->actor;
    return actor->dead || actor->battle;
}

/* One that is refused, as by a currency's cap, is tried again at the next entry. */
static void deliver(struct connection *connection, const struct grant_record *grant) {
    struct realm *realm = &connection->hub->realm;
    struct character *character = connection->character;
    struct account *account = character->account;
    const uint64_t receiver = grant->per_account ? 0 : character->actor->id;
    if (!standing_is_owed(account, receiver, grant)) return;
    if (must_wait(connection)) {
        struct id_map *put_off = &connection->hub->grant_round.put_off;
        id_map_put(put_off, account->id, put_off);
        return;
    }
    struct error error;
    json_t *actions = json_loads(grant->actions, JSON_DECODE_ANY, NULL);
    if (actions && realm_run(realm, character->actor, character, actions, &error)) {
        standing_add_receipt(realm->vault, account, receiver, grant->number);
        notice_send(connection, (struct notice){"gift", grant->message});
    } else {
        log_warning("character %" PRIu64 " cannot have grant %" PRId64 " yet: %s",
                    character->actor->id, grant->number,
                    actions ? error.message : "its actions cannot be read");
    }
    json_decref(actions);
}

void grants_deliver(struct connection *connection) {
    const struct hub *hub = connection->hub;
    EACH_GRANT (grant, hub) {
        if (is_open(hub, grant)) deliver(connection, grant);
        else if (is_long_over(hub, grant))
            standing_drop_receipts(hub->realm.vault, connection->account, grant->number);
    }
}

/* NULL unless it is in the world. */
static struct connection *connection_of(const struct hub *hub, uint64_t id) {
    const struct account *account = id_map_get(&hub->realm.vault->accounts, id);
    return account ? account->playing : NULL;
}

static void end_waits(struct hub *hub) {
    struct grant_round *round = &hub->grant_round;
    const uint32_t first = round->accounts.count;
    for (uint32_t i = 0; round->put_off.count && i < round->put_off.capacity; i++) {
        const struct id_entry entry = round->put_off.entries[i];
        if (!entry.value) continue;
        const struct connection *connection = connection_of(hub, entry.id);
        if (!connection || !must_wait(connection)) array_push(&round->accounts, entry.id);
    }
    for (uint32_t i = first; i < round->accounts.count; i++)
        id_map_remove(&round->put_off, round->accounts.at[i]);
}

void grants_tick(struct hub *hub) {
    struct grant_round *round = &hub->grant_round;
    if (hub->is_stalled) return;
    end_waits(hub);
    for (uint32_t i = 0; i < DELIVERIES_PER_TICK && round->accounts.count; i++) {
        struct connection *connection =
            connection_of(hub, round->accounts.at[--round->accounts.count]);
        if (connection) grants_deliver(connection);
    }
}

void grants_free(struct grant_round *round) {
    array_free(&round->accounts);
    id_map_free(&round->put_off);
}

enum receiver_kind { PER_CHARACTER, PER_ACCOUNT };
static const char *const receiver_names[] = {"character", "account", NULL};

struct grant_arguments {
    const json_t *actions;
    enum receiver_kind per;
    int64_t days, number;
    const char *message;
};

static bool check_actions(const struct content *content, const json_t *actions, size_t length,
                          struct error *error) {
    if (length > GRANT_BYTES_MAX)
        return refuse(error, ERROR_LIMIT_REACHED, "a grant's actions are at most %d bytes long",
                      GRANT_BYTES_MAX);
    struct snippet *snippet = snippet_of_actions(content, actions, error);
    const bool ok = snippet && (!snippet->script.waits ||
                                refuse(error, ERROR_BAD_REQUEST,
                                       "a grant is saved in one step, so its actions cannot wait"));
    snippet_release(snippet);
    return ok;
}

void grants_begin_round(struct hub *hub) {
    hub->grant_round.accounts.count = 0;
    EACH_POINTER (connection, &hub->connections) {
        if (connection->character) array_push(&hub->grant_round.accounts, connection->account->id);
    }
    grants_tick(hub);
}

static bool make(struct admin_call *call, const struct grant_arguments *arguments,
                 struct buffer *actions) {
    struct hub *hub = call->hub;
    struct realm *realm = &hub->realm;
    if (!realm_check_key(realm, realm->vault->nobody, &call->work, true)) return false;
    if (call->work.is_repeat) return true;
    write_canonical(actions, NULL, arguments->actions);
    if (!check_actions(realm->world->content, arguments->actions, actions->length, &call->error))
        return false;
    const int64_t last = decree_last_grant(realm->vault);
    int64_t open = 0;
    EACH_GRANT (grant, hub) open += is_open(hub, grant);
    if (open >= OPEN_GRANTS_MAX || last >= GRANTS_MAX)
        return refuse(&call->error, ERROR_LIMIT_REACHED,
                      "a world has at most %d open grants, and %d in all", OPEN_GRANTS_MAX,
                      GRANTS_MAX);

    const int64_t expires_ms =
        arguments->days ? world_wall_ms(realm->world) + arguments->days * DAY_MS : WHOLE_MAX;
    const int64_t before_id = cluster_epoch(hub) ? ANY_ID : (int64_t)realm->world->ids.next;
    decree_put(realm->vault, TABLE_GRANTS,
               &(struct grant_record){0, last + 1, before_id, arguments->per == PER_ACCOUNT,
                                      expires_ms, buffer_text(actions), arguments->message});
    write_integer(&call->result, "grant", last + 1);
    realm_remember_key(realm, realm->vault->nobody, &call->work);
    grants_begin_round(hub);
    decrees_publish(call);
    return true;
}

static void finish_grant(struct admin_call *call) {
    struct buffer actions = {0};
    const bool ok = make(call, (const void *)call->request.arguments, &actions);
    buffer_free(&actions);
    admin_finish(call, ok, vault_latest_gate(call->hub->realm.vault));
}

/* The eldest node gives out the numbers, after it has read any that an elder gave. */
static void start_grant(struct admin_call *call, const void *given) {
    (void)given;
    call->answer_lags = true;
    if (cluster_is_eldest(call->hub)) decrees_refresh(call, finish_grant);
    else admin_finish(call, forwarding_refuse(call, cluster_roll(call->hub)->nodes.at[0].epoch), 0);
}

static void start_list(struct admin_call *call, const void *given) {
    (void)given;
    struct buffer *out = &call->result;
    write_array(out, "grants");
    EACH_GRANT (grant, call->hub) {
        if (!is_open(call->hub, grant)) continue;
        write_object(out, NULL);
        write_integer(out, "grant", grant->number);
        write_text(out, "per", receiver_names[grant->per_account != 0]);
        write_raw(out, "actions", text_span(grant->actions));
        if (grant->message) write_text(out, "message", grant->message);
        if (grant->expires_ms != WHOLE_MAX) write_integer(out, "until", grant->expires_ms);
        write_object_end(out);
    }
    write_array_end(out);
    admin_finish(call, true, call->hub->realm.vault->nobody->gate);
}

static void start_cancel(struct admin_call *call, const void *given) {
    const int64_t number = ((const struct grant_arguments *)given)->number;
    struct grant_record ended = {0};
    EACH_GRANT (grant, call->hub) {
        if (grant->number == number) ended = *grant;
    }
    /* Before any time on any node's clock, and it still tells when. */
    ended.expires_ms = -world_wall_ms(call->hub->realm.world);
    if (ended.number) {
        decree_put(call->hub->realm.vault, TABLE_GRANTS, &ended);
        decrees_publish(call);
    } else {
        error_set(&call->error, ERROR_NOT_FOUND, NULL, "there is no grant %" PRId64, number);
    }
    admin_finish(call, ended.number != 0, 0);
}

const struct admin_op grant_ops[] = {
    {.op = {"grant",
            "Runs actions once for everyone who exists now: at once for those in the world, and "
            "for the others when they next enter. It waits for a character that is dead or in a "
            "battle. Where `run` would refuse, it is tried again at each entry.",
            .keyed = true,
            .arguments =
                FIELDS({AT(grant_arguments, actions), FIELD_JSON,
                        "As for `run`, but they cannot wait.", .required = true},
                       {AT(grant_arguments, per), FIELD_CHOICE,
                        "With `account`, only the first of its characters to enter has it.",
                        .choices = receiver_names, .fallback = "\"character\""},
                       {AT(grant_arguments, days), FIELD_WHOLE,
                        "How long it waits for them. By default, until it is cancelled.", .min = 1,
                        .max = 36500},
                       {NOTICE_FIELD(grant_arguments, message, "Sent with it, in a `notice`.")}),
            .result = FIELDS({RESULT("grant"), FIELD_WHOLE, "Its number.", .required = true},
                             UNREACHED_FIELD)},
     .start = start_grant},
    {.op = {"grant.list", "Lists the grants that are open.",
            .result = FIELDS({RESULT("grants"), FIELD_JSON,
                              "A list of `grant`, `per`, `actions`, and perhaps `message` and "
                              "`until` (milliseconds since 1970).",
                              .required = true})},
     .start = start_list,
     .only_looks = true},
    {.op = {"grant.cancel", "Ends a grant. Those who have had it keep it.",
            .arguments = FIELDS({NAMED("grant", grant_arguments, number), FIELD_WHOLE,
                                 "Its number.", .required = true, .min = 1}),
            .result = FIELDS(UNREACHED_FIELD)},
     .start = start_cancel},
    {.start = NULL},
};
