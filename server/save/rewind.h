/* Works out what a character is to be when it goes back to an earlier save.
 *
 * Its own play is undone, but what changed hands stays where it went: of each thing it holds what
 * it held then, plus what it has received since, less what it has passed on. So whichever saves it
 * goes back to, and however often, nothing is in two places. Things that stack are counted by their
 * definition, which follows them through splits and merges, and the others by their id. */
#pragma once

#include "content/content.h"
#include "db/past.h"

/* One currency, or all the items of one definition. */
struct holding {
    const char *def;
    bool is_currency;
    int64_t saved, held, kept; /* in the save; now; afterwards */
    int64_t transferred;       /* received since, less passed on */
    int64_t shortfall;         /* passed on, beyond what it saved and received */
    int64_t lost;              /* received, but since ended; the ledger cannot make them again */
    ARRAY(int64_t) returned, removed; /* the ids of those that do not stack */
};

struct rewind {
    struct records rows; /* for character_replace */
    ARRAY(struct holding) holdings;
};

/* `now` has the character's rows today, or none if it was deleted. Its name is the one given. With
 * no `transfers`, its items and currency stay as they are now. The plan points into all of them. */
struct rewind rewind_plan(const struct content *content, const struct past *past,
                          const struct records *now, const struct transfers *transfers,
                          const char *name, const char *folded_name);
void rewind_free(struct rewind *rewind);
