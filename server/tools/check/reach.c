/* What a player can come to have, meet and finish. Starting from the classes, the zones and all
 * that has no gate, each thing within reach brings others in, until nothing changes.
 *
 * It is done twice. First every quest counts as done, which finds what is missing outright without
 * blaming all that depends on it. Then quests must be earned, which finds those that wait for each
 * other. */
#include "content/kinds.h"
#include "content/path.h"
#include "tools/check/bounds.h"
#include "tools/check/design.h"
#include "tools/check/mentions.h"

/* A quest is WITHIN reach when something offers it, and a shop or recipe once it can be used. */
enum { WITHIN = 1, STARTED = 2, DONE = 4 };

struct reach {
    struct mentions mentions; /* first, so that it is its reach */
    struct possibilities possibilities;
    struct reader *reader;
    const struct content *content;
    uint8_t *states[KIND_COUNT];
    ARRAY(const struct definition *) fresh, waiting;
};

static uint8_t *state_of(const struct reach *reach, const void *of) {
    const struct definition *definition = of;
    return &reach->states[definition->kind][definition->index];
}

static bool is_within(const struct reach *reach, const void *definition) {
    return !definition || (*state_of(reach, definition) & WITHIN);
}

static void bring_in(struct reach *reach, const struct definition *definition) {
    if (is_within(reach, definition)) return;
    *state_of(reach, definition) |= WITHIN;
    if (definition->kind != KIND_QUEST) array_push(&reach->fresh, definition);
}

static void on_mention(struct mentions *mentions, const struct definition *definition) {
    if (definition->kind != KIND_SHOP) bring_in((struct reach *)mentions, definition);
}

static bool can_be(const struct possibilities *possibilities, const struct question_spec *question,
                   const void *about) {
    const struct reach *reach =
        (const void *)((const char *)possibilities - offsetof(struct reach, possibilities));
    if (question->about == KIND_ITEM) return is_within(reach, about);
    if (question->about != KIND_QUEST) return true;
    return *state_of(reach, about) & (text_equal(question->name, "quest_done") ? DONE : STARTED);
}

/* The key that keeps it from starting, or NULL. */
static const char *start_obstacle(const struct reach *reach, const struct quest_def *quest) {
    if (!is_within(reach, quest) && !is_within(reach, quest->giver)) return "giver";
    return bounds_may_hold(quest->requirement, &reach->possibilities) ? NULL : "requires";
}

static const struct definition *need_of(const struct objective_def *objective) {
    const void *needs[] = {objective->kill, objective->collect, objective->talk, objective->use};
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i]) return needs[i];
    }
    return NULL;
}

static bool can_finish(const struct reach *reach, const struct quest_def *quest) {
    EACH (objective, &quest->objectives) {
        if (!is_within(reach, need_of(objective))) return false;
    }
    return is_within(reach, quest->turn_in);
}

static void advance_quest(struct reach *reach, const struct quest_def *quest, uint8_t stages) {
    *state_of(reach, quest) |= stages;
    if (stages & STARTED) mentions_in_script(&reach->mentions, &quest->on_accept);
    if (stages & DONE) mentions_in_script(&reach->mentions, &quest->rewards);
}

static bool is_open(const struct reach *reach, const struct definition *definition) {
    if (definition->kind == KIND_ITEM)
        return is_within(reach, ((const struct item_def *)definition)->base);
    if (definition->kind == KIND_SHOP)
        return is_within(reach, ((const struct shop_def *)definition)->keeper);
    const struct recipe_def *recipe = (const struct recipe_def *)definition;
    double count = 0;
    EACH (amount, &recipe->takes) {
        if (formula_is_literal(amount->formula, &count) && count >= 1 &&
            !is_within(reach, amount->of))
            return false;
    }
    return is_within(reach, recipe->station);
}

static void spread(struct reach *reach) {
    while (reach->fresh.count) {
        const struct definition *definition = reach->fresh.at[--reach->fresh.count];
        mentions_in_shape(&reach->mentions, kind_specs[definition->kind].shape, definition);
    }
}

/* True if it need wait no longer. */
static bool try_gate(struct reach *reach, const struct definition *definition, bool *changed) {
    const struct quest_def *quest = (const struct quest_def *)definition;
    const uint8_t before = *state_of(reach, definition);
    const bool is_quest = definition->kind == KIND_QUEST;
    if (!is_quest && is_open(reach, definition)) bring_in(reach, definition);
    if (is_quest && !(before & STARTED) && !start_obstacle(reach, quest))
        advance_quest(reach, quest, STARTED);
    if (is_quest && (*state_of(reach, quest) & (STARTED | DONE)) == STARTED &&
        can_finish(reach, quest))
        advance_quest(reach, quest, DONE);
    spread(reach);
    *changed |= *state_of(reach, definition) != before;
    return *state_of(reach, definition) & (is_quest ? DONE : WITHIN);
}

/* Each pass turns the list round, so a chain takes two at most, whichever way it is written. */
static void settle(struct reach *reach) {
    spread(reach);
    for (bool changed = true; changed;) {
        __typeof__(reach->waiting) still = {0};
        changed = false;
        for (uint32_t i = reach->waiting.count; i-- > 0;) {
            if (!try_gate(reach, reach->waiting.at[i], &changed))
                array_push(&still, reach->waiting.at[i]);
        }
        array_free(&reach->waiting);
        reach->waiting = still;
    }
}

static void start_definition(struct reach *reach, const struct definition *definition) {
    const enum kind kind = definition->kind;
    const bool is_class = kind == KIND_ACTOR && ((const struct actor_def *)definition)->playable;
    const bool waits = kind == KIND_QUEST || kind == KIND_SHOP || kind == KIND_RECIPE ||
                       (kind == KIND_ITEM && ((const struct item_def *)definition)->base);
    const bool must_be_brought =
        kind == KIND_ITEM || kind == KIND_LOOT || kind == KIND_ACTOR || kind == KIND_DIALOGUE;
    if (is_class)
        reach->possibilities.highest_level =
            fmax(reach->possibilities.highest_level,
                 (double)((const struct actor_def *)definition)->level);
    if (waits) array_push(&reach->waiting, definition);
    if (definition->external || is_class || !(waits || must_be_brought))
        bring_in(reach, definition);
}

static void start(struct reach *reach, struct reader *reader) {
    const struct content *content = reader->content;
    *reach =
        (struct reach){{on_mention}, {(double)content->game.levels.max, can_be}, reader, content};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        reach->states[kind] = memory_new(content->kinds[kind].count + 1, 1);
        EACH_POINTER (definition, &content->kinds[kind]) start_definition(reach, definition);
    }
    mentions_in_shape(&reach->mentions, &game_shape, &content->game);
    mentions_in_lua(&reach->mentions, reader->load);
}

static void finish(struct reach *reach) {
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) free(reach->states[kind]);
    array_free(&reach->fresh);
    array_free(&reach->waiting);
}

static void report_unfinishable(const struct reach *reach, const struct quest_def *quest,
                                const char *when) {
    struct reader *reader = reach->reader;
    if (!is_within(reach, quest->turn_in))
        reader_warning(reader, "turn_in", "the quest '%s' can never finish: nothing spawns '%s'%s",
                       quest->is.id, quest->turn_in->is.id, when);
    path_add_key(&reader->path, "objectives");
    EACH (objective, &quest->objectives) {
        const struct definition *need = need_of(objective);
        if (!is_within(reach, need))
            reader_warning(reader, objective->id,
                           "the quest '%s' can never finish: nothing %s '%s'%s", quest->is.id,
                           objective->collect ? "gives" : "spawns", need->id, when);
    }
}

/* False if nothing is wrong with it. */
static bool report_quest(const struct reach *reach, const struct quest_def *quest,
                         const char *when) {
    struct reader *reader = reach->reader;
    const char *obstacle = start_obstacle(reach, quest);
    if (!obstacle && can_finish(reach, quest)) return false;
    if (design_is_extended(reader, &quest->is)) return true;
    design_go_to(reader, &quest->is);
    if (!obstacle) report_unfinishable(reach, quest, when);
    else if (text_equal(obstacle, "giver"))
        reader_warning(reader, obstacle, "the quest '%s' can never start: nothing spawns '%s'%s",
                       quest->is.id, quest->giver->is.id, when);
    else
        reader_warning(reader, obstacle, "the quest '%s' can never start: \"%s\" cannot hold%s",
                       quest->is.id, quest->requirement->text, when);
    return true;
}

static void report_items(const struct reach *reach) {
    EACH_POINTER (item, &reach->content->items) {
        if (is_within(reach, item) || design_is_extended(reach->reader, &item->is)) continue;
        design_go_to(reach->reader, &item->is);
        reader_warning(reach->reader, NULL,
                       "nothing that a player can reach gives the item '%s'; if an admin op does, "
                       "mark it \"external\": true",
                       item->is.id);
    }
}

void design_check_reach(struct reader *reader) {
    const struct content *content = reader->content;
    struct reach hopeful;
    struct reach earned;
    start(&hopeful, reader);
    start(&earned, reader);
    EACH_POINTER (quest, &content->quests) advance_quest(&hopeful, quest, STARTED | DONE);
    settle(&hopeful);
    report_items(&hopeful);
    EACH_POINTER (quest, &content->quests) {
        if (report_quest(&hopeful, quest, "")) advance_quest(&earned, quest, STARTED | DONE);
    }
    settle(&earned);
    EACH_POINTER (quest, &content->quests) {
        if (*state_of(&earned, quest) & DONE || reader->problems->warnings > WARNINGS_LISTED_MAX)
            continue;
        report_quest(&earned, quest, " until this quest, or another that is stuck, is further on");
        advance_quest(&earned, quest, STARTED | DONE);
        settle(&earned);
    }
    finish(&hopeful);
    finish(&earned);
}
