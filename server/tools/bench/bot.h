/* One player of a run: it logs in, takes its turns, and checks all that it is sent. */
#pragma once

#include "base/array.h"
#include "tools/bench/links.h"
#include "tools/bench/other_nodes.h"
#include "tools/bench/tally.h"

/* What the user asked for. */
struct plan {
    uint32_t bots;
    double seconds, rate, patience_seconds;
    struct mix mix;
    uint64_t seed;
    const char *build;   /* NULL, or what to say in `hello` */
    const char *ca_file; /* NULL for the system's certificates */
};

enum { SECRET_BYTES = 16 };

/* What the bots of a run share. */
struct swarm {
    struct links links; /* first, so that they lead here */
    const struct plan *plan;
    const struct lore *lore;
    struct tally *tally;
    char secret[2 * SECRET_BYTES + 1], nickname[8]; /* for their devices and their names */
    struct other_nodes other_nodes;
    ARRAY(struct bot *) redirected; /* closed, and yet to connect to their `node` */
    uint32_t entered;
    uint64_t awaited;
    struct error *error; /* why a bot could not enter, which ends the run */
    bool has_failed;
    struct buffer request;
    struct arena scratch;
};

struct pending {
    struct deed deed;
    double due;
};

struct bot {
    struct link link; /* first, so that a link leads here */
    uint32_t index;
    enum { BOT_CONNECTING, BOT_GREETING, BOT_LOGGING_IN, BOT_CREATING, BOT_ENTERING, BOT_IN } stage;
    double stage_began;
    bool has_entered;
    const struct target *node; /* where it was last sent */
    uint32_t redirects;        /* since it last entered */
    uint64_t seq, asked, answered;
    ARRAY(struct pending) pending; /* oldest first */
    struct mind mind;
};

/* The listeners for a swarm's links. */
void bot_on_open(struct links *links, struct link *link);
void bot_on_message(struct links *links, struct link *link, struct span message);
void bot_on_loss(struct links *links, struct link *link, const char *cause);

void bot_start(struct swarm *swarm, struct bot *bot, uint32_t index);
/* After each links_poll. */
void bots_follow_redirects(struct swarm *swarm);
/* Sends one request, unless it has been lost or is between nodes. Its wait counts from `due`. */
void bot_take_turn(struct swarm *swarm, struct bot *bot, double due);
/* It gives up if it has waited too long. */
void bot_check_patience(struct swarm *swarm, struct bot *bot, double now);
/* Also for a zeroed one. */
void bot_free(struct bot *bot);
