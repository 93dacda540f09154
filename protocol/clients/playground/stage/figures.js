// Actors' bodies, and the small movements that events give them.
import { isEnemy, isPlayer, isProp } from '../model/actors.js';
import { actor, def, distance, entries, game } from '../model/game.js';
import { glyphOf } from '../model/glyphs.js';
import { positionOf } from '../model/link.js';
import { colorOf, fade, hash, shade } from '../model/looks.js';
import { box, glyph, INK, oval, paint, polygon } from './brush.js';

/** @typedef {import('../model/game.js').Data} Data */
/** @typedef {import('../model/game.js').Point} Point */
/** @typedef {import('./brush.js').Pen} Pen */

const STEP_MS = 110;
const LUNGE_MS = 200;
const GLARE_MS = 2000;
const FLINCH_MS = 130;
const SPEECH_MS = 5000;
const PEOPLE = /robber|raider|bandit|slinger|archer|skeleton|risen|king|tyrant|knight|guard|ironclad|hexer|mage|scarecrow|dummy/;
const HELD = ['sword', 'axe', 'bow', 'staff', 'shield'];

/** By the actor's own object, so that each goes when the actor does. @type {WeakMap<Data, Data>} */
const poses = new WeakMap();

/** @param {string} id @param {Data} change */
function pose(id, change) {
  const who = actor(id);
  if (who) poses.set(who, { ...poses.get(who), ...change });
}

/** @param {string} id */
export const flinch = (id) => pose(id, { hurt: performance.now() });

/** @param {string} id @param {string} target */
export const lunge = (id, target) => pose(id, { lunged: performance.now(), target });

/** @param {string} id @param {Point[]} path */
export const stepAlong = (id, path) => pose(id, { path, stepped: performance.now() });

/** @param {string} id @param {string} text */
export const speak = (id, text) => pose(id, { text, spoke: performance.now() });

/** @param {Data} who @returns {string | undefined} */
export const speechOf = (who) => (performance.now() - poses.get(who)?.spoke < SPEECH_MS ? poses.get(who)?.text : undefined);

/** @param {Data} who */
export const sizeOf = (who) => Math.max(0.7, (def('actors', who.def).radius ?? 0.4) / 0.4) * (who.elite ? 1.25 : 1) * (game.state.battle ? 0.85 : 1);

/** In a battle an actor is at the end of its walk at once, so the steps are played afterwards. @param {string} id @returns {Point} */
export function drawnAt(id, who = actor(id) ?? {}) {
  const { path, stepped } = poses.get(who) ?? {};
  const steps = (performance.now() - stepped) / STEP_MS;
  if (!path || steps >= path.length - 1) return positionOf(who);
  const [from, to] = path.slice(Math.floor(steps));
  return [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * (steps % 1));
}

/** @param {Pen} pen @param {Data} who @param {string} color @param {Point} look @param {boolean} isHooded @param {boolean} isMasked */
function person(pen, who, color, [dx, dy], isHooded, isMasked) {
  const worn = entries(who.equipment).map(([, item]) => ({ name: glyphOf('items', item.def), color: colorOf('items', item.def) }));
  const helm = worn.find(({ name }) => name === 'helm');
  paint(box(pen, -0.27, -0.46, 0.54, 0.54, [0.24, 0.24, 0.12, 0.12]), color, INK);
  paint(box(pen, -0.245, -0.13, 0.49, 0.07), shade(color, -0.4));
  paint(oval(pen, 0, -0.63, 0.245), helm?.color ?? (isHooded || isMasked ? shade(color, -0.2) : ['#6b4a32', '#d8d4cc', '#3a3038', '#b0672f'][Math.floor(hash(who.def) * 4)]), INK);
  if (dy > -0.8) {
    paint(oval(pen, dx * 0.05, -0.575, 0.175, 0.15), isMasked ? '#23202b' : '#f2cfa6');
    for (const side of [-1, 1]) paint(oval(pen, dx * 0.09 + side * 0.07, -0.585, 0.03, isMasked ? 0.026 : 0.04), isMasked ? '#ffd76a' : INK);
  }
  for (const item of worn.filter(({ name }) => HELD.includes(name)).slice(0, 2)) {
    pen.save();
    pen.scale((dx < -0.1 ? -1 : 1) * (item.name === 'shield' ? -1 : 1), 1);
    glyph(pen, item.name, item.name === 'shield' ? [0.28, -0.22] : [0.44, -0.38], item.name === 'shield' ? 0.45 : 0.58, INK, item.color);
    pen.restore();
  }
}

/** @param {Pen} pen @param {Data} who @param {string} color @param {Point} look @param {boolean} isAngry */
function creature(pen, who, color, [dx, dy], isAngry) {
  const spread = 0.2 + hash(who.def) * 0.2;
  for (const side of [-1, 1]) {
    paint(oval(pen, side * 0.2, 0.03, 0.11, 0.07), shade(color, -0.35), INK, 0.04);
    paint(polygon(pen, [[side * 0.06, -0.55], [side * spread, -0.86], [side * 0.34, -0.42]]), shade(color, -0.22), INK);
  }
  paint(box(pen, -0.38, -0.64, 0.76, 0.66, [0.36, 0.36, 0.22, 0.22]), color, INK);
  paint(oval(pen, dx * 0.08, -0.15, 0.2, 0.11), shade(color, 0.3));
  for (const side of [-1, 1]) {
    const [x, y] = [dx * 0.08 + side * 0.14, -0.36 + dy * 0.03];
    paint(oval(pen, x, y, 0.075), isAngry ? '#ffe9a8' : '#ffffff');
    paint(oval(pen, x + dx * 0.025, y + dy * 0.02, 0.04), INK);
    if (isAngry) paint(polygon(pen, [[x + side * 0.09, y - 0.11], [x - side * 0.08, y - 0.045]], false), '', INK, 0.055);
  }
}

/** @param {string} id @param {Data} who */
function isCreature(id, who) {
  const { meta, playable, dialogue } = def('actors', who.def);
  if (meta?.figure) return meta.figure === 'creature';
  if (playable || dialogue || PEOPLE.test(who.def)) return false;
  return isEnemy(id) || (Boolean(who.master) && !game.catalog.game.roster);
}

/** The pen is in tiles. @param {Pen} pen @param {string} id @param {Data} who @param {Point} at */
export function drawFigure(pen, id, who, at) {
  const now = performance.now();
  const { hurt, lunged, target } = poses.get(who) ?? {};
  const color = now - hurt < FLINCH_MS ? '#ffffff' : colorOf('actors', who.def);
  let look = who.facing ? [Math.cos(who.facing), Math.sin(who.facing)] : [0.3, 0.5];
  pen.save();
  pen.translate(at[0], at[1] + (game.state.battle ? 0.2 : 0));
  pen.scale(sizeOf(who), sizeOf(who));
  paint(oval(pen, 0, 0.06, 0.36, 0.15), '#00000040');
  if (who.elite && !who.dead) paint(oval(pen, 0, 0.05, 0.5, 0.24), fade(colorOf('elites', who.elite), 0.3), colorOf('elites', who.elite));
  if (now - lunged < GLARE_MS && actor(target) && !who.motion) {
    const other = drawnAt(target);
    look = [0, 1].map((axis) => (other[axis] - at[axis]) / (distance(other, at) || 1));
    const reach = 0.3 * Math.sin(Math.PI * Math.min(1, (now - lunged) / LUNGE_MS));
    pen.translate(look[0] * reach, look[1] * reach);
  }
  if (who.dead || who.downed) {
    pen.globalAlpha = who.dead ? 0.4 : 0.8;
    pen.translate(0.3, -0.1);
    pen.rotate(-1.45);
  } else if (who.motion) {
    pen.translate(0, -0.07 * Math.abs(Math.sin(now / 85)));
    pen.rotate(0.06 * Math.sin(now / 85));
  } else if (!isProp(id)) {
    pen.scale(1, 1 + 0.02 * Math.sin(now / 420 + hash(id) * 6));
  }
  if (isProp(id)) glyph(pen, glyphOf('actors', who.def), [0, -0.36], 1, INK, color);
  else if (isCreature(id, who)) creature(pen, who, color, look, isEnemy(id));
  else person(pen, who, color, look, isPlayer(id) || Boolean(who.master), isEnemy(id));
  pen.restore();
}
