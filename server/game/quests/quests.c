#include "game/quests/quests.h"

#include "game/alarms.h"
#include "game/items/bag.h"
#include "game/scene.h"
#include "game/stats/values.h"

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

/* A quest that completes by itself does so in a step of its own, due at once: its rewards must not
 * run in the middle of whatever made it ready. */
static void review(struct world *world, struct actor *actor, struct quest *quest) {
    bool ready = true;
    for (uint32_t i = 0; i < quest->def->objectives.count; i++) {
        const struct objective_def *objective = &quest->def->objectives.at[i];
        if (objective->collect)
            set_progress(world, actor, quest, i, bag_count(actor, objective->collect));
        ready &= quest->progress[i] >= objective->count;
    }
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

static void note(struct world *world, struct actor *actor, const struct actor_def *other,
                 bool killed) {
    EACH (quest, &actor->quests) {
        for (uint32_t i = 0; quest->status == QUEST_ACTIVE && i < quest->def->objectives.count;
             i++) {
            const struct objective_def *objective = &quest->def->objectives.at[i];
            if ((killed ? objective->kill : objective->talk) == other)
                set_progress(world, actor, quest, i, quest->progress[i] + 1);
        }
    }
    quests_recount(world, actor);
    values_settle(world, actor);
}

void quests_note_kill(struct world *world, struct actor *actor, const struct actor_def *victim) {
    note(world, actor, victim, true);
}

void quests_note_talk(struct world *world, struct actor *actor, const struct actor_def *other) {
    note(world, actor, other, false);
}

void quest_begin(struct world *world, struct actor *actor, const struct quest_def *def) {
    struct quest *quest = quest_add(actor, def);
    touch_quest(world, actor, quest, PARTS_NEW);
    review(world, actor, quest);
    values_settle(world, actor);
}

void quest_abandon(struct world *world, struct actor *actor, struct quest *quest) {
    touch_quest(world, actor, quest, 0);
    free(quest->progress);
    array_remove(&actor->quests, quest - actor->quests.at);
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
