#include "save/request_keys.h"

#include <sodium.h>
#include <stdio.h>

#include "base/text.h"

struct remembered {
    uint64_t slot;
    int64_t expires_ms;
    char body_hash[BODY_HASH_BYTES];
    char result[];
};

struct request_key request_key_make(const char *key, bool from_operator, struct span body) {
    struct request_key made;
    unsigned char hash[BODY_HASH_BYTES / 2];
    snprintf(made.key, sizeof made.key, "%s:%s", from_operator ? "admin" : "player", key);
    crypto_generichash(hash, sizeof hash, (const unsigned char *)body.bytes, body.length, NULL, 0);
    sodium_bin2hex(made.body_hash, sizeof made.body_hash, hash, sizeof hash);
    return made;
}

/* Salted, because players choose the keys. */
static uint64_t slot_of(const struct request_keys *keys, const char *key) {
    uint64_t slot = 0;
    crypto_shorthash((unsigned char *)&slot, (const unsigned char *)key, strlen(key), keys->salt);
    return slot;
}

static void close_up(struct request_keys *keys) {
    if (!keys->oldest) return;
    keys->by_age.count -= keys->oldest;
    memmove(keys->by_age.at, keys->by_age.at + keys->oldest,
            keys->by_age.count * sizeof(struct remembered *));
    keys->oldest = 0;
}

static void forget_expired(struct request_keys *keys, int64_t wall_ms) {
    for (;
         keys->oldest < keys->by_age.count && keys->by_age.at[keys->oldest]->expires_ms <= wall_ms;
         keys->oldest++) {
        id_map_remove(&keys->by_key, keys->by_age.at[keys->oldest]->slot);
        free(keys->by_age.at[keys->oldest]);
    }
    if (keys->oldest > keys->by_age.count / 2) close_up(keys);
}

bool request_keys_check(struct request_keys *keys, const struct request_key *key, int64_t wall_ms,
                        const char **result, struct error *error) {
    forget_expired(keys, wall_ms);
    const struct remembered *first = id_map_get(&keys->by_key, slot_of(keys, key->key));
    *result = first ? first->result : NULL;
    if (first && !text_equal(first->body_hash, key->body_hash))
        return refuse_with(error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "key")),
                           "this key was used for a different request");
    return first || keys->by_key.count < KEYS_PER_ACCOUNT_MAX ||
           refuse_with(error, ERROR_LIMIT_REACHED,
                       DETAILS(NUMBER_DETAIL("max", KEYS_PER_ACCOUNT_MAX)),
                       "an account may use %d keys in 24 hours", KEYS_PER_ACCOUNT_MAX);
}

void request_keys_add(struct request_keys *keys, const struct request_key_record *record) {
    if (!keys->by_key.count) randombytes_buf(keys->salt, sizeof keys->salt);
    const size_t size = strlen(record->result) + 1;
    struct remembered *remembered = memory_new(1, sizeof *remembered + size);
    remembered->slot = slot_of(keys, record->key);
    remembered->expires_ms = record->expires_ms;
    snprintf(remembered->body_hash, sizeof remembered->body_hash, "%s", record->body_hash);
    memcpy(remembered->result, record->result, size);
    id_map_put(&keys->by_key, remembered->slot, remembered);
    array_push(&keys->by_age, remembered);
}

static int compare_ages(const void *left, const void *right) {
    const int64_t a = (*(struct remembered *const *)left)->expires_ms;
    const int64_t b = (*(struct remembered *const *)right)->expires_ms;
    return a < b ? -1 : a > b;
}

void request_keys_sort(struct request_keys *keys) {
    array_sort(&keys->by_age, compare_ages);
}

void request_keys_merge(struct request_keys *keys, const struct records *rows, int64_t wall_ms) {
    forget_expired(keys, wall_ms);
    close_up(keys);
    EACH (row, &rows->list) {
        const struct request_key_record *record = row->fields;
        if (row->table == TABLE_REQUEST_KEYS && record->expires_ms > wall_ms &&
            !id_map_get(&keys->by_key, slot_of(keys, record->key)))
            request_keys_add(keys, record);
    }
    request_keys_sort(keys);
}

void request_keys_free(struct request_keys *keys) {
    for (uint32_t i = keys->oldest; i < keys->by_age.count; i++) free(keys->by_age.at[i]);
    array_free(&keys->by_age);
    id_map_free(&keys->by_key);
}
