/* Turns the tallies of a simulation into tables, plots and notes. */
#pragma once

#include "tools/balance/sweep.h"
#include "tools/sim/fight.h"

struct result {
    const char *build, *against;
    const char *version; /* "before", "after", or NULL if there is only one */
    double swept;
    struct tally tally;
};

/* Each "after" follows its "before". */
struct results {
    ARRAY(struct result) list;
    const struct sweep *sweep;
    bool has_builds, has_foes; /* more than one */
};

/* Sorts the tallies. */
void results_tabulate(struct results *results, struct report *report);
/* In plots.c. Call it second. */
void results_plot(const struct results *results, struct buffer *out);

/* Both return a text to free. The first says what sets a result apart, but for its swept value. */
char *result_label(const struct results *results, const struct result *result);
char *deed_label(const struct deed *deed);
