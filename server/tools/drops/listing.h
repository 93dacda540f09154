/* Turns odds into tables and plots. */
#pragma once

#include "tools/balance/plot.h"
#include "tools/balance/report.h"
#include "tools/drops/odds.h"

struct listing {
    struct report report;
    struct plot goods, rarities;
    const char *swept; /* the name of what is swept; "" if nothing is */
};

void listing_open(struct listing *listing, const char *swept);
/* It sorts the outcomes, after which the odds can only be freed. */
void listing_add(struct listing *listing, struct odds *odds, double swept);
/* Puts the plots into the report. */
void listing_finish(struct listing *listing);
