// What a patch costs at two sizes of state. Rounds alternate between the cases, and the best of each counts.
import { StateCopy } from './src/index.js';

/** How many actors there are, and how many the patches range over. The last also shows the processor's cache. */
const CASES = [[200, 200], [2000, 200], [2000, 2000]];
const ROUNDS = 200;
/** Short, so that on a busy machine some rounds are not interrupted. */
const PATCHES_PER_ROUND = 100;
const ACTORS_PER_PATCH = 10;
const RATIO_MAX = 1.25;

const actor = id => ({
  name: `actor ${id}`, def: 'wolf', level: 1, pos: [0, 0], pools: { hp: 100, mana: 50 }, effects: {}, tags: {},
  stats: Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`stat_${i}`, i])),
});

/** Returns a function that runs one round and gives the microseconds for each patch. Each actor has a watcher. */
function prepare([size, range]) {
  const copy = new StateCopy();
  const ids = Array.from({ length: size }, (_, i) => String(i + 1));
  copy.apply([{ actors: Object.fromEntries(ids.map(id => [id, actor(id)])) }], true);
  let told = 0;
  for (const id of ids) copy.watch(['actors', id, 'pools', 'hp'], () => told++);
  copy.watch('actors.*.pos', () => told++);

  let count = 0;
  const touch = () => [ids[++count * 37 % range], { pos: [count, 1], pools: { hp: -count } }];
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

const rounds = CASES.map(prepare);
const best = CASES.map(() => Infinity);
for (let i = 0; i < ROUNDS; i++) rounds.forEach((round, place) => { best[place] = Math.min(best[place], round()); });

console.log(`Each patch changes ${ACTORS_PER_PATCH} actors.`);
CASES.forEach(([size, range], place) => console.log(`${String(size).padStart(5)} actors, patches to ${String(range).padStart(4)} of them: ` +
  `${best[place].toFixed(1)} µs, ratio ${(best[place] / best[0]).toFixed(2)}`));
const met = best[1] / best[0] <= RATIO_MAX;
console.log(`The same patches at ten times the state: ${met ? 'within' : 'OVER'} the target ratio of ${RATIO_MAX}.`);
process.exitCode = met ? 0 : 1;
