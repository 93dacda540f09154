// What is shown outside the world: the choice of a character, and a connection's troubles.
import { create, enter, session, start } from '../control/session.js';
import { all, game } from '../model/game.js';
import { guest } from '../model/link.js';
import { colorOf, nameOf } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, form, glyph, heading, hint, mainButton } from '../ui/parts.js';

/** @param {string} list */
const anyOf = (list) => list.split(' ')[Math.floor(Math.random() * list.split(' ').length)];

const inventName = () => anyOf('Al Bran Cor Dar El Fen Gar Hal Is Jor Kes Lin Mar Ned Or Per Ros Syl Tam Wil') + anyOf('a e i o y') + anyOf('ric wen mar lin dor ra na th ssa n');

let suggestion = inventName();

/** Opens the page as one more guest of this browser. */
export const secondPlayerLink = () =>
  h('a.button', { href: `?guest=${(Number(guest) || 1) + 1}`, target: '_blank', rel: 'noopener' }, 'Open another player');

export function lobbyPanel() {
  if (game.self || !session.characters) return false;
  const { name = 'A game', start: { class: usual = '' } = {} } = game.catalog.game;
  const classes = all('actors').filter(([, kind]) => kind.playable).sort(([a], [b]) => Number(b === usual) - Number(a === usual));
  const play = async (/** @type {Record<string, string>} */ values) => {
    await create(values.name.trim(), values.class);
    suggestion = inventName();
  };
  return form(play, { class: 'card' },
    h('small.brand', {}, 'questd playground'),
    h('h1', {}, name),
    session.characters.length > 0 && [
      heading('Continue'),
      h('div.buttons', {}, session.characters.map((each) => button([each.name, h('small', {}, `Level ${each.level}`)], () => enter(each.character)))),
    ],
    heading('New character'),
    h('div.classes', {}, classes.map(([id, kind], index) =>
      h('label', { style: { '--color': colorOf('actors', id) } },
        h('input', { type: 'radio', name: 'class', value: id, checked: index === 0 }),
        glyph('person'), h('b', {}, nameOf('actors', id)), h('small', {}, kind.description)))),
    h('div.buttons', {},
      h('input.grow', { name: 'name', value: suggestion, maxlength: 32, required: true, 'aria-label': 'Name' }),
      h('button.main', { type: 'submit' }, 'Play')),
    session.refusal && h('p.bad', {}, session.refusal),
    hint('You play as a guest. This browser keeps your account.'));
}

export const outagePanel = () =>
  session.trouble && h('div.card', {}, session.trouble, session.hasStopped && h('div.buttons', {}, mainButton('Play here', start), secondPlayerLink()));
