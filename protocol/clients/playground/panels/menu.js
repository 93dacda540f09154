// The bar along the top.
import { leave } from '../control/session.js';
import { chosen, game, me } from '../model/game.js';
import { client } from '../model/link.js';
import { nameOf } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { button, glyph } from '../ui/parts.js';
import { toggleWindow, windowsOnOffer } from './windows.js';
import { isWireOpen, toggleWire } from './wire.js';

export const menuPanel = () => [
  h('span.light', { class: client.status, title: client.status }),
  h('b', {}, game.catalog.game.name ?? 'questd'),
  h('span.grow.dim', {}, me().zone && nameOf('zones', me().zone) !== game.catalog.game.name && nameOf('zones', me().zone)),
  h('nav', {},
    game.self && windowsOnOffer().map(({ id, name, picture, keys, wantsAttention }) =>
      button([glyph(picture), h('span', {}, name), h('kbd', {}, keys[0])], () => toggleWindow(id),
        { key: id, 'aria-label': name, 'aria-pressed': String(chosen.window === id), class: wantsAttention?.() && 'attention' })),
    button([glyph('code'), h('span', {}, 'Frames')], toggleWire, { 'aria-label': 'Frames', 'aria-pressed': String(isWireOpen()) }),
    game.self && button('Leave', leave)),
];
