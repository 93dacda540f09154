#include "db/postgres/rolls.h"

#include "db/postgres/schema.h"

/* A roll takes no further letter once it has this much. */
enum { LETTER_BYTES_PER_ROLL = 16 << 20 };

static const char renew[] =
    "UPDATE nodes SET expires = clock_timestamp() + lease_ms * interval '1 ms', url = $2,"
    " version = $3, zones = $4, preferred = $5, content_hash = $6, players = $7,"
    " is_draining = $8 != 0, accounts = (SELECT count(*) FROM account_leases WHERE epoch = $1)"
    " WHERE epoch = $1 RETURNING (SELECT count(*) FROM nodes WHERE expires < now() AND epoch != "
    "$1)";

bool rolls_renew(struct link *link, uint64_t epoch, const struct node_card *card, bool wakes,
                 struct renewal *renewal, struct error *error) {
    /* A slow disk need not cost a lease: after a crash, every node gets a whole one anyway. */
    link_queue(link, "SELECT set_config('synchronous_commit', 'off', true)", NULL);
    if (wakes) link_queue(link, "SELECT " WAKE_ALL, NULL);
    const struct answer *answer =
        link_run(link, renew,
                 PARAMETERS(WHOLE_PARAMETER(epoch), TEXT_PARAMETER(card->url),
                            TEXT_PARAMETER(card->version), TEXT_PARAMETER(card->zones),
                            TEXT_PARAMETER(card->preferred), WHOLE_PARAMETER(card->content_hash),
                            WHOLE_PARAMETER(card->players), WHOLE_PARAMETER(card->is_draining)),
                 error);
    if (answer)
        *renewal = (struct renewal){!answer->rows, answer->rows && answer_whole(answer, 0, 0)};
    return answer;
}

/* In order, so that two nodes cannot deadlock. */
bool rolls_claim_zones(struct link *link, uint64_t epoch, struct sql_array *zones,
                       struct error *error) {
    return link_run(link,
                    "WITH taken AS (INSERT INTO zone_leases SELECT zone, $1 FROM unnest($2) AS zone"
                    " ORDER BY zone ON CONFLICT DO NOTHING RETURNING zone)"
                    " SELECT " WAKE_ALL " FROM taken LIMIT 1",
                    PARAMETERS(WHOLE_PARAMETER(epoch), sql_array_parameter(zones, true)), error);
}

bool rolls_delete_letters(struct link *link, uint64_t epoch, struct read_letters *read,
                          struct error *error) {
    if (!read->entries.count) return true;
    struct sql_array entries = {0};
    EACH (entry, &read->entries) sql_array_add_whole(&entries, *entry);
    const bool ok =
        link_run(link, "DELETE FROM outbox WHERE recipient = $1 AND entry = ANY ($2)",
                 PARAMETERS(WHOLE_PARAMETER(epoch), sql_array_parameter(&entries, false)), error);
    sql_array_free(&entries);
    if (ok) read->entries.count = 0;
    return ok;
}

static const char select_letters[] =
    "SELECT entry, sender, kind, body FROM (SELECT *,"
    "  sum(octet_length(body)) OVER (ORDER BY entry) - octet_length(body) AS bytes_before"
    "  FROM outbox WHERE recipient = $1 ORDER BY entry LIMIT $2) AS first"
    " WHERE bytes_before < $3 ORDER BY entry";

/* A renewal can come after now(), which is the transaction's start, and before its snapshot. */
static const char select_nodes[] =
    "SELECT epoch, url, version, zones, preferred, content_hash, players, is_draining::int, format,"
    " lease_ms, least(lease_ms, (extract(epoch FROM expires - now()) * 1000)::bigint),"
    " (extract(epoch FROM now() - joined) * 1000)::bigint, accounts"
    " FROM nodes WHERE url IS NOT NULL ORDER BY epoch";

/* Reads an answer's cells in order. */
struct cursor {
    const struct answer *answer;
    struct arena *arena;
    uint32_t row, column;
};

static int64_t next_whole(struct cursor *cursor) {
    return answer_whole(cursor->answer, cursor->row, cursor->column++);
}

static const char *next_text(struct cursor *cursor) {
    const char *text = answer_text(cursor->answer, cursor->row, cursor->column++);
    return arena_copy_text(cursor->arena, text ? text : "");
}

static void add_letters(struct roll *roll, const struct answer *answer, struct read_letters *read) {
    size_t bytes = 0;
    for (uint32_t row = 0; row < answer->rows; row++) {
        struct cursor cursor = {answer, &roll->arena, row};
        struct letter letter;
        array_push(&read->entries, next_whole(&cursor));
        letter.from = (uint64_t)next_whole(&cursor);
        letter.kind = next_text(&cursor);
        letter.body = next_text(&cursor);
        bytes += strlen(letter.body);
        array_push(&roll->letters, letter);
    }
    read->are_more_waiting = roll->may_have_left_letters =
        answer->rows == LETTERS_PER_ROLL_MAX || bytes >= LETTER_BYTES_PER_ROLL;
}

static void add_nodes(struct roll *roll, const struct answer *answer) {
    for (uint32_t row = 0; row < answer->rows; row++) {
        struct cursor cursor = {answer, &roll->arena, row};
        struct node node = {(uint64_t)next_whole(&cursor)};
        node.card.url = next_text(&cursor);
        node.card.version = next_text(&cursor);
        node.card.zones = next_text(&cursor);
        node.card.preferred = next_text(&cursor);
        node.card.content_hash = (uint64_t)next_whole(&cursor);
        node.card.players = next_whole(&cursor);
        node.card.is_draining = next_whole(&cursor);
        node.schema = next_whole(&cursor);
        node.lease_ms = next_whole(&cursor);
        node.left_ms = next_whole(&cursor);
        node.age_ms = next_whole(&cursor);
        node.accounts = next_whole(&cursor);
        array_push(&roll->nodes, node);
    }
}

static void add_zones(struct roll *roll, const struct answer *answer) {
    for (uint32_t row = 0; row < answer->rows; row++)
        array_push(&roll->zones,
                   (struct zone_lease){arena_copy_text(&roll->arena, answer_text(answer, row, 0)),
                                       (uint64_t)answer_whole(answer, row, 1)});
}

struct roll *rolls_read(struct link *link, uint64_t epoch, struct read_letters *read,
                        struct error *error) {
    const struct parameter node = WHOLE_PARAMETER(epoch);
    link_queue(link, BEGIN_SNAPSHOT, NULL);
    const struct answer *letters =
        link_queue(link, select_letters,
                   PARAMETERS(node, WHOLE_PARAMETER(LETTERS_PER_ROLL_MAX),
                              WHOLE_PARAMETER(LETTER_BYTES_PER_ROLL)));
    const struct answer *nodes = link_queue(link, select_nodes, NULL);
    const struct answer *zones =
        link_queue(link, "SELECT zone, epoch FROM zone_leases ORDER BY zone", NULL);
    const struct answer *own = link_queue(
        link, "SELECT format, number FROM questd, commits WHERE epoch = $1", PARAMETERS(node));
    if (!link_run(link, "COMMIT", NULL, error)) return NULL;
    struct roll *roll = memory_new(1, sizeof *roll);
    roll->is_struck_off = !own->rows;
    if (roll->is_struck_off) return roll;
    roll->schema = answer_whole(own, 0, 0);
    roll->last_commit = (uint64_t)answer_whole(own, 0, 1);
    add_letters(roll, letters, read);
    add_nodes(roll, nodes);
    add_zones(roll, zones);
    return roll;
}

void roll_free(struct roll *roll) {
    if (!roll) return;
    array_free(&roll->nodes);
    array_free(&roll->zones);
    array_free(&roll->letters);
    arena_free(&roll->arena);
    free(roll);
}
