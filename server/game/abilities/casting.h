/* A cast's way through wind-up, execution, channel and recovery, and the one that waits behind it.
 */
#pragma once

#include "game/logic/runtime.h"

/* The cast is aimed, and the caster alive. It starts now, or is queued. */
bool casting_request(struct world *world, struct actor *caster, const struct cast *cast,
                     bool *queued, struct error *error);
/* The caster is idle. */
bool casting_start(struct world *world, struct actor *caster, struct cast cast,
                   struct error *error);

/* The same checks, with nothing changed. It aims the cast. */
bool casting_could_start(struct world *world, struct actor *caster, struct cast *cast,
                         struct error *error);
/* For one that was paid for and has waited on a battle's stack: checks it again, and executes it.
 */
void casting_resolve(struct world *world, struct actor *caster, const struct cast *cast);

/* Ends a wind-up or a channel, and drops the queued cast. `by` is static. Nothing is refunded.
 * False if there was neither. */
bool casting_interrupt(struct world *world, struct actor *actor, const char *by);
/* Each interrupts if the ability says so. */
void casting_notice_move(struct world *world, struct actor *actor);
void casting_notice_damage(struct world *world, struct actor *actor, double amount);
void casting_notice_tags(struct world *world, struct actor *actor);
/* Ends any phase, the queued cast and the auto-attack, with no event. */
void casting_cancel(struct world *world, struct actor *actor);

/* For a reload: ends any phase and the queued cast, and gives back what a wind-up has paid. */
void casting_refund(struct world *world, struct actor *actor);

void casting_on_phase_end(struct world *world, struct actor *actor, uint64_t key);
void casting_on_channel_tick(struct world *world, struct actor *actor, uint64_t key);
