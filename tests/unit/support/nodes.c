#include "tests/unit/support/nodes.h"

#include "save/snapshot.h"

static void open_node(struct nodes *nodes, uint32_t index) {
    static const uint64_t hosts[NODE_COUNT] = {1, 2, 3};
    struct test_node *node = &nodes->at[index];
    struct stage *stage = &node->stage;
    struct error error;
    *stage = (struct stage){nodes->content, .store = store_open_sqlite(NULL, &error)};
    const struct realm_origin origin = {index, (index + 1) * (uint64_t)ID_BLOCK_SIZE, 1000,
                                        index + 1};
    ck_assert(realm_open(&stage->realm,
                         &(struct realm_options){nodes->content, stage->store, .origin = &origin},
                         &error));
    stage->realm.mail = &node->mail;
    EACH_POINTER (zone, &nodes->content->zones)
        realm_place(&stage->realm,
                    &(struct placement){zone, true, hosts, zone->instanced ? NODE_COUNT : 0});
}

void when_nodes_meet(struct nodes *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint64_t epoch = 1; epoch <= count; epoch++)
            realm_hear(&nodes->at[i].stage.realm, &(struct tiding){TIDING_NODE_CAME, epoch});
    }
}

struct nodes *given_nodes(const char *game, uint32_t acquainted) {
    struct nodes *nodes = memory_new(1, sizeof *nodes);
    nodes->content = given_content(game);
    for (uint32_t i = 0; i < NODE_COUNT; i++) open_node(nodes, i);
    when_nodes_meet(nodes, acquainted);
    return nodes;
}

void nodes_destroy(struct nodes *nodes) {
    for (uint32_t i = 0; i < nodes->wanderer_count; i++) records_free(&nodes->wanderers[i].rows);
    for (uint32_t i = 0; i < NODE_COUNT; i++) realm_close(&nodes->at[i].stage.realm);
    for (struct test_node *node = nodes->at; node < nodes->at + NODE_COUNT; node++) {
        stage_close(&node->stage);
        mail_free(&node->mail);
        EACH (letter, &node->inbox) json_decref(letter->body);
        array_free(&node->inbox);
    }
    content_free(nodes->content);
    free(nodes);
}

struct wanderer *given_a_wanderer(struct nodes *nodes, uint32_t node, const char *name) {
    ck_assert_uint_lt(nodes->wanderer_count, WANDERERS_MAX);
    struct wanderer *wanderer = &nodes->wanderers[nodes->wanderer_count++];
    *wanderer = (struct wanderer){given_a_player(&nodes->at[node].stage, name), &nodes->at[node]};
    when_letters_arrive(nodes);
    return wanderer;
}

void nodes_post(struct nodes *nodes) {
    struct buffer text = {0};
    for (uint32_t i = 0; i < NODE_COUNT; i++) {
        EACH (bag, &nodes->at[i].mail.bags) {
            text.length = 0;
            write_object(&text, NULL);
            mailbag_write(&text, bag);
            write_object_end(&text);
            json_t *body = json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES, NULL);
            require(body, "not JSON: %s", buffer_text(&text));
            array_push(&nodes->at[bag->node - 1].inbox, (struct posted){i + 1, body});
            nodes->at[i].letters++;
        }
        mail_free(&nodes->at[i].mail);
    }
    buffer_free(&text);
}

bool nodes_deliver_one(struct nodes *nodes, uint32_t node) {
    nodes_post(nodes);
    struct test_node *reader = &nodes->at[node];
    if (!reader->inbox.count) return false;
    const struct posted letter = reader->inbox.at[0];
    array_remove(&reader->inbox, 0);
    mail_read(&reader->stage.realm, letter.from, letter.body);
    json_decref(letter.body);
    nodes_post(nodes);
    return true;
}

void when_letters_arrive(struct nodes *nodes) {
    enum { ROUNDS_MAX = 10000 };
    bool any = true;
    for (int round = 0; any; round++) {
        require(round < ROUNDS_MAX, "the nodes never fall silent");
        any = false;
        for (uint32_t i = 0; i < NODE_COUNT; i++) any |= nodes_deliver_one(nodes, i);
    }
    for (uint32_t i = 0; i < NODE_COUNT; i++) stage_flush(&nodes->at[i].stage);
}

void when_all_wait(struct nodes *nodes, int64_t duration_ms) {
    for (uint32_t i = 0; i < NODE_COUNT; i++) when_waiting(&nodes->at[i].stage, duration_ms);
    when_letters_arrive(nodes);
}

void when_departing(struct wanderer *wanderer) {
    struct realm *realm = &wanderer->node->stage.realm;
    struct player *player = wanderer->player;
    realm_depart(realm, player->character, player->viewer);
    vault_write_due(realm->vault);
    snapshot_write(&wanderer->rows, realm->world, player->account, &realm->scratch);
    vault_drop(realm->vault, player->account);
    player->viewer = NULL;
    json_object_clear(player->state);
    wanderer->node = NULL;
}

void when_arriving(struct nodes *nodes, struct wanderer *wanderer, uint32_t node) {
    struct stage *stage = &nodes->at[node].stage;
    struct player *player = wanderer->player;
    struct error error;
    wanderer->node = &nodes->at[node];
    player->account = vault_adopt(stage->realm.vault, player->account_id);
    player->account->holds = 1;
    ck_assert(vault_read_account(stage->realm.vault, player->account, &wanderer->rows, &error));
    records_free(&wanderer->rows);
    wanderer->rows = (struct records){0};
    player->character = account_find_character(player->account, player->id);
    ck_assert(stage_enter(stage, player, &error));
}

bool try_about(struct wanderer *asker, const char *op, const struct wanderer *other,
               struct error *error) {
    char *text = memory_format("{'op': '%s', 'actor': '%" PRIu64 "'}", op, other->player->id);
    const bool done = try_request(&asker->node->stage, asker->player, text, error);
    free(text);
    return done;
}

void when_asking_about(struct wanderer *asker, const char *op, const struct wanderer *other) {
    struct error error;
    require(try_about(asker, op, other, &error), "%s: %s", op, error.message);
}
