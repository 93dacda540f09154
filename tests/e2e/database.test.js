// Which database files the server opens, and that it leaves the others as they are.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { eventually, sql, sqlite } = require('./support/disk');
const { DRILL, ROOT, Server, TOKEN, questd, scratch } = require('./support/server');

const PAGE_BYTES = 4096;

const digest = (bytes) => crypto.createHash('sha256').update(bytes).digest('hex');
const newPath = () => path.join(scratch(), 'world.db');

function copyOfFixture() {
  const database = newPath();
  fs.writeFileSync(database, fs.readFileSync(path.join(ROOT, 'tests/fixtures/format-1.db')));
  return database;
}

function assertRefused(database, cause) {
  const settings = ['server.listen=127.0.0.1:0', 'admin.listen=127.0.0.1:0', `admin.token=${TOKEN}`];
  settings.push(`game.dir=${DRILL}`, `store.path=${database}`);
  const { status, stdout, stderr } = questd(['serve', ...settings.flatMap((s) => ['--set', s])], { timeout: 30_000 });
  assert.deepEqual([status, stdout], [1, ''], stderr);
  assert.match(stderr, cause);
  assert.ok(stderr.includes(database), stderr);
}

/** The index of the log, "-shm", holds no data and is rebuilt by any reader. */
function assertRefusedUntouched(database, cause) {
  const folder = path.dirname(database);
  const contents = () => fs.readdirSync(folder).filter((name) => !name.endsWith('-shm'))
    .map((name) => [name, digest(fs.readFileSync(path.join(folder, name)))]);
  const before = contents();
  assertRefused(database, cause);
  assert.deepEqual(contents(), before);
}

function overwritePage(database, page) {
  fs.writeFileSync(database, fs.readFileSync(database).fill(0xa5, page * PAGE_BYTES, (page + 1) * PAGE_BYTES));
}

describe('a file that cannot be used is refused untouched', () => {
  const fromScratch = {
    "another program's database": [(db) => sql(db, 'CREATE TABLE recipes (name TEXT)'), /not a questd database/],
    "another program's database with our schema version": [
      (db) => sqlite(db, 'PRAGMA journal_mode = WAL', 'PRAGMA user_version = 1', 'CREATE TABLE meta (a)'),
      /not a questd database/,
    ],
    'a text file': [(db) => fs.writeFileSync(db, 'Buy milk.\n'.repeat(1000)), /not a (questd )?database/],
    'a file of one byte': [(db) => fs.writeFileSync(db, 'x'), /not a (questd )?database/],
  };
  const fromFixture = {
    'a newer schema': [(db) => sql(db, 'PRAGMA user_version = 1000'), /newer questd.*1000/],
    'a file cut short': [(db) => fs.truncateSync(db, 5 * PAGE_BYTES), /damaged|malformed/],
    'an overwritten page': [(db) => overwritePage(db, 2), /damaged|malformed/],
    'a missing table': [(db) => sql(db, 'DROP TABLE items'), /items/],
    'no counters': [(db) => sql(db, 'DELETE FROM meta'), /damaged/],
    'two sets of counters': [(db) => sql(db, 'INSERT INTO meta SELECT * FROM meta'), /damaged/],
  };
  for (const [start, cases] of [[newPath, fromScratch], [copyOfFixture, fromFixture]]) {
    for (const [name, [spoil, cause]] of Object.entries(cases)) {
      test(name, async () => {
        const database = start();
        await spoil(database);
        assertRefusedUntouched(database, cause);
      });
    }
  }

  test('a newer schema that a crash left in the log', async () => {
    const [source, database] = [copyOfFixture(), newPath()];
    await sqlite(source, '.dbconfig no_ckpt_on_close on', 'PRAGMA user_version = 1000');
    for (const suffix of ['', '-wal']) fs.copyFileSync(source + suffix, database + suffix);
    assertRefusedUntouched(database, /newer questd/);
  });
});

test('a missing folder is named, and not made', () => {
  const folder = path.join(scratch(), 'missing');
  assertRefused(path.join(folder, 'world.db'), /folder does not exist/);
  assert.equal(fs.existsSync(folder), false);
});

test('a folder is not a database', () => {
  assertRefused(scratch(), /Is a directory/);
});

test('a second process is refused, by any name of the file, and the first plays on', async (t) => {
  const server = await Server.start(t);
  const player = await server.player();
  const [database, link] = [server.settings['store.path'], newPath()];
  fs.symlinkSync(database, link);
  for (const name of [database, link]) assertRefused(name, /in use by another questd/);

  await server.run(player.id, { do: 'give', currency: 'gold', count: 7 });
  await server.stop('SIGKILL');
  assert.equal((await (await server.boot()).player({ device: player.device })).state.wallet.gold, 7);
});

test('a new database is private to its owner, and after a stop it is one file', async (t) => {
  const server = await Server.start(t);
  await server.player();
  const modeOf = (name) => fs.statSync(path.join(server.folder, name)).mode & 0o777;
  const modes = () => fs.readdirSync(server.folder).map((name) => [name, modeOf(name)]);
  assert.deepEqual(modes(), [['world.db', 0o600], ['world.db-shm', 0o600], ['world.db-wal', 0o600]]);
  assert.equal(await server.stop(), 0);
  assert.deepEqual(modes(), [['world.db', 0o600]]);
});

describe('a database in format 1', () => {
  const LOGIN = { name: 'Ingrid', password: 'correct horse battery' };
  const DEVICE = 'the device of the fixture guest';

  async function enterAsIngrid(server) {
    const client = await server.connect();
    await client.ok('auth.login', LOGIN);
    const [{ character }] = (await client.ok('character.list')).characters;
    await client.ok('character.enter', { character });
    return Object.assign(client, { id: character });
  }

  test('gives a registered player all that it had', async (t) => {
    const server = await Server.start(t, { 'store.path': copyOfFixture() });
    const player = await enterAsIngrid(server);
    const { me, state } = player;
    assert.deepEqual([me.name, me.def, me.pos], ['Åsa', 'hero', [7, 9.5]]);
    // Two rats and the quest gave 220 xp, and level 2 cost 183.
    assert.deepEqual([me.level, me.xp, me.attribute_points], [2, 37, 1]);
    // 3 points in str and the sword's 5; 1 point in sta and the helm's 5; the ring's 10%; the helm and the shield.
    assert.deepEqual([me.stats.str, me.stats.sta, me.stats.max_hp, me.stats.defense], [18, 16, 286, 60]);
    const summary = ({ def, count, place, slot, cell }) => [def, count, slot ?? cell ?? place];
    assert.deepEqual(Object.values(state.items).map(summary), [
      ['rat_tail', 3, 0], ['iron_helm', 1, 'helmet'], ['iron_sword', 1, 'weapon'], ['vigor_ring', 1, 'ring_right'],
      ['potion', 20, 1], ['potion', 5, 2], ...[3, 4, 5, 6, 7, 'overflow'].map((where) => ['war_axe', 1, where]),
    ]);
    assert.deepEqual(state.wallet, { gold: 50 });
    assert.equal(state.quests.rat_problem.status, 'done');
    assert.deepEqual(state.quests.report_back, { status: 'active', progress: { word: 0 } });

    // It left 2.5 s after casting guard and taking two stacks of poison.
    assert.deepEqual([me.pools, me.cooldowns], [{ hp: 180, mp: 90 }, { guard: 27_500 }]);
    assert.deepEqual(Object.values(me.effects).map(({ def, stacks, ends }) => [def, stacks, ends]), [
      ['shield', 1, 7500], ['poison', 2, 5500],
    ]);
    await server.advance(499);
    assert.equal(await server.eval(player.id, 'hp'), 180);
    await server.advance(1);
    assert.equal(await server.eval(player.id, 'hp'), 170);
  });

  test('gives a guest all that it had, and takes new changes', async (t) => {
    const server = await Server.start(t, { 'store.path': copyOfFixture() });
    const guest = await server.player({ device: DEVICE });
    assert.deepEqual([guest.me.name, guest.me.xp], ['Wanderer', 10]);
    assert.deepEqual(guest.state.quests, { rat_problem: { status: 'active', progress: { rats: 1, tails: 1 } } });
    await guest.refused('wrong_state', 'character.create', { name: 'åSA' });
    await server.run(guest.id, { do: 'give', item: 'iron_helm' });
    const again = await (await server.restart()).player({ device: DEVICE });
    assert.deepEqual(Object.values(again.state.items).map((item) => item.def), ['rat_tail', 'iron_helm']);
  });

  const spoilings = { damaged: "state = '{\"zone\":'", 'from a newer questd': 'format = 1000' };
  for (const [name, change] of Object.entries(spoilings)) {
    test(`with one save that is ${name}, refuses that account alone and keeps its row`, async (t) => {
      const database = copyOfFixture();
      await sql(database, `UPDATE characters SET ${change} WHERE name = 'Wanderer'`);
      const row = () => sql(database, "SELECT * FROM characters WHERE name = 'Wanderer'");
      const before = await row();
      const server = await Server.start(t, { 'store.path': database });
      await (await server.connect()).refused('storage_unavailable', 'auth.guest', { device: DEVICE });
      assert.equal((await enterAsIngrid(server)).me.level, 2);
      assert.equal(await server.stop(), 0);
      assert.deepEqual(await row(), before);
    });
  }
});

test('audit entries are deleted after audit.keep_days, and never with 0', async (t) => {
  const DAY_MS = 24 * 60 * 60 * 1000;
  const server = await Server.start(t, { 'audit.keep_days': 0, 'auth.session_days': 1 });
  const count = async (rows) => (await sql(server.database, `SELECT count(*) AS n FROM ${rows}`))[0].n;
  const runs = () => count("audit WHERE op = 'run'");
  const { id } = await server.player();
  for (const days of [2, 29]) {
    await server.run(id, { do: 'xp', amount: 1 });
    await server.advance(days * DAY_MS);
  }
  await server.restart();
  await eventually(async () => (await count('sessions')) === 0); // so it has swept
  assert.equal(await runs(), 2);
  await server.restart({ 'audit.keep_days': 30 });
  await eventually(async () => (await runs()) < 2);
  assert.equal(await runs(), 1);
});
