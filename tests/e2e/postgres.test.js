// One node on PostgreSQL: what it keeps, and what stops it from starting.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { PASSWORD, Postgres, execute, query } = require('./support/postgres');
const { DRILL, Server, TOKEN, questd } = require('./support/server');

const serve = (t, url, settings = {}) => Server.start(t, { 'store.path': null, 'store.url': url, ...settings });

test('what was acknowledged is there after PostgreSQL crashes, and after the node restarts', async (t) => {
  const postgres = await Postgres.shared();
  const url = postgres.createDatabase();
  const server = await serve(t, url, { 'node.lease': 60, 'log.level': 'debug' });
  const ash = await server.player();
  await server.run(ash.id, { do: 'give', currency: 'gold', count: 30 });
  await postgres.restart('immediate');
  await server.run(ash.id, { do: 'give', currency: 'gold', count: 12 }, { do: 'give', item: 'potion', count: 3 });
  assert.deepEqual(query(url, 'SELECT amount FROM wallets'), [{ amount: 42 }]);

  await server.restart();
  const again = await server.player({ device: ash.device });
  assert.deepEqual([again.id, again.state.wallet.gold, again.items('potion')[0].count], [ash.id, 42, 3]);
  const metrics = await fetch(`${server.adminUrl}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } });
  for (const text of [server.log, await metrics.text(), JSON.stringify(await server.ok('status'))]) assert.ok(!text.includes(PASSWORD));
});

function assertRefused(settings, cause, args = []) {
  const usual = ['server.listen=127.0.0.1:0', 'admin.listen=127.0.0.1:0', `admin.token=${TOKEN}`, `game.dir=${DRILL}`, 'log.level=debug'];
  const { status, stdout, stderr } = questd(['serve', ...args, ...[...usual, ...settings].flatMap((setting) => ['--set', setting])]);
  assert.notEqual(status, 0, stderr);
  assert.equal(stdout, '');
  assert.match(stderr, cause);
  assert.doesNotMatch(stderr, /for-tests|hush/);
}

test('a URL that is wrong stops start-up with its cause, and no part of the password', async () => {
  const host = `127.0.0.1:${(await Postgres.shared()).port}`;
  const causes = {
    [`mysql://questd:hush@${host}/postgres`]: /store\.url must start with postgresql:\/\//,
    [`postgresql://questd:hush@${host}/postgres`]: /password authentication failed for user "questd"/,
    [`postgresql://${host}/postgres?user=questd&password=hush`]: /password authentication failed/,
    [`postgresql://questd:${PASSWORD}@${host}/missing`]: /database "missing" does not exist/,
    [`postgresql://questd:${PASSWORD}@${host}/postgres?colour=red`]: /an option that libpq does not know/,
    [`postgresql://questd:hush%zz@${host}/postgres`]: /the URL is malformed/,
    [`postgresql://questd:a@hush@${host}/postgres`]: /write @ as %40/,
    [`postgresql://questd:1/hush@${host}/postgres`]: /\/ as %2F/,
    'postgresql://127.0.0.1:hush/postgres': /the URL is malformed/,
  };
  for (const [url, cause] of Object.entries(causes)) assertRefused([`store.url=${url}`], cause);
});

test('a URL in the wrong place is not shown either', async () => {
  const url = (await Postgres.shared()).url();
  assertRefused([`store.url=${url}`, 'store.path=questd.db'], /set store\.path or store\.url, not both/);
  assertRefused([`store.path=${url}`], /did you mean store\.url\?/);
  assertRefused([`store.uri=${url}`], /unknown key 'store\.uri'/);
  assertRefused([`${url}?sslmode=disable`], /unknown key/);
  assertRefused([], /questd/, [url]);
  assertRefused([], /store\.url/, ['--config', url]);
});

test('node.url must be one that a client can open', () => {
  for (const url of ['http://a.example', 'ws://', 'ws://:7000', 'ws://a b', `ws://${'a'.repeat(200)}`]) {
    assertRefused([`node.url=${url}`], /node\.url must be ws:\/\/ or wss:\/\/ and a host/);
  }
});

test('a database that is down, or never answers, stops start-up', async (t) => {
  const postgres = await Postgres.shared();
  await postgres.stop();
  t.after(() => postgres.boot());
  assertRefused([`store.url=${postgres.url()}`], /Connection refused/);

  const mute = net.createServer((socket) => socket.destroy());
  await once(mute.listen(0, '127.0.0.1'), 'listening');
  t.after(() => mute.close());
  // It accepts nothing while this process waits for questd.
  assertRefused([`store.url=postgresql://questd:hush@127.0.0.1:${mute.address().port}/a?connect_timeout=2`], /timeout expired/);
});

test("a newer schema, another program's tables or another encoding stops start-up, and nothing is changed", async (t) => {
  const postgres = await Postgres.shared();
  const newer = postgres.createDatabase();
  await (await serve(t, newer)).stop();
  execute(newer, 'UPDATE questd SET format = 1000');
  assertRefused([`store.url=${newer}`], /from a newer questd: its schema is version 1000/);
  assert.deepEqual(query(newer, 'SELECT format, boots FROM questd, meta'), [{ format: 1000, boots: 1 }]);
  execute(newer, 'UPDATE questd SET format = 1');

  const foreign = postgres.createDatabase();
  execute(foreign, 'CREATE TABLE recipes (name text)');
  assertRefused([`store.url=${foreign}`], /not a questd database: it has other tables, such as 'recipes'/);
  assert.equal(execute(foreign, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"), 'recipes');

  execute(foreign, "CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'");
  assertRefused([`store.url=${postgres.url('latin')}`], /its encoding is LATIN1/);
});

test('owning the database is enough, and a role that may not make tables is told so', async (t) => {
  const postgres = await Postgres.shared();
  execute(postgres.url(), `CREATE ROLE studio LOGIN PASSWORD '${PASSWORD}'; CREATE DATABASE owned OWNER studio`);
  const asStudio = (url) => url.replace('questd:', 'studio:');
  const unowned = postgres.createDatabase();
  execute(unowned, 'REVOKE CREATE ON SCHEMA public FROM public');
  assertRefused([`store.url=${asStudio(unowned)}`], /permission denied for schema public/);
  await (await serve(t, asStudio(postgres.url('owned')))).player();
  assert.deepEqual(query(postgres.url('owned'), 'SELECT count(*) FROM characters'), [{ count: 1 }]);
});

test('nodes that start at once on an empty database make its tables once', async (t) => {
  const url = (await Postgres.shared()).createDatabase();
  await Promise.all([1, 2, 3].map(() => serve(t, url)));
  assert.deepEqual(query(url, 'SELECT epoch FROM nodes ORDER BY epoch'), [{ epoch: 1 }, { epoch: 2 }, { epoch: 3 }]);
});
