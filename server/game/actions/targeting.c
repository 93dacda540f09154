/* The actions that choose targets. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/scene.h"
#include "game/space/areas.h"
#include "game/world/stealth.h"

enum { CHAIN_JUMPS_MAX = 1000 };

struct search {
    struct area_def area;
    enum anchor around;
    const struct formula *sort, *limit;
    struct script actions;
};

#define SEARCH_FIELDS \
    AREA_FIELDS(search, area_shape_names), \
        {AT(search, around), FIELD_CHOICE, \
         "Where the shape starts. By default a cone or a line starts at the holder, and any " \
         "other at the aim: the point, else the target, else the holder.", \
         .choices = anchor_names}, \
    { \
        AT(search, sort), FIELD_FORMULA, \
            "The lowest, for each as the `target`, comes first. By default, the nearest." \
    }

static void check_search(struct reader *reader, void *value) {
    const struct search *search = value;
    area_check(reader, &search->area);
    check_at_least(reader, "limit", search->limit, 0);
    if (search->area.shape == AREA_CHAIN && search->sort)
        reader_error(reader, "sort", "a chain always jumps to the nearest");
}

struct finds targeting_find(struct act *act, const void *arguments) {
    const struct search *search = arguments;
    const int64_t limit = number_to_count(
        formula_or(search->limit, &act->scene,
                   search->area.shape == AREA_CHAIN ? CHAIN_JUMPS_MAX : (double)WHOLE_MAX));
    struct finds finds = {0};
    area_search(act, &search->area, search->around, whole_min(limit, CHAIN_JUMPS_MAX), &finds);
    if (search->sort) {
        struct scene scene = act->scene;
        EACH (found, &finds) {
            scene.roles[ROLE_TARGET] = participant_of(found->actor);
            found->order = formula_value(search->sort, &scene);
        }
        finds_sort(&finds);
    }
    finds.count = (uint32_t)whole_min(finds.count, limit);
    return finds;
}

static bool step_each(struct act *act, struct frame *frame) {
    const struct search *search = frame->arguments;
    if (!frame->turn) {
        struct finds finds = targeting_find(act, search);
        actor_id *ids = frame->data = memory_new(finds.count, sizeof *ids);
        EACH (found, &finds) ids[frame->count++] = found->actor->id;
        array_free(&finds);
    }
    if (frame->turn == frame->count) {
        act->scene.result = (double)frame->count;
        return false;
    }
    struct actor *target =
        actor_find(act->scene.world, ((const actor_id *)frame->data)[frame->turn]);
    act->scene.roles[ROLE_TARGET] = participant_of(target);
    act->scene.index = (double)frame->turn;
    return frame_run(frame, target ? search->actions : (struct script){0});
}

static void close_each(struct act *act, struct frame *frame) {
    frame_restore(act, frame);
    free(frame->data);
}

const struct action_spec each_action = {
    "each",
    "Runs a list on everyone in an area, as the holder sees them. They are chosen first; `index()` "
    "counts them from 0, and `result()` is then how many there were. A `chain` starts with the "
    "target, and jumps to the nearest that it has not met.",
    {.size = sizeof(struct search),
     .check = check_search,
     .fields = FIELDS(SEARCH_FIELDS, {AT(search, limit), FIELD_FORMULA, "At most this many."},
                      {AT(search, actions), FIELD_ACTIONS,
                       "Lands on each. A failure ends it for that one alone.", .required = true,
                       .adds = LANDS_ON_TARGET})},
    .step = step_each,
    .close = close_each,
    .on_holder = true,
    .anywhere = true};

static void run_pick(struct act *act, const void *arguments) {
    struct finds finds = targeting_find(act, arguments);
    const struct actor *holder = act_holder(act);
    while (finds.count && holder && !actor_perceives(act->scene.world, holder, finds.at[0].actor))
        array_remove(&finds, 0);
    act->failed = !finds.count;
    if (finds.count) {
        act->scene.roles[ROLE_TARGET] = participant_of(finds.at[0].actor);
        act->aim = (struct optional_point){0};
        act->plan = NULL; /* what was checked was for another target */
    }
    array_free(&finds);
}

const struct action_spec pick_action = {
    "pick",
    "Makes the first in an area the target, from here on. It fails if there is nobody.",
    {.size = sizeof(struct search), .check = check_search, .fields = FIELDS(SEARCH_FIELDS)},
    .run = run_pick,
    .on_holder = true,
    .anywhere = true};
