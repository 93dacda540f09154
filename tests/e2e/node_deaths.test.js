// Nodes that are killed, frozen or cut off. `db verify` must pass after each test.
'use strict';
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { Cluster, eventually } = require('./support/cluster');
const { query } = require('./support/postgres');
const { verify } = require('./support/server');
const { Wiretap } = require('./support/wiretap');
const { Pair, workshop } = require('./support/workshop');

// For a node whose lease must run out by itself. A stall of two seconds does not yet make the others doubt it.
const SHORT_LEASE = { 'node.lease': 6 };
const KILLS = Number(process.env.KILLS ?? 3);
const KEY = 'the-one-that-is-caught';

const gold = (client) => client.state.wallet.gold;

/** The first node has the town, and reaches the database through a tap. The second has the cave. */
async function start(t, townSettings = {}) {
  const cluster = await Cluster.start(t, []);
  const tap = await Wiretap.start(t, cluster.url);
  const town = await cluster.add({ 'node.zones': 'town', 'store.url': tap.url, ...townSettings });
  const cave = await cluster.add({ 'node.zones': 'cave' });
  return { cluster, tap, town, cave };
}

/** Kills it, and resolves to the players once they are in the world again. */
async function kill(cluster, node, ...players) {
  await cluster.kill(node);
  return Promise.all(players.map((player) => cluster.recover(player)));
}

describe('kill -9', () => {
  for (const [moment, isKept] of [['before', false], ['during', false], ['after', true]]) {
    test(`${moment} the commit of a trade leaves it ${isKept ? 'whole' : 'undone'}`, async (t) => {
      const { cluster, tap, town } = await start(t);
      let [ann, bob] = [await cluster.player(), await cluster.player()];
      const sword = ann.items('sword')[0].id;
      await ann.ok('trade.open', { actor: bob.id });
      await bob.ok('trade.open', { actor: ann.id });
      await ann.ok('trade.offer', { items: [sword] });
      const { revision } = await bob.ok('trade.offer', { wallet: { gold: 30 } });
      await ann.ok('trade.accept', { revision });
      const caught = tap.catchCommit(KEY, moment);
      const unanswered = assert.rejects(bob.request('trade.accept', { revision, key: KEY }), { code: 1006 });
      await caught;
      const told = ann;
      [ann, bob] = await kill(cluster, town, ann, bob);
      await unanswered;
      assert.equal(gold(told), 1000);

      const holdings = () => [gold(ann), gold(bob), sword in ann.state.items, sword in bob.state.items];
      const expected = isKept ? [1030, 970, false, true] : [1000, 1000, true, false];
      assert.deepEqual(holdings(), expected);
      assert.equal((await bob.request('trade.accept', { revision, key: KEY })).ok, isKept);
      await ann.sync();
      assert.deepEqual(holdings(), expected);
    });

    test(`${moment} the commit of a handover leaves the character on one side of it`, async (t) => {
      const { cluster, tap, town } = await start(t);
      let ann = await cluster.player();
      const caught = tap.catchCommit(KEY, moment);
      const unanswered = assert.rejects(ann.request('game.go_cave', { key: KEY }), { code: 1006 });
      await caught;
      assert.equal(cluster.holderOf(ann.account), isKept ? 1 : 0);
      [ann] = await kill(cluster, town, ann);
      await unanswered;
      assert.deepEqual([ann.me.zone, gold(ann), ann.items('sword').length], isKept ? ['cave', 999, 1] : ['town', 1000, 1]);
      await ann.ok('game.go_cave', { key: KEY });
      assert.deepEqual([ann.me.zone, gold(ann)], ['cave', 999]);
    });
  }

  test('of the node that a character is on its way to', async (t) => {
    const cluster = await Cluster.start(t, ['town', 'cave'], SHORT_LEASE);
    const [town, cave] = cluster.nodes;
    let ann = await cluster.player();
    await ann.ok('game.go_cave');
    assert.equal(await ann.closed, 4004);
    await cave.stop('SIGKILL');
    const killedAt = Date.now();
    ann = await cluster.recover(ann);
    assert.ok(Date.now() - killedAt < 2 * SHORT_LEASE['node.lease'] * 1000, 'its zones come back within two leases');
    assert.deepEqual([cluster.nodeOf(ann), ann.me.zone, gold(ann), ann.me.vars.logins], [town, 'cave', 999, 1]);
  });

  test('of a node that comes straight back at the same address', async (t) => {
    const cluster = await Cluster.start(t, ['']);
    const [node] = cluster.nodes;
    const ann = await cluster.go(await cluster.player(), 'cave');
    await ann.ok('game.ring');
    await cluster.kill(node);
    await node.boot();
    const again = await node.player({ device: ann.device });
    assert.deepEqual([again.id, gold(again), again.state.vars.bells], [ann.id, 999, 1]);
  });

  test(`${KILLS} times under a load of chores and trades`, async (t) => {
    const cluster = await Cluster.start(t, ['', ''], workshop());
    const known = new Map();
    const door = {
      async player({ device } = {}) {
        const client = await (device ? cluster.recover(known.get(device)) : cluster.player());
        known.set(client.device, client);
        return client;
      },
    };
    const pairs = [await Pair.join(door), await Pair.join(door)];
    for (let round = 0; round < KILLS; round++) {
      const owner = cluster.nodes[cluster.owners().floor];
      let replies = 20 + (round * 13) % 40;
      await Promise.all(pairs.map(async (pair) => {
        try {
          for (;;) await pair.takeTurn(() => replies-- === 0 && owner.stop('SIGKILL'));
        } catch (error) {
          if (owner.isRunning || error instanceof assert.AssertionError) throw error;
        }
      }));
      await owner.exited;
      cluster.cutLease(owner);
      await Promise.all(pairs.map((pair) => pair.resume(door)));
      verify(cluster.url);
      await owner.boot();
    }
    assert.ok(Pair.counts.trades >= KILLS);
  });
});

describe('a node past its lease', () => {
  /** Meanwhile the character goes on at the other node, and pays 1 gold there. */
  async function playElsewhere(cluster, cave, ann) {
    const again = await cluster.recover(ann, await eventually(() => cluster.owners().town === 1 && cave.gameUrl));
    assert.deepEqual([cluster.nodeOf(again), again.me.zone, gold(again), again.state.vars.bells], [cave, 'town', 1000, 1]);
    await again.ok('game.go_town');
    return again;
  }

  /** It joins again, gets its zone back, and has written nothing of what it had in hand. */
  async function assertRejoins(cluster, town, player) {
    const back = await cluster.follow(player);
    assert.deepEqual([cluster.nodeOf(back), back.me.zone, gold(back), back.state.vars.bells], [town, 'town', 999, 1]);
    assert.match(town.log, /stopped serving.*has ended this one's lease/s);
    assert.equal(query(cluster.url, 'SELECT epoch FROM nodes').length, 2);
  }

  test('by SIGSTOP acknowledges nothing after SIGCONT, and drops its players', async (t) => {
    const { cluster, town, cave } = await start(t, SHORT_LEASE);
    const [ann, idler] = [await cluster.player(), await cluster.player()];
    await ann.ok('game.ring');
    town.process.kill('SIGSTOP');
    const again = await playElsewhere(cluster, cave, ann);
    const frames = ann.frames.length;
    const unanswered = ['game.ring', 'game.go_moor', 'ping'].map((op) => assert.rejects(ann.request(op), { code: 1013 }));
    town.process.kill('SIGCONT');
    await Promise.all(unanswered);
    assert.deepEqual([await idler.closed, ann.frames.length], [1013, frames]);
    await assertRejoins(cluster, town, again);
  });

  test('is still drained when it joins again', async (t) => {
    const cluster = await Cluster.start(t);
    const [town] = cluster.nodes;
    const nodes = () => query(cluster.url, `SELECT is_draining FROM nodes WHERE url = '${town.gameUrl}'`);
    await town.ok('drain', { seconds: 0 });
    town.process.kill('SIGSTOP');
    cluster.cutLease(town);
    await eventually(() => !nodes().length && Object.keys(cluster.owners()).length === 3);
    town.process.kill('SIGCONT');
    await eventually(() => nodes()[0]?.is_draining);
    assert.deepEqual(cluster.owners(), { town: 1, cave: 1, moor: 1 });
  });

  for (const moment of ['before', 'during']) {
    test(`frozen ${moment} a commit blocks no takeover, and can never finish it`, async (t) => {
      const { cluster, tap, town, cave } = await start(t, SHORT_LEASE);
      const ann = await cluster.player();
      await ann.ok('game.ring');
      const caught = tap.catchCommit(KEY, moment);
      const unanswered = assert.rejects(ann.request('game.ring', { key: KEY }), { code: 1013 });
      const cut = await caught;
      town.process.kill('SIGSTOP');
      const again = await playElsewhere(cluster, cave, ann);
      cut();
      town.process.kill('SIGCONT');
      await unanswered;
      await assertRejoins(cluster, town, again);
    });
  }

  test('by losing its way to the database has stopped serving before another starts', async (t) => {
    const { cluster, tap, town, cave } = await start(t, SHORT_LEASE);
    const ann = await cluster.player();
    await ann.ok('game.ring');
    tap.isSevered = true;
    const unanswered = assert.rejects(ann.request('game.ring'), { code: 1013 });
    const again = await playElsewhere(cluster, cave, ann);
    // A node that still served would answer this without the database.
    const late = await town.connect();
    await assert.rejects(late.request('ping'));
    assert.equal(await late.closed, 1013);
    await unanswered;
    assert.equal((await fetch(`${town.adminUrl}/healthz`)).status, 503);
    tap.mend();
    await assertRejoins(cluster, town, again);
  });
});
