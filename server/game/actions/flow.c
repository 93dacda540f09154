/* The actions that decide what runs next. They are also the nodes of behaviour trees. */
#include "base/number.h"
#include "game/actions/catalog.h"
#include "game/logic/vigils.h"

struct branch {
    const struct formula *condition;
    struct script then, otherwise;
};

static bool step_if(struct act *act, struct frame *frame) {
    const struct branch *branch = frame->arguments;
    if (frame->turn) return frame_end(act, frame->failed);
    return frame_run(frame, formula_holds(branch->condition, &act->scene) ? branch->then
                                                                          : branch->otherwise);
}

const struct action_spec if_action = {
    "if",
    "Runs one of two lists, and fails if that does.",
    {.size = sizeof(struct branch),
     .fields = FIELDS({AT(branch, condition), FIELD_FORMULA, "What decides.", .required = true},
                      {AT(branch, then), FIELD_ACTIONS, "If it holds."},
                      {NAMED("else", branch, otherwise), FIELD_ACTIONS, "If it does not."})},
    .step = step_if,
    .anywhere = true};

struct loop {
    const struct formula *times, *condition;
    struct script actions;
};

static void check_repeat(struct reader *reader, void *value) {
    const struct loop *loop = value;
    check_at_least(reader, "times", loop->times, 0);
    if (!reader_has(reader, "times") && !reader_has(reader, "while") && !loop->actions.waits)
        reader_error(
            reader, NULL,
            "a loop with no end: give it 'times' or 'while', or a 'wait' among its actions");
}

static bool step_repeat(struct act *act, struct frame *frame) {
    const struct loop *loop = frame->arguments;
    if (!frame->turn)
        frame->count = number_to_count(formula_or(loop->times, &act->scene, (double)WHOLE_MAX));
    act->scene.index = (double)frame->turn;
    if (frame->failed || frame->turn >= frame->count ||
        !formula_holds(loop->condition, &act->scene))
        return frame_end(act, frame->failed);
    return frame_run(frame, loop->actions);
}

static void close_repeat(struct act *act, struct frame *frame) {
    act->scene.index = frame->outer_index;
}

const struct action_spec repeat_action = {
    "repeat",
    "Runs a list again and again, and fails if that does. `index()` counts from 0.",
    {.size = sizeof(struct loop),
     .check = check_repeat,
     .fields = FIELDS({AT(loop, times), FIELD_FORMULA, "At most this often."},
                      {NAMED("while", loop, condition), FIELD_FORMULA, "Must hold before each."},
                      {AT(loop, actions), FIELD_ACTIONS, "The list.", .required = true})},
    .step = step_repeat,
    .close = close_repeat,
    .anywhere = true};

struct children {
    struct script actions;
};

static const struct field children_fields[] = {
    {AT(children, actions), FIELD_ACTIONS, "Its children.", .required = true}, {0}};

static struct script children_of(const struct frame *frame) {
    return ((const struct children *)frame->arguments)->actions;
}

static bool step_sequence(struct act *act, struct frame *frame) {
    return frame->turn ? frame_end(act, frame->failed) : frame_run(frame, children_of(frame));
}

const struct action_spec sequence_action = {
    "sequence",
    "Runs its children in order, until one fails; then it fails too.",
    {.size = sizeof(struct children), .fields = children_fields},
    .step = step_sequence,
    .anywhere = true};

static bool step_selector(struct act *act, struct frame *frame) {
    const struct script children = children_of(frame);
    if (frame->turn && !frame->failed) return false;
    if (frame->turn == children.count) return frame_end(act, true);
    frame->skipping_fails = true;
    return frame_run(frame, (struct script){.at = children.at + frame->turn, .count = 1});
}

const struct action_spec selector_action = {
    "selector",
    "Tries its children in order, until one runs and does not fail. It fails if none does.",
    {.size = sizeof(struct children), .fields = children_fields},
    .step = step_selector,
    .anywhere = true};

static bool step_attempt(struct act *act, struct frame *frame) {
    return frame->turn ? frame_end(act, false) : frame_run(frame, children_of(frame));
}

const struct action_spec attempt_action = {
    "attempt",
    "A `sequence` that never fails.",
    {.size = sizeof(struct children), .fields = children_fields},
    .step = step_attempt,
    .anywhere = true};

static bool step_invert(struct act *act, struct frame *frame) {
    return frame->turn ? frame_end(act, !frame->failed) : frame_run(frame, children_of(frame));
}

const struct action_spec invert_action = {
    "invert",
    "A `sequence` that fails only if none of its children does.",
    {.size = sizeof(struct children), .fields = children_fields},
    .step = step_invert,
    .anywhere = true};

static void run_check(struct act *act, const void *arguments) {
    act->failed = !formula_holds(((const struct branch *)arguments)->condition, &act->scene);
}

const struct action_spec check_action = {
    "check",
    "Fails, which ends its list, unless a condition holds.",
    {.size = sizeof(struct branch),
     .fields = FIELDS({AT(branch, condition), FIELD_FORMULA, "The condition.", .required = true})},
    .run = run_check,
    .anywhere = true};

struct await {
    struct transition transition;
    const struct formula *timeout;
};

static void check_await(struct reader *reader, void *value) {
    const struct await *await = value;
    trigger_check(reader, &await->transition.trigger);
    check_at_least(reader, "timeout", await->timeout, 0);
    if (!reader_has(reader, "event") && !reader_has(reader, "until"))
        reader_error(reader, NULL, "needs an 'event', an 'until', or both");
    if (await->transition.picks && !reader_has(reader, "event"))
        reader_error(reader, "pick", "needs an 'event', whose other actor it picks");
    if (await->transition.trigger.moment == MOMENT_SCHEDULE)
        reader_error(reader, "event", "use 'wait' to wait for a time");
}

static bool step_await(struct act *act, struct frame *frame) {
    struct await *await = (struct await *)frame->arguments;
    const int64_t now_ms = act->scene.world->now_ms;
    if (!frame->turn)
        frame->count =
            await->timeout
                ? now_ms + number_seconds_to_ms(formula_value(await->timeout, &act->scene))
                : FOREVER;
    const int64_t left_ms = frame->count == FOREVER ? FOREVER : whole_max(0, frame->count - now_ms);
    if (vigil_keep(act, (struct transitions){&await->transition, 1}, now_ms, left_ms)) return false;
    return left_ms || frame_end(act, true);
}

const struct action_spec await_action = {
    "await",
    "Waits for something to happen to the holder. `result()` is then the moment's amount.",
    {.size = sizeof(struct await),
     .check = check_await,
     .fields = FIELDS(TRIGGER_FIELDS(await, transition.trigger),
                      {NAMED("until", await, transition.trigger.when), FIELD_FORMULA,
                       "Must hold: at the event, or with none, at any time.", .adds = USES_AMOUNT},
                      {NAMED("pick", await, transition.picks), FIELD_BOOL,
                       "The event's other actor, or nobody, is the target from here on."},
                      {AT(await, timeout), FIELD_FORMULA, "Seconds after which it fails."})},
    .step = step_await,
    .waits = true,
    .anywhere = true};

struct tree_call {
    const struct tree_def *tree;
};

static void check_tree_call(struct reader *reader, void *value) {
    const struct tree_def *tree = ((const struct tree_call *)value)->tree;
    if (tree && reader->load && !reader_read_definition(reader, KIND_TREE, &tree->is))
        reader_error(reader, "tree", "a loop: the tree '%s' would run itself", tree->is.id);
    else if (tree && tree->root.waits) reader_note_wait(reader, tree->is.id);
}

static bool step_tree(struct act *act, struct frame *frame) {
    act->lands = frame->on;
    return frame->turn ? frame_end(act, frame->failed)
                       : frame_run(frame, ((const struct tree_call *)frame->arguments)->tree->root);
}

const struct action_spec tree_action = {
    "tree",
    "Runs a tree once, and fails if that does. Its actions land where this one does.",
    {.size = sizeof(struct tree_call),
     .check = check_tree_call,
     .fields =
         FIELDS({AT(tree_call, tree), FIELD_REF, "Which.", .required = true, .kind = KIND_TREE})},
    .step = step_tree,
    .anywhere = true};
