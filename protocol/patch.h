/* Writes an actor's state as a JSON Merge Patch. It is given what was touched and writes the values
 * as they are now, so it never has to know what a client was told before. */
#pragma once

#include "game/world.h"

struct patch {
    const struct world *world;
    const struct actor *actor;
    enum visibility audience;
    bool whole;
    struct changes *touched; /* scratch, which the caller owns */
};

/* One of these two comes first. */
void patch_of_changes(struct patch *patch, const struct change *changes, uint32_t count);
void patch_of_everything(struct patch *patch);

/* The actor's member of `actors`; nothing, if none of it was touched. */
void patch_write_actor(struct buffer *out, const struct patch *patch);
/* `items`, `wallet` and `quests`, for the owner. */
void patch_write_holdings(struct buffer *out, const struct patch *patch);
/* A state of this one actor, with what only the server sees. */
void patch_write_all_of(struct buffer *out, const struct world *world, const struct actor *actor);

void event_write(struct buffer *out, const struct event *event);

/* One path of the client's copy, for the docs. */
struct state_spec {
    const char *name, *key; /* `key` says what it is keyed by; NULL if it is one value */
    enum visibility widest; /* nobody outside this audience ever sees it */
    const char *doc;
    void (*write)(struct buffer *out, const struct patch *patch, const char *name,
                  const struct change *change);
};
extern const struct state_spec state_specs[CHANGE_LEFT];
