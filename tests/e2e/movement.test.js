// Movement, zones and stealth, as a client sees them over a socket.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Predictor, clearance, extrapolate, wallsOfPolygon, wallsOfTiles } = require('./support/predictor');
const { ROOT, Server, writeGame } = require('./support/server');

const LANDS = path.join(ROOT, 'tests/games/lands');
const KEEP = fs.readFileSync(path.join(LANDS, 'maps/keep.tmx'), 'utf8');
const TILES = KEEP.match(/csv">\n([^<]*)/)[1].trim().split('\n').map((row) => row.split(','));
// With the gate open.
const KEEP_WALLS = [
  ...wallsOfTiles((x, y) => TILES[y][x] !== '0', 20, 12),
  ...wallsOfPolygon([[13, 1], [14, 1], [14, 3], [13, 3]]),
  ...wallsOfPolygon([[16, 1], [19, 1], [19, 4]]),
];
const ROCKS = [[[2, 2], [5, 1.5], [4, 4.5]], [[6, 6], [8, 5], [10, 7], [7.5, 6.8], [6.5, 9]], [[0, 7], [3, 8], [0, 9]]];

const start = (t, files = {}) => Server.start(t, { 'game.dir': writeGame(files, LANDS) });
const teleport = (zone, pos) => ({ do: 'teleport', zone, pos });

function seeded(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

function assertNear(actual, expected, what) {
  assert.ok(Math.hypot(actual[0] - expected[0], actual[1] - expected[1]) < 1e-5, `${what}: ${actual} is not ${expected}`);
}

/** Resolves once the server has seen the close. */
async function drop(client, other) {
  await client.close();
  await other.sync();
  await other.sync();
}

const PLACES = {
  keep: { walls: KEEP_WALLS, zone: [20, 12], pos: [12, 5] },
  scree: { walls: ROCKS.flatMap(wallsOfPolygon), zone: [12, 10], pos: [5, 5] },
};
for (const [name, place] of Object.entries(PLACES)) {
  test(`a client that follows docs/world.md predicts 400 turns in the ${name}, with no correction`, async (t) => {
    const server = await start(t, {
      'maps/keep.tmx': KEEP.replaceAll('type="portal"', 'type=""'),
      'zones.json': fs.readFileSync(path.join(LANDS, 'zones.json'), 'utf8').replace('"region": "stairs"', '"region": "hall"'),
      'scree.json': { zones: { scree: { size: [12, 10], walls: ROCKS.map((points) => ({ points })) } } },
    });
    const ann = await server.player();
    await server.run(ann.id, { do: 'door', door: 'gate' }, teleport(name, place.pos));
    const predictor = new Predictor({ ...place, radius: 0.5, speed: 5 });
    const random = seeded(11);
    let slides = 0;
    for (let turn = 0; turn < 400; turn++) {
      const part = turn % 2 ? () => Math.floor(random() * 3) - 1 : () => random() - 0.5; // keys, then a stick
      const direction = [part(), part()];
      predictor.push(direction, (await ann.request('move', { direction })).t);
      await server.advance(1 + Math.floor(random() * 1500));
      const now = (await ann.request('ping')).t;
      assertNear(extrapolate(ann.me, now), predictor.at(now), `turn ${turn}, along ${direction}`);
      assert.ok(clearance(place.walls, predictor.at(now)) > 0.5 - 1e-5);
      slides += ann.me.motion?.speed < 4.99;
    }
    assert.ok(slides > 40, `only ${slides} turns ended in a slide`);
  });
}

test('a path is the points that its motion announces, each leg starting on the next whole millisecond', async (t) => {
  const server = await start(t);
  const ann = await server.player();
  await server.run(ann.id, { do: 'door', door: 'gate' }, teleport('keep', [8.5, 8.5]));
  await ann.ok('move', { to: [15, 2] });
  let from = [8.5, 8.5];
  let now = ann.me.motion.start;
  const points = [ann.me.motion.to, ...ann.me.motion.then];
  for (const to of points) {
    assert.deepEqual([ann.me.pos, ann.me.motion.to, ann.me.motion.start], [from, to, now]);
    const lasts = Math.ceil((Math.hypot(to[0] - from[0], to[1] - from[1]) / 5) * 1000 - 1e-9);
    for (let ms = 0; ms < lasts; ms++) assert.ok(clearance(KEEP_WALLS, extrapolate(ann.me, now + ms)) > 0.5 - 1e-5);
    await server.advance(lasts);
    await ann.sync();
    [from, now] = [to, now + lasts];
  }
  assert.deepEqual([ann.me.pos, ann.me.motion], [[15, 2], undefined]);
});

test('steady movement, and the same direction again, send no state', async (t) => {
  const server = await start(t);
  const [ann, bob] = [await server.player(), await server.player()];
  for (const client of [ann, bob]) {
    await server.run(client.id, teleport('meadow', [10, 10]));
    await client.ok('move', { direction: [1, 1] });
  }
  await ann.sync();
  ann.frames.length = 0;
  for (let second = 0; second < 10; second++) {
    await server.advance(1000);
    await bob.ok('move', { direction: [2, 2] });
  }
  await ann.sync();
  assert.deepEqual(ann.frames.map((frame) => frame.state), [undefined]);
});

test('a bad move is refused and changes nothing', async (t) => {
  const server = await start(t);
  const ann = await server.player();
  const before = structuredClone(ann.state);
  for (const fields of [{}, { to: [1] }, { to: [1, 2, 3] }, { to: ['1', 2] }, { direction: 4 }, { to: [4, 5], direction: [1, 0] }])
    await ann.refused('bad_request', 'move', fields);
  for (const to of [[-1, 5], [1e308, -1e308], [0.5, 0.5], [16.5, 9.5]]) await ann.refused('out_of_range', 'move', { to });
  assert.deepEqual(ann.state, before);
  for (const direction of [[0, 1e308], [0, 1e-300]]) {
    await ann.ok('move', { direction });
    assert.deepEqual(ann.me.motion.to, [3, 10.5]);
  }

  await server.run(ann.id, teleport('peak', [5, 5]));
  for (const fields of [{}, { pos: [5, 5] }, { pos: [5, 5, '0'] }, { pos: [5, 5, -1e300] }, { pos: [5, 5, 0], facing: 'up' }])
    await ann.refused('bad_request', 'move.report', fields);
  await ann.refused('out_of_range', 'move.report', { pos: [1e308, 1e308, 0] });
  assert.deepEqual(ann.me.pos, [5, 5, 0]);
});

test('a search for a way is bounded, and one that was in vain is not repeated at once', async (t) => {
  const size = { width: 400, height: 400 };
  const data = Array.from({ length: 400 * 400 }, (_, i) => Number(i % 400 === 200));
  const server = await start(t, {
    'plain.json': { zones: { plain: { map: 'maps/plain.tmj', solid: ['fence'] } } },
    'maps/plain.tmj': {
      ...size, orientation: 'orthogonal', tilewidth: 1, tileheight: 1,
      tilesets: [{ firstgid: 1, tilewidth: 1, tileheight: 1, tilecount: 1 }],
      layers: [{ ...size, type: 'tilelayer', name: 'fence', data }],
    },
  });
  const ann = await server.player();
  await server.run(ann.id, teleport('plain', [100, 200]));
  assert.equal((await ann.refused('out_of_range', 'move', { to: [300, 200] })).details.reason, 'too_far');
  await ann.refused('rate_limited', 'move', { to: [300, 200] });
  await ann.ok('move', { to: [190, 200] });
  await server.advance(250);
  await ann.refused('out_of_range', 'move', { to: [300, 200] });
});

test('a dropped character lingers, lets go of its direction, can be hurt, and then leaves', async (t) => {
  const server = await start(t);
  const [ann, bob] = [await server.player(), await server.player()];
  await bob.ok('move', { direction: [1, 0] });
  await drop(bob, ann);
  await server.advance(4999);
  await ann.ok('cast', { ability: 'zap', target: bob.id });
  assert.deepEqual(ann.state.actors[bob.id].pos, [3, 5]);
  await server.advance(1);
  await ann.sync();
  assert.equal(ann.state.actors[bob.id], undefined);
  await server.restart();
  assert.equal((await server.player({ device: bob.device })).me.pools.hp, 90);
});

test('one who is back in time keeps its party and its instance, and its party was kept up to date', async (t) => {
  const server = await start(t);
  const [ann, bob] = [await server.player(), await server.player()];
  await ann.ok('party.invite', { actor: bob.id });
  await bob.ok('party.accept', { actor: ann.id });
  await server.run(bob.id, teleport('crypt', [5, 5]));
  await drop(bob, ann);
  await server.run(bob.id, { do: 'drain', pool: 'mp', amount: 30 });
  await ann.sync();
  assert.equal(ann.state.actors[bob.id].pools.mp, 70);
  const again = await server.player({ device: bob.device });
  await server.advance(10_000);
  await again.sync();
  assert.deepEqual([again.me.zone, again.state.party.members], ['crypt', [ann.id, bob.id]]);
});

test('a stop saves a lingering character', async (t) => {
  const server = await start(t);
  const [ann, bob] = [await server.player(), await server.player()];
  await bob.ok('move', { to: [8, 5] });
  await drop(bob, ann);
  await server.advance(400);
  await server.restart();
  assert.deepEqual((await server.player({ device: bob.device })).me.pos, [5, 5]);
});

const CHANGES = {
  'is now a wall': { zones: { isle: { size: [50, 50], walls: [{ pos: [39, 39], size: [2, 2] }] } } },
  'is now outside its zone': { zones: { isle: { size: [30, 30] } } },
  'was in a zone that is gone': {},
};
for (const [what, changed] of Object.entries(CHANGES)) {
  test(`a saved position that ${what} goes to the start`, async (t) => {
    const server = await start(t, { 'isle.json': { zones: { isle: { size: [50, 50] } } } });
    const ann = await server.player();
    await server.run(ann.id, teleport('isle', [40, 40]));
    await server.restart({ 'game.dir': writeGame({ 'isle.json': changed }, LANDS) });
    const { me } = await server.player({ device: ann.device });
    assert.deepEqual([me.zone, me.pos], ['keep', [3, 5]]);
  });
}

test('no frame names or places a hidden player, whatever it does', async (t) => {
  const server = await start(t);
  const first = await server.player({ name: 'Shade' });
  await server.run(first.id, teleport('meadow', [54.321, 50]), { do: 'apply', effect: 'sneaking' });
  await server.restart();
  const ann = await server.player();
  await server.run(ann.id, teleport('meadow', [50, 50]));
  const shade = await server.player({ device: first.device });
  await shade.ok('cast', { ability: 'zap', target: ann.id });
  await shade.ok('cast', { ability: 'shoot', pos: [50, 50] });
  await server.run(shade.id, { do: 'place', volume: 'tripwire' }, { do: 'cue', name: 'rustle' });
  await shade.ok('chat', { channel: 'near', text: 'boo' });
  await ann.ok('cast', { ability: 'blast' });
  await shade.ok('move', { to: [54.321, 53] });
  await server.advance(1000);
  await ann.ok('explain', { hit: 'taken' });
  await ann.request('explain', { hit: 'dealt' });
  await ann.ok('resync');
  assert.equal(ann.me.pools.hp, 80);
  assert.deepEqual(ann.events.map(({ ev }) => ev), ['damage', 'chat', 'damage']);
  assert.doesNotMatch(JSON.stringify(ann.frames), new RegExp(`"${shade.id}"|Shade|54\\.321|rustle`));
});

test('a subscription does not show a hidden player, and none can be made to one', async (t) => {
  const server = await start(t);
  const [ann, bob] = [await server.player(), await server.player()];
  await server.run(bob.id, teleport('meadow', [5, 5]));
  await ann.ok('subscribe', { actor: bob.id });
  assert.equal(ann.state.actors[bob.id].zone, 'meadow');
  await server.run(bob.id, { do: 'apply', effect: 'sneaking' });
  await ann.refused('not_found', 'subscribe', { actor: bob.id });
  assert.equal(ann.state.actors[bob.id], undefined);
  await server.run(bob.id, { do: 'remove', effect: 'sneaking' });
  await ann.sync();
  assert.equal(ann.state.actors[bob.id].zone, 'meadow');
});
