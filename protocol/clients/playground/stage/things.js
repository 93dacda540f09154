// All else that is on the map: portals, doors, volumes, loot and projectiles. The pen is in tiles unless it says.
import { actor, def, entries, game, zone } from '../model/game.js';
import { glyphOf } from '../model/glyphs.js';
import { now, positionOf, projectileAt } from '../model/link.js';
import { colorOf, fade, nameOf, rarityColor } from '../model/looks.js';
import { box, glyph, INK, label, middleOf, oval, paint, polygon } from './brush.js';
import { camera, toScreen } from './camera.js';

/** @typedef {import('./brush.js').Pen} Pen */
/** @typedef {import('../model/game.js').Data} Data */

export const PORTAL = '#9fe3ff';
const TRAIL_MS = 70;
const MOTES = 24;

const pulse = () => 0.5 + 0.5 * Math.sin(performance.now() / 350);

/** @param {Data} drop @returns {[string, string]} */
const kindOf = (drop) => (drop.currency ? ['currencies', drop.currency] : ['items', drop.def]);

/** @param {Pen} pen @param {Data} volume */
function drawVolume(pen, volume) {
  const bearer = actor(volume.follows);
  const at = bearer ? positionOf(bearer) : volume.pos;
  if (!at) return;
  const color = colorOf('volumes', volume.def);
  pen.save();
  pen.translate(at[0], at[1]);
  pen.rotate(volume.heading ?? bearer?.facing ?? 0);
  if (volume.shape === 'line') {
    box(pen, 0, -volume.width / 2, volume.length, volume.width);
  } else if (volume.shape === 'cone') {
    polygon(pen, [[0, 0]], false).arc(0, 0, volume.radius, -volume.angle / 2, volume.angle / 2);
    pen.closePath();
  } else {
    oval(pen, 0, 0, volume.radius ?? 0);
  }
  paint(pen, fade(color, bearer ? 0.07 : 0.18 + 0.1 * pulse()), fade(color, bearer ? 0.35 : 0.8), 0.04);
  pen.restore();
  for (let mote = 0; mote < MOTES && !bearer && volume.shape === 'circle'; mote++) {
    const age = (performance.now() / 1100 + mote * 0.37) % 1;
    const far = volume.radius * Math.sqrt((mote + 0.5) / MOTES) * 0.9;
    paint(oval(pen, at[0] + far * Math.cos(mote * 2.4), at[1] + far * Math.sin(mote * 2.4) - age * 0.5, 0.03 + 0.09 * (1 - age)), fade(color, 1 - age / 2));
  }
}

/** What lies under the actors. @param {Pen} pen */
export function drawGroundThings(pen) {
  for (const [, region] of entries(zone().regions)) {
    if (region.to) paint(polygon(pen, region.points), fade(PORTAL, 0.25 + 0.25 * pulse()), PORTAL, 0.06);
  }
  for (const [id, door] of entries(zone().doors)) {
    const isOpen = game.state.open_doors?.includes(id);
    paint(polygon(pen, door.points), isOpen ? '#8a623822' : '#8a6238', isOpen ? '#8a623888' : '#4a3018', 0.08);
  }
  for (const [, volume] of entries(game.state.volumes)) drawVolume(pen, volume);
  for (const [, drop] of entries(game.state.drops)) {
    const [x, y] = drop.pos;
    const color = colorOf(...kindOf(drop));
    paint(oval(pen, x, y + 0.15, 0.34, 0.16), fade(rarityColor(drop) ?? color, 0.3 + 0.3 * pulse()));
    glyph(pen, glyphOf(...kindOf(drop)), [x, y - 0.1 - 0.06 * pulse()], 0.55, INK, color);
  }
}

/** @param {Pen} pen */
export function drawProjectiles(pen) {
  for (const [, projectile] of entries(game.state.projectiles)) {
    const color = colorOf('projectiles', projectile.def);
    const [head, tail] = [now(), now() - TRAIL_MS].map((time) => projectileAt(projectile, time));
    const radius = Math.max(0.1, def('projectiles', projectile.def).radius ?? 0);
    paint(polygon(pen, [tail, head], false), '', fade(color, 0.45), radius * 1.6);
    paint(oval(pen, head[0], head[1], radius), '#ffffff', color, 0.08);
  }
}

/** A portal that is off to one side is pointed to from that edge. @param {Pen} pen @param {string} name @param {number[]} at in pixels */
function signpost(pen, name, [x, y]) {
  const arrow = x > camera.width ? '→' : x < 0 ? '←' : '';
  const inside = (/** @type {number} */ at, /** @type {number} */ length, /** @type {number} */ margin) => Math.max(margin, Math.min(length - margin, at));
  label(pen, `${name} ${arrow}`, [inside(x, camera.width, 70), arrow ? inside(y, camera.height, camera.height * 0.3) : y], PORTAL, 12);
}

/** The pen is in pixels. @param {Pen} pen */
export function labelThings(pen) {
  for (const [, region] of entries(zone().regions)) {
    if (region.to) signpost(pen, region.name ?? nameOf('zones', region.to.zone), toScreen(middleOf(region.points)));
  }
  /** @type {number[][]} */
  const taken = [];
  for (const [, drop] of entries(game.state.drops)) {
    const at = toScreen([drop.pos[0], drop.pos[1] + 0.6]);
    at[1] += 13 * taken.filter(([x, y]) => Math.abs(x - at[0]) < 60 && Math.abs(y - at[1]) < 13).length;
    taken.push(toScreen([drop.pos[0], drop.pos[1] + 0.6]));
    label(pen, (drop.count > 1 ? `${drop.count} × ` : '') + nameOf(...kindOf(drop)), at, rarityColor(drop) ?? '#f1ead8', 11);
  }
}
