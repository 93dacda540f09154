#include "net/dispatch.h"

#include "base/text.h"
#include "game/logic/game_ops.h"
#include "game/party/chat.h"
#include "net/masters/sanctions.h"
#include "net/nodes/handover.h"
#include "net/nodes/visits.h"
#include "protocol/queries.h"

/* One of the two is set. */
struct op_route {
    const struct op_spec *op;
    const struct session_op *session;
    const struct command_spec *command;
};

const struct session_op *const session_op_groups[] = {auth_ops,     password_ops, character_ops,
                                                      own_data_ops, view_ops,     NULL};

static void add_route(struct hub *hub, struct op_route route) {
    name_map_put(&hub->routes, route.op->name, memory_copy(&route, sizeof route));
}

void dispatch_add_routes(struct hub *hub) {
    for (const struct session_op *const *group = session_op_groups; *group; group++) {
        for (const struct session_op *op = *group; op->handle; op++)
            add_route(hub, (struct op_route){.op = &op->op, .session = op});
    }
    uint32_t cursor = 0;
    for (const struct command_spec *spec = NULL; (spec = commands_next(&cursor));)
        add_route(hub, (struct op_route){.op = &spec->op, .command = spec});
}

void dispatch_free_routes(struct hub *hub) {
    for (uint32_t i = 0; i < hub->routes.capacity; i++) free(hub->routes.entries[i].value);
    name_map_free(&hub->routes);
}

/* The route to one of the game's own ops is made in `spare`. */
static const struct op_route *find_route(const struct hub *hub, struct request *request,
                                         struct op_route *spare, struct error *error) {
    const char *op = request->op;
    const struct content *content = hub->realm.world->content;
    const struct op_route *route = name_map_get(&hub->routes, op);
    if (route) return route;
    *spare = (struct op_route){request_choose_game_op(request, content, op),
                               .command = &game_op_command};
    if (spare->op) return spare;
    struct nearest nearest = {.wanted = op};
    EACH_POINTER (own, &content->ops) nearest_offer(&nearest, own->op.name);
    for (uint32_t i = 0; i < hub->routes.capacity; i++) {
        if (hub->routes.entries[i].value) nearest_offer(&nearest, hub->routes.entries[i].name);
    }
    error_set(error, ERROR_UNKNOWN_OP, DETAILS(TEXT_DETAIL("op", op)), "unknown op '%.80s'%s", op,
              nearest_hint(&nearest));
    return NULL;
}

static bool check_turn(const struct call *call, const struct op_route *route) {
    const enum needs needs = route->session ? route->session->needs : NEEDS_CHARACTER;
    struct error *error = call->work.error;
    if (needs >= NEEDS_ACCOUNT && !connection_account_id(call->connection))
        return refuse(error, ERROR_NOT_AUTHENTICATED, "%s needs you to log in first",
                      route->op->name);
    if (needs >= NEEDS_CHARACTER && !call->connection->character)
        return refuse(error, ERROR_WRONG_STATE, "%s needs you to enter with a character first",
                      route->op->name);
    return (route->session && route->session->while_stalled) || hub_check_running(call->hub, error);
}

static bool run_session_op(struct call *call, const struct session_op *op) {
    if (is_visitor(call->connection) && (op->needs == NEEDS_ACCOUNT || op->links))
        return visit_take_request(call);
    return op->handle(call, call->work.request->arguments);
}

static bool handle(struct call *call, struct request *request, struct span text, bool *resets) {
    struct hub *hub = call->hub;
    struct error *error = call->work.error;
    const int64_t limit = hub->config->live.requests_per_second;
    const bool allowed =
        allowance_take(&call->connection->requests, limit, 1000, hub_clock_ms(hub));
    if (!request_parse(request, &hub->arena, text, error) || !request_read_envelope(request, error))
        return false;
    if (!allowed)
        return refuse_with(error, ERROR_RATE_LIMITED, DETAILS(NUMBER_DETAIL("per_second", limit)),
                           "over %lld requests a second", (long long)limit);
    struct op_route spare;
    const struct op_route *route = find_route(hub, request, &spare, error);
    if (route) call->work.op = route->op;
    if (!route || !check_turn(call, route) ||
        !request_read_arguments(request, route->op, hub->realm.world->content, error))
        return false;
    if (route->command == &chat_command &&
        !sanctions_check_chat(hub, call->connection->account, error))
        return false;
    if (route->command)
        return realm_command(&hub->realm, call->connection->character, route->command, &call->work);
    *resets = route->session->resets;
    return run_session_op(call, route->session);
}

static void reply(struct connection *connection, const struct work *work, bool ok, bool resets) {
    struct buffer *out = &connection->hub->reply;
    out->length = 0;
    metrics_count_request(connection->hub, work->op, ok ? NULL : work->error);
    if (ok) reply_write_result(out, work->request->id, buffer_span(work->result));
    else reply_write_error(out, work->request->id, work->error);
    connection_reply(connection, buffer_span(out), ok && resets);
}

static void conclude(struct call *call, bool ok, bool resets) {
    if (!call->is_deferred) reply(call->connection, &call->work, ok, resets);
    if (call->close_code) connection_close(call->connection, call->close_code, call->close_reason);
    arena_reset(&call->hub->arena);
    if (call->hub->cluster) visit_begin_if_yielding(call->connection);
}

void dispatch(struct connection *connection, struct span text) {
    struct hub *hub = connection->hub;
    struct request request;
    struct error error;
    struct call call = {.hub = hub,
                        .connection = connection,
                        .work = {.request = &request, .result = &hub->result, .error = &error},
                        .since_ms = hub_clock_ms(hub),
                        .since_roll = hub->cluster ? hub->cluster->rolls : 0};
    hub->result.length = 0;
    hub_catch_up(hub);
    handover_send_strays(hub);
    if (connection->close_code) return;
    bool resets = false;
    const bool ok = handle(&call, &request, text, &resets);
    conclude(&call, ok, resets);
}

struct errand *errand_start(struct call *call) {
    struct errand *errand = memory_new(1, sizeof *errand);
    *errand = (struct errand){.hub = call->hub,
                              .connection = call->connection,
                              .since_ms = call->since_ms,
                              .since_roll = call->since_roll,
                              .arena = call->hub->arena,
                              .request = *call->work.request,
                              .work = {.request = &errand->request,
                                       .op = call->work.op,
                                       .result = &errand->result,
                                       .error = &errand->error}};
    call->hub->arena = (struct arena){0};
    call->connection->errand = errand;
    call->is_deferred = true;
    return errand;
}

bool errand_goes_on(struct errand *errand, const struct error *failure) {
    const bool is_wanted = errand->connection && !errand->connection->close_code;
    if (is_wanted) hub_catch_up(errand->hub);
    if (failure) errand->error = *failure;
    /* Its arguments are read again, since they may point into content that has been replaced. */
    if (is_wanted && !failure && hub_check_running(errand->hub, &errand->error) &&
        request_read_arguments(&errand->request, errand->work.op, errand->hub->realm.world->content,
                               &errand->error))
        return true;
    errand_finish(errand, false);
    return false;
}

const struct session_op *errand_op(const struct errand *errand) {
    return (const struct session_op *)errand->work.op;
}

void errand_redo(struct errand *errand) {
    struct hub *hub = errand->hub;
    const struct session_op *op = errand_op(errand);
    const struct request request = errand->request;
    struct error error;
    struct call call = {hub,
                        errand->connection,
                        {&request, &op->op, &hub->result, &error},
                        .since_ms = errand->since_ms,
                        .since_roll = errand->since_roll};
    arena_free(&hub->arena);
    hub->arena = errand->arena;
    hub->result.length = 0;
    call.connection->errand = NULL;
    buffer_free(&errand->result);
    free(errand);
    conclude(&call, run_session_op(&call, op), op->resets);
    if (!call.connection->errand) connection_resume(call.connection);
}

void errand_finish(struct errand *errand, bool ok) {
    struct connection *connection = errand->connection;
    if (connection) {
        connection->errand = NULL;
        if (!connection->close_code) reply(connection, &errand->work, ok, false);
        if (errand->close_code)
            connection_close(connection, errand->close_code, errand->close_reason);
    }
    arena_free(&errand->arena);
    buffer_free(&errand->result);
    free(errand);
    if (connection) connection_resume(connection);
}
