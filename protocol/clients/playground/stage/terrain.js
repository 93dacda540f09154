// What never moves. It is painted once, in squares, as they come into view.
import { shade } from '../model/looks.js';
import { box, paint, polygon } from './brush.js';
import { camera, toScreen, toWorld } from './camera.js';
import { boundsOf, groundColor, isInside, layersOf, wallColor } from './layers.js';
import { speckle, TILE_STYLES } from './tiles.js';

/** @typedef {import('../model/game.js').Data} Data */
/** @typedef {import('./brush.js').Pen} Pen */

const SQUARE = 8;
/** Tiles beyond a square whose shapes may reach into it. */
const OVERHANG = 2;
const SQUARES_MAX = 256;

/** @type {Map<string, HTMLCanvasElement>} */
const squares = new Map();
/** @type {{zone?: Data, scale?: number}} */
let paintedFor = {};

/** @param {number} left @param {number} top @param {(x: number, y: number) => boolean} has */
function cellsAround(left, top, has) {
  const cells = [];
  for (let y = top - OVERHANG; y < top + SQUARE + OVERHANG; y++) {
    for (let x = left - OVERHANG; x < left + SQUARE + OVERHANG; x++) if (has(x, y)) cells.push([x, y]);
  }
  return cells;
}

/** @param {Data} zone @param {number} left @param {number} top @param {number} scale */
function paintSquare(zone, left, top, scale) {
  const canvas = Object.assign(document.createElement('canvas'), { width: SQUARE * scale, height: SQUARE * scale });
  const pen = /** @type {Pen} */ (canvas.getContext('2d'));
  const bounds = boundsOf(zone);
  Object.assign(pen, { lineJoin: 'round', lineCap: 'round' });
  pen.scale(scale, scale);
  pen.translate(-left, -top);
  paint(box(pen, bounds.left, bounds.top + 0.3, bounds.width, bounds.height, 0.3), shade(groundColor(zone), -0.55));
  paint(box(pen, bounds.left, bounds.top, bounds.width, bounds.height, 0.3), groundColor(zone));
  speckle(pen, cellsAround(left, top, (x, y) => isInside(bounds, x + 0.5, y + 0.5)), groundColor(zone));
  for (const layer of layersOf(zone)) {
    const [dx, dy] = layer.offset;
    pen.translate(dx, dy);
    TILE_STYLES[layer.style](pen, cellsAround(Math.round(left - dx), Math.round(top - dy), layer.has), layer);
    pen.translate(-dx, -dy);
  }
  for (const { points, line } of zone.walls ?? []) {
    pen.translate(0, 0.14);
    paint(polygon(pen, points, !line), line ? '' : '#00000050', '#00000050', 0.12);
    pen.translate(0, -0.14);
    paint(polygon(pen, points, !line), line ? '' : wallColor(zone), shade(wallColor(zone), line ? 0 : -0.3), line ? 0.15 : 0.05);
  }
  return canvas;
}

/** The pen is in pixels. @param {Pen} pen @param {Data} zone */
export function drawTerrain(pen, zone) {
  const scale = Math.round(camera.scale * devicePixelRatio);
  if (paintedFor.zone !== zone || paintedFor.scale !== scale) squares.clear();
  paintedFor = { zone, scale };
  const [from, to] = [toWorld([0, 0]), toWorld([camera.width, camera.height])];
  const bounds = boundsOf(zone);
  const first = [bounds.left, bounds.top].map((edge, axis) => Math.floor(Math.max(edge - 1, from[axis]) / SQUARE) * SQUARE);
  for (let top = first[1]; top < Math.min(to[1], bounds.top + bounds.height + 1); top += SQUARE) {
    for (let left = first[0]; left < Math.min(to[0], bounds.left + bounds.width + 1); left += SQUARE) {
      const key = `${left},${top}`;
      const square = squares.get(key) ?? paintSquare(zone, left, top, scale);
      squares.delete(key);
      squares.set(key, square);
      if (squares.size > SQUARES_MAX) squares.delete(squares.keys().next().value ?? '');
      const [x, y] = toScreen([left, top]);
      pen.drawImage(square, x, y, SQUARE * camera.scale, SQUARE * camera.scale);
    }
  }
}
