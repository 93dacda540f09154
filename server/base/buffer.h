/* Bytes that grow on the heap. A zeroed buffer is empty. */
#pragma once

#include <stddef.h>
#include <string.h>

struct buffer {
    char *bytes;
    size_t length, capacity;
};

/* Bytes that someone else owns. */
struct span {
    const char *bytes;
    size_t length;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Lengthens the buffer by `length` bytes, and returns them for the caller to fill. */
static inline char *buffer_extend(struct buffer *buffer, size_t length) {
    if (!buffer->bytes || length >= buffer->capacity - buffer->length) buffer_grow(buffer, length);
    buffer->length += length;
    return buffer->bytes + buffer->length - length;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t length) {
    if (length) memcpy(buffer_extend(buffer, length), bytes, length);
}

static inline void buffer_add_char(struct buffer *buffer, char character) {
    *buffer_extend(buffer, 1) = character;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

static inline struct span buffer_span(const struct buffer *buffer) {
    return (struct span){buffer->bytes, buffer->length};
}

__attribute__((format(printf, 2, 3))) void buffer_format(struct buffer *buffer, const char *format,
                                                         ...);

/* The contents with a NUL after them; valid until the buffer changes. */
char *buffer_text(struct buffer *buffer);
void buffer_drop_front(struct buffer *buffer, size_t length);
void buffer_free(struct buffer *buffer);
