// What pages are made of.
import { h } from '../../playground/ui/dom.js';

/** @typedef {import('../../playground/ui/dom.js').Content} Content */

export { h };

/** @param {string} label @param {() => unknown} onclick @param {'' | 'primary' | 'danger'} kind */
export const button = (label, onclick, kind = '') => h('button', { type: 'button', class: kind, onclick }, label);

/** @param {Content} text @param {'' | 'good' | 'warn' | 'bad'} tone */
export const badge = (text, tone = '') => h('span.badge', { class: tone }, text);

/** @param {Content} text */
export const dim = (text) => h('span.dim', {}, text);

/** @param {string} page @param {string | number} argument */
export const hashOf = (page, argument = '') => `#/${page}/${encodeURIComponent(argument)}`;

/** @param {string} page @param {string} id @param {Content} text */
export const link = (page, id, text = `#${id}`) => h('a', { href: hashOf(page, id) }, h('bdi', {}, text));

/** @param {Content} title @param {Content[]} tools */
export const heading = (title, ...tools) => h('header.heading', {}, h('h1', {}, title), h('div.tools', {}, tools));

/** @param {string} title @param {Content} body @param {Content[]} tools */
export const card = (title, body, ...tools) => h('section.card', { 'aria-label': title, 'key': title }, h('header', {}, h('h2', {}, title), h('div.tools', {}, tools)), body);

/** @param {Content[]} cards */
export const columns = (...cards) => h('div.columns', {}, cards.map((each) => h('div.stack', {}, each)));

/** @param {(false | undefined | Content[])[]} rows Each has a name, a value and perhaps buttons. */
export function facts(rows) {
  const fact = (/** @type {Content[]} */ [name, value, ...tools]) => h('div', { key: name }, h('dt', {}, name), h('dd', {}, h('span', {}, value), h('span.tools', {}, tools)));
  return h('dl.facts', {}, rows.map((row) => row && fact(row)));
}

/** @param {string[]} titles One that starts with `>` is over numbers. @param {Content[][]} rows @param {string} empty */
export function table(titles, rows, empty) {
  if (!rows.length) return h('p.empty', {}, empty);
  const align = (/** @type {number} */ column) => ({ class: titles[column].startsWith('>') && 'right' });
  return h('div.scroll', {}, h('table', {},
    h('thead', {}, h('tr', {}, titles.map((title, column) => h('th', align(column), title.replace('>', ''))))),
    h('tbody', {}, rows.map((cells) => h('tr', {}, cells.map((cell, column) => h('td', align(column), cell)))))));
}

/** @param {number} share From 0 to 1. */
export const meter = (share, color = 'var(--gold)') => h('span.meter', {}, h('span', { style: { width: `${100 * Math.min(1, share)}%`, background: color } }));

/** @param {Record<string, any>} props @param {(text: string) => void} seek */
export function searchBox(props, seek) {
  const onsubmit = (/** @type {any} */ event) => {
    event.preventDefault();
    seek(event.target.elements[0].value.trim());
  };
  return h('form.search', { onsubmit }, h('input', { type: 'search', autocomplete: 'off', autofocus: true, ...props }), h('button', {}, 'Find'));
}
