// What floats over an actor: its name, health, effects, quest mark and speech. The pen is in pixels.
import { healthOf, isEnemy, isMine, isPlayer, isProp } from '../model/actors.js';
import { chosen, entries, game } from '../model/game.js';
import { actorName, colorOf, nameOf } from '../model/looks.js';
import { questMark } from '../model/quests.js';
import { box, FONT, INK, label, oval, paint } from './brush.js';
import { camera, toScreen } from './camera.js';
import { sizeOf, speechOf } from './figures.js';

/** @typedef {import('./brush.js').Pen} Pen */

const LETTERS_MAX = 48;
const PIPS_MAX = 6;
const BAR = 40;

/** @param {string} text */
const cut = (text) => ([...text].length > LETTERS_MAX ? `${[...text].slice(0, LETTERS_MAX).join('')}…` : text);

/** @param {string} id */
export const standingColor = (id) => (isEnemy(id) ? '#ff8f85' : isMine(id) ? '#ffffff' : isPlayer(id) ? '#8cc8ff' : '#ffe6a3');

/** @param {Pen} pen @param {string} id @param {import('../model/game.js').Data} who @param {number[]} at @param {boolean} isPointedAt */
export function drawPlate(pen, id, who, at, isPointedAt) {
  if (who.dead) return;
  const { battle } = game.state;
  const [x, top] = toScreen([at[0], at[1] + (battle ? 0.22 : 0) - 0.95 * sizeOf(who)]);
  const health = isProp(id) ? undefined : healthOf(who);
  const isSingledOut = isPointedAt || id === chosen.target;
  let y = top - 3;
  if (health !== undefined && (health < 1 || battle || isEnemy(id))) {
    paint(box(pen, x - BAR / 2 - 1, y - 5, BAR + 2, 7, 3), '#0b0d12d0');
    paint(box(pen, x - BAR / 2, y - 4, Math.max(2, BAR * health), 5, 2), isEnemy(id) ? '#ef5b50' : '#5fd07a');
    entries(who.effects).slice(0, PIPS_MAX).forEach(([, effect], index) => {
      paint(oval(pen, x + BAR / 2 + 7 + index * 7, y - 1.5, 3.5), colorOf('effects', effect.def), INK, 1);
    });
    y -= 10;
  }
  if (isSingledOut || !(battle || isProp(id))) label(pen, cut(actorName(id)), [x, y], standingColor(id), 11.5);
  const mark = isPlayer(id) || battle ? '' : questMark(who.def);
  if (mark) label(pen, mark, [x, y - 17 + 2.5 * Math.sin(performance.now() / 260)], '#ffd23e', 27, 800);
  const busy = who.casting ?? who.channelling;
  if (busy && id !== game.self) label(pen, `${nameOf('abilities', busy.ability)}…`, [x, top + camera.scale * 1.6], colorOf('abilities', busy.ability), 11);
  const speech = speechOf(who);
  if (!speech) return;
  Object.assign(pen, { font: `12px ${FONT}`, textAlign: 'center' });
  const width = pen.measureText(cut(speech)).width + 18;
  paint(box(pen, x - width / 2, y - 40, width, 24, 10), '#f6f2e8', INK, 1);
  pen.fillStyle = INK;
  pen.fillText(cut(speech), x, y - 24);
}
