// The tactics game can be won, and lost: a new player goes through a whole run with player ops. The clock's `advance` is
// the one admin call.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { fight, makeCamp } = require('./support/commander');
const { ROOT, Server, questd } = require('./support/server');

const GAME = path.join(ROOT, 'config/games/tactics');
const catalog = JSON.parse(questd(['catalog', GAME]).stdout);

const outcomes = (client, name) => client.events.filter(({ ev }) => ev === name).map(({ outcome }) => outcome);

function units({ state }, pick) {
  return [...state.roster.active, ...state.roster.reserve].map((id) => pick(state.actors[id]));
}

function board({ state: { battle, actors } }) {
  const fighters = battle.fighters.map(({ actor }) => actors[actor]);
  return structuredClone({ battle, fighters: fighters.map(({ pos, pools, effects, clock }) => ({ pos, pools, effects, clock })) });
}

function holdings(client) {
  const { run, wallet, items, aspects, roster, achievements } = client.state;
  const company = units(client, ({ def, pools, stats, equipment }) => ({ def, pools, stats, equipment }));
  return structuredClone({ run, wallet, items, aspects, roster, achievements, company });
}

async function clearStage(server, client) {
  const { cleared, stage } = client.state.run;
  if (client.state.run.battle) await makeCamp(client, catalog);
  await client.ok('run.next');
  await fight(server, client);
  if (stage !== 'throne') assert.equal(client.state.run?.cleared, cleared + 1, `the stage ${stage} was lost`);
}

test('a run is won across a reconnect and a restart, and changes the next one', async (t) => {
  const server = await Server.start(t, { 'game.dir': GAME });
  let client = await server.player();
  const { device } = client;
  await client.refused('requirement_not_met', 'run.start', { run: 'long_night' });
  await client.ok('run.start', { run: 'ember_road' });
  assert.equal(client.state.wallet.coins, 20);

  await client.ok('run.next');
  await fight(server, client, { until: 10 });
  const midBattle = board(client);
  assert.ok(midBattle.fighters.some(({ clock }) => clock > 0));
  client.socket.terminate();
  await client.closed;
  await server.advance(30_000);
  client = await server.player({ device });
  assert.deepEqual(board(client), midBattle);
  await fight(server, client);
  assert.deepEqual(outcomes(client, 'battle_ended'), ['won']);
  assert.deepEqual(client.state.wallet, { coins: 20 + 25 + 5, embers: 2 });

  await clearStage(server, client);
  const betweenBattles = holdings(client);
  await server.stop('SIGKILL');
  await server.boot();
  client = await server.player({ device });
  assert.deepEqual(holdings(client), betweenBattles);

  while (client.state.run) await clearStage(server, client);
  assert.deepEqual(outcomes(client, 'battle_ended'), ['won', 'won', 'won']);
  assert.deepEqual(outcomes(client, 'run_ended'), ['won']);
  assert.ok(!client.state.wallet.coins);
  assert.deepEqual(Object.values(client.state.items).filter(({ def }) => !catalog.items[def].slot), [], 'only aspects are kept');

  await server.restart();
  client = await server.player({ device });
  assert.deepEqual(Object.keys(client.state.unlocks).sort(), ['turncoat', 'veterans']);
  assert.ok(client.state.achievements.tyrant_slayer);
  assert.deepEqual(units(client, ({ def }) => def), ['brand', 'wren', 'ysolde', 'osric', 'pike', 'sable']);
  await client.ok('run.start', { run: 'long_night' });
  assert.equal(client.state.wallet.coins, 40);
  assert.equal(client.items('war_horn').length, 1);
});

test('a player who only passes loses the first battle, and the run with it', async (t) => {
  const server = await Server.start(t, { 'game.dir': GAME });
  const client = await server.player();
  await client.ok('run.start', { run: 'ember_road' });
  await client.ok('run.next');
  await fight(server, client, { play: () => client.ok('battle.end_turn') });
  assert.deepEqual(outcomes(client, 'run_ended'), ['lost']);
  assert.equal(client.state.run, undefined);
  assert.deepEqual(client.state.unlocks, {});
});
