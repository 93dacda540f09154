// A disk that fills or stalls under mixed load, and recovers. gate.test.js has what each client is told meanwhile.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { Disk, untilHealthy, untilStalled } = require('../e2e/support/disk');
const { Server, scratch, verify } = require('../e2e/support/server');
const { Pair, all, workshop } = require('../e2e/support/workshop');
const { shimEnv } = require('./shim');

/** Plays until the server stalls after `spoil`, drops the players, and goes on after `mend`. */
async function playThrough(server, pairs, spoil, mend) {
  let isStalled = false;
  spoil();
  const loops = pairs.map(async (pair) => {
    try {
      while (!isStalled) await pair.takeTurn();
    } catch (error) {
      assert.match(error.message, /storage_unavailable|closed with|not connected/);
    }
  });
  await untilStalled(server);
  isStalled = true;
  verify(server.database);
  for (const { socket } of pairs.flatMap((pair) => pair.players)) socket.terminate();
  await all(loops);
  await mend();
  await untilHealthy(server);
  await all(pairs.map(async (pair) => {
    await pair.resume(server);
    await pair.takeTurn();
  }));
}

async function serveOnDiskThatFills(t, faults) {
  const full = path.join(scratch(), 'full');
  const [fill, free] = [() => fs.writeFileSync(full, ''), () => fs.rmSync(full, { force: true })];
  t.after(free);
  return { fill, free, server: await Server.start(t, workshop(), { env: shimEnv({ FULL: full, ...faults }) }) };
}

describe('under mixed load', { concurrency: true }, () => {
  const logs = { 'a log that is still growing': {}, 'a log that is being reused': { SQL: 'PRAGMA wal_autocheckpoint = 100' } };
  for (const [name, faults] of Object.entries(logs)) {
    test(`the disk fills and is freed, three times over, with ${name}`, async (t) => {
      const { server, fill, free } = await serveOnDiskThatFills(t, faults);
      const pairs = [await Pair.join(server), await Pair.join(server)];
      for (let time = 0; time < 3; time++) await playThrough(server, pairs, fill, free);
      assert.match(server.log, /cannot save: database or disk is full[^]*saving works again/);
    });
  }

  for (const call of ['write', 'sync']) {
    test(`a ${call} hangs and then returns`, async (t) => {
      const { server, disk } = await Disk.serve(t, workshop());
      const pairs = [await Pair.join(server), await Pair.join(server)];
      await pairs[0].takeTurn();
      await playThrough(server, pairs, () => disk.hold(call), () => disk.mend());
    });
  }
});

test('a backup that finds the disk full leaves nothing behind, and costs no older one', async (t) => {
  const { server, fill, free } = await serveOnDiskThatFills(t);
  await server.restart({ 'backup.keep': 1 });
  const older = (await server.ok('backup')).path;
  fill();
  const failed = server.admin('backup');
  while (!/no backup was taken: database or disk is full/.test(server.log)) await server.admin('backup.list');
  free();
  assert.equal((await failed).error.code, 'storage_unavailable');
  assert.deepEqual(fs.readdirSync(path.dirname(older)), [path.basename(older)]);
});

test('a start on a full disk says so, and is not taken for damage', async (t) => {
  const { server, fill, free } = await serveOnDiskThatFills(t);
  const pair = await Pair.join(server);
  await server.ok('backup');
  await pair.takeTurn();
  assert.equal(await server.stop(), 0);
  fill();
  await assert.rejects(server.boot({ 'backup.restore': 'automatic' }), /ended with 1[^]*disk is full/);
  free();
  await pair.resume(await server.boot());
});
