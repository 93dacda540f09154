// What passes over the middle of the map.
import { game, me } from '../model/game.js';
import { notices } from '../model/journal.js';
import { h } from '../ui/dom.js';
import { requests } from './party.js';

export function noticesPanel() {
  const { respawn } = game.catalog.game;
  return [
    requests(),
    me().dead && !game.state.battle && h('div.card.request', {}, h('b.bad', {}, 'You have died.'), respawn && `You come back after ${respawn} seconds.`),
    notices.map(({ key, kind, text }) => h('div.notice', { key, class: kind }, text)),
  ];
}
