// Reads a zone's tile layers, and picks a colour and a way of drawing for each. The server sends no images.
import { colorFromId, readColor, shade } from '../model/looks.js';

/** @typedef {import('../model/game.js').Data} Data */
/** @typedef {{has: (x: number, y: number) => boolean, offset: number[], color: string, style: string}} Layer */

/** A style, its colour if the zone gives none, and the layer names that suggest it. @type {[string, string, RegExp][]} */
const STYLES = [
  ['water', '#3f7cb8', /water|river|lake|lava|pond/],
  ['trees', '#2f6134', /tree|forest|bush/],
  ['roofs', '#a4523c', /house|roof|tent|building/],
  ['fence', '#7c5630', /fence|rail/],
  ['rocks', '#8b8d92', /rock|pillar|boulder/],
  ['flowers', '#8fb562', /flower|grass|decor/],
  ['rows', '#b89c44', /crop|bridge|plank|field/],
];

const PLAIN_GROUND = '#55704f';
const PLAIN_WALL = '#7d8088';

/** @param {Data} zone */
export const groundColor = (zone) => readColor(zone.meta?.colors?.ground) ?? readColor(zone.meta?.color) ?? PLAIN_GROUND;

/** @param {Data} zone */
export const wallColor = (zone) => readColor(zone.meta?.colors?.walls) ?? PLAIN_WALL;

/** @typedef {{left: number, top: number, width: number, height: number}} Bounds */

/** @param {Data} zone @returns {Bounds} */
export function boundsOf({ origin: [left, top] = [0, 0], size: [width, height] = [0, 0] }) {
  return { left, top, width, height };
}

/** @param {Bounds} bounds @param {number} x @param {number} y */
export const isInside = ({ left, top, width, height }, x, y) => x >= left && y >= top && x < left + width && y < top + height;

/** @type {WeakMap<Data, Layer[]>} */
const read = new WeakMap();

/** Bottom first. @param {Data} zone @returns {Layer[]} */
export function layersOf(zone) {
  const known = read.get(zone);
  if (known) return known;
  const [width, height] = zone.map?.size ?? [0, 0];
  const solids = (zone.solid ?? []).map((/** @type {Data} */ solid) => solid.rows.join(''));
  const layers = (zone.map?.layers ?? []).map((/** @type {Data} */ layer, /** @type {number} */ index) => {
    const blocks = solids.some((/** @type {string} */ cells) => layer.tiles.every((/** @type {number} */ tile, /** @type {number} */ at) => !tile || cells[at] === '#'));
    const [style, usual] = STYLES.find(([, , names]) => names.test(layer.name.toLowerCase())) ?? [blocks ? 'blocks' : 'flat'];
    const fallback = usual ?? (blocks ? wallColor(zone) : index ? shade(colorFromId(layer.name), -0.3) : groundColor(zone));
    return {
      has: (/** @type {number} */ x, /** @type {number} */ y) => x >= 0 && y >= 0 && x < width && y < height && layer.tiles[y * width + x] > 0,
      offset: layer.offset,
      color: readColor(zone.meta?.colors?.[layer.name]) ?? fallback,
      style,
    };
  });
  read.set(zone, layers);
  return layers;
}
