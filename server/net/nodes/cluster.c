#include "net/nodes/cluster.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/text.h"
#include "base/version.h"
#include "net/connection.h"
#include "net/edge/listeners.h"
#include "net/nodes/handover.h"
#include "net/nodes/post.h"
#include "net/nodes/waits.h"
#include "net/nodes/zoning.h"

enum { FIRST_ROLL_MS_MAX = 30000, PLAYERS_INTERVAL_MS = 1000, PATIENCE_LEASES = 2 };
/* A node stops serving with this part of its lease still to run. */
enum { LEASE_MARGIN_DIVISOR = 10 };

static int64_t lease_ms(const struct hub *hub) {
    return hub->config->node_lease * 1000;
}

int64_t cluster_patience_ms(const struct hub *hub) {
    return PATIENCE_LEASES * lease_ms(hub);
}

const struct roll *cluster_roll(const struct hub *hub) {
    return hub->cluster ? hub->cluster->roll : NULL;
}

uint64_t cluster_epoch(const struct hub *hub) {
    return hub->cluster ? hub->cluster->epoch : 0;
}

const struct node *cluster_find_node(const struct hub *hub, uint64_t epoch) {
    if (!hub->cluster) return NULL;
    EACH (node, &hub->cluster->roll->nodes) {
        if (node->epoch == epoch) return node;
    }
    return NULL;
}

bool cluster_has_others(const struct hub *hub) {
    return hub->cluster && hub->cluster->roll->nodes.count > 1;
}

uint64_t cluster_find_heir(const struct hub *hub) {
    if (!hub->cluster) return 0;
    EACH (node, &hub->cluster->roll->nodes) {
        if (node->epoch != hub->cluster->epoch && !node->card.is_draining && node_is_fresh(node))
            return node->epoch;
    }
    return 0;
}

bool cluster_is_eldest(const struct hub *hub) {
    return !hub->cluster || hub->cluster->roll->nodes.at[0].epoch == hub->cluster->epoch;
}

bool cluster_is_struck_off(const struct hub *hub) {
    return hub->cluster && hub->cluster->is_struck_off;
}

/* Another with this one's URL is what ran here before a crash. */
const char *cluster_url_of(const struct hub *hub, uint64_t epoch) {
    const struct node *node = cluster_find_node(hub, epoch);
    return node && node_is_fresh(node) && *node->card.url &&
                   !text_equal(node->card.url, hub->cluster->card.url)
               ? node->card.url
               : NULL;
}

static void add_to_list(struct buffer *list, const char *id) {
    if (list->length) buffer_add_text(list, ",");
    buffer_add_text(list, id);
}

static bool check_zone(const struct content *content, const char *id, struct error *error) {
    if (content_find(content, KIND_ZONE, id)) return true;
    struct nearest nearest = {.wanted = id};
    EACH_POINTER (zone, &content->zones) nearest_offer(&nearest, zone->is.id);
    return refuse(error, ERROR_BAD_REQUEST, "node.zones: the game has no zone '%.80s'%s", id,
                  nearest_hint(&nearest));
}

static bool read_preferred(struct hub *hub, struct error *error) {
    char *list = memory_copy_text(hub->config->node_zones ? hub->config->node_zones : "");
    bool ok = true;
    for (char *rest = list; ok && rest;) {
        const char *id = text_trim(strsep(&rest, ","));
        ok = !*id || check_zone(hub->content, id, error);
        if (*id) add_to_list(&hub->cluster->preferred, id);
    }
    free(list);
    return ok;
}

static void choose_url(struct hub *hub) {
    struct buffer *url = &hub->cluster->url;
    const char *address = hub->listeners->game.address;
    if (hub->config->node_url) {
        buffer_add_text(url, hub->config->node_url);
        return;
    }
    buffer_add_text(url, hub->listeners->tls.pair ? "wss://" : "ws://");
    buffer_add_text(url, address);
    if (text_starts_with(address, "0.0.0.0:") || text_starts_with(address, "[::]:"))
        log_warning("other nodes will send players to %s; set node.url to where they can reach "
                    "this one",
                    buffer_text(url));
}

static void describe_content(struct cluster *cluster, const struct content *content) {
    cluster->zones.length = 0;
    EACH_POINTER (zone, &content->zones) add_to_list(&cluster->zones, zone->is.id);
    cluster->card.zones = buffer_text(&cluster->zones);
    cluster->card.content_hash = content->hash;
}

static void fetch_rolls(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    for (struct roll *roll = NULL; cluster->steward && (roll = steward_take(cluster->steward));) {
        cluster->is_struck_off = roll->is_struck_off;
        cluster->serves_until_ms =
            roll->is_struck_off ? 0 : roll->good_until_ms - lease_ms(hub) / LEASE_MARGIN_DIVISOR;
        if (roll->is_struck_off) roll_free(roll);
        else array_push(&cluster->unread, roll);
    }
}

bool cluster_join(struct hub *hub, struct store *store, void (*wake)(void *context), void *context,
                  struct error *error) {
    if (!store->epoch) return true;
    struct cluster *cluster = hub->cluster = memory_new(1, sizeof *cluster);
    *cluster = (struct cluster){.epoch = store->epoch, .post = post_new(), .zoning = zoning_new()};
    if (!read_preferred(hub, error)) return false;
    choose_url(hub);
    cluster->card = (struct node_card){.url = buffer_text(&cluster->url),
                                       .version = QUESTD_VERSION,
                                       .preferred = buffer_text(&cluster->preferred),
                                       .is_draining = hub->admission.is_drained};
    describe_content(cluster, hub->content);
    cluster->steward = steward_start(store, &cluster->card, wake, context);
    const int64_t due_ms = steward_clock_ms() + FIRST_ROLL_MS_MAX;
    while (!cluster->unread.count && !cluster->is_struck_off && steward_clock_ms() < due_ms) {
        uv_sleep(1);
        fetch_rolls(hub);
    }
    if (cluster->unread.count) cluster->roll = cluster->unread.at[0];
    if (cluster->roll) log_info("joined as node %" PRIu64, cluster->epoch);
    return cluster->roll || refuse(error, ERROR_STORAGE_UNAVAILABLE,
                                   "cannot keep a lease in the database; is node.lease too short?");
}

void cluster_stop(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    if (!cluster || !cluster->steward) return;
    steward_stop(cluster->steward);
    cluster->steward = NULL;
}

void cluster_free(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    if (!cluster) return;
    if (cluster->rolls) roll_free(cluster->roll);
    EACH_POINTER (roll, &cluster->unread) roll_free(roll);
    array_free(&cluster->unread);
    post_free(cluster->post);
    zoning_free(cluster->zoning);
    array_free(&cluster->yields);
    array_free(&cluster->waits);
    buffer_free(&cluster->url);
    buffer_free(&cluster->zones);
    buffer_free(&cluster->preferred);
    free(cluster);
    hub->cluster = NULL;
}

void cluster_prompt(struct hub *hub) {
    if (hub->cluster->steward) steward_declare(hub->cluster->steward, &hub->cluster->card);
}

static void keep_card_current(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    struct node_card *card = &cluster->card;
    const struct content *content = hub->realm.world->content;
    const bool is_draining = cluster->is_leaving || hub->admission.is_drained;
    const int64_t players = hub->realm.views.viewers.count;
    if (card->content_hash == content->hash && card->is_draining == is_draining &&
        (card->players == players || hub_clock_ms(hub) < cluster->players_due_ms))
        return;
    if (card->content_hash != content->hash) describe_content(cluster, content);
    card->is_draining = is_draining;
    card->players = players;
    cluster->players_due_ms = hub_clock_ms(hub) + PLAYERS_INTERVAL_MS;
    cluster_prompt(hub);
}

/* The loop's own clock would not do: it does not move while the process is frozen in a turn. */
bool cluster_check_lease(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    if (!cluster) return true;
    const int64_t clock_ms = steward_clock_ms();
    if (clock_ms >= cluster->serves_until_ms) fetch_rolls(hub);
    const bool is_lapsed = clock_ms >= cluster->serves_until_ms;
    if (is_lapsed == cluster->is_lapsed) return !is_lapsed;
    cluster->is_lapsed = is_lapsed;
    if (!is_lapsed) {
        log_info("renewed the lease, and serving again");
        return true;
    }
    log_error("could not renew the lease in time, so this node has stopped serving");
    EACH_POINTER (connection, &hub->connections) connection_cut_off(connection);
    return false;
}

void cluster_leave(struct hub *hub) {
    if (hub->cluster) hub->cluster->is_leaving = true;
}

bool cluster_is_settled(const struct hub *hub) {
    return !hub->cluster || zoning_is_settled(hub);
}

/* What ran here before a crash has the same URL too, but has not renewed since this node joined. */
static void report_namesake(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    const struct node *own = cluster_find_node(hub, cluster->epoch);
    const bool had_one = cluster->has_namesake;
    cluster->has_namesake = false;
    EACH (node, &cluster->roll->nodes) {
        cluster->has_namesake |= own && node != own && text_equal(node->card.url, own->card.url) &&
                                 node->lease_ms - node->left_ms < own->age_ms;
    }
    if (cluster->has_namesake && !had_one)
        log_error("another node also has the node.url %s, so neither can send players to the other",
                  cluster->card.url);
}

/* A node that is stopping reads no letter: their senders learn that it has gone. */
static void read_rolls(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    fetch_rolls(hub);
    for (uint32_t i = 0; i < cluster->unread.count; i++) {
        if (cluster->rolls++) roll_free(cluster->roll);
        cluster->roll = cluster->unread.at[i];
        if (!hub->is_stopping) post_deliver(hub, cluster->roll);
        cluster->roll->letters.count = 0;
    }
    if (cluster->unread.count) report_namesake(hub);
    cluster->unread.count = 0;
}

void cluster_review(struct hub *hub) {
    if (!hub->cluster) return;
    read_rolls(hub);
    if (!cluster_check_lease(hub)) hub->is_stalled = true;
    if (!hub->is_stopping) keep_card_current(hub);
    post_review(hub);
    zoning_review(hub);
    waits_review(hub);
    handover_review(hub);
}

bool cluster_has_work(const struct hub *hub) {
    return hub->cluster &&
           (hub->cluster->unread.count || hub->realm.world->has_strays || waits_have_one_due(hub));
}
