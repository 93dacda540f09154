// How the server stands now, and how it has stood since the page was opened.
import { call, get } from './api.js';
import { parse, quantile, rate, total } from './metrics.js';

/** @typedef {import('./api.js').Data} Data */
/** @typedef {import('./metrics.js').Reading} Reading */
/** @typedef {Record<string, number>} Point A `time`, and a value for each line that has one then. */

export const POLL_MS = 2000;
export const HISTORY_MS = 15 * 60_000;
/** Rates and quantiles are over this many readings, so that they do not jump about. */
const READINGS_KEPT = 6;

export const live = {
  /** @type {Data} */
  status: {},
  /** @type {Data} */
  catalog: {},
  /** Of one run of the server, oldest first. @type {Reading[]} */
  readings: [],
  /** @type {Point[]} */
  history: [],
  isLost: false,
};

/** @param {Reading} before @param {Reading} now @returns {Point} */
function pointOf(before, now) {
  const requests = rate(before, now, 'questd_requests_total');
  return {
    time: now.time,
    players: total(now, 'questd_players'),
    connections: total(now, 'questd_connections'),
    requests,
    refused: requests - rate(before, now, 'questd_requests_total', { outcome: 'ok' }),
    lag99: quantile(before, now, 'questd_loop_lag_seconds', 0.99),
    lag50: quantile(before, now, 'questd_loop_lag_seconds', 0.5),
    commit99: quantile(before, now, 'questd_commit_seconds', 0.99),
    gate99: quantile(before, now, 'questd_gate_wait_seconds', 0.99),
    cpu: rate(before, now, 'process_cpu_seconds_total'),
    memory: total(now, 'process_resident_memory_bytes'),
  };
}

/** @param {Point} point */
function remember(point) {
  live.history = [...live.history.filter(({ time }) => time > point.time - HISTORY_MS), point];
}

export async function readMetrics() {
  try {
    const now = parse(await get('metrics'));
    const isSameRun = (/** @type {Reading} */ each) => total(each, 'process_start_time_seconds') === total(now, 'process_start_time_seconds');
    live.readings = [...live.readings.filter(isSameRun), now].slice(-READINGS_KEPT);
    remember(pointOf(live.readings[0], now));
  } catch (error) {
    remember({ time: Date.now() }); // a gap in each line
    throw error;
  }
}

export async function readStatus() {
  live.status = await call('status');
  if (live.status.catalog !== live.catalog.hash) live.catalog = JSON.parse(await get('catalog'));
}

/** What the catalogue has of it, if anything. @param {string} kind @param {string} id @returns {Data} */
export const definition = (kind, id) => (Object.hasOwn(live.catalog[kind] ?? {}, id) ? live.catalog[kind][id] : {});

/** @param {string} kind @param {string} id @returns {string} */
export const nameOf = (kind, id) => definition(kind, id).name ?? id;
