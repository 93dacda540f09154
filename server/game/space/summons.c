#include "game/space/summons.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/battle/battle.h"
#include "game/battle/clock.h"
#include "game/world/movement.h"
#include "game/world/presence.h"

static void dismiss(struct world *world, struct actor *master, uint32_t index) {
    struct actor *summon = actor_find(world, master->summons.at[index]);
    array_remove(&master->summons, index);
    alarm_set(world, summon, &summon->dismissal, world->now_ms, ALARM_DISMISSAL, 0);
}

void summons_dismiss(struct world *world, struct actor *master, const struct actor_def *def) {
    for (uint32_t i = master->summons.count; i--;) {
        if (!def || actor_find(world, master->summons.at[i])->def == def) dismiss(world, master, i);
    }
}

int64_t summons_count(const struct world *world, const struct actor *master,
                      const struct actor_def *def) {
    int64_t count = 0;
    EACH (id, &master->summons) {
        const struct actor *summon = actor_find(world, *id);
        count += summon->def == def && !summon->dead;
    }
    return count;
}

struct actor *summons_call(struct world *world, struct actor *summoner,
                           struct summoning summoning) {
    struct actor *master = summoner->master ? actor_find(world, summoner->master) : summoner;
    if (!master || master->zone != summoner->zone || !summoning.most ||
        master->battle != master->zone->battle || (master->battle && master->battle->is_over))
        return NULL;
    for (uint32_t i = 0; i < master->summons.count &&
                         summons_count(world, master, summoning.def) >= summoning.most;) {
        if (actor_find(world, master->summons.at[i])->def == summoning.def)
            dismiss(world, master, i);
        else i++;
    }
    if (master->summons.count == SUMMONS_PER_ACTOR_MAX ||
        (master->battle && master->battle->combatants.count == COMBATANTS_MAX)) {
        world_report_limit(world, LIMIT_SUMMONS, summoning.def->is.id);
        return NULL;
    }
    world->work_left -=
        STEP_WORK_MAX / (4 * SUMMONS_PER_ACTOR_MAX); /* an actor costs far more than an action */
    struct actor *summon = actor_summon(
        world, summoning.def, master,
        movement_nearest_free(master->zone, summoning.pos, summoning.def->radius), summoning.level);
    array_push(&master->summons, summon->id);
    if (summoning.duration_ms != FOREVER && summon->combatant)
        summon->combatant->turns_left =
            whole_max(1, (summoning.duration_ms + TURN_MS - 1) / TURN_MS);
    else if (summoning.duration_ms != FOREVER)
        alarm_set(world, summon, &summon->dismissal, world->now_ms + summoning.duration_ms,
                  ALARM_DISMISSAL, 0);
    return summon;
}

void summons_on_dismissal(struct world *world, struct actor *summon, uint64_t key) {
    (void)key;
    struct actor *master = actor_find_loaded(world, summon->master);
    if (master) array_remove_value(&master->summons, summon->id);
    actor_destroy(world, summon);
}
