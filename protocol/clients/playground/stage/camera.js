// Which part of the zone is on the canvas.

/** @typedef {import('../model/game.js').Point} Point */
/** @typedef {import('./layers.js').Bounds} Bounds */

const TILE_PIXELS = 48;
/** How much may be seen beyond a zone's edge, so that the panels there do not hide it. */
const EDGE_TILES = 1.5;
const BOARD_TILE_PIXELS_MAX = 84;
/** What the panels above and below a battle's board take. */
const BOARD_MARGIN = [60, 270];

/** `covered` is how many pixels windows take at the left and at the right. */
export const camera = { x: 0, y: 0, scale: TILE_PIXELS, zoom: 1, width: 1, height: 1, covered: [0, 0] };

/** @param {number} to */
export function zoom(to) {
  camera.zoom = Math.max(0.5, Math.min(1.8, to));
}

/** @param {number} at @param {number} start of the zone @param {number} length of the zone @param {number} pixels of the canvas */
function keepInside(at, start, length, pixels) {
  const half = pixels / camera.scale / 2 - EDGE_TILES;
  return start + (length < 2 * half ? length / 2 : Math.max(half, Math.min(length - half, at - start)));
}

/** Moves the view so that no window hides `subject`, if there is room. @param {number} at @param {number} subject */
function keepUncovered(at, subject) {
  const [left, right] = camera.covered.map((pixels) => (camera.width / 2 - pixels) / camera.scale - EDGE_TILES);
  return left + right < 0 ? at : Math.max(subject - right, Math.min(subject + left, at));
}

/** Glides after a point, and jumps if it is far. @param {Point} point @param {Bounds} zone @param {number} ms since the last frame */
export function follow(point, { left, top, width, height }, ms) {
  camera.scale = Math.round(TILE_PIXELS * camera.zoom);
  const [x, y] = [keepUncovered(keepInside(point[0], left, width, camera.width), point[0]), keepInside(point[1], top, height, camera.height)];
  const pull = Math.hypot(x - camera.x, y - camera.y) > 12 ? 1 : 1 - Math.exp(-ms / 110);
  camera.x += (x - camera.x) * pull;
  camera.y += (y - camera.y) * pull;
}

/** Shows all of a board. @param {Bounds} board */
export function frame({ left, top, width, height }) {
  const fit = Math.min((camera.width - BOARD_MARGIN[0]) / width, (camera.height - BOARD_MARGIN[1]) / height);
  Object.assign(camera, { x: left + width / 2, y: top + height / 2, scale: Math.floor(Math.max(8, Math.min(BOARD_TILE_PIXELS_MAX, fit))) });
}

/** @param {Point} point */
export const toScreen = ([x, y]) => [
  x * camera.scale + Math.round(camera.width / 2 - camera.x * camera.scale),
  y * camera.scale + Math.round(camera.height / 2 - camera.y * camera.scale),
];

/** @param {Point} pixel */
export const toWorld = ([x, y]) => [camera.x + (x - camera.width / 2) / camera.scale, camera.y + (y - camera.height / 2) / camera.scale];
