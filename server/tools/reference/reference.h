/* The reference pages, written from the same tables that the server runs on. */
#pragma once

#include "base/buffer.h"
#include "content/field.h"

#define GENERATED_NOTE \
    "<!-- Generated from the server's tables by `./dev docs`. Do not edit. -->\n\n"

void reference_of_content(struct buffer *out);
void reference_of_protocol(struct buffer *out);
void reference_of_config(struct buffer *out);
void sample_config(struct buffer *out);
void manual_page(struct buffer *out);

void add_fields_heading(struct buffer *out, const char *first_column);
/* One row for each field, and for each field of an object inside it. */
void add_field_rows(struct buffer *out, const struct field *fields, const char *prefix);
/* A heading and rows, or nothing if there are no fields. */
void add_fields(struct buffer *out, const char *first_column, const struct field *fields);
