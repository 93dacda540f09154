// What shows for a moment and is gone: numbers, bursts and the mark of a click. The pen is in pixels.
import { actor, distance } from '../model/game.js';
import { label, oval, paint, polygon, TURN } from './brush.js';
import { camera, toScreen } from './camera.js';
import { drawnAt } from './figures.js';

/** @typedef {import('./brush.js').Pen} Pen */
/** @typedef {import('../model/game.js').Point} Point */

const SPARKS_MAX = 200;
/** Numbers over one actor wait for each other, up to this long. */
const QUEUE_MS = { gap: 220, max: 1300 };
/** They also drift apart, by this many pixels. */
const LANES = [-28, 28, 0];

/** @type {{start: number, ms: number, over?: string, draw: (pen: Pen, age: number) => void}[]} */
let sparks = [];
let floated = 0;

/** @param {number} ms @param {(pen: Pen, age: number) => void} draw Its age runs from 0 to 1. @param {string} [over] */
function add(ms, draw, over, start = performance.now()) {
  if (sparks.push({ start, ms, draw, over }) > SPARKS_MAX) sparks.shift();
}

/** @param {string | Point} where */
const placeOf = (where) => (Array.isArray(where) ? where : actor(where)?.pos && drawnAt(where));

/** @param {string} id @param {string} text @param {string} color @param {number} size */
export function float(id, text, color, size) {
  const at = placeOf(id);
  if (!at) return;
  const now = performance.now();
  const start = Math.max(now, ...sparks.filter(({ over }) => over === id).map((each) => each.start + QUEUE_MS.gap));
  const drift = text.length < 6 ? LANES[floated++ % LANES.length] : 0;
  add(1200, (pen, age) => {
    const [x, y] = toScreen([at[0], at[1] - 0.7]);
    pen.globalAlpha = Math.min(1, 3 * (1 - age));
    label(pen, text, [x + drift * (0.6 + age), y - 90 * age * (1 - age / 3)], color, Math.round(size * (1 + Math.max(0, 0.5 - age * 5))), 800);
  }, id, Math.min(start, now + QUEUE_MS.max));
}

/** @param {string | Point} where @param {string} color @param {number} reach in tiles */
export function burst(where, color, reach) {
  const at = placeOf(where);
  const twist = Math.random();
  if (!at) return;
  add(250 + 120 * reach, (pen, age) => {
    const [x, y] = toScreen([at[0], at[1] - 0.3]);
    const radius = reach * camera.scale * Math.sqrt(age);
    pen.globalAlpha = 1 - age;
    if (reach > 1) paint(oval(pen, x, y, radius * 0.8), '', color, 3);
    for (let ray = 0; ray < 8; ray++) {
      const angle = ((ray + twist) * TURN) / 8;
      paint(polygon(pen, [0.7, 1].map((far) => [x + Math.cos(angle) * radius * far, y + Math.sin(angle) * radius * far]), false), '', color, 2.5);
    }
  });
}

/** Shows where a hit from afar came from. @param {string} source @param {string} target @param {string} color */
export function beam(source, target, color) {
  const [from, to] = [placeOf(source), placeOf(target)];
  if (!from || !to || distance(from, to) < 2.5) return;
  add(220, (pen, age) => {
    pen.globalAlpha = 0.7 * (1 - age);
    paint(polygon(pen, [from, to].map(([x, y]) => toScreen([x, y - 0.35])), false), '', color, 4 * (1 - age) + 1);
  });
}

/** @param {Point} at */
export function markGround(at) {
  add(450, (pen, age) => {
    const [x, y] = toScreen(at);
    pen.globalAlpha = 1 - age;
    paint(oval(pen, x, y, 18 - 12 * age, 9 - 6 * age), '', '#ffffff', 2);
  });
}

/** @param {Pen} pen */
export function drawSparks(pen) {
  const now = performance.now();
  sparks = sparks.filter(({ start, ms }) => now < start + ms);
  for (const { start, ms, draw } of sparks) if (now >= start) draw(pen, (now - start) / ms);
  pen.globalAlpha = 1;
}
