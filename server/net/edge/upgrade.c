#include "net/edge/upgrade.h"

#include <libwebsockets.h>
#include <strings.h>

#include "base/text.h"
#include "net/edge/listeners.h"

static bool check_origin(const struct hub *hub, struct lws *socket) {
    char origin[ORIGIN_BYTES_MAX + 1] = "";
    /* One that is too long is left empty, and so matches no name. */
    if (!lws_hdr_copy(socket, origin, sizeof origin, WSI_TOKEN_ORIGIN) ||
        origins_allow(&hub->config->live.origins, origin))
        return true;
    if (listeners_may_warn(hub->listeners, TROUBLE_ORIGIN))
        log_warning("refusing websockets from pages that are not in server.origins, such as '%s'",
                    origin);
    lws_return_http_status(socket, HTTP_STATUS_FORBIDDEN,
                           "This page's origin is not in the server's setting server.origins.");
    return false;
}

bool upgrade_check(const struct hub *hub, struct lws *socket, char *wanted) {
    /* The library has refused an unknown protocol already, and freed the headers with `wanted`. */
    if (!lws_hdr_total_length(socket, WSI_TOKEN_UPGRADE)) return false;
    if (strcasecmp(wanted, "websocket") == 0) return check_origin(hub, socket);
    /* Java's client and curl --http2 offer h2c. This is the only way to decline and go on. */
    const bool is_offer = strcasecmp(wanted, "h2c") == 0;
    *wanted = '\0';
    return is_offer;
}

/* Some proxies add the port: 192.0.2.1:4711, [2001:db8::1]:4711. */
static bool read_hop(char *text, struct ip *ip) {
    if (ip_read(text, ip)) return true;
    const bool is_bracketed = *text == '[';
    text[strcspn(text, is_bracketed ? "]" : ":")] = '\0';
    return ip_read(text + is_bracketed, ip);
}

/* Each proxy adds whom it heard from on the right. So an entry is true if all after it are trusted,
 * and whatever is left of the first stranger may be that stranger's invention. */
struct ip upgrade_client(const struct hub *hub, struct lws *socket, struct ip peer) {
    const struct networks *proxies = &hub->config->live.trusted_proxies;
    char hops[REQUEST_HEAD_BYTES_MAX];
    if (!networks_hold(proxies, peer) ||
        lws_hdr_copy(socket, hops, sizeof hops, WSI_TOKEN_X_FORWARDED_FOR) <= 0)
        return peer;
    struct ip client = peer;
    for (char *comma = hops; comma && networks_hold(proxies, client);) {
        comma = strrchr(hops, ',');
        struct ip hop;
        if (!read_hop(text_trim(comma ? comma + 1 : hops), &hop)) break;
        client = hop;
        if (comma) *comma = '\0';
    }
    return client;
}
