/* A CSV or TSV file, turned into the JSON that would have said the same. */
#pragma once

#include "content/source.h"

enum { SHEET_PATH_STEPS_MAX = 32 };

/* As source_parse. `name` is the file's path within the game, which says what kind it holds. */
struct source sheet_parse(const char *file, const char *name, char *text,
                          struct problems *problems);
