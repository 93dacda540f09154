// The daemon as a service manager sees it: its notices, and what signals do.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { eventually } = require('./support/disk');
const { DRILL, QUESTD, Server, scratch, writeGame } = require('./support/server');
const { hangUp } = require('./support/waiting');

const cannotNotify =
  (spawnSync('systemd-socket-activate', ['--version']).error && 'systemd-socket-activate is not installed') ||
  (!fs.readFileSync(QUESTD).includes('sd_notify') && 'questd is built without systemd');

/** A datagram socket of the test's own, which Node cannot make. `notices()` is what has come so far. */
async function notifySocket(t) {
  const address = path.join(scratch(), 'notify');
  const reader = spawn('systemd-socket-activate', ['--datagram', '--listen', address, '/bin/sh', '-c', 'exec cat <&3']);
  t.after(() => reader.kill());
  let text = '';
  reader.stdout.on('data', (bytes) => (text += bytes));
  await eventually(() => fs.existsSync(address));
  return { address, notices: () => text.match(/[A-Z_]+=\d+/g) ?? [] };
}

test('systemd is told of readiness and of stopping, and of no watchdog unasked', { skip: cannotNotify }, async (t) => {
  const { address, notices } = await notifySocket(t);
  const server = await Server.start(t, {}, { env: { NOTIFY_SOCKET: address } });
  await eventually(() => notices().length);
  await server.player();
  assert.deepEqual(notices(), ['READY=1']);
  assert.equal(await server.stop(), 0);
  await eventually(() => notices().length > 1);
  assert.deepEqual(notices(), ['READY=1', 'STOPPING=1']);
});

test('the watchdog is fed again and again, though game time stands still', { skip: cannotNotify }, async (t) => {
  const { address, notices } = await notifySocket(t);
  await Server.start(t, {}, { env: { NOTIFY_SOCKET: address, WATCHDOG_USEC: '300000' } });
  // After a slow start, the first tick comes before readiness.
  const sinceReady = () => notices().slice(notices().indexOf('READY=1'));
  await eventually(() => sinceReady().length >= 4);
  assert.deepEqual(sinceReady().slice(0, 4), ['READY=1', 'WATCHDOG=1', 'WATCHDOG=1', 'WATCHDOG=1']);
});

test('a reload is announced with its time, and readiness again once it is over, even if it failed', { skip: cannotNotify }, async (t) => {
  const { address, notices } = await notifySocket(t);
  const game = writeGame({}, DRILL);
  const server = await Server.start(t, { 'game.dir': game }, { env: { NOTIFY_SOCKET: address } });
  const player = await server.player();
  const monotonicUs = () => Number(process.hrtime.bigint() / 1000n);
  for (const text of ['{"stats": {"luck": {"base": 7}}}', '{"stats": {"luck": {"base": 8}']) {
    fs.writeFileSync(path.join(game, 'luck.json'), text);
    const count = await eventually(() => notices().length);
    const before = monotonicUs();
    server.process.kill('SIGHUP');
    await eventually(() => notices().length >= count + 3);
    const [reloading, time, ...rest] = notices().slice(count);
    assert.deepEqual([reloading, rest], ['RELOADING=1', ['READY=1']]);
    const announced = Number(time.replace('MONOTONIC_USEC=', ''));
    assert.ok(before <= announced && announced <= monotonicUs(), time);
    assert.equal(await server.eval(player.id, 'luck'), 7);
  }
});

test('a start-up that fails is never called ready', { skip: cannotNotify }, async (t) => {
  const { address, notices } = await notifySocket(t);
  const options = { env: { NOTIFY_SOCKET: address } };
  const taken = new URL((await Server.start(t)).adminUrl).host;
  await assert.rejects(Server.start(t, { 'admin.listen': taken }, options), /ended with 1/);
  // Notices keep their order, so those of a sound server show that no other is on its way.
  await (await Server.start(t, {}, options)).stop();
  await eventually(() => notices().includes('STOPPING=1'));
  assert.deepEqual(notices(), ['READY=1', 'STOPPING=1']);
});

for (const signal of ['SIGTERM', 'SIGINT']) {
  test(`${signal} saves what no reply waited for, closes clients with 1012 and exits 0`, async (t) => {
    const server = await Server.start(t);
    let printed = '';
    server.process.stdout.on('data', (text) => (printed += text));
    const [player, idle] = [await server.player(), await server.connect()];
    await player.ok('cast', { ability: 'guard' });
    await player.ok('move', { to: [5, 35] });
    await server.advance(2000);
    assert.deepEqual([await server.stop(signal), await player.closed, await idle.closed, printed], [0, 1012, 1012, '']);

    await server.boot();
    const { me, frames } = await server.player({ device: player.device });
    assert.deepEqual([me.pos, me.pools.mp, me.cooldowns.guard - frames.at(-1).t], [[5, 15], 90, 28_000]);
  });
}

test('more signals do not spoil a stop, nor does a client that never answers the close', async (t) => {
  const server = await Server.start(t);
  const deaf = await server.player();
  deaf.socket.pause();
  t.after(() => deaf.socket.terminate());
  const exited = server.stop();
  await eventually(() => server.log.includes('stopping'));
  for (const signal of ['SIGINT', 'SIGHUP', 'SIGTERM']) server.process.kill(signal);
  assert.equal(await exited, 0);
});

test('SIGHUP applies a new log level, and disturbs no player', async (t) => {
  const file = path.join(scratch(), 'questd.conf');
  fs.writeFileSync(file, '[log]\nlevel = error\n');
  const server = await Server.start(t, {}, { args: ['--config', file] });
  const player = await server.player();
  assert.equal(server.log, '');
  fs.writeFileSync(file, '[log]\nlevel = info\n');
  assert.match(await hangUp(server), /info: reloaded/);
  fs.rmSync(file);
  assert.match(await hangUp(server), /error: kept the settings.*cannot read/);
  await player.ok('cast', { ability: 'guard' });
});

test('SIGHUP warns of a limit on connections that only a restart can reach', async (t) => {
  const file = path.join(scratch(), 'questd.conf');
  fs.writeFileSync(file, '[limits]\nconnections = 10\n');
  const server = await Server.start(t, {}, { args: ['--config', file] });
  assert.doesNotMatch(await hangUp(server), /warning/);
  fs.writeFileSync(file, '[limits]\nconnections = 50000\n');
  assert.match(await hangUp(server), /warning: until a restart .*limits\.connections/);
});

const SERVE = ['serve', ...['server.listen=127.0.0.1:0', 'admin.listen=127.0.0.1:0', `game.dir=${DRILL}`].map((pair) => `--set=${pair}`)];

test('with stderr closed, the database does not take its place', async (t) => {
  const child = spawn('/bin/sh', ['-c', 'exec "$@" 2>&-', 'sh', QUESTD, ...SERVE], { cwd: scratch() });
  t.after(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  assert.equal(fs.readlinkSync(`/proc/${child.pid}/fd/2`), '/dev/null');
});

/** A server that is held in start-up, reading its token from a pipe, until `goOn()`. */
async function heldInStartUp(t) {
  const cwd = scratch();
  execFileSync('mkfifo', ['token'], { cwd });
  const child = spawn(QUESTD, [...SERVE, '--set=admin.token_file=token'], { cwd });
  const held = { child, exited: once(child, 'close'), log: '' };
  child.stderr.on('data', (bytes) => (held.log += bytes));
  const pipe = await fs.promises.open(path.join(cwd, 'token'), 'w');
  t.after(() => Promise.all([child.kill('SIGKILL'), pipe.close()]));
  return Object.assign(held, { goOn: () => pipe.write('a-token').then(() => pipe.close()) });
}

test('SIGTERM during start-up exits 0', async (t) => {
  const { child, exited } = await heldInStartUp(t);
  child.kill('SIGTERM');
  assert.deepEqual(await exited, [0, null]);
});

test('SIGHUP during start-up takes effect once the server is up', async (t) => {
  const held = await heldInStartUp(t);
  held.child.kill('SIGHUP');
  await held.goOn();
  await eventually(() => held.log.includes('reloaded') || held.child.signalCode);
  held.child.kill('SIGTERM');
  assert.deepEqual(await held.exited, [0, null]);
});

test('a server whose stdout nobody reads still stops with 0', async (t) => {
  const held = await heldInStartUp(t);
  held.child.stdout.destroy();
  await once(held.child.stdout, 'close');
  held.child.kill('SIGHUP');
  await held.goOn();
  await eventually(() => held.log.includes('reloaded') || held.child.signalCode);
  held.child.kill('SIGTERM');
  assert.deepEqual(await held.exited, [0, null]);
});
