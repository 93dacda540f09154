// A game's own ops and saved variables, over a real socket and a real disk.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Disk } = require('./support/disk');
const { ROOT, Server, writeGame } = require('./support/server');

const LOGIC = path.join(ROOT, 'tests/games/logic');
const GOLD = { do: 'give', currency: 'gold', count: 60 };
const SAVED = { deeds: 11, renown: 12, alarm: 13, era: 14 };
const setAll = Object.entries(SAVED).map(([variable, to]) => ({ do: 'set', variable, to }));
const withOp = (actions) => writeGame({ 'extra.json': { ops: { mark: { actions } } } }, LOGIC);

async function readAll(server, player, suffix = '') {
  const values = {};
  for (const name of Object.keys(SAVED)) values[name] = await server.eval(player.id, `var('${name}${suffix}')`);
  return values;
}

test('an op is typed, needs a character, and is done once for its key', async (t) => {
  const server = await Server.start(t, { 'game.dir': LOGIC });
  const player = await server.player();
  await server.run(player.id, GOLD);
  await player.refused('bad_request', 'game.donate', { coins: '5' });
  await player.refused('bad_request', 'game.donate', { coins: 5, extra: 1 });
  assert.match((await player.request('game.donat')).error.message, /game\.donate/);
  for (let i = 0; i < 2; i++) assert.deepEqual(await player.ok('game.donate', { coins: 5, key: 'once' }), { era: 5 });
  assert.equal(player.state.vars.era, 5);
  assert.equal(await server.eval(player.id, "currency('gold')"), 55);
  await player.ok('character.leave');
  await player.refused('wrong_state', 'game.donate', { coins: 5 });
});

for (const action of setAll) {
  test(`a change to ${action.variable} is not told to its asker before it is on disk`, async (t) => {
    const { server, disk } = await Disk.serve(t, { 'game.dir': withOp([action]) });
    const [asker, bystander] = [await server.player(), await server.player()];
    await Promise.all([asker.sync(), bystander.sync()]);
    const told = asker.frames.length;
    disk.hold('sync');
    const reply = asker.ok('game.mark');
    await disk.met();
    for (let i = 0; i < 3; i++) await bystander.sync(); // whole turns of the server's loop
    assert.deepEqual(asker.frames.slice(told), []);
    disk.mend();
    await reply;
    assert.equal({ ...asker.state.vars, ...asker.me.vars }[action.variable], action.to);
  });
}

test('what an op has replied to outlasts a crash', async (t) => {
  const server = await Server.start(t, { 'game.dir': withOp(setAll) });
  const player = await server.player();
  await player.ok('game.mark');
  await server.stop('SIGKILL');
  await server.boot();
  assert.deepEqual(await readAll(server, await server.player({ device: player.device })), SAVED);
});

test("an account's characters share its variables, and keep their own", async (t) => {
  const server = await Server.start(t, { 'game.dir': withOp(setAll) });
  const player = await server.player();
  await player.ok('game.mark');
  await player.ok('character.leave');
  const { character } = await player.ok('character.create', { name: 'Second' });
  await player.ok('character.enter', { character });
  assert.deepEqual(await readAll(server, { id: character }), { ...SAVED, deeds: 3 });
});

test('variables lie dormant while removed, and follow a rename for good', async (t) => {
  const { variables } = JSON.parse(fs.readFileSync(path.join(LOGIC, 'variables.json'), 'utf8').replace(/^\/\/.*/, ''));
  const edition = (define) => writeGame({
    'ops.json': {},
    'variables.json': { variables: Object.fromEntries(Object.entries(variables).flatMap(define)) },
  }, LOGIC);
  const server = await Server.start(t, { 'game.dir': withOp(setAll) });
  const player = await server.player();
  await player.ok('game.mark');
  const enterEdition = async (define) => {
    await server.restart({ 'game.dir': edition(define) });
    return server.player({ device: player.device });
  };
  await enterEdition(() => []);
  const renamed = await enterEdition(([id, def]) => [[`${id}_2`, { ...def, renamed_from: [id] }]]);
  assert.deepEqual(await readAll(server, renamed, '_2'), SAVED);
  const settled = await enterEdition(([id, def]) => [[`${id}_2`, def]]);
  assert.deepEqual(await readAll(server, settled, '_2'), SAVED);
});
