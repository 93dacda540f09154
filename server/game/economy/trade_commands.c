#include "game/economy/trade_commands.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "game/economy/trade.h"
#include "game/items/instances.h"
#include "game/items/wallet.h"
#include "game/party/chat.h"
#include "game/world/movement.h"
#include "game/world/reach.h"

struct trade_arguments {
    actor_id actor;
    const json_t *items, *wallet;
    int64_t revision;
};

#define refuse_field(error, name, ...) \
    refuse_with((error), ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", (name))), __VA_ARGS__)

static bool check_within_reach(const struct command *command, const struct actor *other) {
    return reach_check(command->world, command->actor, actor_position(command->world, other),
                       command->world->content->game.trade.range, "op",
                       &(struct definition){.id = "trade"}, command->error);
}

static bool check_in_trade(const struct command *command) {
    return command->actor->trade ||
           refuse(command->error, ERROR_WRONG_STATE, "you are in no trade");
}

static bool handle_open(const struct command *command, const void *given) {
    if (!command->world->content->game.trade.allowed)
        return refuse(command->error, ERROR_FORBIDDEN, "this game does not allow trade");
    struct actor *other =
        reach_find(command->world, command->actor, ((const struct trade_arguments *)given)->actor,
                   command->error);
    if (!other) return false;
    if (other == command->actor)
        return refuse_field(command->error, "actor", "you cannot trade with yourself");
    if (!check_within_reach(command, other)) return false;
    if (!actor_is_character(other))
        return refuse_field(command->error, "actor", "only players trade; others have shops");
    if (command->actor->trade)
        return refuse(command->error, ERROR_WRONG_STATE, "you are in a trade already");
    if (other->trade || other->dead)
        return refuse(command->error, ERROR_WRONG_STATE, "that player cannot trade now");
    if (!actor_has_blocked(other, command->actor->id))
        trade_ask(command->world, command->actor, other);
    write_bool(command->result, "open", command->actor->trade != NULL);
    return true;
}

const struct command_spec trade_open_command = {
    .op = {"trade.open",
           "Asks a player to trade, in place of any other that was asked. The trade opens when "
           "that one asks back.",
           .keyed = true,
           .arguments = FIELDS({AT(trade_arguments, actor), FIELD_ID, "Whom.", .required = true}),
           .result = FIELDS(
               {RESULT("open"), FIELD_BOOL, "The other had asked already.", .required = true})},
    .handle = handle_open,
};

static const struct item *read_item(const struct command *command, const json_t *value) {
    const char *text = json_string_value(value);
    struct item_choice choice = {
        .def = text ? content_find(command->world->content, KIND_ITEM, text) : NULL};
    int64_t whole = 0;
    if (read_whole_number(value, &whole) && whole > 0) choice.id = (uint64_t)whole;
    if (choice.def || choice.id || (text && text_to_unsigned(text, &choice.id)))
        return item_choose(command->actor, choice, PLACE_BAG, command->error);
    error_set(command->error, ERROR_BAD_REQUEST, DETAILS(TEXT_DETAIL("field", "items")),
              "each of 'items' must be an item's id");
    return NULL;
}

static bool read_items(const struct command *command, const json_t *items,
                       struct trade_offer *offer) {
    if ((items && !json_is_array(items)) || json_array_size(items) > TRADE_ITEMS_MAX)
        return refuse_field(command->error, "items", "'items' must be a list of up to %d ids",
                            TRADE_ITEMS_MAX);
    uint32_t affixes = 0;
    for (; offer->count < json_array_size(items); offer->count++) {
        const struct item *item = read_item(command, json_array_get(items, offer->count));
        if (!item || !item_check_can_part(item, "traded", true, command->error)) return false;
        for (uint32_t i = 0; i < offer->count; i++) {
            if (offer->items[i].id == item->id)
                return refuse_field(command->error, "items", "item %" PRIu64 " is offered twice",
                                    item->id);
        }
        affixes += item->roll ? item->roll->count : 0;
        if (affixes > TRADE_AFFIXES_MAX)
            return refuse_with(command->error, ERROR_LIMIT_REACHED,
                               DETAILS(NUMBER_DETAIL("max", TRADE_AFFIXES_MAX)),
                               "the items of one offer have at most %d affixes in all",
                               TRADE_AFFIXES_MAX);
        offer->items[offer->count].id = item->id;
        offer->items[offer->count].count = item->count;
    }
    return true;
}

static bool read_wallet(const struct command *command, const json_t *wallet,
                        struct trade_offer *offer) {
    if (wallet && !json_is_object(wallet))
        return refuse_field(command->error, "wallet",
                            "'wallet' must be an object of amounts by currency");
    const char *id = NULL;
    const json_t *value = NULL;
    EACH_MEMBER (wallet, id, value) {
        const struct currency_def *currency =
            content_find(command->world->content, KIND_CURRENCY, id);
        if (!currency)
            return refuse_with(command->error, ERROR_NOT_FOUND,
                               DETAILS(TEXT_DETAIL("currency", id)),
                               "this game has no currency '%.80s'", id);
        int64_t *amount = &offer->wallet[currency->is.index];
        if (!read_whole_number(value, amount) || *amount < 0 || *amount > WHOLE_MAX)
            return refuse_field(command->error, "wallet",
                                "the amount of %s must be a whole number from 0", id);
        if (*amount && !currency->tradable)
            return refuse_with(command->error, ERROR_FORBIDDEN,
                               DETAILS(TEXT_DETAIL("currency", id)), "%s cannot be traded", id);
        if (!wallet_check_has(command->actor, currency, *amount, command->error)) return false;
    }
    return true;
}

static bool handle_offer(const struct command *command, const void *given) {
    const struct trade_arguments *arguments = given;
    if (!check_in_trade(command)) return false;
    struct trade_offer offer = {
        .wallet = memory_new(command->world->content->currencies.count, sizeof(int64_t))};
    if (!read_items(command, arguments->items, &offer) ||
        !read_wallet(command, arguments->wallet, &offer)) {
        free(offer.wallet);
        return false;
    }
    trade_set_offer(command->world, command->actor, &offer);
    write_integer(command->result, "revision", command->actor->trade->revision);
    return true;
}

const struct command_spec trade_offer_command = {
    .op = {"trade.offer",
           "Replaces the character's whole offer, and clears both acceptances. If what is offered "
           "changes or goes, the trade ends.",
           .keyed = true,
           .arguments = FIELDS(
               {AT(trade_arguments, items), FIELD_JSON,
                "A list of up to 64 ids of stacks in the bag. Split a stack to offer a part."},
               {AT(trade_arguments, wallet), FIELD_JSON, "Amounts by currency."}),
           .result =
               FIELDS({RESULT("revision"), FIELD_WHOLE, "The trade's, now.", .required = true})},
    .handle = handle_offer,
};

static bool handle_accept(const struct command *command, const void *given) {
    if (!check_in_trade(command)) return false;
    const int64_t revision = command->actor->trade->revision;
    if (((const struct trade_arguments *)given)->revision != revision)
        return refuse_with(command->error, ERROR_WRONG_STATE,
                           DETAILS(NUMBER_DETAIL("revision", revision)),
                           "the trade has changed; it is at revision %" PRId64, revision);
    if (!check_within_reach(command, trade_side_of(command->actor, false)->actor) ||
        !trade_accept(command->world, command->actor, command->error))
        return false;
    write_bool(command->result, "done", !command->actor->trade);
    return true;
}

const struct command_spec trade_accept_command = {
    .op = {"trade.accept",
           "Accepts both offers. The second acceptance makes the exchange, unless either side "
           "could not hold it.",
           .keyed = true,
           .arguments = FIELDS({AT(trade_arguments, revision), FIELD_WHOLE,
                                "The one that the player saw.", .required = true}),
           .result =
               FIELDS({RESULT("done"), FIELD_BOOL, "The exchange was made.", .required = true})},
    .handle = handle_accept,
};

static bool handle_cancel(const struct command *command, const void *given) {
    (void)given;
    trade_withdraw(command->world, command->actor, "cancelled");
    return true;
}

const struct command_spec trade_cancel_command = {
    .op = {"trade.cancel",
           "Ends the character's trade, its own request and those made to it, if there are any."},
    .handle = handle_cancel,
    .when_dead = true,
};
