/* A node's standing among those that share a store. A thread with a connection of its own renews
 * the node's lease, strikes off the nodes whose leases have ended, claims zones and fetches
 * letters. All times but `good_until_ms` are on the database's clock.
 *
 * A node's epoch is new each time that it joins. Its leases on zones and accounts are good for as
 * long as its own row is there, and each of its commits holds that row. */
#pragma once

#include "db/store.h"

enum {
    NODES_MAX = 256,
    LETTERS_PER_ROLL_MAX = 1000,
    LETTER_POLL_MS = 500, /* so a lost NOTIFY costs no more than this */
};

/* What a node says of itself. */
struct node_card {
    const char *url, *version;
    const char *zones, *preferred; /* ids with commas between: its game's, and node.zones */
    uint64_t content_hash;
    int64_t players;
    bool is_draining;
};

struct node {
    uint64_t epoch;
    struct node_card card;
    int64_t schema; /* that its program was made for */
    int64_t lease_ms, left_ms, age_ms, accounts;
};

struct zone_lease {
    const char *zone;
    uint64_t epoch;
};

struct letter {
    uint64_t from;
    const char *kind, *body;
};

/* What one round found, at one moment. */
struct roll {
    struct arena arena;
    ARRAY(struct node) nodes; /* by epoch, this one among them */
    ARRAY(struct zone_lease) zones;
    /* Each comes in one roll only, and those of one sender in the order of sending. */
    ARRAY(struct letter) letters;
    bool may_have_left_letters; /* it has as many, or as much, as a roll takes */
    int64_t schema;             /* the database's */
    uint64_t last_commit;       /* this node's last that is reflected here */
    /* By steward_clock_ms, when the lease can end at the earliest: it counts from before the last
     * renewal was sent. */
    int64_t good_until_ms;
    bool is_struck_off; /* then the rest is empty, and no other roll follows */
};

/* Monotonic, and it counts a suspended machine's time. */
int64_t steward_clock_ms(void);

/* For a store that has an epoch. `wake` is called on the steward's thread when a roll is ready. A
 * round is made at once, on a NOTIFY, after steward_declare or steward_claim, and at least each
 * LETTER_POLL_MS and each fifth of the lease. One that fails gives no roll, and is tried again. */
struct steward *steward_start(struct store *store, const struct node_card *card,
                              void (*wake)(void *context), void *context);
/* Never waits long, whatever the database does. The store's `close` gives up the lease. */
void steward_stop(struct steward *steward);

/* Copies the card. Unless only `players` differs, the other nodes are woken. */
void steward_declare(struct steward *steward, const struct node_card *card);
/* The next round takes the zone if nobody has it, and then wakes the other nodes. */
void steward_claim(struct steward *steward, const char *zone);
/* The oldest that has not been taken, or NULL; no system call is made if there is none. */
struct roll *steward_take(struct steward *steward);
void roll_free(struct roll *roll);
