// One character's or unit's gear and stats, side by side, so that a change to one shows in the other.
import { act } from '../control/orders.js';
import { actor, all, asUnit, choose, def, entries, game, shownId } from '../model/game.js';
import { actorName, amount, nameOf } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, heading, icon, pair } from '../ui/parts.js';
import { abilityTip, plainTip, statTip } from '../ui/tips.js';
import { bag, equipment } from './bag.js';
import { respecButton } from './skills.js';

const FLASH_MS = 2500;

/** Each stat as last drawn, so that a change can be pointed out. @type {Map<string, {of: string, value: number, trend: string, at: number}>} */
const seen = new Map();

/** @param {string} stat @param {number} value */
function trendOf(stat, value) {
  const last = seen.get(stat);
  if (last?.of !== shownId()) seen.set(stat, { of: shownId(), value, trend: '', at: 0 });
  else if (last.value !== value) Object.assign(last, { value, trend: value > last.value ? 'rose' : 'fell', at: performance.now() });
  return last && performance.now() - last.at < FLASH_MS ? last.trend : '';
}

/** Chooses whom the windows show, in a game with a roster. */
export function unitTabs() {
  const { active = [], reserve = [] } = game.state.roster ?? {};
  return active.length + reserve.length > 0 && h('div.buttons.tabs', {}, [game.self, ...active, ...reserve].map((id) =>
    button(actorName(id), () => choose({ unit: id }), { 'aria-pressed': String(id === shownId()) })));
}

function stats() {
  const { stats: values = {}, attribute_points: points } = actor(shownId()) ?? {};
  const known = all('stats').filter(([id]) => id in values);
  const line = (/** @type {[string, any]} */ [id, stat]) =>
    pair(nameOf('stats', id), [
      amount(values[id]),
      stat.allocatable && points > 0 && button('+', () => act('allocate', { stat: id, points: 1, ...asUnit() }), { 'aria-label': `Raise ${nameOf('stats', id)}` }),
    ], { key: id, class: `stat ${trendOf(id, values[id])} ${values[id] ? '' : 'dim'}`, 'data-stat': id, tip: () => statTip(id) });
  const attributes = known.filter(([, stat]) => stat.allocatable);
  const rest = known.filter(([, stat]) => !stat.allocatable).sort(([a], [b]) => Number(!values[a]) - Number(!values[b]));
  return [
    attributes.length > 0 && [heading(['Attributes', points > 0 && h('span.gold', {}, `${points} to spend`)]), attributes.map(line), respecButton('attributes')],
    heading('Stats'),
    rest.map(line),
  ];
}

export function characterWindow() {
  const who = actor(shownId()) ?? {};
  const passives = entries(who.abilities).filter(([id]) => def('abilities', id).passive);
  const chip = (/** @type {string} */ kind, /** @type {string} */ id, /** @type {() => unknown} */ tip) => h('span.chip', { tip }, icon(kind, id), nameOf(kind, id));
  return [
    unitTabs(),
    h('div.columns', {},
      h('div', {},
        all('slots').length > 0 && [heading('Worn'), equipment()],
        bag(),
        h('div.buttons', {},
          passives.map(([id]) => chip('abilities', id, () => abilityTip(id, shownId()))),
          who.synergies?.map((/** @type {string} */ id) => chip('synergies', id, () => plainTip('synergies', id))))),
      h('div.stats', {}, stats())),
  ];
}
