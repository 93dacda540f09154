/* A character as it was, and what it has passed to and from others since. These block, use a
 * connection of their own, and hold up no commit for long. */
#pragma once

#include <stdatomic.h>

#include "db/reader.h"

enum { TRANSFERS_MAX = 200000 };

/* A moment in a database's history: its last ledger entry, and that entry's time, which tells it
 * from the same number in another history. The time is 0 if the entry had been folded. */
struct ledger_mark {
    int64_t entry, wall_ms;
};

/* `rows` are the character's own row, and then its items, wallets, quests and variables. */
struct past {
    struct records rows;
    struct ledger_mark mark;
};

static inline const struct character_record *past_character(const struct past *past) {
    return past->rows.list.at[0].fields;
}

/* From a backup, or from the database that is being served. A not_found if it has no such
 * character. */
bool past_read(const char *location, uint64_t character, struct past *past, struct error *error);

struct transfers {
    struct ledger_mark through; /* how far they have been read */
    bool are_unwanted;          /* only the mark is to be checked */
    /* Ledger rows, each with a sum of changes in which an item or a currency changed hands. */
    struct records sums;
    ARRAY(int64_t) elsewhere; /* the past's items that another holder has now, by id */
    atomic_bool is_cancelled; /* any thread may set it */
};

/* Start with `through` at the past's mark; each call adds what has been committed since the last.
 * A wrong_state if the mark is from another history, or wanted entries have been folded. */
bool transfers_read(const char *location, const struct past *past, struct transfers *transfers,
                    struct error *error);
void transfers_free(struct transfers *transfers);
