// Answers to ops that change nothing, such as `describe`. Drawing code asks each time, and gets what is known so far.
import { asUnit, game } from './game.js';
import { doerId } from './actors.js';
import { request } from './link.js';

/** @typedef {import('./game.js').Data} Data */

const ANSWERS_MAX = 256;
const PENDING_MAX = 8;
const PAUSE_MS = 120;

/** @type {Map<string, {result?: Data, error?: string, revision: number, answered: number, at: number, isPending: boolean}>} */
const answers = new Map();
let pending = 0;

/** @param {string} op @param {Data} fields */
export function query(op, fields = {}) {
  const key = op + JSON.stringify(fields);
  const answer = answers.get(key) ?? { revision: -1, answered: -1, at: -Infinity, isPending: false };
  answers.delete(key);
  answers.set(key, answer);
  if (answers.size > ANSWERS_MAX) answers.delete(answers.keys().next().value ?? '');
  if (answer.revision === game.revision || answer.isPending) return answer;
  if (pending >= PENDING_MAX || performance.now() - answer.at < PAUSE_MS) {
    game.dirty = true;
    return answer;
  }
  Object.assign(answer, { revision: game.revision, at: performance.now(), isPending: true });
  pending++;
  request(op, fields)
    .then(
      (result) => Object.assign(answer, { result, error: undefined }),
      (error) => Object.assign(answer, { result: undefined, error: error.message }),
    )
    .finally(() => {
      pending--;
      Object.assign(answer, { isPending: false, answered: answer.revision });
      game.dirty = true;
    });
  return answer;
}

/** The latest result, which may be a moment old. @param {string} op @param {Data} [fields] */
export const ask = (op, fields) => query(op, fields).result;

export const forgetAnswers = () => answers.clear();

/** What the player's fighter may do, if the battle waits for the player. Never an old answer. */
export function battleOptions(id = doerId()) {
  if (!game.state.battle?.awaited) return undefined;
  const answer = query('battle.options', asUnit(id));
  return answer.answered === game.revision ? answer.result : undefined;
}
