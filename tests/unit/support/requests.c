#include "tests/unit/support/requests.h"

#include "base/text.h"
#include "game/battle/battle.h"
#include "game/economy/trade.h"
#include "game/party/party.h"
#include "game/roster/roster.h"
#include "game/world/movement.h"

/* Now and then it is not one of its roster. */
static void say_unit_as(struct chooser *chooser, const char *key) {
    const struct actor *actor = chooser->actor;
    const actor_id id = actor->units.count && !one_in(chooser, 8)
                            ? actor->units.at[below(chooser, actor->units.count)]->id
                            : any_actor(chooser);
    say(chooser, ", '%s': '%llu'", key, (unsigned long long)id);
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

/* Mostly one that is in use. */
static void say_slot(struct chooser *chooser) {
    EACH_POINTER (slot, &chooser->stage->content->slots) {
        if (!chooser->actor->equipment[slot->is.index].def || one_in(chooser, 4)) continue;
        say(chooser, ", 'slot': '%s'", slot->is.id);
        return;
    }
    say_id(chooser, "slot", KIND_SLOT);
}

static void say_stat(struct chooser *chooser) {
    say_id(chooser, "stat", KIND_STAT);
}

static void say_allocation(struct chooser *chooser) {
    say_stat(chooser);
    say_count(chooser, "points", 3);
}

/* In a battle, where turns are few, mostly one that the battle lends. */
static const struct ability_def *any_ability(const struct chooser *chooser) {
    const struct battle *battle = chooser->actor->battle;
    if (!battle || !battle->def->grants.abilities.count || one_in(chooser, 2))
        return (const void *)any_definition(chooser, KIND_ABILITY);
    return battle->def->grants.abilities.at[below(chooser, battle->def->grants.abilities.count)];
}

static void say_cast(struct chooser *chooser) {
    const struct ability_def *ability = any_ability(chooser);
    say(chooser, ", 'ability': '%s'", ability ? ability->is.id : "nothing");
    if (ability && (ability->target == TARGET_POINT || ability->target == TARGET_DIRECTION))
        say_point(chooser, "pos");
    else say(chooser, ", 'target': '%llu'", (unsigned long long)any_actor(chooser));
}

static void say_destination(struct chooser *chooser) {
    if (one_in(chooser, chooser->actor->battle ? 12 : 3)) {
        const int x = below(chooser, 5) - 2;
        say(chooser, ", 'direction': [%d, %d]", x, below(chooser, 3) - 1);
    } else say_point(chooser, "to");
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

static void say_report(struct chooser *chooser) {
    const struct point here = actor_position(chooser->stage->realm.world, chooser->actor);
    const double x = here.x + (below(chooser, 5) - 2) * 0.75;
    const double y = here.y + (below(chooser, 5) - 2) * 0.75;
    say(chooser, ", 'pos': [%g, %g, %d]", x, y, below(chooser, 2));
}

/* Mostly one that has something to say, or a use. */
static void say_fixture(struct chooser *chooser) {
    const bool to_talk = text_equal(chooser->move.op, "talk");
    actor_id id = 0;
    for (int tries = 0; tries < 8; tries++) {
        id = any_actor(chooser);
        const struct actor *actor = actor_find(chooser->stage->realm.world, id);
        if (actor && (to_talk ? actor->def->dialogue != NULL : actor->def->use.actions.count))
            break;
    }
    say(chooser, ", 'actor': '%llu'", (unsigned long long)id);
}

/* It may not have been offered. */
static void say_choice(struct chooser *chooser) {
    const struct node_def *node = chooser->actor->conversation.node;
    say(chooser, ", 'choice': '%s'",
        node && node->choices.count ? node->choices.at[below(chooser, node->choices.count)].id
                                    : "nothing");
}

static void say_chat(struct chooser *chooser) {
    static const char *const channels[] = {"whisper", "near", "zone", "party"};
    const int channel = below(chooser, COUNT_OF(channels));
    say(chooser, ", 'text': 'hello', 'channel': '%s'", channels[channel]);
    if (channel == 0) say_player(chooser);
}

static void say_arrangement(struct chooser *chooser) {
    const struct item_list *stash = &chooser->actor->estate->stash;
    if (stash->count && one_in(chooser, 3))
        say(chooser, ", 'item': '%llu'",
            (unsigned long long)stash->at[below(chooser, stash->count)].id);
    else say_item(chooser);
    if (one_in(chooser, 2)) say(chooser, ", 'to': '%s'", one_in(chooser, 2) ? "bag" : "stash");
    if (one_in(chooser, 2)) say(chooser, ", 'cell': %d", below(chooser, 8));
}

static void say_split(struct chooser *chooser) {
    say_arrangement(chooser);
    say_count(chooser, "count", 2);
}

static void say_shop(struct chooser *chooser) {
    say_id(chooser, "shop", KIND_SHOP);
}

static void say_purchase(struct chooser *chooser) {
    const struct shop_def *shop = (const void *)any_definition(chooser, KIND_SHOP);
    if (!shop || !shop->offers.count) return;
    say(chooser, ", 'shop': '%s', 'offer': '%s'", shop->is.id,
        shop->offers.at[below(chooser, shop->offers.count)].id);
    say_count(chooser, "count", 2);
}

static void say_sale(struct chooser *chooser) {
    say_shop(chooser);
    say_item(chooser);
}

static void say_last_sale(struct chooser *chooser) {
    const struct actor *actor = chooser->actor;
    if (!actor->sales.count) say_sale(chooser);
    else
        say(chooser, ", 'shop': '%s', 'item': '%s'", actor->sales.at[0].shop->is.id,
            actor->sales.at[0].item.def->is.id);
}

static void say_recipe(struct chooser *chooser) {
    say_id(chooser, "recipe", KIND_RECIPE);
}

static void say_asker(struct chooser *chooser) {
    const struct actor *actor = chooser->actor;
    if (!actor->trade_askers.count) say_player(chooser);
    else say(chooser, ", 'actor': '%llu'", (unsigned long long)actor->trade_askers.at[0]);
}

static void say_offer(struct chooser *chooser) {
    const struct item_list *items = &chooser->actor->items;
    const struct definition *currency = any_definition(chooser, KIND_CURRENCY);
    if (items->count && one_in(chooser, 2))
        say(chooser, ", 'items': ['%llu']",
            (unsigned long long)items->at[below(chooser, items->count)].id);
    if (currency) say(chooser, ", 'wallet': {'%s': %d}", currency->id, below(chooser, 3));
}

static void say_revision(struct chooser *chooser) {
    const struct trade *trade = chooser->actor->trade;
    say(chooser, ", 'revision': %lld",
        (long long)(trade ? trade->revision : 0) + one_in(chooser, 8));
}

static void say_skill(struct chooser *chooser) {
    say_id(chooser, "skill", KIND_SKILL);
}

static void say_respec(struct chooser *chooser) {
    static const char *const kinds[] = {"all", "skills", "attributes"};
    say(chooser, ", 'points': '%s'", kinds[below(chooser, COUNT_OF(kinds))]);
}

/* Mostly one that it has. */
static void say_aspect(struct chooser *chooser) {
    EACH (item, &chooser->actor->items) {
        if (!item->def->aspect || one_in(chooser, 3)) continue;
        say(chooser, ", 'aspect': '%s'", item->def->is.id);
        return;
    }
    say_id(chooser, "aspect", KIND_ITEM);
}

static void say_unit(struct chooser *chooser) {
    say_unit_as(chooser, "unit");
}

static void say_two_units(struct chooser *chooser) {
    say_unit(chooser);
    say_unit_as(chooser, "with");
}

static void say_run(struct chooser *chooser) {
    say_id(chooser, "run", KIND_RUN);
}

static actor_id any_neighbor(const struct chooser *chooser) {
    const struct zone *zone = chooser->actor->zone;
    return zone->players.count ? zone->players.at[below(chooser, zone->players.count)]->id
                               : any_actor(chooser);
}

static void say_challenge(struct chooser *chooser) {
    const struct actor *actor = chooser->actor;
    if (actor->challenges.count && !one_in(chooser, 4)) {
        say(chooser, ", 'actor': '%llu', 'battle': '%s'",
            (unsigned long long)actor->challenges.at[0].from,
            actor->challenges.at[0].battle->is.id);
        return;
    }
    say(chooser, ", 'actor': '%llu'", (unsigned long long)any_neighbor(chooser));
    const struct battle_def *battle = NULL;
    for (int tries = 0; tries < 8 && !(battle && battle->duel); tries++)
        battle = (const void *)any_definition(chooser, KIND_BATTLE);
    say(chooser, ", 'battle': '%s'", battle ? battle->is.id : "nothing");
}

static void say_switch(struct chooser *chooser) {
    say(chooser, ", 'on': %s", one_in(chooser, 2) ? "true" : "false");
}

static bool has_reserve(const struct actor *actor) {
    return actor->units.count > roster_count_active(actor);
}

static bool has_drops(const struct actor *actor) {
    return actor->drops > 0;
}

static bool is_challenged(const struct actor *actor) {
    return actor->challenges.count > 0;
}

static bool can_respond(const struct actor *actor) {
    return is_awaited(actor) && actor->battle->stack.count;
}

static bool can_undo(const struct actor *actor) {
    return is_awaited(actor) && actor->battle->undo.count;
}

static bool is_reporting(const struct actor *actor) {
    return actor->zone->def->movement == MOVED_BY_CLIENT;
}

static bool is_talking(const struct actor *actor) {
    return actor->conversation.node != NULL;
}

static bool has_sold(const struct actor *actor) {
    return actor->sales.count > 0;
}

static bool is_asked(const struct actor *actor) {
    return actor->trade_askers.count > 0;
}

static bool is_trading(const struct actor *actor) {
    return actor->trade != NULL;
}

static bool is_invited(const struct actor *actor) {
    return actor->invitations.count > 0;
}

static bool is_in_party(const struct actor *actor) {
    return actor->party != NULL;
}

static bool has_ready_quest(const struct actor *actor) {
    EACH (quest, &actor->quests) {
        if (quest->status == QUEST_READY) return true;
    }
    return false;
}

static const struct {
    const char *op;
    int weight;
    void (*say_arguments)(struct chooser *chooser);
    bool (*is_apt)(const struct actor *actor); /* while it holds, the weight is multiplied */
    bool is_for_units;                         /* it takes an optional `unit` */
    int in_battle;                             /* its weight in a battle */
} requests[] = {
    {"cast", 70, say_cast, .is_for_units = true, .in_battle = 30},
    {"cast.stop", 2, say_nothing},
    {"party.invite", 24, say_player},
    {"party.accept", 8, say_host, is_invited},
    {"party.decline", 2, say_host, is_invited},
    {"party.leave", 2, say_nothing, is_in_party},
    {"party.kick", 3, say_member, is_in_party},
    {"party.promote", 4, say_member, is_in_party},
    {"equip", 14, say_item_and_slot, .is_for_units = true},
    {"unequip", 5, say_slot, .is_for_units = true},
    {"item.use", 9, say_item_and_count, .is_for_units = true, .in_battle = 4},
    {"item.destroy", 4, say_item_and_count},
    {"item.claim", 6, say_item},
    {"allocate", 6, say_allocation, .is_for_units = true},
    {"move", 24, say_destination, .is_for_units = true, .in_battle = 20},
    {"talk", 8, say_fixture},
    {"quest.accept", 5, say_quest},
    {"quest.turn_in", 2, say_own_quest, has_ready_quest},
    {"quest.abandon", 2, say_own_quest},
    {"explain", 2, say_explained},
    {"preview", 2, say_item_and_slot},
    {"describe", 3, say_topic},
    {"move.report", 6, say_report, is_reporting},
    {"use", 6, say_fixture},
    {"dialogue.choose", 3, say_choice, is_talking},
    {"dialogue.leave", 1, say_nothing},
    {"chat", 8, say_chat},
    {"chat.block", 5, say_player},
    {"chat.unblock", 6, say_player},
    {"item.move", 8, say_arrangement},
    {"item.split", 9, say_split},
    {"item.drop", 5, say_item_and_count},
    {"item.pick_up", 3, say_nothing, has_drops},
    {"shop.list", 1, say_shop},
    {"shop.buy", 5, say_purchase},
    {"shop.sell", 9, say_sale},
    {"shop.buy_back", 3, say_last_sale, has_sold},
    {"craft", 4, say_recipe},
    {"trade.open", 16, say_asker, is_asked},
    {"trade.offer", 12, say_offer, is_trading},
    {"trade.accept", 8, say_revision, is_trading},
    {"trade.cancel", 1, say_nothing},
    {"skill.learn", 8, say_skill, .is_for_units = true},
    {"skill.options", 1, say_nothing, .is_for_units = true},
    {"respec", 3, say_respec, .is_for_units = true},
    {"respec.price", 1, say_respec, .is_for_units = true},
    {"aspect.upgrade", 4, say_aspect},
    {"roster.swap", 2, say_two_units, has_reserve},
    {"roster.activate", 2, say_unit, has_reserve},
    {"roster.bench", 4, say_unit},
    {"roster.release", 3, say_unit},
    {"run.start", 5, say_run},
    {"run.next", 6, say_nothing, is_in_party},
    {"run.abandon", 2, say_nothing},
    {"play_time", 1, say_nothing},
    {"battle.challenge", 7, say_challenge, is_challenged},
    {"battle.options", 1, say_nothing, .is_for_units = true, .in_battle = 3},
    {"battle.end_turn", 1, say_nothing, .in_battle = 6},
    {"battle.pass", 1, say_nothing, can_respond, .in_battle = 3},
    {"battle.undo", 1, say_nothing, can_undo, .in_battle = 5},
    {"battle.flee", 1, say_nothing, .in_battle = 5},
    {"battle.concede", 1, say_nothing, .in_battle = 3},
    {"battle.auto", 1, say_switch, .in_battle = 3},
};

static int weight_of(const struct chooser *chooser, size_t request, bool fights) {
    enum { APT_FACTOR = 10 };
    const bool is_apt = requests[request].is_apt && requests[request].is_apt(chooser->actor);
    return (fights ? requests[request].in_battle : requests[request].weight) *
           (is_apt ? APT_FACTOR : 1);
}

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

void choose_request(struct chooser *chooser) {
    const struct op_def *own = (const void *)any_definition(chooser, KIND_OP);
    if (own && one_in(chooser, 16)) {
        choose_game_op(chooser, own);
        return;
    }
    const bool fights = chooser->actor->battle && !one_in(chooser, 6);
    int total = 0;
    for (size_t i = 0; i < COUNT_OF(requests); i++) total += weight_of(chooser, i, fights);
    size_t chosen = 0;
    for (int draw = below(chooser, total); draw >= weight_of(chooser, chosen, fights); chosen++)
        draw -= weight_of(chooser, chosen, fights);
    chooser->move.op = requests[chosen].op;
    say(chooser, "{'op': '%s'", requests[chosen].op);
    requests[chosen].say_arguments(chooser);
    if (requests[chosen].is_for_units && chooser->actor->units.count && one_in(chooser, 4))
        say_unit(chooser);
    say(chooser, "}");
}
