/* The tables in PostgreSQL, in the first schema of the search path. Their format is counted apart
 * from SQLite's. A released step never changes: add another, and keep a dump from before it in
 * tests/fixtures. */
#pragma once

#include "db/postgres/link.h"

enum { POSTGRES_FORMAT = 1 };

/* The second halves of advisory locks. The first is WORLD_KEY, or 0 for LOCK_SCHEMA. */
#define LOCK_SCHEMA "1364415556"
#define LOCK_FOLD "1"
#define LOCK_LETTER_TO_ALL "2" /* shared by senders; a node that joins waits for them */
#define LOCK_WORLD_ROWS "3"    /* those of account 0, which any node may write */
#define LOCK_FIRST_BADGE "16"
/* Tells apart worlds that are in different schemas of one database. */
#define WORLD_KEY "'questd'::regclass::oid::int"

#define BEGIN_SNAPSHOT "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

/* A NOTIFY's payload is the epoch of the node to wake, or 0 for all. */
#define CHANNEL "questd"
#define WAKE_ALL "pg_notify('" CHANNEL "', '0')"

#define STATE_LOCK_TIMEOUT "55P03"

/* The SQLSTATEs with which begin_commit() fails. */
#define STATE_STRUCK_OFF "QD001"
#define STATE_APPLIED "QD002"
#define STATE_COMMITS_LOST "QD003"

/* Only reads. The format is 0 if there is no table yet. False if the tables are another program's
 * or a newer questd's. */
bool schema_inspect(struct link *link, int64_t *format, struct error *error);
/* Within the caller's transaction: waits for any other that does this, inspects, and brings the
 * tables to today's format. `format` is what it was before. */
bool schema_upgrade(struct link *link, int64_t *format, struct error *error);
/* The same in a transaction of its own, if it is needed. */
bool schema_ensure(struct link *link, struct error *error);
