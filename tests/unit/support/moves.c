#include "tests/unit/support/moves.h"

#include <stdarg.h>

#include "game/party/party.h"

/* No call has two arguments that draw: C leaves their order open, and a seed must mean the same
 * play under every compiler. */
struct chooser {
    const struct stage *stage;
    const struct actor *actor;
    struct random *random;
    struct move move;
};

static int below(const struct chooser *chooser, uint32_t bound) {
    return (int)random_below(chooser->random, bound);
}

static bool one_in(const struct chooser *chooser, uint32_t odds) {
    return below(chooser, odds) == 0;
}

__attribute__((format(printf, 2, 3))) static void say(struct chooser *chooser, const char *format,
                                                      ...) {
    const size_t length = strlen(chooser->move.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(chooser->move.text + length, MOVE_TEXT_BYTES - length, format, arguments);
    va_end(arguments);
}

/* NULL if the game has none of that kind. */
static const struct definition *any_definition(const struct chooser *chooser, enum kind kind) {
    const struct content *content = chooser->stage->content;
    const uint32_t count = content->kinds[kind].count;
    return count ? content->kinds[kind].at[below(chooser, count)] : NULL;
}

static void say_id(struct chooser *chooser, const char *key, enum kind kind) {
    const struct definition *definition = any_definition(chooser, kind);
    say(chooser, ", '%s': '%s'", key, definition ? definition->id : "nothing");
}

static void say_count(struct chooser *chooser, const char *key, uint32_t most) {
    say(chooser, ", '%s': %d", key, 1 + below(chooser, most));
}

/* Now and then it is outside the zone. */
static void say_point(struct chooser *chooser, const char *key) {
    const struct point size = chooser->actor->zone->def->size.at;
    const double x = size.x * below(chooser, 43) / 40;
    const double y = size.y * below(chooser, 43) / 40;
    say(chooser, ", '%s': [%g, %g]", key, x, y);
}

/* Mostly one in the same zone. */
static actor_id any_actor(const struct chooser *chooser) {
    const struct stage *stage = chooser->stage;
    const struct zone *zone = chooser->actor->zone;
    if (!zone->actors.count || one_in(chooser, 6))
        return stage->players.at[below(chooser, stage->players.count)]->id;
    return zone->actors.at[below(chooser, zone->actors.count)]->id;
}

/* Mostly one that it owns. */
static void say_item(struct chooser *chooser) {
    const struct actor *actor = chooser->actor;
    if (!actor->items.count || one_in(chooser, 8)) {
        say_id(chooser, "item", KIND_ITEM);
        return;
    }
    const struct item *item = &actor->items.at[below(chooser, actor->items.count)];
    if (one_in(chooser, 2)) say(chooser, ", 'item': '%s'", item->def->is.id);
    else say(chooser, ", 'item': '%llu'", (unsigned long long)item->id);
}

static void say_item_and_slot(struct chooser *chooser) {
    say_item(chooser);
    if (one_in(chooser, 3)) say_id(chooser, "slot", KIND_SLOT);
}

static void say_item_and_count(struct chooser *chooser) {
    say_item(chooser);
    if (one_in(chooser, 3)) say_count(chooser, "count", 3);
}

static void say_slot(struct chooser *chooser) {
    say_id(chooser, "slot", KIND_SLOT);
}

static void say_stat(struct chooser *chooser) {
    say_id(chooser, "stat", KIND_STAT);
}

static void say_allocation(struct chooser *chooser) {
    say_stat(chooser);
    say_count(chooser, "points", 3);
}

static void say_cast(struct chooser *chooser) {
    const struct ability_def *ability = (const void *)any_definition(chooser, KIND_ABILITY);
    say(chooser, ", 'ability': '%s'", ability ? ability->is.id : "nothing");
    if (ability && (ability->target == TARGET_POINT || ability->target == TARGET_DIRECTION))
        say_point(chooser, "pos");
    else say(chooser, ", 'target': '%llu'", (unsigned long long)any_actor(chooser));
}

static void say_destination(struct chooser *chooser) {
    say_point(chooser, "to");
}

static void say_actor(struct chooser *chooser) {
    say(chooser, ", 'actor': '%llu'", (unsigned long long)any_actor(chooser));
}

/* Mostly one that it has accepted. */
static void say_own_quest(struct chooser *chooser) {
    const struct actor *actor = chooser->actor;
    if (!actor->quests.count || one_in(chooser, 8)) say_id(chooser, "quest", KIND_QUEST);
    else
        say(chooser, ", 'quest': '%s'",
            actor->quests.at[below(chooser, actor->quests.count)].def->is.id);
}

static void say_quest(struct chooser *chooser) {
    say_id(chooser, "quest", KIND_QUEST);
}

static void say_topic(struct chooser *chooser) {
    const int topic = below(chooser, 3);
    if (topic == 0) say_item(chooser);
    else if (topic == 1) say_id(chooser, "ability", KIND_ABILITY);
    else say_quest(chooser);
}

static void say_nothing(struct chooser *chooser) {
    (void)chooser;
}

static void say_player(struct chooser *chooser) {
    const struct stage *stage = chooser->stage;
    say(chooser, ", 'actor': '%llu'",
        (unsigned long long)stage->players.at[below(chooser, stage->players.count)]->id);
}

static void say_host(struct chooser *chooser) {
    const struct actor *actor = chooser->actor;
    if (!actor->invitations.count) say_player(chooser);
    else say(chooser, ", 'actor': '%llu'", (unsigned long long)actor->invitations.at[0]);
}

static void say_member(struct chooser *chooser) {
    const struct party *party = chooser->actor->party;
    if (!party) say_player(chooser);
    else
        say(chooser, ", 'actor': '%llu'",
            (unsigned long long)party->members.at[below(chooser, party->members.count)]->id);
}

static void say_explained(struct chooser *chooser) {
    if (one_in(chooser, 2)) say_stat(chooser);
    else say(chooser, ", 'hit': '%s'", one_in(chooser, 2) ? "dealt" : "taken");
}

static const struct {
    const char *op;
    int weight;
    void (*say_arguments)(struct chooser *chooser);
} requests[] = {
    {"cast", 70, say_cast},
    {"cast.stop", 2, say_nothing},
    {"party.invite", 16, say_player},
    {"party.accept", 16, say_host},
    {"party.decline", 2, say_host},
    {"party.leave", 4, say_nothing},
    {"party.kick", 8, say_member},
    {"party.promote", 6, say_member},
    {"equip", 10, say_item_and_slot},
    {"unequip", 4, say_slot},
    {"item.use", 9, say_item_and_count},
    {"item.destroy", 7, say_item_and_count},
    {"item.claim", 6, say_item},
    {"allocate", 4, say_allocation},
    {"move", 7, say_destination},
    {"talk", 4, say_actor},
    {"quest.accept", 5, say_quest},
    {"quest.turn_in", 5, say_own_quest},
    {"quest.abandon", 2, say_own_quest},
    {"explain", 2, say_explained},
    {"preview", 2, say_item_and_slot},
    {"describe", 3, say_topic},
};

static void choose_game_op(struct chooser *chooser, const struct op_def *def) {
    chooser->move.op = def->op.name;
    say(chooser, "{'op': '%s'", def->op.name);
    EACH (argument, &def->args) {
        if (argument->type == ARGUMENT_POINT) say_point(chooser, argument->id);
        else if (argument->type != ARGUMENT_ACTOR) say_count(chooser, argument->id, 4);
        else say(chooser, ", '%s': '%llu'", argument->id, (unsigned long long)any_actor(chooser));
    }
    say(chooser, "}");
}

static void choose_request(struct chooser *chooser) {
    const struct op_def *own = (const void *)any_definition(chooser, KIND_OP);
    if (own && one_in(chooser, 16)) {
        choose_game_op(chooser, own);
        return;
    }
    int total = 0;
    for (size_t i = 0; i < COUNT_OF(requests); i++) total += requests[i].weight;
    size_t chosen = 0;
    for (int draw = below(chooser, total); draw >= requests[chosen].weight; chosen++)
        draw -= requests[chosen].weight;
    chooser->move.op = requests[chosen].op;
    say(chooser, "{'op': '%s'", requests[chosen].op);
    requests[chosen].say_arguments(chooser);
    say(chooser, "}");
}

/* Actions whose one argument is a definition. */
static const struct {
    const char *name, *key;
    enum kind kind;
} plain_actions[] = {
    {"launch", "projectile", KIND_PROJECTILE},
    {"place", "volume", KIND_VOLUME},
    {"tree", "tree", KIND_TREE},
    {"cast", "ability", KIND_ABILITY},
    {"learn", "ability", KIND_ABILITY},
    {"forget", "ability", KIND_ABILITY},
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
    if (!chooser->actor->present) return draw < 120 ? MOVE_ENTER : MOVE_WAIT;
    if (draw < 70) return MOVE_REPLY;
    if (draw < 73) return MOVE_FOLLOW;
    if (draw < 78) return MOVE_UNFOLLOW;
    return draw < 82 ? MOVE_LEAVE : MOVE_REQUEST;
}

struct move move_choose(const struct stage *stage, struct random *random) {
    struct chooser chooser = {.stage = stage, .random = random};
    chooser.move.player = below(&chooser, stage->players.count);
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
