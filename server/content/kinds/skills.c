/* Skill trees, and taking points back. */
#include "content/kinds/shapes.h"
#include "content/path.h"

const struct shape skill_tree_shape = {
    .size = sizeof(struct skill_tree_def),
    .fields = FIELDS({AT(skill_tree_def, classes), FIELD_REFS,
                      "Who can learn its skills. By default, anyone.", .kind = KIND_ACTOR,
                      .shown = true}),
};

static void check_skill(struct reader *reader, void *value) {
    struct skill_def *skill = value;
    grants_check(reader, &skill->grants);
    EACH_POINTER (link, &skill->links) {
        if (link == skill) reader_error(reader, "links", "a skill cannot link to itself");
    }
}

const struct shape skill_shape = {
    .size = sizeof(struct skill_def),
    .check = check_skill,
    .fields = FIELDS(
        {AT(skill_def, tree), FIELD_REF, "The tree that it is in.", .required = true,
         .kind = KIND_SKILL_TREE, .shown = true},
        {AT(skill_def, cost), FIELD_WHOLE, "Skill points for each rank.", .fallback = "1",
         .max = 1e6, .shown = true},
        {AT(skill_def, max_rank), FIELD_WHOLE, "How often it can be learned.", .fallback = "1",
         .min = 1, .max = SKILL_RANK_MAX, .shown = true},
        {AT(skill_def, level), FIELD_WHOLE, "The level that it needs.", .fallback = "1", .min = 1,
         .max = LEVEL_MAX, .shown = true},
        {AT(skill_def, needs), FIELD_AMOUNTS, "Prerequisites: each of these skills, at this rank.",
         .kind = KIND_SKILL, .scope = SCOPE_CONSTANT, .shown = true},
        {AT(skill_def, links), FIELD_REFS,
         "Its neighbours in a graph, one of which must be learned first. A link runs both ways.",
         .kind = KIND_SKILL, .shown = true},
        {AT(skill_def, start_for), FIELD_REFS,
         "These classes enter the graph here, with no neighbour.", .kind = KIND_ACTOR,
         .shown = true},
        {NAMED("requires", skill_def, requirement), FIELD_FORMULA,
         "Must also hold when it is learned.", .scope = SCOPE_CONDITION, .shown = true},
        GRANT_FIELDS(skill_def, SCOPE_STAT, SCOPE_ACTION | USES_RANK)),
};

static void go_to(struct reader *reader, const struct skill_def *skill) {
    reader->path.length = 0;
    path_add_key(&reader->path, "skills");
    path_add_key(&reader->path, skill->is.id);
}

static void check_ranks_needed(struct reader *reader, const struct skill_def *skill) {
    EACH (need, &skill->needs) {
        const struct skill_def *other = need->of;
        double rank = 0;
        if (!need->formula || !other->max_rank) continue;
        if (formula_is_literal(need->formula, &rank) && rank >= 1 && rank == floor(rank) &&
            rank <= (double)other->max_rank)
            continue;
        go_to(reader, skill);
        reader_error(reader, "needs", "the rank of '%s' must be a whole number from 1 to %lld",
                     other->is.id, (long long)other->max_rank);
    }
}

struct visit {
    enum { UNSEEN, OPEN, DONE } mark;
    uint32_t next;
};

typedef ARRAY(const struct skill_def *) skill_stack;

static void report_cycle(struct reader *reader, const skill_stack *open,
                         const struct skill_def *first) {
    struct buffer names = {0};
    bool is_in_cycle = false;
    EACH_POINTER (skill, open) {
        is_in_cycle |= skill == first;
        if (!is_in_cycle) continue;
        buffer_add_text(&names, skill->is.id);
        buffer_add_text(&names, " -> ");
    }
    go_to(reader, first);
    reader_error(reader, "needs", "a cycle, in which each needs the next: %s%s",
                 buffer_text(&names), first->is.id);
    buffer_free(&names);
}

static void find_cycles(struct reader *reader) {
    struct visit *visits = memory_new(reader->content->skills.count, sizeof *visits);
    skill_stack open = {0};
    EACH_POINTER (start, &reader->content->skills) {
        if (visits[start->is.index].mark == UNSEEN) array_push(&open, start);
        while (open.count) {
            const struct skill_def *skill = open.at[open.count - 1];
            struct visit *visit = &visits[skill->is.index];
            visit->mark = visit->next < skill->needs.count ? OPEN : DONE;
            if (visit->mark == DONE) {
                open.count--;
                continue;
            }
            const struct skill_def *needed = skill->needs.at[visit->next++].of;
            if (visits[needed->is.index].mark == OPEN) report_cycle(reader, &open, needed);
            if (visits[needed->is.index].mark == UNSEEN) array_push(&open, needed);
        }
    }
    array_free(&open);
    free(visits);
}

static void link_both_ways(struct reader *reader) {
    const struct content *content = reader->content;
    skill_stack *neighbors = memory_new(content->skills.count, sizeof *neighbors);
    EACH_POINTER (skill, &content->skills) {
        EACH_POINTER (link, &skill->links) {
            array_push(&neighbors[skill->is.index], link);
            array_push(&neighbors[link->is.index], skill);
        }
    }
    for (uint32_t i = 0; i < content->skills.count; i++) {
        struct skill_def *skill = (struct skill_def *)content->kinds[KIND_SKILL].at[i];
        skill->links.count = neighbors[i].count;
        skill->links.at = arena_copy(reader->arena, neighbors[i].at,
                                     neighbors[i].count * sizeof(const struct skill_def *));
        array_free(&neighbors[i]);
    }
    free(neighbors);
}

static void warn_of_islands(struct reader *reader) {
    bool *is_reached = memory_new(reader->content->skills.count, sizeof *is_reached);
    skill_stack reached = {0};
    EACH_POINTER (skill, &reader->content->skills) {
        is_reached[skill->is.index] = skill->start_for.count;
        if (skill->start_for.count) array_push(&reached, skill);
    }
    for (uint32_t i = 0; i < reached.count; i++) {
        const struct skill_def *skill = reached.at[i];
        EACH_POINTER (link, &skill->links) {
            if (!is_reached[link->is.index]) array_push(&reached, link);
            is_reached[link->is.index] = true;
        }
    }
    EACH_POINTER (skill, &reader->content->skills) {
        if (!skill->links.count || is_reached[skill->is.index]) continue;
        go_to(reader, skill);
        reader_warning(
            reader, NULL,
            "no links lead here from a skill with a 'start_for', so nobody can learn it");
    }
    array_free(&reached);
    free(is_reached);
}

void skills_link(struct reader *reader) {
    char *outer = memory_copy_text(buffer_text(&reader->path));
    EACH_POINTER (skill, &reader->content->skills) check_ranks_needed(reader, skill);
    find_cycles(reader);
    link_both_ways(reader);
    warn_of_islands(reader);
    reader_set_path(reader, outer);
    free(outer);
}

static void check_respec(struct reader *reader, void *value) {
    const struct respec_def *respec = value;
    const bool is_priced = respec->policy == RESPEC_PRICED;
    if (is_priced != reader_has(reader, "price") || is_priced != reader_has(reader, "currency"))
        reader_error(reader, NULL, "the policy 'priced', a 'price' and a 'currency' go together");
    check_at_least(reader, "price", respec->price, 0);
}

const struct shape respec_shape = {
    .size = sizeof(struct respec_def),
    .check = check_respec,
    .fields = FIELDS(
        {AT(respec_def, policy), FIELD_CHOICE, "A game that does not say has it `off`.",
         .required = true, .choices = CHOICES("off", "free", "priced"), .shown = true},
        {AT(respec_def, currency), FIELD_REF, "What it is paid in.", .kind = KIND_CURRENCY,
         .shown = true},
        {AT(respec_def, price), FIELD_FORMULA,
         "Rounded up. `amount` is the points that would come back.",
         .scope = SCOPE_CONDITION | USES_AMOUNT, .shown = true},
        {AT(respec_def, keeper), FIELD_REF, "Who must be near. With none, it is done anywhere.",
         .kind = KIND_ACTOR, .shown = true},
        {NAMED("requires", respec_def, requirement), FIELD_FORMULA, "Must hold.",
         .scope = SCOPE_CONDITION, .shown = true}),
};
