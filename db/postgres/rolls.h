/* The statements of a steward's round. */
#pragma once

#include "db/postgres/arrays.h"
#include "db/steward.h"

struct renewal {
    bool is_struck_off, is_any_expired;
};

/* Renews the lease and writes the card. With `wakes`, the other nodes are told. */
bool rolls_renew(struct link *link, uint64_t epoch, const struct node_card *card, bool wakes,
                 struct renewal *renewal, struct error *error);
/* Takes those that nobody has. */
bool rolls_claim_zones(struct link *link, uint64_t epoch, struct sql_array *zones,
                       struct error *error);

/* Letters that were read and are still in the outbox. They are deleted apart from their reading, so
 * that a lost answer loses none. */
struct read_letters {
    ARRAY(int64_t) entries;
    bool are_more_waiting;
};

bool rolls_delete_letters(struct link *link, uint64_t epoch, struct read_letters *read,
                          struct error *error);
/* All but `good_until_ms`, or NULL. `read` must be empty. */
struct roll *rolls_read(struct link *link, uint64_t epoch, struct read_letters *read,
                        struct error *error);
