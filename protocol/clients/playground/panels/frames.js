// The cards at the top left: the player, its company, and its target.
import { cast } from '../control/orders.js';
import { doerId, isEnemy, isMine, isPlayer, isProp, poolsOf } from '../model/actors.js';
import { actor, choose, chosen, def, entries, game } from '../model/game.js';
import { now } from '../model/link.js';
import { actorName, amount, colorOf, nameOf, poolColor } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { bar, hint, icon } from '../ui/parts.js';
import { plainTip } from '../ui/tips.js';
import { playerButtons } from './party.js';

/** @typedef {import('../model/game.js').Data} Data */

/** Seconds or, in a battle, the actor's own turns. @param {Data} who @param {number} ends */
export const timeLeft = (who, ends) => Math.max(0, ends - (who.clock ?? now())) / 1000;

/** @param {Data} who */
export const poolBars = (who, limit = Infinity) =>
  poolsOf(who).slice(0, limit).map(({ id, value, max, vital }) =>
    bar(max ? value / max : 1, poolColor(id), [h('i', {}, nameOf('pools', id)), `${vital ? Math.ceil(value) : Math.floor(value)}${max ? ` / ${Math.ceil(max)}` : ''}`]));

/** @param {Data} who */
const effects = (who) =>
  h('div.effects', {}, entries(who.effects).map(([key, effect]) =>
    h('span', { key, tip: () => plainTip('effects', effect.def) },
      icon('effects', effect.def), effect.stacks > 1 && `×${effect.stacks} `, effect.ends && Math.ceil(timeLeft(who, effect.ends)))));

/** @param {string} id @param {string} kind @param {import('../ui/dom.js').Content} [extra] */
function card(id, kind, extra) {
  const who = actor(id);
  if (!who) return false;
  const isThing = isProp(id);
  const standing = who.dead ? 'Dead' : who.downed ? 'Downed' : !isThing && `${who.elite ? nameOf('elites', who.elite) : 'Level'} ${who.level}`;
  const onclick = kind === 'target' ? undefined : () => (chosen.aiming ? cast(chosen.aiming, { target: id }) : choose({ target: id, ...(isMine(id) && { unit: id }) }));
  return h('div.unit.card', { key: kind + id, class: `${kind}${kind === 'member' && id === chosen.unit ? ' on' : ''}`, 'data-actor': id, onclick, style: { '--color': colorOf('actors', who.def) } },
    h('div.pair', {}, h('b', { class: isEnemy(id) && 'bad' }, actorName(id)), h('small', {}, standing)),
    !isThing && poolBars(who, kind === 'member' ? 1 : Infinity),
    kind !== 'member' && [effects(who), entries(who.vars).filter(([, value]) => value).map(([name, value]) => hint(`${nameOf('variables', name)}: ${amount(value)}`))],
    extra);
}

export function framesPanel() {
  const { party, roster, battle } = game.state;
  const first = doerId();
  const company = battle ? [] : [...(party?.members ?? []), ...(roster?.active ?? [])].filter((id) => id !== first);
  const { target } = chosen;
  return [
    h('div', {}, card(first, 'self'), company.map((id) => card(id, 'member'))),
    target !== first && card(target, 'target', isPlayer(target) ? playerButtons(target) : hint(def('actors', actor(target)?.def).description)),
  ];
}
