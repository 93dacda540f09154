#include "game/economy/trade.h"

#include "game/items/bag.h"
#include "game/items/wallet.h"
#include "game/stats/values.h"

static void touch_trade(struct world *world, const struct trade *trade) {
    for (int i = 0; i < 2; i++) touch(world, trade->sides[i].actor, CHANGE_TRADE, VISIBLE_OWNER);
}

static void drop_request(struct world *world, struct actor *asker) {
    struct actor *asked = actor_find_loaded(world, asker->trade_asked);
    asker->trade_asked = 0;
    if (!asked) return;
    array_remove_value(&asked->trade_askers, asker->id);
    touch(world, asked, CHANGE_TRADE_ASKERS, VISIBLE_OWNER);
}

static void drop_oldest_asker(struct world *world, struct actor *asked) {
    drop_request(world, actor_find_loaded(world, asked->trade_askers.at[0]));
}

void trade_ask(struct world *world, struct actor *actor, struct actor *other) {
    drop_request(world, actor);
    if (other->trade_asked != actor->id) {
        if (other->trade_askers.count == TRADE_ASKERS_MAX) drop_oldest_asker(world, other);
        actor->trade_asked = other->id;
        array_push(&other->trade_askers, actor->id);
        touch(world, other, CHANGE_TRADE_ASKERS, VISIBLE_OWNER);
        return;
    }
    drop_request(world, other);
    struct trade *trade = actor->trade = other->trade = memory_new(1, sizeof *trade);
    trade->revision = ++world->last_revision;
    for (int i = 0; i < 2; i++)
        trade->sides[i] = (struct trade_side){
            i ? actor : other,
            .offer.wallet = memory_new(world->content->currencies.count, sizeof(int64_t))};
    touch_trade(world, trade);
}

void trade_set_offer(struct world *world, struct actor *actor, const struct trade_offer *offer) {
    struct trade *trade = actor->trade;
    free(trade_side_of(actor, true)->offer.wallet);
    trade_side_of(actor, true)->offer = *offer;
    trade->sides[0].accepted = trade->sides[1].accepted = false;
    trade->revision = ++world->last_revision;
    touch_trade(world, trade);
}

static void free_trade(struct trade *trade) {
    for (int i = 0; i < 2; i++) free(trade->sides[i].offer.wallet);
    free(trade);
}

static struct trade *detach(struct actor *actor) {
    struct trade *trade = actor->trade;
    trade->sides[0].actor->trade = trade->sides[1].actor->trade = NULL;
    return trade;
}

void trade_release(struct actor *actor) {
    if (actor->trade) free_trade(detach(actor));
}

/* Free it afterwards. */
static struct trade *close_trade(struct world *world, struct actor *actor, const char *reason) {
    touch_trade(world, actor->trade);
    report_event(world, (struct event){.kind = EVENT_TRADE_CLOSED,
                                       .visible = VISIBLE_OWNER,
                                       .source = actor->id,
                                       .target = trade_side_of(actor, false)->actor->id,
                                       .name = reason});
    return detach(actor);
}

void trade_withdraw(struct world *world, struct actor *actor, const char *reason) {
    if (actor->trade) free_trade(close_trade(world, actor, reason));
    if (actor->trade_asked) drop_request(world, actor);
    while (actor->trade_askers.count) drop_oldest_asker(world, actor);
}

void trade_review(struct world *world, struct actor *actor) {
    const struct trade_offer *offer = &trade_side_of(actor, true)->offer;
    bool holds = true;
    for (uint32_t i = 0; i < offer->count; i++) {
        const struct item *item = item_find(actor, offer->items[i].id);
        holds &= item && item->place == PLACE_BAG && item->count == offer->items[i].count;
    }
    for (uint32_t i = 0; i < world->content->currencies.count; i++)
        holds &= actor->wallet[i] >= offer->wallet[i];
    if (!holds) free_trade(close_trade(world, actor, "offer_gone"));
}

/* `actors` stand for the two sides. Both give before either receives, so that room that is freed
 * counts. Returns the index of a side that cannot hold what it gets, or -1. */
static int exchange(struct world *world, const struct trade *trade, struct actor *const actors[2],
                    struct error *error) {
    struct item parcels[2][TRADE_ITEMS_MAX];
    for (int side = 0; side < 2; side++) {
        const struct trade_offer *offer = &trade->sides[side].offer;
        for (uint32_t i = 0; i < offer->count; i++)
            parcels[side][i] =
                item_extract(world, actors[side], item_find(actors[side], offer->items[i].id),
                             offer->items[i].count);
        EACH_POINTER (currency, &world->content->currencies)
            wallet_add(world, actors[side], currency, -offer->wallet[currency->is.index]);
    }
    for (int side = 0; side < 2; side++) {
        const struct trade_offer *coming = &trade->sides[!side].offer;
        for (uint32_t i = 0; i < coming->count; i++) {
            if (!bag_check_room(world, actors[side], &parcels[!side][i], error)) return side;
            bag_receive(world, actors[side], parcels[!side][i]);
        }
        EACH_POINTER (currency, &world->content->currencies) {
            if (!wallet_check_room(actors[side], currency, coming->wallet[currency->is.index],
                                   error))
                return side;
            wallet_add(world, actors[side], currency, coming->wallet[currency->is.index]);
        }
    }
    return -1;
}

static bool check_exchange(struct world *world, const struct actor *asker, struct error *error) {
    const struct trade *trade = asker->trade;
    struct actor trials[2] = {trial_begin(world, trade->sides[0].actor),
                              trial_begin(world, trade->sides[1].actor)};
    const int stuck = exchange(world, trade, (struct actor *[]){&trials[0], &trials[1]}, error);
    for (int i = 0; i < 2; i++) trial_end(&trials[i]);
    /* What the other has in its bag or wallet is not the asker's to know. */
    if (stuck >= 0 && trade->sides[stuck].actor != asker)
        error_set(error, error->code, DETAILS(TEXT_DETAIL("side", "theirs")),
                  "the other side cannot hold what you offer");
    return stuck < 0;
}

bool trade_accept(struct world *world, struct actor *actor, struct error *error) {
    if (!trade_side_of(actor, false)->accepted) {
        trade_side_of(actor, true)->accepted = true;
        touch_trade(world, actor->trade);
        return true;
    }
    if (!check_exchange(world, actor, error)) return false;

    struct trade *trade = close_trade(world, actor, "done");
    struct actor *const actors[] = {trade->sides[0].actor, trade->sides[1].actor};
    world->cause = (struct ledger_cause){"trade"};
    exchange(world, trade, actors, error);
    for (int i = 0; i < 2; i++) holdings_changed(world, actors[i]);
    free_trade(trade);
    return true;
}
