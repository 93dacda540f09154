/* A secret that the server makes for itself, where the operator has given none. */
#pragma once

#include "base/error.h"

/* Writes one line of hex that only its owner can read. The file is whole and on disk when this
 * returns, and a crash cannot leave an empty one. */
bool secret_file_generate(const char *path, size_t random_bytes, struct error *error);
