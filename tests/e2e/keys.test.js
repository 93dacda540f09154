// A request that carries a `key` takes effect once, however often it is sent.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { eventually, sql } = require('./support/disk');
const { Server } = require('./support/server');

const DAY_MS = 24 * 60 * 60 * 1000;
const POTIONS = { do: 'give', item: 'potion', count: 10 };
const GOLD = { do: 'give', currency: 'gold', count: 7 };
const DESTROY = { item: 'potion', count: 2, key: 'k' };

async function withPotions(server) {
  const player = await server.player();
  await server.run(player.id, POTIONS);
  return player;
}

async function stage(t) {
  const server = await Server.start(t);
  return { server, player: await withPotions(server) };
}

async function crash(server) {
  await server.stop('SIGKILL');
  await server.boot();
}

const potions = (player) => player.items('potion')[0].count;
const gold = (server, player) => server.eval(player.id, "currency('gold')");

test('a repeat does nothing, even when it is sent before the first is answered', async (t) => {
  const { player } = await stage(t);
  await Promise.all([player.ok('item.destroy', DESTROY), player.ok('item.destroy', DESTROY)]);
  await player.ok('item.destroy', DESTROY);
  assert.equal(potions(player), 8);
  await player.ok('item.destroy', { ...DESTROY, key: 'K' });
  assert.equal(potions(player), 6);
});

test('a repeat gets the first result, where a new request would be refused', async (t) => {
  const { server, player } = await stage(t);
  await player.ok('cast', { ability: 'fireball', target: player.find('dummy') });
  const guard = { ability: 'guard', key: 'k' };
  assert.deepEqual(await player.ok('cast', guard), { queued: true });
  await server.advance(1500);
  await player.refused('on_cooldown', 'cast', { ability: 'guard' });
  assert.deepEqual(await player.ok('cast', guard), { queued: true });
  assert.equal(player.me.pools.mp, 100 - 20 - 10);
});

for (const [name, interrupt] of Object.entries({ 'a restart': (server) => server.restart(), 'a crash': crash })) {
  test(`a key outlives ${name}`, async (t) => {
    const { server, player } = await stage(t);
    await player.ok('item.destroy', DESTROY);
    await interrupt(server);
    const again = await server.player({ device: player.device });
    await again.ok('item.destroy', DESTROY);
    await again.refused('bad_request', 'item.destroy', { ...DESTROY, count: 3 });
    assert.equal(potions(again), 8);
  });
}

test('what a keyed request changed is committed with its key, durable or not', async (t) => {
  const { server, player } = await stage(t);
  await player.ok('cast', { ability: 'guard', key: 'k' });
  await crash(server);
  const { me } = await server.player({ device: player.device });
  assert.deepEqual([me.pools.mp, me.cooldowns.guard], [90, 30_000]);
});

test('the same key with another body or op is a bad request', async (t) => {
  const { player } = await stage(t);
  await player.ok('item.destroy', DESTROY);
  const error = await player.refused('bad_request', 'item.destroy', { ...DESTROY, count: 3 });
  assert.equal(error.details.field, 'key');
  await player.refused('bad_request', 'item.use', DESTROY);
  await player.refused('bad_request', 'character.create', { name: 'Second', key: 'k' });
  assert.equal(potions(player), 8);
});

test('the order of fields and the spelling of a number do not make another body', async (t) => {
  const { player } = await stage(t);
  await player.ok('item.destroy', DESTROY);
  player.socket.send('{ "key": "k", "count": 2.0, "item": "potion", "op": "item.destroy", "id": "respelled" }');
  await player.sync();
  assert.equal(player.frames.find((frame) => frame.id === 'respelled').ok, true);
  assert.equal(potions(player), 8);
});

test('a refusal is not remembered', async (t) => {
  const { server, player } = await stage(t);
  const twelve = { ...DESTROY, count: 12 };
  await player.refused('not_enough', 'item.destroy', twelve);
  await player.refused('not_enough', 'item.destroy', { ...DESTROY, count: 13 });
  await server.run(player.id, POTIONS);
  await player.ok('item.destroy', twelve);
  assert.equal(potions(player), 8);
});

test('a key holds up to 64 bytes, and all of them count', async (t) => {
  const { player } = await stage(t);
  await player.ok('item.destroy', { ...DESTROY, key: `${'é'.repeat(31)}aa` });
  await player.ok('item.destroy', { ...DESTROY, key: `${'é'.repeat(31)}ab` });
  await player.refused('bad_request', 'item.destroy', { ...DESTROY, key: `${'é'.repeat(32)}a` });
  assert.equal(potions(player), 6);
});

test('keys belong to the account: its characters share them, and others do not', async (t) => {
  const { server, player } = await stage(t);
  const other = await withPotions(server);
  await player.ok('item.destroy', DESTROY);
  await other.ok('item.destroy', DESTROY);
  assert.equal(potions(other), 8);

  const { character } = await player.ok('character.create', { name: 'Second' });
  await server.run(character, POTIONS);
  await player.ok('character.leave');
  await player.ok('character.enter', { character });
  await player.ok('item.destroy', DESTROY);
  assert.equal(potions(player), 10);
});

test('a key is kept for 24 hours from its first use, and can then be used anew', async (t) => {
  const { server, player } = await stage(t);
  await player.ok('item.destroy', DESTROY);
  await server.advance(DAY_MS - 1);
  await player.ok('item.destroy', DESTROY);
  assert.equal(potions(player), 8);
  await server.advance(1);
  const anew = { ...DESTROY, count: 3 };
  await player.ok('item.destroy', anew);
  assert.equal(potions(player), 5);

  await crash(server);
  const again = await server.player({ device: player.device });
  await again.ok('item.destroy', anew);
  assert.equal(potions(again), 5);
});

test('expired keys are deleted from the database, and live ones stay', async (t) => {
  const { server, player } = await stage(t);
  await player.ok('item.destroy', { ...DESTROY, key: 'old' });
  await server.advance(DAY_MS);
  await player.ok('item.destroy', { ...DESTROY, key: 'young' });
  await server.restart();
  const keys = () => sql(server.settings['store.path'], 'SELECT key FROM request_keys');
  await eventually(async () => (await keys()).length < 2, 100);
  assert.deepEqual(await keys(), [{ key: 'player:young' }]);
});

test('a repeated character.create returns the first character, from any connection', async (t) => {
  const server = await Server.start(t);
  const logIn = async () => {
    const client = await server.connect();
    await client.ok('auth.guest', { device: 'one device, many sockets' });
    return client;
  };
  const create = (client) => client.ok('character.create', { name: 'Once', key: 'k' });
  const [first, racing] = await Promise.all([await logIn(), await logIn()].map(create));
  assert.deepEqual(racing, first);
  await crash(server);
  const client = await logIn();
  assert.deepEqual(await create(client), first);
  assert.deepEqual((await client.ok('character.list')).characters, [{ ...first, name: 'Once', level: 1 }]);
});

test('a keyed admin run applies once: online, offline and after a crash', async (t) => {
  const { server, player } = await stage(t);
  const body = { actor: player.id, actions: [GOLD], key: 'order 1' };
  const runTwice = async () => {
    const replies = await Promise.all([server.admin('run', body), server.admin('run', body)]);
    assert.deepEqual([...replies.map((reply) => reply.status), await gold(server, player)], [200, 200, 7]);
  };
  await runTwice();
  await player.close();
  await runTwice();
  await crash(server);
  await runTwice();
  const changed = await server.admin('run', { ...body, actions: [{ ...GOLD, count: 8 }] });
  assert.deepEqual([changed.status, changed.error.code], [400, 'bad_request']);
});

test('a refused admin run is not remembered', async (t) => {
  const { server, player } = await stage(t);
  const body = { actor: player.id, actions: [{ do: 'take', currency: 'gold', count: 5 }], key: 'fee' };
  assert.equal((await server.admin('run', body)).error.code, 'not_enough');
  await server.run(player.id, GOLD);
  assert.equal((await server.admin('run', body)).ok, true);
  assert.equal(await gold(server, player), 2);
});

test("a player cannot use up an operator's key", async (t) => {
  const { server, player } = await stage(t);
  for (const key of ['k', 'admin:k']) await player.ok('item.destroy', { ...DESTROY, key });
  assert.equal((await server.admin('run', { actor: player.id, actions: [GOLD], key: 'k' })).ok, true);
  assert.equal(await gold(server, player), 7);
});

test('a keyed admin run on a monster applies once, and is answered when the monster is gone', async (t) => {
  const { server, player } = await stage(t);
  const dummy = player.find('dummy');
  const body = { actor: dummy, actions: [{ do: 'damage', type: 'poison', amount: 100 }], key: 'k' };
  await server.admin('run', body);
  await server.admin('run', body);
  assert.equal(await server.eval(dummy, 'hp'), 9900);
  await crash(server);
  assert.equal((await server.admin('run', body)).ok, true);
  assert.equal((await server.admin('run', { ...body, key: 'new' })).error.code, 'not_found');
});
