#include "net/social/social.h"

#include "game/logic/variables.h"
#include "net/hub.h"
#include "net/social/mail.h"
#include "save/variables.h"

#define TIDINGS "tidings"

/* A node's last letters may come in the roll after the first that lacks it. */
enum { LAST_LETTERS_MS = 2 * LETTER_POLL_MS };

struct peer {
    uint64_t epoch;
    int64_t seen_ms;
};

struct social {
    struct mail mail;
    ARRAY(struct peer) peers;
    bool is_stale, is_reading; /* of the world's variables */
};

void social_start(struct hub *hub) {
    if (!cluster_epoch(hub)) return;
    hub->social = memory_new(1, sizeof *hub->social);
    hub->realm.mail = &hub->social->mail;
}

void social_free(struct hub *hub) {
    if (!hub->social) return;
    hub->realm.mail = NULL;
    mail_free(&hub->social->mail);
    array_free(&hub->social->peers);
    free(hub->social);
    hub->social = NULL;
}

/* While the store is only slow, the world still hears: nobody would tell it again. */
static bool can_hear(const struct hub *hub) {
    return hub->social && !hub->is_stopping && !world_is_short_of_ids(hub->realm.world);
}

/* A change that was being committed as a node joined was not sent to it, so it reads again. */
static void note_peer(struct hub *hub, uint64_t epoch) {
    struct social *social = hub->social;
    EACH (peer, &social->peers) {
        if (peer->epoch != epoch) continue;
        peer->seen_ms = hub_clock_ms(hub);
        return;
    }
    array_push(&social->peers, (struct peer){epoch, hub_clock_ms(hub)});
    realm_hear(&hub->realm, &(struct tiding){TIDING_NODE_CAME, epoch});
    mail_note_variables(&social->mail, epoch);
}

static void review_peers(struct hub *hub, const struct roll *roll) {
    struct social *social = hub->social;
    const uint64_t own = cluster_epoch(hub);
    EACH (node, &roll->nodes) {
        if (node->epoch != own) note_peer(hub, node->epoch);
    }
    for (uint32_t i = social->peers.count; i--;) {
        const struct peer peer = social->peers.at[i];
        if (hub_clock_ms(hub) - peer.seen_ms <= LAST_LETTERS_MS) continue;
        array_remove(&social->peers, i);
        realm_hear(&hub->realm, &(struct tiding){TIDING_NODE_WENT, peer.epoch});
        social->is_stale = true; /* it may have died before it could say so */
    }
    if (hub->realm.world->abroad.knows_peers) return;
    realm_hear(&hub->realm, &(struct tiding){TIDING_NODE_CAME, own});
    social->is_stale = true;
}

static void read_tidings(struct hub *hub, struct sender sender, const json_t *body) {
    if (!can_hear(hub)) return;
    note_peer(hub, sender.node);
    hub->social->is_stale |= mail_read(&hub->realm, sender.node, body);
}

const struct letter_kind social_letters[] = {{TIDINGS, read_tidings}, {0}};

static void on_variables_read(void *context, const struct job *job) {
    struct hub *hub = context;
    if (!hub->social) return;
    hub->social->is_reading = false;
    if (!job->ok || !can_hear(hub)) {
        hub->social->is_stale = true;
        return;
    }
    const struct world *world = hub->realm.world;
    double *values = variables_of_world(hub->realm.vault, &job->records);
    ARRAY(struct variable_reading) news = {0};
    EACH_POINTER (def, &world->content->variables) {
        if (variable_is_set(values, def) && values[def->is.index] != variable_get(world, NULL, def))
            array_push(&news, (struct variable_reading){def, .value = values[def->is.index]});
    }
    if (news.count)
        realm_hear(&hub->realm, &(struct tiding){TIDING_VARIABLES, world->node,
                                                 .readings = {news.at, news.count}});
    array_free(&news);
    free(values);
}

void social_tick(struct hub *hub) {
    if (!can_hear(hub) || !cluster_roll(hub)) return;
    struct social *social = hub->social;
    review_peers(hub, cluster_roll(hub));
    if (!social->is_stale || social->is_reading) return;
    social->is_stale = false;
    social->is_reading = true;
    vault_ask(hub->realm.vault, (struct job){JOB_READ}, on_variables_read, hub);
}

void social_post(struct hub *hub) {
    if (!hub->social || !hub->social->mail.bags.count) return;
    struct buffer members = {0};
    EACH (bag, &hub->social->mail.bags) {
        members.length = 0;
        mailbag_write(&members, bag);
        post_send(hub, bag->node, TIDINGS, buffer_span(&members));
    }
    buffer_free(&members);
    mail_free(&hub->social->mail);
}
