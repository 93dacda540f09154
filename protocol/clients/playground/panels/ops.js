// A form for each of the game's own ops, made from the arguments that the catalogue lists.
import { whenNear, act } from '../control/orders.js';
import { actorsHere, all, chosen, entries, game, me } from '../model/game.js';
import { note, notify } from '../model/journal.js';
import { positionOf, request } from '../model/link.js';
import { actorName, amount, nameOf, words } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { form, heading, hint, pair } from '../ui/parts.js';

/** @typedef {import('../model/game.js').Data} Data */

/** @param {string} name @param {Data} argument */
function field(name, { type, min, max, choices, default: usual }) {
  const list = (/** @type {string[][]} */ options, /** @type {unknown} */ first) =>
    h('select', { name }, options.map(([value, text]) => h('option', { key: value, value, selected: value === first }, text)));
  if (type === 'actor') return list(actorsHere().map(([id]) => [id, actorName(id)]), chosen.target);
  if (type === 'choice') return list(choices.map((/** @type {string} */ each) => [each, words(each)]), usual);
  if (type === 'bool') return h('input', { name, type: 'checkbox', checked: usual === true });
  if (type === 'point') return h('input', { name, placeholder: 'x, y (here if empty)' });
  return h('input', { name, type: 'number', min, max, step: type === 'whole' ? 1 : 'any', value: usual ?? min ?? 0, required: true });
}

/** @param {string} type @param {string | undefined} text */
function read(type, text) {
  if (type === 'bool') return text !== undefined;
  if (type === 'point') return text?.trim() ? text.split(',').map(Number) : positionOf(me()).slice(0, 2);
  return type === 'number' || type === 'whole' ? Number(text) : text;
}

/** @param {string} id @param {Data} op @param {Record<string, string>} values */
function send(id, { args, range }, values) {
  const fields = Object.fromEntries(entries(args).map(([name, { type }]) => [name, read(type, values[name])]));
  const [whom] = entries(args).find(([, { type }]) => type === 'actor') ?? [];
  const tell = (/** @type {Data | undefined} */ result) => {
    if (!result) return;
    const text = `${nameOf('ops', id)}: ${entries(result).map(([name, value]) => `${words(name).toLowerCase()} ${amount(value)}`).join(', ') || 'done'}`;
    note(text);
    notify(text, 'good');
  };
  if (whom && typeof range === 'number') whenNear(values[whom], range, () => request(`game.${id}`, fields).then(tell));
  else act(`game.${id}`, fields).then(tell);
}

export const opsWindow = () => [
  hint('Requests that this game defines for itself.'),
  all('ops').map(([id, op]) =>
    form((values) => send(id, op, values), { class: 'entry', key: id },
      h('h4', {}, nameOf('ops', id)),
      h('p', {}, op.description),
      entries(op.args).map(([name, argument]) => h('label.pair', { title: argument.description }, words(name), field(name, argument))),
      h('button', { type: 'submit' }, h('code', {}, `game.${id}`)))),
  entries(game.state.vars).length > 0 && [heading('Variables'), entries(game.state.vars).map(([id, value]) => pair(nameOf('variables', id), amount(value)))],
];
