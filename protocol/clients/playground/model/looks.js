// Names, colours and numbers as they are shown. What a game does not give is made from its ids.
import { actor, def, memberElsewhere } from './game.js';

/** @typedef {import('./game.js').Data} Data */

/** "max_hp" becomes "Max hp". @param {unknown} id */
export const words = (id) => String(id).replace(/[_.]/g, ' ').replace(/^./, (first) => first.toUpperCase());

/** @param {string} kind @param {string} id @returns {string} */
export const nameOf = (kind, id) => def(kind, id).name ?? words(id);

/** @param {string | undefined} id @returns {string} */
export function actorName(id) {
  const who = actor(id);
  if (!who) return memberElsewhere(id)?.name ?? 'Someone';
  return who.name && who.name !== who.def ? who.name : nameOf('actors', who.def);
}

/** A number from 0 up to 1 that is always the same for one text. @param {string} text */
export function hash(text) {
  let sum = 2166136261;
  for (const letter of text) sum = Math.imul(sum ^ letter.charCodeAt(0), 16777619);
  return (Math.imul(sum ^ (sum >>> 15), 2246822507) >>> 0) / 2 ** 32;
}

/** `meta` is free-form, so only #rgb and #rrggbb are taken from it. @param {unknown} given */
export function readColor(given) {
  if (typeof given !== 'string' || !/^#([\da-f]{3}){1,2}$/i.test(given)) return undefined;
  return given.length === 7 ? given : given.replace(/\w/g, '$&$&');
}

/** @param {number[]} channels */
const hex = (channels) => `#${channels.map((each) => Math.round(each).toString(16).padStart(2, '0')).join('')}`;

/** @param {string} id */
export function colorFromId(id) {
  const hue = hash(id) * 2 * Math.PI;
  return hex([0, 1, 2].map((third) => 165 + 68 * Math.cos(hue - (third * 2 * Math.PI) / 3)));
}

/** @param {string} kind @param {string} id */
export const colorOf = (kind, id) => readColor(def(kind, id).meta?.color) ?? colorFromId(String(id));

/** @param {string} id */
export const poolColor = (id) => readColor(def('pools', id).meta?.color) ?? (def('pools', id).vital ? '#d9453d' : colorFromId(id));

/** Towards white for an amount above 0, and towards black below. @param {string} color @param {number} amount */
export function shade(color, amount) {
  const channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return hex(channels.map((each) => each + (amount > 0 ? 255 - each : each) * amount));
}

/** @param {string} color @param {number} alpha */
export const fade = (color, alpha) => color + hex([255 * Math.max(0, Math.min(1, alpha))]).slice(1);

/** A number, a `{min, max}`, or a formula's text. @param {any} value @returns {string} */
export function amount(value) {
  if (typeof value === 'number') return String(Math.round(value * 100) / 100);
  return value?.min === undefined ? String(value ?? '?') : `${amount(value.min)}–${amount(value.max)}`;
}

/** @param {number} value */
export const signed = (value) => (value < 0 ? '−' : '+') + amount(Math.abs(value));

/** @param {Data} item An instance, a drop or an offer. */
export function rarityColor(item) {
  const rarity = item.rarity ?? def('items', item.def).rarity;
  return rarity ? colorOf('rarities', rarity) : undefined;
}
