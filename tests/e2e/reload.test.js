// Live reload of the drill game, where a new hero has 200 hp, 100 mp and 10 of each attribute.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { assertCurrent, edit, put } = require('./support/editing');
const { DRILL, Server, writeGame } = require('./support/server');
const { until } = require('./support/waiting');

const TOUGH = { game: { modifiers: [{ stat: 'sta', flat: 5 }] } };
const give = (item, count = 1) => ({ do: 'give', item, count });

async function start(t, files = {}, settings = {}, options = {}) {
  const game = writeGame(files, DRILL);
  const server = await Server.start(t, { 'game.dir': game, ...settings }, options);
  return { game, server, player: await server.player() };
}

/** Reloads, and resolves to the frame that told `player` of it. */
async function reload(server, player) {
  assert.equal((await server.ok('reload')).reloaded, true);
  await player.sync();
  const frame = player.frames.findLast(({ events }) => events?.some(({ ev }) => ev === 'reloaded'));
  await assertCurrent(player);
  return frame;
}

test('players get just what changed, and the new catalogue hash', async (t) => {
  const { game, server, player } = await start(t);
  const other = await server.player();
  const before = await other.ok('hello', { protocol: 1 });
  put(game, 'more.json', { items: { pebble: {} } });
  edit(game, 'hero.json', '"playable": true,', '"playable": true, "modifiers": [{ "stat": "sta", "flat": 5 }],');
  const frame = await reload(server, player);
  assert.equal(frame.reset, undefined);
  // 15 x 10 + 100. A rising max does not heal.
  assert.deepEqual(frame.state, { actors: { [player.id]: { stats: { sta: 15, max_hp: 250 } }, [other.id]: { stats: { max_hp: 250 } } } });
  const { catalog } = await other.ok('hello', { protocol: 1 });
  assert.notEqual(catalog, before.catalog);
  assert.deepEqual(frame.events, [{ ev: 'reloaded', catalog }]);
  await server.run(player.id, give('pebble'));
});

test('on any error nothing changes, and every error is returned with its place', async (t) => {
  const { game, server, player } = await start(t);
  put(game, 'tough.json', TOUGH);
  put(game, 'bad.json', '{"items": {\n"a": {"slto": "weapon"},\n"b": {"slot": "nowhere"}}}');
  const { status, error } = await server.admin('reload');
  assert.deepEqual([status, error.code, error.details.count], [400, 'bad_request', 2]);
  assert.match(error.message, /bad\.json:2:\d+.*did you mean 'slot'/);
  assert.deepEqual(error.errors.map(({ line }) => line), [2, 3]);
  assert.equal(await server.eval(player.id, 'max_hp'), 200);
  put(game, 'bad.json', null);
  await reload(server, player);
  assert.equal(player.me.stats.max_hp, 250);
});

test('a game that players could not be in is refused, and one that is unchanged does nothing', async (t) => {
  const { game, server, player } = await start(t);
  await player.ok('cast', { ability: 'fireball', target: player.find('dummy') });
  assert.equal((await server.ok('reload')).reloaded, false);
  edit(game, 'hero.json', '"playable": true,', '');
  assert.equal((await server.admin('reload')).error.code, 'wrong_state');
  await player.sync();
  assert.equal(player.me.casting.ability, 'fireball');
});

test('effects and cooldowns keep their timing, and a wind-up is refunded', async (t) => {
  const { game, server, player } = await start(t);
  const dummy = player.find('dummy');
  await player.ok('cast', { ability: 'guard' });
  await player.ok('cast', { ability: 'venom', target: dummy });
  await server.advance(2500);
  await player.ok('cast', { ability: 'fireball', target: dummy });
  assert.equal(player.me.pools.mp, 100 - 10 - 5 - 20);
  edit(game, 'fighting.json', 'stacks * 5', 'stacks * 7');
  await reload(server, player);
  assert.deepEqual([player.me.casting, player.me.pools.mp, player.me.cooldowns], [undefined, 85, { guard: 30000 }]);
  assert.deepEqual(Object.values(player.me.effects), [{ def: 'shield', stacks: 1, ends: 10000 }]);
  await server.advance(499);
  assert.equal(await server.eval(dummy, 'hp'), 10000 - 2 * 5);
  await server.advance(1);
  assert.equal(await server.eval(dummy, 'hp'), 10000 - 2 * 5 - 7);
  await server.advance(20000);
  assert.equal(await server.eval(dummy, 'hp'), 10000 - 2 * 5 - 6 * 7);
});

test('monsters keep their ids, wounds and credit; new spawns appear, and removed ones go', async (t) => {
  const { game, server, player } = await start(t);
  const [rat, dummy, warden] = ['rat', 'dummy', 'warden'].map((def) => player.find(def));
  await player.ok('cast', { ability: 'strike', target: rat });
  edit(game, 'ground.json', '"max_hp": 1e4', '"max_hp": 2e4');
  edit(game, 'ground.json', '"warden": { "pos": [6, 5], "actor": "warden" }', '"second": { "pos": [7, 7], "actor": "rat" }');
  await reload(server, player);
  const { actors } = player.state;
  assert.deepEqual([actors[rat].pools.hp, actors[dummy].pools.hp, actors[warden]], [40 - 22, 20000, undefined]);
  assert.ok(Object.values(actors).some(({ def, pos }) => def === 'rat' && pos[0] === 7));
  await server.run(rat, { do: 'kill' });
  await server.advance(1000);
  edit(game, 'ground.json', '"max_hp": 2e4', '"max_hp": 3e4');
  await reload(server, player);
  assert.deepEqual([player.me.xp, player.state.actors[rat].dead], [10, true]);
  await server.advance(4000);
  await player.sync();
  assert.equal(player.state.actors[rat], undefined);
});

test('what is removed lies dormant, and is back with its content, with no relog', async (t) => {
  const relics = { items: { idol: { slot: 'accessory', modifiers: [{ stat: 'sta', flat: 3 }] } }, currencies: { pearl: {} } };
  const { game, server, player } = await start(t, { 'relics.json': relics });
  await server.run(player.id, give('idol'), { do: 'give', currency: 'pearl', count: 4 });
  await player.ok('equip', { item: 'idol' });
  const held = structuredClone([player.state.items, player.state.wallet]);
  put(game, 'relics.json', null);
  await reload(server, player);
  assert.deepEqual([player.state.items, player.state.wallet, player.me.stats.max_hp], [{}, { gold: 0 }, 200]);
  put(game, 'other.json', { items: { pebble: {} } });
  await reload(server, player);
  put(game, 'relics.json', relics);
  await reload(server, player);
  assert.deepEqual([player.state.items, player.state.wallet, player.me.stats.max_hp], [...held, 230]);
});

test('a rename and a smaller bag are saved, and the ledger agrees', async (t) => {
  const { game, server, player } = await start(t, { 'relics.json': { items: { idol: {} } } });
  await server.run(player.id, give('idol', 3));
  put(game, 'relics.json', { items: { statue: { renamed_from: ['idol'] } } });
  edit(game, 'hero.json', '"slots": 8', '"slots": 2');
  await reload(server, player);
  assert.deepEqual(player.items('statue').map(({ place }) => place), ['bag', 'bag', 'overflow']);
  await server.stop('SIGKILL');
  put(game, 'relics.json', { items: { statue: {} } });
  await server.boot();
  assert.deepEqual((await server.player({ device: player.device })).state.items, player.state.items);
});

test('parties, their effects, walks, instances and drops go on, and no arrival is raised again', async (t) => {
  const extras = {
    game: { hooks: [{ event: 'entered', actions: [{ do: 'give', currency: 'gold', count: 1, when: 'player()' }] }], loot: { dropping: true } },
    zones: {
      vault: {
        size: [30, 30], instanced: true, spawns: { guard: { actor: 'rat', pos: [2, 2] } },
        regions: { hall: { pos: [0, 0], size: [30, 30], on_enter: [{ do: 'give', currency: 'gold', count: 10 }] } },
      },
    },
  };
  const { game, server, player } = await start(t, { 'extras.json': extras });
  const mate = await server.player();
  await player.ok('party.invite', { actor: mate.id });
  await mate.ok('party.accept', { actor: player.id });
  for (const { id } of [player, mate]) await server.run(id, { do: 'teleport', zone: 'vault', pos: [1, 1] });
  await server.run(player.id, give('potion', 2), { do: 'apply', effect: 'shield', group: 'party' });
  await player.ok('item.drop', { item: 'potion' });
  await player.ok('move', { to: [21, 1] });
  await server.advance(1000);
  const guard = player.find('rat');
  put(game, 'more.json', { items: { pebble: {} } });
  await reload(server, player);
  await server.advance(1000);
  assert.equal(await server.eval(player.id, 'x()'), 1 + 2 * 5);
  await mate.ok('item.pick_up');
  assert.deepEqual([mate.items('potion')[0].count, mate.find('rat'), mate.state.party.members], [2, guard, [player.id, mate.id]]);
  assert.deepEqual([mate.me.stats.defense, mate.state.wallet.gold], [50, 1 + 10]);
  await server.advance(8000);
  assert.equal(await server.eval(mate.id, 'defense'), 0);
});

test("a pool that the world's effect has enlarged is not clamped", async (t) => {
  const { game, server, player } = await start(t, { 'feast.json': { effects: { feast: TOUGH.game } } });
  await server.run(player.id, { do: 'apply', effect: 'feast', group: 'world' }, { do: 'heal', amount: 30 });
  put(game, 'more.json', { items: { pebble: {} } });
  await reload(server, player);
  assert.deepEqual([player.me.pools.hp, player.me.stats.max_hp], [230, 250]);
});

test('an open trade is cancelled with nothing moved, and a player in a removed zone goes to the start', async (t) => {
  const { game, server, player } = await start(t, { 'cellar.json': { zones: { cellar: { size: [9, 9] } } } });
  const other = await server.player();
  for (const { id } of [player, other]) await server.run(id, give('potion'), { do: 'teleport', zone: 'cellar', pos: [1, 1] });
  await player.ok('trade.open', { actor: other.id });
  await other.ok('trade.open', { actor: player.id });
  await player.ok('trade.offer', { items: [player.items('potion')[0].id] });
  put(game, 'cellar.json', null);
  await reload(server, player);
  assert.deepEqual([player.state.trade, player.items('potion').length, player.me.zone, player.me.pos], [undefined, 1, 'yard', [5, 5]]);
  assert.ok(player.events.some(({ ev, reason }) => ev === 'trade_closed' && reason === 'cancelled'));
});

test('a dry run says what would change and who holds what is removed, and changes nothing', async (t) => {
  const relics = { items: { idol: {}, urn: {}, mask: {} }, abilities: { chant: {} }, currencies: { pearl: {} } };
  const { game, server, player } = await start(t, { 'relics.json': relics });
  const [offline, scholar] = [await server.player(), await server.player(), await server.player()];
  await server.run(player.id, give('idol', 2), { do: 'give', currency: 'pearl' });
  await server.run(offline.id, give('idol'));
  await server.run(scholar.id, { do: 'learn', ability: 'chant' }, give('mask'));
  await offline.close();
  put(game, 'relics.json', { items: { visor: { renamed_from: ['mask'] }, bell: {} } });
  edit(game, 'gear.json', '"stack": 20', '"stack": 30');
  const report = await server.ok('reload', { dry_run: true });
  assert.deepEqual([report.reloaded, report.added, report.changed, report.renamed], [false, ['items.bell'], ['items.potion'], ['items.mask']]);
  assert.deepEqual(report.removed, ['currencies.pearl', 'items.idol', 'items.urn', 'abilities.chant']);
  assert.deepEqual(report.held, [
    { kind: 'currencies', id: 'pearl', characters: 1 },
    { kind: 'items', id: 'idol', characters: 2 },
    { kind: 'abilities', id: 'chant', characters: 1 },
  ]);
  assert.equal(report.characters_affected, 3);
  assert.equal(await server.eval(player.id, "count('idol')"), 2);
});

test('a changed script or a changed parent counts as a change, and a moved definition does not', async (t) => {
  const spell = { abilities: { chant: { actions: [{ do: 'script', file: 'scripts/chant.lua' }] } } };
  const { game, server } = await start(t, { 'spell.json': spell, 'scripts/chant.lua': 'local a = 1' });
  put(game, 'spell.json', null);
  put(game, 'a.json', spell);
  assert.equal((await server.ok('reload', { dry_run: true })).differences, 0);
  put(game, 'scripts/chant.lua', 'local a = 2');
  edit(game, 'fighting.json', '"range": 10', '"range": 11');
  assert.deepEqual((await server.ok('reload', { dry_run: true })).changed.sort(), ['abilities.chant', 'abilities.fireball', 'abilities.venom']);
});

test('SIGHUP reloads the game', async (t) => {
  const { game, server, player } = await start(t);
  put(game, 'tough.json', TOUGH);
  server.process.kill('SIGHUP');
  await until(player, () => player.me.stats.max_hp === 250);
});

test('--watch reloads on each save, and outlasts a mistake', async (t) => {
  const { game, server, player } = await start(t, {}, {}, { args: ['--watch'] });
  put(game, 'tough.json', '{"game": ');
  while (!/tough\.json:1.*\n[^]*cannot reload/.test(server.log)) await once(server.process.stderr, 'data');
  put(game, 'tough.json', TOUGH);
  await until(player, () => player.me.stats.max_hp === 250);
  put(game, 'tough.json', null);
  await until(player, () => player.me.stats.max_hp === 200);
});

test('reloads among logins, and a stop in the middle of one, lose nothing', async (t) => {
  const { game, server } = await start(t);
  for (let round = 0; round < 10; round++) {
    put(game, 'more.json', { items: { [`pebble${round}`]: {} } });
    const [, , player] = await Promise.all([server.ok('reload'), server.ok('reload'), server.player({ class: 'hero' })]);
    await assertCurrent(player);
  }
  put(game, 'tough.json', TOUGH);
  server.process.kill('SIGHUP');
  assert.equal(await server.stop(), 0);
});
