#include "game/world/movement.h"
#include "tests/unit/support/play.h"
#include "tests/unit/support/sight.h"

/* Names the first path at which they differ. */
static void require_same(const struct play *play, const char *path, const json_t *copy,
                         const json_t *fresh) {
    if (json_equal(copy, fresh)) return;
    const json_t *const sides[] = {copy, fresh};
    for (size_t i = 0; json_is_object(copy) && json_is_object(fresh) && i < COUNT_OF(sides); i++) {
        const char *key = NULL;
        const json_t *member = NULL;
        EACH_MEMBER (sides[i], key, member) {
            char *longer = memory_format("%s.%s", path, key);
            require_same(play, longer, json_object_get(copy, key), json_object_get(fresh, key));
            free(longer);
        }
    }
    play_abort(play, memory_format("%s is %s, but a resync says %s", path, json_as_text(copy),
                                   json_as_text(fresh)));
}

static void require_copy_equals_resync(struct play *play, struct player *player) {
    json_t *copy = player->state;
    player->state = json_object();
    player->viewer->owed_everything = true;
    player->viewer->looked_zone = NULL; /* who is in view is worked out afresh too */
    viewer_flush(&play->stage->realm.views, player->viewer, (struct span){0});
    require_same(play, player->name, copy, player->state);
    json_decref(copy);
}

/* The rich game names each hidden thing for its audience. */
static void require_nothing_hidden(const struct play *play, const struct player *player) {
    const char *id = NULL;
    const json_t *actor = NULL;
    EACH_MEMBER (json_object_get(player->state, "actors"), id, actor) {
        char *text = json_as_text(actor);
        const bool is_own = is_own_actor(player->character->actor, strtoull(id, NULL, 10));
        const bool shows_private = strstr(text, "\"own_") || json_object_get(actor, "xp") ||
                                   json_object_get(actor, "cooldowns");
        play_require(play, !strstr(text, "\"secret_") && shows_private == is_own, "%s sees %s",
                     player->name, text);
        free(text);
    }
}

static bool follows(const struct player *player, actor_id id) {
    EACH (followed, &player->viewer->followed) {
        if (*followed == id) return true;
    }
    return false;
}

/* Bystanders and monsters, then players; of each, the nearest. */
static bool is_seen_before(const struct world *world, const struct actor *self,
                           const struct actor *a, const struct actor *b) {
    if (actor_is_character(a) != actor_is_character(b)) return actor_is_character(b);
    const double to_a = actor_distance(world, self, a);
    const double to_b = actor_distance(world, self, b);
    return to_a != to_b ? to_a < to_b : a->id < b->id;
}

static bool is_in_view(const struct world *world, const struct actor *self,
                       const struct actor *other) {
    const double radius = self->zone->def->view_radius + 1e-9;
    int64_t ahead = 0;
    EACH_POINTER (rival, &self->zone->actors)
        ahead += rival != self && !is_hidden_from(self, rival) &&
                 actor_distance(world, self, rival) <= radius &&
                 is_seen_before(world, self, rival, other);
    return actor_distance(world, self, other) <= radius && ahead < self->zone->def->view_limit;
}

static void require_right_company(const struct play *play, const struct player *player) {
    const struct world *world = play_world(play);
    const struct actor *self = player->character->actor;
    const json_t *actors = json_object_get(player->state, "actors");
    size_t expected = 0;
    uint32_t cursor = 0;
    for (const struct actor *other = NULL; (other = id_map_next(&world->actors, &cursor));) {
        const bool is_own = is_own_actor(self, other->id);
        if (!is_own && (!other->present || is_hidden_from(self, other))) continue;
        const bool is_fighter = other->combatant && other->battle == self->battle;
        const bool is_mate = self->party && other->party == self->party;
        if (!is_own && !is_mate && !is_fighter && !follows(player, other->id) &&
            !is_in_view(world, self, other))
            continue;
        char id[NUMBER_TEXT_BYTES];
        play_require(play, json_object_get(actors, format_id(id, other->id)), "%s does not see %s",
                     player->name, actor_name(other));
        expected++;
    }
    play_require(play, json_object_size(actors) == expected, "%s sees %zu actors, not %zu",
                 player->name, json_object_size(actors), expected);
}

static void examine(struct play *play, struct player *player) {
    require_right_company(play, player);
    require_nothing_hidden(play, player);
    require_copy_equals_resync(play, player);
}

/* As in the daemon, where the game goes on in the middle of a round. */
static void take_a_slice(const struct play *play) {
    struct views *views = &play->stage->realm.views;
    if (!views->round.is_on) views_start_round(views);
    views_continue_round(views, 2);
}

/* A copy is current after a tick, and after a reply. Only some of those moments are examined,
 * because a resync also wipes out whatever had been waiting to go wrong. */
START_TEST(each_copy_equals_a_fresh_resync_and_holds_only_what_its_client_may_see) {
    struct play play = play_start(SEED);
    struct random moments = {SEED};
    uint32_t examined = 0;
    while (play_goes_on(&play)) {
        if (!random_below(&moments, 3)) take_a_slice(&play);
        const struct move move = play_choose(&play);
        play_make(&play, &move);
        struct player *player = play_player(&play, &move);
        const bool is_current = move.kind == MOVE_TICK || move.kind == MOVE_REPLY;
        if (!is_current || !player->viewer || !random_below(&moments, 4)) continue;
        examine(&play, player);
        examined++;
    }
    play_require(&play, examined > PLAY_MOVES / 20, "only %u copies were examined", examined);
    play_free(&play);
}
END_TEST

Suite *copies_suite(void) {
    return suite_of("copies", NULL,
                    TESTS(each_copy_equals_a_fresh_resync_and_holds_only_what_its_client_may_see));
}
