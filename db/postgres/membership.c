#include "db/postgres/membership.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/number.h"
#include "base/text.h"
#include "db/postgres/schema.h"
#include "db/steward.h"

enum {
    JOIN_ATTEMPTS_MAX = 4,
    JOINING_PATIENCE_MS = 60000,
    STORE_SLACK_MS = 5000,
    STEWARD_PATIENCE_MS_MIN = 2000,
    LEAVING_PATIENCE_MS = 2000,
};

#define NOTE_START \
    "INSERT INTO starts VALUES (pg_postmaster_start_time(), now()) ON CONFLICT DO NOTHING;"

static const char join[] =
    "WITH boot AS (UPDATE meta SET boots = boots + 1 WHERE (SELECT count(*) FROM nodes) < $3"
    "  RETURNING boots, wall_ms),"
    " node AS (INSERT INTO nodes (epoch, format, lease_ms, expires)"
    "  SELECT boots, $1, $2, clock_timestamp() + $2 * interval '1 ms' FROM boot),"
    " counter AS (INSERT INTO commits SELECT boots, 0, 0 FROM boot)"
    " SELECT boots, greatest(wall_ms, (SELECT max(wall_ms) FROM commits)) FROM boot";

static bool try_to_join(struct membership *member, struct link *link, int64_t *wall_ms,
                        struct error *error) {
    if (!link_script(link, NOTE_START "SELECT strike_off()", error)) return false;
    link_queue(link, "SELECT set_config('lock_timeout', $1::text, true)",
               PARAMETERS(WHOLE_PARAMETER(whole_min(member->lease_ms, JOINING_PATIENCE_MS / 2))));
    link_queue(link, "SELECT pg_advisory_xact_lock(" WORLD_KEY ", " LOCK_LETTER_TO_ALL ")", NULL);
    const struct answer *answer =
        link_run(link, join,
                 PARAMETERS(WHOLE_PARAMETER(POSTGRES_FORMAT), WHOLE_PARAMETER(member->lease_ms),
                            WHOLE_PARAMETER(NODES_MAX)),
                 error);
    if (!answer) return false;
    if (!answer->rows)
        return refuse(error, ERROR_LIMIT_REACHED, "its world has %d nodes already", NODES_MAX);
    member->epoch = (uint64_t)answer_whole(answer, 0, 0);
    *wall_ms = answer_whole(answer, 0, 1);
    return true;
}

bool membership_join(struct membership *member, int64_t *wall_ms, struct error *error) {
    struct link *link =
        link_open(member->url, (struct link_options){.patience_ms = JOINING_PATIENCE_MS}, error);
    const bool has_tables = link && schema_ensure(link, error);
    /* A frozen node may be in the way, with no other there to strike it off. */
    for (int attempt = 0; has_tables && attempt < JOIN_ATTEMPTS_MAX; attempt++) {
        if (try_to_join(member, link, wall_ms, error) ||
            !text_equal(link_failure_state(link), STATE_LOCK_TIMEOUT))
            break;
    }
    link_close(link);
    return member->epoch;
}

/* A store may have to wait until a frozen node is struck off; a steward must renew meanwhile. Plans
 * are kept, so one that suits a table while it is small must not be chosen. */
struct link *membership_link(const struct membership *member, bool is_steward) {
    const int64_t lease_ms = member->lease_ms;
    const int64_t patience_ms =
        is_steward ? whole_max(lease_ms / 3, STEWARD_PATIENCE_MS_MIN) : lease_ms + STORE_SLACK_MS;
    struct link *link = link_new(member->url, (struct link_options){.patience_ms = patience_ms});
    link_greet_with(
        link, memory_format("SET idle_in_transaction_session_timeout = %" PRId64 ";"
                            "SET lock_timeout = %" PRId64 "; SET idle_session_timeout = 0;"
                            "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;"
                            "SET enable_hashjoin = off; SET enable_mergejoin = off;"
                            "SET max_parallel_workers_per_gather = 0;"
                            "SELECT greet(%" PRIu64 ", %s);" NOTE_START "%s",
                            lease_ms, is_steward ? lease_ms / 10 + 1 : lease_ms, member->epoch,
                            is_steward ? "true" : "false", is_steward ? "LISTEN " CHANNEL : ""));
    return link;
}

void membership_leave(const struct membership *member, struct link *link) {
    struct error error;
    link_set_patience(link, LEAVING_PATIENCE_MS);
    if (!link_run(link, "DELETE FROM nodes WHERE epoch = $1",
                  PARAMETERS(WHOLE_PARAMETER(member->epoch)), &error))
        log_warning("cannot give up this node's lease, so it will run out: %s", error.message);
}
