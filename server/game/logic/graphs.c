/* Runs a graph of states. */
#include "game/actions/catalog.h"
#include "game/logic/vigils.h"
#include "game/stats/sources.h"
#include "game/stats/values.h"

struct graph_run {
    enum { ENTERING, WATCHING, LEAVING } phase; /* what the next step does */
    const struct state_def *state;
    const struct transition *taken;
    uint64_t serial;
    int64_t entered_ms;
};

/* One change, so that a tag that both states grant is never lost between them. `state` may be NULL.
 */
static void change_state(struct world *world, struct actor *holder, const struct graph_def *graph,
                         struct graph_run *run, const struct state_def *state) {
    for (uint32_t i = holder->states.count; i--;) {
        if (holder->states.at[i].serial != run->serial) continue;
        sources_changed(world, holder, &holder->states.at[i].state->grants);
        array_remove(&holder->states, i);
    }
    if (state) {
        run->serial = ++holder->last_serial;
        array_push(&holder->states, (struct graph_state){run->serial, graph, state});
        sources_changed(world, holder, &state->grants);
    }
    touch_key(world, holder, CHANGE_STATE, graph->visible, graph->is.index);
    values_settle(world, holder);
}

static bool step_graph(struct act *act, struct frame *frame) {
    const struct graph_def *graph = *(const struct graph_def *const *)frame->arguments;
    struct world *world = act->scene.world;
    if (!act_holder(act)) return frame_end(act, true);
    if (!frame->data)
        frame->data =
            memory_copy(&(struct graph_run){.state = graph->first}, sizeof(struct graph_run));
    struct graph_run *run = frame->data;
    act->lands = frame->on;
    switch (run->phase) {
    case ENTERING:
        change_state(world, act_holder(act), graph, run, run->state);
        run->entered_ms = world->now_ms;
        run->phase = WATCHING;
        return frame_run(frame, run->state->on_enter);
    case WATCHING:
        run->taken = run->state->transitions.count
                         ? vigil_keep(act, run->state->transitions, run->entered_ms, FOREVER)
                         : NULL;
        if (act->wait_ms) return true;
        run->phase = LEAVING;
        return frame_run(frame, run->state->on_exit);
    default:
        if (!run->taken) return false;
        run->state = run->taken->state;
        run->phase = ENTERING;
        return frame_run(frame, run->taken->actions);
    }
}

static void close_graph(struct act *act, struct frame *frame) {
    if (frame->data && !act->scene.world->is_closing)
        change_state(act->scene.world, act_holder(act),
                     *(const struct graph_def *const *)frame->arguments, frame->data, NULL);
    free(frame->data);
}

struct graph_call {
    const struct graph_def *graph;
};

static void check_graph_call(struct reader *reader, void *value) {
    const struct graph_def *graph = ((const struct graph_call *)value)->graph;
    if (graph && reader->load && !reader_read_definition(reader, KIND_GRAPH, &graph->is))
        reader_error(reader, "graph", "a loop: the graph '%s' would run itself", graph->is.id);
}

const struct action_spec graph_action = {
    "graph",
    "Runs a graph until it reaches a state with no transitions. The holder has its states, and its "
    "actions land where this one does.",
    {.size = sizeof(struct graph_call),
     .check = check_graph_call,
     .fields = FIELDS(
         {AT(graph_call, graph), FIELD_REF, "Which.", .required = true, .kind = KIND_GRAPH})},
    .step = step_graph,
    .close = close_graph,
    .waits = true,
    .anywhere = true};
