// Who did what, newest first.
import { call } from '../model/api.js';
import { moment } from '../ui/format.js';
import { badge, button, card, dim, h, heading, link, table } from '../ui/parts.js';
import { loadMore } from '../ui/screen.js';

/** @typedef {import('../model/api.js').Data} Data */

/** @param {Data} given */
const describeArguments = (given) => Object.entries(given).filter(([name]) => name !== 'key' && name !== 'account').map(([name, value]) => h('span.argument', {},
  dim(`${name} `),
  name === 'character' ? link('character', String(value)) : h('bdi', {}, typeof value === 'string' ? value : JSON.stringify(value))));

/** @param {Data[]} entries */
export function auditTable(entries, withAccount = true) {
  const row = (/** @type {Data} */ entry) => [
    h('time', {}, moment(entry.time)),
    [h('bdi', {}, entry.operator ?? ''), ' ', dim(entry.address)],
    h('code', {}, entry.op),
    ...(withAccount ? [entry.account && link('account', entry.account)] : []),
    describeArguments(entry.arguments),
    badge(entry.outcome, entry.outcome === 'ok' ? 'good' : 'bad'),
  ];
  return table(['When', 'Who', 'Op', ...(withAccount ? ['Account'] : []), 'Details', 'Outcome'], entries.map(row), 'Nothing yet.');
}

/** @param {string} account @param {number} [before] */
const read = (account, before) => call('audit', { account: account || undefined, before });

/** @type {import('../main.js').Page} */
export const audit = {
  load: (account) => read(account),
  top: (account) => heading('Audit log', account && link('audit', '', 'All accounts')),
  view: (data, account) => card(account ? `Account #${account}` : 'Newest first', [
    auditTable(data.entries),
    data.before && h('footer.tools', {}, button('Older', () => loadMore(data, 'before', (before) => read(account, before)))),
  ]),
};
