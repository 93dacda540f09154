// Webhooks through crashes, a failing disk, and a backend that fails, hangs or stays away.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { describe, test } = require('node:test');
const { Backend } = require('./support/backend');
const { Disk, eventually, sql } = require('./support/disk');
const { Server } = require('./support/server');

const DAY_MS = 86_400_000;

async function serve(t, answer, settings = {}) {
  const backend = Object.assign(await Backend.start(t), { answer });
  const server = await Server.start(t, { ...backend.settings, 'webhook.events': 'custom.*', ...settings });
  const player = await server.player();
  const send = (name, times = 1, values = {}) => server.run(player.id, { do: 'repeat', times, actions: [{ do: 'webhook', name, values }] });
  return { backend, server, player, send };
}

/** Resolves to the status, once it has those members. */
function untilStatus(server, wanted) {
  return eventually(async () => {
    const status = await server.ok('webhook.status');
    return Object.entries(wanted).every(([key, value]) => status[key] === value) && status;
  });
}

/** Resolves to the type of each that is in the database. */
const saved = async (server) => (await sql(server.database, "SELECT body ->> 'type' AS type FROM deliveries")).map(({ type }) => type);
const distinct = (tries, member) => [...new Set(tries.map((tried) => tried[member]))];

// Most of their time is spent waiting out delays.
describe('webhooks', { concurrency: true }, () => {
  test('a failure is tried again after 1 s and then 2 s, with the same body, and holds up no other', async (t) => {
    const isChoked = ({ type }) => type === 'custom.choked';
    const { backend, server, send } = await serve(t, (tried) => (isChoked(tried) ? 500 : 200));
    await send('choked');
    await backend.got(1);
    await send('fine', 20);
    await untilStatus(server, { delivered: 20, waiting: 1 });
    const tries = await backend.got(3, isChoked);
    assert.ok(tries[1].at - tries[0].at > 740 && tries[2].at - tries[1].at > 1490, 'each wait is at least three quarters of its length');
    assert.equal(distinct(tries, 'body').length, 1);
    assert.ok(tries[2].headers['webhook-timestamp'] - tries[0].headers['webhook-timestamp'] >= 2);
    const status = await server.ok('webhook.status');
    assert.deepEqual([status.backend, status.bytes, status.oldest, status.cause],
      [backend.origin, tries[0].body.length, Date.parse(tries[0].timestamp), 'it answered with status 500']);

    backend.answer = () => 299;
    await server.ok('webhook.retry');
    await untilStatus(server, { delivered: 21, waiting: 0, bytes: 0, given_up: 0, oldest: undefined });
    await eventually(async () => !(await saved(server)).length);
    assert.equal(server.log.match(/will be tried again/g).length, 1);
    assert.match(server.log, /webhooks are reaching \S+ again/);
  });

  test('a backend that is unavailable gets one try at a time, with pauses between, until it is back', async (t) => {
    const { backend, server, send } = await serve(t, () => 503);
    await send('many', 50);
    // The first eight leave together.
    const [ninth, tenth] = (await backend.got(10)).slice(8);
    assert.ok(ninth.at - backend.tries[0].at > 740 && tenth.at - ninth.at > 1490, 'the pauses are of 1 s and 2 s');
    backend.answer = () => 204;
    await untilStatus(server, { delivered: 50, waiting: 0 });
  });

  test('a refused connection pauses them all too, and its cause is told without the URL', async (t) => {
    const { backend, server, send } = await serve(t, () => 204);
    const { port } = backend.listener.address();
    await once(backend.listener.close(), 'close');
    const began = performance.now();
    await send('early', 50);
    const { cause, waiting } = await eventually(async () => {
      const status = await server.ok('webhook.status');
      return status.failed_tries >= 10 && status;
    });
    assert.ok(performance.now() - began > 2230, 'after the first eight, the pauses are of 1 s and 2 s');
    assert.equal(waiting, 50);
    const { error } = await server.admin('webhook.test');
    for (const text of [cause, error.message]) assert.match(text, /^(?!.*\/hook).*connect/i);

    await once(backend.listener.listen(port, '127.0.0.1'), 'listening');
    await server.ok('webhook.retry');
    await untilStatus(server, { delivered: 50, waiting: 0, given_up: 0 });
    assert.equal(distinct(backend.tries, 'id').length, 50);
  });

  test('Retry-After holds everything back, until the operator says to try now', async (t) => {
    const { backend, server, send } = await serve(t, () => [429, { 'retry-after': 900 }]);
    await send('first');
    await untilStatus(server, { failed_tries: 1 });
    await send('second');
    backend.answer = () => 204;
    // Without the header, both would have gone within a second.
    await eventually(() => performance.now() - backend.tries[0].at > 1500);
    assert.equal(backend.tries.length, 1);
    assert.deepEqual(await server.ok('webhook.retry'), { waiting: 2 });
    await untilStatus(server, { delivered: 2, failed_tries: 1 });
  });

  test('a backend that hangs gets eight at once and 15 s for each; the game goes on, and can stop', async (t) => {
    const { backend, server, player, send } = await serve(t, () => {});
    await send('stuck', 30);
    await backend.got(8);
    await player.ok('cast', { ability: 'guard' });
    await send('stuck');
    const [ninth] = (await backend.got(9)).slice(8);
    assert.ok(ninth.at - backend.tries[0].at > 7500, 'the ninth waits for a time-out');
    assert.match((await server.ok('webhook.status')).cause, /timed out/);

    const testing = server.admin('webhook.test').catch(() => ({ ok: false }));
    await backend.got(1, ({ type }) => type === 'webhook.test');
    assert.equal((await server.admin('webhook.test')).error.code, 'rate_limited');
    assert.equal(await server.stop(), 0);
    assert.equal((await testing).ok, false);
    backend.answer = () => 204;
    await server.boot();
    await untilStatus(server, { delivered: 31, waiting: 0 });
  });

  test('a hang-up is a failure, and a 200 is a success even if its body never ends', async (t) => {
    const { backend, server, send } = await serve(t, ({ response }) => void response.destroy());
    await send('cut');
    await eventually(async () => (await server.ok('webhook.status')).failed_tries);
    backend.answer = ({ response }) => void response.writeHead(200).write(Buffer.alloc(100_000));
    await untilStatus(server, { delivered: 1, waiting: 0 });
  });

  test('one that is three days old is given up at its next failure, but is still tried', async (t) => {
    const { backend, server, send } = await serve(t, () => 400);
    await send('old');
    await send('lucky');
    await server.advance(1);
    await send('young');
    await server.advance(3 * DAY_MS - 2);
    const { failed_tries: before } = await server.ok('webhook.status');
    await server.ok('webhook.retry');
    await eventually(async () => (await server.ok('webhook.status')).failed_tries >= before + 3);
    assert.equal((await server.ok('webhook.status')).given_up, 0);

    const held = [];
    backend.answer = (tried) => void held.push(tried);
    await eventually(async () => (await server.ok('webhook.retry')) && held.length === 3);
    await server.advance(1);
    held.forEach(({ type, response }) => response.writeHead(type === 'custom.lucky' ? 204 : 400).end());
    await untilStatus(server, { given_up: 1, delivered: 1, waiting: 1 });
    await eventually(() => /gave up on the webhook msg_\w+ \(custom\.old\)/.test(server.log));
    await eventually(async () => (await saved(server)).length === 1);
    assert.deepEqual(await saved(server), ['custom.young']);
  });

  test('a full backlog drops what is new, outlasts a restart, and can be discarded by type', async (t) => {
    const { backend, server, send } = await serve(t, () => [503, { 'retry-after': 900 }], { 'webhook.backlog_mb': 1 });
    const values = Object.fromEntries(Array.from({ length: 50 }, (_, i) => [`value${i}`.padEnd(60, '_'), 1]));
    await send('kept', 1, values);
    await untilStatus(server, { failed_tries: 1 });
    const room = Math.floor(2 ** 20 / backend.tries[0].body.length);
    await send('junk', 399, values);
    const full = await server.ok('webhook.status');
    assert.deepEqual([full.waiting, full.given_up, (await saved(server)).length], [room, 400 - room, room]);
    await eventually(() => /being dropped/.test(server.log));
    assert.equal(server.log.match(/being dropped/g).length, 1);

    await server.restart({ 'webhook.url': null });
    await server.restart(backend.settings);
    await untilStatus(server, { waiting: room, bytes: full.bytes, failed_tries: 8 });
    assert.match((await server.admin('webhook.discard', { events: 'junk' })).error.message, /unknown event 'junk'/);
    assert.deepEqual(await server.ok('webhook.discard', { events: 'custom.junk' }), { discarded: room - 1, more: false });
    assert.deepEqual(await saved(server), ['custom.kept']);
    backend.answer = () => 204;
    await server.ok('webhook.retry');
    await untilStatus(server, { waiting: 0, delivered: 1, given_up: room - 1 });
  });

  test('nothing is sent before it is on disk, and what never gets there is never sent', async (t) => {
    const backend = await Backend.start(t);
    const { server, disk } = await Disk.serve(t, { ...backend.settings, 'webhook.events': 'game.level_up' });
    const { id } = await server.player();
    disk.fail('write', 'ENOSPC');
    const unanswered = assert.rejects(server.run(id, { do: 'xp', amount: 183 }));
    await disk.met();
    await untilStatus(server, { waiting: 1 });
    // Each answer makes the server look for what it may send.
    for (let i = 0; i < 3; i++) await server.ok('webhook.test');
    await server.stop('SIGKILL');
    await unanswered;
    disk.mend();
    await server.boot();
    assert.equal(await server.eval(id, 'level'), 1);
    await untilStatus(server, { waiting: 0, delivered: 0 });
    assert.deepEqual(distinct(backend.tries, 'type'), ['webhook.test']);

    disk.fail('write', 'ENOSPC');
    const answered = server.run(id, { do: 'xp', amount: 183 });
    await disk.met();
    disk.mend();
    await answered;
    await untilStatus(server, { waiting: 0, delivered: 1 });
  });

  test('through kill -9, each change that was kept is told of under one id, and no other is', async (t) => {
    const { backend, server, player } = await serve(t, () => (backend.tries.length % 5 ? 204 : 500));
    const earn = [{ do: 'give', currency: 'gold', count: 1 }, { do: 'webhook', name: 'earned', values: { gold: "currency('gold')" } }];
    const start = await server.eval(player.id, "currency('gold')");
    for (let kills = 0; kills < 5; kills++) {
      const earners = Array.from({ length: 4 }, async () => {
        while (await server.admin('run', { actor: player.id, actions: earn }).catch(() => false));
      });
      await backend.got(backend.tries.length + 30);
      await server.stop('SIGKILL');
      await Promise.all(earners);
      await server.boot();
    }
    backend.answer = () => 204;
    await eventually(async () => !(await server.ok('webhook.retry')).waiting);
    const earned = (await server.eval(player.id, "currency('gold')")) - start;
    const amounts = distinct(backend.tries, 'body').map((body) => JSON.parse(body).data.values.gold - start);
    assert.ok(earned >= 30);
    assert.deepEqual(amounts.sort((a, b) => a - b), Array.from({ length: earned }, (_, i) => i + 1));
    assert.equal(distinct(backend.tries, 'id').length, earned);
  });
});
