// Numbers and times as they are shown.

/** @param {number} value */
export const number = (value, decimals = 2) => value.toLocaleString('en', { maximumFractionDigits: decimals });

/** With fewer decimals as it grows. @param {number} value */
export const rough = (value) => number(value, value < 1 ? 2 : value < 100 ? 1 : 0);

/** @param {number} value */
export const signed = (value) => (value > 0 ? '+' : value < 0 ? '−' : '') + number(Math.abs(value));

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, count)) / 3));
  return `${rough(count / 1000 ** power)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** @type {[string, number][]} */
const UNITS = [['day', 86400], ['hour', 3600], ['minute', 60]];

/** In the largest unit of which it has two. @param {number} ms */
export function duration(ms) {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const [unit, size] = UNITS.find(([, each]) => seconds >= 2 * each || seconds === each) ?? ['second', 1];
  return plural(Math.round(seconds / size), unit);
}

/** In UTC, as the log and the backups' names are. @param {number} ms */
export const moment = (ms) => `${new Date(ms).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
