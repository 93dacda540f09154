// What clients are told of projectiles and volumes.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, Server, writeGame } = require('./support/server');

// Each id says who may know of it.
const VEILED = {
  volumes: {
    open_mist: { radius: 3, duration: 2 },
    party_mist: { extends: 'open_mist', visible: 'party' },
    own_mist: { extends: 'open_mist', visible: 'owner' },
    secret_mist: {
      extends: 'open_mist', visible: 'server', side: 'any', period: 1,
      on_tick: [{ do: 'damage', type: 'pure', amount: 1 }],
    },
  },
};

function start(t) {
  return Server.start(t, { 'game.dir': writeGame({ 'veiled.json': VEILED }, path.join(ROOT, 'tests/games/arena')) });
}

const defsOf = (things) => Object.values(things).map(({ def }) => def).sort();
const syncAll = (...clients) => Promise.all(clients.map((client) => client.sync()));

test('a client that arrives late sees the projectiles and volumes that an early one does', async (t) => {
  const server = await start(t);
  const early = await server.player();
  await server.advance(100);
  await server.run(early.id, { do: 'launch', projectile: 'arrow' }, { do: 'place', volume: 'fire' });
  await server.advance(1000);
  const late = await server.player();
  await early.sync();

  const common = { source: early.id, pos: [50, 50] };
  assert.deepEqual(Object.values(late.state.projectiles), [
    { ...common, def: 'arrow', start: 100, heading: 0, speed: 10, ends: 2100 },
  ]);
  assert.deepEqual(Object.values(late.state.volumes), [{ ...common, def: 'fire', shape: 'circle', radius: 2, ends: 3100 }]);
  assert.deepEqual(early.state.projectiles, late.state.projectiles);
  assert.deepEqual(early.state.volumes, late.state.volumes);

  await server.advance(2000);
  await late.sync();
  assert.deepEqual([late.state.projectiles, late.state.volumes], [{}, {}]);
});

test('a projectile is sent once, when it flies into view', async (t) => {
  const server = await start(t);
  const [archer, watcher] = [await server.player(), await server.player()];
  await server.run(watcher.id, { do: 'teleport', pos: [90, 50] });
  await server.run(archer.id, { do: 'launch', projectile: 'arrow' });
  const seen = [];
  for (let i = 0; i < 6; i++) {
    await server.advance(300);
    await watcher.sync();
    seen.push(defsOf(watcher.state.projectiles).length);
  }
  assert.deepEqual(seen, [0, 0, 0, 1, 1, 1]); // it is 30 away after 1 s
  assert.equal(watcher.frames.filter((frame) => JSON.stringify(frame).includes('"arrow"')).length, 1);
});

test('a hidden volume is in no frame of those that it is hidden from', async (t) => {
  const server = await start(t);
  const [owner, mate, stranger] = [await server.player(), await server.player(), await server.player()];
  await owner.ok('party.invite', { actor: mate.id });
  await mate.ok('party.accept', { actor: owner.id });
  await server.run(owner.id, ...Object.keys(VEILED.volumes).map((volume) => ({ do: 'place', volume })));
  const late = await server.player();
  await stranger.ok('resync');
  await syncAll(owner, mate);
  assert.deepEqual(defsOf(owner.state.volumes), ['open_mist', 'own_mist', 'party_mist']);
  assert.deepEqual(defsOf(mate.state.volumes), ['open_mist', 'party_mist']);

  await mate.ok('party.leave');
  assert.deepEqual(defsOf(mate.state.volumes), ['open_mist']);

  await server.advance(2000);
  await syncAll(owner, mate, stranger, late);
  assert.equal(stranger.me.pools.hp, 998, 'the secret one was at work');
  const everTold = ({ frames }) => ({
    names: [...new Set(JSON.stringify(frames).match(/[a-z]+_mist/g))].sort(),
    ids: new Set(frames.flatMap((frame) => Object.keys(frame.state?.volumes ?? {}))).size,
  });
  assert.deepEqual(everTold(owner), { names: ['open_mist', 'own_mist', 'party_mist'], ids: 3 });
  assert.deepEqual(everTold(mate), { names: ['open_mist', 'party_mist'], ids: 2 });
  assert.deepEqual(everTold(stranger), { names: ['open_mist'], ids: 1 });
  assert.deepEqual(everTold(late), { names: ['open_mist'], ids: 1 });
});

test('a client is told of 1,000 things at most, and volumes come first', async (t) => {
  const server = await start(t);
  const archer = await server.player();
  await server.run(archer.id, { do: 'place', volume: 'ward' }, { do: 'launch', projectile: 'arrow', pattern: 'ring', count: 2000 });
  const late = await server.player();
  await syncAll(archer, late);
  assert.equal(defsOf(late.state.projectiles).length, 999);
  assert.deepEqual(late.state.projectiles, archer.state.projectiles);
  assert.deepEqual(defsOf(late.state.volumes), ['ward']);
});
