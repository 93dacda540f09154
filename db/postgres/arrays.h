/* Arrays as parameters, so that one statement can take many rows: unnest($1, $2). */
#pragma once

#include "db/postgres/link.h"

/* PostgreSQL's number for each type. */
extern const unsigned parameter_oids[];

/* A zeroed one is empty. Its elements are of one kind. */
struct sql_array {
    struct buffer bytes;
    uint32_t count;
};

void sql_array_add_whole(struct sql_array *array, int64_t whole);
/* UTF-8, or NULL; see link_mend_text. */
void sql_array_add_text(struct sql_array *array, const char *text);
/* It points into the array. */
struct parameter sql_array_parameter(struct sql_array *array, bool is_text);
void sql_array_free(struct sql_array *array);
