/* A character's save as a signed JSON document. These block, for they read the key. */
#pragma once

#include "base/json_reader.h"
#include "config/config.h"
#include "db/past.h"

/* The size leaves room for the rest of an admin call's body. */
enum { EXPORT_VERSION = 1, EXPORT_BYTES_MAX = 1000000, EXPORT_KEY_BYTES_MAX = 1024 };

/* The file for the generated key of a SQLite world. Returns a string to free. */
char *export_key_beside(const char *database);

/* Refuses an export.key_file that is set and cannot be used. */
bool export_check_key(const struct config *config, struct error *error);
/* The document's members. Generates the default key if there is none yet. */
bool export_write(struct buffer *out, const struct config *config, const struct past *past,
                  struct error *error);
/* Refuses a document that is not exactly one that was written for that account, however its JSON is
 * laid out. */
bool export_read(const json_t *document, const struct config *config, uint64_t account,
                 struct past *past, struct error *error);
