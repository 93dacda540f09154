/* A connection to PostgreSQL that mends itself. One thread uses it at a time. Statements are
 * queued, and then sent together: one round trip and, unless they say BEGIN, one transaction. No
 * error holds the password. */
#pragma once

#include "base/error.h"
#include "db/records.h"

/* A zeroed one suits a command: it waits for as long as an answer takes. */
struct link_options {
    bool only_reads;     /* then a standby will do */
    int64_t patience_ms; /* a longer silence ends the connection */
};

/* Connects, or gives NULL. */
struct link *link_open(const char *url, struct link_options options, struct error *error);
/* The same, but it connects when it is first used. */
struct link *link_new(const char *url, struct link_options options);
/* An open transaction is rolled back. `link` may be NULL. */
void link_close(struct link *link);
/* Takes statements, on the heap, that each later connection starts with. */
void link_greet_with(struct link *link, char *script);
void link_set_patience(struct link *link, int64_t patience_ms);

struct parameter {
    enum parameter_type {
        PARAMETER_WHOLE = 1, /* bigint */
        PARAMETER_TEXT,
        PARAMETER_WHOLES, /* bigint[]; see arrays.h */
        PARAMETER_TEXTS,
    } type;
    int64_t whole;
    const char *bytes; /* a text may be NULL; what is not UTF-8 in it becomes U+FFFD */
    size_t length;     /* of an array's bytes */
};
enum { PARAMETERS_MAX = 16 };

#define WHOLE_PARAMETER(value) ((struct parameter){PARAMETER_WHOLE, .whole = (int64_t)(value)})
#define TEXT_PARAMETER(value) ((struct parameter){PARAMETER_TEXT, .bytes = (value)})
#define PARAMETERS(...) ((const struct parameter[]){__VA_ARGS__, {0}})

/* It is filled in when its statement is sent, and is good until the next is queued after that. */
struct answer {
    uint32_t rows, columns;
    int64_t changed; /* rows that were inserted, updated or deleted */
    const char **cells;
};

/* NULL for SQL's NULL. */
const char *answer_text(const struct answer *answer, uint32_t row, uint32_t column);
/* 0 for SQL's NULL. Cast a boolean to int. */
int64_t answer_whole(const struct answer *answer, uint32_t row, uint32_t column);
/* Adds its rows, whose columns are the table's. */
void answer_add_rows(const struct answer *answer, enum table table, struct records *rows);

/* One statement, with $1 and so on. `parameters` is NULL or PARAMETERS(...); all is copied. It
 * stays prepared under its text, so values belong in parameters, which keep their types. */
const struct answer *link_queue(struct link *link, const char *sql,
                                const struct parameter *parameters);
/* Empties the queue. A failure rolls back any open transaction. If the connection is lost and none
 * was open, all is sent once more on a new one, so it must be harmless to do twice. */
bool link_send(struct link *link, struct error *error);
/* Queues and sends. NULL on a failure. */
const struct answer *link_run(struct link *link, const char *sql,
                              const struct parameter *parameters, struct error *error);
/* The same, and adds the rows, whose columns are the table's. */
bool link_select(struct link *link, const char *sql, const struct parameter *parameters,
                 enum table table, struct records *rows, struct error *error);
/* As link_send, for statements with semicolons between them, no parameters and no answers. */
bool link_script(struct link *link, const char *script, struct error *error);

/* The SQLSTATE of the last failure: "" if it did not come from the server. */
const char *link_failure_state(const struct link *link);

/* What to poll for a NOTIFY, or -1 while there is no connection. */
int link_socket(const struct link *link);
/* Takes the next NOTIFY that has come, whose payload is a whole number. It never waits. */
bool link_take_notice(struct link *link, int64_t *payload);

/* The text itself if it is UTF-8 or NULL, or else a mended copy in the arena. */
const char *link_mend_text(struct arena *arena, const char *text);
