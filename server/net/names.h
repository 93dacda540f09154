/* Names of accounts and characters, in any script. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum { ACCOUNT_NAME_CHARACTERS_MAX = 64, CHARACTER_NAME_CHARACTERS_MAX = 32 };

/* The form in which names are compared: without letter case, compatibility variants such as
 * full-width letters, or invisible characters. NULL, with a bad_request, if the name may not be
 * used. */
const char *name_fold(struct arena *arena, const char *name, struct error *error);
/* That form of any text. */
const char *text_fold(struct arena *arena, const char *text);
/* One text, however its accents were typed. */
const char *text_normalize(struct arena *arena, const char *text);
