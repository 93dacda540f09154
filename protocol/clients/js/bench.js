// What one patch costs at two sizes of state. Rounds alternate between the sizes, and the best of each counts.
import { StateCopy } from './src/index.js';

const SIZES = [200, 2000];
const ROUNDS = 15;
const PATCHES_PER_ROUND = 2000;
const ACTORS_PER_PATCH = 10;
const RATIO_MAX = 1.5;

const actor = id => ({
  name: `actor ${id}`, def: 'wolf', level: 1, pos: [0, 0], pools: { hp: 100, mana: 50 }, effects: {}, tags: {},
  stats: Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`stat_${i}`, i])),
});

/** Returns a function that runs one round and gives the microseconds for each patch. Each actor has a watcher. */
function prepare(size) {
  const copy = new StateCopy();
  const ids = Array.from({ length: size }, (_, i) => String(i + 1));
  copy.apply([{ actors: Object.fromEntries(ids.map(id => [id, actor(id)])) }], true);
  let told = 0;
  for (const id of ids) copy.watch(['actors', id, 'pools', 'hp'], () => told++);
  copy.watch('actors.*.pos', () => told++);

  let count = 0;
  const touch = () => [ids[++count * 37 % size], { pos: [count, 1], pools: { hp: -count } }];
  const patch = () => JSON.parse(JSON.stringify({ actors: Object.fromEntries(Array.from({ length: ACTORS_PER_PATCH }, touch)) }));
  return () => {
    const patches = Array.from({ length: PATCHES_PER_ROUND }, patch);
    told = 0;
    const start = performance.now();
    for (const each of patches) copy.apply([each]);
    const elapsed = performance.now() - start;
    if (told !== PATCHES_PER_ROUND * ACTORS_PER_PATCH * 2) throw new Error(`the watchers were told of ${told} changes`);
    return elapsed * 1000 / PATCHES_PER_ROUND;
  };
}

const rounds = SIZES.map(prepare);
const best = SIZES.map(() => Infinity);
for (let i = 0; i < ROUNDS; i++) rounds.forEach((round, place) => { best[place] = Math.min(best[place], round()); });

SIZES.forEach((size, place) =>
  console.log(`${String(size).padStart(5)} actors: ${best[place].toFixed(1)} µs for a patch to ${ACTORS_PER_PATCH} of them`));
const ratio = best[1] / best[0];
console.log(`at ten times the state, a patch costs ${ratio.toFixed(2)} times as much (target: at most ${RATIO_MAX})`);
process.exitCode = ratio <= RATIO_MAX ? 0 : 1;
