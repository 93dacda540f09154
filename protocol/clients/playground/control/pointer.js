// The mouse, or a finger, on the map.
import { actorsHere, choose, chosen, def, distance, entries, game } from '../model/game.js';
import { battleOptions } from '../model/queries.js';
import { camera, toWorld, zoom } from '../stage/camera.js';
import { drawnAt, sizeOf } from '../stage/figures.js';
import { markGround } from '../stage/sparks.js';
import { cast, interact, pickUp, walk } from './orders.js';

/** @typedef {import('../model/game.js').Point} Point */

/** In the canvas's pixels, while the pointer is over it. @type {Point | undefined} */
let pixel;

export const pointerPlace = () => pixel && toWorld(pixel);

/** @returns {{place?: Point, actor?: string, drop?: string}} */
export function pointedAt() {
  const place = pointerPlace();
  if (!place) return {};
  const isGrid = def('battles', game.state.battle?.def).grid;
  const [hit] = actorsHere()
    .map(([id, who]) => {
      const [x, y] = drawnAt(id, who);
      const far = isGrid ? 2 * Math.max(Math.abs(place[0] - x), Math.abs(place[1] - y)) : distance(place, [x, y - 0.3]) / (0.65 * sizeOf(who));
      return { id, far, rank: far + (who.dead ? 2 : 0) + (id === game.self ? 1 : 0) };
    })
    .filter(({ far }) => far < 1)
    .sort((a, b) => a.rank - b.rank);
  const drop = entries(game.state.drops).find(([, each]) => distance(place, each.pos) < 0.5)?.[0];
  return drop && !(hit?.rank < 1) ? { place, drop } : { place, actor: hit?.id };
}

/** @param {PointerEvent} event */
function press(event) {
  pixel = [event.offsetX, event.offsetY];
  const { place, actor, drop } = pointedAt();
  if (!place || !game.self) return;
  if (event.button === 2) return choose(chosen.aiming ? { aiming: '' } : { target: actor ?? '' });
  if (event.button !== 0) return;
  if (chosen.aiming) {
    const needsActor = !['point', 'direction'].includes(def('abilities', chosen.aiming).target);
    if (actor) cast(chosen.aiming, { target: actor });
    else if (needsActor) choose({ aiming: '' });
    else cast(chosen.aiming, { pos: def('battles', game.state.battle?.def).grid ? place.map((each) => Math.floor(each) + 0.5) : place });
  } else if (drop) {
    pickUp(drop);
  } else if (actor && !(game.state.actors[actor].dead && battleOptions())) {
    interact(actor);
  } else {
    markGround(place);
    walk(place);
  }
}

/** @param {HTMLCanvasElement} canvas */
export function watchPointer(canvas) {
  canvas.addEventListener('pointerdown', press);
  canvas.addEventListener('pointermove', (event) => (pixel = [event.offsetX, event.offsetY]));
  canvas.addEventListener('pointerleave', () => (pixel = undefined));
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => zoom(camera.zoom * (event.deltaY < 0 ? 1.1 : 1 / 1.1)), { passive: true });
}
