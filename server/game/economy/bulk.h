/* Buying or crafting several at once. The terms are worked out once, beforehand, so a request is
 * refused if its first would change the terms of its last: else a large `count` would get round a
 * limit or a rising price. */
#pragma once

#include "game/commands.h"

/* Whether it reads anything that play can change. It may be NULL. */
bool bulk_term_varies(const struct formula *term);
/* What actions do cannot be foreseen, so with any, no term may vary; nor may what they give and
 * take. */
bool bulk_check_actions(const char *id, const struct script *actions, bool terms_vary,
                        int64_t count, struct error *error);
bool bulk_refuse(const char *id, struct error *error);
