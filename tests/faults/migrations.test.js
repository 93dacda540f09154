// A database of each format is upgraded whole, after a backup, or not at all. tests/fixtures/README.md says what each holds.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { bazaar } = require('../e2e/support/bazaar');
const { sql, sqlite } = require('../e2e/support/disk');
const { DRILL, ROOT, Server, questd, scratch, verify, writeGame } = require('../e2e/support/server');
const { forEveryN } = require('./shim');
const { afterPowerCut, readTrace } = require('./trace');

const DEVICE = 'the device of the fixture guest';
const FIXTURES = path.join(ROOT, 'tests/fixtures');
const FORMATS = fs.readdirSync(FIXTURES).flatMap((name) => name.match(/^format-(\d+)\.db$/)?.[1] ?? []).map(Number);
const TODAY = Math.max(...FORMATS);
// A running server changes these by itself.
const PASSING = ['meta', 'sessions', 'request_keys', 'deliveries'];

const variables = {
  deeds: { scope: 'character', visible: 'owner' },
  renown: { scope: 'account', visible: 'owner' },
  era: { scope: 'world', visible: 'owner' },
};
const quests = { errand: { objectives: { ore: { collect: 'ore', count: 9 } } } };
const GAMES = { drill: { 'game.dir': writeGame({ 'more.json': { variables } }, DRILL) }, bazaar: bazaar({ variables, quests }) };
const settingsFor = (format) => ({ ...(format < 3 ? GAMES.drill : GAMES.bazaar), 'ledger.keep_days': 0, 'audit.keep_days': 0 });

const fixture = (format) => fs.readFileSync(path.join(FIXTURES, `format-${format}.db`));
const backupsOf = (database) => fs.readdirSync(`${database}.backups`).filter((name) => name.endsWith('.db'));

function copyOf(format) {
  const database = path.join(scratch(), 'world.db');
  fs.writeFileSync(database, fixture(format));
  return database;
}

/** Resolves to its tables, each with a statement that reads the columns that it has now. */
const tablesOf = (database) => sql(database, `SELECT t.name, 'SELECT ' || group_concat('[' || c.name || ']') || ' FROM ' || t.name AS query
  FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' GROUP BY t.name`);
const rowsOf = (database, tables) => sqlite(database, ...tables.map(({ query }) => query));
const schemaOf = (database) => sql(database, 'SELECT sql FROM sqlite_schema ORDER BY name');
const lasting = (tables) => tables.filter(({ name }) => !PASSING.includes(name));

async function serve(t, format) {
  const server = await Server.start(t, { ...settingsFor(format), 'store.path': copyOf(format) });
  return { server, guest: await server.player({ device: DEVICE }) };
}

test("there is a fixture of each format, and today's has a row in every table", async (t) => {
  const { database } = await Server.start(t);
  assert.deepEqual(FORMATS.toSorted((a, b) => a - b), Array.from({ length: verify(database).schema }, (_, i) => i + 1));
  const copy = copyOf(TODAY);
  for (const { name, query } of await tablesOf(database)) assert.notDeepEqual(await sql(copy, query), [], name);
});

for (const format of FORMATS) {
  test(`format ${format} keeps every row, and ends with the schema of a new database`, async (t) => {
    const [original, database] = [copyOf(format), copyOf(format)];
    const tables = await tablesOf(original);
    const server = await Server.start(t, settingsFor(format));
    const schema = await schemaOf(server.database);
    await server.restart({ 'store.path': database });
    await server.restart();
    assert.equal(await server.stop(), 0);
    assert.deepEqual(await schemaOf(database), schema);
    assert.equal(await rowsOf(database, lasting(tables)), await rowsOf(original, lasting(tables)));

    if (format === TODAY) return assert.equal(fs.existsSync(`${database}.backups`), false);
    const [name, ...others] = backupsOf(database);
    assert.deepEqual([name.endsWith(`Z-format-${format}.db`), others], [true, []]);
    const backup = path.join(`${database}.backups`, name);
    assert.equal(verify(backup).schema, format);
    assert.equal(await rowsOf(backup, tables), await rowsOf(original, tables));
  });
}

// database.test.js does the same for format 1.
describe('a player has all that it had', () => {
  const variablesOf = (server, { id }) => server.eval(id, "var('deeds') + var('renown') + var('era')");
  const itemsOf = ({ state }) => Object.values(state.items).map(({ def, count, place }) => `${count} ${def} ${place}`).sort();

  test('in format 2', async (t) => {
    const { server, guest } = await serve(t, 2);
    assert.deepEqual([itemsOf(guest), guest.state.wallet.gold], [['1 iron_helm equipped', '3 potion bag'], 12]);
    assert.equal(guest.state.quests.rat_problem.status, 'active');
    // It left 2 s after casting guard: the helm's 10 and the shield's 50.
    assert.deepEqual([guest.me.stats.defense, guest.me.cooldowns], [60, { guard: 28_000 }]);
    assert.equal(await variablesOf(server, guest), 432);
  });

  for (const format of [3, 4]) {
    test(`in format ${format}`, async (t) => {
      const { server, guest } = await serve(t, format);
      // Of 100 gold, 30 went for the sword and 10 for the ore. The sword's affixes add 3 and 0.25.
      assert.deepEqual([itemsOf(guest), guest.state.wallet.gold], [['1 sword equipped', '5 ore stash'], 60]);
      assert.equal(guest.me.stats.might, 13.25);
      assert.equal(await variablesOf(server, guest), 432);
      const { entries } = await server.ok('ledger.item', { item: guest.items('sword')[0].id });
      assert.deepEqual(entries.map(({ cause, change }) => [cause, change]), [['folded', 1], ['trade', -1], ['trade', 1]]);
    });
  }

  test("in format 4, with what game masters decided: a grant that it has had, and another's mute", async (t) => {
    const { server, guest } = await serve(t, 4);
    assert.deepEqual([guest.state.wallet.gems, guest.state.quests.errand.status], [5, 'active']);
    const muted = await server.player({ device: 'the device of the second guest' });
    await muted.refused('forbidden', 'chat', { text: 'Hello.' });
  });
});

test('the backup from before an upgrade outlasts the others, and a restore goes back to it', async (t) => {
  const { server, guest } = await serve(t, 3);
  const [before] = backupsOf(server.database);
  await guest.ok('shop.buy', { shop: 'stall', offer: 'ore' });
  for (let i = 0; i < 4; i++) await server.ok('backup');
  assert.deepEqual([backupsOf(server.database).length, backupsOf(server.database)[0]], [4, before]);
  assert.equal(await server.stop(), 0);
  assert.equal(questd(['db', 'restore', '--set', `store.path=${server.database}`, before]).status, 0);
  assert.equal(verify(server.database).schema, 3);
  assert.equal((await (await server.boot()).player({ device: DEVICE })).state.wallet.gold, 60);
});

test('with nowhere to put the backup, nothing is upgraded', async (t) => {
  const database = copyOf(1);
  const settings = { 'store.path': database, 'backup.dir': path.join(scratch(), 'no/such') };
  await assert.rejects(Server.start(t, settings), /ended with 1[^]*no backup could be taken first.*no\/such/);
  assert.deepEqual(fs.readFileSync(database), fixture(1));
});

test('a last step that fails undoes the earlier ones, and trying again piles up no backups', async (t) => {
  const database = copyOf(1);
  await sql(database, 'CREATE TABLE deliveries (in_the_way)');
  const before = await sqlite(database, '.dump');
  for (let i = 0; i < 2; i++) {
    await assert.rejects(Server.start(t, { 'store.path': database }), /ended with 1[^]*upgrade from format 1 failed.*deliveries/);
  }
  assert.deepEqual([await sqlite(database, '.dump'), verify(database).schema, backupsOf(database).length], [before, 1, 1]);
});

test('a failure, a kill or a power cut at any write or sync leaves the old format or the new, and the next start finishes', async (t) => {
  const files = { 'world.db': fixture(1) };
  const original = copyOf(1);
  const tables = lasting(await tablesOf(original));
  const rows = await rowsOf(original, tables);
  const seen = new Set();
  await forEveryN(t, settingsFor(1), async (bench, n) => {
    bench.layOut(files);
    // They take turns, since the calls come in long runs of a kind.
    const fault = ['KILL', 'FAIL', 'power cut'][n % 3];
    if (await bench.boot({ [fault === 'FAIL' ? fault : 'KILL']: n })) {
      await bench.server.stop('SIGKILL');
      if (!readTrace(bench.trace).some(({ call }) => call === 'fault')) return false;
    }
    if (fault === 'power cut') bench.layOut(afterPowerCut(files, readTrace(bench.trace), n));
    const { schema } = verify(bench.database);
    assert.ok(schema === 1 || schema === TODAY, `format ${schema}`);
    if (schema === TODAY && fault !== 'power cut') assert.equal(backupsOf(bench.database).length, 1);
    seen.add(schema);
    await bench.boot();
    await bench.server.stop('SIGKILL');
    assert.deepEqual([verify(bench.database).schema, await rowsOf(bench.database, tables)], [TODAY, rows]);
    return true;
  });
  assert.deepEqual(seen, new Set([1, TODAY]));
});
