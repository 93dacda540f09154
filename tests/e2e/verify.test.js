// questd db verify
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { buySword, openBazaar } = require('./support/bazaar');
const { sql } = require('./support/disk');
const { ROOT, questd, scratch, verify } = require('./support/server');

const PAGE_BYTES = 4096;

const check = (...args) => questd(['db', 'verify', ...args]);

function copyOf(source) {
  const copy = path.join(scratch(), 'world.db');
  fs.writeFileSync(copy, fs.readFileSync(source));
  return copy;
}

/** The index of the log, "-shm", holds no data and is rebuilt by any reader. */
function assertOnlyReads(database) {
  const folder = path.dirname(database);
  const contents = () => fs.readdirSync(folder).map((name) => [name, name.endsWith('-shm') || fs.readFileSync(path.join(folder, name))]);
  const before = contents();
  const verdict = verify(database);
  assert.deepEqual(contents(), before);
  return verdict;
}

test('on the database of a server that has stopped', async (t) => {
  const [server, ann, bob] = await openBazaar(t, 2);
  const sword = await buySword(ann);
  await server.ok('ledger.fold', { days: 0 });
  await ann.ok('shop.buy', { shop: 'stall', offer: 'ore', count: 5 });
  const [{ id: ore }] = ann.items('ore');
  await ann.ok('item.move', { item: ore, to: 'stash' });
  assert.equal(await server.stop(), 0);
  const [anns, bobs] = [ann, bob].map(({ account, id }) => `account ${account}, character ${id}`);

  await t.test('it passes, and leaves the folder as it was', () => {
    assert.deepEqual(assertOnlyReads(server.database), {
      ok: true, schema: 4, items: 2, wallets: 2, entries: 4, mismatch_count: 0, mismatches: [],
    });
    assert.equal(check(server.database).stdout, 'ok: 2 items and 2 wallets agree with the ledger, of 4 entries\n');
  });

  const tamperings = {
    'a larger stack': [
      `UPDATE items SET count = 9 WHERE id = ${ore}`,
      `account ${ann.account}, stash, item ${ore}: holds 9 ore, and the ledger says 5`,
    ],
    'a copy of an item': [
      `INSERT INTO items SELECT 999, account, character, def, count, place, slot, 7, serial, bound, roll FROM items WHERE id = ${sword}`,
      `${anns}, item 999: holds 1 sword, and the ledger says 0`,
    ],
    'a lost item': [`DELETE FROM items WHERE id = ${sword}`, `${anns}, item ${sword}: holds 0 sword, and the ledger says 1`],
    'a stolen item': [
      `UPDATE items SET account = ${bob.account}, character = ${bob.id} WHERE id = ${sword}`,
      `${anns}, item ${sword}: holds 0 sword, and the ledger says 1`,
      `${bobs}, item ${sword}: holds 1 sword, and the ledger says 0`,
    ],
    'an item turned into another': [
      `UPDATE items SET def = 'ingot' WHERE id = ${sword}`,
      `${anns}, item ${sword}: holds 1 ingot, and the ledger says 0`,
      `${anns}, item ${sword}: holds 0 sword, and the ledger says 1`,
    ],
    'a fuller wallet': [`UPDATE wallets SET amount = 101 WHERE character = ${bob.id}`, `${bobs}: holds 101 gold, and the ledger says 100`],
    'a lost entry': ['DELETE FROM ledger WHERE item = 0', `${anns}: holds 70 gold, and the ledger says 80`],
    'a changed balance': [`UPDATE balances SET amount = 7 WHERE character = ${bob.id}`, `${bobs}: holds 100 gold, and the ledger says 7`],
  };
  for (const [name, [statement, ...lines]] of Object.entries(tamperings)) {
    await t.test(`it names ${name}`, async () => {
      const copy = copyOf(server.database);
      await sql(copy, statement);
      const { status, stdout } = check(copy);
      assert.deepEqual([status, stdout.split('\n')], [1, [...lines, lines.length > 1 ? '2 mismatches' : '1 mismatch', '']]);
    });
  }

  await t.test('--json lists the first 1,000 mismatches, and counts them all', async () => {
    const copy = copyOf(server.database);
    await sql(copy, `UPDATE items SET count = 9 WHERE id = ${ore};
      INSERT INTO wallets SELECT ${bob.account}, ${bob.id}, 'coin_' || value, 3 FROM generate_series(1, 1000)`);
    const { status, stdout } = check('--json', copy);
    const { ok, mismatch_count: count, mismatches } = JSON.parse(stdout);
    assert.deepEqual([status, ok, count, mismatches.length], [1, false, 1001, 1000]);
    assert.deepEqual(mismatches.slice(0, 2), [
      { account: ann.account, item: ore, def: 'ore', held: 9, ledger: 5 },
      { account: bob.account, character: bob.id, currency: 'coin_1', held: 3, ledger: 0 },
    ]);
  });

  const spoilings = {
    'is missing': [(db) => fs.rmSync(db), /No such file/],
    'is empty': [(db) => fs.truncateSync(db), /empty/],
    'is text': [(db) => fs.writeFileSync(db, 'Buy milk.\n'.repeat(1000)), /not a (questd )?database/],
    'is cut short': [(db) => fs.truncateSync(db, 5 * PAGE_BYTES), /damaged|malformed/],
    'has an overwritten page': [
      (db) => fs.writeFileSync(db, fs.readFileSync(db).fill(0xa5, 2 * PAGE_BYTES, 3 * PAGE_BYTES)), /damaged|malformed/,
    ],
    'has lost its ledger': [(db) => sql(db, 'DROP TABLE ledger'), /ledger/],
    "is another program's": [(db) => sql(db, 'PRAGMA application_id = 7'), /not a questd database/],
    'is from a newer questd': [(db) => sql(db, 'PRAGMA user_version = 1000'), /newer questd/],
  };
  for (const [name, [spoil, cause]] of Object.entries(spoilings)) {
    await t.test(`it fails on a file that ${name}`, async () => {
      const copy = copyOf(server.database);
      await spoil(copy);
      const { status, stdout, stderr } = check(copy);
      assert.deepEqual([status, stdout, stderr.includes(copy)], [1, '', true], stderr);
      assert.match(stderr, cause);
      assert.equal(fs.existsSync(copy), name !== 'is missing');
      const asJson = check('--json', copy);
      assert.deepEqual([asJson.status, JSON.parse(asJson.stdout).ok], [1, false]);
    });
  }
});

test('it sees all that a running server has acknowledged, and what a crash left in the log', async (t) => {
  const [server, ann] = await openBazaar(t, 1);
  for (let swords = 1; swords <= 3; swords++) {
    await buySword(ann);
    assert.equal(verify(server.database).items, swords);
  }
  await server.stop('SIGKILL');
  assert.equal(assertOnlyReads(server.database).items, 3);
});

test('a database from before the ledger is checked, and not upgraded', () => {
  const copy = copyOf(path.join(ROOT, 'tests/fixtures/format-1.db'));
  assert.equal(assertOnlyReads(copy).schema, 1);
  assert.match(check(copy).stdout, /gets its ledger when it is next served/);
});

test('a wrong call exits 2', () => {
  for (const args of [[], ['verify'], ['mend', 'world.db'], ['verify', 'a.db', 'b.db']]) {
    assert.equal(questd(['db', ...args]).status, 2, args.join(' '));
  }
});
