// The pieces that panels are made of.
import { entries, game } from '../model/game.js';
import { glyphOf, outline } from '../model/glyphs.js';
import { amount, colorOf, nameOf } from '../model/looks.js';
import { h } from './dom.js';

/** @typedef {import('./dom.js').Content} Content */

/** @param {string} name @param {string} [color] */
export const glyph = (name, color) => h('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': 'true', style: { color } }, h('path', { d: outline(name) }));

/** @param {string} kind @param {string} id */
export const icon = (kind, id) => glyph(glyphOf(kind, id), colorOf(kind, id));

/** @param {Content} text @param {() => unknown} onclick @param {Record<string, any>} props */
export const button = (text, onclick, props = {}) => h('button', { type: 'button', onclick: () => void onclick(), ...props }, text);

/** @param {Content} text @param {() => unknown} onclick @param {Record<string, any>} props */
export const mainButton = (text, onclick, props = {}) => button(text, onclick, { class: 'main', ...props });

/** @param {number} part From 0 to 1. @param {string} color @param {Content} [text] */
export const bar = (part, color, text) =>
  h('div.bar', { style: { '--part': Math.max(0, Math.min(1, part || 0)).toFixed(3), '--color': color } }, h('span', {}, text));

/** @param {Content} left @param {Content} right @param {Record<string, any>} props */
export const pair = (left, right, props = {}) => h('div.pair', props, h('span', {}, left), h('b', {}, right));

/** @param {Content} text */
export const heading = (text) => h('h3', {}, text);

/** @param {Content} text */
export const hint = (text) => text && h('p.hint', {}, text);

/** @param {Content} picture @param {Content} title @param {Content} detail @param {Content} actions @param {Record<string, any>} props */
export const row = (picture, title, detail, actions, props = {}) =>
  h('div.row', props, picture, h('div.grow', {}, h('div', {}, title), h('small', {}, detail)), actions);

/** @param {string} title @param {() => unknown} close @param {Content} body @param {string} kind */
export const windowFrame = (title, close, body, kind = '') =>
  h('section.window.card', { class: kind, key: kind, 'aria-label': title },
    h('header', {}, h('h2', {}, title), button('×', close, { class: 'close', 'aria-label': 'Close' })),
    h('div.body', {}, body));

/** @param {string} currency @param {number} count */
export const money = (currency, count) =>
  h('span.money', { title: nameOf('currencies', currency) }, icon('currencies', currency), amount(count));

export const wallet = () =>
  h('div.wallet', {}, entries(game.state.wallet).map(([id, count]) => h('span', {}, money(id, count), h('small', {}, nameOf('currencies', id)))));

/** @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} submit @param {Record<string, any>} props @param {...Content} children */
export const form = (submit, props, ...children) =>
  h('form', {
    autocomplete: 'off',
    onsubmit(/** @type {SubmitEvent} */ event) {
      const element = /** @type {HTMLFormElement} */ (event.currentTarget);
      event.preventDefault();
      submit(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element))), element);
    },
    ...props,
  }, children);
