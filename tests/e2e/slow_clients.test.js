// Clients that stop reading or send too slowly, on both ports. Each test ends with `db verify`.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { describe, it } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { Disk, eventually } = require('./support/disk');
const { MEASURED, openFiles, playOn, serveTls, watchMemory } = require('./support/edge');
const { OPCODE, RawSocket, UPGRADE, frame, httpRequest } = require('./support/raw');
const { DRILL, Server, TOKEN, writeGame } = require('./support/server');

const AUTHORIZED = { Authorization: `Bearer ${TOKEN}` };
const PING = '{"id":1,"op":"ping"}';
const LOGIN = JSON.stringify({ id: 1, op: 'auth.guest', device: 'a-device-that-is-slow' });
const TRANSPORTS = { plain: (...given) => Server.start(...given), TLS: serveTls };

/** Sends a byte a second. Resolves to whether all were sent before the server hung up. */
async function drip(raw, bytes) {
  for (const byte of Buffer.from(bytes)) {
    if (await Promise.race([raw.closed.then(() => true), sleep(1000)])) return false;
    await raw.write(Buffer.of(byte));
  }
  return true;
}

/** The drill game, in which a resync takes about 40 KB. */
function heavyGame() {
  const spawns = Object.fromEntries(Array.from({ length: 10 }, (_, i) => [`s${i}`, { actor: 'statue', pos: [5, 5] }]));
  const ground = { factions: { town: {} }, actors: { statue: { name: 'x'.repeat(4000) } }, zones: { yard: { size: [400, 400], spawns } } };
  return writeGame({ 'ground.json': ground }, DRILL);
}

/** The drill game, with a catalogue that no socket's buffers can hold. */
const wordyGame = () => writeGame({ 'lore.json': { items: { tome: { meta: { text: 'x'.repeat(12 << 20) } } } } }, DRILL);

/** Has a player stop reading, and ask for more until the server gives it up. */
async function stopReading(server, other) {
  const deaf = await server.player();
  await other.sync();
  deaf.socket.pause();
  for (let sent = 0; other.state.actors[deaf.id]; await playOn(server, other)) {
    assert.ok(sent < 2000, 'the server holds 80 MB for one reader');
    for (let i = 0; i < 40; i++) deaf.socket.send(JSON.stringify({ id: `r${sent++}`, op: 'resync' }));
  }
  return deaf;
}

// They mostly wait, so they run side by side.
describe('slow clients', { concurrency: 6 }, () => {
  for (const [transport, serve] of Object.entries(TRANSPORTS)) {
    it(`${transport}: a reader that stops is closed with 1013, and dropped if it never reads that`, async (t) => {
      const server = await serve(t, { 'game.dir': heavyGame() }, MEASURED);
      const other = await server.player();
      await playOn(server, other);
      const assertGrewUnder = watchMemory(server);
      const waking = await stopReading(server, other);
      waking.socket.resume();
      assert.equal(await waking.closed, 1013);

      const deaf = await stopReading(server, other);
      t.after(() => deaf.socket.terminate());
      await eventually(async () => (await server.ok('status')).connections === 1, 500);
      await playOn(server, other);
      assertGrewUnder(16);
    });

    it(`${transport}: a reader that stops, and then breaks the protocol, holds nobody up`, async (t) => {
      const server = await serve(t, { 'game.dir': heavyGame(), 'log.level': 'debug' });
      const other = await server.player();
      const deaf = await stopReading(server, other);
      t.after(() => deaf.socket.terminate());
      // Part of a frame is still unsent, so the library waits to close.
      const stream = deaf.socket._socket;
      stream.write(frame(3, 'a reserved opcode'));
      stream.write(frame(OPCODE.text, ' '.repeat(60_000)));
      await playOn(server, other);
      await eventually(async () => (await server.ok('status')).connections === 1, 100);
      assert.match(server.log, /dropping a socket from \S+ it broke the protocol/);
      await playOn(server, other);
    });

    it(`${transport}: silence or a byte a second in the handshake is dropped at its deadline`, async (t) => {
      const server = await serve(t, { 'limits.handshake_seconds': 5 });
      const other = await server.player();
      const start = performance.now();
      const [silent, slow] = [await RawSocket.connect(t, server.gameUrl), await RawSocket.connect(t, server.gameUrl, { ca: server.pair?.ca })];
      const drips = [drip(slow, httpRequest('GET', '/', UPGRADE))];
      if (server.pair) {
        const startOfHello = Buffer.concat([Buffer.of(22, 3, 1, 2, 0), Buffer.alloc(100, 1)]);
        drips.push(drip(await RawSocket.connect(t, server.gameUrl), startOfHello));
      }
      await playOn(server, other);
      await silent.closed;
      assert.ok(performance.now() - start > 4900, 'it was dropped early');
      assert.deepEqual(await Promise.all(drips), drips.map(() => false));
      await playOn(server, other);
    });

    it(`${transport}: a byte a second inside a message is closed with 1008 before login, and served after`, async (t) => {
      const server = await serve(t, { 'limits.login_seconds': 5 });
      const other = await server.player();
      const connect = () => RawSocket.upgraded(t, server.gameUrl, { ca: server.pair?.ca });
      const member = await connect();
      await member.write(frame(OPCODE.text, LOGIN));
      assert.equal((await member.readJson()).ok, true);
      const stranger = await connect();
      const dripping = drip(stranger, frame(OPCODE.text, LOGIN));
      const ping = frame(OPCODE.text, PING);
      await member.write(ping.subarray(0, -8));
      await Promise.all([drip(member, ping.subarray(-8)), playOn(server, other)]);
      assert.equal((await member.readJson()).ok, true);

      const { opcode, payload } = await stranger.readFrame();
      assert.deepEqual([opcode, payload.readUInt16BE()], [OPCODE.close, 1008]);
      assert.equal(await dripping, false);
      await playOn(server, other);
    });
  }

  it('neither pings nor failed logins put off the deadline for logging in', async (t) => {
    const server = await Server.start(t, { 'limits.login_seconds': 1 });
    const [pinging, failing] = [await server.connect(), await server.connect()];
    const repeat = (ask) => ask().then(() => sleep(20)).then(() => repeat(ask), () => {});
    await Promise.all([repeat(() => pinging.request('ping')), repeat(() => failing.request('auth.resume', { session: 'unknown' }))]);
    assert.deepEqual(await Promise.all([pinging.closed, failing.closed]), [1008, 1008]);
  });

  it('a login or an admin call that the disk keeps waiting outlasts the deadlines', async (t) => {
    const { server, disk } = await Disk.serve(t, { 'limits.login_seconds': 3, 'limits.handshake_seconds': 3 });
    const player = await server.player();
    disk.hold('sync');
    const granting = server.run(player.id, { do: 'give', currency: 'gold', count: 1 });
    await disk.met();
    const waiting = (await server.connect()).request('auth.guest', { device: 'a-device-that-waits' });
    // These two came later, so their end shows that both deadlines have passed.
    const [idle, silent] = [await server.connect(), await RawSocket.connect(t, server.adminUrl)];
    await Promise.all([idle.closed, silent.closed]);
    disk.mend();
    await granting;
    // It is answered either way: after 5 s the store counts as stalled.
    const { ok, error } = await waiting;
    assert.ok(ok || error.code === 'storage_unavailable', error?.message);
  });

  it('a socket that sends more, or its end, while its answer stands still is dropped long before its deadline', async (t) => {
    const server = await Server.start(t, { 'game.dir': wordyGame(), 'limits.handshake_seconds': 300 });
    const before = openFiles(server);
    for (const url of [server.gameUrl, server.adminUrl]) {
      for (const goOn of [(socket) => socket.write(httpRequest('GET', '/catalog').repeat(500)), (socket) => socket.end()]) {
        const raw = await RawSocket.connect(t, url);
        await raw.write(httpRequest('GET', '/catalog'));
        await once(raw.socket, 'data');
        goOn(raw.socket.pause());
        await eventually(() => openFiles(server) <= before);
      }
    }
  });

  it('a download that stands still is dropped', async (t) => {
    const server = await Server.start(t, { 'game.dir': wordyGame(), 'limits.handshake_seconds': 5 });
    const before = openFiles(server);
    const raw = await RawSocket.connect(t, server.gameUrl);
    await raw.write(httpRequest('GET', '/catalog'));
    await once(raw.socket, 'data');
    raw.socket.pause();
    await eventually(() => openFiles(server) <= before, 100);
    raw.socket.resume();
    assert.ok((await raw.closed).length < 12 << 20);
  });

  it('the admin port drops a slow head or body, and keeps a socket that is between calls', async (t) => {
    const server = await Server.start(t, { 'limits.handshake_seconds': 5 });
    const connect = () => RawSocket.connect(t, server.adminUrl);
    const call = httpRequest('POST', '/v1/eval', AUTHORIZED, `{"formula": "1 + 1"}${' '.repeat(100)}`);
    const evaluate = (raw) => raw.write(call).then(() => raw.readResponse()).then(({ body }) => JSON.parse(body).result.value);
    const kept = await connect();
    assert.equal(await evaluate(kept), 2);
    const [silent, slowHead, slowBody, slowChunks] = await Promise.all([connect(), connect(), connect(), connect()]);
    await slowBody.write(call.slice(0, -100));
    await slowChunks.write(httpRequest('POST', '/v1/eval', { 'Transfer-Encoding': 'chunked' }, 'ff\r\n'));
    const drips = [drip(slowHead, call), drip(slowBody, call.slice(-100)), drip(slowChunks, ' '.repeat(100))];
    assert.deepEqual(await Promise.all(drips), [false, false, false]);
    await silent.closed;
    assert.equal(await evaluate(kept), 2);
  });
});
