// With store.url: backups, going back to one, rollbacks, exports and the census of a dry run.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { BAZAAR, bazaar, buySword, openBazaar } = require('./support/bazaar');
const { Cluster } = require('./support/cluster');
const { give, holdings, refusal } = require('./support/custody');
const { eventually, sql } = require('./support/disk');
const { scrape } = require('./support/metrics');
const { execute, program, query } = require('./support/postgres');
const { Server, questd, scratch, verify } = require('./support/server');
const { db, dbOk, dbRefused, emptyDatabase, storedAt } = require('./support/worlds');

/** Resolves to the URL, a node that has a backup.dir, and that many players on it. */
async function openWorld(t, count, settings = {}) {
  const url = await emptyDatabase();
  const opened = await openBazaar(t, count, { ...storedAt(url), 'backup.dir': scratch(), ...settings });
  t.after(() => verify(url));
  return [url, ...opened];
}

test('a character goes back to a backup, and what changed hands since stays where it is', async (t) => {
  const pay = { target: 'any', actions: [{ do: 'take', currency: 'gold', count: 30, on: 'source' }, { do: 'give', currency: 'gold', count: 30 }] };
  const [url, server, ann, bob] = await openWorld(t, 2, bazaar({ abilities: { pay }, actors: { pedlar: { abilities: ['pay'] } } }));
  const [kept, traded] = [await buySword(ann), await buySword(ann)];
  await server.ok('ledger.fold', { days: 0 });
  const { path: backup } = await server.ok('backup');
  assert.equal(verify(backup).items, 2);

  // As a failed commit does.
  execute(url, "SELECT nextval(pg_get_serial_sequence('ledger', 'entry')) FROM generate_series(1, 300000)");
  await ann.ok('item.destroy', { item: kept });
  await give(ann, bob, { items: [traded], wallet: { gold: 5 } });
  await ann.ok('cast', { ability: 'pay', target: bob.id });
  await ann.ok('shop.buy', { shop: 'stall', offer: 'ore', count: 2 });
  for (const { id } of [ann, bob]) await server.ok('character.rollback', { character: id });
  assert.deepEqual([await holdings(server, ann), await holdings(server, bob)], [{ gold: 60 - 5 - 30, sword: 1 }, { gold: 100 + 5 + 30, sword: 1 }]);
  assert.equal((await server.player({ device: ann.device })).items('sword')[0].id, kept);

  await server.ok('ledger.fold', { days: 0 });
  assert.equal((await refusal(server, 'wrong_state', 'character.rollback', { character: ann.id })).details.reason, 'folded');
});

test("a rollback at one node uses another's backup, and sees what was traded there", async (t) => {
  const cluster = await Cluster.start(t, ['town', 'cave'], { 'backup.dir': scratch() });
  const [town, cave] = cluster.nodes;
  const [ann, bob] = [await cluster.player(), await cluster.player()];
  await town.ok('backup');
  await give(ann, bob, { items: [ann.items('sword')[0].id], wallet: { gold: 10 } });
  const inCave = await cluster.go(ann, 'cave');
  assert.deepEqual(await holdings(cave, ann), { gold: 1000 - 10 - 1 });
  await cave.ok('character.rollback', { character: ann.id });
  assert.equal(await inCave.closed, 4002);
  const again = await cluster.enter(ann, cave.gameUrl);
  assert.equal(cluster.nodeOf(again), town);
  assert.deepEqual([await holdings(town, ann), await holdings(town, bob)], [{ gold: 1000 - 10 }, { gold: 1000 + 10, sword: 2 }]);
});

test('a backup waits for a commit that has numbered its entries, while the game goes on', async (t) => {
  const [url, server, ann] = await openWorld(t, 1);
  const slowNode = spawn(program('psql'), ['-XqAt', url]);
  t.after(() => slowNode.kill());
  slowNode.stdin.write(`BEGIN; UPDATE commits SET number = 0 WHERE false;
    INSERT INTO ledger VALUES (DEFAULT, 0, ${ann.account}, ${ann.id}, 0, 'gold', 0, 'slow', '') RETURNING entry;\n`);
  await once(slowNode.stdout, 'data');
  await buySword(ann);
  const taking = server.ok('backup');
  await eventually(() => query(url, "SELECT 1 AS one FROM pg_locks WHERE mode = 'ShareLock' AND NOT granted").length);
  await buySword(ann);
  slowNode.stdin.end('COMMIT;\n');
  assert.deepEqual(await sql((await taking).path, "SELECT entry FROM ledger WHERE cause = 'slow'"), [{ entry: 2 }]);
});

test('backups are taken on schedule, rotate, and are listed and measured', async (t) => {
  const [url, server] = await openWorld(t, 1, { 'backup.every': 1, 'backup.keep': 1 });
  await eventually(async () => (await scrape(server))['questd_backups_total{outcome="ok"}'] >= 2);
  await server.restart({ 'backup.every': 0 });
  const folder = server.settings['backup.dir'];
  const { backups } = await server.ok('backup.list');
  assert.deepEqual(fs.readdirSync(folder), ['.lock', backups[0].name]);
  assert.deepEqual(dbOk('backups', '--set', `store.url=${url}`, '--set', `backup.dir=${folder}`).backups, backups);
  const metrics = await scrape(server);
  assert.ok(metrics.questd_backup_newest_timestamp_seconds > 0 && metrics['questd_disk_size_bytes{disk="backups"}'] > 0);

  const otherNode = spawn('flock', [path.join(folder, '.lock'), 'sh', '-c', 'echo locked; exec cat']);
  t.after(() => otherNode.stdin.end());
  await once(otherNode.stdout, 'data');
  assert.match((await refusal(server, 'rate_limited', 'backup')).message, /another node is taking a backup/);
  await server.restart({ 'backup.every': 1, 'log.level': 'debug' });
  await eventually(() => server.log.split('left a backup to another node').length > 2);
  assert.equal((await scrape(server)).questd_backup_failing, 0);
});

test('a node leaves out a scheduled backup when another has put one in their folder', async (t) => {
  const [, server] = await openWorld(t, 0, { 'backup.every': 2, 'log.level': 'debug' });
  const otherNode = setInterval(() => fs.writeFileSync(path.join(server.settings['backup.dir'], 'questd-29990101T000000.000Z.db'), ''), 50);
  t.after(() => clearInterval(otherNode));
  await eventually(() => server.log.includes('left a backup to another node'));
});

test('without a backup.dir, what needs one says so, and no alert waits for a backup', async (t) => {
  const [url, server, ann] = await openWorld(t, 1, { 'backup.dir': null });
  for (const [op, body] of [['backup'], ['character.rollback', { character: ann.id }]]) {
    assert.match((await refusal(server, 'wrong_state', op, body)).message, /backup\.dir.*pg_dump/);
  }
  assert.deepEqual(await server.ok('backup.list'), { backups: [] });
  const metrics = await scrape(server);
  assert.deepEqual(['questd_backup_period_seconds', 'questd_database_bytes', 'questd_disk_size_bytes{disk="store"}'].map((name) => metrics[name]),
    [0, undefined, undefined]);

  const settings = ['--set', `store.url=${url}`];
  dbRefused(/backup\.dir/, 'backups', ...settings);
  dbRefused(/db copy BACKUP URL.*db reopen URL/, 'restore', ...settings);
  const { status, stderr } = questd(['serve', ...settings, '--set', 'backup.restore=automatic']);
  assert.deepEqual([status, /cannot go with store\.url/.test(stderr)], [1, true], stderr);
  assert.deepEqual(fs.readdirSync(server.folder), []);
});

test("one node's export is good at another", async (t) => {
  const [, first, ann] = await openWorld(t, 1);
  await buySword(ann);
  const exported = await first.ok('character.export', { character: ann.id });
  await ann.ok('item.destroy', { item: 'sword' });
  assert.equal(await first.stop(), 0);
  const second = await Server.start(t, first.settings);
  const edited = { ...exported, character: '1' };
  assert.equal((await refusal(second, 'forbidden', 'character.import', { account: ann.account, export: edited })).details.reason, 'signature');
  await second.ok('character.import', { account: ann.account, export: exported });
  assert.deepEqual(await holdings(second, ann), { gold: 80, sword: 1 });
});

const ways = {
  "questd's": {
    take: async (server) => (await server.ok('backup')).path,
    restore: (file, url) => assert.match(db('copy', file, url).stdout, /run `questd db reopen` before any node starts/),
  },
  "pg_dump's": {
    take(server, url) {
      const file = path.join(scratch(), 'world.dump');
      execFileSync(program('pg_dump'), ['--format=custom', `--file=${file}`, url]);
      return file;
    },
    restore(file, url) {
      execFileSync(program('pg_restore'), ['--single-transaction', '--no-owner', `--dbname=${url}`, file]);
      dbRefused(/a node holds a lease on it/, 'reopen', url);
      execute(url, 'UPDATE nodes SET expires = now()');
    },
  },
};
for (const [name, { take, restore }] of Object.entries(ways)) {
  test(`after going back to ${name} backup, and reopening, no id or epoch is given twice`, async (t) => {
    const [url, server, ann] = await openWorld(t, 1, { 'node.lease': 600 });
    const saved = await buySword(ann);
    const file = await take(server, url);
    dbRefused(/a node holds a lease on it/, 'reopen', url);
    await server.restart();
    const lost = await buySword(await server.player({ device: ann.device }));
    await server.ok('backup');
    const [{ epoch }] = query(url, 'SELECT epoch FROM nodes');
    assert.equal(await server.stop(), 0);

    const restored = await emptyDatabase();
    restore(file, restored);
    dbOk('reopen', restored);
    assert.deepEqual(query(restored, 'SELECT epoch FROM account_leases UNION SELECT epoch FROM zone_leases'), []);
    await server.boot(storedAt(restored));
    const again = await server.connect();
    await again.ok('auth.resume', { session: ann.session });
    await again.ok('character.enter', { character: ann.id });
    assert.deepEqual(again.items('sword').map(({ id }) => id), [saved]);
    assert.ok(BigInt(await buySword(again)) > BigInt(lost));
    assert.ok(query(restored, 'SELECT epoch FROM nodes')[0].epoch > epoch);
    assert.equal((await refusal(server, 'wrong_state', 'character.rollback', { character: ann.id })).details.reason, 'other_history');
  });
}

test('a dry run counts the saved characters that hold what would be removed', async (t) => {
  const extras = {
    abilities: { chant: {} }, effects: { haste: { duration: 9 } }, zones: { attic: { size: [9, 9] } }, actors: { mule: {} },
    variables: { fame: { scope: 'account' } },
  };
  const [url, server, ann, bob] = await openWorld(t, 3, bazaar(extras));
  await buySword(ann);
  await bob.ok('item.move', { item: await buySword(bob), to: 'stash' });
  await server.run(ann.id, { do: 'apply', effect: 'haste' }, { do: 'learn', ability: 'chant' }, { do: 'set', variable: 'fame', to: 1 },
    { do: 'give', currency: 'gems', count: 1 });
  const state = { zone: 'attic', units: [{ def: 'mule', effects: { 77: { def: 'haste' } } }] };
  execute(url, `INSERT INTO characters VALUES (9000, 9001, 'Far', 'far', 'pedlar', 1, 0, 1, 0, '', '${JSON.stringify(state)}')`);

  const { game, zones, stats, actors } = BAZAAR;
  fs.writeFileSync(path.join(server.settings['game.dir'], 'game.json'), JSON.stringify({ game, zones, stats, actors, currencies: { gold: {} } }));
  const report = await server.ok('reload', { dry_run: true });
  assert.deepEqual(Object.fromEntries(report.held.map(({ kind, id, characters }) => [`${kind}.${id}`, characters])), {
    'items.sword': 2, 'rarities.fine': 2, 'affixes.keen': 2, 'affixes.of_oxen': 2, 'currencies.gems': 1, 'abilities.chant': 1,
    'effects.haste': 2, 'variables.fame': 1, 'zones.attic': 1, 'actors.mule': 1,
  });
  assert.equal(report.characters_affected, 3);
});
