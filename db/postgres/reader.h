/* A reader of a PostgreSQL database. */
#pragma once

#include "db/postgres/link.h"
#include "db/reader.h"

#define META_IS_DAMAGED "it is damaged: its 'meta' table should have one row"
/* The world's wall time, in a statement on `meta`. */
#define WORLD_WALL_MS "greatest(wall_ms, (SELECT max(wall_ms) FROM commits))"
/* A transaction whose client has frozen holds its locks for no longer than this. */
#define PATIENT_TRANSACTION "idle_in_transaction_session_timeout = '10min'"
#define RUNNING_NODES "(SELECT count(*) FROM nodes WHERE expires > now())"

/* As reader_open. A standby, or a role that may only read, cannot make its moment a settled one. */
struct reader *postgres_reader_open(const char *url, unsigned how, struct error *error);
/* Takes a link with an open transaction, in a database of today's format. */
struct reader *postgres_reader_of(struct link *link);
