#include "db/postgres/deeds.h"

#include "base/json_writer.h"
#include "db/postgres/arrays.h"
#include "db/postgres/schema.h"

/* The lock keeps the heir from being struck off before the lease is its own. */
#define PASS(table, key) \
    "WITH heir AS (SELECT epoch FROM nodes WHERE epoch = $3 FOR KEY SHARE)," \
    " freed AS (DELETE FROM " table " WHERE epoch = $1 AND " key " = $2" \
    "  AND NOT EXISTS (SELECT FROM heir))" \
    " UPDATE " table " AS lease SET epoch = heir.epoch FROM heir" \
    " WHERE lease.epoch = $1 AND " key " = $2"

static const char post_letters[] =
    "WITH posted AS (INSERT INTO outbox (recipient, sender, kind, body)"
    "  SELECT epoch, $1, kind, body"
    "  FROM unnest($2, $3, $4) WITH ORDINALITY AS letter (reader, kind, body, turn)"
    "  JOIN nodes ON epoch = reader OR (reader = 0 AND epoch != $1)"
    "  ORDER BY turn RETURNING recipient)"
    " SELECT pg_notify('" CHANNEL "', recipient::text) FROM posted GROUP BY recipient";

/* The sum is exact, and kept within what a double holds, so that no value can fail a commit. A text
 * that is not a number counts as no row. */
static const char add_to_variable[] =
    "INSERT INTO variables (account, scope, owner, name, value)"
    " SELECT 0, 'world', '', $1, trim_scale(least(greatest($3::numeric + coalesce("
    "  (SELECT value::numeric FROM variables"
    "   WHERE account = 0 AND scope = 'world' AND owner = '' AND name = $1"
    "   AND value ~ '^-?[0-9]+([.][0-9]+)?(e[-+]?[0-9]{1,3})?$'), $2::numeric),"
    "  -1.7976931348623157e308), 1.7976931348623157e308))::text"
    " ON CONFLICT (account, scope, owner, name) DO UPDATE SET value = excluded.value";

static const char set_variable[] =
    "INSERT INTO variables (account, scope, owner, name, value) VALUES (0, 'world', '', $1, $2)"
    " ON CONFLICT (account, scope, owner, name) DO UPDATE SET value = excluded.value";

/* The commit holds LOCK_WORLD_ROWS, so no other comes between the reading and the writing. */
static void queue_variable(struct link *link, const struct deed *deed) {
    char texts[2][NUMBER_TEXT_BYTES];
    const struct parameter name = TEXT_PARAMETER(deed->name);
    const struct parameter amount = TEXT_PARAMETER(format_number(texts[0], deed->amount));
    if (deed->kind == DEED_SET_VARIABLE) link_queue(link, set_variable, PARAMETERS(name, amount));
    else
        link_queue(link, add_to_variable,
                   PARAMETERS(name, TEXT_PARAMETER(format_number(texts[1], deed->start)), amount));
}

static void queue_letters(struct link *link, uint64_t epoch, const struct records *records) {
    struct arena arena = {0};
    struct sql_array readers = {0};
    struct sql_array kinds = {0};
    struct sql_array bodies = {0};
    bool is_any_to_all = false;
    EACH (deed, &records->deeds) {
        if (deed->kind != DEED_LETTER) continue;
        is_any_to_all |= !deed->to;
        sql_array_add_whole(&readers, (int64_t)deed->to);
        sql_array_add_text(&kinds, deed->name);
        sql_array_add_text(&bodies, link_mend_text(&arena, deed->body ? deed->body : ""));
    }
    /* So a node that joins either gets the letter, or reads the rows that it tells of. */
    if (is_any_to_all)
        link_queue(link,
                   "SELECT pg_advisory_xact_lock_shared(" WORLD_KEY ", " LOCK_LETTER_TO_ALL ")",
                   NULL);
    if (readers.count)
        link_queue(link, post_letters,
                   PARAMETERS(WHOLE_PARAMETER(epoch), sql_array_parameter(&readers, false),
                              sql_array_parameter(&kinds, true),
                              sql_array_parameter(&bodies, true)));
    sql_array_free(&readers);
    sql_array_free(&kinds);
    sql_array_free(&bodies);
    arena_free(&arena);
}

void deeds_queue(struct link *link, uint64_t epoch, const struct records *records) {
    const struct parameter node = WHOLE_PARAMETER(epoch);
    EACH (deed, &records->deeds) {
        const struct parameter number = WHOLE_PARAMETER(deed->number);
        const struct parameter heir = WHOLE_PARAMETER(deed->to);
        switch (deed->kind) {
        case DEED_LETTER: break;
        case DEED_PASS_ACCOUNT:
            link_queue(link, PASS("account_leases", "account"), PARAMETERS(node, number, heir));
            break;
        case DEED_PASS_ZONE:
            link_queue(link, PASS("zone_leases", "zone"),
                       PARAMETERS(node, TEXT_PARAMETER(deed->name), heir));
            link_queue(link, "SELECT " WAKE_ALL, NULL);
            break;
        case DEED_SET_VARIABLE:
        case DEED_ADD_TO_VARIABLE: queue_variable(link, deed); break;
        case DEED_FREE_KEY:
            link_queue(link, "DELETE FROM reserved_keys WHERE epoch = $1 AND ticket = $2",
                       PARAMETERS(node, number));
            break;
        }
    }
    queue_letters(link, epoch, records);
}
