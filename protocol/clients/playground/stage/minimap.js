// The whole zone in a corner. A click on it walks there.
import { walk } from '../control/orders.js';
import { actorsHere, entries, game, zone } from '../model/game.js';
import { questMark } from '../model/quests.js';
import { box, INK, middleOf, oval, paint, polygon } from './brush.js';
import { drawnAt } from './figures.js';
import { boundsOf, groundColor, layersOf, wallColor } from './layers.js';
import { standingColor } from './plates.js';
import { PORTAL } from './things.js';

/** @typedef {import('./brush.js').Pen} Pen */
/** @typedef {import('../model/game.js').Data} Data */

/** Twice its size on the page, for sharpness. */
const PIXELS = 360;

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('minimap'));
const backdrop = document.createElement('canvas');
/** @type {Data | undefined} */
let paintedFor;

/** @param {Data} place @param {number} scale */
function paintBackdrop(place, scale) {
  const { left, top, width, height } = boundsOf(place);
  for (const each of [canvas, backdrop]) Object.assign(each, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const pen = /** @type {Pen} */ (backdrop.getContext('2d'));
  const step = Math.ceil(1 / scale);
  pen.scale(scale, scale);
  pen.translate(-left, -top);
  paint(box(pen, left, top, width, height), groundColor(place));
  for (const { has, color, offset } of layersOf(place)) {
    pen.beginPath();
    for (let y = 0; y < height; y += step) {
      for (let x = 0; x < width; x += step) if (has(x, y)) pen.rect(x + offset[0], y + offset[1], step, step);
    }
    paint(pen, color);
  }
  for (const { points, line } of place.walls ?? []) paint(polygon(pen, points, !line), line ? '' : wallColor(place), wallColor(place), 2 / scale);
  paintedFor = place;
}

export function drawMinimap() {
  const place = zone();
  canvas.hidden = Boolean(game.state.battle);
  const scale = PIXELS / Math.max(...place.size);
  if (paintedFor !== place) paintBackdrop(place, scale);
  const pen = /** @type {Pen} */ (canvas.getContext('2d'));
  const { left, top } = boundsOf(place);
  const dot = (/** @type {number[]} */ [x, y], /** @type {string} */ color, /** @type {number} */ radius) =>
    paint(oval(pen, (x - left) * scale, (y - top) * scale, radius), color, INK, 2);
  pen.drawImage(backdrop, 0, 0);
  for (const [, region] of entries(place.regions)) if (region.to) dot(middleOf(region.points), PORTAL, 9);
  for (const [id, who] of actorsHere()) {
    if (who.dead) continue;
    if (questMark(who.def)) dot(drawnAt(id), '#ffd23e', 8);
    else dot(drawnAt(id), standingColor(id), 5);
  }
  dot(drawnAt(game.self), '#ffffff', 7);
}

canvas.addEventListener('pointerdown', ({ offsetX, offsetY }) => {
  const { left, top, width, height } = boundsOf(zone());
  walk([left + (offsetX / canvas.clientWidth) * width, top + (offsetY / canvas.clientHeight) * height]);
});
