#include "tests/unit/support/sight.h"

#include "base/text.h"
#include "game/combat/sides.h"
#include "game/roster/roster.h"

static bool bears(const struct actor *actor, const char *id) {
    EACH (effect, &actor->effects) {
        if (text_equal(effect->def->is.id, id)) return true;
    }
    return false;
}

static bool has_keen_eye(const struct actor *observer) {
    EACH_POINTER (unit, &observer->units) {
        if (unit->present && !unit->dead && bears(unit, "own_focus")) return true;
    }
    return bears(observer, "own_focus");
}

bool is_hidden_from(const struct actor *observer, const struct actor *other) {
    return other->present && bears(other, "veil") && !actors_are_together(observer, other) &&
           !(observer->zone == other->zone && has_keen_eye(observer));
}

bool is_own_actor(const struct actor *character, actor_id id) {
    return id == character->id || roster_find(character, id);
}
