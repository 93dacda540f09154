#include "protocol/items.h"

#include "game/economy/trade.h"
#include "game/items/instances.h"
#include "game/items/rolling.h"

void item_write_roll(struct buffer *out, const struct item *item) {
    if (item_rarity(item)) write_text(out, "rarity", item_rarity(item)->is.id);
    if (!item->roll) return;
    write_integer(out, "level", item->roll->level);
    write_array(out, "affixes");
    for (uint32_t i = 0; i < item->roll->count; i++) {
        const struct rolled_affix *affix = &item->roll->affixes[i];
        write_object(out, NULL);
        write_text(out, "def", affix->def->is.id);
        write_integer(out, "tier", affix->tier);
        write_number(out, "value", affix->value);
        write_object_end(out);
    }
    write_array_end(out);
}

void item_write_members(struct buffer *out, const struct item *item) {
    write_text(out, "def", item->def->is.id);
    write_integer(out, "count", item->count);
    item_write_roll(out, item);
}

static void write_side(struct buffer *out, const char *key, const struct world *world,
                       const struct trade_side *side) {
    write_object(out, key);
    write_array(out, "items");
    for (uint32_t i = 0; i < side->offer.count; i++) {
        write_object(out, NULL);
        write_id(out, "item", side->offer.items[i].id);
        item_write_members(out, item_find(side->actor, side->offer.items[i].id));
        write_object_end(out);
    }
    write_array_end(out);
    write_object(out, "wallet");
    EACH_POINTER (currency, &world->content->currencies)
        write_integer(out, currency->is.id, side->offer.wallet[currency->is.index]);
    write_object_end(out);
    write_bool(out, "accepted", side->accepted);
    write_object_end(out);
}

void trade_write_members(struct buffer *out, const struct world *world, const struct actor *actor) {
    write_id(out, "with", trade_side_of(actor, false)->actor->id);
    write_integer(out, "revision", actor->trade->revision);
    write_side(out, "mine", world, trade_side_of(actor, true));
    write_side(out, "theirs", world, trade_side_of(actor, false));
}
