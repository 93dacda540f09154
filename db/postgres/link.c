#include "db/postgres/link.h"

#include <assert.h>

#include "base/text.h"
#include "db/postgres/session.h"

/* Whatever the cluster's defaults are, a commit is durable and each statement sees the latest. */
static const char common_greeting[] =
    "SELECT set_config('synchronous_commit', CASE current_setting('synchronous_commit')"
    "  WHEN 'remote_apply' THEN 'remote_apply' ELSE 'on' END, false);"
    "SET default_transaction_isolation = 'read committed'; SET standard_conforming_strings = on;"
    "SET statement_timeout = 0; SET jit = off;"
    "SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 5";

struct link {
    char *url, *greeting;
    struct link_options options;
    struct session *session;
    struct arena arena;
    ARRAY(struct statement *) queue;
    struct exchange last;
};

static void disconnect(struct link *link) {
    session_close(link->session);
    link->session = NULL;
}

static bool exchange(struct link *link, struct statement **statements, uint32_t count,
                     struct error *error) {
    link->last = (struct exchange){statements, count, &link->arena, link->options.patience_ms};
    return session_exchange(link->session, &link->last, error);
}

static bool exchange_script(struct link *link, const char *script, struct error *error) {
    struct statement *statement = &(struct statement){script, .is_script = true};
    const bool ok = exchange(link, &statement, 1, error);
    link->last.statements = NULL;
    return ok;
}

static bool connect_and_greet(struct link *link, struct error *error) {
    link->last = (struct exchange){0};
    link->session = session_open(link->url, link->options, error);
    if (link->session && exchange_script(link, common_greeting, error) &&
        (!link->greeting || exchange_script(link, link->greeting, error)))
        return true;
    disconnect(link);
    return false;
}

struct link *link_new(const char *url, struct link_options options) {
    return memory_copy(&(struct link){memory_copy_text(url), .options = options},
                       sizeof(struct link));
}

struct link *link_open(const char *url, struct link_options options, struct error *error) {
    struct link *link = link_new(url, options);
    if (connect_and_greet(link, error)) return link;
    link_close(link);
    return NULL;
}

void link_close(struct link *link) {
    if (!link) return;
    disconnect(link);
    array_free(&link->queue);
    arena_free(&link->arena);
    free(link->greeting);
    free(link->url);
    free(link);
}

void link_greet_with(struct link *link, char *script) {
    free(link->greeting);
    link->greeting = script;
}

void link_set_patience(struct link *link, int64_t patience_ms) {
    link->options.patience_ms = patience_ms;
}

const char *link_mend_text(struct arena *arena, const char *text) {
    if (!text || text_is_utf8(text_span(text))) return text;
    struct buffer mended = {0};
    for (const char *at = text; *at;) {
        const size_t length = text_character_length(at);
        if (length) buffer_add(&mended, at, length);
        else buffer_add_text(&mended, "\uFFFD");
        at += length ? length : 1;
    }
    text = arena_copy_text(arena, buffer_text(&mended));
    buffer_free(&mended);
    return text;
}

static struct statement *add_statement(struct link *link, const char *sql) {
    if (!link->queue.count) arena_reset(&link->arena);
    struct statement *statement = arena_new(&link->arena, 1, sizeof *statement);
    statement->sql = arena_copy_text(&link->arena, sql);
    array_push(&link->queue, statement);
    return statement;
}

const struct answer *link_queue(struct link *link, const char *sql,
                                const struct parameter *parameters) {
    struct statement *statement = add_statement(link, sql);
    while (parameters && parameters[statement->count].type) statement->count++;
    assert(statement->count <= PARAMETERS_MAX);
    statement->parameters = arena_new(&link->arena, (size_t)statement->count, sizeof *parameters);
    for (int i = 0; parameters && i < statement->count; i++) {
        struct parameter copy = parameters[i];
        if (copy.bytes && copy.type == PARAMETER_TEXT) {
            copy.bytes = link_mend_text(&link->arena, copy.bytes);
            copy.length = strlen(copy.bytes);
        }
        if (copy.bytes) copy.bytes = arena_copy_span(&link->arena, copy.bytes, copy.length);
        statement->parameters[i] = copy;
    }
    return &statement->answer;
}

static bool attempt(struct link *link, struct error *error) {
    if (!link->session && !connect_and_greet(link, error)) return false;
    if (exchange(link, link->queue.at, link->queue.count, error)) return true;
    /* Closing rolls back, and unlike ROLLBACK it cannot fail. The other state is a standby's. */
    if (link->last.is_lost || session_is_in_transaction(link->session) ||
        text_equal(link->last.state, "25006"))
        disconnect(link);
    return false;
}

bool link_send(struct link *link, struct error *error) {
    if (!link->queue.count) return true;
    const bool may_repeat = link->session && !session_is_in_transaction(link->session);
    const bool ok = attempt(link, error) || (may_repeat && link->last.is_lost &&
                                             !link->last.has_timed_out && attempt(link, error));
    link->queue.count = 0;
    return ok;
}

const struct answer *link_run(struct link *link, const char *sql,
                              const struct parameter *parameters, struct error *error) {
    const struct answer *answer = link_queue(link, sql, parameters);
    return link_send(link, error) ? answer : NULL;
}

bool link_select(struct link *link, const char *sql, const struct parameter *parameters,
                 enum table table, struct records *rows, struct error *error) {
    const struct answer *answer = link_run(link, sql, parameters, error);
    if (answer) answer_add_rows(answer, table, rows);
    return answer;
}

bool link_script(struct link *link, const char *script, struct error *error) {
    assert(!link->queue.count);
    add_statement(link, script)->is_script = true;
    return link_send(link, error);
}

const char *link_failure_state(const struct link *link) {
    return link->last.state;
}

int link_socket(const struct link *link) {
    return link->session ? session_socket(link->session) : -1;
}

bool link_take_notice(struct link *link, int64_t *payload) {
    return link->session && session_take_notice(link->session, payload);
}

const char *answer_text(const struct answer *answer, uint32_t row, uint32_t column) {
    assert(row < answer->rows && column < answer->columns);
    return answer->cells[(size_t)row * answer->columns + column];
}

int64_t answer_whole(const struct answer *answer, uint32_t row, uint32_t column) {
    return cell_whole(answer_text(answer, row, column));
}

void answer_add_rows(const struct answer *answer, enum table table, struct records *rows) {
    for (uint32_t row = 0; row < answer->rows; row++)
        records_put_cells(rows, table, &answer->cells[(size_t)row * answer->columns]);
}
