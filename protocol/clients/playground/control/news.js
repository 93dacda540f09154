// Tells the player of events, and of the changes to the state that deserve a word. What is unknown is ignored.
import { doerId, isEnemy, isMine } from '../model/actors.js';
import { actor, choose, chosen, def, entries, game, me } from '../model/game.js';
import { note, notify } from '../model/journal.js';
import { actorName, colorOf, nameOf, poolColor, words } from '../model/looks.js';
import { flinch, lunge, speak, stepAlong } from '../stage/figures.js';
import { beam, burst, float } from '../stage/sparks.js';
import { steerAgain } from './keyboard.js';
import { dropErrand } from './orders.js';

/** @typedef {import('../model/game.js').Data} Data */

const GOLD = '#ffd76a';

/** @param {string} text @param {'good' | 'title' | 'error'} kind */
function announce(text, kind = 'good') {
  notify(text, kind);
  note(text, 'good');
}

/** @type {Record<string, (event: Data) => void>} */
const EVENTS = {
  damage({ source, target, amount, type, crit, absorbed, ability, effect }) {
    const color = colorOf('damage_types', type);
    const text = amount || !absorbed ? String(amount < 1 ? amount : Math.round(amount)) + (crit ? '!' : '') : 'Absorbed';
    float(target, text, isMine(target) ? '#ff7b72' : color, crit ? 28 : 19);
    flinch(target);
    burst(target, color, 0.7);
    if (ability && !effect) {
      lunge(source, target);
      beam(source, target, colorOf('abilities', ability));
    }
    if (target === game.self && !actor(chosen.target) && isEnemy(source)) choose({ target: source });
  },
  miss: ({ target }) => float(target, 'Miss', '#c9d1d9', 14),
  heal({ target, amount, pool }) {
    if (amount >= 1 && def('pools', pool).vital) float(target, `+${Math.round(amount)}`, '#7ee787', 17);
    else if (amount >= 10) float(target, `+${Math.round(amount)}`, poolColor(pool), 13);
  },
  cue: ({ pos, target, source, ability, name }) => burst(pos ?? target ?? source, ability ? colorOf('abilities', ability) : colorOf('cues', name), 1.5),
  death({ actor: id, source }) {
    burst(id, '#ffffff', 1.2);
    if (isMine(source) && !isMine(id)) note(`You defeated ${actorName(id)}.`);
  },
  level_up({ actor: id, level }) {
    burst(id, GOLD, 2.5);
    if (isMine(id)) announce(id === game.self ? `Level ${level}` : `${actorName(id)} reached level ${level}`, id === game.self ? 'title' : 'good');
  },
  chat({ channel, source, name, text }) {
    note(text, channel, name ?? 'Someone');
    if (channel === 'near') speak(source, text);
  },
  notice({ kind, text, left = 0 }) {
    const sender = { broadcast: 'Server', message: 'Game master', drain: `Closing in ${Math.round(left / 1000)} s` }[String(kind)] ?? words(kind);
    announce(text ? `${sender}: ${text}` : sender);
  },
  cast_failed: ({ message }) => notify(message, 'error'),
  portal_refused: ({ message }) => notify(message, 'error'),
  interrupted: ({ actor: id, by }) => by !== 'stop' && float(id, 'Interrupted', '#c9d1d9', 13),
  quest_done: ({ quest }) => announce(`Quest complete: ${nameOf('quests', quest)}`),
  overflow: ({ def: item }) => notify(`${nameOf('items', item)} did not fit in the bag, and waits below it`, 'error'),
  trade_closed: ({ reason }) => note(`Trade: ${words(reason).toLowerCase()}.`),
  duplicate: ({ def: item, amount }) => note(`Another ${nameOf('items', item)} was worth ${amount}.`),
  unlocked: ({ unlock }) => announce(`Unlocked: ${nameOf('unlocks', unlock)}`),
  achieved: ({ achievement }) => announce(`Achievement: ${nameOf('achievements', achievement)}`),
  run_ended: ({ run, outcome }) => announce(`${nameOf('runs', run)}: ${outcome}`),
  walked: ({ actor: id, path }) => stepAlong(id, path),
  countered: ({ target, ability }) => float(target, `${nameOf('abilities', ability)} countered`, GOLD, 15),
  timed_out: ({ actor: id }) => note(`${actorName(id)} ran out of time.`),
  battle_ended({ outcome }) {
    announce({ won: 'Victory', lost: 'Defeat' }[String(outcome)] ?? words(outcome), 'title');
    if (game.state.run) choose({ window: 'runs' });
  },
};

/** @param {Data} event */
export function hear(event) {
  if (Object.hasOwn(EVENTS, event.ev)) EVENTS[event.ev](event);
}

/** What is compared from one frame to the next. @returns {Data} */
function takeStock() {
  /** @type {Data} */
  const items = {};
  for (const [, item] of entries(game.state.items)) items[item.def] = (items[item.def] ?? 0) + item.count;
  return { items, currencies: { ...game.state.wallet } };
}

/** @type {Data} */
let stock = {};

/** @param {boolean} isQuiet */
function noticeGains(isQuiet) {
  const before = stock;
  stock = takeStock();
  for (const kind of isQuiet ? [] : ['items', 'currencies']) {
    for (const [id, count] of entries(stock[kind])) {
      const gain = count - (before[kind]?.[id] ?? 0);
      if (gain <= 0) continue;
      note(`Received ${gain} × ${nameOf(kind, id)}.`, 'loot');
      if (!game.state.battle) float(game.self, `+${gain} ${nameOf(kind, id)}`, GOLD, 13);
    }
  }
}

function noticeZone() {
  const { battle } = game.state;
  dropErrand();
  choose({ target: '', aiming: '', counter: '', shop: '', ...(battle && { window: '' }) });
  notify(battle ? nameOf('battles', battle.def) : nameOf('zones', me().zone), 'title');
  steerAgain();
}

/** @param {{path: string[], value: any, previous: any}[]} changes @param {boolean} isArrival They are the whole state. */
export function notice(changes, isArrival) {
  if (!game.self) return;
  if (changes.some(({ path }) => path[0] === 'items' || path[0] === 'wallet') || isArrival) noticeGains(isArrival);
  if (isArrival) return noticeZone();
  for (const { path: [root, id, field], value, previous } of changes) {
    const taker = root === 'quests' && (value?.status ?? value) === 'ready' && def('quests', id).turn_in;
    if (taker) announce(`${nameOf('quests', id)}: return to ${nameOf('actors', taker)}`);
    if (root === 'actors' && id === game.self && field === 'zone') noticeZone();
    if (root === 'actors' && id === game.self && field === 'motion' && previous?.forced && !value) steerAgain();
    if (root === 'battle' && (!id || id === 'turn')) choose({ aiming: '', unit: game.state.battle ? doerId() : chosen.unit });
  }
}
