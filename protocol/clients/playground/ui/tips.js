// What tooltips say. The numbers are the server's, from `describe`, `preview` and `explain`.
import { asUnit, def, entries, game } from '../model/game.js';
import { amount, nameOf, rarityColor, signed, words } from '../model/looks.js';
import { ask } from '../model/queries.js';
import { h } from './dom.js';
import { hint, pair } from './parts.js';

/** @typedef {import('../model/game.js').Data} Data */
/** @typedef {import('./dom.js').Content} Content */

/** The kind of definition that a modifier's `from` means. @type {Record<string, string>} */
const SOURCES = {
  item: 'items', affix: 'affixes', set: 'sets', synergy: 'synergies', skill: 'skills', battle: 'battles',
  effect: 'effects', ability: 'abilities', actor: 'actors', faction: 'factions', graph: 'graphs',
};

/** @param {string} text @param {string} [color] */
export const title = (text, color) => h('h4', { style: { color } }, text);

/** @param {Content} text */
const boon = (text) => h('div.boon', {}, text);

/** @param {Data[] | undefined} errors */
export const unmet = (errors) => errors?.map(({ message }) => h('div.bad', {}, message));

/** @param {string} kind @param {any} value */
function change(kind, value) {
  if (typeof value !== 'number') return kind === 'flat' ? `+${amount(value)}` : `${amount(value)} ${kind}`;
  if (kind === 'override') return `= ${amount(value)}`;
  return kind === 'flat' ? signed(value) : `${signed(value * 100)}%${kind === 'more' ? ' more' : ''}`;
}

/** What an item, an effect or a skill gives its holder. @param {Data} source */
export const grants = (source) => [
  source.modifiers?.map((/** @type {Data} */ modifier) =>
    ['flat', 'increased', 'more', 'override'].filter((kind) => kind in modifier).map((kind) =>
      boon([change(kind, modifier[kind]), ' ', modifier.stat ? nameOf('stats', modifier.stat) : words(modifier.param),
        modifier.ability && ` for ${nameOf('abilities', modifier.ability)}`, modifier.with && ` with ${nameOf('tags', modifier.with)}`]))),
  source.abilities?.map((/** @type {string} */ id) => boon(`Grants ${nameOf('abilities', id)}`)),
];

/** @type {Record<string, (action: Data) => string | false | undefined>} */
const DEEDS = {
  damage: (action) => action.amount !== undefined && action.type && `${amount(action.amount)} ${nameOf('damage_types', action.type)} damage`,
  heal: (action) => action.amount !== undefined && `Restores ${amount(action.amount)} ${action.pool ? nameOf('pools', action.pool) : ''}`,
  apply: (action) => action.effect && `Applies ${nameOf('effects', action.effect)}`,
  xp: (action) => `${amount(action.amount)} experience`,
  give: (action) => `${amount(action.count ?? 1)} × ${action.item ? nameOf('items', action.item) : nameOf('currencies', action.currency)}`,
};

/** The actions that can be put in a few words, with those nested in them. @param {Data[] | undefined} actions @returns {Content} */
export const deeds = (actions) =>
  Array.isArray(actions) && actions.map((action) => {
    const text = Object.hasOwn(DEEDS, action?.do) && DEEDS[action.do](action);
    return [text && boon(text), Object.values(action ?? {}).map(deeds)];
  });

/** @param {Data | undefined} preview */
const comparison = (preview) =>
  entries(preview?.stats).length > 0 && [
    h('h5', {}, 'If equipped'),
    entries(preview?.stats).map(([stat, { from, to }]) =>
      pair(nameOf('stats', stat), `${amount(from)} → ${amount(to)}`, { class: to > from ? 'good' : 'bad' })),
  ];

/** @param {string} id An instance or a definition. @param {Data} item @param {Content} [footer] */
export function itemTip(id, item, footer) {
  const kind = def('items', item.def);
  const told = ask('describe', { item: id, ...asUnit() }) ?? {};
  const facts = [told.rarity && nameOf('rarities', told.rarity), kind.slot && nameOf('slots', kind.slot), told.level && `Level ${told.level}`, item.bound && 'Bound'];
  return [
    title(told.name && told.name !== item.def ? told.name : nameOf('items', item.def), rarityColor(item)),
    hint(facts.filter(Boolean).join(' · ')),
    entries(kind.stats).map(([stat, value]) => pair(nameOf('stats', stat), amount(value))),
    grants(told), told.affixes?.map(grants), deeds(told.on_use),
    told.set && [h('h5', {}, told.set.name), told.set.bonuses.map((/** @type {Data} */ bonus) => h('div', { class: !bonus.active && 'dim' }, hint(`${bonus.pieces} pieces`), grants(bonus)))],
    h('p', {}, kind.description),
    kind.slot && item.place !== 'equipped' && comparison(ask('preview', { item: id, ...asUnit() })),
    item.place !== 'equipped' && unmet(told.unmet),
    hint(footer),
  ];
}

/** @param {any} ms */
const seconds = (ms) => amount(typeof ms === 'number' ? ms / 1000 : { min: ms.min / 1000, max: ms.max / 1000 });

/** @param {string} id @param {string} doer */
export function abilityTip(id, doer) {
  const told = ask('describe', { ability: id, ...asUnit(doer) }) ?? {};
  return [
    title(nameOf('abilities', id) + (told.rank ? `, rank ${told.rank}` : '')),
    h('p', {}, def('abilities', id).description),
    deeds(told.actions), deeds([told.channel]), grants(told),
    entries(told.cost).map(([pool, cost]) => pair(nameOf('pools', pool), amount(cost))),
    told.range ? pair('Range', amount(told.range)) : '',
    told.windup_ms ? pair('Wind-up', `${seconds(told.windup_ms)} s`) : '',
    told.cooldown_ms ? pair('Cooldown', `${seconds(told.cooldown_ms)} ${game.state.battle ? 'turns' : 's'}`) : '',
    told.charges > 1 && pair('Charges', told.charges),
  ];
}

/** @param {string} stat */
export function statTip(stat) {
  const told = ask('explain', { stat, ...asUnit() });
  return [
    title(nameOf('stats', stat)),
    h('p', {}, def('stats', stat).description),
    told && [
      pair('Base', amount(told.base)),
      told.modifiers.map((/** @type {Data} */ each) =>
        pair(nameOf(SOURCES[each.from], each.source), change(each.kind, each.value), { class: each.outdone ? 'dim' : 'boon' })),
      told.steps.filter((/** @type {Data} */ each) => ['min', 'max', 'round'].includes(each.step))
        .map((/** @type {Data} */ each) => pair(each.step === 'round' ? 'Rounding' : 'Limit', signed(each.change))),
      pair('Total', amount(told.value), { class: 'total' }),
    ],
  ];
}

/** For a definition that needs no numbers from the server. @param {string} kind @param {string} id */
export const plainTip = (kind, id) => [title(nameOf(kind, id)), h('p', {}, def(kind, id).description), grants(def(kind, id))];
