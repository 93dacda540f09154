// The player's units, active and in reserve, and the aspects that they can wear.
import { act } from '../control/orders.js';
import { actor, all, choose, def, entries, game } from '../model/game.js';
import { actorName, colorOf, nameOf } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, glyph, heading, icon, money, row, wallet } from '../ui/parts.js';
import { grants, itemTip, plainTip } from '../ui/tips.js';
import { poolBars } from './frames.js';

/** @param {string} id @param {import('../ui/dom.js').Content} action */
function unitRow(id, action) {
  const who = actor(id) ?? {};
  const worn = entries(who.equipment).map(([, { item, def: kind }]) => h('span', { tip: () => itemTip(item, game.state.items[item] ?? { def: kind }) }, icon('items', kind)));
  return row(glyph('person', colorOf('actors', who.def)), h('div.pair', {}, actorName(id), h('span.small', {}, worn)), poolBars(who, 1),
    [button('Gear', () => choose({ unit: id, window: 'character' }), { 'aria-label': `Gear of ${actorName(id)}` }), action], { key: id });
}

/** @param {string} id */
function aspectRow(id) {
  const { tiers } = def('items', id);
  const { tier = 0, xp = 0 } = game.state.aspects?.[id] ?? {};
  const next = tiers[tier + 1];
  const upgrade = next && button(['Raise', entries(next.costs).map(([currency, cost]) => money(currency, cost))], () => act('aspect.upgrade', { aspect: id }),
    { class: xp < next.xp && 'dim', 'aria-label': `Raise ${nameOf('items', id)}` });
  return row(icon('items', id), nameOf('items', id), `Tier ${tier} of ${tiers.length - 1}${next ? ` · ${xp}/${next.xp ?? 0} experience` : ''}`, upgrade,
    { key: id, tip: () => [plainTip('items', id), next && [h('h5', {}, 'Next tier'), grants(next)]] });
}

export function rosterWindow() {
  const { active = [], reserve = [] } = game.state.roster ?? {};
  const room = game.catalog.game.roster?.active;
  const owned = new Set(entries(game.state.items).map(([, item]) => item.def));
  const aspects = all('items').filter(([id, item]) => item.tiers?.length > 1 && owned.has(id));
  const join = (/** @type {string} */ unit) => (active.length >= room ? act('roster.swap', { unit, with: active.at(-1) }) : act('roster.activate', { unit }));
  return [
    heading(['Active', h('span', {}, room && `${active.length}/${room}`)]),
    active.map((/** @type {string} */ unit) => unitRow(unit, button('Bench', () => act('roster.bench', { unit })))),
    reserve.length > 0 && heading('In reserve'),
    reserve.map((/** @type {string} */ unit) => unitRow(unit, button(active.length >= room ? 'Swap in' : 'Call up', () => join(unit)))),
    aspects.length > 0 && [heading(['Aspects', wallet()]), aspects.map(([id]) => aspectRow(id))],
  ];
}
