// One character: what it is and holds, beside its account.
import { giveOrTake } from '../actions/gifts.js';
import { deleteCharacter, rename } from '../actions/players.js';
import { exportFile, rollBack } from '../actions/saves.js';
import { definition, nameOf } from '../model/live.js';
import { number } from '../ui/format.js';
import { badge, button, card, columns, dim, facts, h, heading, link, meter, table } from '../ui/parts.js';
import { accountCard, charactersCard, isConnected, loadAccount, recordCard, sanctionButtons, standingBadges } from './account.js';
import { presence } from './players.js';

/** @typedef {import('../model/api.js').Data} Data */

/** @param {Data | undefined} object @returns {[string, any][]} */
const entries = (object) => Object.entries(object ?? {});

/** @param {Data} actor @param {string} id */
function poolFact(actor, id) {
  const given = definition('pools', id).max;
  const most = actor.stats?.[given] ?? given;
  const amount = number(actor.pools[id], 0);
  if (typeof most !== 'number') return [nameOf('pools', id), amount];
  return most > 0 && [nameOf('pools', id), `${amount} of ${number(most, 0)}`, meter(actor.pools[id] / most)];
}

/** @param {Data} actor @param {Data} state @param {Data} who */
function characterCard(actor, state, who) {
  const effects = entries(actor.effects).map(([, effect]) => badge(nameOf('effects', effect.def) + (effect.stacks > 1 ? ` × ${effect.stacks}` : '')));
  return card('Character', [
    facts([
      ['Id', `#${who.character}`],
      ['Class', nameOf('actors', actor.def)],
      ['Level', [actor.level, actor.xp_to_next > 0 && dim(`, ${number(actor.xp)} of ${number(actor.xp_to_next)} xp`)], actor.xp_to_next > 0 && meter(actor.xp / actor.xp_to_next)],
      actor.pos && ['Place', [actor.zone && `${nameOf('zones', actor.zone)} `, dim(actor.pos.map((/** @type {number} */ each) => number(each, 1)).join(', '))]],
      ...Object.keys(actor.pools ?? {}).map((id) => poolFact(actor, id)),
      ...entries(state.wallet).map(([id, amount]) => [nameOf('currencies', id), number(amount)]),
      effects.length > 0 && ['Effects', effects],
    ]),
    h('footer.tools', {},
      button('Rename', () => rename(who)),
      button('Export', () => exportFile('character', who.character)),
      button('Roll back', () => rollBack(who)),
      button('Delete character', () => deleteCharacter(who), 'danger')),
  ]);
}

/** @param {Data} state @param {Data} who */
function itemsCard(state, who) {
  const rows = entries(state.items).sort((a, b) => a[1].place.localeCompare(b[1].place)).map(([id, item]) => [
    [link('items', id, nameOf('items', item.def)), item.rarity && badge(nameOf('rarities', item.rarity))],
    number(item.count),
    item.slot ? `worn: ${nameOf('slots', item.slot)}` : item.place,
    dim(`#${id}`),
  ]);
  return card('Items', table(['Item', '>Count', 'Place', '>Id'], rows, 'It holds none.'), button('Give', () => giveOrTake('give', who)), button('Take', () => giveOrTake('take', who)));
}

/** @param {Data} state */
function questsCard(state) {
  const rows = entries(state.quests).map(([id, quest]) => [nameOf('quests', id), quest.status, entries(quest.progress).map((pair) => pair.join(' ')).join(', ')]);
  return rows.length > 0 && card('Quests', table(['Quest', 'Status', 'Progress'], rows, ''));
}

/** @param {Data} actor @param {Data} state */
const statsCard = (actor, state) => card('Stats', [
  h('dl.stats', {}, entries(actor.stats).filter(([, value]) => value).map(([id, value]) => h('div', {}, h('dt', {}, nameOf('stats', id)), h('dd', {}, number(value))))),
  h('details', {}, h('summary', {}, 'Its whole state, with the stats that are 0'), h('pre', {}, JSON.stringify(state, null, 2))),
]);

/** @type {import('../main.js').Page} */
export const character = {
  section: 'players',
  load: (id) => loadAccount({ character: id }),
  isLive: isConnected,
  view(account, id) {
    const { state } = account;
    const who = account.characters.find((/** @type {Data} */ each) => each.character === id);
    const actor = state?.actors[id];
    if (!who || !actor) return h('p.problem', {}, `There is no character ${id}.`);
    return [
      heading([h('bdi', {}, who.name), presence(who.online), actor.dead && badge('dead'), standingBadges(account)], sanctionButtons(account, who)),
      columns([characterCard(actor, state, who), itemsCard(state, who), questsCard(state)], [accountCard(account, who), charactersCard(account), statsCard(actor, state)]),
      recordCard(account),
    ];
  },
};
