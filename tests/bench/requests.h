/* What one request costs a busy server. Figures are its CPU time in microseconds, unless said. */
#pragma once

#include "load.h"
#include "measures.h"

enum { BUSY_CONNECTIONS = 200 };

#define DISK_WARM_UP_SECONDS 0.6

/* Opens a load of that many players on a new questd, each alone. */
void requests_open(const struct rig *rig, struct load *load, uint32_t players);
/* Each player casts, or swaps its hat, that many times. */
void requests_cast(struct load *load, uint32_t times);
void requests_equip(struct load *load, uint32_t times);
/* Acknowledged equips a second, after a warm-up. Each player asks again on its reply. */
double requests_swap_rate(struct load *load, double seconds);

struct sample requests_beside_floor(const struct rig *rig, double seconds);
struct sample requests_beside_colyseus(const struct rig *rig, double seconds);
/* For each frame, when one player's cast is told to 1,000. */
struct sample requests_fan_out(const struct rig *rig, double seconds);
/* Acknowledged equips a second, beside single commits. */
struct sample requests_durable_rate(const struct rig *rig, double seconds);

/* Each with ten times as much as its floor. */
struct sample requests_among_more_players(const struct rig *rig, double seconds);
struct sample requests_on_larger_database(const struct rig *rig, double seconds);
struct sample requests_in_larger_game(const struct rig *rig, double seconds);
