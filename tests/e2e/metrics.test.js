// GET /metrics: what it says follows what was done.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { Disk, eventually } = require('./support/disk');
const { promtool, scrape } = require('./support/metrics');
const { DRILL, Server, scratch, writeGame } = require('./support/server');

const requests = (op, outcome) => `questd_requests_total{op="${op}",outcome="${outcome}"}`;

async function assertServes(server, expected) {
  const all = await scrape(server);
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((series) => [series, all[series]])), expected);
}

/** Resolves to all the metrics, once `holds` is true of them. */
const scrapeUntil = (server, holds) => eventually(() => scrape(server).then((all) => holds(all) && all));
/** How many of a histogram's durations were over `bound` seconds. */
const over = (all, name, bound) => all[`${name}_count`] - all[`${name}_bucket{le="${bound}"}`];

test('it needs no token, and promtool finds no fault in it', async (t) => {
  const server = await Server.start(t);
  await server.player();
  const response = await fetch(`${server.adminUrl}/metrics`);
  assert.equal(response.headers.get('content-type'), 'text/plain; version=0.0.4; charset=utf-8');
  promtool(['check', 'metrics'], await response.text());
  assert.equal((await fetch(`${server.adminUrl}/metrics`, { method: 'POST' })).status, 405);
  assert.equal((await fetch(`${server.gameUrl.replace('ws', 'http')}/metrics`)).status, 404);
});

test('requests are counted by op and outcome, and a client cannot add a label', async (t) => {
  const server = await Server.start(t);
  const player = await server.player();
  for (let i = 0; i < 3; i++) await player.ok('ping');
  await player.refused('bad_request', 'move');
  await player.ok('move', { to: [6, 6] });
  for (const op of ['made_up', 'x"} 1\nquestd_players 99']) await player.refused('unknown_op', op);
  await server.ok('status');
  await server.admin('made_up');
  await fetch(`${server.adminUrl}/v1/status`, { method: 'POST' });
  const counted = Object.entries(await scrape(server)).filter(([series, count]) => series.includes('requests_total') && count);
  assert.deepEqual(Object.fromEntries(counted), {
    ...Object.fromEntries(['auth.guest', 'character.list', 'character.create', 'character.enter', 'move'].map((op) => [requests(op, 'ok'), 1])),
    [requests('ping', 'ok')]: 3,
    [requests('move', 'bad_request')]: 1,
    [requests('unknown', 'unknown_op')]: 2,
    'questd_admin_requests_total{outcome="ok"}': 1,
    'questd_admin_requests_total{outcome="unknown_op"}': 1,
    'questd_admin_requests_total{outcome="not_authenticated"}': 1,
  });
});

test("a game's own op keeps its count through reloads, which are counted too", async (t) => {
  const ops = (name) => JSON.stringify({ ops: { wave: { actions: [{ do: 'cue', name }] } } });
  const folder = writeGame({ 'ops.json': ops('wave') }, DRILL);
  const server = await Server.start(t, { 'game.dir': folder });
  const player = await server.player();
  await player.ok('game.wave');
  fs.writeFileSync(path.join(folder, 'ops.json'), '{');
  await server.admin('reload', { dry_run: true });
  await server.admin('reload');
  await assertServes(server, { 'questd_reloads_total{outcome="failed"}': 1, questd_reload_failing: 1 });
  fs.writeFileSync(path.join(folder, 'ops.json'), ops('bow'));
  await server.ok('reload');
  await player.ok('game.wave');
  await assertServes(server, { [requests('game.wave', 'ok')]: 2, 'questd_reloads_total{outcome="ok"}': 1, questd_reload_failing: 0 });
});

test('players, connections, closes and who may come in', async (t) => {
  const server = await Server.start(t, { 'limits.connections': 50 });
  const [ada] = [await server.player(), await server.player(), await server.connect()];
  await assertServes(server, { questd_players: 2, questd_connections: 3, questd_connections_max: 50, questd_accounts_loaded: 2, questd_maintenance: 0, questd_draining: 0 });
  await server.ok('kick', { character: ada.id });
  await server.ok('maintenance', { on: true });
  await server.ok('player_cap', { max: 7 });
  await server.ok('drain', { seconds: 60 });
  await scrapeUntil(server, (all) => all.questd_connections === 2);
  await assertServes(server, {
    questd_players: 1,
    'questd_closes_total{code="4002"}': 1,
    'questd_closes_total{code="1013"}': 0,
    questd_maintenance: 1,
    questd_draining: 1,
    questd_players_max: 7,
  });
});

test('a loop that was held up shows every tick that it missed', async (t) => {
  const server = await Server.start(t);
  await scrapeUntil(server, (all) => all.questd_loop_lag_seconds_count > 0);
  server.process.kill('SIGSTOP');
  await sleep(700);
  server.process.kill('SIGCONT');
  // Of the ticks that fell due in 700 ms, those of the first 400 were over 250 ms late.
  await scrapeUntil(server, (all) => over(all, 'questd_loop_lag_seconds', 0.25) >= 7);
});

test('a failing disk shows as a stall, a queue, a slow commit and a wait at the gate', async (t) => {
  const { server, disk } = await Disk.serve(t);
  const player = await server.player();
  await server.run(player.id, { do: 'give', item: 'iron_helm' });
  const before = await scrape(server);
  disk.fail('write', 'ENOSPC');
  const reply = player.ok('equip', { item: 'iron_helm' });
  const during = await scrapeUntil(server, (all) => all.questd_stalled_seconds_total > 0.3);
  assert.equal(during.questd_stalled, 1);
  assert.equal(during['questd_queue_length{queue="gated_connections"}'], 1);
  assert.ok(during['questd_queue_length{queue="store_jobs"}'] >= 1 && during.questd_queued_output_bytes > 0);
  disk.mend();
  await reply;
  const after = await scrapeUntil(server, (all) => !all.questd_stalled);
  assert.equal(after.questd_stalls_total, 1);
  assert.equal(after.questd_queued_output_bytes, 0);
  for (const name of ['questd_commit_seconds', 'questd_gate_wait_seconds']) assert.ok(over(after, name, 0.25) > over(before, name, 0.25), name);
});

test('backups: a failure, then the age of the newest, which outlives a restart', async (t) => {
  const parent = path.join(scratch(), 'not-yet');
  const server = await Server.start(t, { 'backup.dir': path.join(parent, 'backups'), 'backup.every': 7200 });
  fs.writeFileSync(parent, '');
  assert.equal((await server.admin('backup')).ok, false);
  await assertServes(server, { 'questd_backups_total{outcome="failed"}': 1, questd_backup_failing: 1, questd_backup_newest_timestamp_seconds: 0, questd_backup_period_seconds: 7200 });
  fs.rmSync(parent);
  fs.mkdirSync(parent);
  const began = Math.floor(Date.now() / 1000) - 1;
  await server.ok('backup');
  const { questd_backup_newest_timestamp_seconds: newest } = await scrapeUntil(server, (all) => all.questd_backup_newest_timestamp_seconds);
  assert.ok(began <= newest && newest <= Date.now() / 1000, String(newest));
  await assertServes(server, { 'questd_backups_total{outcome="ok"}': 1, questd_backup_failing: 0 });
  await server.restart();
  await assertServes(server, { questd_backup_newest_timestamp_seconds: newest });
});

test('the figures of the process and its files agree with the system', async (t) => {
  const began = Date.now() / 1000;
  const server = await Server.start(t);
  const own = `/proc/${server.process.pid}`;
  const files = { questd_database_bytes: server.database, questd_wal_bytes: `${server.database}-wal` };
  const all = await scrapeUntil(server, (all) => Object.entries(files).every(([name, file]) => all[name] === fs.statSync(file).size));
  const resident = Number(fs.readFileSync(`${own}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1]) * 1024;
  assert.ok(Math.abs(all.process_resident_memory_bytes / resident - 1) < 0.25);
  assert.ok(Math.abs(all.process_open_fds - fs.readdirSync(`${own}/fd`).length) <= 3);
  assert.equal(all.process_max_fds, Number(fs.readFileSync(`${own}/limits`, 'utf8').match(/open files\s+(\d+)/)[1]));
  assert.ok(began - 1 < all.process_start_time_seconds && all.process_start_time_seconds <= Date.now() / 1000);
  assert.ok(all.process_cpu_seconds_total > 0);
  assert.ok(all['questd_disk_free_bytes{disk="store"}'] > 0 && all['questd_disk_free_bytes{disk="store"}'] < all['questd_disk_size_bytes{disk="store"}']);
});
