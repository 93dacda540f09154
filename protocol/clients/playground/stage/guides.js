// Marks on the ground that say what a click would do: a battle's cells, ranges and rings. The pen is in tiles.
import { attackFor } from '../control/orders.js';
import { doerId, isEnemy } from '../model/actors.js';
import { actor, actorsHere, chosen, def, game, zone } from '../model/game.js';
import { colorOf, fade } from '../model/looks.js';
import { battleOptions } from '../model/queries.js';
import { box, oval, paint, polygon } from './brush.js';
import { drawnAt, sizeOf } from './figures.js';
import { boundsOf, isInside } from './layers.js';
import { standingColor } from './plates.js';

/** @typedef {import('./brush.js').Pen} Pen */
/** @typedef {import('../model/game.js').Point} Point */

const GRID_CELLS_MAX = 4096;

/** @param {Pen} pen @param {Point} at @param {string} color */
const cell = (pen, [x, y], color, alpha = 0.28) =>
  paint(box(pen, Math.floor(x) + 0.06, Math.floor(y) + 0.06, 0.88, 0.88, 0.12), fade(color, alpha), fade(color, 0.75), 0.025);

/** @param {Pen} pen @param {Point} [pointer] */
function drawBoard(pen, pointer) {
  const { battle } = game.state;
  const bounds = boundsOf(zone());
  const { left, top, width, height } = bounds;
  const options = battleOptions();
  if (def('battles', battle.def).grid && width * height <= GRID_CELLS_MAX) {
    pen.beginPath();
    for (let y = 0; y < height; y++) for (let x = y % 2; x < width; x += 2) pen.rect(left + x, top + y, 1, 1);
    paint(pen, '#00000016');
    if (pointer && isInside(bounds, pointer[0], pointer[1])) cell(pen, pointer, '#ffffff', 0.12);
  }
  for (const each of chosen.aiming ? [] : (options?.cells ?? [])) cell(pen, each, '#74b9ff');
  for (const [id, who] of actorsHere()) {
    const isOnOffer = chosen.aiming ? options?.abilities[chosen.aiming]?.targets.includes(id) : isEnemy(id) && attackFor(id);
    if (isOnOffer) cell(pen, who.pos, isEnemy(id) ? '#ff6b5e' : '#7ee787', 0.45);
    else if (id === battle.actor) cell(pen, drawnAt(id).map(Math.floor), '#ffd76a', 0.4);
  }
  for (const { source, target, pos, ability } of battle.stack) {
    const to = actor(target)?.pos ?? pos;
    if (actor(source) && to) paint(polygon(pen, [drawnAt(source), to], false), '', fade(colorOf('abilities', ability), 0.8), 0.07);
  }
}

/** @param {Pen} pen @param {{place?: Point, actor?: string}} pointed */
export function drawGuides(pen, pointed) {
  if (game.state.battle) drawBoard(pen, pointed.place);
  for (const id of new Set([pointed.actor, chosen.target])) {
    const who = actor(id);
    if (!id || !who?.pos || game.state.battle) continue;
    const [x, y] = drawnAt(id);
    const color = fade(standingColor(id), id === chosen.target ? 1 : 0.5);
    paint(oval(pen, x, y + 0.05, 0.56 * sizeOf(who), 0.28 * sizeOf(who)), '#00000018', color, 0.06);
  }
  if (!chosen.aiming) return;
  const color = colorOf('abilities', chosen.aiming);
  const { range } = def('abilities', chosen.aiming);
  const [x, y] = drawnAt(doerId());
  if (typeof range === 'number') paint(oval(pen, x, y, range), fade(color, 0.08), fade(color, 0.7), 0.03);
  if (pointed.place) paint(oval(pen, pointed.place[0], pointed.place[1], 0.25), fade(color, 0.3), color);
}
