/* The results of an account's keyed requests, so that a repeat does nothing. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/id_map.h"
#include "db/records.h"

enum {
    KEY_LIFETIME_MS = 24 * 60 * 60 * 1000,
    KEYS_PER_ACCOUNT_MAX = 200000,
    SAVED_KEY_BYTES = 72,
    BODY_HASH_BYTES = 33
};

/* A zeroed one is empty. */
struct request_keys {
    struct id_map by_key;
    ARRAY(struct remembered *) by_age; /* from `oldest` on */
    uint32_t oldest;
    unsigned char salt[16];
};

struct request_key {
    char key[SAVED_KEY_BYTES], body_hash[BODY_HASH_BYTES];
};

/* An operator's keys and a player's never meet. */
struct request_key request_key_make(const char *key, bool from_operator, struct span body);

/* Refuses a key that was used with another body, or one too many. `*result` is the first result's
 * members, or NULL if the request is new. */
bool request_keys_check(struct request_keys *keys, const struct request_key *key, int64_t wall_ms,
                        const char **result, struct error *error);
void request_keys_add(struct request_keys *keys, const struct request_key_record *record);
/* Call once, after adding those that were loaded. */
void request_keys_sort(struct request_keys *keys);
/* Adds those among the rows that it lacks, unless they have expired. */
void request_keys_merge(struct request_keys *keys, const struct records *rows, int64_t wall_ms);
void request_keys_free(struct request_keys *keys);
