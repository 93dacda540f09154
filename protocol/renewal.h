/* After a reload no log says what was touched, so what a client is owed is the difference between
 * an actor's whole state in the old world and in the new. */
#pragma once

#include "protocol/patch.h"
#include "protocol/views.h"

/* Every viewer is up to date with the old world, and `views->world` is the new one. Sends each what
 * has changed, with that world's events and then `last`. */
void views_renew(struct views *views, const struct world *old, const struct event *last);

/* For views.c meanwhile. Both add to the open object of `views->state`. */
void renewal_write_actor(struct views *views, struct subject *subject, enum visibility audience);
void renewal_write_holdings(struct views *views, const struct subject *subject);

/* Members of the open object: the patch from one actor, as that audience sees it, to the other.
 * Either may be NULL. */
void state_diff_actor(struct buffer *out, struct patch before, struct patch after,
                      struct buffer scratch[2]);
void state_diff_holdings(struct buffer *out, struct patch before, struct patch after,
                         struct buffer scratch[2]);
