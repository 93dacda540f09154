/* Who may come in: maintenance, a drain, the player cap and the lowest build. */
#pragma once

#include "base/error.h"

struct hub;
struct call;
struct character;

/* A drain lasts until a restart, so it is here. The others are saved, as controls. */
struct admission {
    bool is_draining;
    bool is_drained;                       /* the countdown is over */
    bool has_sent_away;                    /* as there was no other node to take the players */
    int64_t drain_ends_ms, next_notice_ms; /* in game time */
    char *drain_message;                   /* may be NULL */
};

bool admission_in_maintenance(const struct hub *hub);
/* 0 for none. */
int64_t admission_player_cap(const struct hub *hub);

/* A client that is too old is closed once it has its refusal. */
bool admission_check_build(struct call *call);
bool admission_check_entry(struct call *call, const struct character *character);

/* The members of `status` that tell of these. */
void admission_write(struct buffer *out, const struct hub *hub);
/* Every TICK_MS. */
void admission_tick(struct hub *hub);
void admission_free(struct admission *admission);
