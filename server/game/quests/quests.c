#include "game/quests/quests.h"

#include "base/number.h"
#include "game/alarms.h"
#include "game/items/bag.h"
#include "game/logic/hooks.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "game/stats/values.h"
#include "game/world/sites.h"

const char *const quest_status_names[] = {"active", "ready", "done", NULL};

struct quest *quest_find(const struct actor *actor, const struct quest_def *def) {
    EACH (quest, &actor->quests) {
        if (quest->def == def) return quest;
    }
    return NULL;
}

struct quest *quest_add(struct actor *actor, const struct quest_def *def) {
    uint32_t at = actor->quests.count; /* in the content's order, so that a load changes no order */
    while (at && actor->quests.at[at - 1].def->is.index > def->is.index) at--;
    array_insert(
        &actor->quests, at,
        (struct quest){.def = def, .progress = memory_new(def->objectives.count, sizeof(int64_t))});
    return &actor->quests.at[at];
}

static void touch_quest(struct world *world, struct actor *actor, const struct quest *quest,
                        uint32_t parts) {
    touch_parts(world, actor, CHANGE_QUEST, VISIBLE_OWNER, quest->def->is.index, parts);
    values_pass_on(world, actor, VALUE_FACTS);
}

static void set_status(struct world *world, struct actor *actor, struct quest *quest,
                       enum quest_status status) {
    if (status != quest->status) touch_quest(world, actor, quest, PARTS_QUEST_STATUS);
    quest->status = status;
}

static void set_progress(struct world *world, struct actor *actor, struct quest *quest,
                         uint32_t objective, int64_t progress) {
    const int64_t needed = quest->def->objectives.at[objective].count;
    if (progress > needed) progress = needed;
    if (progress != quest->progress[objective])
        touch_quest(world, actor, quest, PARTS_OBJECTIVE(objective));
    quest->progress[objective] = progress;
}

int64_t quest_stage(const struct quest *quest) {
    int64_t lowest_open = INT64_MAX;
    int64_t last = 1;
    for (uint32_t i = 0; i < quest->def->objectives.count; i++) {
        const struct objective_def *objective = &quest->def->objectives.at[i];
        if (quest->progress[i] < objective->count)
            lowest_open = whole_min(lowest_open, objective->stage);
        last = whole_max(last, objective->stage);
    }
    return whole_min(lowest_open, last);
}

static bool is_at(const struct world *world, const struct actor *actor,
                  const struct objective_def *objective) {
    return (objective->reach || objective->zone) && actor->present &&
           (!objective->zone || objective->zone == actor->zone->def) &&
           (!objective->reach || actor_is_in_region(world, actor, objective->reach));
}

/* A place counts if the character is there already when its stage comes, which may bring the next.
 */
static void note_places(struct world *world, struct actor *actor, struct quest *quest) {
    for (int64_t stage = 0; stage != quest_stage(quest);) {
        stage = quest_stage(quest);
        for (uint32_t i = 0; i < quest->def->objectives.count; i++) {
            const struct objective_def *objective = &quest->def->objectives.at[i];
            if (!quest->progress[i] && objective->stage == stage && is_at(world, actor, objective))
                set_progress(world, actor, quest, i, 1);
        }
    }
}

/* A quest that completes by itself does so in a step of its own, due at once: its rewards must not
 * run in the middle of whatever made it ready. */
static void review(struct world *world, struct actor *actor, struct quest *quest) {
    bool ready = true;
    for (uint32_t i = 0; i < quest->def->objectives.count; i++) {
        const struct objective_def *objective = &quest->def->objectives.at[i];
        if (objective->collect)
            set_progress(world, actor, quest, i, bag_count(actor, objective->collect));
    }
    note_places(world, actor, quest);
    for (uint32_t i = 0; i < quest->def->objectives.count; i++)
        ready &= quest->progress[i] >= quest->def->objectives.at[i].count;
    set_status(world, actor, quest, ready ? QUEST_READY : QUEST_ACTIVE);
    if (ready && !quest->def->turn_in && !actor->quest_review.set)
        alarm_set(world, actor, &actor->quest_review, actor_now_ms(world, actor),
                  ALARM_QUEST_REVIEW, 0);
}

void quests_recount(struct world *world, struct actor *actor) {
    EACH (quest, &actor->quests) {
        if (quest->status != QUEST_DONE) review(world, actor, quest);
    }
}

void quests_restored(struct world *world, struct actor *actor) {
    EACH (quest, &actor->quests) {
        for (uint32_t i = 0; i < quest->def->objectives.count; i++) {
            if (quest->progress[i] > quest->def->objectives.at[i].count)
                quest->progress[i] = quest->def->objectives.at[i].count;
        }
    }
    quests_recount(world, actor);
}

static bool asks_for(const struct world *world, const struct actor *actor,
                     const struct objective_def *objective, const struct objective_def *deed) {
    if (deed->reach) return objective->reach == deed->reach && is_at(world, actor, objective);
    if (deed->zone) return objective->zone == deed->zone && !objective->reach;
    return !objective->collect && !objective->reach && !objective->zone &&
           objective->kill == deed->kill && objective->talk == deed->talk &&
           objective->use == deed->use && objective->signal == deed->signal;
}

void quests_note(struct world *world, struct actor *actor, const struct objective_def *deed,
                 int64_t count) {
    EACH (quest, &actor->quests) {
        const int64_t stage = quest->status == QUEST_ACTIVE ? quest_stage(quest) : 0;
        for (uint32_t i = 0; stage && i < quest->def->objectives.count; i++) {
            const struct objective_def *objective = &quest->def->objectives.at[i];
            if (objective->stage == stage && asks_for(world, actor, objective, deed))
                set_progress(world, actor, quest, i, quest->progress[i] + count);
        }
    }
    quests_recount(world, actor);
    values_settle(world, actor);
}

int64_t quest_again_ms(const struct content *content, const struct quest *quest) {
    enum { HOUR_MS = 3600 * 1000, DAY_HOURS = 24, WEEK_DAYS = 7, FIRST_MONDAY = 4 };
    const enum repetition repeat = quest->def->repeat;
    if (repeat <= REPEAT_ALWAYS) return repeat == REPEAT_NEVER ? FOREVER : quest->done_ms;
    const int64_t day_ms = (int64_t)DAY_HOURS * HOUR_MS;
    const int64_t period_ms = repeat == REPEAT_DAILY ? day_ms : WEEK_DAYS * day_ms;
    /* A period's start before 1970, so that the division never sees a negative number. */
    const int64_t origin_ms =
        (int64_t)(content->game.day_starts * HOUR_MS) + (FIRST_MONDAY - WEEK_DAYS) * day_ms;
    return origin_ms + ((quest->done_ms - origin_ms) / period_ms + 1) * period_ms;
}

bool quest_refuse_status(const struct quest_def *def, const struct quest *quest,
                         struct error *error) {
    static const char *const states[] = {[QUEST_ACTIVE] = "is under way",
                                         [QUEST_READY] = "is ready to be turned in",
                                         [QUEST_DONE] = "is done already"};
    return refuse_with(
        error, ERROR_WRONG_STATE,
        DETAILS(TEXT_DETAIL("quest", def->is.id),
                TEXT_DETAIL("status", quest ? quest_status_names[quest->status] : "none")),
        "%s %s", def->is.id, quest ? states[quest->status] : "has not been accepted");
}

bool quest_check_available(struct world *world, struct actor *actor, const struct quest_def *def,
                           struct error *error) {
    const struct quest *quest = quest_find(actor, def);
    if (quest && (quest->status != QUEST_DONE || !def->repeat))
        return quest_refuse_status(def, quest, error);
    const int64_t left_ms =
        quest ? quest_again_ms(world->content, quest) - world_wall_ms(world) : 0;
    if (left_ms > 0)
        return refuse_with(
            error, ERROR_ON_COOLDOWN,
            DETAILS(TEXT_DETAIL("quest", def->is.id), NUMBER_DETAIL("left", left_ms)),
            "%s can be done again in %g h", def->is.id, number_ceil((double)left_ms / 360000) / 10);
    const struct scene scene = scene_of(world, actor);
    return requirement_check(&scene, def->requirement, "quest", &def->is, error);
}

void quest_begin(struct world *world, struct actor *actor, const struct quest_def *def) {
    struct quest *quest = quest_find(actor, def);
    if (!quest) quest = quest_add(actor, def);
    quest->status = QUEST_ACTIVE;
    memset(quest->progress, 0, def->objectives.count * sizeof *quest->progress);
    touch_quest(world, actor, quest, PARTS_NEW);
    review(world, actor, quest);
    moments_defer(&(struct act){.scene = scene_of(world, actor), .origin = &def->is},
                  &def->on_accept);
    values_settle(world, actor);
}

void quest_abandon(struct world *world, struct actor *actor, struct quest *quest) {
    touch_quest(world, actor, quest, PARTS_QUEST_STATUS);
    if (quest->times) { /* one that was being repeated is as it was before */
        quest->status = QUEST_DONE;
        for (uint32_t i = 0; i < quest->def->objectives.count; i++)
            set_progress(world, actor, quest, i, quest->def->objectives.at[i].count);
    } else {
        free(quest->progress);
        array_remove(&actor->quests, quest - actor->quests.at);
    }
    values_settle(world, actor);
}

static void take_collected(struct world *world, struct actor *actor, const struct quest_def *def) {
    EACH (objective, &def->objectives) {
        if (objective->collect) bag_take(world, actor, objective->collect, objective->count);
    }
}

static void close_quest(struct world *world, struct actor *actor, struct quest *quest) {
    const struct quest_def *def = quest->def;
    set_status(world, actor, quest, QUEST_DONE);
    quest->times++;
    quest->done_ms = world_wall_ms(world);
    report_event(world, (struct event){.kind = EVENT_QUEST_DONE,
                                       .visible = VISIBLE_OWNER,
                                       .target = actor->id,
                                       .name = def->is.id});
    const struct ledger_cause outer = world->cause;
    world->cause = (struct ledger_cause){"quest", def->is.id};
    take_collected(world, actor, def);
    world->cause = outer;
    values_settle(world, actor);
}

bool quest_turn_in(struct world *world, struct actor *actor, struct quest *quest,
                   struct error *error) {
    const struct quest_def *def = quest->def;
    struct act act = {.scene = scene_of(world, actor), .origin = &def->is};
    struct plan plan = {.asker = actor};
    take_collected(world, plan_trial(&plan, world), def);
    if (!plan_check(&plan, &act, &def->rewards, 1, error)) return false;

    close_quest(world, actor, quest);
    plan_run(&plan, &act, &def->rewards, 1);
    return true;
}

void quests_on_review(struct world *world, struct actor *actor, uint64_t key) {
    (void)key;
    alarm_clear(world, &actor->quest_review);
    EACH (quest, &actor->quests) {
        if (quest->status != QUEST_READY || quest->def->turn_in) continue;
        const struct quest_def *def = quest->def;
        struct act act = {.scene = scene_of(world, actor), .origin = &def->is};
        close_quest(world, actor, quest);
        actions_run(&act, &def->rewards);
        quests_recount(world, actor); /* another may be ready too */
        return;
    }
}
