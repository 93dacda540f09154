// More sockets and logins than the server has room for. Each test ends with `db verify`.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { test } = require('node:test');
const { Disk, eventually, health } = require('./support/disk');
const { MEASURED, fateOf, openFiles, playOn, serveTls, untilRested, watchMemory } = require('./support/edge');
const { scrape } = require('./support/metrics');
const { RawSocket, UPGRADE, httpRequest } = require('./support/raw');
const { Server, TOKEN, verify } = require('./support/server');

const PATIENT = { 'limits.handshake_seconds': 300, 'limits.login_seconds': 0 };
const OTHER_ADDRESS = { localAddress: '127.0.0.2' };

const several = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const closedAmong = (sockets) => sockets.filter(({ socket }) => socket.destroyed).length;
const untilLogged = (server, pattern) => eventually(() => pattern.test(server.log));

function limitFiles(server, count) {
  execFileSync('prlimit', ['--pid', String(server.process.pid), `--nofile=${count}:`]);
}

/** Of 100 descriptors, 24 are kept from players. The server may be using one of those for a moment, to count. */
function assertReserveIsFree(server) {
  const open = openFiles(server, 100);
  assert.ok(open <= 100 - 24 + 1, `${open} are open`);
}

/** Sends a handshake, which waits in the kernel for as long as the server does not accept. */
async function knock(t, server) {
  const raw = await RawSocket.connect(t, server.gameUrl);
  await raw.write(httpRequest('GET', '/', UPGRADE));
  return raw;
}

/** Resolves to a function that calls admin ops on one new socket, and resolves to the reply's body. */
async function connectOperator(t, server) {
  const raw = await RawSocket.connect(t, server.adminUrl);
  return async (op, body = {}) => {
    await raw.write(httpRequest('POST', `/v1/${op}`, { Authorization: `Bearer ${TOKEN}` }, JSON.stringify(body)));
    return JSON.parse((await raw.readResponse()).body);
  };
}

test('handshakes_per_address closes what is over at once, for that address alone', async (t) => {
  const server = await Server.start(t, { ...PATIENT, 'limits.connections_per_address': 100, 'limits.handshakes_per_address': 3 });
  const players = [];
  for (let i = 0; i < 4; i++) players.push(await server.player());
  const silent = [];
  for (let i = 0; i < 5; i++) silent.push(await RawSocket.connect(t, server.gameUrl));
  await Promise.all([silent[3].closed, silent[4].closed]);
  assert.equal(await fateOf(server.connect(OTHER_ADDRESS)), 'served');
  await playOn(server, players[0]);
  assert.equal(closedAmong(silent), 2);

  await silent[0].write(httpRequest('GET', '/', UPGRADE));
  assert.equal((await silent[0].readResponse()).status, 101);
  assert.equal(await fateOf(server.connect()), 'served');
  assert.equal(server.log.match(/refusing sockets from 127\.0\.0\.1/g).length, 1);
});

test('it spares a trusted proxy, and all while connections_per_address is 0', async (t) => {
  for (const settings of [{}, { 'limits.connections_per_address': 100, 'server.trusted_proxies': '127.0.0.1' }]) {
    const server = await Server.start(t, { ...PATIENT, 'limits.handshakes_per_address': 1, ...settings });
    await RawSocket.connect(t, server.gameUrl);
    assert.equal(await fateOf(server.connect()), 'served');
  }
});

test('with every place for a handshake taken, the oldest silent sockets give way to players', async (t) => {
  const server = await serveTls(t, { ...PATIENT, 'limits.handshakes': 100 }, MEASURED);
  const other = await server.player();
  await playOn(server, other);
  const [files, assertGrewUnder] = [openFiles(server), watchMemory(server)];
  const silent = await several(180, () => RawSocket.connect(t, server.gameUrl));
  await untilLogged(server, /100 sockets are in a handshake/);
  await untilRested(server);
  assert.ok(openFiles(server) < files + 110, `${openFiles(server) - files} more are open`);
  await playOn(server, other);
  await playOn(server, await server.player());
  await eventually(() => closedAmong(silent) === 81);
  assert.equal((await scrape(server)).questd_handshakes, 99);
  assertGrewUnder(24);
});

test('a crowd that is larger than limits.handshakes is queued, and all of it is served', async (t) => {
  const server = await Server.start(t, { 'limits.handshakes': 4 });
  assert.deepEqual(await several(40, () => fateOf(server.connect())), Array(40).fill('served'));
});

test('silent sockets cannot fill the admin port, or push out a call that is under way', async (t) => {
  const { server, disk } = await Disk.serve(t, PATIENT);
  const player = await server.player();
  disk.hold('sync');
  const granting = server.run(player.id, { do: 'give', currency: 'gold', count: 1 });
  await disk.met();
  const files = openFiles(server);
  const silent = await several(300, () => RawSocket.connect(t, server.adminUrl));
  await eventually(() => closedAmong(silent) === 300 - 255);
  assert.ok(openFiles(server) <= files + 255 + 1);
  disk.mend();
  await granting;
  await eventually(async () => (await health(server)) === 200);
  await playOn(server, player);
});

test('of a flood of passwords, 2 are hashed and 256 wait; the rest are refused, and others play on', async (t) => {
  const server = await Server.start(t, PATIENT, MEASURED);
  const other = await server.player();
  const flood = await several(400, () => server.connect());
  const assertGrewUnder = watchMemory(server);
  const answers = [];
  for (const client of flood) client.request('auth.login', { name: 'Ada', password: 'a guess' }).then(({ error }) => answers.push(error.code), () => {});
  await eventually(() => answers.length >= 400 - 258 + 2);
  await playOn(server, other);
  await playOn(server, await server.player());
  assert.deepEqual(new Set(answers), new Set(['rate_limited', 'not_authenticated']));
  assert.ok(answers.filter((code) => code === 'rate_limited').length <= 400 - 258);

  // Hashes for those who have gone are not worked out, so the next player need not wait for 256 of them.
  flood.forEach(({ socket }) => socket.terminate());
  await eventually(async () => (await server.ok('status')).connections === 2);
  assert.equal((await scrape(server))['questd_queue_length{queue="password_hashes"}'], 0);
  await (await server.connect()).ok('auth.register', { name: 'Ada', password: 'correct horse' });
  assertGrewUnder(2 * 64 + 64);
});

test('guests who come and go, with or without waiting for the answer, leave nothing in memory', async (t) => {
  const server = await Server.start(t, {}, MEASURED);
  const other = await server.player();
  const wave = (number) => several(100, async (i) => {
    const client = await server.connect();
    const login = client.ok('auth.guest', { device: `device-${number}-${i}`.padEnd(1000, '.') });
    if (i % 2) await login;
    else login.catch(() => {});
    client.socket.terminate();
  });
  await wave(0);
  const assertGrewUnder = watchMemory(server);
  for (let number = 1; number <= 10; number++) await Promise.all([wave(number), playOn(server, other)]);
  await eventually(async () => (await scrape(server)).questd_accounts_loaded === 1);
  assertGrewUnder(16);
});

test('players cannot take the last descriptors: backups, reloads and the admin port go on', async (t) => {
  const server = await Server.start(t, PATIENT);
  const other = await server.player();
  limitFiles(server, 100);
  const crowd = await several(120, () => knock(t, server));
  await untilLogged(server, /may open only 100 files/);
  await untilRested(server);
  assertReserveIsFree(server);
  await playOn(server, other);
  await several(30, () => RawSocket.connect(t, server.adminUrl));
  await untilRested(server);
  // A socket that was kept alive may give way at any moment. Nobody waits behind this one.
  const call = await connectOperator(t, server);
  verify((await call('backup')).result.path);
  assert.equal((await call('reload')).ok, true);

  // Those who waited are served as others leave.
  await Promise.all(crowd.map(async (raw) => {
    assert.equal((await raw.readResponse()).status, 101);
    raw.socket.destroy();
  }));
  await playOn(server, await server.player());
  assert.equal(server.log.match(/may open only/g).length, 1);
});

test('silent sockets that hold the last descriptors give way to a player', async (t) => {
  const server = await Server.start(t, PATIENT);
  limitFiles(server, 100);
  await several(90, () => RawSocket.connect(t, server.gameUrl));
  const player = await server.player();
  assertReserveIsFree(server);
  await playOn(server, player);
});

test('with no descriptor at all, play is still saved, a backup fails cleanly, and all recovers', async (t) => {
  const server = await Server.start(t, { ...PATIENT, 'backup.keep': 1 });
  const player = await server.player();
  const { path: earlier } = await server.ok('backup');
  const call = await connectOperator(t, server);
  await call('status');
  const gold = player.state.wallet.gold ?? 0;

  limitFiles(server, 3);
  const waiting = await knock(t, server);
  await untilRested(server);
  assert.equal((await call('run', { actor: player.id, actions: [{ do: 'give', currency: 'gold', count: 5 }] })).ok, true);
  assert.equal((await call('backup')).ok, false);
  assert.equal((await call('reload')).ok, false);
  await player.ok('character.create', { name: 'Second' });
  verify(earlier);

  limitFiles(server, 1000);
  assert.equal((await waiting.readResponse()).status, 101);
  verify((await server.ok('backup')).path);
  await server.stop('SIGKILL');
  await server.boot();
  const again = await server.player({ device: player.device });
  assert.deepEqual([again.state.wallet.gold, (await again.ok('character.list')).characters.length], [gold + 5, 2]);
});
