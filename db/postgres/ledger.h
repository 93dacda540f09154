/* The store's `history`, `flows` and `fold`, in PostgreSQL. */
#pragma once

#include "db/postgres/link.h"

bool postgres_history(struct link *link, uint64_t item, int64_t after, struct records *rows,
                      struct error *error);
bool postgres_flows(struct link *link, int64_t first_day, struct records *rows,
                    struct error *error);
/* Folds nothing while another node does. */
bool postgres_fold(struct link *link, int64_t before_ms, uint64_t *folded, struct error *error);
