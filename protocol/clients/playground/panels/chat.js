// The chat box, which also keeps the game's own messages.
import { act } from '../control/orders.js';
import { chosen, game } from '../model/game.js';
import { lines } from '../model/journal.js';
import { h } from '../ui/dom.js';
import { form } from '../ui/parts.js';

const CHANNELS = { near: 'Near', zone: 'Zone', party: 'Party', whisper: 'To target' };

/** @param {Record<string, string>} values @param {HTMLFormElement} element */
async function say({ channel, text }, element) {
  const input = /** @type {HTMLInputElement} */ (element.elements.namedItem('text'));
  input.value = '';
  input.blur();
  if (!text.trim()) return;
  const said = await act('chat', { text, channel, ...(channel === 'whisper' && chosen.target && { actor: chosen.target }) });
  if (!said) input.value ||= text;
}

export const chatPanel = () => [
  // The newest comes first in a reversed column, which keeps it scrolled to the bottom.
  h('div.lines', { role: 'log' }, [...lines].reverse().map(({ key, kind, from, text }) => h('div', { key, 'data-kind': kind }, from && h('b', {}, h('bdi', {}, from), ': '), text))),
  form(say, {},
    h('select', { name: 'channel', 'aria-label': 'Channel' }, Object.entries(CHANNELS).map(([value, name]) => h('option', { value }, name))),
    h('input.grow', { id: 'say', name: 'text', placeholder: 'Press Enter to chat', maxlength: game.catalog.game.chat?.length, 'aria-label': 'Message' })),
];
