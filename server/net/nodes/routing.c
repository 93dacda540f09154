#include "net/nodes/routing.h"

#include <inttypes.h>

#include "base/json_reader.h"
#include "base/text.h"
#include "game/world/zones.h"
#include "net/nodes/handover.h"
#include "net/nodes/visits.h"
#include "net/nodes/waits.h"
#include "net/nodes/zoning.h"

/* One whose instance has gone, or is on a node that is draining, is sent back from any other. */
static uint64_t find_node_of_instance(const struct hub *hub, uint64_t host) {
    const uint64_t own = cluster_epoch(hub);
    const uint64_t candidates[] = {host, own, cluster_find_heir(hub)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const struct node *node = cluster_find_node(hub, candidates[i]);
        if (node && !node->card.is_draining) return node->epoch;
    }
    return cluster_find_node(hub, host) ? host : own;
}

uint64_t routing_find_node(const struct hub *hub, const struct zone_def *zone, uint64_t host) {
    const uint64_t own = cluster_epoch(hub);
    if (zone->instanced) return find_node_of_instance(hub, host);
    if (!world_zone(hub->realm.world, zone)->is_elsewhere) return own;
    const uint64_t owner = zoning_owner(hub, zone);
    return owner == own ? 0 : owner;
}

bool routing_refuse(struct error *error, const char *url) {
    return refuse_with(error, ERROR_REDIRECT, DETAILS(TEXT_DETAIL("url", url)),
                       "another node serves this; connect to %s", url);
}

bool routing_is_here(const struct hub *hub, const struct actor *actor) {
    return !hub->cluster || actor->present ||
           routing_find_node(hub, actor->zone->def, actor->host) == cluster_epoch(hub);
}

/* Nobody is sent away on the word of an old roll: the node that sent them here may know better. */
static void redirect_or_wait(struct errand *errand, uint64_t node) {
    const char *url = cluster_url_of(errand->hub, node);
    if (url && roll_is_newer(errand->hub, errand->since_roll))
        errand_finish(errand, routing_refuse(&errand->error, url));
    else wait_then(errand, url ? AT_NEWER_ROLL : AT_NEXT_ROLL, errand_redo);
}

bool routing_send_on(struct call *call, const struct actor *actor) {
    struct hub *hub = call->hub;
    struct account *account = call->connection->account;
    const uint64_t node = routing_find_node(hub, actor->zone->def, actor->host);
    const char *url = cluster_url_of(hub, node);
    if (!url || !roll_is_newer(hub, call->since_roll)) {
        redirect_or_wait(errand_start(call), node);
        return true;
    }
    if (!account->playing) handover_yield(hub, account, (struct sender){node});
    return routing_refuse(call->work.error, url);
}

static uint64_t find_node_of_row(const struct hub *hub, const struct character_record *record) {
    const struct content *content = hub->realm.world->content;
    struct arena arena = {0};
    json_error_t problem;
    const json_t *state = read_json(&arena, text_span(record->state), &problem);
    const char *id = text_at(state, "zone");
    const struct zone_def *zone = id ? content_find_saved(content, KIND_ZONE, id) : NULL;
    const uint64_t host = (uint64_t)json_integer_value(json_object_get(state, "host"));
    const uint64_t node = zone ? routing_find_node(hub, zone, host) : cluster_epoch(hub);
    arena_free(&arena);
    return node;
}

void routing_enter_as_visitor(struct errand *errand, const struct records *rows, actor_id id) {
    EACH (row, &rows->list) {
        const struct character_record *record = row->fields;
        if (row->table != TABLE_CHARACTERS || (actor_id)record->id != id) continue;
        const uint64_t node = find_node_of_row(errand->hub, record);
        if (node == cluster_epoch(errand->hub)) visit_take_account(errand, id);
        else redirect_or_wait(errand, node);
        return;
    }
    errand_finish(errand,
                  refuse(&errand->error, ERROR_NOT_FOUND, "you have no character %" PRIu64, id));
}
