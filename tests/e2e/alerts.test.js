// deploy/alerts.yml: each rule fires when it should and not before, on series that a server really has.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { promtool, scrape } = require('./support/metrics');
const { ROOT, Server, scratch } = require('./support/server');

const RULES = path.join(ROOT, 'deploy/alerts.yml');
const rules = fs.readFileSync(RULES, 'utf8');
const names = [...rules.matchAll(/- alert: (\w+)/g)].map(([, name]) => name);

const histogram = (name, bound, [within, all]) => ({
  [`${name}_bucket{le="${bound}"}`]: `0+${within}x60`,
  [`${name}_bucket{le="10"}`]: `0+${all}x60`,
  [`${name}_bucket{le="+Inf"}`]: `0+${all}x60`,
});
const disk = (free, database) => ({ 'questd_disk_free_bytes{disk="store"}': free, 'questd_disk_size_bytes{disk="store"}': 1000, questd_database_bytes: database });
const backups = (newest, period) => ({ questd_backup_newest_timestamp_seconds: newest, questd_backup_period_seconds: period });
const webhooks = (waiting) => ({ questd_webhook_failures_total: '0+1x60', 'questd_queue_length{queue="webhooks"}': waiting });

// The alert, the minute at which it is looked at, series that fire it, and series that just fail to.
// A series is a steady number, or one sample a minute in promtool's notation.
const CASES = [
  ['QuestdDown', 3, { up: '1 0 0 0' }, { up: '1 0 1 0' }],
  ['QuestdRestarting', 4, { process_start_time_seconds: '1 1 2 3 4' }, { process_start_time_seconds: '1 1 2 3 3' }],
  ['QuestdStalled', 2, { questd_stalled: '0 1 1' }, { questd_stalled: '0 0 1' }],
  ['QuestdSlowCommits', 20, histogram('questd_commit_seconds', 0.25, [980, 1000]), histogram('questd_commit_seconds', 0.25, [995, 1000])],
  ['QuestdSlowCommits', 20, { questd_stalls_total: '0 1x30' }, { questd_stalls_total: 1 }],
  ['QuestdLagging', 20, histogram('questd_loop_lag_seconds', 0.05, [980, 1000]), histogram('questd_loop_lag_seconds', 0.05, [995, 1000])],
  ['QuestdDiskLow', 6, disk(99, 1), disk(101, 1)],
  ['QuestdDiskLow', 6, disk(399, 200), disk(401, 200)],
  ['QuestdWalLarge', 31, { questd_wal_bytes: 1.1e9 }, { questd_wal_bytes: 1e9 }],
  ['QuestdBackupFailing', 11, { questd_backup_failing: 1 }, { questd_backup_failing: '1x5 0x10' }],
  ['QuestdBackupOld', 55, backups(0, 600), backups('0+60x60', 600)],
  ['QuestdBackupOld', 55, backups(0, 60), backups(0, 0)],
  ['QuestdReloadFailed', 11, { questd_reload_failing: 1 }, { questd_reload_failing: '1x5 0x10' }],
  ['QuestdNearlyFull', 6, { questd_players: 91, questd_players_max: 100 }, { questd_players: 89, questd_players_max: 100 }],
  ['QuestdNearlyFull', 6, { questd_connections: 91, questd_connections_max: 100 }, { questd_connections: 91, questd_connections_max: 0 }],
  ['QuestdDescriptorsLow', 6, { process_open_fds: 91, process_max_fds: 100 }, { process_open_fds: 89, process_max_fds: 100 }],
  ['QuestdCertificateExpiring', 1, { questd_certificate_expiry_timestamp_seconds: 600_000 }, { questd_certificate_expiry_timestamp_seconds: 610_000 }],
  ['QuestdCertificateExpiring', 1, { questd_certificate_expiry_timestamp_seconds: 1 }, { questd_certificate_expiry_timestamp_seconds: 0 }],
  ['QuestdLoginsWaiting', 6, { 'questd_queue_length{queue="password_hashes"}': 65 }, { 'questd_queue_length{queue="store_jobs"}': 65 }],
  ['QuestdDroppingClients', 15, { 'questd_closes_total{code="1013"}': '0+70x60' }, { 'questd_closes_total{code="1013"}': '0+50x60' }],
  ['QuestdWebhooksFailing', 20, webhooks(1), webhooks(0)],
  ['QuestdWebhooksLost', 2, { questd_webhooks_given_up_total: '0 0 1' }, { questd_webhooks_given_up_total: 1 }],
  ['QuestdAdminTokenRefused', 15, { 'questd_admin_requests_total{outcome="not_authenticated"}': '0+3x60' }, { 'questd_admin_requests_total{outcome="not_authenticated"}': '0+1x60' }],
  ['QuestdLeftClosed', 121, { questd_maintenance: 1, questd_draining: 0 }, { questd_maintenance: '0x5 1x200', questd_draining: 0 }],
  ['QuestdLeftClosed', 121, { questd_maintenance: 0, questd_draining: 1 }, { questd_maintenance: 0, questd_draining: 0 }],
  ['QuestdNodeDiffers', 16, { 'questd_node_differs{in="content"}': 1 }, { 'questd_node_differs{in="content"}': '1x10 0x10' }],
  ['QuestdZoneUnowned', 2, { 'questd_zones{owner="none"}': 1 }, { 'questd_zones{owner="none"}': '0 1 0', 'questd_zones{owner="other"}': 1 }],
];

function unitTest(alert, minute, given, fires) {
  const withJob = (series) => (series.includes('{') ? series.replace('{', '{job="questd",') : `${series}{job="questd"}`);
  return {
    name: `${alert} ${fires ? 'fires' : 'is quiet'} on ${JSON.stringify(given)}`,
    interval: '1m',
    input_series: Object.entries(given).map(([series, values]) => ({ series: withJob(series), values: typeof values === 'number' ? `${values}x${minute}` : values })),
    promql_expr_test: [{ expr: `count(ALERTS{alertname="${alert}",alertstate="firing"})`, eval_time: `${minute}m`, exp_samples: fires ? [{ labels: '{}', value: 1 }] : [] }],
  };
}

test('promtool accepts the rules', () => promtool(['check', 'rules', RULES]));

test('each rule fires past its threshold, and not short of it', () => {
  assert.deepEqual([...new Set(CASES.map(([alert]) => alert))], names);
  const tests = CASES.flatMap(([alert, minute, bad, good]) => [unitTest(alert, minute, bad, true), unitTest(alert, minute, good, false)]);
  const file = path.join(scratch(), 'tests.yml');
  fs.writeFileSync(file, JSON.stringify({ rule_files: [RULES], evaluation_interval: '1m', tests }));
  promtool(['test', 'rules', file]);
});

test('a server that has just started has every series that a rule names', async (t) => {
  const served = Object.keys(await scrape(await Server.start(t)));
  const named = [...rules.replaceAll('{job="questd"}', '').matchAll(/\b(?:questd|process)_\w+(?:\{.*?\})?/g)].map(([series]) => series);
  assert.ok(named.length >= names.length);
  assert.deepEqual(named.filter((series) => !served.some((each) => each === series || each.startsWith(`${series}{`))), []);
});
