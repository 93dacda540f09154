/* The graph of an actor's numbers. An edge exists if any definition could make one number depend on
 * another, so one order serves every actor, whatever it wears or bears. */
#include "content/reader.h"

struct edge {
    uint32_t input;
    const struct formula *cause; /* NULL for one that the engine makes */
};

struct vertex {
    ARRAY(struct edge) inputs;
    ARRAY(uint32_t) dependents;
    enum { UNSEEN, OPEN, RANKED } mark;
    uint32_t next_input;
};

struct graph {
    struct reader *reader;
    struct content *content;
    struct vertex *vertices;
    ARRAY(uint32_t) open; /* the search's stack */
    uint32_t ranked;
};

void value_describe(struct buffer *out, const struct value_def *value) {
    static const char *const prefixes[] = {[VALUE_LEVEL] = "level",
                                           [VALUE_FACTS] = "(questions)",
                                           [VALUE_SPEED] = "game.speed",
                                           [VALUE_XP_TO_NEXT] = "game.levels.xp_to_next",
                                           [VALUE_STAT_BASE] = "base.",
                                           [VALUE_STAT] = "",
                                           [VALUE_POOL_MAX] = "max.",
                                           [VALUE_POOL_REGEN] = "regen.",
                                           [VALUE_POOL] = ""};
    buffer_add_text(out, prefixes[value->kind]);
    if (value->of) buffer_add_text(out, ((const struct definition *)value->of)->id);
}

void values_lay_out(struct content *content) {
    const uint32_t count = VALUE_STAT_BASE + 2 * content->stats.count + 3 * content->pools.count;
    struct value_def *value = arena_new(&content->arena, count, sizeof *value);
    content->values.at = value;
    content->values.count = count;
    for (enum value_kind kind = 0; kind < VALUE_STAT_BASE; kind++)
        *value++ = (struct value_def){.kind = kind};
    EACH_POINTER (stat, &content->stats) {
        for (enum value_kind kind = VALUE_STAT_BASE; kind <= VALUE_STAT; kind++)
            *value++ = (struct value_def){.kind = kind, .of = stat};
    }
    EACH_POINTER (pool, &content->pools) {
        for (enum value_kind kind = VALUE_POOL_MAX; kind <= VALUE_POOL; kind++)
            *value++ = (struct value_def){.kind = kind, .of = pool};
    }
    EACH (each, &content->values) each->capture_slot = NOT_CAPTURED;
}

static void add_edge(struct graph *graph, uint32_t value, struct edge edge) {
    struct vertex *vertex = &graph->vertices[value];
    EACH (known, &vertex->inputs) {
        if (known->input == edge.input) return;
    }
    array_push(&vertex->inputs, edge);
    array_push(&graph->vertices[edge.input].dependents, value);
}

static void depend(struct graph *graph, uint32_t value, const struct formula *formula) {
    if (!formula) return;
    EACH (read, &formula->reads) {
        if (read->role == ROLE_HOLDER) add_edge(graph, value, (struct edge){read->value, formula});
    }
}

static void link_grants(struct graph *graph, const struct grants *grants) {
    EACH (modifier, &grants->modifiers) {
        if (!modifier->stat) continue;
        if (modifier->with || modifier->ability)
            graph->content->values.at[value_of_stat(modifier->stat)].is_scoped = true;
        depend(graph, value_of_stat(modifier->stat), modifier->when);
        for (enum modifier_kind kind = 0; kind < MODIFIER_KIND_COUNT; kind++)
            depend(graph, value_of_stat(modifier->stat), modifier->amounts[kind]);
    }
}

static void link_actor(struct graph *graph, const struct actor_def *actor) {
    EACH (base, &actor->stats) depend(graph, value_of_base(base->of), base->formula);
    EACH (growth, &actor->growth) {
        depend(graph, value_of_base(growth->of), growth->formula);
        add_edge(graph, value_of_base(growth->of), (struct edge){.input = VALUE_LEVEL});
    }
}

static void link_all(struct graph *graph) {
    const struct content *content = graph->content;
    depend(graph, VALUE_SPEED, content->game.speed);
    depend(graph, VALUE_XP_TO_NEXT, content->game.levels.xp_to_next);
    add_edge(graph, VALUE_XP_TO_NEXT, (struct edge){.input = VALUE_LEVEL});
    EACH_POINTER (stat, &content->stats) {
        depend(graph, value_of_base(stat), stat->base);
        add_edge(graph, value_of_stat(stat), (struct edge){.input = value_of_base(stat)});
        depend(graph, value_of_stat(stat), stat->min);
        depend(graph, value_of_stat(stat), stat->max);
    }
    EACH_POINTER (pool, &content->pools) {
        depend(graph, value_of_pool_max(content, pool), pool->max);
        depend(graph, value_of_pool(content, pool), pool->start);
        depend(graph, value_of_regen(content, pool), pool->regen);
        add_edge(graph, value_of_pool(content, pool),
                 (struct edge){.input = value_of_pool_max(content, pool)});
    }
    EACH_POINTER (actor, &content->actors) link_actor(graph, actor);
    EACH_POINTER (item, &content->items) {
        EACH (base, &item->stats) depend(graph, value_of_base(base->of), base->formula);
    }
    EACH_POINTER (grants, &graph->reader->load->grants) link_grants(graph, grants);
}

/* The cycle runs from `first` up the stack, and back to `first`. */
static void report_cycle(struct graph *graph, uint32_t first) {
    uint32_t from = 0;
    while (graph->open.at[from] != first) from++;
    struct buffer names = {0};
    const struct formula *cause = NULL;
    for (uint32_t i = from; i < graph->open.count; i++) {
        const struct vertex *vertex = &graph->vertices[graph->open.at[i]];
        const struct edge *edge = &vertex->inputs.at[vertex->next_input - 1];
        if (edge->cause) cause = edge->cause;
        const struct value_def *value = &graph->content->values.at[graph->open.at[i]];
        const struct value_def *before =
            i > from ? &graph->content->values.at[graph->open.at[i - 1]] : NULL;
        if (before && before->of == value->of && value->kind == VALUE_STAT_BASE) continue;
        value_describe(&names, value);
        buffer_add_text(&names, " -> ");
    }
    value_describe(&names, &graph->content->values.at[first]);
    reader_set_path(graph->reader, cause ? cause->path : "");
    reader_error(graph->reader, NULL, "a cycle, in which each needs the next: %s",
                 buffer_text(&names));
    buffer_free(&names);
}

static void open_vertex(struct graph *graph, uint32_t value) {
    graph->vertices[value].mark = OPEN;
    array_push(&graph->open, value);
}

static void rank_from(struct graph *graph, uint32_t start) {
    if (graph->vertices[start].mark != UNSEEN) return;
    open_vertex(graph, start);
    while (graph->open.count) {
        const uint32_t value = graph->open.at[graph->open.count - 1];
        struct vertex *vertex = &graph->vertices[value];
        if (vertex->next_input < vertex->inputs.count) {
            const uint32_t input = vertex->inputs.at[vertex->next_input++].input;
            if (graph->vertices[input].mark == OPEN) report_cycle(graph, input);
            if (graph->vertices[input].mark == UNSEEN) open_vertex(graph, input);
            continue;
        }
        vertex->mark = RANKED;
        graph->content->values.at[value].rank = graph->ranked;
        graph->content->value_by_rank[graph->ranked++] = value;
        graph->open.count--;
    }
}

/* A stat that follows a scoped one is scoped too. Pools hold what they hold, whatever is cast. */
static void spread_scopes(struct content *content) {
    for (uint32_t rank = 0; rank < content->values.count; rank++) {
        const struct value_def *value = &content->values.at[content->value_by_rank[rank]];
        EACH (index, &value->dependents) {
            struct value_def *dependent = &content->values.at[*index];
            if (dependent->kind == VALUE_STAT_BASE || dependent->kind == VALUE_STAT)
                dependent->is_scoped |= value->is_scoped;
        }
    }
}

void values_link(struct reader *reader) {
    struct content *content = reader->load->content;
    const uint32_t count = content->values.count;
    struct graph graph = {
        .reader = reader, .content = content, .vertices = memory_new(count, sizeof(struct vertex))};
    content->value_by_rank = arena_new(&content->arena, count, sizeof(uint32_t));
    link_all(&graph);
    /* From the stats first, so that a cycle is told by the names that its author wrote. */
    EACH_POINTER (stat, &content->stats) rank_from(&graph, value_of_stat(stat));
    for (uint32_t i = 0; i < count; i++) rank_from(&graph, i);
    for (uint32_t i = 0; i < count; i++) {
        struct vertex *vertex = &graph.vertices[i];
        content->values.at[i].dependents.at = arena_copy(
            &content->arena, vertex->dependents.at, vertex->dependents.count * sizeof(uint32_t));
        content->values.at[i].dependents.count = vertex->dependents.count;
        array_free(&vertex->inputs);
        array_free(&vertex->dependents);
    }
    spread_scopes(content);
    array_free(&graph.open);
    free(graph.vertices);
}
