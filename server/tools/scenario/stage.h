/* Where one scenario plays: the daemon's realm, on a database in memory and a clock that only
 * `wait` moves. Each player has a client that keeps its copy from real frames. */
#pragma once

#include "net/realm.h"

enum { STAGE_PLAYERS_MAX = 64 };

struct player {
    struct outlet outlet; /* first, so that an outlet is its player */
    const char *name;
    uint64_t account_id;
    actor_id id;
    struct account *account;
    struct character *character;
    struct viewer *viewer; /* NULL while it is away */
    json_t *state;         /* its copy */
    json_t *events;        /* since the last step that acted */
};

struct stage {
    const struct content *content;
    uint64_t seed;
    struct store *store;
    struct realm realm;
    struct arena arena;
    ARRAY(struct player *) players;
};

/* Close it whether or not this succeeds. */
bool stage_open(struct stage *stage, const struct content *content, uint64_t seed,
                struct error *error);
void stage_close(struct stage *stage);

/* `class` may be NULL. The player enters. */
struct player *stage_add_player(struct stage *stage, const char *name,
                                const struct actor_def *class, struct error *error);
/* In the first player's zone, or else the start zone. */
bool stage_add_spawn(struct stage *stage, struct spawn_def spawn, struct error *error);
/* NULL if that is not a player's name. */
struct player *stage_find_player(const struct stage *stage, const char *name);
/* A player, or the actor that now stands for a spawn: SPAWN, or ZONE.SPAWN. Failing those, the
 * newest summon of that definition. */
struct actor *stage_find_actor(const struct stage *stage, const char *name, struct error *error);

/* Leaving saves the character, drops it from memory and loads it again. */
bool stage_leave(struct stage *stage, struct player *player, struct error *error);
/* As a dropped connection: the character lingers, if the game says so. */
bool stage_disconnect(struct stage *stage, struct player *player, struct error *error);
bool stage_enter(struct stage *stage, struct player *player, struct error *error);
/* Those who were in the world enter again. */
bool stage_restart(struct stage *stage, struct error *error);
bool stage_wait(struct stage *stage, int64_t duration_ms, struct error *error);

void stage_forget_events(const struct stage *stage);
/* Brings every client's copy up to date. */
void stage_flush(struct stage *stage);
