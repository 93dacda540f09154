#include "net/connection.h"

#include "base/text.h"
#include "net/dispatch.h"
#include "net/edge/websocket.h"
#include "net/nodes/cluster.h"
#include "protocol/patch.h"

struct queued {
    uint64_t gate;
    int64_t since_ms;
    size_t length;
};

static size_t queued_bytes(const struct connection *connection) {
    return connection->queue.length - connection->queue_start;
}

static struct queued first_queued(const struct connection *connection) {
    struct queued first;
    memcpy(&first, connection->queue.bytes + connection->queue_start, sizeof first);
    return first;
}

static bool is_open(const struct connection *connection, uint64_t gate) {
    return gate <= connection->hub->realm.vault->committed;
}

static void drop_queue(struct connection *connection) {
    buffer_free(&connection->queue);
    connection->queue_start = 0;
}

static void wait_for(struct connection *connection, uint64_t gate) {
    if (is_open(connection, gate)) {
        websocket_ask_to_write(connection);
    } else if (!connection->is_gated) {
        connection->is_gated = true;
        array_push(&connection->hub->gated, connection);
    }
}

void connection_drain(struct connection *connection) {
    while (queued_bytes(connection)) {
        const struct queued first = first_queued(connection);
        if (!is_open(connection, first.gate) || !websocket_can_write(connection)) {
            wait_for(connection, first.gate);
            if (connection->queue_start < connection->queue.length / 2) return;
            buffer_drop_front(&connection->queue, connection->queue_start);
            connection->queue_start = 0;
            return;
        }
        const char *frame = connection->queue.bytes + connection->queue_start + sizeof first;
        metrics_note_gate(connection->hub, hub_clock_ms(connection->hub) - first.since_ms);
        connection->queue_start += sizeof first + first.length;
        websocket_write(connection, (struct span){frame, first.length});
    }
    drop_queue(connection);
    if (connection->close_code) websocket_finish(connection);
}

bool connection_is_spent(const struct connection *connection) {
    return connection->close_code && !queued_bytes(connection);
}

/* The limit is checked between messages, so that one large state can always be queued whole. */
static void send_frame(struct outlet *outlet, struct span frame, bool is_first_part) {
    struct connection *connection = (struct connection *)outlet;
    if (is_first_part && queued_bytes(connection) > QUEUE_BYTES_MAX)
        connection_close(connection, CLOSE_TRY_LATER, "you read too slowly");
    if (connection->close_code) return;
    const uint64_t gate = connection->account ? connection->account->gate : 0;
    const bool is_next = !queued_bytes(connection);
    if (is_next && is_open(connection, gate) && websocket_can_write(connection)) {
        websocket_write(connection, frame);
        return;
    }
    const struct queued queued = {gate, hub_clock_ms(connection->hub), frame.length};
    char *at = buffer_extend(&connection->queue, sizeof queued + frame.length);
    memcpy(at, &queued, sizeof queued);
    memcpy(at + sizeof queued, frame.bytes, frame.length);
    if (is_next) wait_for(connection, gate);
}

void connection_reply(struct connection *connection, struct span reply, bool reset) {
    struct realm *realm = &connection->hub->realm;
    if (connection->viewer) viewer_flush(&realm->views, connection->viewer, reply);
    else
        frame_send(
            &connection->outlet,
            &(struct message){.time_ms = realm->world->now_ms, .reset = reset, .reply = reply},
            &realm->views.frame);
}

void connection_send_event(struct connection *connection, const struct event *event) {
    struct realm *realm = &connection->hub->realm;
    realm->scratch.length = 0;
    event_write(&realm->scratch, event);
    frame_send(
        &connection->outlet,
        &(struct message){.time_ms = realm->world->now_ms, .events = buffer_span(&realm->scratch)},
        &realm->views.frame);
}

void connection_opened(struct connection *connection, struct hub *hub, struct lws *socket,
                       struct ip client) {
    const struct live_config *limits = &hub->config->live;
    *connection = (struct connection){.outlet.send = send_frame,
                                      .hub = hub,
                                      .socket = socket,
                                      .position = hub->connections.count,
                                      .opened_ms = hub_clock_ms(hub),
                                      .client = client,
                                      .address = addresses_find(&hub->addresses, client)};
    array_push(&hub->connections, connection);
    connection->address->connections++;
    if (hub->is_stopping)
        connection_close(connection, CLOSE_RESTARTING, "the server is restarting");
    if (!cluster_check_lease(hub)) connection_cut_off(connection);
    if (limits->connections && hub->connections.count > limits->connections)
        connection_close(connection, CLOSE_TRY_LATER, "the server is full");
    if (limits->connections_per_address &&
        connection->address->connections > limits->connections_per_address)
        connection_close(connection, CLOSE_TRY_LATER, "too many connections from your address");
}

const char *connection_address_text(const struct connection *connection, char text[IP_TEXT_BYTES]) {
    return ip_format(text, connection->client);
}

static void take_message(struct connection *connection, struct span message, bool is_text) {
    if (is_text && !text_is_utf8(message)) {
        connection_close(connection, CLOSE_NOT_UTF8, "a text frame must be UTF-8");
        return;
    }
    if (!connection->errand) {
        dispatch(connection, message);
        return;
    }
    /* The transport may have read a little further before it was stopped. */
    websocket_set_reading(connection, false);
    buffer_add(&connection->inbox, &message.length, sizeof message.length);
    buffer_add(&connection->inbox, message.bytes, message.length);
    if (connection->inbox.length > INBOX_BYTES_MAX)
        connection_close(connection, CLOSE_TRY_LATER, "too many requests are waiting");
}

void connection_received(struct connection *connection, struct span piece, bool is_last,
                         bool is_text) {
    if (connection->incoming.length + piece.length > MESSAGE_BYTES_MAX)
        connection_close(connection, CLOSE_TOO_BIG, "a message is at most 64 KiB");
    if (connection->close_code) return;
    if (is_last && !connection->incoming.length) {
        take_message(connection, piece, is_text);
        return;
    }
    buffer_add(&connection->incoming, piece.bytes, piece.length);
    if (!is_last) return;
    take_message(connection, buffer_span(&connection->incoming), is_text);
    buffer_free(&connection->incoming);
}

void connection_resume(struct connection *connection) {
    if (!connection->inbox.length) return;
    size_t done = 0;
    while (done < connection->inbox.length && !connection->errand && !connection->close_code) {
        struct span message = {.bytes = connection->inbox.bytes + done + sizeof message.length};
        memcpy(&message.length, connection->inbox.bytes + done, sizeof message.length);
        done += sizeof message.length + message.length;
        dispatch(connection, message);
    }
    buffer_drop_front(&connection->inbox, done);
    if (connection->inbox.length && !connection->close_code) return;
    buffer_free(&connection->inbox);
    websocket_set_reading(connection, true);
}

void connection_close(struct connection *connection, enum close_code code, const char *reason) {
    if (connection->close_code) return;
    log_debug("closing a connection with %d: %s", code, reason);
    metrics_count_close(connection->hub, code);
    connection->close_code = code;
    connection->close_reason = reason;
    array_push(&connection->hub->leaving, connection);
    if (code == CLOSE_TRY_LATER) drop_queue(connection);
    websocket_begin_closing(connection);
    if (!queued_bytes(connection)) websocket_finish(connection);
}

void connection_cut_off(struct connection *connection) {
    static const char reason[] = "this node has lost touch with the database";
    if (connection->close_code && queued_bytes(connection)) {
        connection->close_code = CLOSE_TRY_LATER;
        connection->close_reason = reason;
        drop_queue(connection);
        websocket_finish(connection);
    }
    connection_close(connection, CLOSE_TRY_LATER, reason);
}

void connection_check_patience(struct connection *connection) {
    const struct hub *hub = connection->hub;
    int64_t since_ms =
        hub->is_stalled && connection->errand ? connection->errand->since_ms : INT64_MAX;
    if (connection->is_gated && queued_bytes(connection))
        since_ms = first_queued(connection).since_ms;
    if (since_ms <= hub_clock_ms(hub) - GATE_WAIT_MS_MAX)
        connection_close(connection, CLOSE_TRY_LATER, "the server cannot save just now");
}

void connection_check_login(struct connection *connection) {
    const int64_t seconds = connection->hub->config->live.login_seconds;
    if (connection_account_id(connection) || !seconds) return;
    /* A login that was sent in time may wait for its hash, or for the store. */
    const int64_t asked_ms =
        connection->errand ? connection->errand->since_ms : hub_clock_ms(connection->hub);
    if (asked_ms - connection->opened_ms > seconds * 1000)
        connection_close(connection, CLOSE_LOGIN_OVERDUE, "you did not log in in time");
}

static void part_from_world(struct connection *connection, bool is_dropped) {
    if (!connection->character) return;
    hub_catch_up(connection->hub);
    (is_dropped ? realm_drop : realm_leave)(&connection->hub->realm, connection->character,
                                            connection->viewer);
    connection->account->playing = NULL;
    connection->character = NULL;
    connection->viewer = NULL;
}

void connection_leave_world(struct connection *connection) {
    part_from_world(connection, false);
}

void connection_detach(struct connection *connection) {
    part_from_world(connection, !connection->hub->is_stopping);
    if (connection->account) vault_release(connection->hub->realm.vault, connection->account);
    struct errand *errand = connection->errand;
    free(connection->login);
    connection->login = NULL;
    connection->account = NULL;
    connection->errand = NULL;
    if (!errand) return;
    errand->connection = NULL;
    /* Or clients that ask and hang up would keep the queue full. */
    passwords_withdraw(&connection->hub->passwords, &errand->password);
}

void connection_closed(struct connection *connection) {
    struct hub *hub = connection->hub;
    connection_detach(connection);
    if (connection->is_gated) array_remove_value(&hub->gated, connection);
    if (connection->close_code) array_remove_value(&hub->leaving, connection);
    struct connection *last = hub->connections.at[--hub->connections.count];
    hub->connections.at[connection->position] = last;
    last->position = connection->position;
    connection->address->connections--;
    buffer_free(&connection->incoming);
    buffer_free(&connection->inbox);
    buffer_free(&connection->queue);
    connection->hub = NULL;
}
