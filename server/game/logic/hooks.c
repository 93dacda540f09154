#include "game/logic/hooks.h"

#include "base/number.h"
#include "base/text.h"
#include "game/abroad/directory.h"
#include "game/abroad/schedules.h"
#include "game/scene.h"
#include "game/stats/sources.h"

static double part_of(const struct happening *happening, const struct damage_type_def *type) {
    return happening->parts ? happening->parts[type->is.index] : 0;
}

static bool matches(const struct trigger *trigger, const struct happening *happening) {
    const struct traits *traits = &happening->occasion.traits;
    const void *const abouts[] = {trigger->stat, trigger->item, trigger->zone};
    if (trigger->moment != happening->moment) return false;
    for (size_t i = 0; i < COUNT_OF(abouts); i++) {
        if (abouts[i] && abouts[i] != happening->about) return false;
    }
    /* By its text, because a name that only scripts use has no one address. */
    if (trigger->signal && !(happening->about && text_equal(trigger->signal, happening->about)))
        return false;
    return (!trigger->ability || trigger->ability == traits->ability) &&
           (!trigger->effect || trigger->effect == traits->effect) &&
           (!trigger->type || part_of(happening, trigger->type) > 0) &&
           (!trigger->tag || tag_answers_to(happening->tag, trigger->tag) ||
            traits_answer_to(traits, trigger->tag));
}

static void show_moment(struct scene *scene, const struct trigger *trigger,
                        const struct happening *happening) {
    struct actor *holder = scene->roles[ROLE_HOLDER].actor;
    scene->roles[ROLE_SOURCE] =
        participant_by_id(scene->world, holder, happening->source ? happening->source : holder->id);
    scene->roles[ROLE_TARGET] =
        participant_by_id(scene->world, holder, happening->target ? happening->target : holder->id);
    scene->amount = trigger->type ? part_of(happening, trigger->type) : happening->amount;
    scene->occasion = happening->occasion;
}

static void note(struct world *world, const struct firing *firing) {
    if (world->firings.count == FIRINGS_MAX) {
        budget_report(world, BUDGET_FIRINGS, firing->act.origin ? firing->act.origin->id : "game");
        return;
    }
    act_hold(&firing->act);
    array_push(&world->firings, *firing);
}

static bool is_in_chain(const struct chain *chain, const struct hook *hook, actor_id holder) {
    while (chain && (chain->hook != hook || chain->holder != holder)) chain = chain->earlier;
    return chain != NULL;
}

static void note_hook(struct world *world, struct actor *holder, const struct grant_source *source,
                      const struct hook *hook, const struct happening *happening) {
    if (is_in_chain(world->chain, hook, holder->id)) return;
    if (world->chain && world->chain->length >= CHAIN_LENGTH_MAX) {
        budget_report(world, BUDGET_DEPTH, hook->key);
        return;
    }
    struct firing firing = {.hook = hook,
                            .act = {.scene = source_scene(world, holder, source),
                                    .origin = source->def,
                                    .capture = source->effect ? source->effect->capture : NULL,
                                    .chain = world->chain,
                                    .holder_acts = true}};
    if (source->effect) firing.act.scene.traits.effect = source->effect->def;
    if (source->kind == SOURCE_PASSIVE)
        firing.act.scene.traits.ability = (const struct ability_def *)source->def;
    firing.act.scene.item.value = source->amount;
    show_moment(&firing.act.scene, &hook->trigger, happening);
    note(world, &firing);
}

/* The game's own schedules are not each actor's. */
static bool is_actors_own(const struct grant_source *source, const struct hook *hook) {
    return source->kind != SOURCE_GAME || !hook->every_ms;
}

/* False if none listens for that moment at all. */
static bool tell_hooks(struct world *world, struct actor *holder,
                       const struct happening *happening) {
    bool is_heard = false;
    for (struct grant_source source = {0}; sources_next(world, holder, &source);) {
        if (!(source.grants->moments & MOMENT_BIT(happening->moment))) continue;
        is_heard = true;
        EACH (hook, &source.grants->hooks) {
            if (matches(&hook->trigger, happening) && (!happening->only || happening->only == hook))
                note_hook(world, holder, &source, hook, happening);
        }
    }
    return is_heard;
}

static bool tell_fibers(struct world *world, struct actor *holder,
                        const struct happening *happening) {
    bool is_heard = false;
    EACH_POINTER (fiber, &holder->fibers) {
        EACH (transition, &fiber->act.vigil.transitions) {
            is_heard |= transition->trigger.moment == happening->moment;
            if (!matches(&transition->trigger, happening)) continue;
            struct firing firing = {
                .act = fiber->act, .transition = transition, .fiber = fiber->key};
            act_rebind(&firing.act, holder);
            show_moment(&firing.act.scene, &transition->trigger, happening);
            note(world, &firing);
        }
    }
    return is_heard;
}

void moment_tell(struct world *world, struct actor *holder, const struct happening *happening) {
    if (!holder->is_formed || holder->is_trial) return;
    const bool by_hooks = tell_hooks(world, holder, happening);
    if (!tell_fibers(world, holder, happening) && !by_hooks)
        holder->moments &= ~MOMENT_BIT(happening->moment);
}

void moments_defer(const struct act *act, const struct script *script) {
    if (script->count) note(act->scene.world, &(struct firing){.act = *act, .script = script});
}

static struct hook_timer *find_timer(const struct actor *actor, const struct hook *hook) {
    EACH (timer, &actor->hook_timers) {
        if (timer->hook == hook) return timer;
    }
    return NULL;
}

void hooks_set_timer(struct world *world, struct actor *actor, const struct hook *hook,
                     int64_t at_ms) {
    if (!find_timer(actor, hook))
        array_push(&actor->hook_timers, (struct hook_timer){.hook = hook});
    alarm_set(world, actor, &find_timer(actor, hook)->alarm, at_ms, ALARM_HOOK, hook->index);
    touch(world, actor, CHANGE_UNSEEN, VISIBLE_SERVER);
}

static bool passes(struct world *world, const struct hook *hook, const struct scene *scene) {
    return formula_holds(hook->trigger.when, scene) &&
           !(hook->chance && formula_value(hook->chance, scene) <= random_fraction(&world->random));
}

static void run_hook(const struct hook *hook, actor_id holder, struct act act) {
    const struct chain link = {1, act.chain ? act.chain->length + 1 : 1, hook, holder,
                               chain_hold(act.chain)};
    act.chain = memory_copy(&link, sizeof link);
    actions_run(&act, &hook->actions);
    chain_release(act.chain);
}

static void fire_hook(struct world *world, struct actor *holder, const struct hook *hook,
                      struct act act) {
    const struct hook_timer *rest = hook->cooldown ? find_timer(holder, hook) : NULL;
    if ((rest && rest->alarm.at_ms > actor_now_ms(world, holder)) ||
        !passes(world, hook, &act.scene))
        return;
    const int64_t rest_ms = number_seconds_to_ms(formula_or(hook->cooldown, &act.scene, 0));
    if (rest_ms) hooks_set_timer(world, holder, hook, actor_now_ms(world, holder) + rest_ms);
    run_hook(hook, holder->id, act);
}

/* 0 if the holder was alone in the moment. */
static actor_id other_actor(const struct scene *scene) {
    const actor_id holder = scene->roles[ROLE_HOLDER].id;
    if (scene->roles[ROLE_SOURCE].id != holder) return scene->roles[ROLE_SOURCE].id;
    return scene->roles[ROLE_TARGET].id == holder ? 0 : scene->roles[ROLE_TARGET].id;
}

static void meet_vigil(struct world *world, struct actor *holder, const struct firing *firing) {
    struct fiber *fiber = fiber_find(holder, firing->fiber);
    if (!fiber || fiber->act.vigil.met ||
        !formula_holds(firing->transition->trigger.when, &firing->act.scene))
        return;
    fiber->act.vigil.met = firing->transition;
    fiber->act.scene.result = firing->act.scene.amount;
    if (firing->transition->picks) {
        fiber->act.scene.roles[ROLE_TARGET] =
            participant_by_id(world, holder, other_actor(&firing->act.scene));
        fiber->act.aim = (struct optional_point){0};
    }
    fiber_wake(world, holder, fiber);
}

void moments_flush(struct world *world, uint32_t mark) {
    for (uint32_t i = mark; i < world->firings.count; i++) {
        struct firing firing = world->firings.at[i];
        struct actor *holder = actor_find_loaded(world, firing.act.scene.roles[ROLE_HOLDER].id);
        if (holder) {
            act_rebind(&firing.act, holder);
            if (firing.hook) fire_hook(world, holder, firing.hook, firing.act);
            else if (firing.script) actions_run(&firing.act, firing.script);
            else meet_vigil(world, holder, &firing);
        }
        act_release(&firing.act);
    }
    world->firings.count = mark;
}

void moments_free(struct world *world) {
    EACH (firing, &world->firings) act_release(&firing->act);
    array_free(&world->firings);
}

static bool has_hook(const struct world *world, const struct actor *actor,
                     const struct hook *wanted) {
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH (hook, &source.grants->hooks) {
            if (hook == wanted) return true;
        }
    }
    return false;
}

void hooks_review_schedules(struct world *world, struct actor *actor) {
    for (uint32_t i = actor->hook_timers.count; i--;) {
        struct hook_timer *timer = &actor->hook_timers.at[i];
        if (!timer->hook->every_ms || has_hook(world, actor, timer->hook)) continue;
        alarm_clear(world, &timer->alarm);
        array_remove(&actor->hook_timers, i);
    }
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH (hook, &source.grants->hooks) {
            if (hook->every_ms && is_actors_own(&source, hook) && !find_timer(actor, hook))
                hooks_set_timer(world, actor, hook, actor_now_ms(world, actor) + hook->every_ms);
        }
    }
}

void hooks_on_timer(struct world *world, struct actor *actor, uint64_t key) {
    const struct hook *hook = world->content->hooks.at[key];
    if (!hook->every_ms || !has_hook(world, actor, hook)) {
        array_remove(&actor->hook_timers, find_timer(actor, hook) - actor->hook_timers.at);
        return;
    }
    hooks_set_timer(world, actor, hook, actor_now_ms(world, actor) + hook->every_ms);
    if (!actor->dead) moment_tell(world, actor, &(struct happening){MOMENT_SCHEDULE, .only = hook});
}

void hooks_retime(struct world *world, struct actor *actor, struct retiming retiming) {
    EACH (timer, &actor->hook_timers)
        alarm_shift(world, actor, &timer->alarm, retiming.shift_ms, ALARM_HOOK, timer->hook->index);
}

static void schedule_for_game(struct world *world, const struct hook *hook, int64_t at_ms) {
    alarm_set(world, NULL, &(struct alarm){0}, at_ms, ALARM_GAME_SCHEDULE, hook->index);
}

void hooks_start_game_schedules(struct world *world) {
    EACH (hook, &world->content->game.grants.hooks) {
        if (hook->every_ms) schedule_for_game(world, hook, world->now_ms + hook->every_ms);
    }
}

void hooks_on_game_schedule(struct world *world, uint64_t key) {
    const struct hook *hook = world->content->hooks.at[key];
    const int64_t due_ms = schedules_due_ms(world, hook);
    const bool is_due = due_ms <= world->now_ms;
    schedule_for_game(world, hook, is_due ? world->now_ms + hook->every_ms : due_ms);
    const struct scene scene = scene_of(world, NULL);
    if (is_due && directory_is_eldest(world) && passes(world, hook, &scene))
        schedules_run(world, hook);
}

void hooks_run_for_game(struct world *world, const struct hook *hook) {
    run_hook(hook, 0, (struct act){.scene = scene_of(world, NULL), .holder_acts = true});
}
