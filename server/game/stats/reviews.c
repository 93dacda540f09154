#include "game/stats/reviews.h"

#include "game/abilities/casting.h"
#include "game/abilities/known.h"
#include "game/alarms.h"
#include "game/logic/behavior.h"
#include "game/logic/hooks.h"
#include "game/progression/honors.h"
#include "game/space/volumes.h"
#include "game/stats/sources.h"
#include "game/world/stealth.h"

void reviews_note_ability(struct world *world, struct actor *actor,
                          const struct ability_def *ability) {
    touch_key(world, actor, CHANGE_ABILITY, VISIBLE_OWNER, ability->is.index);
    if (ability->max_rank > 1)
        touch_key(world, actor, CHANGE_RANK, VISIBLE_OWNER, ability->is.index);
    if (ability->has_passive) actor->reviews |= REVIEW_PASSIVES;
    if (ability->toggle) actor->reviews |= REVIEW_TOGGLES;
}

void reviews_note_life(const struct world *world, struct actor *actor) {
    if (actor->def->graphs.count || actor->def->behavior.count || actor->def->aggro)
        actor->reviews |= REVIEW_LIFE;
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        if (source.grants->auras.count) actor->reviews |= REVIEW_AURAS;
        if (source.grants->moments & MOMENT_BIT(MOMENT_SCHEDULE))
            actor->reviews |= REVIEW_SCHEDULES;
    }
}

static bool has(const struct tag_list *tags, const struct tag_def *wanted) {
    EACH_POINTER (tag, tags) {
        if (tag == wanted) return true;
    }
    return false;
}

static void raise_for_missing(struct world *world, struct actor *actor, enum moment moment,
                              struct tag_list these, struct tag_list from) {
    EACH_POINTER (tag, &these) {
        if (!has(&from, tag)) moment_raise(world, actor, &(struct happening){moment, .tag = tag});
    }
}

/* Done whether or not anything listens, so that a hook hears the tags that come with it. */
static void notice_tags(struct world *world, struct actor *actor) {
    const struct tag_list before = {actor->tags.at, actor->tags.count};
    memset(&actor->tags, 0, sizeof actor->tags);
    for (struct grant_source source = {0}; sources_next(world, actor, &source);) {
        EACH_POINTER (tag, &source.grants->tags) {
            if (!has(&(struct tag_list){actor->tags.at, actor->tags.count}, tag))
                array_push(&actor->tags, tag);
        }
    }
    const struct tag_list now = {actor->tags.at, actor->tags.count};
    raise_for_missing(world, actor, MOMENT_TAG_REMOVED, before, now);
    raise_for_missing(world, actor, MOMENT_TAG_ADDED, now, before);
    free(before.at);
}

void reviews_run(struct world *world, struct actor *actor) {
    if (actor->reviews & REVIEW_TAGS) {
        actor->reviews &= ~(unsigned)REVIEW_TAGS;
        notice_tags(world, actor);
        casting_notice_tags(world, actor);
        stealth_review(world, actor);
    }
    if (actor->reviews && actor->present && !actor->review.set)
        alarm_set(world, actor, &actor->review, world->now_ms, ALARM_REVIEW, 0);
}

void reviews_on_alarm(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    const unsigned due = actor->reviews;
    actor->reviews = 0;
    alarm_clear(world, &actor->review);
    if (due & REVIEW_TOGGLES) known_end_lost_toggles(world, actor);
    if (due & REVIEW_SCHEDULES) hooks_review_schedules(world, actor);
    if (due & REVIEW_AURAS) volumes_review_auras(world, actor);
    if (due & REVIEW_HONORS) honors_review(world, actor);
    if (due & REVIEW_LIFE) behavior_start(world, actor);
}
