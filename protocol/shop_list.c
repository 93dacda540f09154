/* A shop, as it is for one customer. */

#include "game/economy/shops.h"
#include "game/requirements.h"
#include "game/scene.h"
#include "protocol/items.h"
#include "protocol/queries.h"

/* A reply cannot be cut into frames, so a long list is given a page at a time. */
enum { PAGE_BYTES = 32 * 1024 };

/* Offers, bids and sales are numbered together, in that order. */
struct page {
    const struct buffer *out;
    size_t start;
    int64_t from, seen, next;
};

/* Whether the next entry is on it. */
static bool page_takes(struct page *page) {
    const int64_t entry = page->seen++;
    if (!page->next && page->out->length - page->start > PAGE_BYTES) page->next = entry;
    return entry >= page->from && !page->next;
}

static void write_offer(const struct command *command, const struct scene *scene,
                        const struct shop_def *shop, const struct offer_def *offer) {
    struct buffer *out = command->result;
    const struct item_def *def = offer->goods.item;
    const struct quote quote = shop_quote(scene, shop, offer);
    write_object(out, offer->id);
    if (def) write_text(out, "item", def->is.id);
    if (def) write_integer(out, "count", quote.count);
    if (offer->goods.rolled) write_bool(out, "rolled", true);
    if (offer->goods.rarity) write_text(out, "rarity", offer->goods.rarity->is.id);
    write_integer(out, "price", quote.price);
    write_text(out, "currency", offer->currency->is.id);
    if (offer->stock) write_integer(out, "stock", quote.stock);
    struct error unmet;
    write_array(out, "unmet");
    if (!requirement_check(scene, offer->requirement, "offer",
                           &(struct definition){.id = offer->id}, &unmet))
        query_write_unmet(out, &unmet);
    write_array_end(out);
    if (def && def->fits.count) {
        write_object(out, "preview");
        query_write_preview(command, &(struct item){.def = def, .count = 1}, NULL);
        write_object_end(out);
    }
    write_object_end(out);
}

static void write_bids(struct buffer *out, const struct scene *scene, const struct shop_def *shop,
                       const struct actor *actor, struct page *page) {
    write_object(out, "buys");
    EACH (item, &actor->items) {
        char id[NUMBER_TEXT_BYTES];
        struct error refusal;
        int64_t price = 0;
        if (shop_bid(scene, shop, item, &price, &refusal) && page_takes(page))
            write_integer(out, format_id(id, item->id), price);
    }
    write_object_end(out);
}

struct list_arguments {
    const struct shop_def *shop;
    int64_t from;
};

static bool handle_list(const struct command *command, const void *given) {
    const struct list_arguments *arguments = given;
    const struct shop_def *shop = arguments->shop;
    if (!shop_check_open(command, shop)) return false;
    struct buffer *out = command->result;
    const struct scene scene = scene_of(command->world, command->actor);
    struct page page = {out, out->length, arguments->from};
    write_text(out, "currency", shop->currency->is.id);
    write_object(out, "offers");
    EACH (offer, &shop->offers) {
        if (page_takes(&page)) write_offer(command, &scene, shop, offer);
    }
    write_object_end(out);
    write_bids(out, &scene, shop, command->actor, &page);
    write_array(out, "buy_back");
    EACH (sale, &command->actor->sales) {
        if (sale->shop != shop || !page_takes(&page)) continue;
        write_object(out, NULL);
        write_id(out, "item", sale->item.id);
        item_write_members(out, &sale->item);
        write_integer(out, "price", sale->price);
        write_object_end(out);
    }
    write_array_end(out);
    if (page.next) write_integer(out, "next", page.next);
    return true;
}

const struct command_spec shop_list_command = {
    .op = {"shop.list", "Says what a shop sells and buys, at this character's prices.",
           .arguments = FIELDS(
               {AT(list_arguments, shop), FIELD_REF, "Which.", .required = true, .kind = KIND_SHOP},
               {AT(list_arguments, from), FIELD_WHOLE, "The `next` of the page before.",
                .fallback = "0"}),
           .result = FIELDS(
               {RESULT("currency"), FIELD_TEXT, "What it pays in.", .required = true},
               {RESULT("offers"), FIELD_JSON,
                "By id: `item`, `count`, `price`, `currency`, `unmet`, and perhaps `stock`, "
                "`rolled` and `rarity`. What can be worn has a `preview` against what is, before "
                "any roll.",
                .required = true},
               {RESULT("buys"), FIELD_JSON, "What it pays for one of each stack in the bag, by id.",
                .required = true},
               {RESULT("buy_back"), FIELD_JSON,
                "A list of the sales that can be undone, oldest first: `item`, `def`, `count`, any "
                "roll, and `price`.",
                .required = true},
               {RESULT("next"), FIELD_WHOLE,
                "There is more than fits a frame: ask again, `from` this."})},
    .handle = handle_list,
    .is_query = true,
};
