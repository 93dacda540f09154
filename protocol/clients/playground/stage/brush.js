// The few shapes that everything on the map is made of.
import { outline } from '../model/glyphs.js';
import { fade } from '../model/looks.js';

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import('../model/game.js').Point} Point */

export const TURN = 2 * Math.PI;
export const INK = '#12151c';
export const FONT = 'system-ui, "Segoe UI", Roboto, "DejaVu Sans", sans-serif';

/** Fills and outlines the current path. @param {Pen} pen @param {string} fill @param {string} [stroke] */
export function paint(pen, fill, stroke, width = 0.05) {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (!stroke) return;
  pen.strokeStyle = stroke;
  pen.lineWidth = width;
  pen.stroke();
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} across @param {number} [down] */
export function oval(pen, x, y, across, down = across) {
  pen.beginPath();
  pen.ellipse(x, y, across, down, 0, 0, TURN);
  return pen;
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} width @param {number} height @param {number | number[]} radius */
export function box(pen, x, y, width, height, radius = 0) {
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  return pen;
}

/** @param {Pen} pen @param {Point[]} points */
export function polygon(pen, points, isClosed = true) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  if (isClosed) pen.closePath();
  return pen;
}

/** @param {Point[]} points */
export const middleOf = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** @param {Pen} pen @param {string} name @param {Point} middle @param {number} size @param {string} color */
export function glyph(pen, name, [x, y], size, color, fill = fade(color, 0.35)) {
  const path = new Path2D(outline(name));
  pen.save();
  pen.translate(x - size / 2, y - size / 2);
  pen.scale(size / 24, size / 24);
  Object.assign(pen, { fillStyle: fill, strokeStyle: color, lineWidth: 1.8 });
  pen.fill(path);
  pen.stroke(path);
  pen.restore();
}

/** Outlined text, placed in pixels. @param {Pen} pen @param {string} text @param {Point} at @param {string} color */
export function label(pen, text, [x, y], color, size = 12, weight = 600) {
  Object.assign(pen, { font: `${weight} ${size}px ${FONT}`, textAlign: 'center', fillStyle: color, strokeStyle: '#0b0d12d0', lineWidth: 2 + size / 8 });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
