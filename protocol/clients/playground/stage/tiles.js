// The ways in which a tile layer is drawn. Each gets the cells that the layer has in one part of the map.
import { fade, hash, shade } from '../model/looks.js';
import { box, oval, paint, polygon } from './brush.js';

/** @typedef {import('./brush.js').Pen} Pen */
/** @typedef {import('./layers.js').Layer} Layer */
/** @typedef {(pen: Pen, cells: number[][], layer: Layer) => void} Style */

const SHADOW = '#00000030';
const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/** @param {number} x @param {number} y */
const luck = (x, y, salt = 0) => hash(`${salt},${x},${y}`);

/** Fills the cells as one shape with rounded corners. @param {Pen} pen @param {number[][]} cells @param {Layer} layer @param {string} color */
function blob(pen, cells, { has }, color, radius = 0.4, drop = 0) {
  pen.beginPath();
  for (const [x, y] of cells) {
    pen.roundRect(x, y + drop, 1, 1, CORNERS.map(([dx, dy]) => (has(x + dx, y) || has(x, y + dy) ? 0 : radius)));
  }
  paint(pen, color);
  pen.beginPath();
  for (const [x, y] of cells) {
    for (const [dx, dy] of CORNERS) {
      if (has(x + dx, y + dy) || !has(x + dx, y) || !has(x, y + dy)) continue;
      const [cx, cy] = [x + (dx + 1) / 2, y + drop + (dy + 1) / 2];
      pen.moveTo(cx, cy);
      pen.lineTo(cx + dx * radius, cy);
      pen.quadraticCurveTo(cx, cy, cx, cy + dy * radius);
    }
  }
  paint(pen, color);
}

/** Breaks up an even colour. @param {Pen} pen @param {number[][]} cells @param {string} color */
export function speckle(pen, cells, color) {
  for (const [x, y] of cells) {
    const roll = luck(x, y, color.charCodeAt(2));
    if (roll > 0.55) continue;
    const [px, py] = [x + 0.25 + luck(x, y, 1) / 2, y + 0.25 + luck(x, y, 2) / 2];
    if (roll < 0.2) paint(oval(pen, px, py, 0.1 + roll / 2, 0.06 + roll / 5), shade(color, -0.06));
    else paint(oval(pen, px, py, 0.05, 0.035), shade(color, roll < 0.4 ? 0.14 : -0.14));
  }
}

/** @type {Record<string, Style>} */
export const TILE_STYLES = {
  flat(pen, cells, layer) {
    blob(pen, cells, layer, '#00000014', 0.4, 0.06);
    blob(pen, cells, layer, layer.color);
    speckle(pen, cells, layer.color);
  },
  water(pen, cells, layer) {
    blob(pen, cells, layer, shade(layer.color, -0.35), 0.4, -0.1);
    blob(pen, cells, layer, layer.color);
    for (const [x, y] of cells.filter(([x, y]) => luck(x, y) < 0.45)) {
      const [px, py] = [x + 0.2 + luck(x, y, 1) * 0.25, y + 0.25 + luck(x, y, 2) / 2];
      paint(polygon(pen, [[px, py], [px + 0.12, py - 0.05], [px + 0.24, py], [px + 0.36, py - 0.05]], false), '', shade(layer.color, 0.3), 0.04);
    }
  },
  rows(pen, cells, layer) {
    blob(pen, cells, layer, layer.color, 0.1);
    for (const [x, y] of cells) {
      for (const across of [0.14, 0.47, 0.8]) paint(box(pen, x + across, y, 0.06, 1), shade(layer.color, -0.18));
    }
  },
  flowers(pen, cells, { color }) {
    for (const [x, y] of cells) {
      for (const each of [1, 2, 3]) {
        const [px, py] = [x + 0.15 + luck(x, y, each) * 0.7, y + 0.25 + luck(y, x, each + 3) * 0.7];
        paint(polygon(pen, [[px - 0.08, py - 0.12], [px, py], [px, py - 0.17], [px, py], [px + 0.08, py - 0.12]], false), '', shade(color, 0.1), 0.035);
        if (each > 1) paint(oval(pen, px, py - 0.19, 0.05), luck(x, y) < 0.5 ? '#f4ecd0' : '#efc95e');
      }
    }
  },
  blocks(pen, cells, layer) {
    blob(pen, cells, layer, SHADOW, 0.12, 0.16);
    blob(pen, cells, layer, shade(layer.color, -0.35), 0.12);
    blob(pen, cells, layer, layer.color, 0.12, -0.25);
    for (const [x, y] of cells) paint(box(pen, x + 0.1 + luck(x, y) * 0.35, y - 0.1 + luck(x, y, 1) * 0.45, 0.42, 0.2, 0.05), shade(layer.color, 0.07));
  },
  roofs(pen, cells, layer) {
    const { has, color } = layer;
    blob(pen, cells, layer, SHADOW, 0.1, 0.2);
    for (const [x, y] of cells) {
      const isFront = !has(x, y + 1);
      if (isFront) {
        const isDoor = has(x - 1, y) && !has(x - 2, y);
        paint(box(pen, x, y, 1, 1), '#e3d5b8');
        paint(isDoor ? box(pen, x + 0.27, y + 0.42, 0.46, 0.58, [0.2, 0.2, 0, 0]) : box(pen, x + 0.33, y + 0.48, 0.34, 0.28, 0.04), isDoor ? '#5d4028' : '#56708a');
        paint(box(pen, x, y + 0.25, 1, 0.1), SHADOW);
      }
      for (let row = has(x, y - 1) ? 0 : -1; row < (isFront ? 1 : 4); row++) {
        paint(box(pen, x, y + row / 4, 1, 0.25), shade(color, -0.22));
        for (const half of [0, 0.5]) paint(box(pen, x + half + 0.01, y + row / 4, 0.48, 0.21, [0, 0, 0.1, 0.1]), shade(color, luck(x + half, y, row) * 0.1 + (has(x, y - 1) ? -0.04 : 0.1)));
      }
    }
  },
  fence(pen, cells, { has, color }) {
    for (const [x, y] of cells) {
      if (has(x + 1, y)) for (const down of [0.28, 0.52]) paint(box(pen, x + 0.5, y + down, 1, 0.1), color);
      if (has(x, y + 1)) paint(box(pen, x + 0.45, y + 0.4, 0.1, 1), color);
      paint(oval(pen, x + 0.52, y + 0.78, 0.2, 0.08), SHADOW);
      paint(box(pen, x + 0.39, y + 0.12, 0.22, 0.66, 0.07), shade(color, 0.15), shade(color, -0.3), 0.03);
    }
  },
  rocks(pen, cells, { color }) {
    for (const [x, y] of cells) {
      const peak = y - luck(x, y) * 0.2;
      paint(oval(pen, x + 0.54, y + 0.85, 0.52, 0.2), SHADOW);
      paint(polygon(pen, [[x + 0.05, y + 0.8], [x + 0.18, y + 0.2], [x + 0.55, peak], [x + 0.88, y + 0.25], [x + 0.96, y + 0.8], [x + 0.5, y + 0.95]]), shade(color, -0.18), shade(color, -0.4), 0.04);
      paint(polygon(pen, [[x + 0.21, y + 0.22], [x + 0.55, peak + 0.03], [x + 0.85, y + 0.27], [x + 0.48, y + 0.48]]), shade(color, 0.15));
    }
  },
  trees(pen, cells, { color }) {
    for (const [x, y] of cells) paint(oval(pen, x + 0.58, y + 0.82, 0.58, 0.26), SHADOW);
    for (const [x, y] of cells) {
      const [px, py, size] = [x + 0.42 + luck(x, y) * 0.16, y + 0.12, 0.5 + luck(x, y, 1) * 0.14];
      const leaf = shade(color, luck(x, y, 2) * 0.12);
      paint(box(pen, px - 0.09, y + 0.4, 0.18, 0.48, 0.05), '#5a4029');
      paint(oval(pen, px, py, size), shade(leaf, -0.2), fade(shade(leaf, -0.5), 0.6), 0.04);
      paint(oval(pen, px - 0.05, py - 0.08, size * 0.82), leaf);
      paint(oval(pen, px - 0.15, py - 0.22, size * 0.38, size * 0.3), shade(leaf, 0.13));
    }
  },
};
