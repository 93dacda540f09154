// The nodes that share the store, their leases, and who owns each zone.
import { call } from '../model/api.js';
import { nameOf } from '../model/live.js';
import { duration, number, plural } from '../ui/format.js';
import { badge, card, dim, h, heading, meter, table } from '../ui/parts.js';

/** @typedef {import('../model/api.js').Data} Data */

const HASH_DIGITS_SHOWN = 8;
/** A node renews its lease each fifth of it, so one with less than this share left has missed two. */
const LATE_SHARE = 0.5;

/** @param {Data} node */
function lease({ lease: whole, lease_left: left }) {
  const share = Math.max(0, left) / whole;
  return [meter(share, share < LATE_SHARE ? 'var(--bad)' : 'var(--good)'), dim(`${number(Math.max(0, left) / 1000, 1)} of ${number(whole / 1000)} s`)];
}

/** @param {Data} node @param {string} trait @param {string | number} text */
const trait = (node, trait, text) => (node.differs.includes(trait) ? badge(text, 'warn') : text);

/** @param {Data} node @param {Data} roll */
const nodeRow = (node, roll) => [
  [`#${node.epoch} `, node.epoch === roll.node && badge('this', 'good'), node.draining && badge('draining', 'warn')],
  h('code', {}, node.url),
  number(node.players),
  number(node.accounts),
  number(roll.zones.filter((/** @type {Data} */ each) => each.node === node.epoch).length),
  lease(node),
  h('time', {}, duration(node.age)),
  trait(node, 'version', node.version),
  trait(node, 'content', node.content.slice(0, HASH_DIGITS_SHOWN)),
  trait(node, 'schema', node.schema),
];

/** @param {Data} zone @param {Data} roll */
function zoneRow({ zone, node }, roll) {
  const owner = roll.nodes.find((/** @type {Data} */ each) => each.epoch === node);
  return [nameOf('zones', zone), h('code', {}, zone), owner ? `#${node}` : badge('none', 'bad'), owner && h('code', {}, owner.url)];
}

/** @param {Data} node */
const warning = (node) => node.differs.length > 0 && h('p.banner.warn', { role: 'alert' }, `Node #${node.epoch} differs in its ${node.differs.join(' and ')}.`);

/** @type {import('../main.js').Page} */
export const nodes = {
  load: () => call('nodes'),
  isLive: () => true,
  whileStalled: true,
  top: () => heading('Nodes'),
  view: (roll) => [
    roll.nodes.map(warning),
    card(plural(roll.nodes.length, 'node'), table(
      ['Node', 'URL', '>Players', '>Accounts', '>Zones', 'Lease left', 'Up for', 'Version', 'Content', '>Schema'],
      roll.nodes.map((/** @type {Data} */ each) => nodeRow(each, roll)), '')),
    card('Zones', table(['Zone', 'Id', 'Node', 'URL'], roll.zones.map((/** @type {Data} */ each) => zoneRow(each, roll)), 'Each zone is instanced.')),
    h('p.empty', {}, 'Instances are spread over the nodes, and have no lease of their own. To drain a node, open its own console.'),
  ],
};
