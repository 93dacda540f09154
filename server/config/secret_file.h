/* A secret that the server makes for itself, where the operator has given none. */
#pragma once

#include "base/error.h"

/* In hex, and to be freed. */
char *secret_generate(size_t random_bytes);
/* Writes one line that only its owner can read. The file is whole and on disk when this
 * returns, and a crash cannot leave an empty one. */
bool secret_file_write(const char *path, const char *secret, struct error *error);
/* Both in one. */
bool secret_file_generate(const char *path, size_t random_bytes, struct error *error);
