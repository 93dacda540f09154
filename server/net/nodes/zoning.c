#include "net/nodes/zoning.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/text.h"
#include "game/world/zones.h"
#include "net/hub.h"
#include "net/nodes/allotment.h"
#include "net/nodes/cluster.h"
#include "save/variables.h"

/* Rolls still show the zone as this node's until they reflect that commit. */
struct pass {
    char *zone;
    uint64_t to, commit;
};

struct zoning {
    ARRAY(struct pass) passes;
    ARRAY(char *) opening; /* their variables are being read */
    uint64_t seen_rolls, seen_signature;
    bool is_settled, was_draining;
};

struct zoning *zoning_new(void) {
    return memory_new(1, sizeof(struct zoning));
}

static void forget_opening(struct zoning *zoning) {
    EACH_POINTER (id, &zoning->opening) free(id);
    array_free(&zoning->opening);
}

void zoning_free(struct zoning *zoning) {
    EACH (pass, &zoning->passes) free(pass->zone);
    array_free(&zoning->passes);
    forget_opening(zoning);
    free(zoning);
}

uint64_t zoning_owner(const struct hub *hub, const struct zone_def *zone) {
    const struct cluster *cluster = hub->cluster;
    const char *id = zone->is.id;
    EACH (pass, &cluster->zoning->passes) {
        if (pass->commit > cluster->roll->last_commit && text_equal(pass->zone, id))
            return pass->to;
    }
    EACH (lease, &cluster->roll->zones) {
        if (text_equal(lease->zone, id)) return lease->epoch;
    }
    return 0;
}

bool zoning_is_settled(const struct hub *hub) {
    const struct cluster *cluster = hub->cluster;
    return cluster->zoning->is_settled && (cluster->zoning->was_draining || !cluster->is_leaving);
}

/* Its players are handed over in the same turn, and so in the same commit. */
static void pass_on(struct hub *hub, const char *id, uint64_t to) {
    struct vault *vault = hub->realm.vault;
    records_add_deed(&vault->pending, (struct deed){DEED_PASS_ZONE, to, .name = id});
    array_push(&hub->cluster->zoning->passes,
               (struct pass){memory_copy_text(id), to, vault->next_commit});
    if (to) log_info("passing the zone %s to node %" PRIu64, id, to);
}

static void fill(struct hub *hub, const struct zone_def *zone, const struct records *shared) {
    struct records rows = {0};
    variables_copy_zone_rows(&rows, hub->realm.world->content, zone, shared);
    if (rows.list.count) realm_take_variables(&hub->realm, &rows);
    records_free(&rows);
    realm_place(&hub->realm, &(struct placement){zone, .is_here = true});
    log_info("serving the zone %s", zone->is.id);
}

static void on_variables_read(void *context, const struct job *job) {
    struct hub *hub = context;
    struct zoning *zoning = hub->cluster->zoning;
    if (job->ok) hub_catch_up(hub);
    EACH_POINTER (id, &zoning->opening) {
        const struct zone_def *zone = job->ok && !hub->is_stalled
                                          ? content_find(hub->realm.world->content, KIND_ZONE, id)
                                          : NULL;
        if (zone && !zone->instanced) fill(hub, zone, &job->records);
    }
    forget_opening(zoning);
    if (job->ok) cluster_prompt(hub);
}

/* False if it has had to act, or is waiting for another node to. */
static bool settle_zone(struct hub *hub, const struct zone_def *def, uint64_t allotted) {
    struct cluster *cluster = hub->cluster;
    const uint64_t owner = zoning_owner(hub, def);
    const bool is_filled = !world_zone(hub->realm.world, def)->is_elsewhere;
    const bool has_it = owner == cluster->epoch;
    const bool wants_it = allotted == cluster->epoch;
    if (is_filled && !(has_it && wants_it)) realm_place(&hub->realm, &(struct placement){def});
    if (has_it && !wants_it) pass_on(hub, def->is.id, allotted);
    if (has_it && wants_it && !is_filled)
        array_push(&cluster->zoning->opening, memory_copy_text(def->is.id));
    if (wants_it && !owner) steward_claim(cluster->steward, def->is.id);
    return has_it == wants_it && is_filled == wants_it;
}

static void settle_instances(struct hub *hub, const struct allotment *allotment,
                             const struct zone_def *def) {
    const struct zone *empty = world_zone(hub->realm.world, def);
    uint64_t hosts[NODES_MAX];
    const uint32_t count = allotment_hosts(allotment, def, hosts);
    const bool may_stay = !hub->cluster->card.is_draining || !count;
    if (!may_stay || count != empty->hosts.count ||
        (count && memcmp(hosts, empty->hosts.at, count * sizeof *hosts) != 0))
        realm_place(&hub->realm, &(struct placement){def, may_stay, hosts, count});
}

/* After a reload that removed a zone, or made it instanced. */
static void give_up_unknown(struct hub *hub) {
    const struct cluster *cluster = hub->cluster;
    EACH (lease, &cluster->roll->zones) {
        if (lease->epoch != cluster->epoch) continue;
        const struct zone_def *def =
            content_find(hub->realm.world->content, KIND_ZONE, lease->zone);
        if (!def || def->instanced) pass_on(hub, lease->zone, 0);
    }
}

static void settle(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    struct zoning *zoning = cluster->zoning;
    hub_catch_up(hub);
    const struct content *content = hub->realm.world->content;
    struct allotment allotment = allotment_make(content, cluster->roll);
    if (cluster->card.is_draining && cluster_find_heir(hub)) realm_call_off_battles(&hub->realm);
    zoning->was_draining = cluster->card.is_draining;
    zoning->is_settled = true;
    EACH_POINTER (def, &content->zones) {
        if (def->instanced) settle_instances(hub, &allotment, def);
        else zoning->is_settled &= settle_zone(hub, def, allotment.owners[def->is.index]);
    }
    give_up_unknown(hub);
    allotment_free(&allotment);
    if (zoning->opening.count)
        vault_ask(hub->realm.vault, (struct job){JOB_READ}, on_variables_read, hub);
}

static uint64_t sign(const struct roll *roll) {
    uint64_t hash = 0;
    EACH (node, &roll->nodes) {
        hash = hash_scramble(hash_scramble(hash ^ node->epoch) ^ node->card.content_hash);
        hash = hash_scramble(hash + node->card.is_draining + (node_is_fresh(node) ? 2U : 0U));
    }
    EACH (lease, &roll->zones)
        hash = hash_bytes(hash_scramble(hash ^ lease->epoch), lease->zone, strlen(lease->zone));
    return hash;
}

static void forget_finished_passes(struct zoning *zoning, uint64_t last_commit) {
    uint32_t kept = 0;
    EACH (pass, &zoning->passes) {
        if (pass->commit > last_commit) zoning->passes.at[kept++] = *pass;
        else free(pass->zone);
    }
    zoning->passes.count = kept;
}

/* It waits until the roll shows this node as it is. Or the others, who would not know that it is
 * draining, would pass its zones straight back. */
void zoning_review(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    struct zoning *zoning = cluster->zoning;
    if (zoning->seen_rolls == cluster->rolls || hub->is_stalled || zoning->opening.count) return;
    zoning->seen_rolls = cluster->rolls;
    forget_finished_passes(zoning, cluster->roll->last_commit);
    const struct node *own = cluster_find_node(hub, cluster->epoch);
    if (zoning->passes.count || !own || !node_is_fresh(own) ||
        own->card.is_draining != cluster->card.is_draining ||
        own->card.content_hash != hub->realm.world->content->hash)
        return;
    const uint64_t signature = sign(cluster->roll);
    if (zoning->is_settled && signature == zoning->seen_signature) return;
    zoning->seen_signature = signature;
    settle(hub);
}
