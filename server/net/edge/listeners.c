#include "net/edge/listeners.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "base/number.h"
#include "net/console/admin_http.h"
#include "net/edge/accepting.h"
#include "net/edge/websocket.h"

enum { SWEEP_INTERVAL_MS = 1000, WARNING_INTERVAL_MS = 60000 };

/* The library must take a whole record in each read. With part of one left in OpenSSL, it loops for
 * ever on a websocket that is paused or closing, and leaves an HTTP request waiting. */
enum { TLS_RECORD_BYTES_MAX = 16384 };

static bool bind_to(struct listener *listener, const struct addrinfo *choice) {
    const int yes = 1;
    listener->socket = socket(choice->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    /* What is accepted inherits TCP_NODELAY. */
    return listener->socket >= 0 &&
           setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
           setsockopt(listener->socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) == 0 &&
           bind(listener->socket, choice->ai_addr, choice->ai_addrlen) == 0 &&
           listen(listener->socket, SOMAXCONN) == 0;
}

static void describe_bound(struct listener *listener) {
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;
    char host[INET6_ADDRSTRLEN] = "";
    char port[sizeof "65535"] = "";
    getsockname(listener->socket, (struct sockaddr *)&bound, &length);
    getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(listener->address, sizeof listener->address,
             bound.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}

static bool listen_on(struct listener *listener, const char *key, struct address address,
                      struct error *error) {
    char port[NUMBER_TEXT_BYTES];
    struct addrinfo *found = NULL;
    const int failure = getaddrinfo(address.host, format_id(port, address.port),
                                    &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure || !found)
        return refuse(error, ERROR_BAD_REQUEST, "%s: cannot find the host '%s': %s", key,
                      address.host, gai_strerror(failure));
    const struct addrinfo *choice =
        found; /* of a name's addresses, IPv4 is the one that every client has */
    for (const struct addrinfo *other = found; other && choice->ai_family != AF_INET;
         other = other->ai_next) {
        if (other->ai_family == AF_INET) choice = other;
    }
    const bool ok = bind_to(listener, choice) ||
                    refuse(error, ERROR_BAD_REQUEST, "%s: cannot listen on %s:%u: %s", key,
                           address.host, address.port, strerror(errno));
    freeaddrinfo(found);
    if (ok) describe_bound(listener);
    return ok;
}

static void forward_log(int level, const char *line) {
    (void)level;
    log_debug("libwebsockets: %.*s", (int)strcspn(line, "\n"), line);
}

/* The lobby's deadline comes first. */
static unsigned library_timeout_seconds(const struct listeners *listeners) {
    return (unsigned)listeners->hub->config->live.handshake_seconds + 1;
}

static bool create_context(struct listeners *listeners) {
    lws_set_log_level(LLL_ERR | LLL_WARN, forward_log);
    void *loops[] = {listeners->hub->loop};
    const bool has_tls = listeners->tls.pair;
    const struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   (has_tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .foreign_loops = loops,
        .user = listeners->hub,
        .uid = -1,
        .gid = -1,
        .timeout_secs = library_timeout_seconds(listeners),
        .max_http_header_data = REQUEST_HEAD_BYTES_MAX,
        .pt_serv_buf_size = has_tls ? LWS_PRE + TLS_RECORD_BYTES_MAX : 0,
        .pcontext = &listeners->context,
    };
    listeners->descriptors = sysconf(_SC_OPEN_MAX);
    listeners->context = lws_create_context(&info);
    return listeners->context != NULL;
}

static bool serve(struct listeners *listeners, struct listener *listener,
                  struct lws_context_creation_info info) {
    info.timeout_secs_ah_idle = library_timeout_seconds(listeners);
    info.keepalive_timeout = KEEP_ALIVE_SECONDS;
    info.protocols = listener->protocols;
    listener->vhost = lws_create_vhost(listeners->context, &info);
    listener->is_polled =
        listener->vhost &&
        uv_poll_init_socket(listeners->hub->loop, &listener->poll, listener->socket) == 0;
    return listener->is_polled && accepting_start(listener);
}

static bool serve_game(struct listeners *listeners) {
    static const lws_retry_bo_t no_pings = {0}; /* see net/edge/pulse.h */
    const uint64_t tls_options = LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT |
                                 LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX |
                                 LWS_SERVER_OPTION_DISABLE_OS_CA_CERTS;
    listeners->game.protocols[0] = websocket_protocol;
    if (listeners->tls.pair) listeners->game.protocols[0].rx_buffer_size = TLS_RECORD_BYTES_MAX;
    return serve(
        listeners, &listeners->game,
        (struct lws_context_creation_info){.vhost_name = "game",
                                           .port = CONTEXT_PORT_NO_LISTEN_SERVER,
                                           .options = listeners->tls.pair ? tls_options : 0,
                                           .alpn = "http/1.1",
                                           .retry_and_idle_policy = &no_pings});
}

/* A request's head, its body and its answer each have their own time. */
static int on_admin_event(struct lws *socket, enum lws_callback_reasons reason, void *user,
                          void *in, size_t length) {
    if (reason == LWS_CALLBACK_HTTP || reason == LWS_CALLBACK_HTTP_BODY) lobby_note_request(socket);
    if (reason == LWS_CALLBACK_HTTP) lobby_renew(socket, false);
    if (reason == LWS_CALLBACK_HTTP_WRITEABLE) lobby_renew(socket, true);
    if (reason == LWS_CALLBACK_WSI_DESTROY) lobby_leave(socket);
    return admin_http_protocols[0].callback(socket, reason, user, in, length);
}

static bool serve_admin(struct listeners *listeners) {
    listeners->admin.protocols[0] = admin_http_protocols[0];
    listeners->admin.protocols[0].callback = on_admin_event;
    /* Among vhosts with one port, the Host header chooses. This port and the game's differ, and
     * both mean "do not listen". */
    return serve(
        listeners, &listeners->admin,
        (struct lws_context_creation_info){.vhost_name = "admin", .port = CONTEXT_PORT_NO_LISTEN});
}

bool listeners_open(struct listeners *listeners, struct hub *hub, struct error *error) {
    *listeners = (struct listeners){
        .hub = hub,
        .game = {.socket = -1, .lobby = {hub}},
        .admin = {.socket = -1, .lobby = {hub, .is_being_served = admin_http_has_call}}};
    hub->listeners = listeners;
    if (!tls_start(&listeners->tls, hub->config, error) ||
        !listen_on(&listeners->game, "server.listen", hub->config->game_listen, error) ||
        !listen_on(&listeners->admin, "admin.listen", hub->config->admin_listen, error))
        return false;
    if (!create_context(listeners))
        return refuse(error, ERROR_NOT_FOUND,
                      "cannot start libwebsockets on libuv; is the package libwebsockets-evlib-uv "
                      "installed?");
    return (serve_game(listeners) && serve_admin(listeners)) ||
           refuse(error, ERROR_LIMIT_REACHED, "cannot start serving");
}

/* A share in each tick, so that a crowd which came together is not pinged all at once. */
static void sweep_connections(struct listeners *listeners) {
    const struct hub *hub = listeners->hub;
    const int64_t clock_ms = hub_clock_ms(hub);
    const int64_t count = hub->connections.count;
    const int64_t passed_ms = whole_min(clock_ms - listeners->swept_ms, SWEEP_INTERVAL_MS);
    listeners->swept_ms = clock_ms;
    for (int64_t share = count * passed_ms; share > 0; share -= SWEEP_INTERVAL_MS) {
        if (++listeners->swept >= count) listeners->swept = 0;
        connection_check_login(hub->connections.at[listeners->swept]);
        websocket_check_pulse(hub->connections.at[listeners->swept]);
    }
}

void listeners_tick(struct listeners *listeners) {
    struct listener *both[] = {&listeners->game, &listeners->admin};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        lobby_drop_overdue(&both[i]->lobby);
        if (both[i]->is_paused && both[i]->is_polled) accepting_start(both[i]);
    }
    websockets_review_choked(listeners);
    sweep_connections(listeners);
    const struct hub *hub = listeners->hub;
    if (hub_clock_ms(hub) < listeners->sweep_due_ms) return;
    listeners->sweep_due_ms = hub_clock_ms(hub) + SWEEP_INTERVAL_MS;
    /* On libuv, the library notices a new timeout only when one of its sockets next stirs. */
    lws_cancel_service(listeners->context);
}

bool listeners_may_warn(struct listeners *listeners, enum trouble trouble) {
    const int64_t clock_ms = hub_clock_ms(listeners->hub);
    if (clock_ms < listeners->warning_due_ms[trouble]) return false;
    listeners->warning_due_ms[trouble] = clock_ms + WARNING_INTERVAL_MS;
    return true;
}

void listeners_stop_accepting(struct listeners *listeners) {
    struct listener *both[] = {&listeners->game, &listeners->admin};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->is_polled) uv_close((uv_handle_t *)&both[i]->poll, NULL);
        if (both[i]->socket >= 0) close(both[i]->socket);
        both[i]->is_polled = false;
        both[i]->socket = -1;
    }
}

void listeners_close(struct listeners *listeners) {
    listeners_stop_accepting(listeners);
    if (listeners->context) lws_context_destroy(listeners->context);
}

/* On a loop that it does not own, the library frees itself only when it is asked a second time. */
void listeners_free(struct listeners *listeners) {
    if (listeners->context) lws_context_destroy(listeners->context);
    lobby_free(&listeners->game.lobby);
    lobby_free(&listeners->admin.lobby);
    array_free(&listeners->choked);
    tls_free(&listeners->tls);
}
