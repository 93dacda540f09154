// What a shop sells and buys, at this character's prices.
import { act } from '../control/orders.js';
import { entries, game } from '../model/game.js';
import { nameOf, rarityColor, words } from '../model/looks.js';
import { query } from '../model/queries.js';
import { h } from '../ui/dom.js';
import { button, glyph, heading, hint, icon, money, row, wallet } from '../ui/parts.js';
import { itemTip, unmet } from '../ui/tips.js';

/** @typedef {import('../model/game.js').Data} Data */

const PAGES_MAX = 8;

/** @param {Data} item */
const itemName = (item) => h('span', { style: { color: rarityColor(item) } }, item.count > 1 && `${item.count} × `, nameOf('items', item.def));

/** @param {string} shop @param {[string, Data]} entry */
function offerRow(shop, [id, offer]) {
  const item = { ...offer, def: offer.item };
  const name = offer.item ? nameOf('items', offer.item) : words(id);
  return row(offer.item ? icon('items', offer.item) : glyph('star'), offer.item ? itemName(item) : name, offer.stock !== undefined && `${offer.stock} left`,
    button(money(offer.currency, offer.price), () => act('shop.buy', { shop, offer: id, price: offer.price }), { class: offer.unmet.length > 0 && 'dim', 'aria-label': `Buy ${name}` }),
    { key: id, tip: () => [offer.item && itemTip(offer.item, item), unmet(offer.unmet)] });
}

/** @param {string} shop */
export function shopList(shop) {
  const first = query('shop.list', { shop });
  const pages = first.result ? [first.result] : [];
  for (let from = pages[0]?.next; from && pages.length < PAGES_MAX; from = pages.at(-1)?.next) {
    pages.push(query('shop.list', { shop, from }).result ?? {});
  }
  const currency = pages[0]?.currency;
  const bids = pages.flatMap((page) => entries(page.buys)).filter(([id]) => game.state.items?.[id]);
  const sales = pages.flatMap((page) => page.buy_back ?? []);
  return [
    heading([nameOf('shops', shop), wallet()]),
    hint(first.error),
    pages.flatMap((page) => entries(page.offers)).map((entry) => offerRow(shop, entry)),
    bids.length > 0 && heading('Sell one'),
    bids.map(([id, price]) => {
      const item = game.state.items[id];
      const sell = button(money(currency, price), () => act('shop.sell', { shop, item: id }), { 'aria-label': `Sell ${nameOf('items', item.def)}` });
      return row(icon('items', item.def), itemName(item), '', sell, { key: id, tip: () => itemTip(id, item) });
    }),
    sales.length > 0 && heading('Buy back'),
    sales.map((sale) => row(icon('items', sale.def), itemName(sale), '', button(money(currency, sale.price), () => act('shop.buy_back', { shop, item: sale.item })), { key: sale.item })),
  ];
}
