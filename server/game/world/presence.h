/* How actors come to be, enter the world, and go. */
#pragma once

#include "game/alarms.h"
#include "game/world.h"

struct actor *actor_spawn(struct world *world, struct zone *zone, const struct spawn_def *spawn);
/* It is of its master's faction, and in its zone. */
struct actor *actor_summon(struct world *world, const struct actor_def *def,
                           const struct actor *master, struct point pos, int64_t level);
/* Takes it out of the world, if it is in it, and frees it. */
void actor_destroy(struct world *world, struct actor *actor);
/* Frees its memory and nothing else. */
void actor_free(struct actor *actor);

/* The game's start zone exists. The character is away, and has its class's starting kit. */
struct actor *character_create(struct world *world, uint64_t account, const char *name,
                               const struct actor_def *class);
/* An empty character that is away, for a loader to fill in and then to pass to character_restored.
 */
struct actor *character_blank(struct world *world, actor_id id, uint64_t account, const char *name,
                              const struct actor_def *class);
/* Derives all that follows from what was filled in, under today's content. */
void character_restored(struct world *world, struct actor *actor);

/* The same two for a unit, which is in its leader's roster from the first. `name` may be NULL. */
struct actor *unit_blank(struct world *world, actor_id id, struct actor *leader,
                         const struct actor_def *def, const char *name);
void unit_restored(struct world *world, struct actor *unit);

void character_enter(struct world *world, struct actor *actor);
/* The part of that which a unit shares. Its zone and position are set. */
void actor_enter(struct world *world, struct actor *actor);
/* Sets each alarm of its own clock anew, which also puts it in the timer queue or takes it out. */
void actor_retime(struct world *world, struct actor *actor, struct retiming retiming);
/* Its cast, motion and waiting actions end. Its effects and cooldowns stand still. */
void character_leave(struct world *world, struct actor *actor);
/* Its connection has dropped: it stays for the game's `linger`, from the end of any battle, and
 * then leaves by itself. With `lingers` false, a player has taken it up again. */
void character_linger(struct world *world, struct actor *actor, bool lingers);
void character_on_lingering_over(struct world *world, struct actor *actor, uint64_t key);
/* For a character that is away: lets what runs by the wall clock catch up. */
void character_catch_up(struct world *world, struct actor *actor);

void actor_change_zone(struct world *world, struct actor *actor, struct zone *zone,
                       struct point to);

/* For a reload. The first is away and empty. The second brings one that is filled in back into its
 * zone, as if it had never gone: no hook, region or quest takes it for an arrival. */
struct actor *actor_new(struct world *world, actor_id id, const struct actor_def *def);
void actor_resume(struct world *world, struct actor *actor);
