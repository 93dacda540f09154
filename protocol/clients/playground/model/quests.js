// Which quests an actor offers or takes back, and where a quest's next step is.
import { all, def, entries, game } from './game.js';
import { ask } from './queries.js';

/** @typedef {import('./game.js').Data} Data */

/** Quests that can be accepted from this kind of actor or, with none, anywhere. @param {string | undefined} giver */
export function offeredBy(giver) {
  return all('quests')
    .filter(([id, quest]) => {
      const status = game.state.quests?.[id]?.status;
      if (quest.giver !== giver || (status && (status !== 'done' || quest.repeat === 'never'))) return false;
      return (!status && quest.requires === undefined) || ask('describe', { quest: id })?.unmet.length === 0;
    })
    .map(([id]) => id);
}

export const underWay = () => entries(game.state.quests).filter(([, quest]) => quest.status !== 'done');

/** @param {string} kind */
export const readyFor = (kind) =>
  underWay().filter(([id, quest]) => quest.status === 'ready' && def('quests', id).turn_in === kind).map(([id]) => id);

/** The objectives so far revealed, each with how many are `done`. @param {string} id @returns {Data[]} */
export function objectivesOf(id) {
  const quest = game.state.quests?.[id] ?? {};
  return entries(def('quests', id).objectives)
    .filter(([, objective]) => (objective.stage ?? 1) <= (quest.stage ?? 1))
    .map(([key, objective]) => ({ ...objective, key, count: objective.count ?? 1, done: quest.progress?.[key] ?? 0 }));
}

/** The sign over the head of this kind of actor. @param {string} kind */
export function questMark(kind) {
  const isWanted = underWay().some(([id]) => objectivesOf(id).some((step) => step.done < step.count && (step.talk ?? step.use) === kind));
  if (isWanted || readyFor(kind).length) return '?';
  return offeredBy(kind).length ? '!' : '';
}
