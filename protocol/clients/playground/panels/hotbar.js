// Abilities and usable items, with their cooldowns; the cast bar; and experience.
import { act, useAbility } from '../control/orders.js';
import { canPay, castableBy, doerId } from '../model/actors.js';
import { actor, all, asUnit, chosen, countOf, def, entries, game, itemsIn, me, shownId } from '../model/game.js';
import { now } from '../model/link.js';
import { actorName, colorOf, nameOf } from '../model/looks.js';
import { battleOptions } from '../model/queries.js';
import { h } from '../ui/dom.js';
import { bar, button, icon } from '../ui/parts.js';
import { abilityTip, itemTip, unmet } from '../ui/tips.js';
import { timeLeft } from './frames.js';

/** @typedef {import('../model/game.js').Data} Data */

export const HOTBAR_KEYS = [...[...'1234567890'].map((digit) => `Digit${digit}`), 'Minus', 'Equal'];
const KEY_LABELS = '1234567890-=';
const ITEMS_MAX = 4;

/** The state has only when a wait ends. Its length is taken from when it was first seen. @type {Map<string, {ends: number, length: number}>} */
const waits = new Map();

/** From 1 down to 0. @param {string} key @param {Data} who @param {number} ends */
function partLeft(key, who, ends) {
  if (waits.get(key)?.ends !== ends) waits.set(key, { ends, length: timeLeft(who, ends) });
  return timeLeft(who, ends) / (waits.get(key)?.length || 1);
}

/** Who uses an item. */
const userId = () => (game.state.battle ? doerId() : shownId());

/** The plain row has abilities, and the one with Shift has items. @param {boolean} isShifted @returns {{id: string, use: (pointer?: number[]) => unknown}[]} */
export function hotbarButtons(isShifted) {
  if (!isShifted) return castableBy(actor(doerId()) ?? {}).map((id) => ({ id, use: (pointer) => useAbility(id, pointer) }));
  const carried = new Set([...itemsIn('bag'), ...itemsIn('keys')].map(([, item]) => item.def));
  return all('items')
    .filter(([id, item]) => item.on_use && carried.has(id))
    .slice(0, ITEMS_MAX)
    .map(([id]) => ({ id, use: () => act('item.use', { item: id, ...asUnit(userId()) }) }));
}

/** @param {{id: string, use: () => unknown}} slot @param {number} index */
function abilityButton({ id, use }, index) {
  const doer = doerId();
  const who = actor(doer) ?? {};
  const { shares = [], charges, toggle } = def('abilities', id);
  const chargesLeft = typeof charges === 'number' ? charges - (who.charges_spent?.[id] ?? 0) : 0;
  const own = chargesLeft > 0 ? 0 : (who.cooldowns?.[id] ?? 0);
  const ends = Math.max(own, ...shares.map((/** @type {string} */ each) => who.shared_cooldowns?.[each] ?? 0));
  const left = ends ? timeLeft(who, ends) : 0;
  const refusal = battleOptions()?.abilities[id]?.unmet;
  const isBarred = refusal || (game.state.battle && !game.state.battle.awaited) || !canPay(who, id);
  const isOn = chosen.aiming === id || who.attacking?.ability === id || entries(who.effects).some(([, effect]) => effect.def === toggle);
  return button([
    icon('abilities', id), h('kbd', {}, KEY_LABELS[index]), charges > 1 && h('em', {}, chargesLeft),
    left > 0 && h('span.wait', { style: { '--left': partLeft(id, who, ends).toFixed(3) } }, (left > 1 || game.state.battle) && Math.ceil(left)),
  ], () => use(), {
    key: id, class: `cell${isBarred ? ' barred' : ''}${isOn ? ' on' : ''}`, style: { '--color': colorOf('abilities', id) },
    'aria-label': nameOf('abilities', id), tip: () => [abilityTip(id, doer), refusal && unmet([refusal])],
  });
}

/** @param {{id: string, use: () => unknown}} slot @param {number} index */
const itemButton = ({ id, use }, index) =>
  button([icon('items', id), h('kbd', {}, `⇧${index + 1}`), h('em', {}, countOf(id))], use,
    { key: id, class: 'cell', style: { '--color': colorOf('items', id) }, 'aria-label': `Use ${nameOf('items', id)}`, tip: () => itemTip(id, { def: id }, userId() !== game.self && `For ${actorName(userId())}`) });

function castBar() {
  const busy = me().casting ?? me().channelling;
  if (chosen.aiming) return h('div.prompt', {}, `${nameOf('abilities', chosen.aiming)}: click where to aim, or press Esc`);
  if (!busy || busy.ends < now()) return false;
  const left = partLeft('/cast', me(), busy.ends);
  return h('div.casting', {}, bar(me().casting ? 1 - left : left, colorOf('abilities', busy.ability), nameOf('abilities', busy.ability)));
}

export function hotbarPanel() {
  const [abilities, items] = [hotbarButtons(false), hotbarButtons(true)];
  const { xp, xp_to_next: needed } = me();
  return [
    castBar(),
    abilities.length + items.length > 0 && h('div.card', { key: 'cells' },
      h('div.cells', {}, abilities.map(abilityButton), abilities.length > 0 && items.length > 0 && h('span.gap'), items.map(itemButton)),
      needed > 0 && !game.state.battle && h('div.xp', { tip: () => `${xp} / ${needed} experience` }, bar(xp / needed, '#b48af9'))),
  ];
}
