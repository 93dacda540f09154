// What holds on one node holds when a battle, a run, a drain or a reload meets a change of node.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { Cluster, ISLES, eventually, isles } = require('./support/cluster');
const { query } = require('./support/postgres');
const { Wiretap } = require('./support/wiretap');

const rewrite = (game, patch) => fs.cpSync(isles(patch)['game.dir'], game['game.dir'], { recursive: true });

test('a battle goes on for a player who comes back, though its zone has changed node', async (t) => {
  const cluster = await Cluster.start(t, ['cave'], isles({
    pools: { hp: { max: 10, vital: true } },
    battles: { brawl: { zone: 'crypt', foes: { foe: { actor: 'ghoul', pos: [3, 3] } }, desertion: 'lose' } },
  }));
  const [first] = cluster.nodes;
  const ann = await cluster.player();
  await first.run(ann.id, { do: 'battle', battle: 'brawl' });
  const second = await cluster.add({ 'node.zones': 'town' });
  await ann.close();
  const again = await cluster.enter(ann, second.gameUrl);
  assert.deepEqual([cluster.nodeOf(again).gameUrl, again.state.battle?.def], [first.gameUrl, 'brawl']);
  await again.ok('battle.concede');
  assert.equal(cluster.nodeOf(await cluster.follow(again)), second);
});

test('a run parts a character from its instances on other nodes', async (t) => {
  const cluster = await Cluster.start(t, ['town', 'crypt'], isles({ runs: { delve: {} } }));
  let ann = await cluster.player();
  const visit = async () => {
    ann = await cluster.go(ann, 'crypt');
    await ann.ok('game.ring');
    const { bells } = ann.state.vars;
    ann = await cluster.go(ann, 'town');
    return bells;
  };
  assert.deepEqual([await visit(), await visit()], [1, 2]);
  await ann.ok('run.start', { run: 'delve' });
  assert.deepEqual([await visit(), await visit()], [1, 2]);

  // It keeps the one that it stands in.
  ann = await cluster.go(ann, 'crypt');
  await ann.ok('run.abandon');
  ann = await cluster.go(ann, 'town');
  assert.equal(await visit(), 3);
});

test('one who logged out in an instance of a drained node is sent back, wherever it enters', async (t) => {
  const cluster = await Cluster.start(t, ['town', 'crypt']);
  const [town, crypt] = cluster.nodes;
  const players = [];
  for (const node of cluster.nodes) players.push([await cluster.go(await cluster.player(), 'crypt'), node]);
  for (const [player] of players) await player.ok('character.leave');
  await crypt.ok('drain', { seconds: 0 });
  await eventually(() => query(cluster.url, 'SELECT epoch FROM nodes WHERE is_draining').length);
  for (const [player, node] of players) {
    const again = await cluster.enter(player, node.gameUrl);
    assert.deepEqual([cluster.nodeOf(again).gameUrl, again.me.zone, again.me.pos], [town.gameUrl, 'town', ISLES.zones.crypt.return_to.pos]);
  }
});

test('a handover gets past maintenance, but not after a minute', async (t) => {
  const cluster = await Cluster.start(t);
  const [ann, bob] = [await cluster.player(), await cluster.player()];
  const [town, cave] = cluster.nodes;
  await town.ok('maintenance', { on: true });
  await bob.ok('game.go_cave');
  assert.equal((await cluster.go(ann, 'cave')).me.zone, 'cave');
  await cave.advance(120_000);
  await (await cluster.resume(bob, cave.gameUrl)).refused('forbidden', 'character.enter', { character: bob.id });
});

test('what lay in a zone is gone when the zone comes back', async (t) => {
  const cluster = await Cluster.start(t, ['town', 'cave'], isles({ game: { loot: { dropping: true } } }));
  const [town] = cluster.nodes;
  let ann = await cluster.player();
  await ann.ok('item.drop', { item: 'sword' });
  await town.ok('drain', { seconds: 0 });
  ann = await cluster.follow(ann);
  await town.ok('drain.cancel');
  await (await cluster.follow(ann)).refused('not_found', 'item.pick_up');
});

test('loot that follows a teleport to another node goes to the bag', async (t) => {
  const cluster = await Cluster.start(t, ['town', 'cave'], isles({ loot: { seam: { entries: [{ item: 'ore', count: 3 }] } } }));
  const ann = await cluster.player();
  await cluster.nodes[0].run(ann.id, { do: 'teleport', zone: 'cave', pos: [1, 1] }, { do: 'loot', table: 'seam', to: 'personal' });
  assert.deepEqual((await cluster.follow(ann)).items('ore').map(({ count }) => count), [3]);
});

test('two nodes that give the same address are reported', async (t) => {
  const cluster = await Cluster.start(t, ['town', 'cave'], { 'node.url': 'ws://twin.invalid' });
  await eventually(() => cluster.nodes.every((node) => /also has the node\.url ws:\/\/twin\.invalid/.test(node.log)));
});

describe('a reload of one node', () => {
  test('writes nothing for an account that is on its way to another', async (t) => {
    const game = isles();
    const cluster = await Cluster.start(t, [], game);
    const tap = await Wiretap.start(t, cluster.url);
    const town = await cluster.add({ 'node.zones': 'town', 'store.url': tap.url });
    const cave = await cluster.add({ 'node.zones': 'cave' });
    const ann = await cluster.player();
    await ann.ok('game.ring');
    const caught = tap.catchCommit('in-mid-handover', 'after');
    const moved = ann.request('game.go_cave', { key: 'in-mid-handover' });
    const cut = await caught;
    const there = await cluster.enter(ann, cave.gameUrl);
    rewrite(game, { items: { sword: null, sabre: { ...ISLES.items.sword, renamed_from: ['sword'] } }, actors: { hero: { items: null } } });
    const reloaded = town.ok('reload');
    await eventually(() => /reloaded/.test(town.log));
    cut();
    await Promise.allSettled([moved, reloaded]);
    await there.ok('equip', { item: 'sword' });
    await cluster.player();
    assert.deepEqual(query(cluster.url, `SELECT def, place FROM items WHERE account = ${ann.account}`), [{ def: 'sword', place: 'equipped' }]);
    assert.deepEqual(query(cluster.url, "SELECT entry FROM ledger WHERE def = 'sabre'"), []);
  });

  test('that renames a variable leaves those of other nodes\' zones to them', async (t) => {
    const game = isles();
    const cluster = await Cluster.start(t, ['town'], game);
    const ann = await cluster.player();
    await ann.ok('game.ring');
    await cluster.add({ 'node.zones': 'cave' });
    await ann.ok('game.ring');
    rewrite(game, { variables: { bells: null, chimes: { ...ISLES.variables.bells, renamed_from: ['bells'] } }, ops: { ring: null } });
    for (const node of cluster.nodes) await node.ok('reload');
    assert.equal(await cluster.nodes[0].stop(), 0);
    assert.equal((await cluster.follow(ann)).state.vars.chimes, 2);
  });

  test('that adds zones moves no other until every node has them', async (t) => {
    const game = isles();
    const cluster = await Cluster.start(t, ['', ''], game);
    const [first, second] = cluster.nodes;
    const before = cluster.owners();
    const passes = () => (first.log + second.log).match(/passing the zone/g).length;
    const passed = passes();
    rewrite(game, { zones: { fen: { size: [9, 9] }, glen: { size: [9, 9] }, tor: { size: [9, 9] } } });
    await first.ok('reload');
    await eventually(() => /serving the zone tor/.test(first.log));
    await cluster.player();
    assert.deepEqual([cluster.owners(), passes()], [{ ...before, fen: 0, glen: 0, tor: 0 }, passed]);
    await second.ok('reload');
    await eventually(() => Object.values(cluster.owners()).sort().join('') === '000111');
  });
});
