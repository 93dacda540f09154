/* The two ways back from what a battle does: undo, and what is saved while it lasts. */
#include "game/battle/turns.h"
#include "game/battle/undo.h"
#include "tests/unit/support/chooser.h"
#include "tests/unit/support/play.h"

enum { DEEDS = 1500 };

/* Nothing here draws, so most deeds can be taken back. */
static const char game[] =
    "{'game': {'start': {'class': 'hero'}, 'respawn': 1,"
    "          'roster': {'active': 1, 'max': 1, 'leader_fights': true},"
    "          'abilities': ['strike', 'follow', 'sting', 'guard', 'hop', 'shove', 'stun', 'burn',"
    "                        'purge', 'hurry']},"
    " 'zones': {'hall': {'size': [9, 9]}, 'pit': {'size': [5, 4], 'instanced': true}},"
    " 'stats': {'might': {'base': 4, 'visible': 'public'}, 'vigor': {'base': 90}},"
    " 'pools': {'hp': {'max': 'vigor', 'vital': true, 'regen': 1, 'visible': 'public'},"
    "           'mana': {'max': 30, 'regen': 6}},"
    " 'variables': {'heat': {'visible': 'public'}},"
    " 'damage_types': {'blunt': {}},"
    " 'cooldowns': {'breath': {'duration': 1}},"
    " 'diminishing': {'control': {'factors': [1, 0.5], 'window': 3}},"
    " 'graphs': {'mood': {'states': {"
    "   'calm': {'transitions': [{'to': 'wild', 'event': 'effect_removed'}]},"
    "   'wild': {'modifiers': [{'stat': 'might', 'flat': 1}],"
    "            'transitions': [{'to': 'calm', 'event': 'turn_end'}]}}}},"
    " 'effects': {"
    "   'venom': {'stacking': 'intensity', 'max_stacks': 3, 'duration': 3, 'period': 1,"
    "             'tags': ['bane'], 'modifiers': [{'stat': 'vigor', 'more': -0.1}],"
    "             'on_tick': [{'do': 'damage', 'type': 'blunt', 'amount': 'caster.might'}]},"
    "   'ward': {'duration': 2, 'absorb': {'amount': 6}, 'hooks': [{'event': 'damage_taken',"
    "            'cooldown': 2, 'actions': [{'do': 'set', 'variable': 'heat', 'add': 1}]}]},"
    "   'dazed': {'duration': 2, 'diminishing': 'control', 'tags': ['bane']},"
    "   'ablaze': {'period': 1, 'upkeep': {'mana': 2}, 'modifiers': [{'stat': 'might', 'flat': "
    "2}]}},"
    " 'abilities': {"
    "   'strike': {'target': 'any', 'actions': [{'do': 'damage', 'type': 'blunt', 'amount': "
    "'might'}]},"
    "   'follow': {'extends': 'strike', 'combo': {'after': ['strike'], 'window': 1}},"
    "   'sting': {'target': 'any', 'cost': {'mana': 4}, 'actions': [{'do': 'apply', 'effect': "
    "'venom'}]},"
    "   'guard': {'shares': ['breath'], 'actions': [{'do': 'apply', 'effect': 'ward'}]},"
    "   'hop': {'target': 'point', 'charges': 2, 'cooldown': 2,"
    "           'actions': [{'do': 'teleport', 'on': 'source'}]},"
    "   'shove': {'target': 'any', 'actions': [{'do': 'knockback', 'distance': 1}]},"
    "   'stun': {'target': 'any', 'cooldown': 1, 'actions': [{'do': 'apply', 'effect': 'dazed'}]},"
    "   'burn': {'toggle': 'ablaze'},"
    "   'purge': {'target': 'any', 'actions': [{'do': 'dispel', 'tag': 'bane'}]},"
    "   'hurry': {'cooldown': 2, 'actions': [{'do': 'tempo', 'actions': 2, 'moves': 1}]}},"
    " 'actors': {'hero': {'playable': true, 'abilities': [], 'graphs': ['mood']},"
    "            'squire': {'abilities': ['strike', 'sting', 'guard'], 'downed': 2},"
    "            'ogre': {'abilities': ['strike', 'sting']}},"
    " 'battles': {'bout': {'zone': 'pit', 'grid': true, 'moves': 4, 'actions': 3, 'undo': true,"
    "                      'auto_end': false, 'max_turns': 30, 'foes': {'ogre': {'actor': "
    "'ogre'}}}}}";

static struct player *first_player(const struct play *play) {
    return play->stage->players.at[0];
}

static struct actor *hero_of(const struct play *play) {
    return first_player(play)->character->actor;
}

static struct play start(uint64_t seed) {
    struct play play = play_start_on(given_content(game), seed);
    when_running(play.stage, first_player(&play), "[{'do': 'recruit', 'actor': 'squire'}]");
    return play;
}

static void start_battle(struct play *play) {
    when_running(play->stage, first_player(play), "[{'do': 'battle', 'battle': 'bout'}]");
}

static bool do_some_deed(struct play *play) {
    struct chooser chooser = {play->stage, hero_of(play), &play->choices, {MOVE_REQUEST}};
    const struct ability_def *ability = (const void *)any_definition(&chooser, KIND_ABILITY);
    const int draw = below(&chooser, 8);
    if (draw == 0) say(&chooser, "{'op': 'battle.end_turn'");
    else if (draw < 3) say(&chooser, "{'op': 'move'");
    else say(&chooser, "{'op': 'cast', 'ability': '%s'", ability->is.id);
    if (draw && (draw < 3 || ability->target == TARGET_POINT))
        say_point(&chooser, draw < 3 ? "to" : "pos");
    else if (draw) say(&chooser, ", 'target': '%" PRIu64 "'", any_actor(&chooser));
    say(&chooser, "}");
    const bool is_done = play_make(play, &chooser.move);
    const struct battle *battle = NULL;
    while ((battle = hero_of(play)->battle) && !battle->is_waiting) when_waiting(play->stage, 50);
    return is_done;
}

struct snapshot {
    json_t *seen;
    uint64_t hash;
};

static struct snapshot snapshot_of(struct play *play) {
    stage_flush(play->stage);
    struct snapshot snapshot = {json_deep_copy(first_player(play)->state),
                                play_world(play)->random.state};
    EACH_POINTER (combatant, &hero_of(play)->battle->combatants) {
        struct actor actor = *combatant->actor;
        actor.last_serial = 0;     /* a serial is never used twice */
        actor.attackers.count = 0; /* a battle credits its winners, whoever struck */
        snapshot.hash += actor_hash(play_world(play), &actor);
    }
    return snapshot;
}

static void undo_and_compare(struct play *play, const struct snapshot *before) {
    when_asking(play->stage, first_player(play), "{'op': 'battle.undo'}");
    const struct snapshot after = snapshot_of(play);
    play_require(play, json_equal(before->seen, after.seen), "it was %s\nand is %s",
                 json_as_text(before->seen), json_as_text(after.seen));
    play_require(play, before->hash == after.hash, "%s", "undo left a trace that no client sees");
    json_decref(after.seen);
}

START_TEST(undo_returns_exactly_the_state_before_the_deed) {
    struct play play = start(SEED);
    struct snapshot history[UNDO_STEPS_MAX] = {0};
    uint32_t undone = 0;
    while (play.moves < DEEDS) {
        if (!hero_of(&play)->battle) start_battle(&play);
        const uint32_t depth = hero_of(&play)->battle->undo.count;
        json_decref(history[depth].seen);
        history[depth] = snapshot_of(&play);
        do_some_deed(&play);
        const struct battle *battle = hero_of(&play)->battle;
        for (; battle && battle->undo.count && !random_below(&play.choices, 3); undone++)
            undo_and_compare(&play, &history[battle->undo.count - 1]);
    }
    play_require(&play, undone > DEEDS / 10, "only %u deeds were taken back", undone);
    for (size_t i = 0; i < COUNT_OF(history); i++) json_decref(history[i].seen);
    play_free(&play);
}
END_TEST

/* Without the clocks and counters, which never go back. */
static json_t *saved_state(const struct play *play) {
    struct buffer text = {0};
    state_write(&text, play_world(play), first_player(play)->character);
    json_t *state = json_loads(buffer_text(&text), 0, NULL);
    buffer_free(&text);
    json_object_del(state, "played");
    json_object_del(state, "serial");
    json_t *unit = json_array_get(json_object_get(state, "units"), 0);
    json_object_del(unit, "saved");
    json_object_del(unit, "serial");
    return state;
}

START_TEST(a_battle_in_progress_is_saved_as_if_it_had_not_begun) {
    struct play play = start(SEED);
    json_t *before = NULL;
    uint32_t done = 0;
    while (play.moves < DEEDS) {
        if (!hero_of(&play)->battle) {
            json_decref(before);
            before = saved_state(&play);
            start_battle(&play);
        }
        done += do_some_deed(&play);
        if (!hero_of(&play)->battle) continue;
        json_t *now = saved_state(&play);
        play_require(&play, json_equal(before, now), "it was %s\nand is %s", json_as_text(before),
                     json_as_text(now));
        json_decref(now);
    }
    play_require(&play, done > DEEDS / 4, "only %u deeds were done", done);
    json_decref(before);
    play_free(&play);
}
END_TEST

Suite *mementos_suite(void) {
    return suite_of("mementos", NULL,
                    TESTS(undo_returns_exactly_the_state_before_the_deed,
                          a_battle_in_progress_is_saved_as_if_it_had_not_begun));
}
