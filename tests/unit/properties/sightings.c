/* A viewer looks round only when somebody could have crossed the edge of its sight. In the rich
 * game something else nearly always makes it look, so this one has only walking and dashing. */
#include "game/world/movement.h"
#include "tests/unit/support/fixtures.h"
#include "tests/unit/support/play.h"

enum { TICKS = 6000, TICK_MS = 50, TICKS_BETWEEN_TURNS = 60, SIDE = 100, VIEW_RADIUS = 30 };

static const char game[] = "{'zones': {'field': {'size': [100, 100], 'view_radius': 30}},"
                           " 'actors': {'hero': {'playable': true}}}";

static void set_off(struct stage *stage, struct actor *actor, struct random *random) {
    static const double speeds[] = {0, 0.02, 3, 3.5, 5, 5, 5, 40, 5 * 256};
    struct world *world = stage->realm.world;
    const double x = random_fraction(random) * SIDE;
    const struct point to = {x, random_fraction(random) * SIDE};
    world_begin_step(world);
    movement_force(world, actor, to, speeds[random_below(random, COUNT_OF(speeds))]);
    world_end_step(world);
    realm_settle(&stage->realm);
}

/* Returns how many it sees. */
static size_t require_right_sight(const struct stage *stage, const struct player *player) {
    const json_t *actors = json_object_get(player->state, "actors");
    EACH_POINTER (other, &stage->players) {
        char id[NUMBER_TEXT_BYTES];
        const double distance =
            actor_distance(stage->realm.world, player->character->actor, other->character->actor);
        const bool is_seen = json_object_get(actors, format_id(id, other->id)) != NULL;
        require(is_seen == (distance <= VIEW_RADIUS), "%s is wrong about %s, who is %g away",
                player->name, other->name, distance);
    }
    return json_object_size(actors);
}

START_TEST(one_who_crosses_the_edge_of_sight_comes_or_goes_in_that_very_tick) {
    static const char *const names[] = {"ash", "birch", "cedar", "elm"};
    struct stage *stage = given_a_stage(game);
    struct random random = {SEED};
    for (size_t i = 0; i < COUNT_OF(names); i++) given_a_player(stage, names[i]);
    size_t seen_before = 0;
    uint32_t crossings = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        EACH_POINTER (player, &stage->players) {
            if (!random_below(&random, TICKS_BETWEEN_TURNS))
                set_off(stage, player->character->actor, &random);
        }
        when_waiting(stage, TICK_MS);
        stage_flush(stage);
        size_t seen = 0;
        EACH_POINTER (player, &stage->players) seen += require_right_sight(stage, player);
        crossings += seen != seen_before;
        seen_before = seen;
    }
    ck_assert_uint_gt(crossings, 50);
    stage_destroy(stage);
}
END_TEST

Suite *sightings_suite(void) {
    return suite_of("sightings", NULL,
                    TESTS(one_who_crosses_the_edge_of_sight_comes_or_goes_in_that_very_tick));
}
