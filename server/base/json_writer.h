/* JSON written straight into a buffer. Each function writes one member of the open object or, with
 * a NULL key, one bare value. Commas are added as needed. Keys are not escaped: they are names from
 * the source or ids from content, never a user's text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

enum { NUMBER_TEXT_BYTES = 32 };

void write_object(struct buffer *out, const char *key);
void write_object_end(struct buffer *out);
void write_array(struct buffer *out, const char *key);
void write_array_end(struct buffer *out);

/* Bytes that are not UTF-8 become U+FFFD, so the output is always valid. */
void write_text(struct buffer *out, const char *key, const char *text);
/* With the fewest digits that read back as the same double. */
void write_number(struct buffer *out, const char *key, double number);
void write_integer(struct buffer *out, const char *key, int64_t integer);
/* A string of digits. */
void write_id(struct buffer *out, const char *key, uint64_t id);
void write_bool(struct buffer *out, const char *key, bool value);
void write_null(struct buffer *out, const char *key);
/* `json` is valid JSON already. */
void write_raw(struct buffer *out, const char *key, struct span json);

/* Both return a pointer into `text`. */
const char *format_id(char text[NUMBER_TEXT_BYTES], uint64_t id);
const char *format_number(char text[NUMBER_TEXT_BYTES], double number);
