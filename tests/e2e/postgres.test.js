// One node on PostgreSQL: what it keeps, and what stops it from starting.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Postgres, query } = require('./support/postgres');
const { Server } = require('./support/server');

const serve = (t, url, settings = {}) => Server.start(t, { 'store.path': null, 'store.url': url, ...settings });

test('what was acknowledged is there after PostgreSQL crashes, and after the node restarts', async (t) => {
  const postgres = await Postgres.shared();
  const url = postgres.createDatabase();
  const server = await serve(t, url, { 'node.lease': 60 });
  const ash = await server.player();
  await server.run(ash.id, { do: 'give', currency: 'gold', count: 30 });
  await postgres.restart('immediate');
  await server.run(ash.id, { do: 'give', currency: 'gold', count: 12 }, { do: 'give', item: 'potion', count: 3 });
  assert.deepEqual(query(url, 'SELECT amount FROM wallets'), [{ amount: 42 }]);

  await server.restart();
  const again = await server.player({ device: ash.device });
  assert.deepEqual([again.id, again.state.wallet.gold, again.items('potion')[0].count], [ash.id, 42, 3]);
});
