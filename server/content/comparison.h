/* How one version of a game differs from another. */
#pragma once

#include "content/content.h"

enum difference_kind {
    DEFINITION_ADDED,
    DEFINITION_CHANGED,
    DEFINITION_RENAMED,
    DEFINITION_REMOVED,
    DIFFERENCE_KIND_COUNT
};
extern const char *const difference_names[];

struct difference {
    enum difference_kind how;
    const char *kind; /* its key in the files */
    const char *id;   /* as it was, for one that is renamed; NULL for the `game` settings */
};

struct differences {
    struct difference *at;
    uint32_t count, capacity;
};

/* Its texts are those of the two games. Free it afterwards. */
struct differences content_compare(const struct content *before, const struct content *after);

/* What a definition of another version of the game is in this one, or NULL. Accepts NULL. */
static inline const void *content_rebind(const struct content *content, const void *definition) {
    const struct definition *old = definition;
    return old ? content_find_saved(content, old->kind, old->id) : NULL;
}
