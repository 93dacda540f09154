/* libpq, loaded only where there is a URL. It brings Kerberos, LDAP and GnuTLS with it, and linking
 * those would slow the start of every command. */
#pragma once

#include <libpq-fe.h>

#include "db/postgres/link.h"

#define LIBPQ_FUNCTIONS(X) \
    X(PQclear) \
    X(PQcmdTuples) \
    X(PQconnectdbParams) \
    X(PQconninfoFree) \
    X(PQconninfoParse) \
    X(PQconsumeInput) \
    X(PQenterPipelineMode) \
    X(PQerrorMessage) \
    X(PQexitPipelineMode) \
    X(PQfinish) \
    X(PQflush) \
    X(PQfreemem) \
    X(PQgetResult) \
    X(PQgetisnull) \
    X(PQgetvalue) \
    X(PQisBusy) \
    X(PQnfields) \
    X(PQnotifies) \
    X(PQntuples) \
    X(PQparameterStatus) \
    X(PQpipelineSync) \
    X(PQresultErrorField) \
    X(PQresultErrorMessage) \
    X(PQresultStatus) \
    X(PQsendPrepare) \
    X(PQsendQuery) \
    X(PQsendQueryPrepared) \
    X(PQserverVersion) \
    X(PQsetNoticeProcessor) \
    X(PQsetnonblocking) \
    X(PQsocket) \
    X(PQstatus) \
    X(PQtransactionStatus)

#define LIBPQ_MEMBER(function) __typeof__(&function) function;
struct libpq {
    LIBPQ_FUNCTIONS(LIBPQ_MEMBER)
};
/* Filled in by the first libpq_connect. */
extern struct libpq libpq;

/* A connection that does not block, to a server that questd can use; or NULL. */
PGconn *libpq_connect(const char *url, struct link_options options, struct error *error);
/* Always false. Puts one of libpq's messages on one line. */
bool libpq_refuse(const char *message, struct error *error);
