/* A fight in turns. Its fighters are ordinary actors in a copy of a zone, and use the ordinary
 * casts, effects and damage. A battle adds only who may act when, and a clock for each of them that
 * moves by turns (clock.h). It has one alarm, and while it waits for a player that is the time
 * limit. */
#pragma once

#include "game/combat/groups.h"
#include "game/world.h"

enum {
    BATTLES_MAX = 100000,
    /* Casts, items and moves of one turn, whatever they cost. */
    TURN_DEEDS_MAX = 256,
    STACK_DEPTH_MAX = 32,
    TURNS_FORESEEN = 8,
    /* The longest that it waits for wind-ups, projectiles and the like to finish. */
    SETTLING_MAX_MS = 30000,
    NO_SIDE = 2,
};

struct combatant {
    struct actor *actor;
    actor_id player; /* who commands it; 0 for the computer */
    double speed, charge;
    bool has_speed;
    bool has_acted;             /* in this round */
    int64_t turns_left;         /* a summon's; 0 for no limit */
    struct optional_point post; /* the cell that it held when the board was last tidied */
};

struct battle_player {
    struct actor *actor;
    unsigned side;
    bool is_auto, is_for_run;
    int64_t silences;
};

enum battle_phase {
    BATTLE_BETWEEN_TURNS,
    BATTLE_TURN_BEGUN, /* its hooks are answering */
    BATTLE_ACTING,
    BATTLE_TURN_ENDING, /* what is due on the fighter's clock is firing */
};

struct turn {
    actor_id of;
    int64_t actions, moves, deeds;
    int64_t left_ms; /* of its player's time, while the stack has the floor */
    bool is_over, is_taken_over, has_thought;
};

struct stacked_cast {
    actor_id caster;
    unsigned side;
    struct cast cast;
};

struct undo_step {
    struct turn turn;
    ARRAY(struct memento *) mementos;
};

struct battle {
    const struct battle_def *def;
    struct zone *zone;
    struct group group;
    ARRAY(struct combatant *) combatants; /* in the order of joining */
    ARRAY(struct battle_player) players;
    int64_t level; /* of the fighters that it spawns; 0 for their own */

    enum battle_phase phase;
    int64_t round, turns;
    struct turn turn;
    LIST(actor_id) upcoming;
    actor_id foreseen[TURNS_FORESEEN];
    struct alarm alarm;
    bool is_waiting;        /* for a player */
    int64_t deadline_ms;    /* of that wait; 0 until one begins */
    int64_t busy_until_ms;  /* the most that it waits for things to settle; 0 while they are */
    uint64_t tidied_layout; /* the zone's, when everyone was last put in a cell */
    bool is_decided;        /* by an action */
    unsigned winner;
    bool is_over; /* it is being wound up */

    ARRAY(struct stacked_cast) stack;
    unsigned priority; /* the side that may respond */
    bool has_passed;

    ARRAY(struct undo_step) undo;
    bool is_recording;
};

/* Its players are to be told of its state. */
static inline void battle_touch(struct world *world, const struct battle *battle) {
    EACH (player, &battle->players) touch(world, player->actor, CHANGE_BATTLE, VISIBLE_OWNER);
}

/* NULL if that one is not among its players. */
static inline struct battle_player *battle_player(const struct battle *battle, actor_id id) {
    EACH (player, &battle->players) {
        if (player->actor->id == id) return player;
    }
    return NULL;
}

/* NULL between turns, or if that fighter has gone. */
static inline struct combatant *battle_current(const struct battle *battle) {
    EACH_POINTER (combatant, &battle->combatants) {
        if (combatant->actor->id == battle->turn.of) return combatant;
    }
    return NULL;
}
