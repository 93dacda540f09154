#include "tests/unit/support/sight.h"

#include "base/text.h"
#include "game/combat/sides.h"

static bool bears(const struct actor *actor, const char *id) {
    EACH (effect, &actor->effects) {
        if (text_equal(effect->def->is.id, id)) return true;
    }
    return false;
}

bool is_hidden_from(const struct actor *observer, const struct actor *other) {
    return other->present && bears(other, "veil") && !actors_are_together(observer, other) &&
           !(observer->zone == other->zone && bears(observer, "own_focus"));
}
