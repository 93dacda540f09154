// A battle's turn order, its stack, and the buttons for a turn.
import { act } from '../control/orders.js';
import { healthOf, isEnemy } from '../model/actors.js';
import { actor, choose, def, game } from '../model/game.js';
import { now } from '../model/link.js';
import { actorName, colorOf, nameOf } from '../model/looks.js';
import { h } from '../ui/dom.js';
import { bar, button, glyph, heading, icon, mainButton, row } from '../ui/parts.js';
import { plainTip } from '../ui/tips.js';

/** @typedef {import('../model/game.js').Data} Data */

const TURNS_SHOWN = 8;

/** @param {number} count @param {string} thing */
const counted = (count, thing) => `${count} ${thing}${count === 1 ? '' : 's'}`;

/** @param {string} id @param {number} index */
function turnRow(id, index) {
  const who = actor(id) ?? {};
  return h('div.turn', { class: index === 0 && id === game.state.battle.actor && 'now', onclick: () => choose({ target: id }) },
    glyph(isEnemy(id) ? 'paw' : 'person', colorOf('actors', who.def)),
    h('div.grow', {}, actorName(id), bar(healthOf(who) ?? 1, isEnemy(id) ? '#ef5b50' : '#5fd07a')));
}

/** @param {Data} cast */
const stackRow = ({ ability, source, target }) =>
  row(icon('abilities', ability), nameOf('abilities', ability), [actorName(source), target && ` → ${actorName(target)}`], '', { tip: () => plainTip('abilities', ability) });

/** @param {Data} battle */
function controls({ def: kind, actor: id, awaited, actions, moves, ends, stack, auto, can_undo: canUndo }) {
  const rules = def('battles', kind);
  const left = [counted(actions, 'action'), rules.grid && counted(moves, 'step'), ends && `${Math.max(0, Math.ceil((ends - now()) / 1000))} s`];
  return h('div.card.controls', {},
    h('div', {}, h('b', { class: awaited && 'gold' }, awaited && stack.length ? 'Respond, or pass' : `${actorName(id)}’s turn`), h('small', {}, left.filter(Boolean).join(' · '))),
    h('div.buttons', {},
      mainButton(stack.length ? 'Pass' : 'End turn', () => act(stack.length ? 'battle.pass' : 'battle.end_turn'), { disabled: !awaited, title: 'Space' }),
      rules.undo && button('Undo', () => act('battle.undo'), { disabled: !canUndo, title: 'Z' }),
      button('Auto', () => act('battle.auto', { on: !auto }), { 'aria-pressed': String(Boolean(auto)) }),
      rules.flee !== undefined && button('Flee', () => act('battle.flee'), { disabled: !awaited }),
      button('Concede', () => act('battle.concede'))));
}

export function battlePanel() {
  const { battle } = game.state;
  return battle && [
    h('div.card.order', {},
      battle.stack.length > 0 && [heading('Stack, top first'), [...battle.stack].reverse().map(stackRow)],
      heading(`Turn ${battle.turn}`),
      [battle.actor, ...battle.next].filter(Boolean).slice(0, TURNS_SHOWN).map(turnRow)),
    controls(battle),
  ];
}
