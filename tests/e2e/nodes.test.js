// One world on several nodes: who has which zone, and how players get from one node to another.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { Cluster, ISLES, eventually, isles } = require('./support/cluster');
const { query } = require('./support/postgres');
const { questd, scratch } = require('./support/server');

const gold = (client) => client.state.wallet.gold;

describe('zones', () => {
  test('a node has those that it names, and takes the others when their owner stops', async (t) => {
    const cluster = await Cluster.start(t, ['town, moor']);
    assert.deepEqual(cluster.owners(), { town: 0, cave: 0, moor: 0 });
    const second = await cluster.add({ 'node.zones': 'cave' });
    assert.deepEqual(cluster.owners(), { town: 0, cave: 1, moor: 0 });
    assert.equal(await second.stop(), 0);
    assert.deepEqual(cluster.owners(), { town: 0, cave: 0, moor: 0 });
  });

  test('nodes that name none share them evenly', async (t) => {
    const cluster = await Cluster.start(t, ['', '', '']);
    assert.deepEqual(Object.values(cluster.owners()).sort(), [0, 1, 2]);
  });

  test('a mistyped one stops start-up', async (t) => {
    const cluster = await Cluster.start(t, []);
    await assert.rejects(cluster.add({ 'node.zones': 'town,cavv' }), /node\.zones: the game has no zone 'cavv'; did you mean 'cave'\?/);
    assert.deepEqual(query(cluster.url, 'SELECT epoch FROM nodes'), []);
  });

  test('one that changes node keeps its variables, gets its monsters, and takes its players along', async (t) => {
    const cluster = await Cluster.start(t, ['town']);
    let ann = await cluster.go(await cluster.player(), 'cave');
    await ann.ok('game.ring');
    await ann.ok('game.ring');
    const second = await cluster.add({ 'node.zones': 'cave' });
    ann = await cluster.follow(ann);
    assert.equal(cluster.nodeOf(ann), second);
    assert.equal(ann.state.vars.bells, 2);
    assert.ok(ann.find('bat'));

    await ann.ok('game.ring');
    assert.equal(await second.stop(), 0);
    ann = await cluster.follow(ann);
    assert.equal(cluster.nodeOf(ann), cluster.nodes[0]);
    assert.equal(ann.state.vars.bells, 3);
    assert.equal(Object.values(ann.state.actors).filter(({ def }) => def === 'bat').length, 1);
  });

  test('a reload that adds one and removes one is followed by the leases', async (t) => {
    const game = isles();
    const cluster = await Cluster.start(t, ['town', 'cave'], game);
    const changed = isles({ zones: { moor: null, fen: { size: [9, 9] } }, ops: { go_moor: null, go_fen: { actions: [{ do: 'teleport', zone: 'fen', pos: [1, 1] }] } } });
    fs.cpSync(changed['game.dir'], game['game.dir'], { recursive: true });
    for (const node of cluster.nodes) await node.ok('reload');
    await eventually(() => Object.keys(cluster.owners()).sort().join() === 'cave,fen,town');
    assert.equal((await cluster.go(await cluster.player(), 'fen')).me.zone, 'fen');
  });
});

describe('a handover', () => {
  test('saves the character, passes its account, and sends the event and then 4004', async (t) => {
    const cluster = await Cluster.start(t);
    const [town, cave] = cluster.nodes;
    const ann = await cluster.player();
    const bob = await cluster.player();
    await ann.ok('equip', { item: ann.items('sword')[0].id });
    await ann.ok('game.go_cave');
    assert.equal(await ann.closed, 4004);
    assert.deepEqual(ann.events.at(-1), { ev: 'redirect', url: cave.gameUrl });
    assert.equal(cluster.holderOf(ann.account), 1);
    await bob.sync();
    assert.equal(bob.state.actors[ann.id], undefined);

    const there = await cluster.resume(ann, cave.gameUrl);
    await there.ok('character.enter', { character: ann.id });
    assert.deepEqual([there.me.zone, there.me.pos, gold(there), there.me.stats.might], ['cave', [5, 5], 999, 15]);
    // It has logged in once, and come into two zones.
    assert.deepEqual([there.me.vars.logins, there.me.vars.arrivals], [1, 2]);
    assert.equal(cluster.nodeOf(await cluster.go(there, 'town')), town);
  });

  test('follows a portal, and an operator\'s teleport', async (t) => {
    const cluster = await Cluster.start(t);
    const [town, cave] = cluster.nodes;
    let ann = await cluster.player();
    await ann.ok('move', { to: [9, 5] });
    await town.advance(1000);
    ann = await cluster.follow(ann);
    assert.equal(ann.me.zone, 'cave');
    await cave.run(ann.id, { do: 'teleport', zone: 'town', pos: [1, 2] });
    ann = await cluster.follow(ann);
    assert.deepEqual([ann.me.zone, ann.me.pos], ['town', [1, 2]]);
  });

  test('runs nothing that was sent behind the move, and a key is honoured at the next node', async (t) => {
    const cluster = await Cluster.start(t);
    const ann = await cluster.player();
    const [move, behind] = await Promise.allSettled([ann.ok('game.go_cave', { key: 'k' }), ann.ok('game.go_moor')]);
    assert.deepEqual([move.status, behind.reason.code], ['fulfilled', 4004]);
    const there = await cluster.follow(ann);
    await there.ok('game.go_cave', { key: 'k' });
    assert.deepEqual([there.me.zone, gold(there)], ['cave', 999]);
  });

  test('cannot carry a write to the other node\'s zone', async (t) => {
    const cluster = await Cluster.start(t);
    const [town] = cluster.nodes;
    const ann = await cluster.player();
    await town.run(ann.id, { do: 'teleport', zone: 'cave', pos: [1, 1] }, { do: 'set', variable: 'bells', to: 7 });
    assert.equal((await cluster.follow(ann)).state.vars.bells, 0);
    assert.deepEqual(query(cluster.url, "SELECT value FROM variables WHERE name = 'bells'"), []);
    assert.match(town.log, /'bells' was not set: its zone is on another node/);
  });

  test('is replayed from the journal of each node', async (t) => {
    const game = isles();
    const journals = [0, 1].map(() => path.join(scratch(), 'journal'));
    const cluster = await Cluster.start(t, [], game);
    await cluster.add({ 'node.zones': 'town', 'journal.path': journals[0] });
    let ann = await cluster.go(await cluster.player(), 'cave');
    await ann.ok('game.ring');
    await cluster.add({ 'node.zones': 'cave', 'journal.path': journals[1] });
    ann = await cluster.follow(ann);
    await ann.ok('game.ring');
    for (const zone of ['crypt', 'town', 'cave']) ann = await cluster.go(ann, zone);
    for (const node of cluster.nodes) assert.equal(await node.stop(), 0);
    for (const journal of journals) {
      assert.match(fs.readFileSync(journal, 'utf8'), /"is":"depart".*"is":"hash"/s);
      const { status, stdout, stderr } = questd(['replay', journal, game['game.dir']]);
      assert.equal(status, 0, stdout + stderr);
    }
  });
});

describe('instances', () => {
  test('spread over the nodes, and a player comes back to its own from anywhere', async (t) => {
    const cluster = await Cluster.start(t);
    const inside = new Map();
    // Each is as likely to be on either node, so forty on one would be a fault.
    for (let i = 0; i < 40 && inside.size < 2; i++) {
      const player = await cluster.go(await cluster.player(), 'crypt');
      assert.equal(player.me.zone, 'crypt');
      inside.set(cluster.nodeOf(player), player);
    }
    assert.equal(inside.size, 2);
    for (const [node, player] of inside) {
      const ghoul = player.find('ghoul');
      await player.close();
      const again = await cluster.enter(player, cluster.nodes.find((other) => other !== node).gameUrl);
      assert.deepEqual([cluster.nodeOf(again), again.find('ghoul')], [node, ghoul]);
    }
  });

  test('of a node that stops send their players back', async (t) => {
    const cluster = await Cluster.start(t, ['town', 'crypt']);
    let ann = await cluster.go(await cluster.player(), 'crypt');
    assert.equal(cluster.nodeOf(ann), cluster.nodes[1]);
    assert.equal(await cluster.nodes[1].stop(), 0);
    ann = await cluster.follow(ann);
    assert.deepEqual([ann.me.zone, ann.me.pos], ['town', ISLES.zones.crypt.return_to.pos]);
  });
});

describe('a rolling restart', () => {
  test('of each node in turn only ever hands players over', async (t) => {
    const cluster = await Cluster.start(t, ['town', 'cave', 'moor']);
    let players = [];
    for (const zone of ['town', 'cave', 'moor']) players.push(await cluster.go(await cluster.player(), zone));
    const playOn = async () => {
      players = await Promise.all(players.map((player) => player.sync().then(() => player, () => cluster.follow(player))));
      for (const player of players) await player.ok('game.ring');
    };
    for (const node of cluster.nodes) {
      assert.equal(await node.stop(), 0);
      await playOn();
      await node.boot();
      await playOn();
    }
    assert.deepEqual(cluster.owners(), { town: 0, cave: 1, moor: 2 });
    assert.deepEqual(players.map((player) => [cluster.nodes.indexOf(cluster.nodeOf(player)), player.state.vars.bells, player.me.vars.logins]),
      [[0, 6, 1], [1, 6, 1], [2, 6, 1]]);
  });

  test('can start with a drain, and a node whose drain is cancelled gets its zones back', async (t) => {
    const cluster = await Cluster.start(t);
    const [town, cave] = cluster.nodes;
    let ann = await cluster.player();
    await town.ok('drain', { seconds: 0 });
    ann = await cluster.follow(ann);
    assert.equal(cluster.nodeOf(ann), cave);
    assert.equal(cluster.nodeOf(await cluster.player({ node: town })), cave);
    await town.ok('drain.cancel');
    assert.equal(cluster.nodeOf(await cluster.follow(ann)), town);
  });
});

test('a request that saves nothing commits nothing', async (t) => {
  const cluster = await Cluster.start(t);
  const ann = await cluster.player();
  const commits = () => query(cluster.url, 'SELECT sum(number) FROM commits')[0].sum;
  let before;
  // What entering changed is saved within a few seconds.
  await ann.ok('game.ring');
  await eventually(async () => {
    before = commits();
    for (let i = 0; i < 50; i++) await Promise.all([ann.ok('resync'), ann.ok('character.list'), ann.ok('ping')]);
    return commits() === before;
  });
  await ann.ok('game.ring');
  assert.ok(commits() > before);
});
