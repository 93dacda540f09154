#include "net/edge/unread.h"

#include <libwebsockets.h>
#include <poll.h>

#include "base/log.h"

/* The library gets a turn between any two ticks, and may spend every other one on writing. */
enum { UNREAD_TICKS_MAX = 5 };

bool unread_is_stuck(struct unread *unread, struct lws *socket) {
    struct pollfd input = {.fd = lws_get_socket_fd(socket), .events = POLLIN};
    unread->ticks = poll(&input, 1, 0) > 0 ? unread->ticks + 1 : 0;
    return unread->ticks == UNREAD_TICKS_MAX;
}

/* A byte that arrives could cancel the timeout, and a socket that is not polled would miss the
 * shutdown, so it takes both. */
void socket_drop(struct lws *socket, struct ip peer, const char *why) {
    char text[IP_TEXT_BYTES];
    log_debug("dropping a socket from %s: %s", ip_format(text, peer), why);
    shutdown(lws_get_socket_fd(socket), SHUT_RDWR);
    lws_set_timeout(socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}
