#include "net/edge/lobby.h"

#include <libwebsockets.h>

/* Enough for a TLS handshake across the world, so that a crowd of real players is queued, not
 * dropped. */
enum { FAIR_CHANCE_MS = 2000 };

void lobby_enter(struct lobby *lobby, struct lws *socket, struct ip peer,
                 struct address_use *address) {
    struct visitor *visitor = memory_new(1, sizeof *visitor);
    *visitor = (struct visitor){.lobby = lobby,
                                .socket = socket,
                                .position = lobby->visitors.count,
                                .peer = peer,
                                .address = address,
                                .since_ms = hub_clock_ms(lobby->hub)};
    if (address) address->handshakes++;
    array_push(&lobby->visitors, visitor);
    lws_set_opaque_user_data(socket, visitor);
    lws_set_timeout(socket, NO_PENDING_TIMEOUT, 0);
}

struct visitor *lobby_find(struct lws *socket) {
    return lws_get_opaque_user_data(socket);
}

void lobby_renew(struct lws *socket, bool is_kept_alive) {
    struct visitor *visitor = lobby_find(socket);
    if (!visitor) return;
    visitor->since_ms = hub_clock_ms(visitor->lobby->hub);
    visitor->is_kept_alive = is_kept_alive;
}

void lobby_note_request(struct lws *socket) {
    struct visitor *visitor = lobby_find(socket);
    if (!visitor) return;
    visitor->has_asked = true;
    visitor->unread = (struct unread){0};
}

void lobby_leave(struct lws *socket) {
    struct visitor *visitor = lobby_find(socket);
    if (!visitor) return;
    struct lobby *lobby = visitor->lobby;
    struct visitor *last = lobby->visitors.at[--lobby->visitors.count];
    lobby->visitors.at[visitor->position] = last;
    last->position = visitor->position;
    if (visitor->address) visitor->address->handshakes--;
    lws_set_opaque_user_data(socket, NULL);
    free(visitor);
}

static void drop(const struct visitor *visitor, const char *why) {
    struct lws *socket = visitor->socket;
    const struct ip peer = visitor->peer;
    lobby_leave(socket);
    socket_drop(socket, peer, why);
}

static bool is_being_served(const struct visitor *visitor) {
    return visitor->lobby->is_being_served && visitor->lobby->is_being_served(visitor->socket);
}

bool lobby_make_room(struct lobby *lobby) {
    const struct visitor *oldest = NULL;
    int64_t since_ms = hub_clock_ms(lobby->hub) - FAIR_CHANCE_MS;
    EACH_POINTER (visitor, &lobby->visitors) {
        if (visitor->since_ms >= since_ms || is_being_served(visitor)) continue;
        oldest = visitor;
        since_ms = visitor->since_ms;
    }
    if (oldest) drop(oldest, "its place is needed");
    return oldest != NULL;
}

void lobby_drop_overdue(struct lobby *lobby) {
    const int64_t clock_ms = hub_clock_ms(lobby->hub);
    /* Backwards, since the last takes the place of one that leaves. */
    for (uint32_t i = lobby->visitors.count; i--;) {
        struct visitor *visitor = lobby->visitors.at[i];
        const int64_t seconds = visitor->is_kept_alive ? KEEP_ALIVE_SECONDS
                                                       : lobby->hub->config->live.handshake_seconds;
        if (visitor->has_asked && unread_is_stuck(&visitor->unread, visitor->socket))
            drop(visitor, "it sent more before it had its answer");
        else if (is_being_served(visitor)) visitor->since_ms = clock_ms;
        else if (clock_ms - visitor->since_ms > seconds * 1000) drop(visitor, "its time is up");
    }
}

void lobby_free(struct lobby *lobby) {
    EACH_POINTER (visitor, &lobby->visitors) free(visitor);
    array_free(&lobby->visitors);
}
