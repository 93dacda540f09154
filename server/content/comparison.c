#include "content/comparison.h"

#include "base/text.h"
#include "content/kinds.h"

const char *const difference_names[] = {"added", "changed", "renamed", "removed", NULL};

static bool was_there(const struct content *before, const struct definition *def) {
    EACH_POINTER (old, &def->renamed_from) {
        if (content_find(before, def->kind, old)) return true;
    }
    return content_find(before, def->kind, def->id) != NULL;
}

/* A tag that is only named has no fingerprint, and comes and goes with what names it. */
static void compare_kind(const struct content *before, const struct content *after, enum kind kind,
                         struct differences *found) {
    const char *key = kind_specs[kind].key;
    EACH_POINTER (def, &after->kinds[kind]) {
        if (def->fingerprint && !was_there(before, def))
            array_push(found, (struct difference){DEFINITION_ADDED, key, def->id});
    }
    EACH_POINTER (old, &before->kinds[kind]) {
        const struct definition *def = content_rebind(after, old);
        if (def ? text_equal(def->id, old->id) && def->fingerprint == old->fingerprint
                : !old->fingerprint)
            continue;
        array_push(found, (struct difference){!def                           ? DEFINITION_REMOVED
                                              : text_equal(def->id, old->id) ? DEFINITION_CHANGED
                                                                             : DEFINITION_RENAMED,
                                              key, old->id});
    }
}

struct differences content_compare(const struct content *before, const struct content *after) {
    struct differences found = {0};
    if (before->game_fingerprint != after->game_fingerprint)
        array_push(&found, (struct difference){DEFINITION_CHANGED, "game"});
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) compare_kind(before, after, kind, &found);
    return found;
}
