#include "game/abilities/combos.h"

void combos_note_cast(const struct world *world, struct actor *actor, const struct cast *cast) {
    if (!world->content->combos.count || cast->ability->repeats || !actor->present) return;
    if (actor->past_casts.count == COMBO_LENGTH_MAX) array_remove(&actor->past_casts, 0);
    array_push(&actor->past_casts,
               (struct past_cast){cast->ability, cast->started_ms, actor_now_ms(world, actor)});
}

bool combo_is_open(const struct actor *actor, const struct ability_def *ability, int64_t at_ms) {
    const struct combo_def *combo = &ability->combo;
    if (combo->after.count > actor->past_casts.count) return false;
    for (uint32_t back = 1; back <= combo->after.count; back++) {
        const struct past_cast *past = &actor->past_casts.at[actor->past_casts.count - back];
        if (past->ability != combo->after.at[combo->after.count - back] ||
            at_ms - past->executed_ms > combo->window_ms)
            return false;
        at_ms = past->started_ms;
    }
    return true;
}

const struct ability_def *combos_replace(const struct world *world, const struct actor *actor,
                                         const struct ability_def *ability) {
    const struct ability_def *best = ability;
    EACH_POINTER (other, &world->content->combos) {
        if (other->combo.replaces == ability &&
            (best == ability || other->combo.after.count > best->combo.after.count) &&
            combo_is_open(actor, other, actor_now_ms(world, actor)))
            best = other;
    }
    return best;
}
