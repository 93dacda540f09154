#include "db/postgres/reopen.h"

#include "db/postgres/reader.h"
#include "db/postgres/schema.h"
#include "db/sqlite/counters.h"

static bool reopen(struct link *link, int64_t wall_ms, struct reopening *outcome,
                   struct error *error) {
    int64_t format = 0;
    if (!schema_inspect(link, &format, error)) return false;
    if (!format) return refuse(error, ERROR_NOT_FOUND, "it is empty");
    /* With its row locked, no node joins. */
    link_queue(link, "BEGIN", NULL);
    link_queue(link, "SELECT FROM meta FOR UPDATE", NULL);
    const struct answer *meta = link_run(
        link, "SELECT next_id, boots, " WORLD_WALL_MS ", " RUNNING_NODES " FROM meta", NULL, error);
    if (!meta) return false;
    if (meta->rows != 1) return refuse(error, ERROR_STORAGE_UNAVAILABLE, META_IS_DAMAGED);
    if (answer_whole(meta, 0, 3))
        return refuse(error, ERROR_WRONG_STATE,
                      "a node holds a lease on it; stop every node, and wait for node.lease");
    struct counters counters = {.next_id = answer_whole(meta, 0, 0),
                                .boots = answer_whole(meta, 0, 1)};
    outcome->saved_ms = answer_whole(meta, 0, 2);
    counters_leap(&counters, wall_ms - outcome->saved_ms);
    const struct answer *struck = link_queue(link, "DELETE FROM nodes", NULL);
    link_queue(link, "UPDATE meta SET next_id = $1, boots = $2, wall_ms = greatest(wall_ms, $3)",
               PARAMETERS(WHOLE_PARAMETER(counters.next_id), WHOLE_PARAMETER(counters.boots),
                          WHOLE_PARAMETER(wall_ms)));
    link_queue(link, "COMMIT", NULL);
    if (!link_send(link, error)) return false;
    outcome->nodes = struck->changed;
    return true;
}

bool reopen_database(const char *url, int64_t wall_ms, struct reopening *outcome,
                     struct error *error) {
    struct link *link = link_open(url, (struct link_options){0}, error);
    const bool ok = link && reopen(link, wall_ms, outcome, error);
    link_close(link);
    return ok;
}
