#include "net/edge/downloads.h"

#include <libwebsockets.h>

#include "base/text.h"
#include "net/edge/lobby.h"

enum { PIECE_BYTES = 64 << 10, MATCH_BYTES_MAX = 1024 };

static struct hub *hub_of(const struct lws *socket) {
    return lws_context_user(lws_get_context(socket));
}

static bool has_header(struct lws *socket, enum lws_token_indexes token) {
    return lws_hdr_total_length(socket, token) > 0;
}

/* A proxy that compresses makes the tag weak, and a cache may send several. */
static bool has_copy(struct lws *socket, const char *hash) {
    char tags[MATCH_BYTES_MAX];
    return lws_hdr_copy(socket, tags, sizeof tags, WSI_TOKEN_HTTP_IF_NONE_MATCH) > 0 &&
           (strstr(tags, hash) || text_equal(tags, "*"));
}

static struct buffer *start_wire(struct hub *hub) {
    hub->wire.length = 0;
    buffer_extend(&hub->wire, LWS_PRE);
    return &hub->wire;
}

static bool send_wire(struct lws *socket, const struct buffer *wire, enum lws_write_protocol as) {
    lobby_renew(socket, false);
    lws_callback_on_writable(socket);
    return lws_write(socket, (unsigned char *)wire->bytes + LWS_PRE, wire->length - LWS_PRE, as) >=
           0;
}

static const char catalog_headers[] = "Access-Control-Allow-Origin: *\r\n"
                                      "Access-Control-Expose-Headers: ETag\r\n";

/* Trusted types make the browser refuse to parse any text as markup. It may connect anywhere,
 * since a redirect names another node, which has its own catalogue. */
static const char playground_headers[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self' ws: wss: http: https:; base-uri 'none'; form-action "
    "'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'\r\n"
    "X-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\n";

static const struct embedded_file *find_file(const struct hub *hub, const char *path) {
    if (hub->config->live.playground == SWITCH_OFF) return NULL;
    for (const struct embedded_file *file = playground_files; file->path; file++) {
        if (text_equal(file->path, path)) return file;
    }
    return NULL;
}

int download_start(struct lws *socket, struct download *download, const char *path) {
    const struct embedded_file *file = find_file(hub_of(socket), path);
    if (!file && !text_equal(path, "/catalog")) {
        lws_return_http_status(
            socket, HTTP_STATUS_NOT_FOUND,
            "This is a questd game port. Connect with a websocket, or GET /catalog.");
        return -1;
    }
    const struct catalog *catalog = hub_catalog(hub_of(socket));
    const char *hash = file ? file->hash : catalog->hash;
    const size_t length = file ? file->length : catalog->json.length;
    const bool is_get = has_header(socket, WSI_TOKEN_GET_URI);
    const bool is_read = is_get || has_header(socket, WSI_TOKEN_HEAD_URI);
    struct buffer *head = start_wire(hub_of(socket));
    *download = (struct download){.file = file};
    memcpy(download->hash, catalog->hash, sizeof download->hash);
    if (has_header(socket, WSI_TOKEN_OPTIONS_URI)) {
        buffer_add_text(head, "HTTP/1.1 204 No Content\r\n"
                              "Access-Control-Allow-Methods: GET, HEAD\r\n"
                              "Access-Control-Allow-Headers: If-None-Match, *\r\n"
                              "Access-Control-Max-Age: 86400\r\n");
    } else if (!is_read) {
        buffer_add_text(head, "HTTP/1.1 405 Method Not Allowed\r\n"
                              "Allow: GET, HEAD, OPTIONS\r\nContent-Length: 0\r\n");
    } else if (has_copy(socket, hash)) {
        buffer_add_text(head, "HTTP/1.1 304 Not Modified\r\n");
    } else {
        buffer_format(head, "HTTP/1.1 200 OK\r\nContent-Type: %s\r\nContent-Length: %zu\r\n",
                      file ? file->type : "application/json", length);
        download->length = is_get ? length : 0;
    }
    buffer_format(head, "ETag: \"%s\"\r\nCache-Control: no-cache\r\n%sConnection: close\r\n\r\n",
                  hash, file ? playground_headers : catalog_headers);
    /* The library would read the body of any other method for ever. */
    return send_wire(socket, head, LWS_WRITE_HTTP_HEADERS) && is_read ? 0 : -1;
}

/* In pieces, so that a slow reader holds no copy. A catalogue that a reload overtakes is cut short
 * of its Content-Length. */
int download_continue(struct lws *socket, struct download *download) {
    const struct catalog *catalog = hub_catalog(hub_of(socket));
    const size_t left = download->length - download->sent;
    if (!left || (!download->file && !text_equal(download->hash, catalog->hash))) return -1;
    const char *bytes = download->file ? download->file->bytes : catalog->json.bytes;
    const size_t length = left < PIECE_BYTES ? left : PIECE_BYTES;
    struct buffer *piece = start_wire(hub_of(socket));
    buffer_add(piece, bytes + download->sent, length);
    download->sent += length;
    return send_wire(socket, piece, LWS_WRITE_HTTP) ? 0 : -1;
}
