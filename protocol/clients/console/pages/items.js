// Whose hands an item has been through.
import { call } from '../model/api.js';
import { nameOf } from '../model/live.js';
import { moment, signed } from '../ui/format.js';
import { button, card, dim, h, hashOf, heading, link, searchBox, table } from '../ui/parts.js';
import { loadMore } from '../ui/screen.js';

/** @typedef {import('../model/api.js').Data} Data */

/** Each name costs the server a load of that account, so the holders past these are shown by id. */
const ACCOUNTS_NAMED_MAX = 20;

/** @param {Data} entry */
export const describeCause = ({ cause, by }) => [h('code', {}, cause), by && dim(` ${by}`)];

/** The names of those characters that still exist, by id. @param {Data[]} entries */
async function namesIn(entries) {
  const ids = [...new Set(entries.map((entry) => entry.account))].slice(-ACCOUNTS_NAMED_MAX);
  const accounts = await Promise.allSettled(ids.map((account) => call('inspect', { account })));
  return new Map(accounts.flatMap((each) => (each.status === 'fulfilled' ? each.value.characters : [])).map(({ character, name }) => [character, name]));
}

/** @type {import('../main.js').Page} */
export const items = {
  async load(item) {
    if (!item) return {};
    const history = await call('ledger.item', { item });
    return { ...history, names: await namesIn(history.entries) };
  },
  top: (item) => [
    heading('Item history'),
    searchBox({ 'key': item, 'value': item, 'aria-label': 'Item id', 'placeholder': 'An item\'s id', 'pattern': '#?\\d+' }, (text) => (location.hash = hashOf('items', text.replace('#', '')))),
  ],
  view(data, item) {
    if (!item) return h('p.empty', {}, 'Give an id, or follow an item from a character\'s page.');
    const row = (/** @type {Data} */ entry) => [
      entry.time ? h('time', {}, moment(entry.time)) : dim('earlier'),
      entry.character ? link('character', entry.character, data.names.get(entry.character)) : ['the stash of ', link('account', entry.account)],
      h('span', { class: entry.change > 0 ? 'gain' : 'loss' }, signed(entry.change)),
      describeCause(entry),
    ];
    return card(`${data.entries.length ? nameOf('items', data.entries[0].def) : 'Item'} #${item}`, [
      table(['When', 'Holder', '>Change', 'Cause'], data.entries.map(row), 'The ledger has nothing on it. It never existed, or ended long ago.'),
      data.after && h('footer.tools', {}, button('Later', () => loadMore(data, 'after', (after) => call('ledger.item', { item, after })))),
    ]);
  },
};
