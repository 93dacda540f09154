/* Runs, and what outlasts them. */
#include "content/kinds/shapes.h"

enum { SCOPE_REWARD = SCOPE_ACTION | FORBIDS_WAIT };

static void check_honor(struct reader *reader, void *value) {
    const struct formula *when = ((const struct honor_def *)value)->when;
    if (!when) return;
    reader->load->content->awaits_honors = true;
    EACH (read, &when->reads) {
        EACH_POINTER (pool, &reader->content->pools) {
            if (read->value == value_of_pool(reader->content, pool))
                reader_error(reader, "when",
                             "cannot watch the pool '%s'; use the action 'unlock' in a hook",
                             pool->is.id);
        }
    }
}

const struct shape honor_shape = {
    .size = sizeof(struct honor_def),
    .check = check_honor,
    .fields = FIELDS(
        {AT(honor_def, when), FIELD_FORMULA,
         "It is earned once this holds for a character. With none, only by the action `unlock`.",
         .scope = SCOPE_STAT},
        {AT(honor_def, rewards), FIELD_ACTIONS, "Runs for the character that earns it.",
         .scope = SCOPE_REWARD}),
};

static void check_stage(struct reader *reader, void *value) {
    EACH_POINTER (battle, &((const struct run_stage *)value)->battles) {
        if (battle->duel)
            reader_error(reader, "battles", "'%s' is a 'duel', which needs two players",
                         battle->is.id);
    }
}

static const struct shape stage_shape = {
    .title = "run stage",
    .size = sizeof(struct run_stage),
    .check = check_stage,
    .fields = FIELDS(
        {AT(run_stage, name), FIELD_TEXT, "What players see it called.", .shown = true},
        {AT(run_stage, battles), FIELD_REFS,
         "One of these must be won. Which is settled when the run starts. With none, `run.next` "
         "clears the stage at once.",
         .kind = KIND_BATTLE},
        {NAMED("requires", run_stage, requirement), FIELD_FORMULA, "Must hold for `run.next`.",
         .scope = SCOPE_CONDITION},
        {AT(run_stage, rewards), FIELD_ACTIONS, "Runs when it is cleared.", .scope = SCOPE_REWARD}),
};

const struct shape run_shape = {
    .size = sizeof(struct run_def),
    .fields =
        FIELDS({NAMED("requires", run_def, requirement), FIELD_FORMULA, "Must hold to start it.",
                .scope = SCOPE_CONDITION, .shown = true},
               {AT(run_def, stages), FIELD_MAP,
                "In order. Clearing the last wins the run, and losing a battle loses it. With "
                "none, it lasts until `end_run`.",
                .shape = &stage_shape, .shown = true},
               {AT(run_def, on_start), FIELD_ACTIONS,
                "Runs when it starts. A `take` among them is its price.", .scope = SCOPE_REWARD},
               {AT(run_def, on_win), FIELD_ACTIONS, "Runs if it is won, before its state ends.",
                .scope = SCOPE_REWARD},
               {AT(run_def, on_lose), FIELD_ACTIONS, "The same, if it is lost or abandoned.",
                .scope = SCOPE_REWARD}),
};
