/* The lines of a scenario, one at a time. */
#pragma once

#include "tools/scenario/stage.h"

struct run {
    struct stage stage;
    uint32_t checks;
    /* The last `do`: its result, or its error until a `refused` takes that up. */
    json_t *result, *refusal;
    /* Why a step failed: an error in the step, or else what was found in place of what it expected.
     */
    struct error error;
    struct buffer actual;
};

/* One line, being read from the left. */
struct step {
    struct run *run;
    char *rest;
    const char *who; /* as in `do Ann: ...`; NULL if nobody is named */
};

/* `line` has no comment, and may be changed. */
bool step_run(struct run *run, char *line);
void run_free(struct run *run);

/* In words.c: reading a step. Each failure is left in the run's error. */

/* "" at the end of the line. */
char *step_take_word(struct step *step);
bool step_accept(struct step *step, const char *word);
bool step_check_ended(struct step *step);
/* JSON, @NAME for an actor's id, or a bare word as text. */
json_t *step_read_value(struct step *step, const char *text);
/* The rest of the line, as key=value pairs. */
json_t *step_take_pairs(struct step *step);
/* The one that the step names, or else the first; if there is none yet, one is made. */
struct player *step_player(struct step *step);
/* The same, but a spawn will do too. */
struct actor *step_actor(struct step *step, const char *name);
void line_cut_comment(char *line);

/* In expect.c. */
bool step_expect(struct step *step);
bool step_refused(struct step *step);
