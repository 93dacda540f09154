// A trade with another player.
import { act } from '../control/orders.js';
import { all, choose, entries, game } from '../model/game.js';
import { actorName, nameOf } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, form, heading, hint, icon, mainButton, money, row, windowFrame } from '../ui/parts.js';
import { itemTip } from '../ui/tips.js';

/** @typedef {import('../model/game.js').Data} Data */

/** @param {Data} amounts */
const nonZero = (amounts) => Object.fromEntries(entries(amounts).map(([id, count]) => [id, Number(count)]).filter(([, count]) => count));

/** Changes a part of the player's offer. @param {Data} change */
function offer(change) {
  const { items, wallet } = game.state.trade.mine;
  return act('trade.offer', { items: items.map((/** @type {Data} */ each) => each.item), wallet: nonZero(wallet), ...change });
}

/** Puts an item into the offer, or takes it out. @param {string} id */
export function offerInTrade(id) {
  const ids = game.state.trade.mine.items.map((/** @type {Data} */ each) => each.item);
  return offer({ items: ids.includes(id) ? ids.filter((/** @type {string} */ each) => each !== id) : [...ids, id] });
}

/** @param {string} title @param {Data} side @param {boolean} isOwn */
const half = (title, side, isOwn) => [
  heading([title, side.accepted && h('span.good', {}, 'Accepted')]),
  side.items.map((/** @type {Data} */ item) =>
    row(icon('items', item.def), `${item.count} × ${nameOf('items', item.def)}`, '', isOwn && button('Remove', () => offerInTrade(item.item)), { tip: () => itemTip(item.item, item) })),
  entries(side.wallet).filter(([, count]) => count).map(([currency, count]) => money(currency, count)),
];

/** @param {Data} trade */
export function tradeWindow({ with: other, revision, mine, theirs }) {
  const currencies = all('currencies').filter(([, currency]) => currency.tradable);
  const setMoney = (/** @type {Record<string, string>} */ values) =>
    offer({ wallet: nonZero(values) });
  return windowFrame(`Trade with ${actorName(other)}`, () => act('trade.cancel'), [
    half('You give', mine, true),
    hint(['Click items in your ', button('bag', () => choose({ window: 'character' })), ' to offer them.']),
    currencies.length > 0 && form(setMoney, { class: 'buttons' },
      currencies.map(([id]) => h('input.grow', { type: 'number', name: id, min: 0, placeholder: nameOf('currencies', id), 'aria-label': nameOf('currencies', id) })),
      h('button', { type: 'submit' }, 'Offer')),
    half('You get', theirs, false),
    // Keyed, so that a press that began on one offer cannot end on another.
    h('div.buttons', {}, mainButton('Accept the trade', () => act('trade.accept', { revision }), { key: `revision${revision}`, disabled: Boolean(mine.accepted) })),
  ], 'trade');
}
