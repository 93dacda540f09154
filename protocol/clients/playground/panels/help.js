// How to play, which a newcomer is shown first.
import { all, choose, game } from '../model/game.js';
import { h } from '../ui/dom.js';
import { hint, mainButton } from '../ui/parts.js';

/** @param {string} keys @param {string} text */
const line = (keys, text) => h('div.keys', {}, h('span', {}, keys.split(' ').map((key) => h('kbd', {}, key))), text);

export const helpWindow = () => [
  all('quests').length > 0 && h('p', {}, 'Anyone with a ', h('b.gold', {}, '!'), ' has a quest for you.'),
  all('runs').length > 0 && h('p', {}, 'Open ', h('b.gold', {}, 'Runs'), ' to set out.'),
  line('Click', 'Walk, fight, talk, loot'),
  line('W A S D', 'Walk'),
  line('1 … 0', 'Use the hotbar'),
  line('Tab', 'Target the next enemy'),
  line('E', 'Take or use what is near'),
  line('C', 'Bag, gear and stats'),
  all('battles').length > 0 && [line('Space', 'End the turn'), game.state.battle && line('Z', 'Undo')],
  line('Enter', 'Chat'),
  hint('Hover over an item, a stat or an ability for its numbers. Frames shows all that passes between this page and the server.'),
  mainButton('Got it', () => choose({ window: '' })),
];
