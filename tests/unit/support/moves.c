#include "tests/unit/support/moves.h"

#include "tests/unit/support/requests.h"

/* Actions whose one argument is a definition. */
static const struct {
    const char *name, *key;
    enum kind kind;
} plain_actions[] = {
    {"launch", "projectile", KIND_PROJECTILE},
    {"place", "volume", KIND_VOLUME},
    {"loot", "table", KIND_LOOT},
    {"start_quest", "quest", KIND_QUEST},
    {"tree", "tree", KIND_TREE},
    {"cast", "ability", KIND_ABILITY},
    {"learn", "ability", KIND_ABILITY},
    {"forget", "ability", KIND_ABILITY},
    {"battle", "battle", KIND_BATTLE},
};

static void say_action(struct chooser *chooser) {
    const int draw = below(chooser, 20 + COUNT_OF(plain_actions));
    if (draw >= 20) {
        say(chooser, "{'do': '%s'", plain_actions[draw - 20].name);
        say_id(chooser, plain_actions[draw - 20].key, plain_actions[draw - 20].kind);
    } else if (draw < 8) {
        say(chooser, "{'do': '%s'", draw < 6 ? "give" : "take");
        if (one_in(chooser, 4)) say_id(chooser, "currency", KIND_CURRENCY);
        else say_id(chooser, "item", KIND_ITEM);
        say(chooser, ", 'count': '1d3'");
    } else if (draw < 14) {
        say(chooser, "{'do': '%s'", draw < 13 ? "apply" : "remove");
        say_id(chooser, "effect", KIND_EFFECT);
    } else if (draw < 16) {
        say(chooser, "{'do': 'damage'");
        say_id(chooser, "type", KIND_DAMAGE_TYPE);
        say_count(chooser, "amount", 150);
    } else if (draw < 18) {
        say(chooser, "{'do': 'xp'");
        say_count(chooser, "amount", 90);
    } else if (draw < 19) {
        say(chooser, "{'do': 'teleport'");
        say_id(chooser, "zone", KIND_ZONE);
        say_point(chooser, "pos");
    } else {
        say(chooser, "{'do': 'wait', 'seconds': 0.5");
    }
    say(chooser, "}");
}

static void choose_actions(struct chooser *chooser) {
    say(chooser, "[");
    say_action(chooser);
    for (int more = below(chooser, 3); more; more--) {
        say(chooser, ", ");
        say_action(chooser);
    }
    say(chooser, "]");
}

static enum move_kind choose_kind(const struct chooser *chooser) {
    const int draw = below(chooser, 200);
    if (draw < 20) return MOVE_ACTIONS;
    if (draw < 45) return MOVE_WAIT;
    if (draw < 55) return MOVE_TICK;
    if (draw < 57) return one_in(chooser, 4) ? MOVE_RESTART : MOVE_COMMIT;
    if (!chooser->stage->players.at[chooser->move.player]->viewer)
        return draw < 120 ? MOVE_ENTER : MOVE_WAIT;
    if (draw < 70) return MOVE_REPLY;
    if (draw < 73) return MOVE_FOLLOW;
    if (draw < 78) return MOVE_UNFOLLOW;
    if (draw >= 82) return MOVE_REQUEST;
    return one_in(chooser, chooser->actor->battle ? 2 : 6) ? MOVE_DISCONNECT : MOVE_LEAVE;
}

/* One whom a battle waits for is drawn more often, or most turns would time out. */
static uint32_t choose_player(const struct chooser *chooser) {
    const struct stage *stage = chooser->stage;
    for (uint32_t i = 0; i < stage->players.count; i++) {
        if (is_awaited(stage->players.at[i]->character->actor) && one_in(chooser, 3)) return i;
    }
    return below(chooser, stage->players.count);
}

struct move move_choose(const struct stage *stage, struct random *random) {
    struct chooser chooser = {.stage = stage, .random = random};
    chooser.move.player = choose_player(&chooser);
    chooser.actor = stage->players.at[chooser.move.player]->character->actor;
    chooser.move.kind = choose_kind(&chooser);
    switch (chooser.move.kind) {
    case MOVE_REQUEST: choose_request(&chooser); break;
    case MOVE_ACTIONS: choose_actions(&chooser); break;
    case MOVE_WAIT:
        /* Round times are common, so that timers fall on the same millisecond. */
        chooser.move.wait_ms =
            one_in(&chooser, 4) ? below(&chooser, 900) : 250 * below(&chooser, 5);
        break;
    case MOVE_FOLLOW:
    case MOVE_UNFOLLOW: chooser.move.followed = any_actor(&chooser); break;
    default: break;
    }
    return chooser.move;
}
