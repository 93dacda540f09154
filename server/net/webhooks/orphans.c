#include "net/webhooks/orphans.h"

#include "net/nodes/cluster.h"
#include "net/webhooks/sender.h"

static uint64_t newest_epoch(const struct roll *roll) {
    return roll->nodes.at[roll->nodes.count - 1].epoch;
}

static bool is_in_use(const struct roll *roll, int64_t tag) {
    EACH (node, &roll->nodes) {
        if (outbox_tag(node->epoch) == tag) return true;
    }
    return false;
}

static void adopt(struct webhooks *webhooks, uint64_t tag, const struct delivery_record *row) {
    int64_t *last = id_map_get(&webhooks->orphans.taken, tag);
    if (!last) id_map_put(&webhooks->orphans.taken, tag, last = memory_new(1, sizeof *last));
    if (row->entry <= *last) return;
    *last = row->entry;
    outbox_adopt(&webhooks->outbox, row);
}

static void on_page(void *context, const struct job *job) {
    struct hub *hub = context;
    if (!hub->webhooks || hub->is_stopping) return;
    struct orphans *orphans = &hub->webhooks->orphans;
    const bool is_last = job->ok && job->records.list.count < SEARCH_ROWS_MAX;
    orphans->search = is_last ? ORPHANS_FOUND : ORPHANS_PAGE_DUE;
    if (!job->ok) return;
    EACH (each, &job->records.list) {
        const struct delivery_record *row = each->fields;
        const int64_t tag = row->entry >> ENTRY_COUNT_BITS;
        /* If its node is too new for the roll, both send it, which a backend must allow for anyway.
         */
        const bool is_orphan = !is_in_use(cluster_roll(hub), tag);
        if (is_orphan) adopt(hub->webhooks, (uint64_t)tag, row);
        orphans->after = is_orphan ? row->entry : (tag + 1) << ENTRY_COUNT_BITS;
    }
}

void orphans_tick(struct hub *hub) {
    const struct roll *roll = cluster_roll(hub);
    if (!roll || !roll->nodes.count || hub->is_stalled || !cluster_is_eldest(hub)) return;
    struct orphans *orphans = &hub->webhooks->orphans;
    const struct outbox *outbox = &hub->webhooks->outbox;
    if (orphans->search == ORPHANS_FOUND &&
        (orphans->nodes != roll->nodes.count || orphans->newest_epoch != newest_epoch(roll)))
        *orphans = (struct orphans){newest_epoch(roll), roll->nodes.count, ORPHANS_PAGE_DUE,
                                    .taken = orphans->taken};
    /* Half of the room is kept for this node's own. */
    if (orphans->search != ORPHANS_PAGE_DUE || outbox->bytes > outbox->bytes_max / 2) return;
    orphans->search = ORPHANS_READING;
    vault_ask(hub->realm.vault,
              (struct job){JOB_SEARCH, .search = SEARCH_DELIVERIES, .from = orphans->after},
              on_page, hub);
}

void orphans_free(struct orphans *orphans) {
    uint32_t cursor = 0;
    for (void *last = NULL; (last = id_map_next(&orphans->taken, &cursor));) free(last);
    id_map_free(&orphans->taken);
}
