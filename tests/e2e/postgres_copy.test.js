// questd db copy, and questd db verify with a URL
'use strict';
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const { buySword, openBazaar } = require('./support/bazaar');
const { give, holdings } = require('./support/custody');
const { sql, sqlite } = require('./support/disk');
const { PASSWORD, execute, query } = require('./support/postgres');
const { QUESTD, ROOT, scratch, verify } = require('./support/server');
const { db, dbOk, dbRefused, emptyDatabase, storedAt } = require('./support/worlds');

const newFile = () => path.join(scratch(), 'copy.db');
const tablesAt = (url) => query(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'").length;

/** Resolves to the sorted rows of each table of a file. The count of commits is the file's own. */
async function contentsOf(file) {
  const contents = {};
  for (const { name } of await sql(file, "SELECT name FROM sqlite_schema WHERE type = 'table'")) {
    const what = { meta: 'next_id, boots, wall_ms FROM meta', sqlite_sequence: "* FROM sqlite_sequence WHERE name != 'deliveries'" };
    contents[name] = (await sqlite(file, `SELECT ${what[name] ?? `* FROM ${name}`}`)).match(/\{.*\}/g)?.sort() ?? [];
  }
  return contents;
}

/** Resolves to the file of a stopped server. Ann has 70 gold, a sword, and 5 ore in her stash; Bob has 100 gold. */
async function playedWorld(t) {
  const [server, ann, bob] = await openBazaar(t, 2);
  const sword = await buySword(ann);
  await server.ok('ledger.fold', { days: 0 });
  await ann.ok('shop.buy', { shop: 'stall', offer: 'ore', count: 5 });
  const [{ id: ore }] = ann.items('ore');
  await ann.ok('item.move', { item: ore, to: 'stash' });
  assert.equal(await server.stop(), 0);
  const file = newFile();
  fs.copyFileSync(server.database, file);
  return { file, ann, bob, sword, ore };
}

test('a world moves to PostgreSQL and back, and its players notice nothing', async (t) => {
  const [server, ann, bob] = await openBazaar(t, 2);
  await ann.ok('auth.register', { name: 'Ann', password: 'a long enough password' });
  const sword = await buySword(ann);
  await server.ok('ledger.fold', { days: 0 });
  const exported = await server.ok('character.export', { character: ann.id });
  await give(ann, bob, { items: [sword], wallet: { gold: 5 } });
  const history = await server.ok('ledger.item', { item: sword });
  const flows = await server.ok('ledger.flows');
  assert.equal(await server.stop(), 0);
  const file = server.database;
  const before = fs.readFileSync(file);

  const url = await emptyDatabase();
  const { status, stdout } = db('copy', file, url);
  assert.equal(status, 0);
  assert.match(stdout, /^copied \d+ rows, with 2 accounts, 2 characters, 1 items and 4 ledger entries\nthe copy equals its source, and agrees with the ledger\n$/);
  assert.deepEqual(fs.readFileSync(file), before);

  await server.boot(storedAt(url));
  const bobAgain = await server.connect();
  await bobAgain.ok('auth.resume', { session: bob.session });
  await bobAgain.ok('character.enter', { character: bob.id });
  assert.deepEqual(bobAgain.items('sword'), bob.items('sword'));
  const login = await (await server.connect()).ok('auth.login', { name: 'ann', password: 'a long enough password' });
  assert.equal(login.account, ann.account);
  assert.deepEqual([await server.ok('ledger.item', { item: sword }), await server.ok('ledger.flows')], [history, flows]);
  const second = await buySword(bobAgain);
  assert.ok(BigInt(second) > BigInt(sword));
  // Four entries were folded, the trade made four, and the purchase two.
  assert.deepEqual(query(url, 'SELECT min(entry), max(entry) FROM ledger'), [{ min: 5, max: 10 }]);
  // The export's key and its place in the ledger have come too, so the trade stands.
  await server.ok('character.import', { account: ann.account, export: exported });
  assert.deepEqual(await holdings(server, ann), { gold: 75 });
  assert.equal(await server.stop(), 0);

  const back = newFile();
  assert.equal(dbOk('copy', url, back).running_nodes, 0);
  assert.deepEqual(fs.readdirSync(path.dirname(back)), ['copy.db', 'copy.db.export-key']);
  assert.equal(fs.statSync(back).mode & 0o777, 0o600);
  await server.boot({ 'store.url': null, 'store.path': back });
  assert.deepEqual(await holdings(server, bob), { gold: 85, sword: 2 });
  assert.ok(BigInt(await buySword(await server.player({ device: bob.device }))) > BigInt(second));
  await server.ok('character.import', { account: ann.account, export: exported });
});

test('every row of every table comes back, whatever its text', async (t) => {
  const { file, ann } = await playedWorld(t);
  const odd = `'tab' || char(9, 10, 92) || 'N "é" '' {,} 🗡'`;
  await sql(file, `
    INSERT INTO quests VALUES (${ann.account}, ${ann.id}, 'q', 'active', ${odd});
    INSERT INTO request_keys VALUES (${ann.account}, ${odd}, '', 'NULL', -9223372036854775807);
    INSERT INTO identities VALUES ('subject', ${ann.account});
    INSERT INTO standings VALUES (${ann.account}, 9223372036854775807, NULL, 0, 1);
    INSERT INTO receipts VALUES (${ann.account}, 0, 1, 2);
    INSERT INTO grants VALUES (0, 1, 2, 0, 3, '[]', '');
    INSERT INTO controls VALUES (0, 'motd', ${odd});
    INSERT INTO deliveries VALUES (7, 8, '{}');
    INSERT INTO variables SELECT 0, 'world', '', 'v' || value, hex(zeroblob(150)) FROM generate_series(1, 4000)`);
  const contents = await contentsOf(file);
  assert.deepEqual(Object.keys(contents).filter((table) => !contents[table].length), []);
  const [url, back] = [await emptyDatabase(), newFile()];
  const there = dbOk('copy', file, url);
  assert.equal(there.rows, Object.values(contents).flat().length - contents.meta.length - contents.sqlite_sequence.length);
  assert.deepEqual(dbOk('copy', url, back), there);
  assert.deepEqual(await contentsOf(back), contents);

  await sql(file, "UPDATE controls SET value = CAST(x'61ff62' AS TEXT)");
  const other = await emptyDatabase();
  assert.equal(dbOk('copy', file, other).mended_texts, 1);
  assert.deepEqual(query(other, 'SELECT value FROM controls'), [{ value: 'a\uFFFDb' }]);
});

test('a copy that is refused, or cut short, leaves nothing', async (t) => {
  const { file, ore } = await playedWorld(t);
  const url = await emptyDatabase();

  await t.test('a source that is served, missing, old or damaged', async () => {
    const [server] = await openBazaar(t, 0);
    dbRefused(/world\.db: it is in use by another questd/, 'copy', server.database, url);
    const other = newFile();
    dbRefused(/copy\.db: No such file/, 'copy', other, url);
    dbRefused(/PostgreSQL database: it is empty/, 'copy', url, other);
    assert.deepEqual(fs.readdirSync(path.dirname(other)), []);
    fs.writeFileSync(other, fs.readFileSync(path.join(ROOT, 'tests/fixtures/format-3.db')));
    dbRefused(/older questd; serve it once/, 'copy', other, url);
    fs.writeFileSync(other, fs.readFileSync(file).fill(0xa5, 8192, 12288));
    dbRefused(/damaged/, 'copy', other, url);
    assert.equal(tablesAt(url), 0);
  });

  await t.test('a kill when all but the commit is done', async () => {
    const target = new URL(url);
    const relay = net.createServer((near) => {
      const far = net.connect(target.port, target.hostname).on('error', () => near.destroy());
      far.pipe(near).on('error', () => {}).on('close', () => far.destroy());
      near.on('data', (bytes) => (bytes.includes('COMMIT\0') ? copying.kill('SIGKILL') : far.write(bytes)));
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    const copying = spawn(QUESTD, ['db', 'copy', file, Object.assign(new URL(url), { port: relay.address().port }).href]);
    const [, signal] = await once(copying, 'exit');
    relay.close();
    assert.deepEqual([signal, tablesAt(url)], ['SIGKILL', 0]);
  });

  await t.test('a target that does not keep what it is given', async () => {
    const other = await emptyDatabase();
    execute(other, `
      CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.class = upper(NEW.class); RETURN NEW; END $$;
      CREATE FUNCTION attach() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN IF to_regclass('characters') IS NOT NULL THEN
        CREATE OR REPLACE TRIGGER shout BEFORE INSERT ON characters FOR EACH ROW EXECUTE FUNCTION shout(); END IF; END $$;
      CREATE EVENT TRIGGER attach ON ddl_command_end WHEN TAG IN ('CREATE TABLE') EXECUTE FUNCTION attach()`);
    dbRefused(/its table 'characters' does not read back as it was written/, 'copy', file, other);
    assert.equal(tablesAt(other), 0);
  });

  await t.test('a world that differs from its ledger, unless that is allowed', async () => {
    await sql(file, `UPDATE items SET count = 9 WHERE id = ${ore}`);
    dbRefused(/differs from its ledger, so nothing was copied/, 'copy', file, url);
    assert.equal(tablesAt(url), 0);
    assert.equal(dbOk('copy', '--allow-mismatches', file, url).mismatch_count, 1);
    const back = newFile();
    dbRefused(/differs from its ledger/, 'copy', url, back);
    assert.deepEqual(fs.readdirSync(path.dirname(back)), []);
  });

  await t.test("a target that has a world, or another program's tables", async () => {
    const before = fs.readFileSync(file);
    dbRefused(/it has a world already/, 'copy', file, url);
    dbRefused(/is there already/, 'copy', url, file);
    assert.deepEqual(fs.readFileSync(file), before);
    const other = await emptyDatabase();
    execute(other, 'CREATE TABLE invoices ()');
    dbRefused(/not a questd database.*invoices/, 'copy', file, other);
  });
});

test('verify gives the verdict that it gives of a file', async (t) => {
  const { file, ann, bob, sword, ore } = await playedWorld(t);
  const url = await emptyDatabase();
  dbOk('copy', file, url);
  assert.deepEqual(verify(url), { ok: true, schema: 1, items: 2, wallets: 2, entries: 4, mismatch_count: 0, mismatches: [] });
  assert.equal(db('verify', url.replace('postgresql:', 'postgres:')).stdout, 'ok: 2 items and 2 wallets agree with the ledger, of 4 entries\n');

  const tampering = `UPDATE items SET count = 9 WHERE id = ${ore};
    UPDATE items SET account = ${bob.account}, character = ${bob.id} WHERE id = ${sword};
    UPDATE balances SET amount = 7 WHERE character = ${bob.id}`;
  execute(url, tampering);
  await sql(file, tampering);
  const [anns, bobs] = [ann, bob].map(({ account, id }) => `account ${account}, character ${id}`);
  const { status, stdout } = db('verify', url);
  assert.deepEqual([status, stdout.split('\n')], [1, [
    `account ${ann.account}, stash, item ${ore}: holds 9 ore, and the ledger says 5`,
    `${anns}, item ${sword}: holds 0 sword, and the ledger says 1`,
    `${bobs}: holds 100 gold, and the ledger says 7`,
    `${bobs}, item ${sword}: holds 1 sword, and the ledger says 0`,
    '4 mismatches', '',
  ]]);
  assert.equal(db('verify', file).stdout, stdout);

  for (const [statement, cause] of [
    ['ALTER TABLE quests DROP progress', /it is damaged: column "progress"/],
    ['DELETE FROM meta', /it is damaged: its 'meta' table/],
    ['DROP TABLE ledger', /it is damaged: relation "ledger"/],
    ['UPDATE questd SET format = 1000', /newer questd/],
  ]) {
    execute(url, statement);
    dbRefused(cause, 'verify', url);
  }
});

test('verify and copy see one moment while a node commits', async (t) => {
  const url = await emptyDatabase();
  const [, ann, bob] = await openBazaar(t, 2, storedAt(url));
  let isReading = true;
  const trading = (async () => {
    for (let pair = [ann, bob]; isReading; pair.reverse()) await give(...pair, { wallet: { gold: 1 } });
  })();
  const files = [newFile(), newFile(), newFile()];
  for (const args of files.flatMap((file) => [['verify', url], ['copy', url, file]])) {
    assert.deepEqual(await once(spawn(QUESTD, ['db', ...args], { stdio: 'ignore' }), 'exit'), [0, null]);
  }
  isReading = false;
  await trading;
  assert.ok(verify(url).entries > 2);
  assert.match(db('copy', url, newFile()).stdout, /nodes are running: what they save from now on is not in the copy/);
});

test('a bad URL or a wrong call gives its cause, and never the password', async () => {
  const url = await emptyDatabase();
  dbRefused(/it is empty/, 'verify', url);
  dbRefused(/it is empty/, 'reopen', url);
  dbRefused(/does not exist/, 'verify', `${url}_missing`);
  dbRefused(/authentication failed/, 'verify', url.replace(PASSWORD, `${PASSWORD}x`));
  dbRefused(/malformed/, 'verify', `${url}?nonsense=1`);
  for (const args of [
    [url], ['verify', url, url], ['copy', url], ['copy', url, url], ['copy', 'a.db', 'b.db'], ['copy', 'a.db', url, url],
    ['backups', url], ['restore', url], ['reopen', 'a.db'], ['verify', '--allow-mismatches', url],
    ['verify', url.replace('postgresql', 'postgress')], ['verify', `user=questd password=${PASSWORD}`],
  ]) {
    assert.equal(db(...args).status, 2, args.join(' '));
  }
});
