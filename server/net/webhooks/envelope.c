#include "net/webhooks/envelope.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>

#include "base/json_writer.h"
#include "base/text.h"

enum { ID_RANDOM_BYTES = 16 };

static void write_random_id(struct buffer *out) {
    unsigned char random[ID_RANDOM_BYTES];
    char id[sizeof "msg_" + 2 * sizeof random] = "msg_";
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(id + strlen(id), 2 * sizeof random + 1, random, sizeof random);
    write_text(out, "id", id);
}

static void write_timestamp(struct buffer *out, int64_t wall_ms) {
    const time_t seconds = wall_ms / 1000;
    struct tm utc;
    char text[48] = "";
    const size_t length = strftime(text, sizeof text, "%FT%T", gmtime_r(&seconds, &utc));
    snprintf(text + length, sizeof text - length, ".%03dZ", (int)(wall_ms % 1000));
    write_text(out, "timestamp", text);
}

void envelope_open(struct buffer *out, const char *type, int64_t wall_ms) {
    out->length = 0;
    write_object(out, NULL);
    write_random_id(out);
    write_text(out, "type", type);
    write_timestamp(out, wall_ms);
    write_object(out, "data");
}

const char *envelope_close(struct buffer *out) {
    write_object_end(out);
    write_object_end(out);
    return buffer_text(out);
}

/* Copies the text that follows `opening`, and returns what follows that; or NULL. */
static const char *read_member(const char *at, const char *opening, char *into, size_t size) {
    if (!at || !text_starts_with(at, opening)) return NULL;
    at += strlen(opening);
    const size_t length = strcspn(at, "\"\r\n");
    if (length >= size) return NULL;
    memcpy(into, at, length);
    return at + length;
}

struct label envelope_label(const char *body) {
    struct label label = {0};
    const char *rest = read_member(body, "{\"id\":\"", label.id, sizeof label.id);
    return read_member(rest, "\",\"type\":\"", label.type, sizeof label.type) ? label
                                                                              : (struct label){0};
}
