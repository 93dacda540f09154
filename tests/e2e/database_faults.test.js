// PostgreSQL restarts, and what it says is lost. `db verify` must pass after each test.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Cluster, eventually } = require('./support/cluster');
const { query } = require('./support/postgres');
const { Wiretap } = require('./support/wiretap');

const KEY = 'the-one-that-is-caught';

const gold = (client) => client.state.wallet.gold;
const epochs = (cluster) => query(cluster.url, 'SELECT epoch FROM nodes ORDER BY epoch');

async function startTapped(t) {
  const cluster = await Cluster.start(t, []);
  const tap = await Wiretap.start(t, cluster.url);
  for (const zones of ['town', 'cave']) await cluster.add({ 'node.zones': zones, 'store.url': tap.url });
  return { cluster, tap };
}

for (const mode of ['fast', 'immediate']) {
  test(`a restart (${mode}) within a lease drops nobody, and loses and doubles nothing`, async (t) => {
    const cluster = await Cluster.start(t, undefined, { 'node.lease': 60 });
    const players = [await cluster.player(), await cluster.go(await cluster.player(), 'cave')];
    const before = epochs(cluster);
    let isOver = false;
    const ringing = players.map(async (player) => {
      let rung = 0;
      for (let since = 0; since < 10; since += isOver) {
        const reply = await player.request('game.ring');
        if (reply.ok) rung++;
        else await eventually(async () => (await fetch(`${cluster.nodeOf(player).adminUrl}/healthz`)).ok);
        assert.equal(reply.error?.code ?? 'storage_unavailable', 'storage_unavailable');
      }
      return rung;
    });
    await cluster.postgres.restart(mode);
    isOver = true;
    const rung = await Promise.all(ringing);
    assert.deepEqual(query(cluster.url, "SELECT value::int FROM variables WHERE name = 'bells' ORDER BY owner DESC").map(({ value }) => value), rung);
    assert.deepEqual(epochs(cluster), before);
    assert.equal(gold(await cluster.go(players[0], 'cave')), 999);
  });
}

test('an outage longer than a lease drops everyone, and then the nodes go on with the same zones', async (t) => {
  const cluster = await Cluster.start(t, undefined, { 'node.lease': 6 });
  const players = [await cluster.player(), await cluster.go(await cluster.player(), 'cave')];
  for (const player of players) await player.ok('game.ring');
  const before = epochs(cluster);
  await cluster.postgres.stop('immediate');
  try {
    for (const player of players) assert.equal(await player.closed, 1013);
  } finally {
    await cluster.postgres.boot();
  }
  const again = await Promise.all(players.map((player) => cluster.recover(player)));
  assert.deepEqual(again.map((player) => [cluster.nodes.indexOf(cluster.nodeOf(player)), gold(player), player.state.vars.bells]), [[0, 1000, 1], [1, 999, 1]]);
  assert.deepEqual(epochs(cluster), before);
});

for (const moment of ['before', 'during', 'after']) {
  test(`a connection cut ${moment} a commit: the change and the handover each happen once`, async (t) => {
    const { cluster, tap } = await startTapped(t);
    const ann = await cluster.player();
    for (const [op, left] of [['game.go_town', 999], ['game.go_cave', 998]]) {
      const caught = tap.catchCommit(KEY + op, moment);
      const reply = ann.ok(op, { key: KEY + op });
      const cut = await caught;
      assert.equal(gold(ann), left + 1, 'nothing is told until the node knows');
      cut();
      await reply;
      assert.equal(gold(ann), left);
    }
    const there = await cluster.follow(ann);
    assert.deepEqual([there.me.zone, gold(there)], ['cave', 998]);
    assert.deepEqual(query(cluster.url, 'SELECT change FROM ledger WHERE change < 0'), [{ change: -1 }, { change: -1 }]);
  });
}

test('with every NOTIFY lost, letters and zones still arrive', async (t) => {
  const { cluster, tap } = await startTapped(t);
  const [town, cave] = cluster.nodes;
  tap.losesNotifications = true;
  let ann = await cluster.player();
  // The session is made by the other node.
  assert.equal((await (await cave.connect()).ok('auth.guest', { device: ann.device })).account, ann.account);
  ann = await cluster.go(ann, 'cave');
  assert.equal(await cave.stop(), 0);
  ann = await cluster.follow(ann);
  assert.deepEqual([cluster.nodeOf(ann), ann.me.zone, gold(ann)], [town, 'cave', 999]);
  assert.ok(tap.lostNotifications >= 3);
});
