/* The statements on records, built from their tables. Values are always bound, never spliced in.
 * Parameter n is the table's column n, counted from 1. */
#pragma once

#include "base/buffer.h"
#include "db/records.h"

/* A sum stops here, so that it can never fail a commit. */
#define SUM_MAX 4611686018427387904
#define DIGITS(number) #number
#define DIGITS_OF(number) DIGITS(number)
#define SUM_MAX_DIGITS DIGITS_OF(SUM_MAX)

enum { ANY_ROLE = -1, GIVEN_ROLES = -2 /* all but a serial */ };

/* Writes `form` for each column of that role: N stands for its name, and I for its number. */
void sql_columns(struct buffer *out, enum table table, int role, const char *form,
                 const char *between);
void sql_put(struct buffer *out, enum table table);
void sql_erase(struct buffer *out, enum table table);
/* Every column, in order, of the rows whose `column` is parameter 1. */
void sql_select(struct buffer *out, enum table table, const char *column);
void sql_search(struct buffer *out, enum search search);
