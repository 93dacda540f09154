#include "net/nodes/allotment.h"

#include "base/text.h"
#include "net/nodes/cluster.h"

enum { NOBODY = NODES_MAX };

static uint32_t count_nodes(const struct roll *roll) {
    return roll->nodes.count < NODES_MAX ? roll->nodes.count : NODES_MAX;
}

static uint8_t *appetite_at(const struct allotment *allotment, uint32_t node, uint32_t zone) {
    return &allotment->appetites[(size_t)node * allotment->zone_count + zone];
}

static void raise_listed(const struct content *content, uint8_t *row, const char *ids,
                         enum appetite from, enum appetite to) {
    char *list = memory_copy_text(ids);
    for (char *rest = list; rest;) {
        const struct zone_def *zone = content_find(content, KIND_ZONE, strsep(&rest, ","));
        if (zone && row[zone->is.index] == from) row[zone->is.index] = (uint8_t)to;
    }
    free(list);
}

static void read_appetites(const struct content *content, const struct node *node, uint8_t *row) {
    if (node->card.is_draining || !node_is_fresh(node)) return;
    raise_listed(content, row, node->card.zones, APPETITE_NONE,
                 *node->card.preferred ? APPETITE_LAST_RESORT : APPETITE_ANY);
    raise_listed(content, row, node->card.preferred, APPETITE_LAST_RESORT, APPETITE_NAMED);
}

/* Of those that want it most, the one with the fewest zones; then the oldest. */
static uint32_t choose(const struct allotment *allotment, uint32_t zone, const uint32_t *loads) {
    uint32_t chosen = NOBODY;
    uint8_t most = APPETITE_NONE;
    for (uint32_t node = 0; node < count_nodes(allotment->roll); node++) {
        const uint8_t appetite = *appetite_at(allotment, node, zone);
        if (appetite > most || (most && appetite == most && loads[node] < loads[chosen])) {
            most = appetite;
            chosen = node;
        }
    }
    return chosen;
}

static bool should_move(const struct allotment *allotment, uint32_t zone, uint32_t from,
                        uint32_t to, const uint32_t *loads) {
    if (from == NOBODY || to == NOBODY) return to != NOBODY;
    if (!node_is_fresh(&allotment->roll->nodes.at[from])) return false;
    return *appetite_at(allotment, from, zone) < *appetite_at(allotment, to, zone) ||
           loads[from] > loads[to] + 1;
}

static uint32_t find_place(const struct roll *roll, uint64_t epoch) {
    for (uint32_t node = 0; node < count_nodes(roll); node++) {
        if (roll->nodes.at[node].epoch == epoch) return node;
    }
    return NOBODY;
}

/* Each move raises a zone's appetite or evens out the loads, so there is an end to them. */
static bool move_zones(const struct allotment *allotment, const struct content *content,
                       uint32_t *places, uint32_t *loads, bool evens_out) {
    bool has_moved = false;
    for (uint32_t zone = allotment->zone_count; zone--;) {
        const uint32_t from = places[zone];
        const uint32_t to =
            content->zones.at[zone]->instanced ? NOBODY : choose(allotment, zone, loads);
        if (!should_move(allotment, zone, from, to, loads)) continue;
        if (!evens_out && from != NOBODY &&
            *appetite_at(allotment, from, zone) == *appetite_at(allotment, to, zone))
            continue;
        if (from != NOBODY) loads[from]--;
        loads[to]++;
        places[zone] = to;
        has_moved = true;
    }
    return has_moved;
}

/* Nodes that know different zones would each even out in their own way, and undo each other. */
static bool have_same_zones(const struct roll *roll) {
    EACH (node, &roll->nodes) {
        if (!text_equal(node->card.zones, roll->nodes.at[0].card.zones)) return false;
    }
    return true;
}

struct allotment allotment_make(const struct content *content, const struct roll *roll) {
    const uint32_t zone_count = content->zones.count;
    const struct allotment allotment = {roll, zone_count,
                                        memory_new((size_t)count_nodes(roll) * zone_count + 1, 1),
                                        memory_new(zone_count + 1, sizeof(uint64_t))};
    for (uint32_t node = 0; node < count_nodes(roll); node++)
        read_appetites(content, &roll->nodes.at[node], appetite_at(&allotment, node, 0));
    uint32_t *places = memory_new(zone_count + 1, sizeof *places);
    uint32_t loads[NODES_MAX + 1] = {0};
    for (uint32_t zone = 0; zone < zone_count; zone++) places[zone] = NOBODY;
    EACH (lease, &roll->zones) {
        const struct zone_def *zone = content_find(content, KIND_ZONE, lease->zone);
        const uint32_t place = find_place(roll, lease->epoch);
        if (zone && !zone->instanced) places[zone->is.index] = place;
        loads[place]++; /* also for one that this node does not know, so that all count alike */
    }
    /* What must move goes first, which often evens the loads out by itself. */
    move_zones(&allotment, content, places, loads, false);
    while (have_same_zones(roll) && move_zones(&allotment, content, places, loads, true)) continue;
    for (uint32_t zone = 0; zone < zone_count; zone++)
        allotment.owners[zone] = places[zone] == NOBODY ? 0 : roll->nodes.at[places[zone]].epoch;
    free(places);
    return allotment;
}

uint32_t allotment_hosts(const struct allotment *allotment, const struct zone_def *zone,
                         uint64_t hosts[NODES_MAX]) {
    uint32_t count = 0;
    uint8_t most = APPETITE_LAST_RESORT;
    for (uint32_t node = 0; node < count_nodes(allotment->roll); node++) {
        const uint8_t appetite = *appetite_at(allotment, node, zone->is.index);
        if (appetite < most) continue;
        if (appetite > most) count = 0;
        most = appetite;
        hosts[count++] = allotment->roll->nodes.at[node].epoch;
    }
    return count;
}

void allotment_free(struct allotment *allotment) {
    free(allotment->appetites);
    free(allotment->owners);
}
