#include "game/combat/cooldowns.h"

struct cooldown *cooldown_find(const struct actor *actor, const struct ability_def *ability) {
    EACH (cooldown, &actor->cooldowns) {
        if (cooldown->ability == ability) return cooldown;
    }
    return NULL;
}

int64_t cooldown_left_ms(const struct world *world, const struct actor *actor,
                         const struct ability_def *ability) {
    const struct cooldown *cooldown = cooldown_find(actor, ability);
    const int64_t left_ms = cooldown ? cooldown->alarm.at_ms - actor_now_ms(world, actor) : 0;
    return left_ms > 0 ? left_ms : 0;
}

void cooldown_start(struct world *world, struct actor *actor, const struct ability_def *ability,
                    int64_t duration_ms) {
    if (!duration_ms) return;
    if (!cooldown_find(actor, ability))
        array_push(&actor->cooldowns, (struct cooldown){.ability = ability});
    alarm_set(world, actor, &cooldown_find(actor, ability)->alarm,
              actor_now_ms(world, actor) + duration_ms, ALARM_COOLDOWN, ability->is.index);
    touch_key(world, actor, CHANGE_COOLDOWN, VISIBLE_OWNER, ability->is.index);
}

void cooldowns_on_end(struct world *world, struct actor *actor, uint64_t key) {
    array_remove(&actor->cooldowns,
                 cooldown_find(actor, world->content->abilities.at[key]) - actor->cooldowns.at);
    touch_key(world, actor, CHANGE_COOLDOWN, VISIBLE_OWNER, key);
}

void cooldowns_retime(struct world *world, struct actor *actor, struct retiming retiming) {
    EACH (cooldown, &actor->cooldowns) {
        const struct ability_def *ability = cooldown->ability;
        alarm_shift(world, actor, &cooldown->alarm,
                    retiming_shift_ms(retiming, ability->wall_clock), ALARM_COOLDOWN,
                    ability->is.index);
    }
}
