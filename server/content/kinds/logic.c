/* Trees and graphs. */
#include "content/kinds/shapes.h"
#include "content/path.h"

const struct shape tree_shape = {
    .size = sizeof(struct tree_def),
    .fields = FIELDS({AT(tree_def, root), FIELD_ACTION, "Its top node: any action.",
                      .required = true, .scope = SCOPE_CALLED}),
};

static void check_transition(struct reader *reader, void *value) {
    const struct transition *transition = value;
    trigger_check(reader, &transition->trigger);
    check_at_least(reader, "after", transition->after, 0);
    if (transition->trigger.moment == MOMENT_SCHEDULE)
        reader_error(reader, "event", "use 'after' to wait for a time");
    if (transition->picks && !reader_has(reader, "event"))
        reader_error(reader, "pick", "needs an 'event', whose other actor it picks");
    if (transition->trigger.moment && transition->after)
        reader_error(reader, "after", "a transition has an 'event' or an 'after', not both");
}

static const struct shape transition_shape = {
    .title = "transition",
    .size = sizeof(struct transition),
    .check = check_transition,
    .fields =
        FIELDS({AT(transition, to), FIELD_WORD, "The next state.", .required = true},
               {AT(transition, after), FIELD_FORMULA, "Not before this many seconds in the state.",
                .scope = SCOPE_CALLED & ~(unsigned)USES_RANDOM},
               {NAMED("when", transition, trigger.when), FIELD_FORMULA, "Only when this holds."},
               TRIGGER_FIELDS(transition, trigger),
               {NAMED("pick", transition, picks), FIELD_BOOL,
                "The event's other actor, or nobody, is the target from here on."},
               {AT(transition, actions), FIELD_ACTIONS, "Runs between the two states' own lists."}),
};

static void check_state(struct reader *reader, void *value) {
    grants_check(reader, &((struct state_def *)value)->grants);
}

static const struct shape state_shape = {
    .title = "state",
    .size = sizeof(struct state_def),
    .scope = SCOPE_CALLED,
    .check = check_state,
    .fields = FIELDS(GRANT_FIELDS(state_def, SCOPE_STAT, SCOPE_ACTION),
                     {AT(state_def, on_enter), FIELD_ACTIONS,
                      "Runs to its end before any transition is looked at."},
                     {AT(state_def, on_exit), FIELD_ACTIONS, "Runs before it is left."},
                     {AT(state_def, transitions), FIELD_LIST,
                      "The first that can be taken is. With none, the graph ends here.",
                      .shape = &transition_shape}),
};

static const struct state_def *find_state(struct reader *reader, const struct graph_def *graph,
                                          const char *key, const char *id) {
    struct nearest nearest = {.wanted = id};
    EACH (state, &graph->states) {
        if (text_equal(state->id, id)) return state;
    }
    EACH (state, &graph->states) nearest_offer(&nearest, state->id);
    reader_error(reader, key, "this graph has no state '%s'%s", id, nearest_hint(&nearest));
    return NULL;
}

/* Where a state always goes with no time passing, or NULL. */
static const struct state_def *falls_to(const struct state_def *state) {
    const struct transition *first = state->transitions.at;
    if (!state->transitions.count || state->on_enter.waits || state->on_exit.waits) return NULL;
    return first->trigger.moment || first->trigger.when || first->after || first->actions.waits
               ? NULL
               : first->state;
}

static void check_graph(struct reader *reader, void *value) {
    enum { STATES_MAX = 1000 };
    struct graph_def *graph = value;
    if (graph->states.at && (!graph->states.count || graph->states.count > STATES_MAX))
        reader_error(reader, "states", "a graph has 1 to %d states", STATES_MAX);
    if (!graph->states.count || graph->states.count > STATES_MAX) return;
    graph->first =
        graph->start ? find_state(reader, graph, "start", graph->start) : graph->states.at;
    EACH (state, &graph->states) {
        EACH (transition, &state->transitions) {
            const size_t mark = path_add_key(&reader->path, "states");
            path_add_key(&reader->path, state->id);
            path_add_key(&reader->path, "transitions");
            path_add_index(&reader->path, (size_t)(transition - state->transitions.at));
            if (transition->to) transition->state = find_state(reader, graph, "to", transition->to);
            reader->path.length = mark;
        }
    }
    EACH (state, &graph->states) {
        const struct state_def *next = state;
        for (uint32_t i = 0; next && i < graph->states.count; i++) next = falls_to(next);
        if (!next) continue;
        reader_error(reader, "states",
                     "a loop: '%s' always leads back to itself, with no time passing", next->id);
        return;
    }
}

const struct shape graph_shape = {
    .size = sizeof(struct graph_def),
    .check = check_graph,
    .fields =
        FIELDS({AT(graph_def, start), FIELD_WORD,
                "The first state. By default, the first that is written."},
               {AT(graph_def, states), FIELD_MAP, "The holder has what the current one grants.",
                .required = true, .shape = &state_shape},
               VISIBLE_FIELD(graph_def, "public")),
};
