// What the player is told: lines in the chat box, and notices that pass over the map.
import { game } from './game.js';

const LINES_MAX = 100;
const NOTICES_MAX = 3;
const NOTICE_MS = 3200;

/** @type {{key: number, kind: string, text: string, from?: string}[]} */
export const lines = [];
/** @type {{key: number, kind: string, text: string}[]} */
export const notices = [];
let keys = 0;

/** @param {string} text @param {string} kind @param {string} [from] */
export function note(text, kind = 'system', from) {
  if (lines.push({ key: keys++, kind, text, from }) > LINES_MAX) lines.shift();
  game.dirty = true;
}

/** @param {string} text @param {'error' | 'good' | 'title'} kind */
export function notify(text, kind) {
  if (notices.some((each) => each.text === text)) return;
  const title = notices.findIndex((each) => each.kind === 'title');
  if (kind === 'title' && title >= 0) notices.splice(title, 1);
  const notice = { key: keys++, kind, text };
  if (notices.push(notice) > NOTICES_MAX) notices.shift();
  game.dirty = true;
  setTimeout(() => {
    if (notices.includes(notice)) notices.splice(notices.indexOf(notice), 1);
    game.dirty = true;
  }, NOTICE_MS);
}
