#include "tools/bench/stream.h"

#include <errno.h>
#include <math.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <unistd.h>

#include "base/text.h"

static const char dropped[] = "the server dropped the connection";

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* What follows the host: nothing, or a colon and the port. */
static const char *after_host(const char *authority) {
    if (*authority != '[') return authority + strcspn(authority, ":");
    const char *bracket = strchr(authority, ']');
    return bracket ? bracket + 1 : authority;
}

bool target_read(struct target *target, const char *url) {
    *target = (struct target){.is_secure = text_starts_with(url, "wss://")};
    if (strlen(url) >= URL_BYTES_MAX || !(target->is_secure || text_starts_with(url, "ws://")))
        return false;
    for (const char *byte = url; *byte; byte++) {
        if (*byte <= ' ' || *byte > '~' || strchr("?#@", *byte)) return false;
    }
    const char *authority = strchr(url, '/') + 2;
    const size_t length = strcspn(authority, "/");
    memcpy(target->authority, authority, length);
    size_t path_length = strlen(authority + length);
    while (path_length && authority[length + path_length - 1] == '/') path_length--;
    memcpy(target->path, authority + length, path_length);

    const char *rest = after_host(target->authority);
    const size_t brackets = *target->authority == '[';
    const size_t host_length = (size_t)(rest - target->authority);
    if (host_length <= 2 * brackets) return false;
    memcpy(target->host, target->authority + brackets, host_length - 2 * brackets);
    uint64_t port = 0;
    return !*rest ||
           (*rest == ':' && text_to_unsigned(rest + 1, &port) && port && port <= UINT16_MAX);
}

static bool prepare_tls(struct target *target, const char *ca_file, struct error *error) {
    SSL_CTX *tls = target->tls = SSL_CTX_new(TLS_client_method());
    if (!tls ||
        !(ca_file ? SSL_CTX_load_verify_file(tls, ca_file) : SSL_CTX_set_default_verify_paths(tls)))
        return refuse(error, ERROR_BAD_REQUEST, "cannot read certificates from %s",
                      ca_file ? ca_file : "the system's store");
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
    SSL_CTX_set_options(tls, SSL_OP_IGNORE_UNEXPECTED_EOF);
    SSL_CTX_set_mode(tls, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                              SSL_MODE_RELEASE_BUFFERS);
    return true;
}

/* NULL if it accepts a connection. */
static const char *try_address(const struct target *target, double patience_seconds) {
    struct stream stream = stream_open(target);
    int cause = 0;
    if (stream_await(&stream, wall_seconds() + patience_seconds))
        getsockopt(stream.socket, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause});
    const char *failure = cause ? strerror(cause) : stream.failure;
    stream_close(&stream);
    return failure;
}

bool target_find(struct target *target, const char *ca_file, double patience_seconds,
                 struct error *error) {
    const char *rest = after_host(target->authority);
    const char *usual_port = target->is_secure ? "443" : "80";
    struct addrinfo *found = NULL;
    const int unknown = getaddrinfo(target->host, *rest ? rest + 1 : usual_port,
                                    &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (unknown)
        return refuse(error, ERROR_NOT_FOUND, "cannot find the host '%s': %s", target->host,
                      gai_strerror(unknown));
    const char *failure = "it has no address";
    for (const struct addrinfo *choice = found; choice && failure; choice = choice->ai_next) {
        memcpy(&target->address, choice->ai_addr, choice->ai_addrlen);
        target->address_length = choice->ai_addrlen;
        failure = try_address(target, patience_seconds);
    }
    freeaddrinfo(found);
    if (failure)
        return refuse(error, ERROR_NOT_FOUND, "cannot reach %s: %s; is the server running there?",
                      target->authority, failure);
    return !target->is_secure || prepare_tls(target, ca_file, error);
}

void target_free(struct target *target) {
    SSL_CTX_free(target->tls);
    target->tls = NULL;
}

static bool start_tls(struct stream *stream, const struct target *target) {
    SSL *tls = stream->tls = SSL_new(target->tls);
    if (!tls || !SSL_set_fd(tls, stream->socket)) return false;
    SSL_set_connect_state(tls);
    return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), target->host) ||
           (SSL_set1_host(tls, target->host) && SSL_set_tlsext_host_name(tls, target->host));
}

struct stream stream_open(const struct target *target) {
    struct stream stream = {
        .socket = socket(target->address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0),
        .is_clogged = true};
    if (stream.socket < 0 || (connect(stream.socket, (const struct sockaddr *)&target->address,
                                      target->address_length) != 0 &&
                              errno != EINPROGRESS)) {
        stream.failure = strerror(errno);
        return stream;
    }
    setsockopt(stream.socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* Closing resets, so that runs in a row do not fill the ports with TIME_WAIT. */
    setsockopt(stream.socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    if (target->tls && !start_tls(&stream, target)) stream.failure = "cannot start TLS";
    return stream;
}

void stream_close(struct stream *stream) {
    SSL_free(stream->tls);
    if (stream->socket >= 0) close(stream->socket);
    *stream = (struct stream){.socket = -1, .failure = "the connection is closed"};
}

static size_t after_tls(struct stream *stream, int moved) {
    const int outcome = SSL_get_error(stream->tls, moved);
    stream->is_clogged = outcome == SSL_ERROR_WANT_WRITE;
    if (moved > 0) return (size_t)moved;
    if (stream->is_clogged || outcome == SSL_ERROR_WANT_READ) return 0;
    const long verdict = SSL_get_verify_result(stream->tls);
    const char *reason = outcome == SSL_ERROR_SSL ? ERR_reason_error_string(ERR_get_error()) : NULL;
    if (verdict != X509_V_OK) reason = X509_verify_cert_error_string(verdict);
    stream->failure = reason ? reason : dropped;
    return 0;
}

static size_t after_plain(struct stream *stream, ssize_t moved) {
    if (moved > 0) return (size_t)moved;
    if (!moved || errno == ECONNRESET || errno == EPIPE) stream->failure = dropped;
    else if (errno != EAGAIN && errno != EINTR) stream->failure = strerror(errno);
    return 0;
}

size_t stream_read(struct stream *stream, char *bytes, size_t capacity) {
    if (stream->failure) return 0;
    if (!stream->tls) return after_plain(stream, recv(stream->socket, bytes, capacity, 0));
    ERR_clear_error();
    return after_tls(stream, SSL_read(stream->tls, bytes, (int)capacity));
}

size_t stream_write(struct stream *stream, struct span bytes) {
    if (stream->failure) return 0;
    if (stream->tls) {
        ERR_clear_error();
        return after_tls(stream, SSL_write(stream->tls, bytes.bytes, (int)bytes.length));
    }
    const size_t moved =
        after_plain(stream, send(stream->socket, bytes.bytes, bytes.length, MSG_NOSIGNAL));
    stream->is_clogged = moved < bytes.length;
    return moved;
}

bool stream_await(struct stream *stream, double deadline) {
    struct pollfd wanted = {stream->socket, stream->is_clogged ? POLLOUT : POLLIN};
    const double left_ms = ceil((deadline - wall_seconds()) * 1000);
    if (!stream->failure && (left_ms <= 0 || poll(&wanted, 1, (int)left_ms) == 0))
        stream->failure = "no answer came in time";
    return !stream->failure;
}
