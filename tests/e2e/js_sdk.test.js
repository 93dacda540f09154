// What the JavaScript SDK has beyond the conformance cases.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { WebSocket } = require('ws');
const { bazaar } = require('./support/bazaar');
const { Server } = require('./support/server');

const load = (file = 'index') => import(`../../protocol/clients/js/src/${file}.js`);
const DEVICE = 'a-device-for-the-sdk';
const ORE = { shop: 'stall', offer: 'ore' };

function memoryStorage(entries = {}) {
  const items = new Map(Object.entries(entries));
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => items.set(key, value) };
}

async function connect(t, server, options) {
  const client = new (await load()).Client(server.gameUrl, { WebSocket, ...options });
  t.after(() => client.close());
  await client.connect();
  return client;
}

async function play(t, options) {
  const server = await Server.start(t, bazaar());
  const client = await connect(t, server, options);
  await client.loginAsGuest(DEVICE);
  await client.enter((await client.request('character.create', { name: 'Ada' })).character);
  return { server, client };
}

test('a watcher hears of changes at, above and below its path, until it is stopped', async () => {
  const copy = new (await load()).StateCopy();
  const heard = [];
  const stop = copy.watch('actors.*.pools.hp', (value, previous, path) => heard.push([path[1], previous, value]));
  let inside = 0;
  copy.watch(['actors', '7'], () => inside++);

  copy.apply([{ actors: { 7: { pools: { hp: 9, mana: 1 } }, 8: { pools: {} } } }]);
  copy.apply([{ actors: { 7: { level: 2, pools: { hp: 5, mana: 2 } } } }]);
  copy.apply([{ actors: { 7: { pools: { hp: 5 } }, 8: { level: 3 } } }]);
  copy.apply([{ actors: { 7: null } }]);
  stop();
  copy.apply([{ actors: { 8: { pools: { hp: 1 } } } }]);

  assert.deepEqual(heard, [['7', undefined, 9], ['7', 9, 5], ['7', 5, undefined]]);
  assert.equal(inside, 3);
});

test('a patch reads nothing of the state but what it names', async () => {
  const copy = new (await load()).StateCopy();
  const read = new Set();
  copy.root.actors = new Proxy({ 7: { level: 1 }, 8: { level: 1 } }, {
    get: (actors, id) => read.add(id) && actors[id],
    ownKeys: (actors) => read.add('all') && Reflect.ownKeys(actors),
  });
  copy.watch('actors.*.level', () => {});
  copy.watch('actors', () => {});
  copy.apply([{ actors: { 7: { level: 2 } } }]);
  assert.deepEqual([...read], ['7']);
});

test('keys that JavaScript objects inherit are keys like any other', async () => {
  const copy = new (await load()).StateCopy();
  const text = '{"wallet":{"constructor":5,"__proto__":{"polluted":1}}}';
  assert.equal(copy.apply([JSON.parse('{"wallet":{"toString":null}}')]).length, 1);
  assert.deepEqual(copy.apply([JSON.parse(text)]).map(({ previous }) => previous), [undefined, undefined]);
  assert.equal(JSON.stringify(copy.root), text);
  assert.equal({}.polluted, undefined);
});

test('the clock trusts the quickest round trip, until a reply contradicts it', async () => {
  const clock = new (await load('clock')).ServerClock();
  clock.sample(5000, 100, 120);
  assert.equal(clock.at(110), 5000);
  clock.sample(5110, 200, 600);
  assert.equal(clock.at(610), 5500);
  clock.observe(5600, 700);
  assert.equal(clock.at(700), 5600);
  clock.sample(5600, 2000, 2100);
  assert.equal(clock.at(2050), 5600);
});

test('a projectile flies straight or round its curve, until it ends', async () => {
  const { projectileAt } = await load();
  const shot = { pos: [1, 2], start: 1000, ends: 4000, speed: Math.PI, heading: 0 };
  const at = (projectile, t) => projectileAt(projectile, t).map((each) => Math.round(each * 1000) / 1000);
  assert.deepEqual(at(shot, 2000), [4.142, 2]);
  assert.deepEqual(at(shot, 9000), [10.425, 2]);
  // A quarter of a circle of radius 2.
  assert.deepEqual(at({ ...shot, curve: Math.PI / 2 }, 2000), [3, 4]);
});

test('storage keeps the catalogue and the guest for the next client, and a damaged copy is replaced', async (t) => {
  const server = await Server.start(t, bazaar());
  let fetches = 0;
  const storage = memoryStorage({ 'questd.catalog': '{"ha', 'questd.device': DEVICE });
  const options = { storage, fetch: (url) => ++fetches && fetch(url) };
  const [first, second] = [await connect(t, server, options), await connect(t, server, options)];
  assert.equal((await first.catalog()).game.name, 'Bazaar');
  assert.equal((await second.catalog()).game.name, 'Bazaar');
  assert.equal(fetches, 1);
  assert.equal((await first.loginAsGuest()).account, (await second.loginAsGuest(DEVICE)).account);
});

test('a fetch of the catalogue that failed is not remembered', async (t) => {
  const answers = [async () => ({ ok: false, status: 502 }), fetch];
  const client = await connect(t, await Server.start(t, bazaar()), { fetch: (url) => answers.shift()(url) });
  await assert.rejects(client.catalog(), /status 502/);
  assert.equal((await client.catalog()).game.name, 'Bazaar');
});

test('a request that the server could not read fails alone', async (t) => {
  const { client } = await play(t);
  const statuses = [];
  client.on('status', ({ status }) => statuses.push(status));
  await assert.rejects(client.request('shop.buy', { ...ORE, offer: '界'.repeat(22_000) }), { code: 'bad_request' });
  await assert.rejects(client.request('chat', { text: 'half a pair: \ud83d' }), { code: 'bad_request' });
  assert.deepEqual(await client.request('shop.buy', ORE), { price: 2 });
  assert.deepEqual(statuses, []);
});

test('while the server is down, an aborted request is never sent, and only so many may wait', async (t) => {
  const { server, client } = await play(t);
  const dropped = new Promise((resolve) => client.on('status', resolve));
  await server.stop();
  await dropped;
  const patience = new AbortController();
  require('node:events').setMaxListeners(0, patience.signal);
  const waiting = Array.from({ length: 1024 }, () => client.request('shop.buy', ORE, { signal: patience.signal }));
  await assert.rejects(client.request('shop.buy', ORE), { code: 'limit_reached' });
  patience.abort();
  await Promise.all(waiting.map((call) => assert.rejects(call, { name: 'AbortError' })));

  await server.boot({ 'server.listen': new URL(server.gameUrl).host });
  await client.request('shop.buy', ORE);
  assert.equal(client.state.wallet.gold, 98);
});

test('a client that was closed comes back as the same character', async (t) => {
  const { client } = await play(t);
  client.close();
  await assert.rejects(client.request('ping'), { name: 'QuestdError', code: 'closed' });
  await client.connect();
  await client.request('shop.buy', ORE);
  assert.deepEqual([client.me.name, client.state.wallet.gold], ['Ada', 98]);
});

test('an address that is no websocket is refused at once', async () => {
  const { Client } = await load();
  assert.throws(() => new Client('http://127.0.0.1:7350', { WebSocket }), /not a ws:\/\/ or wss:\/\/ address/);
});

test('nothing is written to a socket that is closing, and the request goes on the next one', async (t) => {
  const sockets = [];
  const writtenWhile = new Set();
  class Watched extends WebSocket {
    constructor(...args) {
      super(...args);
      sockets.push(this);
    }

    send(text) {
      writtenWhile.add(this.readyState);
      super.send(text);
    }
  }
  const { client } = await play(t, { WebSocket: Watched });
  let purchases = 0;
  client.on('frame', ({ direction, text }) => direction === 'out' && JSON.parse(text).op === 'shop.buy' && purchases++);

  sockets[0].close();
  await client.request('shop.buy', ORE);
  assert.deepEqual([[...writtenWhile], sockets.length, purchases], [[WebSocket.OPEN], 2, 1]);
});
