#include "db/postgres/schema.h"

#include <inttypes.h>

#include "db/postgres/migrations.h"

/* An extension's tables are nobody's. */
static const char count_tables[] =
    "SELECT count(*), count(*) FILTER (WHERE relname = 'questd' AND EXISTS (SELECT FROM"
    "  pg_attribute WHERE attrelid = c.oid AND attname = 'format')), min(relname::text)"
    " FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
    " WHERE nspname = current_schema() AND relkind IN ('r', 'p') AND NOT EXISTS (SELECT FROM"
    "  pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')";

bool schema_inspect(struct link *link, int64_t *format, struct error *error) {
    *format = 0;
    const struct answer *answer = link_run(link, count_tables, NULL, error);
    if (!answer) return false;
    if (!answer_whole(answer, 0, 0)) return true;
    if (!answer_whole(answer, 0, 1))
        return refuse(error, ERROR_STORAGE_UNAVAILABLE,
                      "it is not a questd database: it has other tables, such as '%s'",
                      answer_text(answer, 0, 2));
    answer = link_run(link, "SELECT format FROM questd", NULL, error);
    if (!answer) return false;
    if (answer->rows != 1 || answer_whole(answer, 0, 0) < 1)
        return refuse(error, ERROR_STORAGE_UNAVAILABLE,
                      "it is damaged: its 'questd' table should have one row, with its format");
    *format = answer_whole(answer, 0, 0);
    return *format <= POSTGRES_FORMAT ||
           refuse(error, ERROR_STORAGE_UNAVAILABLE,
                  "it is from a newer questd: its schema is version %" PRId64
                  ", and this one knows up to %d",
                  *format, POSTGRES_FORMAT);
}

bool schema_upgrade(struct link *link, int64_t *format, struct error *error) {
    bool ok = link_script(link, "SELECT pg_advisory_xact_lock(0, " LOCK_SCHEMA ")", error) &&
              schema_inspect(link, format, error);
    for (int64_t step = *format; ok && step < POSTGRES_FORMAT; step++)
        ok = link_script(link, postgres_migrations[step], error) &&
             link_run(link, "UPDATE questd SET format = $1", PARAMETERS(WHOLE_PARAMETER(step + 1)),
                      error);
    return ok;
}

bool schema_ensure(struct link *link, struct error *error) {
    int64_t format = 0;
    if (!schema_inspect(link, &format, error)) return false;
    return format == POSTGRES_FORMAT ||
           (link_script(link, "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'",
                        error) &&
            schema_upgrade(link, &format, error) && link_script(link, "COMMIT", error));
}
