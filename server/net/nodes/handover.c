#include "net/nodes/handover.h"

#include "base/text.h"
#include "net/nodes/routing.h"
#include "net/nodes/visits.h"

void handover_yield(struct hub *hub, struct account *account, struct sender to) {
    struct vault *vault = hub->realm.vault;
    if (account->is_yielding) {
        post_answer(hub, to, text_span(""));
        return;
    }
    account->is_yielding = true;
    account->holds++;
    account->gate = vault->next_commit;
    vault_save_time(vault);
    array_push(&hub->cluster->yields,
               (struct yield){account, to, hub_clock_ms(hub) + cluster_patience_ms(hub) / 2});
}

/* Where the client can wait for a zone that has no node just now. */
static const char *find_waiting_room(const struct hub *hub) {
    const struct cluster *cluster = hub->cluster;
    const char *url = cluster_url_of(hub, cluster->card.is_draining ? cluster_find_heir(hub) : 0);
    return url ? url : cluster->card.url;
}

static void send_away(struct hub *hub, struct character *character) {
    struct account *account = character->account;
    struct connection *connection = account->playing;
    const struct actor *actor = character->actor;
    if (!connection || connection->character != character || connection->close_code) {
        if (connection && connection->character == character) connection_leave_world(connection);
        else realm_leave(&hub->realm, character, NULL);
        return;
    }
    const uint64_t node = routing_find_node(hub, actor->zone->def, actor->host);
    const char *url = cluster_url_of(hub, node);
    /* Its client is told the events of the step that moved it, such as a quest's end. */
    viewer_flush(&hub->realm.views, connection->viewer, (struct span){0});
    realm_depart(&hub->realm, character, connection->viewer);
    account->playing = NULL;
    connection->character = NULL;
    connection->viewer = NULL;
    if (url) handover_yield(hub, account, (struct sender){node});
    connection_send_event(connection, &(struct event){.kind = EVENT_REDIRECT,
                                                      .name = url ? url : find_waiting_room(hub)});
    connection_close(connection, CLOSE_REDIRECTED, "your character goes on at another node");
}

/* One's leaving may move another, so each is looked at again when its turn comes. */
void handover_send_strays(struct hub *hub) {
    struct world *world = hub->realm.world;
    if (!world->has_strays) return;
    world->has_strays = false;
    ARRAY(actor_id) strays = {0};
    EACH_POINTER (zone, &world->zones) {
        if (!zone->is_elsewhere) continue;
        EACH_POINTER (player, &zone->players) array_push(&strays, player->id);
    }
    EACH (id, &strays) {
        struct character *character = id_map_get(&hub->realm.vault->characters, *id);
        if (character && character->actor->present && character->actor->zone->is_elsewhere)
            send_away(hub, character);
    }
    array_free(&strays);
}

static bool is_in_world(const struct account *account) {
    EACH_POINTER (character, &account->characters) {
        if (character->actor->present) return true;
    }
    return false;
}

/* False while it has to wait for a request, or an operator, to finish with the account. */
static bool conclude(struct hub *hub, const struct yield *yield) {
    struct account *account = yield->account;
    const bool is_off = is_in_world(account) || account->is_deleted ||
                        hub_clock_ms(hub) >= yield->due_ms ||
                        (hub->is_stopping && account->holds > 1);
    if (!is_off && account->holds > 1) return false;
    account->is_yielding = false;
    vault_release(hub->realm.vault, account);
    if (!is_off) vault_pass(hub->realm.vault, account, yield->to.node);
    post_answer(hub, yield->to, text_span(is_off ? "" : "\"passed\":true"));
    return true;
}

static void conclude_all(struct hub *hub) {
    struct cluster *cluster = hub->cluster;
    uint32_t kept = 0;
    EACH (yield, &cluster->yields) {
        if (!conclude(hub, yield)) cluster->yields.at[kept++] = *yield;
    }
    cluster->yields.count = kept;
}

void handover_review(struct hub *hub) {
    handover_send_strays(hub);
    hub_detach_leaving(hub);
    conclude_all(hub);
    if (!hub->cluster->yields.count) return;
    EACH_POINTER (connection, &hub->connections) visit_begin_if_yielding(connection);
    conclude_all(hub);
}

struct want {
    struct hub *hub;
    struct sender sender;
    actor_id entrant;
};

static void evict(struct hub *hub, struct account *account) {
    struct connection *playing = account->playing;
    if (playing) {
        connection_leave_world(playing);
        connection_close(playing, CLOSE_ENTERED_ELSEWHERE, "this account entered from elsewhere");
    }
    EACH_POINTER (character, &account->characters) {
        if (character->lingers) realm_leave(&hub->realm, character, NULL);
    }
}

/* One that is in the world here stays, whatever its row says: it may be in a battle. */
static bool needs_room(const struct account *account, actor_id entrant) {
    const struct character *character = account_find_character(account, entrant);
    return character && !character->actor->present;
}

static void on_wanted_held(void *context, struct account *account, const struct error *failure) {
    (void)failure; /* the asker looks again for who has it */
    struct want *want = context;
    struct hub *hub = want->hub;
    if (account && needs_room(account, want->entrant)) evict(hub, account);
    if (account && !is_in_world(account)) handover_yield(hub, account, want->sender);
    else post_answer(hub, want->sender, text_span(account ? "\"playing\":true" : ""));
    if (account) vault_release(hub->realm.vault, account);
    free(want);
}

static void read_want(struct hub *hub, struct sender sender, const json_t *body) {
    const struct want want = {hub, sender, letter_id(body, "entrant")};
    const uint64_t account = letter_id(body, "account");
    if (account)
        vault_hold(hub->realm.vault, account, on_wanted_held, memory_copy(&want, sizeof want));
    else post_answer(hub, sender, text_span(""));
}

const struct letter_kind handover_letters[] = {{"account.want", read_want}, {0}};
