#include "net/masters/outlook.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/text.h"

const char *const trait_names[TRAIT_COUNT] = {"content", "version", "schema"};

int64_t outlook_players(const struct hub *hub) {
    int64_t players = hub->realm.views.viewers.count;
    if (!cluster_roll(hub)) return players;
    EACH (node, &cluster_roll(hub)->nodes) {
        if (node->epoch != cluster_epoch(hub)) players += node->card.players;
    }
    return players;
}

static bool are_alike(const struct node *left, const struct node *right, enum trait trait) {
    return trait == TRAIT_CONTENT ? left->card.content_hash == right->card.content_hash
                                  : text_equal(left->card.version, right->card.version);
}

bool outlook_differs(const struct roll *roll, const struct node *node, enum trait trait) {
    if (trait == TRAIT_SCHEMA) return node->schema != roll->schema;
    const struct node *usual = node;
    uint32_t most = 0;
    EACH (candidate, &roll->nodes) {
        uint32_t count = 0;
        EACH (other, &roll->nodes) count += are_alike(other, candidate, trait);
        if (count > most) {
            most = count;
            usual = candidate;
        }
        if (most * 2 > roll->nodes.count) break;
    }
    return !are_alike(node, usual, trait);
}

/* A node's version and schema go with its epoch. */
static uint64_t hash_traits(const struct roll *roll) {
    uint64_t hash = (uint64_t)roll->schema;
    EACH (node, &roll->nodes)
        hash = hash_scramble(hash_scramble(hash + node->epoch) ^ node->card.content_hash);
    return hash;
}

static bool log_differences(const struct roll *roll, const struct node *node) {
    bool differs = false;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (!outlook_differs(roll, node, trait)) continue;
        differs = true;
        log_warning("node %" PRIu64 " at %s differs in its %s: it has content %016" PRIx64
                    ", version %s and schema %" PRId64,
                    node->epoch, node->card.url, trait_names[trait], node->card.content_hash,
                    node->card.version, node->schema);
    }
    return differs;
}

void outlook_tick(struct hub *hub) {
    const struct roll *roll = cluster_roll(hub);
    if (!roll || hash_traits(roll) == hub->logged_traits) return;
    hub->logged_traits = hash_traits(roll);
    const bool differed = hub->nodes_differ;
    hub->nodes_differ = false;
    EACH (node, &roll->nodes) hub->nodes_differ |= log_differences(roll, node);
    if (differed && !hub->nodes_differ) log_info("no node differs any longer");
}

static int compare_zones(const void *left, const void *right) {
    return strcmp(((const struct zone_lease *)left)->zone,
                  ((const struct zone_lease *)right)->zone);
}

struct zone_leases outlook_zones(const struct hub *hub) {
    struct zone_leases zones = {0};
    const struct roll *roll = cluster_roll(hub);
    if (!roll) return zones;
    EACH (lease, &roll->zones) array_push(&zones.list, *lease);
    array_sort(&zones.list, compare_zones);
    const uint32_t owned = zones.list.count;
    EACH_POINTER (zone, &hub->realm.world->zones) {
        if (zone->def->instanced || zone != world_zone(hub->realm.world, zone->def)) continue;
        const struct zone_lease vacant = {zone->def->is.id};
        if (!owned || !bsearch(&vacant, zones.list.at, owned, sizeof vacant, compare_zones))
            array_push(&zones.list, vacant);
    }
    array_sort(&zones.list, compare_zones);
    return zones;
}
