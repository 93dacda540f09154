#pragma once

#include "config/config.h"
#include "db/store.h"

/* The store that the settings name, or NULL. */
struct store *storage_open(const struct config *config, struct error *error);
