#include "game/items/wallet.h"

#include <inttypes.h>

#include "game/items/bag.h"

/* A wallet may be over a cap that has since been lowered. It keeps what it has. */
static int64_t room_for(const struct actor *actor, const struct currency_def *currency) {
    const int64_t room = currency->max - actor_keeper(actor)->wallet[currency->is.index];
    return room > 0 ? room : 0;
}

bool wallet_check_room(const struct actor *actor, const struct currency_def *currency,
                       int64_t count, struct error *error) {
    const int64_t have = actor_keeper(actor)->wallet[currency->is.index];
    if (count <= room_for(actor, currency)) return true;
    return refuse_with(error, ERROR_LIMIT_REACHED,
                       DETAILS(TEXT_DETAIL("currency", currency->is.id),
                               NUMBER_DETAIL("count", count), NUMBER_DETAIL("have", have),
                               NUMBER_DETAIL("max", currency->max)),
                       "%" PRId64 " more %s on top of %" PRId64 " would pass the cap of %" PRId64,
                       count, currency->is.id, have, currency->max);
}

bool wallet_check_has(const struct actor *actor, const struct currency_def *currency, int64_t count,
                      struct error *error) {
    const int64_t have = actor_keeper(actor)->wallet[currency->is.index];
    if (count <= have) return true;
    return refuse_with(error, ERROR_NOT_ENOUGH,
                       DETAILS(TEXT_DETAIL("currency", currency->is.id),
                               NUMBER_DETAIL("need", count), NUMBER_DETAIL("have", have)),
                       "that needs %" PRId64 " %s; the wallet holds %" PRId64, count,
                       currency->is.id, have);
}

void wallet_add(struct world *world, struct actor *actor, const struct currency_def *currency,
                int64_t count) {
    const int64_t room = room_for(actor, currency);
    if (count > room) count = room;
    if (!count) return;
    actor_keeper(actor)->wallet[currency->is.index] += count;
    ledger_note(world, actor, NULL, &currency->is, count);
    touch_key(world, actor_keeper(actor), CHANGE_CURRENCY, VISIBLE_OWNER, currency->is.index);
    holdings_changed(world, actor);
}
