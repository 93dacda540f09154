// The limits.* settings, and reading them again on SIGHUP.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { Server, scratch } = require('./support/server');
const { hangUp, until } = require('./support/waiting');

const device = (number) => ({ device: `a-device-with-number-${number}` });
const OTHER_ADDRESS = { localAddress: '127.0.0.2' };

/** Resolves to 'served', or to the code with which a new connection is closed. */
async function fateOfNew(server, ...options) {
  const client = await server.connect(...options);
  return client.sync().then(() => 'served', () => client.closed);
}

test('requests_per_second refuses what is over, for that connection and for a while', async (t) => {
  const server = await Server.start(t, { 'limits.requests_per_second': 5 });
  const [hasty, calm] = [await server.connect(), await server.connect()];
  const start = performance.now();
  const replies = await Promise.all(Array.from({ length: 200 }, () => hasty.request('ping')));
  const earned = Math.ceil((5 * (performance.now() - start)) / 1000);
  const refusals = replies.filter(({ ok }) => !ok).map(({ error }) => [error.code, error.details]);
  assert.deepEqual(replies.slice(0, 5).map(({ ok }) => ok), Array(5).fill(true));
  assert.ok(refusals.length >= 200 - 5 - earned, `${refusals.length} were refused`);
  assert.deepEqual(refusals, Array(refusals.length).fill(['rate_limited', { per_second: 5 }]));
  await calm.sync();
  await sleep(300); // the allowance follows the real clock, and earns a request each 200 ms
  await hasty.sync();
});

test('logins_per_minute counts each try from an address, but not resuming', async (t) => {
  const server = await Server.start(t, { 'limits.logins_per_minute': 2 });
  const credentials = { name: 'Ada', password: 'correct horse' };
  const { session } = await (await server.connect()).ok('auth.guest', device(1));
  const client = await server.connect();
  await client.refused('not_authenticated', 'auth.login', credentials);
  assert.deepEqual((await client.refused('rate_limited', 'auth.guest', device(2))).details, { per_minute: 2 });
  await client.refused('rate_limited', 'auth.login', credentials);
  await client.refused('rate_limited', 'auth.register', credentials);
  await client.ok('auth.resume', { session });
  await (await server.connect(OTHER_ADDRESS)).ok('auth.guest', device(2));
});

test('connections_per_address closes one too many with 1013, until another has gone', async (t) => {
  const server = await Server.start(t, { 'limits.connections_per_address': 2 });
  const [leaver, stayer] = [await server.player(), await server.player()];
  leaver.socket.terminate();
  await until(stayer, () => !stayer.state.actors[leaver.id]);
  assert.equal(await fateOfNew(server), 'served');
  assert.equal(await fateOfNew(server), 1013);
  assert.equal(await fateOfNew(server, OTHER_ADDRESS), 'served');
  await stayer.sync();
});

test('connections closes one too many with 1013, from any address, and spares the admin API', async (t) => {
  const server = await Server.start(t, { 'limits.connections': 2 });
  const fates = [await fateOfNew(server), await fateOfNew(server), await fateOfNew(server, OTHER_ADDRESS)];
  assert.deepEqual(fates, ['served', 'served', 1013]);
  assert.equal(await server.eval(undefined, '1 + 1'), 2);
});

test('characters_per_account holds against connections that race', async (t) => {
  const server = await Server.start(t, { 'limits.characters_per_account': 2 });
  const clients = await Promise.all([1, 2, 3, 4].map(() => server.connect()));
  await Promise.all(clients.map((client) => client.ok('auth.guest', device(1))));
  const replies = await Promise.all(clients.map((client, i) => client.request('character.create', { name: `C${i}` })));
  const refusals = replies.filter(({ ok }) => !ok).map(({ error }) => [error.code, error.details]);
  assert.deepEqual(refusals, Array(2).fill(['limit_reached', { max: 2 }]));
});

test('0 means no limit', async (t) => {
  const server = await Server.start(t, { 'limits.connections': 0 }); // the harness sets the other three to 0
  const clients = [];
  for (let i = 0; i < 130; i++) clients.push(await server.connect());
  await Promise.all(clients.map((client, i) => client.ok('auth.guest', device(i))));
  const replies = await Promise.all(Array.from({ length: 1000 }, () => clients[0].request('ping')));
  assert.deepEqual(replies.filter(({ ok }) => !ok), []);
});

test('SIGHUP reads the limits again, and keeps them if the file is bad', async (t) => {
  const file = path.join(scratch(), 'questd.conf');
  fs.writeFileSync(file, '[limits]\ncharacters_per_account = 1\nconnections = 1\n');
  const server = await Server.start(t, {}, { args: ['--config', file] });
  const player = await server.player();
  await player.refused('limit_reached', 'character.create', { name: 'Second' });
  assert.equal(await fateOfNew(server), 1013);

  // The harness gives logins_per_minute with --set, which still wins over the file.
  fs.writeFileSync(file, '[limits]\ncharacters_per_account = 2\nlogins_per_minute = 1\n');
  assert.match(await hangUp(server), /reloaded/);
  await player.ok('character.create', { name: 'Second' });
  await Promise.all([server.player(), server.player()]);

  fs.writeFileSync(file, '[limits]\ncharacters_per_account = 3\nconections = 5\n');
  assert.match(await hangUp(server), /kept.*questd\.conf:3:.*limits\.connections/);
  await player.refused('limit_reached', 'character.create', { name: 'Third' });
});

test('a lower limit closes nobody who is already connected', async (t) => {
  const file = path.join(scratch(), 'questd.conf');
  fs.writeFileSync(file, '');
  const server = await Server.start(t, {}, { args: ['--config', file] });
  const players = [await server.player(), await server.player()];
  fs.writeFileSync(file, '[limits]\nconnections = 1\n');
  await hangUp(server);
  assert.equal(await fateOfNew(server), 1013);
  for (const player of players) await player.sync();
});
