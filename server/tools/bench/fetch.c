#include "tools/bench/fetch.h"

#include <stdlib.h>

#include "base/text.h"

enum { READ_BYTES = 65536, RESPONSE_BYTES_MAX = 256 << 20, QUOTED_BYTES_MAX = 80 };

/* HTTP/1.0, so that the body never comes in chunks. */
static void write_request(struct buffer *out, const struct target *target, struct fetch request) {
    buffer_format(out, "%s %s%s HTTP/1.0\r\nHost: %s\r\nConnection: close\r\n",
                  request.json ? "POST" : "GET", target->path, request.path, target->authority);
    if (request.token) buffer_format(out, "Authorization: Bearer %s\r\n", request.token);
    if (request.json)
        buffer_format(out, "Content-Type: application/json\r\nContent-Length: %zu\r\n",
                      strlen(request.json));
    buffer_format(out, "\r\n%s", request.json ? request.json : "");
}

/* 0 until the head is whole. */
static size_t head_length(struct buffer *response) {
    const char *end = strstr(buffer_text(response), "\r\n\r\n");
    return end ? (size_t)(end - response->bytes) + 4 : 0;
}

/* False too for one that runs until the connection ends. */
static bool is_whole(struct buffer *response) {
    static const char name[] = "\r\ncontent-length:";
    const size_t head = head_length(response);
    const char *header = head ? strcasestr(response->bytes, name) : NULL;
    return header && header < response->bytes + head &&
           response->length - head >= strtoull(header + strlen(name), NULL, 10);
}

/* Returns why the connection ended, if it did. */
static const char *exchange(const struct target *target, struct fetch request,
                            struct buffer *response) {
    const double deadline = wall_seconds() + request.patience_seconds;
    struct buffer out = {0};
    write_request(&out, target, request);
    struct stream stream = stream_open(target);
    while (out.length && stream_await(&stream, deadline))
        buffer_drop_front(&out, stream_write(&stream, buffer_span(&out)));
    while (!is_whole(response) && stream_await(&stream, deadline)) {
        char *room = buffer_extend(response, READ_BYTES);
        response->length -= READ_BYTES - stream_read(&stream, room, READ_BYTES);
        if (response->length > RESPONSE_BYTES_MAX) stream.failure = "the answer is too long";
    }
    const char *failure = stream.failure;
    stream_close(&stream);
    buffer_free(&out);
    return failure;
}

bool fetch(const struct target *target, struct fetch request, struct buffer *body,
           struct error *error) {
    const char *failure = exchange(target, request, body);
    const size_t head = head_length(body);
    if (!head)
        return refuse(error, ERROR_NOT_FOUND, "cannot get %s%s from %s: %s", target->path,
                      request.path, target->authority, failure);
    const char *line = buffer_text(body);
    const size_t length = strcspn(line, "\r\n");
    if (!text_starts_with(line + strcspn(line, " "), " 200"))
        return refuse(error, ERROR_NOT_FOUND, "%s answers %s%s with '%.*s'", target->authority,
                      target->path, request.path,
                      length < QUOTED_BYTES_MAX ? (int)length : QUOTED_BYTES_MAX, line);
    buffer_drop_front(body, head);
    return true;
}
