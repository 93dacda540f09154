#include "net/edge/websocket.h"

#include "base/text.h"
#include "net/edge/listeners.h"
#include "net/edge/upgrade.h"

enum { RECEIVE_BUFFER_BYTES = 512, SKIPPED_BYTES_MAX = 16 << 20 };
enum { PING_INTERVAL_MS = 20000, PONG_WAIT_MS = 30000, CLOSING_MS = 15000, ECHO_WAIT_MS = 5000 };
enum { CLOSE_FRAME = 0x88, REASON_BYTES_MAX = 123 };

bool websocket_can_write(const struct connection *connection) {
    return !lws_partial_buffered(connection->socket);
}

/* libwebsockets asks for writes from its WRITEABLE callback only, but waiting for that doubles the
 * cost of a frame. Writing at once is sound as long as it stops at the first partial write, which
 * websocket_can_write sees to; the library keeps the rest of that one frame. */
static void write_as(struct connection *connection, struct span frame, enum lws_write_protocol as) {
    struct buffer *wire = &connection->hub->wire;
    wire->length = 0;
    unsigned char *payload = (unsigned char *)buffer_extend(wire, LWS_PRE + frame.length) + LWS_PRE;
    memcpy(payload, frame.bytes, frame.length);
    if (lws_write(connection->socket, payload, frame.length, as) < 0)
        lws_set_timeout(connection->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
    if (connection->is_choked || websocket_can_write(connection)) return;
    connection->is_choked = true;
    connection->unread = (struct unread){0};
    array_push(&connection->hub->listeners->choked, connection);
}

void websocket_write(struct connection *connection, struct span frame) {
    write_as(connection, frame, LWS_WRITE_TEXT);
}

static void set_pulse(struct connection *connection, enum pulse_stage stage, int64_t wait_ms) {
    connection->pulse = (struct pulse){stage, hub_clock_ms(connection->hub) + wait_ms};
}

static void send_owed_ping(struct connection *connection) {
    if (connection->pulse.stage != PULSE_PING_OWED || !websocket_can_write(connection)) return;
    connection->pulse.stage = PULSE_PINGED;
    /* The library does not report an empty pong. */
    write_as(connection, text_span("questd"), LWS_WRITE_PING);
}

void websocket_check_pulse(struct connection *connection) {
    const struct pulse *pulse = &connection->pulse;
    if (hub_clock_ms(connection->hub) >= pulse->due_ms) {
        if (pulse->stage == PULSE_HEARD) set_pulse(connection, PULSE_PING_OWED, PONG_WAIT_MS);
        else socket_drop(connection->socket, connection->client, "it did not answer in time");
    }
    send_owed_ping(connection);
}

void websockets_review_choked(struct listeners *listeners) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < listeners->choked.count; i++) {
        struct connection *connection = listeners->choked.at[i];
        connection->is_choked = !websocket_can_write(connection);
        if (!connection->is_choked) continue;
        listeners->choked.at[kept++] = connection;
        const bool is_paused = connection->inbox.length;
        if (!is_paused && unread_is_stuck(&connection->unread, connection->socket))
            socket_drop(connection->socket, connection->client, "it broke the protocol");
    }
    listeners->choked.count = kept;
}

void websocket_ask_to_write(const struct connection *connection) {
    lws_callback_on_writable(connection->socket);
}

void websocket_set_reading(const struct connection *connection, bool reading) {
    lws_rx_flow_control(connection->socket,
                        LWS_RXFLOW_REASON_USER_BOOL | LWS_RXFLOW_REASON_APPLIES |
                            LWS_RXFLOW_REASON_FLAG_PROCESS_NOW |
                            (reading ? LWS_RXFLOW_REASON_APPLIES_ENABLE_BIT : 0));
    /* What the library has read ahead would not make the socket readable. */
    if (reading) lws_cancel_service_pt(connection->socket);
}

void websocket_begin_closing(struct connection *connection) {
    set_pulse(connection, PULSE_CLOSING, CLOSING_MS);
}

void websocket_finish(const struct connection *connection) {
    lws_callback_on_writable(connection->socket);
}

static struct hub *hub_of(const struct lws *socket) {
    return lws_context_user(lws_get_context(socket));
}

static int open_connection(struct lws *socket, struct connection *connection) {
    const struct visitor *visitor = lobby_find(socket);
    if (!visitor) return -1;
    struct hub *hub = hub_of(socket);
    connection_opened(connection, hub, socket, upgrade_client(hub, socket, visitor->peer));
    if (!connection->close_code) set_pulse(connection, PULSE_HEARD, PING_INTERVAL_MS);
    lobby_leave(socket);
    return 0;
}

/* The library's own closing handshake would set two timers, so the frame is written as plain bytes.
 */
static void send_farewell(struct connection *connection) {
    const size_t length = strnlen(connection->close_reason, REASON_BYTES_MAX);
    const uint8_t head[] = {CLOSE_FRAME, (uint8_t)(2 + length),
                            (uint8_t)(connection->close_code >> 8U),
                            (uint8_t)connection->close_code};
    char frame[sizeof head + REASON_BYTES_MAX];
    memcpy(frame, head, sizeof head);
    memcpy(frame + sizeof head, connection->close_reason, length);
    write_as(connection, (struct span){frame, sizeof head + length}, LWS_WRITE_RAW);
    set_pulse(connection, PULSE_FAREWELL_SENT, ECHO_WAIT_MS);
    if (connection->inbox.length) websocket_set_reading(connection, true); /* for the echo */
}

static void on_writeable(struct connection *connection) {
    send_owed_ping(connection); /* or a long queue would take all the room until it is too late */
    /* Closing with part of a frame unread resets the connection, and the client may lose the code.
     */
    const bool is_skipping = connection->is_in_frame && connection->close_code == CLOSE_TOO_BIG;
    if (!connection_is_spent(connection)) connection_drain(connection);
    else if (!is_skipping && connection->pulse.stage == PULSE_CLOSING) send_farewell(connection);
}

static void on_receive(struct lws *socket, struct connection *connection, struct span piece) {
    const size_t left = lws_remaining_packet_payload(socket);
    connection->unread = (struct unread){0};
    connection->is_in_frame = left && left <= SKIPPED_BYTES_MAX;
    connection_received(connection, piece, lws_is_final_fragment(socket),
                        !lws_frame_is_binary(socket));
    if (!left && connection_is_spent(connection)) websocket_finish(connection);
}

static void on_closed(struct connection *connection) {
    if (connection->is_choked) array_remove_value(&connection->hub->listeners->choked, connection);
    connection_closed(connection);
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    struct connection *connection = user;
    switch (reason) {
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS:
        return tls_configure(&hub_of(socket)->listeners->tls, user) ? 0 : -1;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return upgrade_check(hub_of(socket), socket, in) ? 0 : -1;
    case LWS_CALLBACK_ESTABLISHED: return open_connection(socket, connection);
    case LWS_CALLBACK_RECEIVE: on_receive(socket, connection, (struct span){in, length}); return 0;
    case LWS_CALLBACK_RECEIVE_PONG:
        if (!connection->close_code) set_pulse(connection, PULSE_HEARD, PING_INTERVAL_MS);
        return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE: /* 0 has the library echo it */
        return connection->pulse.stage == PULSE_FAREWELL_SENT;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        if (connection->hub) on_writeable(connection);
        return 0;
    case LWS_CALLBACK_CLOSED:
        if (connection && connection->hub) on_closed(connection);
        return 0;
    case LWS_CALLBACK_HTTP:
        lobby_note_request(socket);
        return connection ? download_start(socket, &connection->download, in) : -1;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return connection ? download_continue(socket, &connection->download) : -1;
    case LWS_CALLBACK_HTTP_BODY: /* which nothing here takes */
    case LWS_CALLBACK_RAW_ADOPT: /* the method CONNECT */ return -1;
    case LWS_CALLBACK_WSI_DESTROY: lobby_leave(socket); return 0;
    default: return 0;
    }
}

const struct lws_protocols websocket_protocol = {
    .name = "questd.v1",
    .callback = on_event,
    .per_session_data_size = sizeof(struct connection),
    .rx_buffer_size = RECEIVE_BUFFER_BYTES,
    .tx_packet_size = 2 * (size_t)FRAME_BYTES_MAX,
};
