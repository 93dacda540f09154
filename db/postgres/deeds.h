/* What a commit does besides its rows: see struct deed. */
#pragma once

#include "db/postgres/link.h"

void deeds_queue(struct link *link, uint64_t epoch, const struct records *records);
