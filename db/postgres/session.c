#include "db/postgres/session.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>

#include "base/name_map.h"
#include "base/text.h"
#include "db/postgres/arrays.h"
#include "db/postgres/libpq.h"

enum { STATEMENT_NAME_BYTES = 16 };

struct prepared {
    char name[STATEMENT_NAME_BYTES];
    bool is_sent;
};

struct session {
    PGconn *connection;
    struct arena arena;
    struct name_map prepared; /* by their SQL */
};

/* What was sent, and so what the next result is about. Both are NULL for the end of a pipeline. */
struct awaited {
    struct prepared *preparing;
    struct answer *answer;
};

struct pipeline {
    ARRAY(struct awaited) list;
};

struct session *session_open(const char *url, struct link_options options, struct error *error) {
    PGconn *connection = libpq_connect(url, options, error);
    return connection ? memory_copy(&(struct session){connection}, sizeof(struct session)) : NULL;
}

void session_close(struct session *session) {
    if (!session) return;
    libpq.PQfinish(session->connection);
    name_map_free(&session->prepared);
    arena_free(&session->arena);
    free(session);
}

static struct prepared *find_prepared(struct session *session, const char *sql) {
    struct prepared *prepared = name_map_get(&session->prepared, sql);
    if (prepared) return prepared;
    prepared = arena_new(&session->arena, 1, sizeof *prepared);
    snprintf(prepared->name, sizeof prepared->name, "s%" PRIu32, session->prepared.count);
    name_map_put(&session->prepared, arena_copy_text(&session->arena, sql), prepared);
    return prepared;
}

static bool send_statement(struct session *session, struct statement *statement,
                           struct pipeline *pipeline) {
    Oid types[PARAMETERS_MAX] = {0};
    uint64_t wholes[PARAMETERS_MAX] = {0};
    const char *values[PARAMETERS_MAX] = {0};
    int lengths[PARAMETERS_MAX] = {0};
    int is_binary[PARAMETERS_MAX] = {0};
    for (int i = 0; i < statement->count; i++) {
        const struct parameter *parameter = &statement->parameters[i];
        const bool is_whole = parameter->type == PARAMETER_WHOLE;
        types[i] = parameter_oids[parameter->type];
        wholes[i] = htobe64((uint64_t)parameter->whole);
        values[i] = is_whole ? (const char *)&wholes[i] : parameter->bytes;
        lengths[i] = (int)(is_whole ? sizeof wholes[i] : parameter->length);
        is_binary[i] = true;
    }
    struct prepared *prepared = find_prepared(session, statement->sql);
    if (!prepared->is_sent) {
        if (!libpq.PQsendPrepare(session->connection, prepared->name, statement->sql,
                                 statement->count, types))
            return false;
        prepared->is_sent = true;
        array_push(&pipeline->list, (struct awaited){.preparing = prepared});
    }
    array_push(&pipeline->list, (struct awaited){.answer = &statement->answer});
    return libpq.PQsendQueryPrepared(session->connection, prepared->name, statement->count, values,
                                     lengths, is_binary, 0);
}

static bool send_all(struct session *session, struct exchange *exchange,
                     struct pipeline *pipeline) {
    struct statement *first = exchange->statements[0];
    if (first->is_script) {
        array_push(&pipeline->list, (struct awaited){.answer = &first->answer});
        return libpq.PQexitPipelineMode(session->connection) &&
               libpq.PQsendQuery(session->connection, first->sql);
    }
    bool ok = libpq.PQenterPipelineMode(session->connection);
    for (uint32_t i = 0; ok && i < exchange->count; i++)
        ok = send_statement(session, exchange->statements[i], pipeline);
    array_push(&pipeline->list, (struct awaited){0});
    return ok && libpq.PQpipelineSync(session->connection);
}

/* Writes and reads until a result can be taken without waiting. */
static bool await_result(PGconn *connection, struct exchange *exchange) {
    while (libpq.PQisBusy(connection)) {
        const int unsent = libpq.PQflush(connection);
        if (unsent < 0) return false;
        /* Flushing may have read the answer. */
        if (!libpq.PQisBusy(connection)) break;
        struct pollfd socket = {libpq.PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN};
        const int ready = poll(&socket, 1, exchange->patience_ms ? (int)exchange->patience_ms : -1);
        exchange->has_timed_out = !ready;
        if (!ready || (ready < 0 && errno != EINTR) || !libpq.PQconsumeInput(connection))
            return false;
    }
    return true;
}

static void copy_answer(PGresult *result, struct arena *arena, struct answer *answer) {
    const int rows = libpq.PQntuples(result);
    const int columns = libpq.PQnfields(result);
    const char **cell = arena_new(arena, (size_t)rows * (size_t)columns, sizeof *cell);
    *answer = (struct answer){(uint32_t)rows, (uint32_t)columns,
                              strtoll(libpq.PQcmdTuples(result), NULL, 10), cell};
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++, cell++) {
            if (!libpq.PQgetisnull(result, row, column))
                *cell = arena_copy_text(arena, libpq.PQgetvalue(result, row, column));
        }
    }
}

/* Only the first line: the server's details quote the values of rows. */
static void note_failure(const PGresult *result, struct exchange *exchange, struct error *error) {
    const char *state = libpq.PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *severity = libpq.PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    const char *message = libpq.PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    snprintf(exchange->state, sizeof exchange->state, "%s", state ? state : "");
    exchange->is_lost = !state || !severity || !text_equal(severity, "ERROR");
    libpq_refuse(message ? message : libpq.PQresultErrorMessage(result), error);
}

/* Takes all the results of one thing that was sent. Only the first failure is described. */
static void receive(PGconn *connection, struct awaited awaited, struct exchange *exchange,
                    bool *has_failed, struct error *error) {
    for (bool more = true; more && !exchange->is_lost;) {
        if (!await_result(connection, exchange)) {
            exchange->is_lost = true;
            return;
        }
        PGresult *result = libpq.PQgetResult(connection);
        if (!result) return;
        const ExecStatusType status = libpq.PQresultStatus(result);
        more = status != PGRES_PIPELINE_SYNC;
        if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) {
            if (awaited.answer) copy_answer(result, exchange->arena, awaited.answer);
        } else if (more) {
            if (awaited.preparing) awaited.preparing->is_sent = false;
            if (!*has_failed) note_failure(result, exchange, error);
            *has_failed = true;
        }
        libpq.PQclear(result);
    }
}

bool session_exchange(struct session *session, struct exchange *exchange, struct error *error) {
    struct pipeline pipeline = {0};
    bool has_failed = false;
    exchange->is_lost = !send_all(session, exchange, &pipeline);
    EACH (awaited, &pipeline.list)
        receive(session->connection, *awaited, exchange, &has_failed, error);
    array_free(&pipeline.list);
    exchange->is_lost |= libpq.PQstatus(session->connection) != CONNECTION_OK;
    if (exchange->has_timed_out)
        return refuse(error, ERROR_STORAGE_UNAVAILABLE,
                      "PostgreSQL has not answered for %" PRId64 " ms", exchange->patience_ms);
    if (exchange->is_lost && !has_failed)
        return libpq_refuse(libpq.PQerrorMessage(session->connection), error);
    return !has_failed;
}

bool session_is_in_transaction(const struct session *session) {
    const PGTransactionStatusType status = libpq.PQtransactionStatus(session->connection);
    return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
}

int session_socket(const struct session *session) {
    return libpq.PQsocket(session->connection);
}

bool session_take_notice(struct session *session, int64_t *payload) {
    PGnotify *notice = libpq.PQnotifies(session->connection);
    if (!notice && libpq.PQconsumeInput(session->connection))
        notice = libpq.PQnotifies(session->connection);
    if (!notice) return false;
    *payload = strtoll(notice->extra, NULL, 10);
    libpq.PQfreemem(notice);
    return true;
}
