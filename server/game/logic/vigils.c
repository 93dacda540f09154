#include "game/logic/vigils.h"

#include "base/number.h"

const struct transition *vigil_keep(struct act *act, struct transitions transitions,
                                    int64_t since_ms, int64_t longest_ms) {
    const struct transition *met = act->vigil.met;
    const int64_t elapsed_ms = act->scene.world->now_ms - since_ms;
    act->vigil = (struct vigil){0};
    if (met) return met;
    EACH (transition, &transitions) {
        if (transition->trigger.moment) continue;
        const struct formula *when = transition->trigger.when;
        const int64_t left_ms =
            number_seconds_to_ms(formula_or(transition->after, &act->scene, 0)) - elapsed_ms;
        if (left_ms > 0) longest_ms = whole_min(longest_ms, left_ms);
        else if (formula_holds(when, &act->scene)) return transition;
        else if (when->uses & (USES_MOMENT | USES_RANDOM | USES_SOURCE | USES_TARGET | USES_CASTER))
            longest_ms = whole_min(longest_ms, POLL_MS);
    }
    act->wait_ms = longest_ms;
    if (longest_ms) act->vigil.transitions = transitions;
    return NULL;
}
