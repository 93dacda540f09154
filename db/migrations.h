/* The SQL that leads from an empty database to each version of the schema. A released step never
 * changes: add another, and keep a database from before it in tests/fixtures. */
#pragma once

enum { SCHEMA_VERSION = 4 };

/* Step i leads from version i to version i + 1. */
extern const char *const sqlite_migrations[SCHEMA_VERSION];
