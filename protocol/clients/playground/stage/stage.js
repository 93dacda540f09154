// Draws one frame of the map, from the back to the front.
import { pointedAt } from '../control/pointer.js';
import { actorsHere, chosen, game, me, zone } from '../model/game.js';
import { shade } from '../model/looks.js';
import { camera, follow, frame, toScreen } from './camera.js';
import { drawFigure, drawnAt } from './figures.js';
import { drawGuides } from './guides.js';
import { boundsOf, groundColor } from './layers.js';
import { drawMinimap } from './minimap.js';
import { drawPlate } from './plates.js';
import { drawSparks } from './sparks.js';
import { drawTerrain } from './terrain.js';
import { drawGroundThings, drawProjectiles, labelThings } from './things.js';

/** @typedef {import('./brush.js').Pen} Pen */

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('map'));
const pen = /** @type {Pen} */ (canvas.getContext('2d', { alpha: false }));

const windows = ['counter', 'window'].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const observer = new ResizeObserver(() => {
  Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight, covered: windows.map((each) => each.offsetWidth) });
  game.dirty = true;
});
for (const each of [canvas, ...windows]) observer.observe(each);

/** @param {import('../model/game.js').Data} place */
function drawBackground(place) {
  const [width, height] = [camera.width, camera.height].map((each) => Math.round(each * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  Object.assign(pen, { lineJoin: 'round', lineCap: 'round', fillStyle: shade(groundColor(place), -0.76) });
  pen.fillRect(0, 0, camera.width, camera.height);
  if (place.size) drawTerrain(pen, place);
}

/** Behind the lobby is the zone where players start. */
function drawScenery() {
  const place = game.catalog.zones?.[game.catalog.game.start?.zone] ?? {};
  follow(game.catalog.game.start?.pos ?? [0, 0], boundsOf(place), Infinity);
  drawBackground(place);
}

/** @param {number} ms since the last frame */
export function drawStage(ms) {
  if (!me().pos || !zone().size) return drawScenery();
  if (game.state.battle) frame(boundsOf(zone()));
  else follow(drawnAt(game.self), boundsOf(zone()), ms);
  drawBackground(zone());
  const pointed = pointedAt();
  const figures = actorsHere()
    .map(([id, who]) => ({ id, who, at: drawnAt(id, who) }))
    .sort((a, b) => Number(!a.who.dead) - Number(!b.who.dead) || a.at[1] - b.at[1]);
  const [left, top] = toScreen([0, 0]);
  pen.save();
  pen.transform(camera.scale, 0, 0, camera.scale, left, top);
  drawGroundThings(pen);
  drawGuides(pen, pointed);
  for (const { id, who, at } of figures) drawFigure(pen, id, who, at);
  drawProjectiles(pen);
  pen.restore();
  labelThings(pen);
  for (const { id, who, at } of figures) drawPlate(pen, id, who, at, id === pointed.actor);
  drawSparks(pen);
  drawMinimap();
  canvas.style.cursor = chosen.aiming ? 'crosshair' : pointed.actor || pointed.drop ? 'pointer' : '';
}
