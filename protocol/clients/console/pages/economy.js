// Where each currency comes from, and where it goes.
import { call } from '../model/api.js';
import { nameOf } from '../model/live.js';
import { number, signed } from '../ui/format.js';
import { card, columns, h, hashOf, heading, meter, table } from '../ui/parts.js';
import { describeCause } from './items.js';

/** @typedef {import('../model/api.js').Data} Data */

const PERIODS = [['1', 'Today'], ['7', '7 days'], ['30', '30 days'], ['', 'All time']];

/** @param {Data} flows */
function currencyCard({ currency, gained, lost, sources, sinks }) {
  const most = Math.max(...[...sources, ...sinks].map(({ amount }) => amount));
  const side = (/** @type {string} */ title, /** @type {Data[]} */ list, /** @type {string} */ color) => table(
    [title, '', '>Amount'],
    [...list].sort((a, b) => b.amount - a.amount).map((flow) => [describeCause(flow), meter(flow.amount / most, color), number(flow.amount)]),
    `No ${title.toLowerCase()}s.`);
  const figure = (/** @type {string} */ name, /** @type {number} */ amount, /** @type {string} */ tone) => h('span.figure', {}, h('b', { class: tone }, signed(amount)), ` ${name}`);
  return card(nameOf('currencies', currency), h('div.flows', {}, columns(side('Source', sources, 'var(--good)'), side('Sink', sinks, 'var(--bad)'))),
    figure('in', gained, 'gain'), figure('out', -lost, 'loss'), figure('net', gained - lost, ''));
}

/** @type {import('../main.js').Page} */
export const economy = {
  load: (days) => call('ledger.flows', days ? { days: Number(days) } : {}),
  top: (days) => heading('Currency flows', PERIODS.map(([value, name]) => h('a.tab', { 'href': hashOf('economy', value), 'aria-current': value === days && 'true' }, name))),
  view: ({ currencies }) => [currencies.map(currencyCard), h('p.empty', {}, currencies.length ? 'Days are in UTC. A trade counts as both in and out.' : 'No currency has moved in that time.')],
};
