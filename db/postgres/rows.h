/* Records, as few statements: for each table one that erases and one that puts, however many rows
 * there are. The outcome is that of writing them one by one, in order. */
#pragma once

#include "db/postgres/link.h"

/* Flows are added to the rows of that epoch. Two nodes' statements cannot deadlock: each writes its
 * own accounts' rows, and those of account 0 under one lock, which is taken first. */
void rows_queue(struct link *link, uint64_t epoch, const struct records *records);
