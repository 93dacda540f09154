/* Stores for tests. They are SQLite's, in memory, unless QUESTD_TEST_POSTGRES has the URL of a
 * database, as it does under tests/e2e/postgres_store.test.js. Each test then has its own schema.
 */
#pragma once

#include "db/postgres/link.h"
#include "db/store.h"

/* Too long to run out in a test. */
enum { LONG_LEASE_MS = 600000 };

bool is_on_postgres(void);
/* On PostgreSQL, each that a test opens is another node of the same world. */
struct store *given_a_store(void);
struct store *given_a_node(int64_t lease_ms);
/* A connection to that world, to close. */
struct link *given_a_link(void);
/* Runs one statement there, and gives its first value, or else 0. */
__attribute__((format(printf, 1, 2))) int64_t ask_postgres(const char *format, ...);

/* Both empty `records`. The second takes the next number, and must succeed. */
bool try_commit(struct store *store, uint64_t number, struct records *records);
void must_commit(struct store *store, struct records *records);

void put_gold(struct records *records, int64_t account, int64_t amount);
void put_account(struct records *records, int64_t account, const char *name);
/* -1 if the account has no such row. */
int64_t gold_of(struct store *store, uint64_t account);
bool finds(struct store *store, enum lookup lookup, const char *key);

/* A line for each row: its table, then its values. Empties `rows`; the text lasts until the next.
 */
const char *describe_rows(struct records *rows);
const char *describe_account(struct store *store, uint64_t account);
