// Finding a player by name or id.
import { Refusal, call } from '../model/api.js';
import { nameOf } from '../model/live.js';
import { badge, card, dim, h, hashOf, heading, link, searchBox, table } from '../ui/parts.js';

/** @typedef {import('../model/api.js').Data} Data */

/** As many as `find` gives. */
const FOUND_MAX = 100;

/** @param {boolean} online */
export const presence = (online) => (online ? badge('online', 'good') : dim('offline'));

/** @param {Data} each */
export const characterCells = (each) => [link('character', each.character, each.name), nameOf('actors', each.class), each.level, presence(each.online)];

/** @param {Data} holder Resolves to nothing if there is none such. */
const inspect = (holder) => call('inspect', holder).catch((error) => (error instanceof Refusal && error.code === 'not_found' ? undefined : Promise.reject(error)));

/** @param {string} text */
const seek = (text) => location.replace(hashOf('players', text));

/** @type {import('../main.js').Page} */
export const players = {
  async load(text) {
    const found = await call('find', text ? { name: text } : {});
    const id = text.match(/^#?([1-9]\d{0,17})$/)?.[1];
    if (!id) return found;
    const [owner, account] = await Promise.all([inspect({ character: id }), inspect({ account: id })]);
    return {
      characters: [...(owner?.characters ?? []).filter((/** @type {Data} */ each) => each.character === id), ...found.characters],
      accounts: [...(account ? [account] : []), ...found.accounts],
    };
  },
  isLive: (found, text) => !text,
  top: (text) => [
    heading('Players'),
    searchBox({ 'value': text, 'aria-label': 'Name or id', 'placeholder': 'The start of a name, or an id', 'oninput': (/** @type {any} */ event) => seek(event.target.value.trim()) }, seek),
  ],
  view: ({ characters, accounts }, text) => [
    card(text ? 'Characters' : 'In the world', [
      table(['Name', 'Class', '>Level', 'Status', 'Account'], characters.map((/** @type {Data} */ each) => [...characterCells(each), link('account', each.account)]), text ? 'No character matches.' : 'Nobody is playing.'),
      characters.length >= FOUND_MAX && h('p.empty', {}, `These are the first ${FOUND_MAX}. Type more of a name to see others.`),
    ]),
    accounts.length > 0 && card('Accounts', table(['Login', 'Id'], accounts.map((/** @type {Data} */ each) => [link('account', each.account, each.name ?? each.subject ?? 'a guest'), `#${each.account}`]), '')),
  ],
};
