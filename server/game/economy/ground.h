/* Items and currency on the ground. Nobody holds them, so they are not saved and not in the
 * ledger's sums, and a restart discards them. */
#pragma once

#include "game/commands.h"
#include "game/space/things.h"

enum { DROPS_PER_ACTOR_MAX = 1000 };

struct drop {
    struct thing thing; /* its `visible` also says who may take it */
    struct item item;   /* with no definition for a currency */
    const struct currency_def *currency;
    struct ledger_cause cause;
    struct alarm end;
};

extern const struct command_spec item_drop_command, item_pick_up_command;

bool ground_has_room(const struct world *world, const struct actor *owner);
/* `drop` has its item, currency and cause; the rest is filled in. It takes over the item's roll. */
void ground_put(struct world *world, struct actor *owner, struct drop drop, enum visibility takers,
                struct point at);
/* NULL unless it lies in the actor's zone, and the actor may take it. */
struct drop *ground_find(struct world *world, const struct actor *actor, uint64_t id);
/* For a reload: one that keeps its id, and the rest of its `thing`. It takes over the item's roll.
 */
void ground_put_back(struct world *world, const struct drop *drop, int64_t ends_ms);
void ground_clear(struct world *world, const struct zone *zone);
void drop_free(struct drop *drop);
void ground_on_end(struct world *world, uint64_t key);
