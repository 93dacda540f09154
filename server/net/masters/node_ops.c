/* Looking at the nodes that share the store. */
#include <inttypes.h>
#include <stdio.h>

#include "net/admin.h"
#include "net/masters/outlook.h"

static void write_node(struct buffer *out, const struct hub *hub, const struct node *node) {
    const struct roll *roll = cluster_roll(hub);
    const bool is_own = node->epoch == cluster_epoch(hub);
    char hash[NUMBER_TEXT_BYTES];
    snprintf(hash, sizeof hash, "%016" PRIx64, node->card.content_hash);
    write_object(out, NULL);
    write_integer(out, "epoch", (int64_t)node->epoch);
    write_text(out, "url", node->card.url);
    write_text(out, "version", node->card.version);
    write_text(out, "content", hash);
    write_integer(out, "schema", node->schema);
    write_integer(out, "players", is_own ? hub->realm.views.viewers.count : node->card.players);
    write_integer(out, "accounts", node->accounts);
    write_bool(out, "draining", node->card.is_draining);
    write_integer(out, "age", node->age_ms);
    write_integer(out, "lease", node->lease_ms);
    write_integer(out, "lease_left", node->left_ms);
    write_array(out, "differs");
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (outlook_differs(roll, node, trait)) write_text(out, NULL, trait_names[trait]);
    }
    write_array_end(out);
    write_object_end(out);
}

static void write_zones(struct buffer *out, const struct hub *hub) {
    struct zone_leases zones = outlook_zones(hub);
    write_array(out, "zones");
    EACH (lease, &zones.list) {
        write_object(out, NULL);
        write_text(out, "zone", lease->zone);
        if (lease->epoch) write_integer(out, "node", (int64_t)lease->epoch);
        write_object_end(out);
    }
    write_array_end(out);
    array_free(&zones.list);
}

static bool write_roll(struct admin_call *call) {
    const struct roll *roll = cluster_roll(call->hub);
    struct buffer *out = &call->result;
    if (!roll)
        return refuse(&call->error, ERROR_WRONG_STATE,
                      "this server is alone, since store.url is not set");
    write_integer(out, "node", (int64_t)cluster_epoch(call->hub));
    write_integer(out, "schema", roll->schema);
    write_array(out, "nodes");
    EACH (node, &roll->nodes) write_node(out, call->hub, node);
    write_array_end(out);
    write_zones(out, call->hub);
    return true;
}

static void start_nodes(struct admin_call *call, const void *given) {
    (void)given;
    admin_finish(call, write_roll(call), 0);
}

const struct admin_op node_ops[] = {
    {.op =
         {"nodes",
          "Lists the nodes that share the store, and who owns each zone. It is what this node "
          "last read, so it works while the store is stalled.",
          .result = FIELDS(
              {RESULT("node"), FIELD_WHOLE, "This node's epoch.", .required = true},
              {RESULT("schema"), FIELD_WHOLE, "The database's.", .required = true},
              {RESULT("nodes"), FIELD_JSON,
               "A list, oldest first, of `epoch`, `url`, `version`, `content` (a hash), `schema`, "
               "`players`, `accounts`, `draining`; `age`, `lease` and `lease_left`, in "
               "milliseconds; and `differs`, which lists `content` or `version` if that is not "
               "most nodes', "
               "and `schema` if that is not the database's.",
               .required = true},
              {RESULT("zones"), FIELD_JSON,
               "A list of `zone` and, if it has an owner, that one's epoch as `node`.",
               .required = true})},
     .start = start_nodes,
     .while_stalled = true,
     .only_looks = true},
    {.start = NULL},
};
