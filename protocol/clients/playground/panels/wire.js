// The side panel: frames as they pass, and a box for sending a request by hand.
import { game } from '../model/game.js';
import { client, forBrowser, request } from '../model/link.js';
import { h } from '../ui/dom.js';
import { button, form } from '../ui/parts.js';

/** @typedef {import('../model/game.js').Data} Data */
/** @typedef {{key: number, way: string, frame: Data, text: string, summary: string}} Entry */

const ENTRIES_MAX = 100;
const PREVIEW_LETTERS = 220;
const WIDE_PIXELS = 1200;
const SECRETS = ['device', 'session', 'password', 'token'];
/** What the page asks by itself, to fill tooltips and marks. */
const LOOK_UPS = ['describe', 'preview', 'explain', 'ping', 'battle.options', 'skill.options', 'respec.price', 'shop.list'];

/** @type {Entry[]} */
const passed = [];
const view = { isOpen: (forBrowser.getItem('questd.wire') ?? String(innerWidth >= WIDE_PIXELS)) === 'true', isPaused: false, showsLookUps: false, opened: -1, answer: '', isRefused: false };
/** The op of each request that has no reply yet. @type {Map<unknown, {op: string, isLookUp: boolean}>} */
const awaited = new Map();
let keys = 0;
let isByHand = false;

/** @param {Partial<typeof view>} change */
function set(change) {
  Object.assign(view, change);
  game.dirty = true;
}

export const isWireOpen = () => view.isOpen;

export function toggleWire() {
  set({ isOpen: !view.isOpen });
  forBrowser.setItem('questd.wire', String(view.isOpen));
}

/** A screenshot of this panel should not give the account away. @param {unknown} value @param {number} [indent] */
const show = (value, indent) => JSON.stringify(value, (key, each) => (SECRETS.includes(key) && typeof each === 'string' ? '•••' : each), indent);

client.on('status', ({ status }) => status !== 'online' && awaited.clear());
client.on('frame', ({ direction: way, text }) => {
  let frame;
  try {
    frame = Object(JSON.parse(text));
  } catch {
    return;
  }
  if (way === 'out') frame = { id: frame.id, op: frame.op, ...frame };
  if (way === 'out') awaited.set(frame.id, { op: frame.op, isLookUp: LOOK_UPS.includes(frame.op) && !isByHand });
  const { op = '', isLookUp = false } = awaited.get(frame.id) ?? {};
  if (way === 'in') awaited.delete(frame.id);
  if (view.isPaused || (isLookUp && !view.showsLookUps && !frame.state && !frame.events)) return;
  const events = Array.isArray(frame.events) ? new Set(frame.events.map((/** @type {Data} */ event) => event?.ev)) : [];
  const summary = [way === 'out' ? op : op && `${op} ${frame.ok ? 'ok' : frame.error?.code}`, ...events].filter(Boolean).join(' · ') || 'state';
  if (passed.unshift({ key: keys++, way, frame, text: show(frame), summary }) > ENTRIES_MAX) passed.pop();
  game.dirty ||= view.isOpen;
});

/** @param {Record<string, string>} values */
async function send({ text }) {
  try {
    const { op, ...fields } = Object(JSON.parse(text));
    if (typeof op !== 'string') throw new Error('A request needs an "op", such as {"op": "ping"}');
    delete fields.id;
    isByHand = true;
    const reply = request(op, fields);
    isByHand = false;
    set({ answer: show(await reply), isRefused: false });
  } catch (error) {
    const { code, message } = /** @type {Data} */ (error);
    set({ answer: code ? `${code}: ${message}` : message, isRefused: true });
  }
}

/** @param {Entry} entry */
const line = ({ key, way, frame, text, summary }) =>
  h('div.frame', { key, class: frame.error ? 'refused' : way, onclick: () => getSelection()?.isCollapsed && set({ opened: view.opened === key ? -1 : key }) },
    h('div.pair', {}, h('b', {}, way === 'out' ? '↑ ' : '↓ ', summary), h('small', {}, `${text.length} B`)),
    view.opened === key ? h('pre', {}, show(frame, 2)) : h('code', {}, text.slice(0, PREVIEW_LETTERS)));

export const wirePanel = () =>
  view.isOpen && [
    h('header', {},
      h('h2.grow', {}, 'Frames'),
      button('Look-ups', () => set({ showsLookUps: !view.showsLookUps }), { 'aria-pressed': String(view.showsLookUps), title: 'Also show the queries behind tooltips' }),
      button('Pause', () => set({ isPaused: !view.isPaused }), { 'aria-pressed': String(view.isPaused) }),
      button('Clear', () => (passed.splice(0), set({})))),
    h('div.frames', {}, passed.map(line)),
    view.answer && h('output', { class: view.isRefused && 'bad' }, view.answer),
    form(send, {}, h('input.grow', { name: 'text', value: '{"op": "play_time"}', spellcheck: 'false', 'aria-label': 'A request' }), h('button.main', { type: 'submit' }, 'Send')),
  ];
