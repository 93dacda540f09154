#include "net/console/admin_http.h"

#include <strings.h>

#include "base/text.h"
#include "net/admin.h"
#include "net/embedded_files.h"

enum {
    PATH_BYTES_MAX = 128,
    HEADER_BYTES_MAX = 2048,
    OPERATOR_BYTES_MAX = 64,
    RESPONSE_HEAD_BYTES_MAX = 1024,
    HTTP_TOO_LARGE = 413
};

/* One request and its response. */
struct admin_exchange {
    struct lws *socket;
    struct admin_call *call;
    char path[PATH_BYTES_MAX];
    char operator_name[OPERATOR_BYTES_MAX + 1]; /* empty if none was given */
    bool has_bad_operator;
    bool is_op, is_authorized, is_head, is_reading, is_chunked, closes;
    bool has_ended, is_due; /* its body has ended; its call starts at the next WRITEABLE */
    size_t body_bytes;
    struct buffer body;
    unsigned status;
    const char *type;
    struct buffer response; /* after LWS_PRE bytes of room */
};

static struct hub *hub_of(const struct admin_exchange *exchange) {
    return lws_context_user(lws_get_context(exchange->socket));
}

static void reset(struct admin_exchange *exchange) {
    if (exchange->call) exchange->call->exchange = NULL;
    if (exchange->status) hub_of(exchange)->admin_responses--;
    buffer_free(&exchange->body);
    buffer_free(&exchange->response);
    *exchange = (struct admin_exchange){0};
}

/* Returns the buffer for the body, which is sent at a later turn of the loop. */
static struct buffer *begin_response(struct admin_exchange *exchange, unsigned status,
                                     const char *type) {
    struct buffer *out = &exchange->response;
    exchange->call = NULL;
    exchange->is_reading = false;
    exchange->status = status;
    exchange->type = type;
    hub_of(exchange)->admin_responses++;
    memset(buffer_extend(out, LWS_PRE), 0, LWS_PRE);
    lws_callback_on_writable(exchange->socket);
    return out;
}

static void respond_with(struct admin_exchange *exchange, unsigned status, struct span result,
                         const struct error *failure) {
    struct buffer *out = begin_response(exchange, status, "application/json");
    if (exchange->is_op) metrics_count_admin_request(hub_of(exchange), failure);
    buffer_add_text(out, failure ? "{\"ok\":false,\"error\":{" : "{\"ok\":true,\"result\":{");
    if (failure) error_write_members(out, failure);
    if (result.length) write_raw(out, NULL, result);
    buffer_add_text(out, "}}\n");
}

void admin_http_respond(struct admin_exchange *exchange, struct span result,
                        const struct error *failure) {
    respond_with(exchange, failure ? error_specs[failure->code].http_status : HTTP_STATUS_OK,
                 result, failure);
}

void admin_http_hang_up(struct admin_exchange *exchange) {
    exchange->call = NULL;
    lws_set_timeout(exchange->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

static void refuse_exchange(struct admin_exchange *exchange, unsigned status, enum error_code code,
                            const char *message) {
    struct error error;
    error_set(&error, code, NULL, "%s", message);
    respond_with(exchange, status, (struct span){0}, &error);
}

/* Compares hashes, so that neither the length nor a matching start shows in the time. */
static bool has_token(const struct admin_exchange *exchange) {
    char header[HEADER_BYTES_MAX];
    const size_t scheme = strlen("Bearer ");
    if (lws_hdr_copy(exchange->socket, header, sizeof header, WSI_TOKEN_HTTP_AUTHORIZATION) <= 0 ||
        strncasecmp(header, "Bearer ", scheme) != 0)
        return false;
    const char *tokens[] = {text_trim(header + scheme), hub_of(exchange)->admin_token};
    unsigned char hashes[2][crypto_generichash_BYTES];
    for (int i = 0; i < 2; i++)
        crypto_generichash(hashes[i], sizeof hashes[i], (const unsigned char *)tokens[i],
                           strlen(tokens[i]), NULL, 0);
    return sodium_memcmp(hashes[0], hashes[1], sizeof hashes[0]) == 0;
}

/* False unless the header is absent, or is a short line of text. */
static bool read_operator(struct admin_exchange *exchange) {
    static const char header[] = "x-operator:";
    char *name = exchange->operator_name;
    if (lws_hdr_custom_length(exchange->socket, header, sizeof header - 1) <= 0) return true;
    if (lws_hdr_custom_copy(exchange->socket, name, sizeof exchange->operator_name, header,
                            sizeof header - 1) < 0)
        return false;
    struct buffer printable = {0};
    text_add_printable(&printable, name);
    const bool is_plain = printable.length == strlen(name);
    buffer_free(&printable);
    return is_plain;
}

static void answer_health(struct admin_exchange *exchange) {
    struct error error;
    hub_catch_up(hub_of(exchange));
    admin_http_respond(exchange, (struct span){0},
                       hub_check_running(hub_of(exchange), &error) ? NULL : &error);
}

static void answer_metrics(struct admin_exchange *exchange) {
    metrics_write(hub_of(exchange), begin_response(exchange, HTTP_STATUS_OK,
                                                   "text/plain; version=0.0.4; charset=utf-8"));
}

/* The console takes the game's names from it, and cannot know where the game port is reached. */
static void answer_catalog(struct admin_exchange *exchange) {
    const struct buffer *json = &hub_catalog(hub_of(exchange))->json;
    buffer_add(begin_response(exchange, HTTP_STATUS_OK, "application/json"), json->bytes,
               json->length);
}

static const struct open_route {
    const char *path;
    void (*answer)(struct admin_exchange *exchange);
} open_routes[] = {
    {"/healthz", answer_health}, {"/metrics", answer_metrics}, {"/catalog", answer_catalog}, {0}};

/* What is not an op needs no token. */
static void answer_open_route(struct admin_exchange *exchange, bool is_post) {
    const struct open_route *route = open_routes;
    const struct embedded_file *file = console_files;
    while (route->path && !text_equal(route->path, exchange->path)) route++;
    while (file->path && !text_equal(file->path, exchange->path)) file++;
    if (!route->path && !file->path)
        refuse_exchange(exchange, HTTP_STATUS_NOT_FOUND, ERROR_NOT_FOUND,
                        "the routes are POST /v1/OP, and GET /, /healthz, /metrics and /catalog");
    else if (is_post)
        refuse_exchange(exchange, HTTP_STATUS_METHOD_NOT_ALLOWED, ERROR_BAD_REQUEST, "use GET");
    else if (route->path) route->answer(exchange);
    else
        buffer_add(begin_response(exchange, HTTP_STATUS_OK, file->type), file->bytes, file->length);
}

static void start_call(struct admin_exchange *exchange) {
    exchange->is_reading = exchange->is_due = false;
    lws_set_timeout(exchange->socket, NO_PENDING_TIMEOUT, 0);
    char peer[INET6_ADDRSTRLEN] = "";
    lws_get_peer_simple(exchange->socket, peer, sizeof peer);
    const char *name = text_trim(exchange->operator_name);
    if (!exchange->is_authorized)
        refuse_exchange(exchange, HTTP_STATUS_UNAUTHORIZED, ERROR_NOT_AUTHENTICATED,
                        "send the admin token as 'Authorization: Bearer TOKEN'");
    else if (exchange->has_bad_operator)
        refuse_exchange(exchange, HTTP_STATUS_BAD_REQUEST, ERROR_BAD_REQUEST,
                        "X-Operator is a name of up to 64 bytes of UTF-8");
    else {
        exchange->call = admin_new(hub_of(exchange), peer, *name ? name : NULL);
        exchange->call->exchange = exchange;
        admin_start(exchange->call, exchange->path + strlen("/v1/"), buffer_span(&exchange->body));
    }
}

static void read_body(struct admin_exchange *exchange) {
    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    exchange->is_reading = true;
    if (lws_hdr_total_length(exchange->socket, WSI_TOKEN_HTTP_EXPECT) <= 0) return;
    unsigned char line[LWS_PRE + sizeof go_on];
    memcpy(line + LWS_PRE, go_on, sizeof go_on);
    lws_write(exchange->socket, line + LWS_PRE, strlen(go_on), LWS_WRITE_HTTP_HEADERS);
}

static void on_request(struct admin_exchange *exchange, struct lws *socket, const char *path) {
    reset(exchange);
    *exchange = (struct admin_exchange){
        .socket = socket,
        .is_chunked = lws_hdr_total_length(socket, WSI_TOKEN_HTTP_TRANSFER_ENCODING) > 0};
    snprintf(exchange->path, sizeof exchange->path, "%s", path);
    const bool is_post = lws_hdr_total_length(socket, WSI_TOKEN_POST_URI) > 0;
    const bool is_op = exchange->is_op = text_starts_with(path, "/v1/");
    char length[NUMBER_TEXT_BYTES];
    const bool has_length =
        lws_hdr_copy(socket, length, sizeof length, WSI_TOKEN_HTTP_CONTENT_LENGTH) > 0;
    /* The library knows where a request ends only by its Content-Length. */
    exchange->closes = is_post ? !is_op || !has_length || exchange->is_chunked
                               : has_length || exchange->is_chunked;
    exchange->is_head = lws_hdr_total_length(socket, WSI_TOKEN_HEAD_URI) > 0;
    exchange->is_authorized = is_op && has_token(exchange);
    exchange->has_bad_operator = !read_operator(exchange);
    if (!is_op) answer_open_route(exchange, is_post);
    else if (!is_post)
        refuse_exchange(exchange, HTTP_STATUS_METHOD_NOT_ALLOWED, ERROR_BAD_REQUEST, "use POST");
    else if (!has_length && !exchange->is_chunked) start_call(exchange);
    else read_body(exchange);
}

enum chunks { CHUNKS_UNFINISHED, CHUNKS_WHOLE, CHUNKS_MALFORMED };

/* libwebsockets passes a chunked body on as it came. This replaces a whole one with its contents.
 */
static enum chunks join_chunks(struct buffer *body) {
    struct buffer joined = {0};
    enum chunks outcome = CHUNKS_UNFINISHED;
    const char *end = buffer_text(body) + body->length;
    for (const char *at = body->bytes, *line_end = NULL;
         outcome == CHUNKS_UNFINISHED && (line_end = strstr(at, "\r\n"));) {
        char *digits_end = NULL;
        const unsigned long size = strtoul(at, &digits_end, 16);
        if (digits_end == at || size > ADMIN_BODY_BYTES_MAX) outcome = CHUNKS_MALFORMED;
        else if ((size_t)(end - line_end) < size + 4) break;
        else if (!size) outcome = CHUNKS_WHOLE;
        else buffer_add(&joined, line_end + 2, size);
        if (outcome == CHUNKS_UNFINISHED) at = line_end + size + 4;
    }
    if (outcome == CHUNKS_WHOLE) {
        body->length = 0;
        buffer_add(body, joined.bytes, joined.length);
    }
    buffer_free(&joined);
    return outcome;
}

static void on_body(struct admin_exchange *exchange, struct span piece) {
    if (!exchange->is_reading) return;
    exchange->body_bytes += piece.length;
    /* What is too long is read to its end and dropped, so that the caller gets to see the answer.
     */
    if (exchange->body_bytes <= ADMIN_BODY_BYTES_MAX)
        buffer_add(&exchange->body, piece.bytes, piece.length);
    if (!exchange->is_chunked) return;
    const enum chunks chunks = exchange->body_bytes > ADMIN_BODY_BYTES_MAX
                                   ? CHUNKS_MALFORMED
                                   : join_chunks(&exchange->body);
    if (chunks == CHUNKS_WHOLE) start_call(exchange);
    if (chunks == CHUNKS_MALFORMED)
        refuse_exchange(exchange, HTTP_STATUS_BAD_REQUEST, ERROR_BAD_REQUEST,
                        "the body's chunks are malformed, or over 1 MiB");
}

/* Trusted types make a browser refuse to parse any text as markup. */
static const char *const fixed_headers[][2] = {
    {"content-security-policy:",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"x-content-type-options:", "nosniff"},
    {"referrer-policy:", "no-referrer"},
    {"cache-control:", "no-store"},
};

static bool write_head(const struct admin_exchange *exchange, size_t length) {
    unsigned char head[LWS_PRE + RESPONSE_HEAD_BYTES_MAX];
    unsigned char *at = head + LWS_PRE;
    unsigned char *end = head + sizeof head - 1;
    struct lws *socket = exchange->socket;
    if (lws_add_http_common_headers(socket, exchange->status, exchange->type, length, &at, end))
        return false;
    for (size_t i = 0; i < COUNT_OF(fixed_headers); i++) {
        const char *value = fixed_headers[i][1];
        if (lws_add_http_header_by_name(socket, (const unsigned char *)fixed_headers[i][0],
                                        (const unsigned char *)value, (int)strlen(value), &at, end))
            return false;
    }
    if (exchange->closes &&
        lws_add_http_header_by_token(socket, WSI_TOKEN_CONNECTION, (const unsigned char *)"close",
                                     sizeof "close" - 1, &at, end))
        return false;
    return lws_finalize_write_http_header(socket, head + LWS_PRE, &at, end) == 0;
}

static int on_writeable(struct admin_exchange *exchange) {
    if (exchange->is_due) start_call(exchange);
    if (!exchange->status) return 0;
    struct lws *socket = exchange->socket;
    const size_t length = exchange->response.length - LWS_PRE;
    const bool written =
        write_head(exchange, length) &&
        (exchange->is_head || lws_write(socket, (unsigned char *)exchange->response.bytes + LWS_PRE,
                                        length, LWS_WRITE_HTTP_FINAL) >= 0);
    const bool closes = exchange->closes || !written;
    reset(exchange);
    return closes || lws_http_transaction_completed(socket) ? -1 : 0;
}

/* Given bytes past a body's end, libwebsockets 4.1 reports that end again and again, and would hold
 * the loop for good. So a call waits until the library has let go, and a second report closes. */
static int on_body_end(struct admin_exchange *exchange) {
    if (exchange->has_ended) {
        if (!exchange->is_due) return -1;
        exchange->is_due = false;
        exchange->closes = true;
        refuse_exchange(exchange, HTTP_STATUS_BAD_REQUEST, ERROR_BAD_REQUEST,
                        "wait for each answer before you send the next call");
        return on_writeable(exchange);
    }
    exchange->has_ended = true;
    if (!exchange->is_reading) return 0;
    if (exchange->body_bytes > ADMIN_BODY_BYTES_MAX)
        refuse_exchange(exchange, HTTP_TOO_LARGE, ERROR_BAD_REQUEST, "a body is at most 1 MiB");
    else exchange->is_due = true;
    lws_callback_on_writable(exchange->socket);
    return 0;
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *user, void *in,
                    size_t length) {
    struct admin_exchange *exchange = user;
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE) return -1;
    if (!exchange) return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP: on_request(exchange, socket, in); return 0;
    case LWS_CALLBACK_HTTP_BODY: on_body(exchange, (struct span){in, length}); return 0;
    case LWS_CALLBACK_HTTP_BODY_COMPLETION: return on_body_end(exchange);
    case LWS_CALLBACK_HTTP_WRITEABLE: return on_writeable(exchange);
    case LWS_CALLBACK_CLOSED_HTTP:
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL: reset(exchange); return 0;
    default: return 0;
    }
}

bool admin_http_has_call(struct lws *socket) {
    const struct admin_exchange *exchange = lws_wsi_user(socket);
    return exchange && exchange->call;
}

const struct lws_protocols admin_http_protocols[] = {
    {.name = "http", .callback = on_event, .per_session_data_size = sizeof(struct admin_exchange)},
    {0},
};
