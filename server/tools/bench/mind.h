/* What a bot does with a turn. It knows no game by name: it goes by the catalogue and what it sees.
 */
#pragma once

#include "base/random.h"
#include "tools/bench/sight.h"

enum pursuit { PURSUIT_MOVE, PURSUIT_CAST, PURSUIT_EQUIP, PURSUIT_QUEST, PURSUIT_COUNT };

extern const char *const pursuit_names[PURSUIT_COUNT];

/* How often each is chosen, beside the others. At least one is above 0. */
struct mix {
    uint64_t weights[PURSUIT_COUNT];
};

enum deed_kind {
    DEED_MOVE,
    DEED_REPORT,
    DEED_CAST,
    DEED_EQUIP,
    DEED_UNEQUIP,
    DEED_TALK,
    DEED_ACCEPT,
    DEED_TURN_IN,
    DEED_ABANDON,
    DEED_PING,
    DEED_COUNT
};

extern const char *const deed_ops[DEED_COUNT];

struct deed {
    enum deed_kind kind;
    const char *subject; /* the id of an item, a slot or a quest; the lore owns it */
};

struct mind {
    struct sight sight;
    struct random random;
    struct point home; /* where it came into its zone, and stays near */
    const json_t *zone;
    /* What it is walking towards someone for, and when it gives up. */
    enum pursuit errand;
    double errand_ends;
};

/* Writes a request's fields, but for `id` and `op`, into the open object. */
struct deed mind_choose(struct mind *mind, const struct lore *lore, const struct mix *mix,
                        double now, struct buffer *out);

/* Whether a deed that the server has accepted shows in the state or in its result. */
bool mind_sees_done(const struct mind *mind, struct deed deed, struct span result);
