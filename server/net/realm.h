/* A world with its views and its vault: all of the server but the sockets and the clock. The daemon
 * and the scenario runner both drive the game through this. */
#pragma once

#include "content/snippet.h"
#include "game/abroad/tidings.h"
#include "game/commands.h"
#include "game/world/placement.h"
#include "protocol/request.h"
#include "protocol/views.h"
#include "save/account.h"

/* Timers fired in one go, before the loop gets a turn. */
enum { STEPS_PER_SLICE = 2000 };

struct realm {
    struct world *world;
    struct views views;
    struct vault *vault;
    struct buffer scratch;
    /* Optional. Sees each slice's reports before they are cleared. */
    void (*observe)(void *context, const struct world *world);
    void *observer;
    struct mail *mail; /* optional: gathers what is for other nodes */
};

/* All that decides how a world starts, but for its content. */
struct realm_origin {
    uint64_t seed, first_id;
    int64_t wall_ms;
    uint64_t node;
};

struct realm_options {
    const struct content *content;
    struct store *store;
    uint64_t seed;
    int64_t wall_ms;
    int64_t journal_bytes;             /* the most to record; 0 for no journal */
    const struct realm_origin *origin; /* for a replay; otherwise NULL */
    void (*wake)(void *context);       /* see vault_open */
    void *context;
};

/* Close it whether or not this succeeds. The content and the store stay the caller's. */
bool realm_open(struct realm *realm, const struct realm_options *options, struct error *error);
void realm_close(struct realm *realm);

/* Fires one slice of what is due by `to_ms`, and hands the world's reports on. False if more is
 * due. */
bool realm_advance_steps(struct realm *realm, int64_t to_ms, uint32_t steps);

static inline bool realm_advance(struct realm *realm, int64_t to_ms) {
    return realm_advance_steps(realm, to_ms, STEPS_PER_SLICE);
}
/* Ends a step: fires what it made due at once, and hands the reports on. */
void realm_settle(struct realm *realm);

/* Brings the character into the world, unless it is there, and gives it a viewer. In a replay
 * `outlet`, and so each `viewer`, is NULL. */
struct viewer *realm_enter(struct realm *realm, struct character *character, struct outlet *outlet);
void realm_leave(struct realm *realm, struct character *character, struct viewer *viewer);
/* Its connection has gone without a word: the character lingers, if the game says so or it is in a
 * battle. */
void realm_drop(struct realm *realm, struct character *character, struct viewer *viewer);
/* Leaves, so as to go on at another node. */
void realm_depart(struct realm *realm, struct character *character, struct viewer *viewer);
void realm_place(struct realm *realm, const struct placement *placement);
/* Those of a zone that is about to come here. */
void realm_take_variables(struct realm *realm, const struct records *rows);
/* Something that another node has said. What is not understood is passed over. */
void realm_hear(struct realm *realm, const struct tiding *tiding);
void realm_hear_json(struct realm *realm, uint64_t node, const json_t *tiding);
void realm_end_lingering(struct realm *realm);
/* Before a stop sends the players away, which would count as deserting. */
void realm_call_off_battles(struct realm *realm);

/* A wall clock that has gone back is ignored. */
void realm_set_wall(struct realm *realm, int64_t wall_ms);
/* Also puts it in the journal. */
uint64_t realm_hash(struct realm *realm);

bool realm_check_reload(const struct realm *realm, const struct content *content,
                        struct error *error);
/* Swaps the content between two steps, and tells every viewer. Returns the old world, for the
 * caller to destroy before its content, on any thread. */
struct world *realm_reload(struct realm *realm, const struct content *content,
                           const char *catalog_hash);

/* A request whose arguments have been read, on its way through. */
struct work {
    const struct request *request;
    const struct op_spec *op;
    struct buffer *result;
    struct error *error;
    bool is_repeat; /* the first result has been written, and there is nothing to do */
    struct request_key key;
};

/* The two halves of honouring a `key`. Both do nothing for a request without one. */
bool realm_check_key(struct realm *realm, struct account *account, struct work *work,
                     bool from_operator);
void realm_remember_key(struct realm *realm, struct account *account, const struct work *work);

bool realm_command(struct realm *realm, struct character *character,
                   const struct command_spec *spec, struct work *work);
/* For an operator. `character` is NULL for an actor that is not one. */
bool realm_run(struct realm *realm, struct actor *actor, struct character *character,
               const json_t *actions, struct error *error);
/* `actor` may be NULL. */
bool realm_eval(struct world *world, struct actor *actor, const json_t *formula,
                struct random *random, double *value, struct error *error);
/* `asked` may be NULL, for the game's own choice. */
const struct actor_def *realm_choose_class(const struct content *content,
                                           const struct actor_def *asked, struct error *error);
