#include "tests/unit/support/formula_game.h"

static const char game[] =
    "{'stats': {'str': {'base': 10}},"
    " 'pools': {'hp': {'max': 100, 'vital': true}},"
    " 'currencies': {'gold': {}},"
    " 'items': {'herb': {'stack': 9}},"
    " 'tables': {'steps': {'values': [5, 7, 11]},"
    "            'ramp': {'rows': [[0, 0], [10, 100], [20, 50]], 'interpolate': true}},"
    " 'functions': {'less': {'args': ['a', 'b'], 'formula': 'a - b'},"
    "               'flip': {'args': ['a', 'b'], 'formula': 'less(b, a) * 10 + a'},"
    "               'shadow': {'args': ['str'], 'formula': 'str + holder.str'}},"
    " 'zones': {'field': {'size': [10, 10]}},"
    " 'actors': {'hero': {'playable': true, 'tags': ['cc.stun'], 'items': {'herb': 3},"
    "                     'wallet': {'gold': 7}, 'modifiers': [{'stat': 'str', 'flat': 5}]}}}";

struct stage *given_the_formula_game(void) {
    struct stage *stage = given_a_stage(game);
    given_a_player(stage, "ash");
    return stage;
}

bool try_formula(struct stage *stage, const char *formula, double *value, struct error *error) {
    struct world *world = stage->realm.world;
    json_t *text = json_string(formula);
    const bool ok = realm_eval(world, stage->players.at[0]->character->actor, text, &world->random,
                               value, error);
    json_decref(text);
    return ok;
}

double value_of(struct stage *stage, const char *formula) {
    struct error error;
    double value = 0;
    require(try_formula(stage, formula, &value, &error), "%s: %s", formula, error.message);
    return value;
}
