#include "game/progression/skills.h"
#include "tests/unit/support/play.h"

enum { ROUNDS = 60, SPENDINGS_MAX = 24 };

/* The fractions are chosen so that adding and then subtracting them would leave a trace. */
static const char game[] =
    "{'game': {'start': {'class': 'hero'}, 'respec': {'policy': 'free'},"
    "          'roster': {'active': 1, 'max': 2},"
    "          'levels': {'max': 12, 'xp_to_next': 10, 'attribute_points': 2, 'skill_points': 1}},"
    " 'zones': {'hall': {'size': [9, 9]}},"
    " 'stats': {'might': {'base': 10.1, 'allocatable': true},"
    "           'wit': {'base': 0.7, 'allocatable': true, 'max': 9},"
    "           'guard': {'base': 'might / 3 + wit * 0.1'}},"
    " 'abilities': {'shout': {'max_rank': 5,"
    "   'passive': {'modifiers': [{'stat': 'guard', 'flat': 'rank() * 0.3'}]}}},"
    " 'actors': {'hero': {'playable': true, 'growth': {'might': 0.7}}, 'squire': {}},"
    " 'skill_trees': {'arms': {'classes': ['hero']}, 'web': {}},"
    " 'skills': {"
    "   'brawn': {'tree': 'arms', 'max_rank': 3, 'modifiers': [{'stat': 'might', 'flat': 0.1}]},"
    "   'roar': {'tree': 'arms', 'needs': {'brawn': 2}, 'cost': 2, 'abilities': ['shout']},"
    "   'echo': {'tree': 'arms', 'needs': {'roar': 1}, 'max_rank': 2, 'ranks': {'shout': 1}},"
    "   'hub': {'tree': 'web', 'start_for': ['hero', 'squire'], 'cost': 0, 'tags': ['woven'],"
    "           'modifiers': [{'stat': 'might', 'more': 0.13}]},"
    "   'spoke': {'tree': 'web', 'links': ['hub'], 'max_rank': 4,"
    "             'modifiers': [{'stat': 'guard', 'increased': 'wit / 70'}]},"
    "   'rim': {'tree': 'web', 'links': ['spoke'], 'level': 4,"
    "           'modifiers': [{'stat': 'wit', 'override': 3}]}}}";

static bool ask(struct play *play, const struct actor *actor, char *request) {
    struct move move = {MOVE_REQUEST};
    snprintf(move.text, sizeof move.text, "{%s, 'unit': '%" PRIu64 "'}", request, actor->id);
    free(request);
    return play_make(play, &move);
}

static bool spend_something(struct play *play, const struct actor *actor) {
    const struct content *content = play->stage->content;
    const char *skill =
        content->skills.at[random_below(&play->choices, content->skills.count)]->is.id;
    const char *stat = content->stats.at[random_below(&play->choices, content->stats.count)]->is.id;
    const int points = (int)random_below(&play->choices, 8);
    return ask(play, actor,
               points > 3 ? memory_format("'op': 'skill.learn', 'skill': '%s'", skill)
                          : memory_format("'op': 'allocate', 'stat': '%s', 'points': %d", stat,
                                          points + 1));
}

static void take_all_back(struct play *play, const struct actor *actor) {
    static const char *const kinds[] = {"skills", "attributes", "all"};
    const uint64_t first = random_below(&play->choices, COUNT_OF(kinds));
    ask(play, actor, memory_format("'op': 'respec', 'points': '%s'", kinds[first]));
    if (first < 2) ask(play, actor, memory_format("'op': 'respec', 'points': '%s'", kinds[!first]));
}

static json_t *as_seen(struct play *play) {
    stage_flush(play->stage);
    return json_deep_copy(play->stage->players.at[0]->state);
}

/* Returns how often points were spent. */
static uint32_t spend_and_take_back(struct play *play, const struct actor *actor) {
    const size_t bytes = play->stage->content->values.count * sizeof *actor->values;
    unsigned char *values = memory_copy(actor->values, bytes);
    const int64_t skill_points = skills_unspent(actor);
    const int64_t attribute_points = actor->attribute_points;
    json_t *before = as_seen(play);
    uint32_t spent = 0;
    for (uint64_t left = random_below(&play->choices, SPENDINGS_MAX); left; left--)
        spent += spend_something(play, actor);

    take_all_back(play, actor);

    json_t *after = as_seen(play);
    play_require(play, json_equal(before, after), "it was %s\nand is %s", json_as_text(before),
                 json_as_text(after));
    require_of(play, actor, memcmp(values, (const unsigned char *)actor->values, bytes) == 0, "%s",
               "its numbers differ in some bit");
    require_of(play, actor,
               skills_unspent(actor) == skill_points && actor->attribute_points == attribute_points,
               "%s", "its points differ");
    json_decref(before);
    json_decref(after);
    free(values);
    return spent;
}

START_TEST(any_spending_and_then_a_respec_returns_exactly_the_first_stats_and_points) {
    struct play play = play_start_on(given_content(game), SEED);
    struct player *player = play.stage->players.at[0];
    const struct actor *hero = player->character->actor;
    when_running(play.stage, player, "[{'do': 'recruit', 'actor': 'squire', 'level': 5}]");
    uint32_t spent = 0;
    for (int round = 0; round < ROUNDS; round++) {
        when_running(play.stage, player, "[{'do': 'xp', 'amount': 3}]");
        spent += spend_and_take_back(&play, round % 3 ? hero : hero->units.at[0]);
    }
    play_require(&play, spent > 2 * ROUNDS, "points were spent only %u times", spent);
    play_free(&play);
}
END_TEST

Suite *respecs_suite(void) {
    return suite_of(
        "respecs", NULL,
        TESTS(any_spending_and_then_a_respec_returns_exactly_the_first_stats_and_points));
}
