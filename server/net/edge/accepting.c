#include "net/edge/accepting.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/number.h"

enum { ACCEPTS_PER_TURN = 64, ADMIN_SOCKETS_MAX = 256, RESERVE_MIN = 24, RESERVE_MAX = 256 };

static struct listeners *owner_of(const struct listener *listener) {
    return listener->lobby.hub->listeners;
}

static bool is_admin(const struct listener *listener) {
    return listener == &owner_of(listener)->admin;
}

/* The last descriptors are kept from players, and half of those from the admin port too, so that
 * the database, a backup and a reload can always open their files. A new descriptor has the lowest
 * free number, which tells how many are in use, by whatever thread or library. */
static bool has_descriptor(const struct listener *listener) {
    struct rlimit now = {0};
    getrlimit(RLIMIT_NOFILE, &now);
    const int64_t limit = whole_min(owner_of(listener)->descriptors, (int64_t)now.rlim_cur);
    const int64_t reserve = whole_max(RESERVE_MIN, whole_min(limit / 16, RESERVE_MAX));
    const int next = fcntl(listener->socket, F_DUPFD_CLOEXEC, 0);
    if (next >= 0) close(next);
    if (next >= 0 && next < limit - (is_admin(listener) ? reserve / 2 : reserve)) return true;
    if (listeners_may_warn(owner_of(listener), TROUBLE_DESCRIPTORS))
        log_warning("new connections must wait: this process may open only %" PRId64 " files",
                    limit);
    return false;
}

static bool has_place(const struct listener *listener) {
    const bool admin = is_admin(listener);
    const int64_t limit = admin ? ADMIN_SOCKETS_MAX : listener->lobby.hub->config->live.handshakes;
    if (!limit || listener->lobby.visitors.count < limit) return true;
    if (listeners_may_warn(owner_of(listener), admin ? TROUBLE_ADMIN_SOCKETS : TROUBLE_HANDSHAKES))
        log_warning("new connections must wait: %" PRId64 " sockets are %s", limit,
                    admin ? "open on the admin port" : "in a handshake (limits.handshakes)");
    return false;
}

/* NULL if its handshakes are not counted. Whom a proxy speaks for is known only afterwards. */
static struct address_use *counted_address(const struct listener *listener, struct ip peer) {
    struct hub *hub = listener->lobby.hub;
    const struct live_config *live = &hub->config->live;
    const bool is_counted = !is_admin(listener) && live->handshakes_per_address &&
                            live->connections_per_address &&
                            !networks_hold(&live->trusted_proxies, peer);
    return is_counted ? addresses_find(&hub->addresses, peer) : NULL;
}

static void admit(struct listener *listener, int accepted, struct ip peer) {
    struct address_use *address = counted_address(listener, peer);
    if (address &&
        address->handshakes >= listener->lobby.hub->config->live.handshakes_per_address) {
        char text[IP_TEXT_BYTES];
        if (listeners_may_warn(owner_of(listener), TROUBLE_ADDRESS))
            log_warning("refusing sockets from %s, which is at limits.handshakes_per_address",
                        ip_format(text, peer));
        close(accepted);
        return;
    }
    struct lws *socket = lws_adopt_socket_vhost(listener->vhost, accepted);
    if (socket) lobby_enter(&listener->lobby, socket, peer, address);
}

/* Until the next tick. The socket stays readable, so the loop would spin. */
static void pause_listener(struct listener *listener) {
    listener->is_paused = true;
    uv_poll_stop(&listener->poll);
}

static bool accept_one(struct listener *listener) {
    struct sockaddr_storage peer = {0};
    socklen_t length = sizeof peer;
    const int accepted =
        accept4(listener->socket, (struct sockaddr *)&peer, &length, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (accepted >= 0) admit(listener, accepted, ip_of_socket(&peer));
    else if (errno != EAGAIN && errno != ECONNABORTED) pause_listener(listener);
    return accepted >= 0;
}

/* Room is made only for the first socket, since no other is known to be waiting. It is accepted in
 * a later turn, when the descriptor is free again. */
static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    struct listener *listener = poll->data;
    int accepted = 0;
    while (has_place(listener) && has_descriptor(listener)) {
        if (!accept_one(listener) || ++accepted == ACCEPTS_PER_TURN) return;
    }
    if (!accepted && !lobby_make_room(&listener->lobby)) pause_listener(listener);
}

bool accepting_start(struct listener *listener) {
    listener->is_paused = false;
    listener->poll.data = listener;
    return uv_poll_start(&listener->poll, UV_READABLE, on_readable) == 0;
}
