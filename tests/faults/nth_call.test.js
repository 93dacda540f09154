// A short play, with a failure or a power cut at each write and sync in turn: from start-up, through checkpoints, to the stop.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { isDeepStrictEqual } = require('node:util');
const { propose } = require('../e2e/support/bazaar');
const { untilHealthy } = require('../e2e/support/disk');
const { Server, verify } = require('../e2e/support/server');
const { CHORES, TRADE_PRICE, afterChores, afterTrade, all, holdingsOf, workshop } = require('../e2e/support/workshop');
const { Bench, STRIDE, forEveryN } = require('./shim');
const { afterPowerCut, readTrace } = require('./trace');

const SETTINGS = workshop();
const CHORES_DONE = 4; // a purchase, an equip, a cast and loot
const OFTEN = 'PRAGMA wal_autocheckpoint = 25';

/** A database with two players. `stages` are their holdings before the play, and after each of its steps. */
async function prepare(t) {
  const server = await Server.start(t, SETTINGS);
  const players = [await server.player(), await server.player()];
  assert.equal(await server.stop(), 0);
  const [first, second] = players.map(holdingsOf);
  const stages = Array.from({ length: CHORES_DONE + 1 }, (_, done) => [afterChores(first, done), second]);
  stages.push(afterTrade(stages.at(-1)));
  return { files: { 'world.db': fs.readFileSync(server.database) }, devices: players.map(({ device }) => device), stages };
}

const enter = (server, { devices }) => all(devices.map((device) => server.player({ device })));

/** Nobody waits for a save of drift, which can begin at any moment. While that one is failing, requests are refused. */
async function enterPatiently(server, device) {
  const client = await server.connect();
  const request = client.request.bind(client);
  client.request = async (op, fields) => {
    const reply = await request(op, fields);
    if (reply.error?.code !== 'storage_unavailable') return reply;
    await untilHealthy(server);
    return request(op, fields);
  };
  return client.play({ device });
}

/** Resolves to the trace's `events`, and for each step how many of them there were when it was `answered`. */
async function play(bench, world, faults) {
  bench.layOut(world.files);
  if (!(await bench.boot(faults))) await bench.boot({ SQL: faults.SQL });
  const { server } = bench;
  const first = await enterPatiently(server, world.devices[0]);
  const second = await enterPatiently(server, world.devices[1]);
  const ends = [];
  for (const [op, fields] of CHORES.slice(0, CHORES_DONE)) {
    await first.ok(op, fields);
    ends.push(fs.statSync(bench.trace).size);
  }
  await second.ok('trade.accept', await propose(first, second, { items: ['charm'], wallet: { gold: TRADE_PRICE } }, { items: ['charm'] }));
  ends.push(fs.statSync(bench.trace).size);
  await first.sync();
  assert.deepEqual([first, second].map(holdingsOf), world.stages.at(-1));
  assert.equal(await server.stop(), 0, server.log);
  const events = readTrace(bench.trace);
  return { events, answered: ends.map((size) => events.filter(({ end }) => end <= size).length) };
}

/** Cuts the power after `count` events. A server must then start, with each step that was answered and at most one more. */
async function cutPower(bench, world, { events, answered }, count, seed) {
  bench.layOut(afterPowerCut(world.files, events.slice(0, count), seed));
  verify(bench.database);
  await bench.boot();
  const found = (await enter(bench.server, world)).map(holdingsOf);
  await bench.server.stop('SIGKILL');
  const told = answered.filter((at) => at <= count).length;
  const kept = world.stages.findIndex((stage) => isDeepStrictEqual(stage, found));
  assert.ok(kept === told || kept === told + 1, `${told} steps were answered, and ${kept} kept: ${JSON.stringify(found)}`);
}

test('the Nth write or sync fails: the play goes on, and a power cut then loses nothing', async (t) => {
  const world = await prepare(t);
  const failed = new Set();
  const count = await forEveryN(t, SETTINGS, async (bench, n) => {
    const played = await play(bench, world, { FAIL: n, SQL: OFTEN });
    const at = played.events.findIndex(({ call }) => call === 'fault');
    if (at < 0) return false;
    const { call, name } = played.events[at + 1] ?? {};
    failed.add(`${call} ${name}`);
    verify(bench.database);
    // A later checkpoint could make up for what the retry left out.
    const soonAfter = played.answered.find((answer) => answer > at);
    if (call === 'failed-sync' && soonAfter) await cutPower(bench, world, played, soonAfter);
    await cutPower(bench, world, played, played.events.length);
    return true;
  });
  t.diagnostic(`${count} calls failed in turn`);
  if (STRIDE > 1) return;
  for (const kind of ['write world.db-wal', 'failed-sync world.db-wal', 'write world.db', 'failed-sync world.db']) {
    assert.ok(failed.has(kind), kind);
  }
});

test('the power is cut at the Nth write or sync, and some or all of what was not synced is lost', async (t) => {
  const world = await prepare(t);
  const played = await play(await Bench.open(t, SETTINGS), world, { SQL: OFTEN });
  const { events, answered } = played;
  assert.ok(events.slice(0, answered.at(-2)).some(({ name }) => name === 'world.db'), 'the play spans a checkpoint');
  const count = await forEveryN(t, SETTINGS, async (bench, n) => {
    if (n > events.length) return false;
    await cutPower(bench, world, played, n, n);
    // Losing it all leaves the same disk until the next sync, and the last moment before that asks the most of it.
    if (n === events.length || events[n].call === 'sync') await cutPower(bench, world, played, n);
    return true;
  });
  t.diagnostic(`${count} moments`);
});

test('that check fails a store that does not sync its commits', async (t) => {
  const world = await prepare(t);
  const bench = await Bench.open(t, SETTINGS);
  for (const level of ['OFF', 'NORMAL']) {
    const played = await play(bench, world, { SQL: `PRAGMA synchronous = ${level}` });
    await assert.rejects(cutPower(bench, world, played, played.answered.at(-1)), /5 steps were answered, and 0 kept/);
  }
});

test('the Nth write or sync of the very first start fails, or the power is cut there: the next start works', async (t) => {
  await forEveryN(t, SETTINGS, async (bench, n) => {
    bench.layOut({});
    if (await bench.boot({ FAIL: n })) await bench.server.stop('SIGKILL');
    const events = readTrace(bench.trace);
    const at = events.findIndex(({ call }) => call === 'fault');
    if (at < 0) return false;
    for (const files of [null, afterPowerCut({}, events.slice(0, at), n)]) {
      if (files) bench.layOut(files);
      await bench.boot();
      await bench.server.stop('SIGKILL');
      verify(bench.database);
    }
    return true;
  });
});
