// Damage is found at start-up, and questd db restore, or backup.restore = automatic, goes back to a backup.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { Disk, sql } = require('./support/disk');
const { questd, scratch } = require('./support/server');

const PAGE_BYTES = 4096;
const [WAL_HEADER_BYTES, FRAME_BYTES] = [32, 24 + PAGE_BYTES];
const HOUR_MS = 60 * 60 * 1000;

const giveGold = (count) => ({ do: 'give', currency: 'gold', count });
const overwrite = (file, from, count) => fs.writeFileSync(file, fs.readFileSync(file).fill(0xa5, from, from + count));
const nameAt = (ms) => `questd-${new Date(ms).toISOString().replace(/[-:]/g, '')}.db`;

/** What is in the database and its log, leaving out any that is missing or empty. */
const contentsOf = (database) => ['', '-wal'].map((ending) => fs.existsSync(database + ending) && fs.readFileSync(database + ending))
  .map((bytes) => (bytes.length ? bytes : null));

/** A player has 1 gold in the `older` backup, 11 in the `newer`, and 111 when the server is stopped by `signal`. */
async function stage(t, signal = 'SIGTERM') {
  const { server, disk } = await Disk.serve(t);
  const player = await server.player({ name: 'Marigold' });
  const backups = [];
  for (const count of [1, 10]) {
    await server.run(player.id, giveGold(count));
    backups.push((await server.ok('backup')).path);
  }
  await server.run(player.id, giveGold(100));
  if (signal) await server.stop(signal);
  const { database } = server;
  const db = (...args) => questd(['db', ...args, '--set', `store.path=${database}`], { env: { ...process.env, ...server.env } });
  return {
    server, disk, player, database, db, older: backups[0], newer: backups[1], folder: `${database}.backups`,
    restore(...args) {
      const { status, stdout, stderr } = db('restore', '--json', ...args);
      assert.equal(status, 0, stdout + stderr);
      return JSON.parse(stdout);
    },
    async gold(settings) {
      const { state } = await (await server.boot(settings)).player({ device: player.device });
      assert.equal(await server.stop(), 0);
      return state.wallet.gold;
    },
  };
}

describe('a start is refused, with the files as they were, and a restore keeps them and goes back', () => {
  const afterStop = {
    'an overwritten page': [(db) => overwrite(db, 2 * PAGE_BYTES, PAGE_BYTES), /damaged/],
    'an overwritten header': [(db) => overwrite(db, 0, 100), /damaged/],
    'a file cut short': [(db) => fs.truncateSync(db, 5 * PAGE_BYTES), /damaged/],
    'an index that differs from its table': [(db) => overwrite(db, fs.readFileSync(db, 'latin1').indexOf('marigold'), 1), /index/],
    'an empty file': [(db) => fs.truncateSync(db), /empty, though it has backups/],
    'a missing file': [(db) => fs.rmSync(db), /missing, though it has backups/],
  };
  const afterCrash = {
    'a bad frame amid the log': [(db) => overwrite(`${db}-wal`, fs.statSync(`${db}-wal`).size - 20 * FRAME_BYTES + 100, 1), /-wal file breaks off/],
    "the log's header overwritten": [(db) => overwrite(`${db}-wal`, 0, WAL_HEADER_BYTES), /-wal file breaks off/],
    'an empty file beside its log': [(db) => fs.truncateSync(db), /empty, though its -wal/],
    'a young database without its log': [(db) => fs.rmSync(`${db}-wal`), /empty, though it has backups/],
  };
  for (const [signal, cases] of [['SIGTERM', afterStop], ['SIGKILL', afterCrash]]) {
    for (const [name, [spoil, cause]] of Object.entries(cases)) {
      test(name, async (t) => {
        const { server, database, newer, restore, gold } = await stage(t, signal);
        await spoil(database);
        const spoiled = contentsOf(database);
        await assert.rejects(server.boot(), /ended with 1[^]*questd db restore/);
        assert.match(server.log, cause);
        assert.equal(questd(['db', 'verify', database]).status, 1);
        assert.deepEqual(contentsOf(database), spoiled);

        const { backup, replaced = 'nothing' } = restore();
        assert.deepEqual([backup, await gold()], [newer, 11]);
        assert.deepEqual(contentsOf(replaced.replace(/-wal$/, '')), spoiled);
      });
    }
  }
});

test('it says how old the backup is, and leaves a private file', async (t) => {
  const { database, folder, newer, db, restore } = await stage(t);
  const time = Date.now() - 3.5 * HOUR_MS;
  const renamed = path.join(folder, nameAt(time));
  fs.renameSync(newer, renamed); // as if the clock had gone back: it is still the newest
  const outcome = restore();
  assert.deepEqual([outcome.backup, outcome.time], [renamed, time]);
  assert.ok(outcome.age_ms >= 3.5 * HOUR_MS && outcome.age_ms <= Date.now() - time);
  const stamp = new Date(time).toISOString().slice(0, 19).replace('T', ' ');
  assert.match(db('restore').stdout, new RegExp(`taken ${stamp} UTC, 3 h 3\\d min ago.*\n.*kept as ${database}.replaced-`));
  assert.equal(fs.readdirSync(path.dirname(database)).filter((name) => name.includes('.replaced-')).length, 2);
  assert.equal(fs.statSync(database).mode & 0o777, 0o600);
});

describe('a bad backup is skipped, and moved away', () => {
  const spoilings = {
    damaged: [(file) => overwrite(file, 3 * PAGE_BYTES, PAGE_BYTES), /damaged/],
    empty: [(file) => fs.truncateSync(file), /empty/],
    'at odds with its ledger': [(file) => sql(file, 'UPDATE wallets SET amount = 99'), /ledger/],
    'from a newer questd': [(file) => sql(file, 'PRAGMA user_version = 1000'), /newer questd/],
  };
  for (const [name, [spoil, cause]] of Object.entries(spoilings)) {
    test(name, async (t) => {
      const { folder, older, newer, restore, gold } = await stage(t);
      await spoil(newer);
      const { backup, skipped } = restore();
      assert.deepEqual([backup, skipped.map((each) => each.name), await gold()], [older, [path.basename(newer)], 1]);
      assert.match(skipped[0].reason, cause);
      assert.deepEqual(fs.readdirSync(path.join(folder, 'abandoned')), [path.basename(newer)]);
    });
  }
});

test('a named backup is restored, later ones no longer count, and it can all be undone', async (t) => {
  const { older, newer, restore, gold } = await stage(t);
  const { replaced, abandoned } = restore(path.basename(older));
  assert.deepEqual([abandoned, await gold(), restore().backup], [1, 1, older]);
  restore(path.basename(newer));
  assert.equal(await gold(), 11);
  restore(replaced);
  assert.equal(await gold(), 111);
});

test('naming the database itself saves what comes before the damage in its log', async (t) => {
  const { server, player, database, restore, gold } = await stage(t, null);
  const sound = fs.statSync(`${database}-wal`).size;
  for (let i = 0; i < 2; i++) await server.run(player.id, giveGold(1000));
  await server.stop('SIGKILL');
  overwrite(`${database}-wal`, sound + 100, 1);
  await assert.rejects(server.boot(), /breaks off/);
  restore(database);
  assert.equal(await gold(), 111);
});

test('it changes nothing while a server runs, or without a good backup, or on a full disk', async (t) => {
  const { server, disk, database, folder, older, newer, db, gold } = await stage(t, null);
  const assertRefused = (args, cause) => {
    const listing = () => [path.dirname(database), folder].flatMap((each) => fs.readdirSync(each)).filter((name) => name !== 'met');
    const before = listing();
    const { status, stderr } = db('restore', ...args);
    assert.deepEqual([status, listing()], [1, before]);
    assert.match(stderr, cause);
  };
  assertRefused([], /in use by another questd/);
  assert.equal(await server.stop(), 0);
  assertRefused(['questd-never.db'], /there is no file questd-never.db/);
  assertRefused(['--set', `backup.dir=${scratch()}`], /there is no backup in/);
  disk.fail('write', 'ENOSPC');
  assertRefused([], /disk is full/);
  disk.mend();
  for (const backup of [older, newer]) overwrite(backup, 0, 100);
  assertRefused([], /there is no good backup in/);
  assertRefused([newer], /cannot restore from .*damaged/);
  assert.equal(await gold(), 111);
});

test('killed at any point, it leaves the old world, the new, or a refusal to start; and doing it again finishes', async (t) => {
  const { server, disk, database, restore, db, gold } = await stage(t, 'SIGKILL');
  const [home, saved] = [path.dirname(database), scratch()];
  fs.cpSync(home, saved, { recursive: true });
  const outcomes = new Set();
  for (const call of ['sync', 'rename']) {
    for (let nth = 1; ; nth++) {
      fs.rmSync(home, { recursive: true });
      fs.cpSync(saved, home, { recursive: true });
      disk.kill(call, nth);
      const { signal } = db('restore');
      disk.mend();
      if (!signal) break;
      outcomes.add(await gold().catch(() => server.log.match(/it is missing, since a restore was cut short/)[0]));
      restore();
      assert.equal(await gold(), 11);
    }
  }
  assert.deepEqual([...outcomes], [111, 'it is missing, since a restore was cut short']);
});

test('no id is given out again, even if the database is lost, and lost again', async (t) => {
  const { server, database, older, restore } = await stage(t);
  let highest = 0n;
  for (const wanted of [[], [older], [], []]) {
    for (let boots = 0; boots < 2; boots++) {
      const { id } = await (await server.boot()).player();
      await sleep(100); // the promise holds for up to ten starts a second
      assert.equal(await server.stop(), 0);
      assert.ok(BigInt(id) > highest, `${id} after ${highest}`);
      highest = BigInt(id);
    }
    fs.rmSync(database);
    restore(...wanted);
  }
});

test('wall time does not go back, nor does the count of commits', async (t) => {
  const { server, database, restore } = await stage(t, null);
  await server.advance(48 * HOUR_MS);
  assert.equal(await server.stop(), 0);
  const counters = async () => (await sql(database, 'SELECT wall_ms, last_commit FROM meta'))[0];
  const before = await counters();
  restore();
  const after = await counters();
  assert.ok(after.wall_ms === before.wall_ms && after.last_commit >= before.last_commit);
});

test('a link still leads to the database afterwards, even if that was missing', async (t) => {
  const { database, folder, gold } = await stage(t);
  const link = path.join(scratch(), 'link.db');
  fs.symlinkSync(database, link);
  fs.rmSync(database);
  assert.equal(await gold({ 'store.path': link, 'backup.dir': folder, 'backup.restore': 'automatic' }), 11);
  assert.deepEqual([fs.readlinkSync(link), fs.existsSync(database)], [database, true]);
});

test('what root restores belongs to the owner of the folder', { skip: process.getuid() !== 0 }, async (t) => {
  const { database, restore } = await stage(t);
  fs.rmSync(database);
  fs.chownSync(path.dirname(database), 1234, 5678);
  restore();
  assert.deepEqual([fs.statSync(database).uid, fs.statSync(database).gid], [1234, 5678]);
});

describe('with backup.restore = automatic', () => {
  const AUTOMATIC = { 'backup.restore': 'automatic' };

  test('a sound database is served, and a damaged one is kept and replaced', async (t) => {
    const { server, database, gold } = await stage(t);
    assert.equal(await gold(AUTOMATIC), 111);
    overwrite(database, 2 * PAGE_BYTES, PAGE_BYTES);
    const spoiled = contentsOf(database);
    assert.equal(await gold(), 11);
    assert.match(server.log, /restored .* taken .* ago/);
    assert.deepEqual(contentsOf(server.log.match(/is kept as (\S+)/)[1]), spoiled);
  });

  test("a newer questd's is left alone, and so is a damaged one with no backup", async (t) => {
    const { server, database, restore } = await stage(t);
    await sql(database, 'PRAGMA user_version = 1000');
    await assert.rejects(server.boot(AUTOMATIC), /newer questd/);
    overwrite(database, 0, 100);
    const spoiled = contentsOf(database);
    await assert.rejects(server.boot({ 'backup.dir': scratch() }), /damaged[^]*there is no backup/);
    assert.deepEqual(contentsOf(database), spoiled);
    restore();
  });
});

test('backup.list and questd db backups give them newest first', async (t) => {
  const { server, older, newer, db } = await stage(t, null);
  const lists = await Promise.all([server.ok('backup.list'), server.ok('backup.list'), JSON.parse(db('backups', '--json').stdout)]);
  for (const { backups } of lists) {
    assert.deepEqual(
      backups.map((backup) => [backup.path, backup.name, nameAt(backup.time), backup.bytes]),
      [newer, older].map((file) => [file, path.basename(file), path.basename(file), fs.statSync(file).size]),
    );
  }
  assert.deepEqual(db('backups').stdout.match(/^\S+/gm), [newer, older]);
});
