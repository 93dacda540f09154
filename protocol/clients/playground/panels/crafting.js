// Every recipe and shop that the game has, and where each is to be found.
import { act, whenNear } from '../control/orders.js';
import { actorsHere, all, choose, countOf, def, entries, game } from '../model/game.js';
import { request } from '../model/link.js';
import { amount, nameOf } from '../model/looks.js';
import { ask } from '../model/queries.js';
import { h } from '../ui/dom.js';
import { button, glyph, heading, icon, money, row } from '../ui/parts.js';
import { plainTip, unmet } from '../ui/tips.js';

/** @param {string | undefined} kind */
const inSight = (kind) => actorsHere().find(([, who]) => who.def === kind)?.[0];

/** @param {string} recipe */
function craft(recipe) {
  const station = inSight(def('recipes', recipe).station);
  if (station) whenNear(station, game.catalog.game.talk_range, () => request('craft', { recipe }));
  else act('craft', { recipe });
}

/** @param {string} id */
export function recipeRow(id) {
  const { takes, costs, gives, station } = def('recipes', id);
  const [product] = Object.keys(gives ?? takes ?? {});
  const needs = [
    entries(takes).map(([item, count]) => h('div', { class: countOf(item) < count ? 'bad' : 'good' }, `${nameOf('items', item)} ${countOf(item)}/${amount(count)}`)),
    entries(costs).map(([currency, count]) => money(currency, count)),
    station && h('div', {}, `At ${nameOf('actors', station)}`),
  ];
  return row(product ? icon('items', product) : glyph('flask'), nameOf('recipes', id), needs,
    button('Craft', () => craft(id), { 'aria-label': `Craft: ${nameOf('recipes', id)}` }),
    { key: id, tip: () => [plainTip('recipes', id), unmet(ask('describe', { recipe: id })?.unmet)] });
}

/** @param {[string, import('../model/game.js').Data]} entry */
function shopRow([shop, { keeper }]) {
  const near = inSight(keeper);
  const open = async () => choose({ shop, counter: near ?? '', window: '' });
  return row(glyph('coin', '#e8c04a'), nameOf('shops', shop), keeper && `Kept by ${nameOf('actors', keeper)}`,
    (near || !keeper) && button('Visit', () => (near ? whenNear(near, game.catalog.game.talk_range, open) : open())));
}

export const craftingWindow = () => [
  all('shops').length > 0 && [heading('Shops'), all('shops').map(shopRow)],
  all('recipes').length > 0 && [heading('Recipes'), all('recipes').map(([id]) => recipeRow(id))],
];
