/**
 * Where an actor is at game time `t`. It stops at the last point that the server has sent.
 * @param {{pos: number[], motion?: {to: number[], speed: number, start: number, then?: number[][]}}} actor
 * @param {number} t
 * @returns {number[]}
 */
export function positionAt({ pos, motion }, t) {
  if (!motion) return [...pos];
  let left = motion.speed * Math.max(0, t - motion.start) / 1000;
  let [x, y] = pos;
  for (const [toX, toY] of [motion.to, ...motion.then ?? []]) {
    const length = Math.hypot(toX - x, toY - y);
    if (left < length) return [x + (toX - x) * left / length, y + (toY - y) * left / length, ...pos.slice(2)];
    left -= length;
    [x, y] = [toX, toY];
  }
  return [x, y, ...pos.slice(2)];
}

/**
 * Where a projectile is at game time `t`.
 * @param {{pos: number[], start: number, ends?: number, speed: number, heading: number, curve?: number}} projectile
 * @param {number} t
 * @returns {number[]}
 */
export function projectileAt({ pos: [x, y], start, ends = Infinity, speed, heading, curve }, t) {
  const seconds = Math.max(0, Math.min(t, ends) - start) / 1000;
  if (!curve) return [x + speed * seconds * Math.cos(heading), y + speed * seconds * Math.sin(heading)];
  const turned = heading + curve * seconds;
  return [x + speed / curve * (Math.sin(turned) - Math.sin(heading)),
    y + speed / curve * (Math.cos(heading) - Math.cos(turned))];
}
