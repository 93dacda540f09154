#pragma once

#include "db/postgres/schema.h"

/* Step i leads from format i to format i + 1. */
extern const char *const postgres_migrations[POSTGRES_FORMAT];
