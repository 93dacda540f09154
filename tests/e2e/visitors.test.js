// Logging in at a node that does not have the account, or the character's zone.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { Cluster } = require('./support/cluster');
const { query } = require('./support/postgres');

const LOGIN = { name: 'Ann', password: 'correct horse' };

test('entering at the wrong node is refused with the URL of the right one', async (t) => {
  const cluster = await Cluster.start(t, ['town']);
  const [town] = cluster.nodes;
  const cave = await cluster.add({ 'node.zones': 'cave', 'node.url': 'wss://cave.example.com/play' });
  const client = await cave.connect();
  const { account, session } = await client.ok('auth.guest', { device: crypto.randomUUID() });
  const { character } = await client.ok('character.create', { name: 'Ann' });
  assert.deepEqual((await client.refused('redirect', 'character.enter', { character })).details, { url: town.gameUrl });
  assert.equal(cluster.holderOf(account), 0);
  assert.deepEqual(await client.ok('character.list'), { characters: [{ character, name: 'Ann', level: 1 }] });
  await client.refused('not_found', 'character.enter', { character: account });
  await client.refused('wrong_state', 'auth.resume', { session });
  await client.refused('wrong_state', 'game.ring');

  const ann = await cluster.enter({ session, id: character }, town.gameUrl);
  await ann.ok('game.go_cave');
  assert.equal(await ann.closed, 4004);
  assert.equal(ann.events.at(-1).url, 'wss://cave.example.com/play');
  // The connection that stayed behind can fetch the account back.
  await client.ok('character.enter', { character });
  assert.equal(client.state.actors[character].zone, 'cave');
});

test('a login elsewhere gives a session that is good everywhere, and leaves the player be', async (t) => {
  const cluster = await Cluster.start(t);
  const [town, cave] = cluster.nodes;
  const ann = await cluster.player();
  await ann.ok('auth.register', LOGIN);
  await (await cave.connect()).refused('not_authenticated', 'auth.login', { ...LOGIN, password: 'wrong' });
  for (const [op, fields] of [['auth.login', LOGIN], ['auth.guest', { device: ann.device }]]) {
    const visitor = await cave.connect();
    const { account, session } = await visitor.ok(op, fields);
    assert.equal(account, ann.account);
    assert.equal((await visitor.ok('character.list')).characters[0].character, ann.id);
    await (await town.connect()).ok('auth.resume', { session });
    // What changes the account is done where it is being played.
    for (const change of [['character.create', { name: 'Second' }], ['auth.revoke'], ['auth.register', { ...LOGIN, name: 'Other' }]])
      assert.equal((await visitor.refused('redirect', ...change)).details.url, town.gameUrl);
  }
  await ann.ok('game.ring');
  assert.equal(cluster.holderOf(ann.account), 0);
});

test('an account that nobody is playing goes to whichever connection needs it', async (t) => {
  const cluster = await Cluster.start(t);
  const ann = await cluster.player();
  await ann.ok('character.leave');
  const visitor = await cluster.resume(ann, cluster.nodes[1].gameUrl);
  await visitor.ok('character.create', { name: 'Second' });
  assert.equal(cluster.holderOf(ann.account), 1);
  await ann.ok('character.create', { name: 'Third' });
  assert.equal(cluster.holderOf(ann.account), 0);
  assert.deepEqual((await visitor.ok('character.list')).characters.slice(1).map(({ name }) => name), ['Second', 'Third']);
});

test('a visitor whose session is revoked, or who is banned, can do nothing more', async (t) => {
  const cluster = await Cluster.start(t);
  const [town, cave] = cluster.nodes;
  const ann = await cluster.player();
  const isTurnedAway = async (visitor, code) => {
    const reply = await visitor.request('character.enter', { character: ann.id }).catch(() => undefined);
    if (reply) assert.equal(reply.error.code, code);
    assert.equal(await visitor.closed, 4002);
  };
  const revoked = await cluster.resume(ann, cave.gameUrl);
  const { session } = await ann.ok('auth.revoke');
  await isTurnedAway(revoked, 'not_authenticated');
  await (await cave.connect()).refused('not_authenticated', 'auth.resume', { session: ann.session });

  const banned = await cluster.resume({ session }, cave.gameUrl);
  await town.ok('ban', { account: ann.account });
  await isTurnedAway(banned, 'forbidden');
  await (await cave.connect()).refused('forbidden', 'auth.guest', { device: ann.device });
});

test('one account that enters on two nodes at once has one actor', async (t) => {
  const cluster = await Cluster.start(t);
  const first = await cluster.player();
  const { character: second } = await first.ok('character.create', { name: 'Second' });
  await (await cluster.go(first, 'cave')).close();
  const characters = [second, first.id];
  const watchers = [await cluster.player(), await cluster.go(await cluster.player(), 'cave')];

  for (let round = 0; round < 10; round++) {
    const clients = await Promise.all(cluster.nodes.map((node) => cluster.resume(first, node.gameUrl)));
    await Promise.all(clients.map((client, i) => client.ok('character.enter', { character: characters[i] })));
    const loser = await Promise.race(clients.map((client, i) => client.closed.then(() => i)));
    assert.equal(await clients[loser].closed, 4001);
    await clients[1 - loser].ok('game.ring');
    for (const watcher of watchers) await watcher.sync();
    assert.deepEqual(watchers.map((watcher, i) => characters[i] in watcher.state.actors), [loser !== 0, loser !== 1]);
    if (round % 2) await clients[1 - loser].close();
  }
});

test('one character that enters through two nodes at once is one actor', async (t) => {
  const cluster = await Cluster.start(t);
  const ann = await cluster.player();
  await ann.close();
  const clients = await Promise.all(cluster.nodes.map((node) => cluster.enter(ann, node.gameUrl)));
  assert.deepEqual(clients.map((client) => cluster.nodeOf(client)), [cluster.nodes[0], cluster.nodes[0]]);
  assert.equal(await Promise.race(clients.map((client) => client.closed)), 4001);
  assert.deepEqual(await Promise.all(cluster.nodes.map(async (node) => (await node.ok('status')).players)), [1, 0]);
});

test('a name or a device that two nodes are asked for at once is given once', async (t) => {
  const cluster = await Cluster.start(t);
  for (let round = 0; round < 10; round++) {
    const device = crypto.randomUUID();
    const twins = await Promise.all(cluster.nodes.map((node) => node.connect()));
    const [one, other] = await Promise.all(twins.map((client) => client.ok('auth.guest', { device })));
    assert.equal(one.account, other.account);

    const rivals = await Promise.all(cluster.nodes.map((node) => node.connect()));
    for (const client of rivals) await client.ok('auth.guest', { device: crypto.randomUUID() });
    const replies = await Promise.all(rivals.map((client, i) => client.request('character.create', { name: `${i ? 'ANN' : 'ann'}${round}` })));
    assert.deepEqual(replies.map((reply) => reply.error?.details.reason ?? 'made').sort(), ['made', 'taken']);
  }
  assert.deepEqual(query(cluster.url, 'SELECT key FROM reserved_keys'), []);
});
