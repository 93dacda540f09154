/* A world in this process, with no sockets and no store, for measures of the rules alone. */
#pragma once

#include "game/commands.h"

struct simulation {
    struct content *content;
    struct world *world;
    ARRAY(struct spawn_def *) spawns;
    struct buffer result;
};

/* `game` is a whole game as one text, with ' for ". */
void simulation_open(struct simulation *simulation, const char *game);
void simulation_close(struct simulation *simulation);

/* Each of these ends the run if it cannot be done. */
const void *simulation_find(const struct simulation *simulation, enum kind kind, const char *id);
/* In the first zone. */
struct actor *simulation_spawn(struct simulation *simulation, const char *def, struct point pos);
void simulation_cast(struct simulation *simulation, struct actor *caster, struct cast cast);
/* Drops the reports, and returns how many of their events were of that kind. */
uint32_t simulation_advance(struct simulation *simulation, int64_t ms, enum event_kind counted);
