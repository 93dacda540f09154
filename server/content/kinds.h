/* The kinds of definition that a game's files may hold. */
#pragma once

#include "content/field.h"

/* Whether the catalogue lists a kind. What a monster or a faction is granted stays secret. */
enum showing { NOT_SHOWN, SHOWN, SHOWN_WITH_GRANTS };

struct kind_spec {
    const char *key, *noun, *doc;
    const struct shape *shape;
    bool is_word; /* formulas spell its ids without quotes */
    enum showing shown;
};

extern const struct kind_spec kind_specs[KIND_COUNT];
/* The fields that every definition has. */
extern const struct field definition_fields[];
extern const struct shape game_shape;

/* KIND_COUNT if `key` names none. */
enum kind kind_find(const char *key);
