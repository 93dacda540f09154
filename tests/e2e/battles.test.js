// A battle across lost connections, restarts and crashes: never paid twice, and the run never lost.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, Server, questd, writeGame } = require('./support/server');

const SKIRMISH = path.join(ROOT, 'tests/games/skirmish');

/** A player with a unit, 70 health and two potions, on its first turn of the run's first battle. */
async function inBattle(t) {
  const server = await Server.start(t, { 'game.dir': SKIRMISH });
  const player = await server.player();
  await server.run(player.id, { do: 'recruit', actor: 'squire' }, { do: 'drain', amount: 30 }, { do: 'give', item: 'potion', count: 2 });
  await player.ok('run.start', { run: 'trial' });
  await player.ok('run.next');
  return { server, player };
}

async function comeBack(server, player) {
  const again = await server.player({ device: player.device });
  await again.sync();
  return again;
}

async function stopAndBoot(server, signal) {
  assert.equal(await server.stop(signal), signal === 'SIGTERM' ? 0 : signal);
  await server.boot();
}

async function assertValues(server, id, expected) {
  const actual = {};
  for (const formula of Object.keys(expected)) actual[formula] = await server.eval(id, formula);
  assert.deepEqual(actual, expected);
}

const smite = (player, fields) => player.ok('cast', { ability: 'smite', target: player.find('dummy'), ...fields });

/** The battle's 10 gold and 20 experience, the stage's 100 gold, and the dummy's 7 experience and straw. */
const PAID_ONCE = { "currency('gold')": 110, 'xp()': 27, "count('straw')": 1, 'stages_cleared()': 1, 'in_battle()': 0 };

for (const [how, part] of [['a dropped connection', (player) => player.close()], ['entering from elsewhere', () => {}]]) {
  test(`the same turn goes on after ${how}`, async (t) => {
    const { server, player } = await inBattle(t);
    await player.ok('move', { to: [2.5, 2.5] });
    const before = structuredClone(player.state.battle);
    await part(player);
    await server.advance(60_000);
    const again = await comeBack(server, player);
    assert.deepEqual(again.state.battle, before);
    await again.ok('battle.undo');
    assert.deepEqual(again.me.pos, [0.5, 2.5]);
    await smite(again);
    await assertValues(server, again.id, PAID_ONCE);
  });
}

test('entering with another character deserts the battle', async (t) => {
  const { server, player } = await inBattle(t);
  await player.close();
  const other = await server.connect();
  await other.ok('auth.guest', { device: player.device });
  const { character } = await other.ok('character.create', { name: 'Second' });
  await other.ok('character.enter', { character });
  await other.ok('character.leave');
  await other.ok('character.enter', { character: player.id });
  await assertValues(server, player.id, { 'in_battle()': 0, "on_run('trial')": 1, "in_zone('camp')": 1 });
});

for (const signal of ['SIGKILL', 'SIGTERM']) {
  test(`${signal} in mid-battle voids it, and the stage can be fought again`, async (t) => {
    const { server, player } = await inBattle(t);
    await player.ok('cast', { ability: 'blast', target: player.find('dummy') });
    await player.ok('battle.end_turn');
    await player.ok('battle.end_turn');
    await server.run(player.find('squire'), { do: 'kill' });
    await server.run(player.id, { do: 'apply', effect: 'poison' });
    await player.ok('item.use', { item: 'potion', key: 'sip' });
    await stopAndBoot(server, signal);

    const again = await comeBack(server, player);
    assert.deepEqual(again.me.pos, [10, 10]);
    await assertValues(server, again.id, {
      'in_battle()': 0, "in_zone('camp')": 1, hp: 70, mana: 50, "cooldown('blast')": 0, "effect('poison')": 0,
      "count('potion')": 1, "on_run('trial')": 1, 'stages_cleared()': 0, "currency('gold')": 0,
    });
    await assertValues(server, again.find('squire'), { hp: 100, 'dead()': 0 });
    await again.ok('run.next');
    await smite(again);
    await assertValues(server, again.id, PAID_ONCE);
  });

  test(`${signal} just after a win keeps it, and the last blow sent again pays nothing`, async (t) => {
    const { server, player } = await inBattle(t);
    const blow = { target: player.find('dummy'), key: 'last-blow' };
    await smite(player, blow);
    await stopAndBoot(server, signal);
    const again = await comeBack(server, player);
    await smite(again, blow);
    await assertValues(server, again.id, PAID_ONCE);
    assert.equal(again.state.run.battle, 'hunt');
  });

  test(`${signal} with the last blow on its way leaves all of the win or none`, async (t) => {
    const { server, player } = await inBattle(t);
    const isTold = smite(player).then(() => true, () => false);
    await stopAndBoot(server, signal);
    const again = await comeBack(server, player);
    if (!(await isTold) && again.state.run.cleared === 0) {
      await again.ok('run.next');
      await smite(again);
    }
    await assertValues(server, again.id, PAID_ONCE);
  });

  test(`${signal} in a duel pays neither, though one has no connection`, async (t) => {
    const server = await Server.start(t, { 'game.dir': SKIRMISH });
    const [ann, bob] = [await server.player(), await server.player()];
    await ann.ok('battle.challenge', { actor: bob.id, battle: 'duel' });
    await bob.ok('battle.challenge', { actor: ann.id, battle: 'duel' });
    await bob.close();
    await ann.ok('cast', { ability: 'poke', target: bob.id });
    await stopAndBoot(server, signal);
    for (const player of [ann, bob])
      await assertValues(server, (await comeBack(server, player)).id, { "currency('gold')": 0, hp: 100, "in_zone('camp')": 1 });
  });
}

test('a level gained in mid-battle outlasts a crash, as its experience does', async (t) => {
  const { server, player } = await inBattle(t);
  await server.run(player.id, { do: 'xp', amount: 1005 });
  await stopAndBoot(server, 'SIGKILL');
  await assertValues(server, (await comeBack(server, player)).id, { level: 2, 'xp()': 5 });
});

for (const [fault, battle, message] of [
  ['a zone that is not instanced', { zone: 'camp' }, /must be 'instanced'/],
  ['steps with no grid', { zone: 'ring', moves: 2 }, /'moves' needs a 'grid'/],
  ['a foe outside the zone', { zone: 'ring', foes: { a: { actor: 'dummy', pos: [9, 9] } } }, /outside/],
  ['a duel for a party', { zone: 'ring', duel: true, party: true }, /between two players/],
  ['a chance to flee in percent', { zone: 'ring', flee: 50 }, /for 50%, write 0.5/],
]) {
  test(`a battle with ${fault} does not load`, () => {
    const { status, stdout, stderr } = questd(['check', writeGame({ 'bad.json': { battles: { bad: battle } } }, SKIRMISH)]);
    assert.equal(status, 1);
    assert.match(stdout + stderr, message);
  });
}
