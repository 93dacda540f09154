/* A build, checked against one game, and the character that it makes. */
#pragma once

#include "game/commands.h"
#include "protocol/request.h"
#include "tools/balance/build.h"
#include "tools/balance/ring.h"

/* An ability, and when to use it. */
struct habit {
    const struct ability_def *ability;
    struct snippet *when; /* NULL for always */
    bool once, when_hurt;
};

struct habits {
    struct habit *at;
    uint32_t count, capacity;
};

/* In the order in which they are done. */
enum chore_kind { CHORE_POINTS, CHORE_GEAR, CHORE_GIVEN, CHORE_DO, CHORE_WAIT };

struct chore {
    enum chore_kind kind;
    const char *origin;
    struct snippet *actions;
    const struct item_def *item;
    const struct stat_def *stat;
    double amount; /* points, a share of them, or seconds */
    bool is_share;
    const struct command_spec *command;
    struct request request;
};

/* Running it counts holds on its snippets, so each thread needs its own. */
struct hero {
    const struct content *content;
    const struct actor_def *class;
    int64_t level; /* 0 for its class's */
    bool is_bare;
    ARRAY(struct chore *) chores;
    ARRAY(struct bonus *) bonuses;
    struct habits habits;
};

/* Free the hero whether or not this succeeds. */
bool hero_read(struct hero *hero, const struct content *content, const struct build *build,
               struct error *error);
bool hero_add_bonus(struct hero *hero, const char *stat, double amount, struct error *error);
void hero_free(struct hero *hero);

/* In hero_make.c. It gains its levels, spends its points and dresses as a player would. NULL if the
 * rules refuse any of that. The hero outlives the world. */
struct actor *hero_make(const struct hero *hero, struct world *world, struct error *error);
