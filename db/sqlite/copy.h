/* Making whole copies of a database last. */
#pragma once

#include "db/verify.h"

enum { STAMP_BYTES = 40 };
/* A time for a file's name, such as 20300101T060000.000Z. */
const char *copy_stamp(int64_t wall_ms, char stamp[STAMP_BYTES]);
/* Always false. Names the path and errno. */
bool copy_refuse_path(const char *path, struct error *error);
/* A file or a folder. */
bool copy_sync(const char *path, struct error *error);
/* Fills the empty file at `path` with one moment of `source`, syncs it, and verifies it. */
bool copy_verified(const char *source, const char *path, struct verdict *verdict,
                   struct error *error);
