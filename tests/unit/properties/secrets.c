/* Reads every frame as it is sent. The game names each hidden thing for its audience. */
#include "base/number.h"
#include "base/text.h"
#include "tests/unit/support/play.h"
#include "tests/unit/support/sight.h"

static struct {
    struct play play;
    void (*receive)(struct outlet *outlet, struct span frame, bool is_first_part);
    /* For each player, who has been hidden from it since before its oldest unsent event. */
    struct id_map unseen[PLAY_PLAYERS];
    struct id_map owners; /* the player of each unit that there has been */
    uint32_t hidings;     /* how often a frame was searched for somebody */
} watch;

/* A player that invites, challenges, asks to trade or whispers gives itself away to that one
 * player, and a client already knows whom it has blocked or is talking to. */
static bool is_given_freely(const char *key, const json_t *value) {
    static const char *const keys[] = {"invitations", "trade_requests", "challenges", "with",
                                       "blocked"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_equal(key, keys[i])) return true;
    }
    const char *event = json_string_value(json_object_get(value, "ev"));
    const char *channel = json_string_value(json_object_get(value, "channel"));
    return (event && text_equal(event, "trade_closed")) ||
           (channel && text_equal(channel, "whisper"));
}

static bool mentions(const json_t *value, const char *text) {
    bool found = json_is_string(value) && text_equal(json_string_value(value), text);
    const char *key = NULL;
    const json_t *member = NULL;
    EACH_MEMBER (value, key, member)
        found |= !is_given_freely(key, member) && mentions(member, text);
    for (size_t i = 0; i < json_array_size(value); i++) {
        member = json_array_get(value, i);
        found |= !is_given_freely("", member) && mentions(member, text);
    }
    return found;
}

static bool names(const json_t *value, const struct actor *actor) {
    char id[NUMBER_TEXT_BYTES];
    return mentions(value, format_id(id, actor->id)) ||
           (actor->name && mentions(value, actor->name));
}

static struct id_map *unseen_by(const struct player *player) {
    size_t index = 0;
    while (watch.play.stage->players.at[index] != player) index++;
    return &watch.unseen[index];
}

static void require_no_hidden_actor(const struct player *player, const json_t *frame) {
    const struct play *play = &watch.play;
    const json_t *state = json_object_get(frame, "state");
    uint32_t cursor = 0;
    for (const struct actor *other = NULL;
         (other = id_map_next(&play_world(play)->actors, &cursor));) {
        if (!is_hidden_from(player->character->actor, other)) continue;
        char text[NUMBER_TEXT_BYTES];
        const char *id = format_id(text, other->id);
        const bool is_in_state =
            json_is_object(json_object_get(json_object_get(state, "actors"), id)) ||
            names(state, other);
        const bool is_in_events = id_map_get(unseen_by(player), other->id) &&
                                  names(json_object_get(frame, "events"), other);
        play_require(play, !is_in_state && !is_in_events, "%s is told of %s (%s) in %s",
                     player->name, actor_name(other), id, json_as_text(frame));
        watch.hidings++;
    }
}

static bool has_text(const json_t *value, const char *wanted) {
    char *text = json_as_text(value);
    const bool found = strstr(text, wanted) != NULL;
    free(text);
    return found;
}

static bool involves_own_unit(const struct player *player, const json_t *event) {
    static const char *const roles[] = {"source", "target"};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        const char *text = json_string_value(json_object_get(event, roles[i]));
        const actor_id id = text ? strtoull(text, NULL, 10) : 0;
        if (id &&
            (is_own_actor(player->character->actor, id) || id_map_get(&watch.owners, id) == player))
            return true;
    }
    return false;
}

static void require_nothing_private(const struct player *player, const json_t *frame) {
    static const char *const owners_keys[] = {"xp",    "cooldowns", "abilities", "party",
                                              "trade", "dialogue",  "blocked"};
    bool leaks = has_text(frame, "secret_");
    const char *id = NULL;
    const json_t *actor = NULL;
    EACH_MEMBER (json_object_get(json_object_get(frame, "state"), "actors"), id, actor) {
        if (is_own_actor(player->character->actor, strtoull(id, NULL, 10)) ||
            !json_is_object(actor))
            continue;
        leaks |= has_text(actor, "\"own_");
        for (size_t i = 0; i < COUNT_OF(owners_keys); i++)
            leaks |= json_object_get(actor, owners_keys[i]) != NULL;
    }
    const json_t *events = json_object_get(frame, "events");
    for (size_t i = 0; i < json_array_size(events); i++)
        leaks |= has_text(json_array_get(events, i), "\"own_") &&
                 !names(json_array_get(events, i), player->character->actor) &&
                 !involves_own_unit(player, json_array_get(events, i));
    play_require(&watch.play, !leaks, "%s is told too much in %s", player->name,
                 json_as_text(frame));
}

static void examine(struct outlet *outlet, struct span text, bool is_first_part) {
    json_t *frame = json_loadb(text.bytes, text.length, 0, NULL);
    play_require(&watch.play, frame, "%s", "a frame is not JSON");
    require_no_hidden_actor((const struct player *)outlet, frame);
    require_nothing_private((const struct player *)outlet, frame);
    json_decref(frame);
    watch.receive(outlet, text, is_first_part);
}

static void review_unseen(const struct player *player) {
    const bool has_unsent = player->viewer && player->viewer->events.count;
    struct id_map unseen = {0};
    uint32_t cursor = 0;
    for (struct actor *other = NULL;
         (other = id_map_next(&play_world(&watch.play)->actors, &cursor));) {
        if (is_hidden_from(player->character->actor, other) &&
            (!has_unsent || id_map_get(unseen_by(player), other->id)))
            id_map_put(&unseen, other->id, other);
    }
    id_map_free(unseen_by(player));
    *unseen_by(player) = unseen;
}

START_TEST(nothing_hidden_from_a_client_is_in_any_of_its_frames) {
    struct play *play = &watch.play;
    *play = play_start(SEED);
    watch.hidings = 0;
    watch.receive = play->stage->players.at[0]->outlet.send;
    EACH_POINTER (player, &play->stage->players) player->outlet.send = examine;
    while (play_goes_on(play)) {
        const struct move move = play_choose(play);
        play_make(play, &move);
        EACH_POINTER (player, &play->stage->players) {
            review_unseen(player);
            EACH_POINTER (unit, &player->character->actor->units)
                id_map_put(&watch.owners, unit->id, player);
        }
    }
    play_require(play, watch.hidings > PLAY_MOVES / 20, "only %u were hidden", watch.hidings);
    for (size_t i = 0; i < PLAY_PLAYERS; i++) id_map_free(&watch.unseen[i]);
    id_map_free(&watch.owners);
    play_free(play);
}
END_TEST

Suite *secrets_suite(void) {
    return suite_of("secrets", NULL, TESTS(nothing_hidden_from_a_client_is_in_any_of_its_frames));
}
