// Predicts a character's movement along a direction, by the rules in docs/world.md and nothing else.
'use strict';

const TOUCH = 1e-6;
const PARALLEL = 1e-12;
const PACE_MIN = 0.05;

const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const step = (a, v, length) => [a[0] + v[0] * length, a[1] + v[1] * length];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
const size = (v) => Math.hypot(...v);
const unit = (v) => [v[0] / size(v), v[1] / size(v)];

/** Each whole straight run of sides between solid and free tiles, as [a, b]. */
function wallsOfTiles(isSolid, width, height) {
  const walls = [];
  for (const isAcross of [true, false]) {
    const point = (along, line) => (isAcross ? [along, line] : [line, along]);
    const [length, lines] = point(width, height);
    for (let line = 1; line < lines; line++) {
      let start = null;
      for (let along = 0; along <= length; along++) {
        const isSide = along < length && isSolid(...point(along, line - 1)) !== isSolid(...point(along, line));
        if (isSide) start ??= along;
        else if (start !== null) walls.push([point(start, line), point(along, line)]);
        if (!isSide) start = null;
      }
    }
  }
  return walls;
}

const wallsOfPolygon = (corners) => corners.map((corner, i) => [corner, corners[(i + 1) % corners.length]]);

/** From the wall's nearest point to `centre`. */
function contact([a, b], centre) {
  const along = unit(minus(b, a));
  const end = dot(minus(centre, a), along) < 0 ? a : dot(minus(centre, b), along) > 0 ? b : null;
  const away = end ? minus(centre, end) : step([0, 0], [-along[1], along[0]], cross(along, minus(centre, a)));
  return { distance: size(away), normal: unit(away), isCorner: end !== null };
}

/** How far a body goes along the unit `heading` before it touches the wall. */
function runTo(wall, from, heading, radius) {
  const { distance, normal } = contact(wall, from);
  if (dot(normal, heading) >= -PARALLEL) return Infinity;
  if (distance <= radius) return 0;
  const runs = wall.map((end) => {
    const [ahead, aside] = [dot(minus(end, from), heading), cross(minus(end, from), heading)];
    return ahead > 0 && Math.abs(aside) < radius ? ahead - Math.sqrt(radius ** 2 - aside ** 2) : Infinity;
  });
  const along = unit(minus(wall[1], wall[0]));
  const aside = cross(along, minus(from, wall[0]));
  const closing = -Math.sign(aside) * cross(along, heading);
  const run = Math.max(0, (Math.abs(aside) - radius) / closing);
  if (closing > PARALLEL && !contact(wall, step(from, heading, run)).isCorner) runs.push(run);
  return Math.min(...runs);
}

class Predictor {
  #direction = null;
  #leg = null;

  /** `zone` is [width, height]. */
  constructor({ walls, zone, radius, speed, pos }) {
    Object.assign(this, { walls, zone, radius, speed, pos });
  }

  #touches() {
    const touches = [[1, 0], [0, 1]].flatMap((axis, i) => [
      ...(this.pos[i] <= TOUCH ? [{ normal: axis }] : []),
      ...(this.pos[i] >= this.zone[i] - TOUCH ? [{ normal: minus([0, 0], axis) }] : []),
    ]);
    for (const wall of this.walls) {
      const { distance, normal, isCorner } = contact(wall, this.pos);
      if (distance > this.radius + TOUCH) continue;
      const axis = isCorner ? normal.findIndex((part) => Math.abs(part) * distance >= this.radius - 0.75 * TOUCH) : -1;
      touches.push({ wall, isCorner, normal: axis < 0 ? normal : normal.map((part, i) => (i === axis ? Math.sign(part) : 0)) });
    }
    return touches;
  }

  /** The velocity, as a share of the speed, and how far it holds if nothing is in the way. */
  #slide() {
    const touches = this.#touches();
    const isAllowed = (v) => touches.every(({ normal }) => dot(v, normal) >= -PARALLEL * size(v));
    if (isAllowed(this.#direction)) return { v: this.#direction, run: Infinity };
    let best = { v: [0, 0], run: 0 };
    for (const { wall, isCorner, normal } of touches) {
      const into = dot(this.#direction, normal);
      const v = step(this.#direction, normal, -into);
      if (into >= 0 || !isAllowed(v)) continue;
      const toEnd = !wall ? Infinity : isCorner ? 0 : Math.max(...wall.map((end) => dot(minus(end, this.pos), unit(v))));
      const run = toEnd + this.radius / 4;
      const gain = size(v) - size(best.v);
      if (gain > PARALLEL || (gain >= -PARALLEL && run > best.run)) best = { v, run };
    }
    return best;
  }

  #setOut(start) {
    this.#leg = null;
    const { v, run } = this.#slide();
    if (size(v) < PACE_MIN) return;
    const heading = unit(v);
    const toEdges = heading.map((part, i) => (Math.abs(part) < PARALLEL ? Infinity : ((part > 0) * this.zone[i] - this.pos[i]) / part));
    const blocking = this.walls.filter((wall) => runTo(wall, this.pos, heading, this.radius - TOUCH) < run);
    const length = Math.min(run, ...toEdges, ...blocking.map((wall) => runTo(wall, this.pos, heading, this.radius)));
    const speed = this.speed * size(v);
    if (length > 0) this.#leg = { heading, length, speed, start, ends: start + Math.ceil((length / speed) * 1000 - 1e-9) };
  }

  /** Where it is at time `t`, which never goes back. */
  at(t) {
    while (this.#leg && this.#leg.ends <= t) {
      this.pos = step(this.pos, this.#leg.heading, this.#leg.length);
      this.#setOut(this.#leg.ends);
    }
    return this.#leg ? step(this.pos, this.#leg.heading, (this.#leg.speed * (t - this.#leg.start)) / 1000) : this.pos;
  }

  /** The server took this direction at time `t`. */
  push(direction, t) {
    const wanted = size(direction) ? unit(direction) : null;
    if (wanted && this.#direction && size(minus(wanted, this.#direction)) < PARALLEL) return;
    this.pos = this.at(t);
    this.#direction = wanted;
    this.#leg = null;
    if (wanted) this.#setOut(t);
  }
}

/** Where an actor of the state is at time `t`. */
function extrapolate({ pos, motion }, t) {
  if (!motion) return pos;
  const way = minus(motion.to, pos);
  return step(pos, unit(way), Math.min(size(way), (motion.speed * (t - motion.start)) / 1000));
}

const clearance = (walls, centre) => Math.min(...walls.map((wall) => contact(wall, centre).distance));

module.exports = { Predictor, clearance, extrapolate, wallsOfPolygon, wallsOfTiles };
