#include "game/battle/clock.h"

#include "game/alarms.h"
#include "game/world/presence.h"

void clock_touch_times(struct world *world, const struct actor *actor) {
    EACH (effect, &actor->effects)
        touch_parts(world, actor, CHANGE_EFFECT, effect->def->visible, effect->serial,
                    PARTS_EFFECT_ENDS);
    EACH (cooldown, &actor->cooldowns)
        touch_key(world, actor, CHANGE_COOLDOWN, VISIBLE_OWNER, cooldown->ability->is.index);
    EACH (cooldown, &actor->shared_cooldowns)
        touch_key(world, actor, CHANGE_SHARED_COOLDOWN, VISIBLE_OWNER, cooldown->def->is.index);
    if (actor->downed) touch(world, actor, CHANGE_DOWNED, VISIBLE_PUBLIC);
    touch(world, actor, CHANGE_CLOCK, VISIBLE_PUBLIC);
}

void clock_stop(struct world *world, struct actor *actor, struct battle *battle) {
    actor->battle = battle;
    actor->paused_ms = world->now_ms;
    array_free(&actor->past_casts);
    actor_retime(world, actor, (struct retiming){0});
    touch(world, actor, CHANGE_CLOCK, VISIBLE_PUBLIC);
}

void clock_resume(struct world *world, struct actor *actor) {
    actor->battle = NULL;
    array_free(&actor->past_casts);
    actor_retime(world, actor, (struct retiming){.shift_ms = world->now_ms - actor->paused_ms});
    clock_touch_times(world, actor);
}

void clock_add_turn(struct world *world, struct actor *actor) {
    actor->paused_ms += TURN_MS;
    touch(world, actor, CHANGE_CLOCK, VISIBLE_PUBLIC);
}

struct due {
    int64_t at_ms;
    enum alarm_kind kind;
    uint64_t key;
};

static void consider(struct due *first, const struct alarm *alarm, enum alarm_kind kind,
                     uint64_t key) {
    if (alarm->set && alarm->at_ms < first->at_ms) *first = (struct due){alarm->at_ms, kind, key};
}

bool clock_fire_next(struct world *world, struct actor *actor) {
    const int64_t now_ms = actor->paused_ms;
    struct due first = {now_ms + 1};
    EACH (effect, &actor->effects) consider(&first, &effect->alarm, ALARM_EFFECT, effect->serial);
    for (uint32_t i = 0; i < world->content->pools.count; i++)
        consider(&first, &actor->regeneration[i], ALARM_REGENERATION, i);
    EACH (timer, &actor->hook_timers)
        consider(&first, &timer->alarm, ALARM_HOOK, timer->hook->index);
    EACH (cooldown, &actor->cooldowns)
        consider(&first, &cooldown->alarm, ALARM_COOLDOWN, cooldown->ability->is.index);
    EACH (cooldown, &actor->shared_cooldowns)
        consider(&first, &cooldown->alarm, ALARM_SHARED_COOLDOWN, cooldown->def->is.index);
    if (actor->downed) consider(&first, &actor->respawn, ALARM_RESPAWN, 0);
    if (first.at_ms > now_ms) return false;
    const uint32_t generation = world->generation;
    actor->paused_ms = first.at_ms; /* so that what repeats within a turn keeps its rhythm */
    alarm_fire(world, (struct timer_task){first.kind, actor->id, first.key});
    actor->paused_ms = now_ms;
    world->generation = generation;
    return true;
}
