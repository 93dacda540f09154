// What a reload does to state that is easy to lose or to double. The drill game: a new hero has 200 hp.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { fight } = require('./support/commander');
const { Disk, untilHealthy, untilStalled } = require('./support/disk');
const { assertCurrent, edit, put } = require('./support/editing');
const { DRILL, ROOT, Server, questd, scratch, writeGame } = require('./support/server');
const { until } = require('./support/waiting');

/** `change(extras)` reloads with those in place of the earlier ones. */
async function start(t, extras, files = {}) {
  const game = writeGame({ 'extras.json': extras, ...files }, DRILL);
  const server = await Server.start(t, { 'game.dir': game });
  const player = await server.player();
  async function change(next = { ...extras, items: { ...extras.items, pebble: {} } }) {
    put(game, 'extras.json', next);
    assert.equal((await server.ok('reload')).reloaded, true);
    await assertCurrent(player);
  }
  return { game, server, player, change };
}

for (const scope of ['character', 'account', 'zone', 'world']) {
  test(`a new start changes only the ${scope}'s variables that were never set, as a restart does`, async (t) => {
    const startingAt = (value) => ({ variables: Object.fromEntries(['back', 'kept', 'fresh'].map((id) => [id, { scope, start: value }])) });
    const { server, player, change } = await start(t, startingAt(0));
    const set = (variable, to) => ({ do: 'set', variable, to });
    const values = () => Promise.all(['back', 'kept', 'fresh'].map((id) => server.eval(player.id, `var('${id}')`)));
    await server.run(player.id, set('back', 1), set('back', 0), set('kept', 5));
    await change(startingAt(5));
    assert.deepEqual(await values(), [0, 5, 5]);
    await change(startingAt(9));
    assert.deepEqual(await values(), [0, 5, 9]);
    await server.restart();
    assert.deepEqual(await values(), [0, 5, 9]);
  });
}

test("a group's effect does not run its on_apply again", async (t) => {
  const { server, player, change } = await start(t, {
    effects: { feast: { duration: 60, on_apply: [{ do: 'give', currency: 'gold', count: 7, when: 'player()' }] } },
  });
  await server.run(player.id, { do: 'apply', effect: 'feast', group: 'world' });
  await change();
  assert.deepEqual([player.state.wallet.gold, Object.values(player.me.effects).map(({ def }) => def)], [7, ['feast']]);
});

test("a group's shield stays as worn as it was, or broken", async (t) => {
  const { server, player, change } = await start(t, { effects: { ward: { duration: 60, absorb: { amount: 30 } } } });
  const other = await server.player();
  await server.run(player.id, { do: 'apply', effect: 'ward', group: 'faction' }, { do: 'damage', type: 'poison', amount: 10 });
  await server.run(other.id, { do: 'damage', type: 'poison', amount: 35 });
  await change();
  assert.deepEqual([await server.eval(player.id, 'absorb()'), await server.eval(other.id, 'absorb()')], [20, 0]);
});

test("a player whom a group's effect hides stays hidden, and keeps its summon", async (t) => {
  const { server, player, change } = await start(t, {
    game: { stealth: { tag: 'hidden' } },
    effects: { fog: { duration: 60, tags: ['hidden'] } },
    actors: { wisp: {} },
  });
  const other = await server.player();
  await server.run(player.id, { do: 'summon', actor: 'wisp' }, { do: 'apply', effect: 'fog', group: 'world' });
  await change();
  await assertCurrent(other);
  assert.deepEqual([other.state.actors[player.id], await server.eval(player.id, "summons('wisp')")], [undefined, 1]);
});

test('health that an aura makes room for is kept', async (t) => {
  const { server, player, change } = await start(t, {
    volumes: { banner: { radius: 5, side: 'ally', effect: 'heartened' } },
    effects: { heartened: { modifiers: [{ stat: 'sta', flat: 10 }] }, bearing: { auras: ['banner'] } },
  });
  await server.run(player.id, { do: 'apply', effect: 'bearing' });
  await server.advance(100);
  await server.run(player.id, { do: 'heal', amount: 70 });
  await change();
  assert.deepEqual([player.me.stats.max_hp, player.me.pools.hp], [300, 270]);
});

test('an elite keeps its affix and its wounds, and its encounter is won once', async (t) => {
  const pay = (count) => [{ do: 'give', currency: 'gold', count, on: 'target' }];
  const { server, player, change } = await start(t, {
    variables: { wins: { scope: 'world' } },
    effects: { huge: { modifiers: [{ stat: 'max_hp', flat: 60 }] } },
    elites: { champion: { affixes: [{ effect: 'huge' }], count: 1 } },
    zones: {
      den: {
        size: [9, 9], spawns: { boss: { actor: 'rat', pos: [2, 2], elite: 'champion' } },
        encounters: { fight: { spawns: ['boss'], on_start: pay(1), on_win: [{ do: 'set', variable: 'wins', add: 1 }] } },
      },
    },
  });
  await server.run(player.id, { do: 'teleport', zone: 'den', pos: [1, 2] });
  await player.sync();
  const boss = player.find('rat');
  await player.ok('cast', { ability: 'strike', target: boss });
  await change();
  assert.equal(player.state.actors[boss].pools.hp, 40 + 60 - 22);
  await server.run(boss, { do: 'kill' });
  await server.advance(1000);
  assert.deepEqual([await server.eval(player.id, "var('wins')"), player.state.wallet.gold], [1, 1]);
});

test('units outlast their roster: the client is told what they take off, and what they earn is saved', async (t) => {
  const actors = { squire: {} };
  const { server, player, change } = await start(t, { game: { roster: { max: 2, active: 1 } }, actors });
  await server.run(player.id, { do: 'recruit', actor: 'squire', wears: ['iron_helm'] });
  await change({ actors });
  const [unit] = [...player.state.roster.active, ...player.state.roster.reserve];
  await player.ok('unequip', { slot: 'helmet', unit });
  await assertCurrent(player);
  await server.run(unit, { do: 'xp', amount: 100 });
  await server.stop('SIGKILL');
  await server.boot();
  assert.equal((await server.player({ device: player.device })).state.actors[unit].xp, 100);
});

test('a cheaper level curve gives its levels at once, and a dearer skill is refunded', async (t) => {
  const tree = (cost) => ({ skill_trees: { arms: {} }, skills: { brawn: { tree: 'arms', cost, modifiers: [{ stat: 'str', flat: 4 }] } } });
  const { game, server, player, change } = await start(t, tree(1));
  await server.run(player.id, { do: 'xp', amount: 183 + 120 });
  await player.ok('skill.learn', { skill: 'brawn' });
  edit(game, 'hero.json', '"curve(level + 1) - curve(level)"', '50');
  await change(tree(100));
  const { level, xp, attribute_points: points, stats } = player.me;
  assert.deepEqual([level, xp, points, stats.str], [4, 20, 3 * 5, 10]);
});

test('a wall that a changed map puts on a player sends it to the start', async (t) => {
  const map = (data) => ({
    orientation: 'orthogonal', width: 2, height: 1, tilewidth: 16, tileheight: 16,
    tilesets: [{ firstgid: 1, name: 'stone', tilewidth: 16, tileheight: 16, tilecount: 1 }],
    layers: [{ type: 'tilelayer', name: 'walls', width: 2, height: 1, data }],
  });
  const extras = { zones: { cell: { map: 'maps/cell.tmj', solid: ['walls'] } } };
  const { game, server, player, change } = await start(t, extras, { 'maps/cell.tmj': map([0, 0]) });
  await server.run(player.id, { do: 'teleport', zone: 'cell', pos: [0.5, 0.5] });
  put(game, 'maps/cell.tmj', map([1, 0]));
  assert.deepEqual((await server.ok('reload', { dry_run: true })).changed, ['zones.cell']);
  await change(extras);
  assert.deepEqual(player.me.pos, [5, 5]);
});

test('while the store is stalled the op is refused, and SIGHUP waits for it to recover', async (t) => {
  const game = writeGame({}, DRILL);
  const { disk, server } = await Disk.serve(t, { 'game.dir': game });
  const player = await server.player();
  disk.fail('write', 'ENOSPC');
  const given = server.admin('run', { actor: player.id, actions: [{ do: 'give', item: 'potion' }] });
  await untilStalled(server);
  put(game, 'tough.json', { game: { modifiers: [{ stat: 'sta', flat: 5 }] } });
  server.process.kill('SIGHUP');
  for (let i = 0; i < 2; i++) assert.equal((await server.admin('reload')).error.code, 'storage_unavailable');
  disk.mend();
  await untilHealthy(server);
  await given;
  await until(player, () => player.me.stats.max_hp === 250);
  assert.equal(player.items('potion').length, 1);
});

test('a battle of a run is void, the run goes on to its end, and a replay reaches every hash', async (t) => {
  const tactics = path.join(ROOT, 'config/games/tactics');
  const game = writeGame({}, tactics);
  const journal = path.join(scratch(), 'play.journal');
  const server = await Server.start(t, { 'game.dir': game, 'journal.path': journal });
  const player = await server.player();
  await player.ok('run.start', { run: 'ember_road' });
  const holdings = () => structuredClone([player.state.run, player.state.wallet, player.state.items, player.state.roster]);
  const before = holdings();
  await player.ok('run.next');
  await fight(server, player, { until: 10 });
  put(game, 'more.json', { items: { pebble: {} } });
  assert.equal((await server.ok('reload')).battles, 1);
  await assertCurrent(player);
  assert.deepEqual([player.state.battle, holdings()], [undefined, before]);
  while (player.state.run) {
    await player.ok('run.next');
    await fight(server, player);
    await server.ok('hash');
  }
  assert.equal(await server.stop(), 0);
  const { ending, hashes_matched: matched } = JSON.parse(questd(['replay', '--json', journal, tactics, game]).stdout);
  assert.deepEqual([ending, matched], ['stopped', fs.readFileSync(journal, 'utf8').match(/"is":"hash"/g).length]);
});
