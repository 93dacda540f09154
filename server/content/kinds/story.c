/* Quests and dialogue. */
#include "content/kinds/shapes.h"
#include "content/path.h"

const char *const repetition_names[] = {"never", "always", "daily", "weekly", NULL};

static void check_objective(struct reader *reader, void *value) {
    static const char *const keys[] = {"kill", "collect", "talk", "use", "reach", "signal"};
    const struct objective_def *objective = value;
    int kinds = reader_has(reader, "zone") && !reader_has(reader, "reach");
    for (size_t i = 0; i < COUNT_OF(keys); i++) kinds += reader_has(reader, keys[i]);
    if (kinds != 1)
        reader_error(reader, NULL,
                     "an objective needs exactly one of 'kill', 'collect', 'talk', 'use', "
                     "'signal', and 'reach' or 'zone'");
    /* Logging in counts as arriving, so a count would measure nothing. */
    if ((objective->reach || objective->zone) && objective->count > 1)
        reader_error(reader, "count",
                     "a place is reached once; to count visits, send a 'signal' from 'on_enter'");
    struct error error;
    if (objective->reach && objective->zone)
        destination_check(reader,
                          &(struct destination){objective->zone, .region = objective->reach});
    else if (objective->reach) regions_resolve(reader, objective->reach, &error);
}

static const struct shape objective_shape = {
    .title = "objective",
    .size = sizeof(struct objective_def),
    .check = check_objective,
    .fields = FIELDS(
        {AT(objective_def, kill), FIELD_REF, "Kill this actor.", .kind = KIND_ACTOR, .shown = true},
        {AT(objective_def, collect), FIELD_REF,
         "Have this item in the bag. It is taken when the quest is done.", .kind = KIND_ITEM,
         .shown = true},
        {AT(objective_def, talk), FIELD_REF, "Talk to this actor.", .kind = KIND_ACTOR,
         .shown = true},
        {AT(objective_def, use), FIELD_REF, "Use this actor.", .kind = KIND_ACTOR, .shown = true},
        {AT(objective_def, reach), FIELD_WORD, "Be in this region.", .shown = true},
        {AT(objective_def, zone), FIELD_REF, "Be in this zone; with `reach`, in its region.",
         .kind = KIND_ZONE, .shown = true},
        {AT(objective_def, signal), FIELD_WORD,
         "Get this `signal`, which counts for its amount, or 1."},
        {AT(objective_def, count), FIELD_WHOLE, "How many, or how often.", .fallback = "1",
         .min = 1, .shown = true},
        {AT(objective_def, stage), FIELD_WHOLE,
         "It counts only once those of all earlier stages are met.", .fallback = "1", .min = 1,
         .max = 1000, .shown = true},
        {AT(objective_def, description), FIELD_TEXT, "Text for the quest log.", .shown = true}),
};

static void check_quest(struct reader *reader, void *value) {
    struct quest_def *quest = value;
    if (!quest->is.name) quest->is.name = quest->title;
    if (quest->objectives.count > OBJECTIVES_MAX) {
        reader_error(reader, "objectives", "a quest has at most %d objectives", OBJECTIVES_MAX);
        return;
    }
    EACH (objective, &quest->objectives) {
        quest->has_stages |= objective->stage > 1;
        for (const struct objective_def *earlier = quest->objectives.at; earlier < objective;
             earlier++) {
            if (objective->collect && objective->collect == earlier->collect)
                reader_error(reader, "objectives",
                             "'%s' and '%s' would count the same items; make them one", earlier->id,
                             objective->id);
        }
    }
}

const struct shape quest_shape = {
    .size = sizeof(struct quest_def),
    .check = check_quest,
    .fields = FIELDS({AT(quest_def, title), FIELD_TEXT, "What players see it called."},
                     {AT(quest_def, giver), FIELD_REF,
                      "Who must be near to accept it. With none, it is accepted anywhere.",
                      .kind = KIND_ACTOR, .shown = true},
                     {AT(quest_def, turn_in), FIELD_REF,
                      "Who must be near to turn it in. With none, it completes by itself.",
                      .kind = KIND_ACTOR, .shown = true},
                     {NAMED("requires", quest_def, requirement), FIELD_FORMULA,
                      "Must hold to accept it.", .scope = SCOPE_CONDITION, .shown = true},
                     {AT(quest_def, repeat), FIELD_CHOICE,
                      "When it can be accepted again, once it is done.",
                      .choices = repetition_names, .fallback = "\"never\"", .shown = true},
                     {AT(quest_def, objectives), FIELD_MAP,
                      "What is to be done. Progress is saved by these ids.",
                      .shape = &objective_shape, .shown = true},
                     {AT(quest_def, on_accept), FIELD_ACTIONS,
                      "Runs each time that it is accepted, which may be again after abandoning it.",
                      .scope = SCOPE_ACTION},
                     {AT(quest_def, rewards), FIELD_ACTIONS, "Runs once, when it is done.",
                      .scope = SCOPE_ACTION | FORBIDS_WAIT}),
};

static const struct shape branch_shape = {
    .title = "fork",
    .size = sizeof(struct passage_def),
    .fields =
        FIELDS({AT(passage_def, when), FIELD_FORMULA, "With none, it always holds."},
               {AT(passage_def, to), FIELD_WORD, "The node to go to instead.", .required = true}),
};

static void check_choice(struct reader *reader, void *value) {
    const struct passage_def *choice = value;
    if (choice->turn_in && choice->actions.checked)
        reader_error(reader, "actions",
                     "a choice that turns a quest in cannot also give, take or teleport; put that "
                     "in the quest's rewards");
}

static const struct shape choice_shape = {
    .title = "choice",
    .size = sizeof(struct passage_def),
    .check = check_choice,
    .fields = FIELDS(
        {AT(passage_def, text), FIELD_TEXT, "What the player says.", .required = true,
         .shown = true},
        {AT(passage_def, key), FIELD_TEXT,
         "For translation. By default, the node's key, a dot and the choice's id.", .shown = true},
        {AT(passage_def, when), FIELD_FORMULA, "It is offered only if this holds.",
         .scope = SCOPE_CONDITION},
        {AT(passage_def, accept), FIELD_REF,
         "It accepts this quest, and is offered only if that can be.", .kind = KIND_QUEST},
        {AT(passage_def, turn_in), FIELD_REF,
         "It turns this quest in, and is offered only if that is ready.", .kind = KIND_QUEST},
        {AT(passage_def, actions), FIELD_ACTIONS, "What it does, whole or not at all.",
         .adds = FORBIDS_WAIT},
        {AT(passage_def, to), FIELD_WORD, "The next node. With none, the dialogue ends."}),
};

static void check_node(struct reader *reader, void *value) {
    const struct node_def *node = value;
    if (node->choices.count > CHOICES_MAX)
        reader_error(reader, "choices", "a node has at most %d choices", CHOICES_MAX);
    const bool always_branches =
        node->branches.count && !node->branches.at[node->branches.count - 1].when;
    if (!reader_has(reader, "text") && !always_branches)
        reader_error(reader, NULL, "a node needs a 'text', or a last branch with no 'when'");
}

static const struct shape node_shape = {
    .title = "node",
    .size = sizeof(struct node_def),
    .scope = SCOPE_ACTION,
    .check = check_node,
    .fields = FIELDS(
        {AT(node_def, branches), FIELD_LIST, "The first that holds is taken in place of this node.",
         .shape = &branch_shape},
        {AT(node_def, text), FIELD_TEXT, "What is said.", .shown = true},
        {AT(node_def, key), FIELD_TEXT, "For translation. By default, `dialogues.DIALOGUE.NODE`.",
         .shown = true},
        {AT(node_def, actions), FIELD_ACTIONS,
         "Runs each time that it is reached, before its choices are worked out.",
         .adds = FORBIDS_WAIT},
        {AT(node_def, shop), FIELD_REF, "Tells the client to open this shop.", .kind = KIND_SHOP},
        {AT(node_def, choices), FIELD_MAP, "What the player may answer.", .shape = &choice_shape,
         .shown = true}),
};

static const struct node_def *find_node(struct reader *reader, const struct dialogue_def *dialogue,
                                        const char *key, const char *id) {
    struct nearest nearest = {.wanted = id};
    EACH (node, &dialogue->nodes) {
        if (text_equal(node->id, id)) return node;
    }
    EACH (node, &dialogue->nodes) nearest_offer(&nearest, node->id);
    reader_error(reader, key, "this dialogue has no node '%s'%s", id, nearest_hint(&nearest));
    return NULL;
}

static const char *key_under(struct reader *reader, const char *key, const char *above,
                             const char *id) {
    char *made = memory_format("%s.%s", above, id);
    if (!key) key = arena_copy_text(reader->arena, made);
    free(made);
    return key;
}

static void link_node(struct reader *reader, const struct dialogue_def *dialogue,
                      struct node_def *node) {
    const size_t outer = path_add_key(&reader->path, "nodes");
    path_add_key(&reader->path, node->id);
    node->key = key_under(reader, node->key, key_under(reader, NULL, "dialogues", dialogue->is.id),
                          node->id);
    EACH (branch, &node->branches) {
        const size_t mark = path_add_key(&reader->path, "branches");
        path_add_index(&reader->path, (size_t)(branch - node->branches.at));
        if (branch->to) branch->node = find_node(reader, dialogue, "to", branch->to);
        reader->path.length = mark;
    }
    EACH (choice, &node->choices) {
        const size_t mark = path_add_key(&reader->path, "choices");
        path_add_key(&reader->path, choice->id);
        choice->key = key_under(reader, choice->key, node->key, choice->id);
        if (choice->to) choice->node = find_node(reader, dialogue, "to", choice->to);
        reader->path.length = mark;
    }
    reader->path.length = outer;
}

enum mark { UNSEEN, OPEN, CLEAR };

/* Nothing changes between two branches, so any way back to a node could be taken for ever. */
static const struct node_def *find_loop(const struct dialogue_def *dialogue,
                                        const struct node_def *node, enum mark *marks) {
    enum mark *mark = &marks[node - dialogue->nodes.at];
    if (*mark != UNSEEN) return *mark == OPEN ? node : NULL;
    *mark = OPEN;
    EACH (branch, &node->branches) {
        const struct node_def *looped =
            branch->node ? find_loop(dialogue, branch->node, marks) : NULL;
        if (looped) return looped;
    }
    *mark = CLEAR;
    return NULL;
}

static void check_dialogue(struct reader *reader, void *value) {
    enum { NODES_MAX = 2000 };
    struct dialogue_def *dialogue = value;
    if (dialogue->nodes.at && (!dialogue->nodes.count || dialogue->nodes.count > NODES_MAX))
        reader_error(reader, "nodes", "a dialogue has 1 to %d nodes", NODES_MAX);
    if (!dialogue->nodes.count || dialogue->nodes.count > NODES_MAX) return;
    dialogue->first = dialogue->start ? find_node(reader, dialogue, "start", dialogue->start)
                                      : dialogue->nodes.at;
    EACH (node, &dialogue->nodes) link_node(reader, dialogue, node);
    enum mark *marks = memory_new(dialogue->nodes.count, sizeof *marks);
    const struct node_def *looped = NULL;
    EACH (node, &dialogue->nodes) looped = looped ? looped : find_loop(dialogue, node, marks);
    if (looped)
        reader_error(reader, "nodes", "a loop: the branches of '%s' lead back to it", looped->id);
    free(marks);
}

const struct shape dialogue_shape = {
    .size = sizeof(struct dialogue_def),
    .check = check_dialogue,
    .fields = FIELDS({AT(dialogue_def, start), FIELD_WORD,
                      "The first node. By default, the first that is written."},
                     {AT(dialogue_def, nodes), FIELD_MAP, "What can be said.", .required = true,
                      .shape = &node_shape, .shown = true}),
};
