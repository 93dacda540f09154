#include "game/battle/choices.h"

#include "game/abilities/casting.h"
#include "game/abilities/combos.h"
#include "game/battle/turns.h"

bool choices_check(struct world *world, struct actor *caster, const struct ability_def *ability,
                   const struct actor *target, struct cast *cast, struct error *error) {
    *cast = (struct cast){ability, target->id};
    if (caster->dead) return refuse(error, ERROR_WRONG_STATE, "%s is dead", actor_name(caster));
    return turns_check_cast(caster, combos_replace(world, caster, ability), error) &&
           casting_could_start(world, caster, cast, error);
}

bool choices_find_any(struct world *world, struct actor *caster, struct cast *cast) {
    struct ability_list abilities = known_list_castable(world, caster);
    const struct battle *battle = caster->battle;
    bool is_found = false;
    struct error refusal;
    for (uint32_t i = 0; !is_found && i < abilities.count; i++) {
        for (uint32_t at = 0; !is_found && at < battle->combatants.count; at++)
            is_found = choices_check(world, caster, abilities.at[i],
                                     battle->combatants.at[at]->actor, cast, &refusal);
    }
    array_free(&abilities);
    return is_found;
}
