// Runs and their stages, and what the account has earned.
import { act } from '../control/orders.js';
import { all, def, entries, game } from '../model/game.js';
import { nameOf, words } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, glyph, heading, mainButton, row } from '../ui/parts.js';

/** @param {import('../model/game.js').Data} run */
const current = ({ def: id, cleared, stage, battle }) =>
  h('div.entry', {},
    h('h4', {}, nameOf('runs', id)),
    h('ol.stages', {}, entries(def('runs', id).stages).map(([key, { name }], index) =>
      h('li', { class: index < cleared ? 'good' : key === stage ? 'gold' : 'dim' }, name ?? words(key)))),
    battle && h('p', {}, def('battles', battle).description),
    h('div.buttons', {},
      stage && !game.state.battle && mainButton(battle ? `Fight: ${nameOf('battles', battle)}` : 'Go on', () => act('run.next')),
      button('Abandon', () => act('run.abandon'))));

/** @param {[string, import('../model/game.js').Data]} entry */
const offered = ([id, run]) =>
  h('div.entry', { key: id }, h('h4', {}, nameOf('runs', id)), h('p', {}, run.description),
    button('Start', () => act('run.start', { run: id }), { class: run.requires === undefined && 'main', 'aria-label': `Start ${nameOf('runs', id)}` }));

/** @param {string} kind */
const honours = (kind) =>
  all(kind).length > 0 && [
    heading(words(kind)),
    all(kind).map(([id, { description }]) => {
      const isEarned = game.state[kind]?.[id] !== undefined;
      return row(glyph('crown', isEarned ? '#f0c35c' : undefined), nameOf(kind, id), description, '', { class: !isEarned && 'dim' });
    }),
  ];

export const runsWindow = () => [game.state.run ? current(game.state.run) : all('runs').map(offered), honours('unlocks'), honours('achievements')];
