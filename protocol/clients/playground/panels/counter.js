// The window for dealing with someone: a dialogue, quests, shops, recipes, the stash or a trade.
import { act } from '../control/orders.js';
import { servicesOf } from '../model/actors.js';
import { actor, choose, chosen, def, distance, game, me } from '../model/game.js';
import { positionOf } from '../model/link.js';
import { actorName, nameOf } from '../model/looks.js';
import { offeredBy, readyFor } from '../model/quests.js';
import { h } from '../ui/dom.js';
import { button, heading, hint, windowFrame } from '../ui/parts.js';
import { container } from './bag.js';
import { recipeRow } from './crafting.js';
import { acceptCard, questDetails, turnInCard } from './quests.js';
import { shopList } from './shop.js';
import { tradeWindow } from './trade.js';

/** @typedef {import('../model/game.js').Data} Data */

/** How far beyond talking range the player may go before the window closes. */
const SLACK = 1;

/** The dialogue that was last left, so that it is left only once. @type {Data | undefined} */
let leaving;

export function closeCounter() {
  if (game.state.dialogue && leaving !== game.state.dialogue) act('dialogue.leave').then(() => (leaving = undefined));
  leaving = game.state.dialogue;
  choose({ counter: '', shop: '' });
}

/** @param {Data} dialogue */
const speech = ({ text, choices = [] }) => [
  h('p.speech', {}, text),
  choices.map((/** @type {Data} */ choice) => {
    const quest = choice.accept ?? choice.turn_in;
    return button([quest && h('b.gold', {}, choice.accept ? '!' : '?'), choice.text], () => act('dialogue.choose', { choice: choice.id }),
      { key: choice.id, class: 'choice', tip: quest && (() => questDetails(quest)) });
  }),
];

/** A speaker's dialogue decides when its shop opens. Without one, all is on show. @param {string} id */
function business(id) {
  const kind = actor(id)?.def;
  const isSilent = kind && !def('actors', kind).dialogue;
  const { shops, recipes, stash } = servicesOf(id);
  const shop = game.state.dialogue?.shop ?? chosen.shop;
  return [
    ...(isSilent ? [...readyFor(kind).map(turnInCard), ...offeredBy(kind).map(acceptCard)] : []),
    ...(shop ? [shop] : isSilent ? shops : []).map(shopList),
    recipes.length > 0 && [heading('Recipes'), recipes.map(recipeRow)],
    stash && [heading('Stash'), container('stash')],
  ].filter(Boolean);
}

export function counterPanel() {
  const { dialogue, trade } = game.state;
  if (trade) return tradeWindow(trade);
  const id = dialogue?.with ?? chosen.counter;
  const other = actor(id);
  if (!id && !dialogue && !chosen.shop) return false;
  if (id && (!other || distance(positionOf(other), positionOf(me())) > game.catalog.game.talk_range + SLACK)) return closeCounter();
  const offers = business(id);
  const body = dialogue || offers.length ? [dialogue && speech(dialogue), offers] : hint(def('actors', other?.def).description ?? 'Nothing more for now.');
  return windowFrame(other ? actorName(id) : nameOf('shops', chosen.shop), closeCounter, body, 'counter');
}
