/* One load of the game's folder, and the report on it. */
#pragma once

#include "content/catalog.h"
#include "content/comparison.h"
#include "db/census.h"

/* Of each list in a report. The counts go on. */
enum { RELOAD_LISTED_MAX = 200 };

/* Set the first three, and zero the rest. */
struct reload_job {
    const char *folder;
    const struct content *live;
    const char *database; /* for a dry run, which counts what its saves hold; otherwise NULL */

    struct content *content; /* NULL if it has errors */
    struct problems problems;
    struct catalog catalog;
    struct differences differences;
    struct census census;
    bool has_failed; /* but not for the content's errors */
    struct error failure;
};

/* It blocks, and touches nothing that the loop changes. */
void reload_job_run(struct reload_job *job);
/* The members of an answer, while both games are there. */
void reload_job_write_result(struct buffer *out, const struct reload_job *job);
void reload_job_write_errors(struct buffer *out, const struct reload_job *job, struct error *error);
/* A short line for the log. */
void reload_job_summarize(struct buffer *out, const struct reload_job *job);
void reload_job_free(struct reload_job *job);
