/* What the game reports of its state: which field of which actor was touched, never the value. */
#pragma once

#include "game/actor.h"

enum change_kind {
    CHANGE_IDENTITY,
    CHANGE_ZONE,
    CHANGE_LEVEL,
    CHANGE_POS,
    CHANGE_FACING,
    CHANGE_MOTION,
    CHANGE_DEAD,
    CHANGE_DOWNED,
    CHANGE_CASTING,
    CHANGE_CHANNELLING,
    CHANGE_RECOVERY,
    CHANGE_ATTACKING,
    CHANGE_MASTER,
    CHANGE_ELITE,
    CHANGE_CLOCK,
    CHANGE_SKILL_POINTS,
    CHANGE_SYNERGIES,
    CHANGE_XP,
    CHANGE_XP_TO_NEXT,
    CHANGE_ATTRIBUTE_POINTS,
    /* From here on, the key is the index of a definition, but for the two that say otherwise. */
    CHANGE_STAT,
    CHANGE_POOL,
    CHANGE_EFFECT, /* its serial */
    CHANGE_TAG,
    CHANGE_EQUIPMENT,
    CHANGE_STATE,
    CHANGE_VARIABLE,
    CHANGE_ABILITY,
    CHANGE_RANK,
    CHANGE_COOLDOWN,
    CHANGE_CHARGES,
    CHANGE_SHARED_COOLDOWN,
    CHANGE_SKILL,
    CHANGE_ITEM, /* its id */
    CHANGE_CURRENCY,
    CHANGE_QUEST,
    CHANGE_SHARED_VARIABLE,
    CHANGE_ASPECT,
    CHANGE_UNLOCK,
    CHANGE_ACHIEVEMENT,
    /* These have no key. */
    CHANGE_ROSTER,
    CHANGE_RUN,
    CHANGE_BATTLE,
    CHANGE_CHALLENGES,
    CHANGE_DOORS,
    CHANGE_DIALOGUE,
    CHANGE_BLOCKED,
    CHANGE_PARTY,
    CHANGE_INVITATIONS,
    CHANGE_TRADE,
    CHANGE_TRADE_ASKERS,
    /* These are not in a client's copy. */
    CHANGE_LEFT,    /* the actor is no longer in the world */
    CHANGE_DURABLE, /* its account must wait for the next commit */
    CHANGE_UNSEEN,  /* something that is saved in time */
    CHANGE_KIND_COUNT
};

/* Which members of an item, an effect or a quest were touched. */
enum {
    PARTS_ITEM_COUNT = 1U << 1U,
    PARTS_ITEM_PLACE = 1U << 2U,
    PARTS_ITEM_CELL = 1U << 3U,
    PARTS_ITEM_SLOT = 1U << 4U,
    PARTS_ITEM_BOUND = 1U << 5U,
    PARTS_ITEM_RETURNED = 1U << 6U, /* it is new, but a client may still have it from before */
    PARTS_EFFECT_STACKS = 1U << 1U,
    PARTS_EFFECT_ENDS = 1U << 2U,
    PARTS_EFFECT_ABSORB = 1U << 3U,
    PARTS_QUEST_STATUS = 1U << 1U,
    PARTS_NEW = 1U, /* it did not exist before, so every member counts as touched */
};
#define PARTS_OBJECTIVE(index) (4U << (index))

struct change {
    actor_id actor;
    uint64_t key;
    uint32_t parts;
    uint8_t kind;    /* enum change_kind */
    uint8_t visible; /* enum visibility */
};

struct changes {
    struct change *at;
    uint32_t count, capacity;
};

/* For the changes of one actor: leaves one for each kind and key, in that order, with all its
 * parts. */
void changes_sort_and_merge(struct changes *changes);

/* `change.actor` is filled in. */
void report_change(struct world *world, const struct actor *actor, struct change change);

static inline void touch(struct world *world, const struct actor *actor, enum change_kind kind,
                         enum visibility visible) {
    report_change(world, actor,
                  (struct change){.kind = (uint8_t)kind, .visible = (uint8_t)visible});
}

static inline void touch_key(struct world *world, const struct actor *actor, enum change_kind kind,
                             enum visibility visible, uint64_t key) {
    report_change(world, actor,
                  (struct change){.kind = (uint8_t)kind, .visible = (uint8_t)visible, .key = key});
}

static inline void touch_parts(struct world *world, const struct actor *actor,
                               enum change_kind kind, enum visibility visible, uint64_t key,
                               uint32_t parts) {
    report_change(
        world, actor,
        (struct change){
            .kind = (uint8_t)kind, .visible = (uint8_t)visible, .key = key, .parts = parts});
}
