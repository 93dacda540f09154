// The server at a glance, and who may come in.
import * as server from '../actions/server.js';
import { live } from '../model/live.js';
import { samplesOf, total } from '../model/metrics.js';
import { chart } from '../ui/chart.js';
import { bytes, duration, moment, number, rough } from '../ui/format.js';
import { badge, button, card, columns, dim, facts, h, heading, table } from '../ui/parts.js';

/** @typedef {import('../model/metrics.js').Reading} Reading */

const OPS_SHOWN = 12;
const ms = (/** @type {number} */ seconds) => `${rough(seconds * 1000)} ms`;

/** @type {import('../ui/chart.js').Chart[]} */
const CHARTS = [
  { title: 'Players', lines: { players: 'in the world', connections: 'connected' }, format: rough, least: 4 },
  { title: 'Requests a second', lines: { requests: 'in all', refused: 'refused' }, format: rough, least: 4 },
  { title: 'Loop lag', lines: { lag99: 'p99', lag50: 'median' }, format: ms, least: 0.01 },
  { title: 'Saving, p99', lines: { commit99: 'commit', gate99: 'at the gate' }, format: ms, least: 0.01 },
  { title: 'Processor', lines: { cpu: 'of one core' }, format: (share) => `${rough(share * 100)}%`, least: 0.1 },
  { title: 'Memory', lines: { memory: 'in use' }, format: bytes, least: 1e6 },
];

function admission() {
  const { maintenance, drain_left: left, player_cap: cap, lowest_build: build } = live.status;
  return card('Who may come in', facts([
    maintenance ? ['Maintenance', badge('on', 'warn'), button('End maintenance', server.endMaintenance)] : ['Maintenance', dim('off'), button('Start maintenance', server.startMaintenance)],
    left === undefined ? ['Drain', dim('none'), button('Drain', server.drain)] : ['Drain', badge(left ? `${duration(left)} left` : 'drained', 'warn'), button('Cancel drain', server.cancelDrain)],
    ['Player cap', cap ? number(cap) : dim('none'), button('Set cap', server.setPlayerCap)],
    ['Lowest build', build ?? dim('any'), button('Set build', server.setLowestBuild)],
  ]));
}

/** @param {Reading} now */
function upkeep(now) {
  const backedUp = total(now, 'questd_backup_newest_timestamp_seconds') * 1000;
  const expires = total(now, 'questd_certificate_expiry_timestamp_seconds') * 1000;
  const [free, size] = ['free', 'size'].map((what) => total(now, `questd_disk_${what}_bytes`, { disk: 'store' }));
  const webhooks = total(now, 'questd_queue_length', { queue: 'webhooks' });
  return card('Upkeep', facts([
    ['Running for', duration(live.status.time - total(now, 'process_start_time_seconds') * 1000)],
    ['Newest backup', [backedUp ? `${duration(live.status.time - backedUp)} ago` : dim('none'), total(now, 'questd_backup_failing') > 0 && badge('failing', 'bad')]],
    !live.status.node && ['Database', `${bytes(total(now, 'questd_database_bytes'))}, and ${bytes(total(now, 'questd_wal_bytes'))} in its log`],
    size > 0 && ['Free disk', [`${bytes(free)} of ${bytes(size)}`, free < size / 10 && badge('low', 'bad')]],
    total(now, 'questd_reload_failing') > 0 && ['Last reload', badge('failed', 'bad')],
    webhooks > 0 && ['Webhooks waiting', number(webhooks)],
    expires > 0 && ['Certificate expires', moment(expires)],
  ]));
}

/** @param {Reading} now */
function busiestOps(now) {
  /** @type {Map<string, {all: number, refused: number}>} */
  const ops = new Map();
  for (const { labels, value } of samplesOf(now, 'questd_requests_total')) {
    const { all = 0, refused = 0 } = ops.get(labels.op) ?? {};
    ops.set(labels.op, { all: all + value, refused: refused + (labels.outcome === 'ok' ? 0 : value) });
  }
  const rows = [...ops].sort((a, b) => b[1].all - a[1].all).slice(0, OPS_SHOWN);
  return card('Busiest ops since the start', table(['Op', '>Requests', '>Refused'], rows.map(([op, { all, refused }]) => [h('code', {}, op), number(all), refused ? number(refused) : dim(0)]), 'No requests yet.'));
}

/** @type {import('../main.js').Page} */
export const overview = {
  view() {
    const now = live.readings.at(-1);
    return [
      heading('Overview', button('Reload the game', server.reload), button('Broadcast', server.broadcast, 'primary')),
      h('div.charts', {}, CHARTS.map(chart)),
      columns([admission(), now && upkeep(now)], now && busiestOps(now)),
    ];
  },
};
