/* Buying, selling and buying back. */
#pragma once

#include "game/commands.h"

extern const struct command_spec shop_buy_command, shop_sell_command, shop_buy_back_command;

/* Its keeper is near, and its `requires` holds. */
bool shop_check_open(const struct command *command, const struct shop_def *shop);

/* One purchase, for the scene's holder. */
struct quote {
    int64_t price, count;
    int64_t stock; /* the purchases that are left; WHOLE_MAX for no end */
};
struct quote shop_quote(const struct scene *scene, const struct shop_def *shop,
                        const struct offer_def *offer);
/* What it pays for one. False if it does not buy that. */
bool shop_bid(const struct scene *scene, const struct shop_def *shop, const struct item *item,
              int64_t *price, struct error *error);

void shops_forget_sales(struct actor *actor);
