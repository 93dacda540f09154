// The bag, the stash and what is worn. A click does the obvious thing, a right click offers the rest, and a drag moves.
import { act } from '../control/orders.js';
import { servicesOf } from '../model/actors.js';
import { actor, all, asUnit, choose, chosen, def, game, itemsIn, shownId } from '../model/game.js';
import { glyphOf } from '../model/glyphs.js';
import { colorOf, nameOf, rarityColor } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, glyph, heading, icon, wallet } from '../ui/parts.js';
import { itemTip, title } from '../ui/tips.js';
import { offerInTrade } from './trade.js';

/** @typedef {import('../model/game.js').Data} Data */

const COLUMNS = 5;
/** A large bag shows this many free cells after its last item. */
const SPARE_CELLS = 20;

let dragged = '';

/** What can be done with an item, the obvious thing first. @param {string} id @param {Data} item @returns {[string, () => unknown][]} */
function choicesFor(id, item) {
  const kind = def('items', item.def);
  const send = (/** @type {string} */ op, fields = {}) => () => act(op, { item: id, ...fields });
  if (item.place === 'equipped') return [['Take off', () => act('unequip', { slot: item.slot, ...asUnit(item.unit ?? game.self) })]];
  if (item.place === 'overflow') return [['Claim', send('item.claim')], ['Destroy', send('item.destroy', { count: item.count })]];
  if (item.place === 'stash') return [['Take', send('item.move', { to: 'bag' })]];
  const isInBag = item.place === 'bag';
  return /** @type {[string, () => unknown][]} */ ([
    isInBag && game.state.trade && ['Offer', () => offerInTrade(id)],
    isInBag && servicesOf(game.state.dialogue?.with ?? chosen.counter).stash && ['Store', send('item.move', { to: 'stash' })],
    kind.slot && ['Equip', send('equip', asUnit())],
    kind.on_use && ['Use', send('item.use', asUnit())],
    ['Select', () => choose({ item: id })],
    isInBag && item.count > 1 && ['Split', send('item.split', { count: Math.floor(item.count / 2) })],
    isInBag && game.catalog.game.loot?.dropping && ['Drop', send('item.drop')],
    isInBag && ['Destroy', send('item.destroy', { count: item.count })],
  ].filter(Boolean));
}

/** @param {string} id @param {Data} item @param {Record<string, any>} props */
function itemCell(id, item, props = {}) {
  const [[verb, run]] = choicesFor(id, item);
  return button([icon('items', item.def), item.count > 1 && h('em', {}, item.count)], run, {
    key: id, class: `cell${chosen.item === id ? ' on' : ''}`, draggable: 'true', 'aria-label': nameOf('items', item.def),
    tip: () => itemTip(id, item, `Click to ${verb.toLowerCase()}. Right-click for more.`),
    ondragstart: () => void (dragged = id),
    oncontextmenu: () => (choose({ item: chosen.item === id ? '' : id }), false),
    ...props,
    style: { '--color': colorOf('items', item.def), 'border-color': rarityColor(item), ...props.style },
  });
}

/** @param {(item: string) => unknown} receive */
const dropping = (receive) => ({
  ondragover: () => !dragged,
  ondragend: () => void (dragged = ''),
  ondrop: () => (receive(dragged), false),
});

/** @param {'bag' | 'stash'} place */
export function container(place) {
  const { slots = 0, grid } = game.catalog.game[place] ?? {};
  const held = itemsIn(place);
  const columns = grid?.[0] ?? COLUMNS;
  const last = Math.max(-1, ...held.map(([, item]) => item.cell));
  const cells = grid ? grid[0] * grid[1] : Math.min(slots, Math.max(SPARE_CELLS, Math.ceil((last + 1 + columns) / columns) * columns));
  const at = (/** @type {number} */ cell, [width, height] = [1, 1]) => ({
    ...dropping((item) => act('item.move', { item, to: place, cell })),
    style: { 'grid-area': `${Math.floor(cell / columns) + 1} / ${(cell % columns) + 1} / span ${height} / span ${width}` },
  });
  return h('div.grid', { class: place, style: { '--columns': columns } },
    Array.from({ length: cells }, (_, cell) => h('div.cell.empty', at(cell))),
    held.map(([id, item]) => itemCell(id, item, at(item.cell, grid && def('items', item.def).size))));
}

export function equipment() {
  const worn = actor(shownId())?.equipment ?? {};
  return h('div.cells.worn', {}, all('slots').map(([slot]) => {
    const id = worn[slot]?.item;
    const props = dropping((item) => act('equip', { item, slot, ...asUnit() }));
    if (game.state.items?.[id]) return itemCell(id, game.state.items[id], props);
    return h('div.cell.empty', { key: slot, tip: () => title(nameOf('slots', slot)), ...props }, glyph(glyphOf('slots', slot)));
  }));
}

export function bag() {
  const selected = game.state.items?.[chosen.item];
  const extra = (/** @type {string} */ place, /** @type {string} */ name) =>
    itemsIn(place).length > 0 && [heading(name), h('div.cells', {}, itemsIn(place).map(([id, item]) => itemCell(id, item)))];
  return [
    heading('Bag'),
    container('bag'),
    selected && [
      heading(nameOf('items', selected.def)),
      h('div.buttons', {}, choicesFor(chosen.item, selected).filter(([verb]) => verb !== 'Select').map(([verb, run]) => button(verb, run, { key: verb }))),
    ],
    extra('keys', 'Key items'),
    extra('overflow', 'Did not fit'),
    wallet(),
  ];
}
