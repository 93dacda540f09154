// The quest log, and the list of objectives that stays beside the map.
import { act } from '../control/orders.js';
import { def, entries, game } from '../model/game.js';
import { nameOf, words } from '../model/looks.js';
import { ask } from '../model/queries.js';
import { objectivesOf, offeredBy, underWay } from '../model/quests.js';
import { h } from '../ui/dom.js';
import { button, heading, hint, mainButton, pair } from '../ui/parts.js';
import { deeds } from '../ui/tips.js';

const TRACKED_MAX = 4;

/** @param {import('../model/game.js').Data} step */
function wording(step) {
  if (step.description) return step.description;
  if (step.collect) return `Collect ${nameOf('items', step.collect)}`;
  const [verb, whom] = [['Defeat', step.kill], ['Talk to', step.talk], ['Use', step.use]].find(([, kind]) => kind) ?? [];
  return verb ? `${verb} ${nameOf('actors', whom)}` : words(step.reach ?? step.key);
}

/** @param {string} id */
function progress(id) {
  const { turn_in: taker } = def('quests', id);
  return [
    objectivesOf(id).map((step) => pair(wording(step), `${step.done}/${step.count}`, { class: step.done >= step.count && 'good' })),
    game.state.quests?.[id]?.status === 'ready' && taker && h('div.gold', {}, `Return to ${nameOf('actors', taker)}`),
  ];
}

/** @param {string} id */
export const questDetails = (id) => [
  h('h4', {}, nameOf('quests', id)),
  h('p', {}, def('quests', id).description),
  progress(id),
  h('div.rewards', {}, deeds(ask('describe', { quest: id })?.rewards)),
];

/** @param {string} id */
export const acceptCard = (id) => h('div.entry', { key: id }, questDetails(id), mainButton('Accept', () => act('quest.accept', { quest: id })));

/** @param {string} id */
export const turnInCard = (id) => h('div.entry', { key: id }, questDetails(id), mainButton('Hand in', () => act('quest.turn_in', { quest: id })));

export function questsWindow() {
  const done = entries(game.state.quests).filter(([, quest]) => quest.status === 'done');
  const offered = offeredBy(undefined);
  return [
    underWay().map(([id, quest]) =>
      quest.status === 'ready' && !def('quests', id).turn_in
        ? turnInCard(id)
        : h('div.entry', { key: id }, questDetails(id), button('Abandon', () => act('quest.abandon', { quest: id })))),
    !underWay().length && hint('No quest is under way. Look for a ! on the map.'),
    offered.length > 0 && [heading('On offer'), offered.map(acceptCard)],
    done.length > 0 && [heading('Done'), done.map(([id]) => h('div.good', {}, nameOf('quests', id)))],
  ];
}

export const trackerPanel = () =>
  !game.state.battle && underWay().slice(0, TRACKED_MAX).map(([id]) => h('div.card', { key: id }, h('h4', {}, nameOf('quests', id)), progress(id)));
