/* At which node a character enters. */
#pragma once

#include "net/dispatch.h"

/* The node for a character in that zone, whose instance `host` has; 0 while there is none. */
uint64_t routing_find_node(const struct hub *hub, const struct zone_def *zone, uint64_t host);
/* Always false. */
bool routing_refuse(struct error *error, const char *url);

/* Whether the character can enter at this node now. Always true with SQLite. */
bool routing_is_here(const struct hub *hub, const struct actor *actor);
/* Otherwise, this takes the request over: it is redirected, or tried again once more is known. */
bool routing_send_on(struct call *call, const struct actor *actor);
/* The same for a visitor, from the account's rows. */
void routing_enter_as_visitor(struct errand *errand, const struct records *rows, actor_id id);
