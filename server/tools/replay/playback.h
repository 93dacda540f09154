/* Gives a realm of its own the inputs of a journal, one entry at a time. */
#pragma once

#include "net/realm.h"

/* Set the first three, and zero the rest. */
struct playback {
    /* The game at the start; then those to which a reload may have led. */
    const struct content *const *games;
    uint32_t game_count;
    bool is_faithful; /* it is under the content that was recorded, and follows its reloads */

    struct store *store; /* may be set too, and is then taken over; otherwise one in memory */
    struct realm realm;
    uint32_t loads;
    /* Since they were last emptied: */
    struct buffer happened;  /* events and replies, a line of JSON each */
    ARRAY(actor_id) touched; /* with repeats */
};

enum entry_kind entry_kind_of(const json_t *entry);
int64_t entry_time_ms(const json_t *entry);
/* 0 if it is absent. */
uint64_t entry_id(const json_t *entry, const char *key);

/* Close it whether or not this succeeds. */
bool playback_start(struct playback *playback, const json_t *entry, struct error *error);
void playback_close(struct playback *playback);

/* When its next timer is due, if that comes before the entry; otherwise FOREVER. With no entry,
 * any. */
int64_t playback_next_ms(const struct playback *playback, const json_t *entry);
/* Fires all that is due at that time, as far as it comes before the entry, which may be NULL. */
bool playback_advance(struct playback *playback, int64_t to_ms, const json_t *entry,
                      struct error *error);
/* It has advanced to the entry's time. False if the entry is malformed, or cannot be followed. */
bool playback_apply(struct playback *playback, const json_t *entry, struct error *error);
