#include "net/edge/listeners.h"

#include <errno.h>
#include <libwebsockets.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "net/console/admin_http.h"
#include "net/edge/websocket.h"

enum {
    ACCEPTS_PER_TURN = 64,
    PING_SECONDS = 20,
    SILENCE_SECONDS = 50,
    HANDSHAKE_SECONDS = 15,
    KEEP_ALIVE_SECONDS = 75,
    HEADER_BYTES_MAX = 16384
};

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

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    struct listener *listener = poll->data;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        const int accepted = accept4(listener->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (accepted >= 0) {
            lws_adopt_socket_vhost(listener->vhost, accepted);
            continue;
        }
        /* The socket would stay readable, and the loop would spin. */
        listener->is_paused =
            errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM;
        if (listener->is_paused) uv_poll_stop(poll);
        return;
    }
}

static void forward_log(int level, const char *line) {
    (void)level;
    log_debug("libwebsockets: %.*s", (int)strcspn(line, "\n"), line);
}

static bool serve(struct listener *listener, struct lws_context *context, uv_loop_t *loop,
                  struct lws_context_creation_info *info) {
    listener->vhost = lws_create_vhost(context, info);
    listener->is_polled =
        listener->vhost && uv_poll_init_socket(loop, &listener->poll, listener->socket) == 0;
    listener->poll.data = listener;
    return listener->is_polled && uv_poll_start(&listener->poll, UV_READABLE, on_readable) == 0;
}

bool listeners_open(struct listeners *listeners, struct hub *hub, struct error *error) {
    static const lws_retry_bo_t pings = {.secs_since_valid_ping = PING_SECONDS,
                                         .secs_since_valid_hangup = SILENCE_SECONDS};
    *listeners = (struct listeners){.game.socket = -1, .admin.socket = -1};
    if (!listen_on(&listeners->game, "server.listen", hub->config->game_listen, error) ||
        !listen_on(&listeners->admin, "admin.listen", hub->config->admin_listen, error))
        return false;

    lws_set_log_level(LLL_ERR | LLL_WARN, forward_log);
    void *loops[] = {hub->loop};
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .foreign_loops = loops,
        .user = hub,
        .uid = -1,
        .gid = -1,
        .timeout_secs = HANDSHAKE_SECONDS,
        .keepalive_timeout = KEEP_ALIVE_SECONDS,
        .max_http_header_data = HEADER_BYTES_MAX,
        .pcontext = &listeners->context,
    };
    listeners->context = lws_create_context(&info);
    if (!listeners->context)
        return refuse(error, ERROR_NOT_FOUND,
                      "cannot start libwebsockets on libuv; is the package libwebsockets-evlib-uv "
                      "installed?");
    info.vhost_name = "game";
    info.protocols = websocket_protocols;
    info.retry_and_idle_policy = &pings;
    const bool serving = serve(&listeners->game, listeners->context, hub->loop, &info);
    /* Among vhosts with one port, the Host header chooses. These two both mean "do not listen". */
    info.port = CONTEXT_PORT_NO_LISTEN;
    info.vhost_name = "admin";
    info.protocols = admin_http_protocols;
    return (serving && serve(&listeners->admin, listeners->context, hub->loop, &info)) ||
           refuse(error, ERROR_LIMIT_REACHED, "cannot start serving");
}

void listeners_retry(struct listeners *listeners) {
    struct listener *both[] = {&listeners->game, &listeners->admin};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (both[i]->is_paused && both[i]->is_polled)
            uv_poll_start(&both[i]->poll, UV_READABLE, on_readable);
        both[i]->is_paused = false;
    }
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
}
