/* The little of RFC 6455 that a load needs. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

/* The RFC's own example. With one key for every connection, neither side needs SHA-1. */
#define WIRE_KEY "dGhlIHNhbXBsZSBub25jZQ=="
#define WIRE_ACCEPT "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="

enum {
    WIRE_FINAL = 0x80,
    /* First bytes of unfragmented frames. */
    WIRE_TEXT = 0x81,
    WIRE_BINARY = 0x82,
    WIRE_CLOSE = 0x88,
    WIRE_PING = 0x89,
    WIRE_PONG = 0x8a,
    /* In the second byte. */
    WIRE_MASKED = 0x80,
    WIRE_LENGTH_FOLLOWS = 126,
    WIRE_LONG_LENGTH_FOLLOWS = 127,
    WIRE_MASK_BYTES = 4,
};

/* `masked` is WIRE_MASKED or 0. The payload must be under 64 KiB. */
static inline void wire_add_header(struct buffer *out, uint8_t kind, uint8_t masked,
                                   size_t length) {
    const uint8_t brief[] = {kind, (uint8_t)(masked | length)};
    const uint8_t extended[] = {kind, masked | WIRE_LENGTH_FOLLOWS, (uint8_t)(length >> 8),
                                (uint8_t)length};
    if (length < WIRE_LENGTH_FOLLOWS) buffer_add(out, brief, sizeof brief);
    else buffer_add(out, extended, sizeof extended);
}

static inline void wire_toggle_mask(char *payload, size_t length, const char *mask) {
    for (size_t i = 0; i < length; i++) payload[i] = (char)(payload[i] ^ mask[i % WIRE_MASK_BYTES]);
}
