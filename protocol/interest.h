/* Which actors a viewer sees. Rules never depend on it. */
#pragma once

#include "protocol/views.h"

/* Makes the subject if need be. */
struct subject *subject_of(struct views *views, actor_id actor);
void subject_free(struct subject *subject);
/* Its actor has left: whoever saw it is owed a null. */
void subject_drop(struct views *views, struct subject *subject);

/* If not, the viewer's actor is still in `looked_zone`. */
bool interest_is_stale(const struct views *views, const struct viewer *viewer);
/* Brings `watching` up to date. Those that went are added to `gone`; those that came are left in
 * the views' `arrivals`, and must be sent whole. */
void interest_update(struct views *views, struct viewer *viewer);
/* How much the viewer may see of one that it is watching. */
enum visibility interest_audience(const struct viewer *viewer, const struct subject *subject);
void interest_clear(const struct views *views, struct viewer *viewer);
