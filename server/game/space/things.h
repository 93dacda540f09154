/* What is in a zone and is not an actor. Clients are sent a thing whole, and again whenever its
 * version has risen. */
#pragma once

#include "game/logic/runtime.h"

enum { THINGS_MAX = 250000, LINEAGE_MAX = 64 };

enum thing_kind { THING_PROJECTILE, THING_VOLUME, THING_DROP, THING_KIND_COUNT };

/* Each kind's struct starts with this. */
struct thing {
    uint64_t id;
    enum thing_kind kind;
    enum visibility visible;
    struct zone *zone;
    actor_id owner;
    uint32_t version;
    struct grid_spot spot;
    struct point listed; /* where the index has it */
    struct point at;     /* as of its last sweep */
    double extent;       /* how far from there it reaches before the next */
};

/* What a thing keeps of the act that made it. */
struct cause {
    const struct ability_def *ability;
    double rank, amount;
    struct chain *chain;
    uint32_t lineage;
};

/* False, with a warning, if the act may make no more things. `count` is how many its holder has. */
bool things_have_room(const struct act *act, const struct definition *def, uint32_t count,
                      uint32_t most);
/* Release its chain afterwards. */
struct cause cause_of(const struct act *act, double amount);
/* For a thing's own actions. The owner has every role but the target's. */
struct act act_of_thing(struct world *world, struct actor *owner, const struct cause *cause,
                        const struct definition *def);

void thing_add(struct world *world, struct thing *thing, enum thing_kind kind,
               const struct actor *owner, struct point at, double extent);
void thing_move(struct thing *thing, struct point at);
void thing_touch(struct world *world, struct thing *thing);
void thing_remove(struct world *world, struct thing *thing);
/* Replaces `found` with all that reach within `radius` of the point, and perhaps others. */
void things_search(const struct zone *zone, struct point centre, double radius,
                   struct grid_spots *found);
/* NULL if it has left the thing's zone. */
struct actor *thing_owner(const struct world *world, const struct thing *thing);
/* Whether its `visible` lets that player know of it. What a hidden actor owns is hidden too. */
bool thing_is_for(struct world *world, const struct thing *thing, const struct actor *player);
void things_free(struct world *world);
