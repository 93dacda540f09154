#include "db/postgres/libpq.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#include "base/library.h"
#include "base/log.h"
#include "base/number.h"
#include "base/text.h"

enum { OLDEST_SERVER = 14, VERSION_SCALE = 10000, CONNECT_SECONDS_MAX = 10, NUMBER_BYTES = 24 };

struct libpq libpq;

#define SYMBOL(function) {#function, offsetof(struct libpq, function)},
static const struct library_symbol symbols[] = {LIBPQ_FUNCTIONS(SYMBOL)};

static bool load(struct error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_loaded;
    pthread_mutex_lock(&lock);
    if (!is_loaded)
        is_loaded = library_load("libpq.so.5", symbols, COUNT_OF(symbols), &libpq, error);
    const bool ok = is_loaded;
    pthread_mutex_unlock(&lock);
    return ok || refuse(error, ERROR_NOT_FOUND,
                        "it takes libpq 14 or later; is the package libpq5 installed? %s",
                        error->message);
}

bool libpq_refuse(const char *message, struct error *error) {
    struct buffer line = {0};
    for (const char *at = message; *at; at++) {
        if (!isspace((unsigned char)*at)) buffer_add_char(&line, *at);
        else if (at[1] && !isspace((unsigned char)at[1])) buffer_add_char(&line, ' ');
    }
    error_set(error, ERROR_STORAGE_UNAVAILABLE, NULL, "%s",
              line.length ? buffer_text(&line) : "the connection was lost");
    buffer_free(&line);
    return false;
}

/* libpq would take the end of such a password for a host or a database, and name it in an error. */
static bool has_stray_at_sign(const char *url) {
    const char *start = strstr(url, "://") + strlen("://");
    const char *path = start + strcspn(start, "/");
    const char *sign = memchr(start, '@', (size_t)(path - start));
    const char *query = sign ? memchr(start, '?', (size_t)(sign - start)) : NULL;
    if (query && memchr(query, '=', (size_t)(sign - query))) return true;
    const char *rest = sign ? sign + 1 : start;
    return rest[strcspn(rest, "@?")] == '@';
}

/* libpq's own complaints quote the URL. A port that is no number may be a password with no host. */
static bool check_url(const char *url, struct error *error) {
    PQconninfoOption *options = text_is_postgres_url(url) && !has_stray_at_sign(url)
                                    ? libpq.PQconninfoParse(url, NULL)
                                    : NULL;
    bool ok = options != NULL;
    for (const PQconninfoOption *option = options; ok && option->keyword; option++) {
        if (option->val && text_equal(option->keyword, "port"))
            ok = !option->val[strspn(option->val, "0123456789,")];
    }
    libpq.PQconninfoFree(options);
    return ok || refuse(error, ERROR_BAD_REQUEST,
                        "the URL is malformed, or has an option that libpq does not know. Its form "
                        "is postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE; within a "
                        "part, write @ as %%40, / as %%2F and %% as %%25");
}

static bool check_server(PGconn *connection, struct error *error) {
    if (libpq.PQstatus(connection) != CONNECTION_OK || libpq.PQsetnonblocking(connection, 1))
        return libpq_refuse(libpq.PQerrorMessage(connection), error);
    const int version = libpq.PQserverVersion(connection) / VERSION_SCALE;
    if (version < OLDEST_SERVER)
        return refuse(error, ERROR_STORAGE_UNAVAILABLE,
                      "it is PostgreSQL %d, and questd needs %d or later", version, OLDEST_SERVER);
    const char *encoding = libpq.PQparameterStatus(connection, "server_encoding");
    return (encoding && text_equal(encoding, "UTF8")) ||
           refuse(error, ERROR_STORAGE_UNAVAILABLE,
                  "its encoding is %s; create the database with ENCODING 'UTF8'",
                  encoding ? encoding : "unknown");
}

static void log_notice(void *context, const char *message) {
    (void)context;
    log_debug("PostgreSQL: %.*s", (int)strcspn(message, "\n"), message);
}

PGconn *libpq_connect(const char *url, struct link_options options, struct error *error) {
    if (!load(error) || !check_url(url, error)) return NULL;
    char connect_seconds[NUMBER_BYTES];
    char unacknowledged_ms[NUMBER_BYTES];
    snprintf(connect_seconds, sizeof connect_seconds, "%" PRId64,
             options.patience_ms ? whole_min(options.patience_ms / 1000 + 1, CONNECT_SECONDS_MAX)
                                 : CONNECT_SECONDS_MAX);
    snprintf(unacknowledged_ms, sizeof unacknowledged_ms, "%" PRId64, options.patience_ms);
    /* The URL overrides what comes before it. */
    const char *const pairs[][2] = {
        {"fallback_application_name", "questd"},
        {"connect_timeout", connect_seconds},
        {"tcp_user_timeout", unacknowledged_ms},
        {"keepalives_idle", "5"},
        {"keepalives_interval", "2"},
        {"keepalives_count", "5"},
        {"target_session_attrs", options.only_reads ? "any" : "read-write"},
        {"dbname", url},
        {"client_encoding", "UTF8"}};
    const char *keywords[COUNT_OF(pairs) + 1] = {0};
    const char *values[COUNT_OF(pairs) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        keywords[i] = pairs[i][0];
        values[i] = pairs[i][1];
    }
    PGconn *connection = libpq.PQconnectdbParams(keywords, values, true);
    libpq.PQsetNoticeProcessor(connection, log_notice, NULL);
    if (check_server(connection, error)) return connection;
    libpq.PQfinish(connection);
    return NULL;
}
