#include "game/combat/damage.h"

#include "base/number.h"
#include "game/abilities/casting.h"
#include "game/combat/death.h"
#include "game/combat/effects.h"
#include "game/monsters/rousing.h"
#include "game/monsters/threat.h"
#include "game/scene.h"
#include "game/stats/pools.h"
#include "game/stats/values.h"

enum { AMOUNT_DECIMALS = 9 };

static struct happening happening_of(const struct act *act, double amount) {
    return (struct happening){.source = act_doer(act)->id,
                              .target = act->subject->id,
                              .amount = amount,
                              .occasion.traits = act->scene.traits};
}

static void raise_for(struct world *world, struct actor *holder, enum moment moment,
                      struct happening *happening) {
    happening->moment = moment;
    if (holder) moment_raise(world, holder, happening);
}

static void settle_or_fall(struct world *world, struct actor *target,
                           const struct happening *blow) {
    if (pools_vital_is_empty(world, target)) actor_fall(world, target, blow);
    else values_settle(world, target);
}

void damage_drain(struct act *act, const struct pool_def *pool, double amount) {
    struct world *world = act->scene.world;
    struct happening blow = happening_of(act, -pool_add(world, act->subject, pool, -amount));
    act->scene.result = blow.amount;
    if (blow.amount == 0) return;
    blow.occasion.excess = amount - blow.amount;
    if (pool->vital) {
        death_note_attacker(world, act->subject, blow.source);
        threat_note_damage(world, act->subject, act_doer(act)->actor, blow.amount);
    }
    settle_or_fall(world, act->subject, &blow);
}

static void keep_record(const struct world *world, struct actor *actor, int which) {
    if (!actor || !actor_is_played(actor) || !world->content->game.damage.explain) return;
    if (!actor->last_hits) actor->last_hits = memory_new(2, sizeof *actor->last_hits);
    struct hit_record *kept = &actor->last_hits[which];
    const __typeof__(kept->steps) room = kept->steps;
    *kept = world->hit;
    kept->steps = room;
    kept->steps.count = 0;
    EACH (step, &world->hit.steps) array_push(&kept->steps, *step);
}

static const char *describe_parts(struct world *world, const struct hit *hit) {
    struct buffer text = {0};
    write_object(&text, NULL);
    EACH_PART (part, hit->types)
        write_number(&text, world->content->damage_types.at[part]->is.id, hit->parts[part]);
    write_object_end(&text);
    const char *kept = arena_copy_text(&world->event_texts, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

/* Takes each part from its pool, and fills in the event. */
static void land(struct world *world, struct actor *target, struct hit *hit, struct event *event) {
    double largest = -1;
    EACH_PART (part, hit->types) {
        const struct damage_type_def *type = world->content->damage_types.at[part];
        const double amount = hit->parts[part];
        const double lost = -pool_add(world, target, type->pool, -amount);
        if (type->pool->vital) event->excess += amount - lost;
        if (type->pool->visible > event->visible) event->visible = type->pool->visible;
        if (amount > largest) event->name = type->is.id;
        largest = fmax(largest, amount);
    }
    event->amount = number_round_to(hit_total(hit), AMOUNT_DECIMALS);
    event->excess = number_round_to(event->excess, AMOUNT_DECIMALS);
    event->absorbed = number_round_to(hit->absorbed, AMOUNT_DECIMALS);
    event->crit = hit->crit;
    if (hit->types & (hit->types - 1)) event->parts = describe_parts(world, hit);
}

void damage_deal(struct act *act, struct hit *hit, const struct tag_list *tags) {
    struct world *world = act->scene.world;
    struct actor *source = act_doer(act)->actor;
    struct actor *target = act->subject;
    struct scene scene = act->scene;
    scene.roles[ROLE_SOURCE] = *act_doer(act);
    scene.roles[ROLE_TARGET] = participant_of(target);
    scene.traits.tags = tags->count ? tags : NULL;
    if (source && rousing_scales(target) && !target->threats.count)
        rousing_meet(world, target, source);
    stages_run(&scene, hit);

    struct event event = act_event(act, hit->missed ? EVENT_MISS : EVENT_DAMAGE);
    if (!hit->missed) land(world, target, hit, &event);
    report_event(world, event);
    world->hit = (struct hit_record){
        event.source,  event.target,
        event.ability, hit->missed,
        hit->crit,     {world->hit.steps.at, world->hit.steps.count, world->hit.steps.capacity}};
    if (event.visible != VISIBLE_SERVER) {
        keep_record(world, source, 0);
        keep_record(world, target, 1);
    }
    act->scene.result = event.amount;

    struct happening blow = happening_of(act, event.amount + event.absorbed);
    blow.occasion =
        (struct occasion){.traits = scene.traits, .excess = event.excess, .crit = hit->crit};
    memcpy(blow.occasion.rolls, hit->rolls, sizeof hit->rolls);
    blow.parts = hit->parts;
    if (hit->missed) raise_for(world, target, MOMENT_MISSED, &blow);
    else raise_for(world, source, MOMENT_HIT, &blow);
    if (blow.amount > 0) death_note_attacker(world, target, blow.source);
    threat_note_damage(world, target, source, blow.amount);
    blow.amount = event.amount;
    if (event.amount > 0) {
        raise_for(world, source, MOMENT_DAMAGE_DEALT, &blow);
        raise_for(world, target, MOMENT_DAMAGE_TAKEN, &blow);
    }
    if (hit->absorbed > 0) effects_end_spent(world, target);
    settle_or_fall(world, target, &blow);
    if (event.amount > 0) casting_notice_damage(world, target, event.amount);
}

void damage_heal(struct act *act, const struct pool_def *pool, double amount) {
    struct world *world = act->scene.world;
    struct event event = act_event(act, EVENT_HEAL);
    event.name = pool->is.id;
    event.visible = pool->visible;
    event.amount = act->scene.result = pool_add(world, act->subject, pool, amount);
    event.excess = fmax(0, number_round_to(amount - event.amount, (int)pool->decimals));
    report_event(world, event);
    if (pool->vital && amount > 0) {
        struct happening healing = happening_of(act, event.amount);
        healing.occasion.excess = event.excess;
        raise_for(world, act_doer(act)->actor, MOMENT_HEAL, &healing);
        raise_for(world, act->subject, MOMENT_HEALED, &healing);
        threat_note_healing(world, act->subject, act_doer(act)->actor, event.amount);
    }
    values_settle(world, act->subject);
}
