// Keys go by their place on the keyboard, so that WASD is a cluster in any layout.
import { choose, chosen, game } from '../model/game.js';
import { hotbarButtons, HOTBAR_KEYS } from '../panels/hotbar.js';
import { closeCounter } from '../panels/counter.js';
import { toggleWindow, windowsOnOffer } from '../panels/windows.js';
import { toggleWire } from '../panels/wire.js';
import { act, dropErrand, enemiesNear, useNearest } from './orders.js';
import { pointerPlace } from './pointer.js';

/** @type {Record<string, number[]>} */
const STEPS = {
  KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0],
  ArrowUp: [0, -1], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowRight: [1, 0],
};

/** @type {Set<string>} */
const held = new Set();

function steer() {
  if (!game.self || game.state.battle) return;
  dropErrand();
  act('move', { direction: [0, 1].map((axis) => Math.sign([...held].reduce((sum, code) => sum + STEPS[code][axis], 0))) });
}

/** A portal or a dash ends the walk that a held key began. */
export function steerAgain() {
  if (held.size) steer();
}

function release() {
  if (!held.size) return;
  held.clear();
  steer();
}

function back() {
  if (chosen.aiming) choose({ aiming: '' });
  else if (chosen.window) choose({ window: '' });
  else if (game.state.dialogue || chosen.counter || chosen.shop) closeCounter();
  else if (chosen.target) {
    choose({ target: '' });
    dropErrand();
    if (!game.state.battle) act('cast.stop');
  }
}

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function commandFor({ code, shiftKey, target }) {
  const isOnControl = target instanceof HTMLButtonElement;
  const slot = HOTBAR_KEYS.indexOf(code);
  const window = windowsOnOffer().find(({ keys }) => keys.some((key) => code === `Key${key}`));
  const { battle } = game.state;
  if (slot >= 0) return () => hotbarButtons(shiftKey)[slot]?.use(pointerPlace());
  if (window) return () => toggleWindow(window.id);
  if (code === 'Escape') return back;
  if (code === 'Backquote') return toggleWire;
  if (code === 'KeyE') return useNearest;
  if (code === 'KeyZ' && battle?.can_undo) return () => act('battle.undo');
  if (isOnControl) return undefined;
  if (code === 'Enter') return () => document.getElementById('say')?.focus();
  if (code === 'Space' && battle?.awaited) return () => act(battle.stack.length ? 'battle.pass' : 'battle.end_turn');
  const enemies = code === 'Tab' && !shiftKey ? enemiesNear() : [];
  return enemies.length ? () => choose({ target: enemies[(enemies.indexOf(chosen.target) + 1) % enemies.length] }) : undefined;
}

export function watchKeyboard() {
  addEventListener('keydown', (event) => {
    const { target } = event;
    if (target instanceof HTMLElement && target.matches('input, textarea, select')) {
      if (event.code === 'Escape') target.blur();
      return;
    }
    if (!game.self || event.ctrlKey || event.metaKey || event.altKey) return;
    const command = event.code in STEPS ? () => (held.add(event.code), steer()) : commandFor(event);
    if (!command) return;
    event.preventDefault();
    if (!event.repeat) command();
  });
  addEventListener('keyup', (event) => held.delete(event.code) && steer());
  addEventListener('blur', release);
  // A button that was clicked gives up the focus, or Space and Enter would press it again.
  addEventListener('click', (event) => {
    if (event.detail && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  });
}
