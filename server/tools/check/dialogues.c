/* Dialogue nodes to which no branch or choice leads. */
#include "content/path.h"
#include "tools/check/design.h"

static bool is_always(const struct formula *when, bool truth) {
    double value = 1;
    return (!when || formula_is_literal(when, &value)) && (value != 0) == truth;
}

/* No deeper than a dialogue has nodes. */
static void visit(const struct dialogue_def *dialogue, const struct node_def *node, bool *reached) {
    if (!node || reached[node - dialogue->nodes.at]) return;
    reached[node - dialogue->nodes.at] = true;
    EACH (branch, &node->branches) {
        if (!is_always(branch->when, false)) visit(dialogue, branch->node, reached);
        if (is_always(branch->when, true)) return;
    }
    EACH (choice, &node->choices) {
        if (!is_always(choice->when, false)) visit(dialogue, choice->node, reached);
    }
}

/* An inherited node is judged where it is written: a child may well pass it by. */
static bool is_own(const struct reader *reader, const struct dialogue_def *dialogue,
                   const struct node_def *node) {
    const json_t *written = reader->load->drafts[KIND_DIALOGUE].at[dialogue->is.index].written;
    return json_object_get(json_object_get(written, "nodes"), node->id) != NULL;
}

void design_check_dialogues(struct reader *reader) {
    EACH_POINTER (dialogue, &reader->content->dialogues) {
        if (design_is_extended(reader, &dialogue->is)) continue;
        bool *reached = memory_new(dialogue->nodes.count, sizeof *reached);
        visit(dialogue, dialogue->first, reached);
        design_go_to(reader, &dialogue->is);
        path_add_key(&reader->path, "nodes");
        EACH (node, &dialogue->nodes) {
            if (!reached[node - dialogue->nodes.at] && is_own(reader, dialogue, node))
                reader_warning(reader, node->id,
                               "the node '%s' cannot be reached: no choice or branch leads to it "
                               "from '%s'",
                               node->id, dialogue->first->id);
        }
        free(reached);
    }
}
