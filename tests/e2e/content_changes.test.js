// What becomes of a saved character when the game's content changes under it.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { mergePatch } = require('./support/client');
const { eventually } = require('./support/disk');
const { DRILL, Server, writeGame } = require('./support/server');

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\s*\/\/.*$/gm, ''));
const drillFiles = fs.readdirSync(DRILL).filter((name) => name.endsWith('.json'));

// One more of each kind. Hardly anything refers to them, so each can be removed by itself.
const EXTRAS = {
  game: { start: { class: 'hero' } },
  stats: { luck: { base: 1, allocatable: true } },
  pools: { focus: { max: 50 } },
  currencies: { gems: {} },
  slots: { neck: { takes: 'necklace' } },
  items: { amulet: { slot: 'necklace', modifiers: [{ stat: 'dex', flat: 3 }] }, pebble: { stack: 10 } },
  effects: { blessing: { duration: 60, modifiers: [{ stat: 'defense', flat: 4 }] } },
  abilities: { shout: { cooldown: 90, cost: { focus: 20 }, actions: [{ do: 'cue', name: 'roar' }] } },
  actors: { monk: { extends: 'hero', abilities: ['shout', 'strike'], stats: { str: 14 } } },
  zones: { cellar: { size: [20, 20] } },
  quests: {
    errand: { turn_in: 'warden', objectives: { chat: { talk: 'warden', count: 3 }, hunt: { kill: 'rat' } } },
  },
};

/** The drill game and EXTRAS as one object, changed by the merge `patch`. */
function content(patch = {}) {
  const parts = [...drillFiles.map((name) => readJson(path.join(DRILL, name))), EXTRAS, patch];
  return parts.reduce((whole, part) => mergePatch(whole, structuredClone(part)), {});
}

const settingsFor = (game) => ({ 'game.dir': writeGame({ 'game.json': game }) });
const give = (item, count = 1) => ({ do: 'give', item, count });
const rename = (value, from, to) => JSON.parse(JSON.stringify(value).replaceAll(`"${from}"`, `"${to}"`));
const stacks = (player, def) => player.items(def).map(({ place, count }) => `${count} in ${place}`).sort();
const effectEnds = (player) => Object.fromEntries(Object.values(player.me.effects ?? {}).map((e) => [e.def, e.ends]));

/** All that is the character's own. It is comparable between boots while game time stays at 0. */
function belongings({ me, state: { items, wallet, quests } }) {
  return structuredClone({ me, items, wallet, quests });
}

/** `change(game)` restarts the server with that content, and resolves to the player, entered again. */
async function stage(t, game = content()) {
  const server = await Server.start(t, settingsFor(game));
  const player = await server.player({ class: 'monk' });
  const change = async (next) => (await server.restart(settingsFor(next))).player({ device: player.device });
  return { server, player, change };
}

/** A monk in the yard who has something of each of the EXTRAS but the zone. */
async function stageVeteran(t) {
  const { server, player, change } = await stage(t);
  await server.run(player.id, give('amulet'), give('pebble', 4), { do: 'give', currency: 'gems', count: 9 });
  await server.run(player.id, { do: 'xp', amount: 183 }, { do: 'apply', effect: 'blessing' });
  await player.ok('equip', { item: 'amulet' });
  await player.ok('allocate', { stat: 'luck', points: 2 });
  await player.ok('cast', { ability: 'shout' });
  await player.ok('quest.accept', { quest: 'errand' });
  await player.ok('talk', { actor: player.find('warden') });
  await player.ok('resync');
  const { stats, pools, cooldowns } = player.me;
  assert.deepEqual([stats.str, stats.dex, stats.defense, stats.luck], [14, 13, 4, 3]);
  assert.deepEqual([pools.focus, cooldowns.shout, player.state.quests.errand.progress.chat], [30, 90_000, 1]);
  return { server, player, change };
}

/** Has the character's row and its items written again, and leaves it as it was. */
async function saveAgain(server, player) {
  await server.run(player.id, give('potion'));
  await player.ok('item.destroy', { item: 'potion' });
  await player.ok('character.leave');
}

/** Stops the server first, so that its log is whole. */
async function assertLogged(server, player, id) {
  assert.equal(await server.stop(), 0);
  assert.match(server.log, new RegExp(`character ${player.id}\\b.*'${id}'`));
}

describe('removed content', () => {
  // The patch that removes it, what the player then sees, and what that must be.
  const removals = {
    'item pebble': [{ items: { pebble: null } }, (p) => Object.values(p.state.items).map((i) => i.def), ['amulet']],
    'worn item amulet': [
      { items: { amulet: null } }, (p) => [p.me.equipment?.neck, p.me.stats.dex], [undefined, 10],
    ],
    'currency gems': [{ currencies: { gems: null } }, (p) => p.state.wallet?.gems, undefined],
    'quest errand': [{ quests: { errand: null } }, (p) => p.state.quests?.errand, undefined],
    'objective chat': [
      { quests: { errand: { objectives: { chat: null } } } }, (p) => p.state.quests.errand.progress, { hunt: 0 },
    ],
    'effect blessing': [{ effects: { blessing: null } }, (p) => [effectEnds(p), p.me.stats.defense], [{}, 0]],
    'ability shout': [
      { abilities: { shout: null }, actors: { monk: { abilities: ['strike'] } } },
      (p) => p.me.cooldowns?.shout,
      undefined,
    ],
    'stat luck': [{ stats: { luck: null } }, (p) => [p.me.stats.luck, p.me.attribute_points], [undefined, 3]],
    'pool focus': [
      { pools: { focus: null }, abilities: { shout: { cost: null } } }, (p) => p.me.pools, { hp: 200, mp: 100 },
    ],
    'class monk': [{ actors: { monk: null } }, (p) => [p.me.def, p.me.stats.str, p.me.level], ['hero', 10, 2]],
  };
  for (const [what, [patch, look, expected]] of Object.entries(removals)) {
    test(`the ${what} lies dormant through further saves, is logged, and returns`, async (t) => {
      const { server, player, change } = await stageVeteran(t);
      const before = belongings(player);
      for (let boot = 0; boot < 2; boot++) {
        const without = await change(content(patch));
        assert.deepEqual(look(without), expected);
        await saveAgain(server, without);
      }
      assert.deepEqual(belongings(await change(content())), before);
      await assertLogged(server, player, what.split(' ').at(-1));
    });
  }

  test("a dormant objective's progress survives progress on the others", async (t) => {
    const { server, change } = await stageVeteran(t);
    const without = await change(content(removals['objective chat'][0]));
    for (let strikes = 0; strikes < 2; strikes++) {
      await without.ok('cast', { ability: 'strike', target: without.find('rat') });
      await server.advance(1000);
    }
    assert.equal(without.state.quests.errand.status, 'ready');
    const { state } = await change(content());
    assert.deepEqual(state.quests.errand, { status: 'active', progress: { chat: 1, hunt: 1 } });
  });

  test('an item that returns to a bag since filled goes to overflow, or pushes one there', async (t) => {
    const { server, player, change } = await stageVeteran(t);
    await change(content({ items: { pebble: null } }));
    await server.run(player.id, give('iron_sword', 8));
    const again = await change(content());
    const cells = Object.values(again.state.items).map((item) => item.cell ?? item.place).sort();
    assert.deepEqual(cells, [0, 1, 2, 3, 4, 5, 6, 7, 'equipped', 'overflow']);
    assert.deepEqual([again.items('pebble')[0].count, again.items('iron_sword').length], [4, 8]);
  });

  test('an item that returns to a slot since filled goes to the bag', async (t) => {
    const { server, player, change } = await stageVeteran(t);
    const torc = { slot: 'necklace' };
    const without = await change(content({ items: { amulet: null, torc } }));
    await server.run(player.id, give('torc'));
    await without.ok('equip', { item: 'torc' });
    const again = await change(content({ items: { torc } }));
    assert.deepEqual([again.me.equipment.neck.def, again.me.stats.dex], ['torc', 10]);
    assert.deepEqual(stacks(again, 'amulet'), ['1 in bag']);
  });

  test('an effect that returns does not collide with one applied meanwhile', async (t) => {
    const { server, player, change } = await stageVeteran(t);
    await change(content({ effects: { blessing: null } }));
    await server.run(player.id, { do: 'apply', effect: 'shield' });
    assert.deepEqual(effectEnds(await change(content())), { blessing: 60_000, shield: 10_000 });
  });

  test('what was worn in a removed slot goes to the bag, and can be worn when the slot returns', async (t) => {
    const { server, change } = await stageVeteran(t);
    const unwearable = { slot: null, modifiers: null };
    const without = await change(content({ slots: { neck: null }, items: { amulet: unwearable } }));
    assert.deepEqual(stacks(without, 'amulet'), ['1 in bag']);
    await saveAgain(server, without);
    const again = await change(content());
    await again.ok('equip', { item: 'amulet' });
    assert.equal(again.me.stats.dex, 13);
    await assertLogged(server, again, 'neck');
  });

  test('a character in a removed zone goes to the start', async (t) => {
    const { server, player, change } = await stage(t);
    await server.run(player.id, { do: 'teleport', zone: 'cellar', pos: [15, 15] });
    const again = await change(content({ zones: { cellar: null } }));
    assert.deepEqual([again.me.pos, await server.eval(player.id, "in_zone('yard')")], [[5, 5], 1]);
    await assertLogged(server, player, 'cellar');
  });
});

describe('renamed_from', () => {
  const renames = [
    ['items', 'pebble'], ['items', 'amulet'], ['currencies', 'gems'], ['quests', 'errand'], ['effects', 'blessing'],
    ['abilities', 'shout'], ['stats', 'luck'], ['pools', 'focus'], ['slots', 'neck'], ['actors', 'monk'],
    ['zones', 'cellar'],
  ];
  for (const [kind, old] of renames) {
    test(`${kind}.${old} carries over, once, and is then saved under its new id`, async (t) => {
      const { server, player, change } = await stageVeteran(t);
      await server.run(player.id, { do: 'teleport', zone: 'cellar', pos: [15, 15] });
      await player.ok('resync');
      const expected = rename(belongings(player), old, 'renamed');
      const renamed = rename(content(), old, 'renamed');
      const mapped = mergePatch(structuredClone(renamed), { [kind]: { renamed: { renamed_from: [old] } } });
      for (const game of [mapped, mapped, renamed]) assert.deepEqual(belongings(await change(game)), expected);
      assert.doesNotMatch(server.log, /dormant/);
    });
  }

  test('two currencies that become one are added up, once', async (t) => {
    const { server, player, change } = await stageVeteran(t);
    await server.run(player.id, { do: 'give', currency: 'gold', count: 100 });
    const merged = content({ currencies: { gems: null, gold: { renamed_from: ['gems'] } } });
    assert.deepEqual((await change(merged)).state.wallet, { gold: 109 });
    await server.stop('SIGKILL');
    await server.boot();
    assert.equal(await server.eval(player.id, "currency('gold')"), 109);
  });
});

describe('smaller limits', () => {
  test('what no longer fits a smaller bag goes to overflow, to be claimed', async (t) => {
    const { server, player, change } = await stage(t);
    await server.run(player.id, give('iron_sword', 5));
    await player.ok('item.destroy', { item: 'iron_sword' }); // frees the first cell, for one from beyond the third
    const again = await change(content({ game: { bag: { slots: 3 } } }));
    assert.deepEqual(Object.keys(again.state.items), Object.keys(player.state.items));
    assert.deepEqual(stacks(again, 'iron_sword'), ['1 in bag', '1 in bag', '1 in bag', '1 in overflow']);
    const item = again.items('iron_sword').find(({ place }) => place === 'overflow').id;
    await again.refused('bag_full', 'item.claim', { item });
    await again.ok('item.destroy', { item: 'iron_sword' });
    await again.ok('item.claim', { item });
    assert.deepEqual(stacks(again, 'iron_sword'), ['1 in bag', '1 in bag', '1 in bag']);
  });

  test('what no longer fits a smaller stack goes to overflow, once', async (t) => {
    const { server, player, change } = await stage(t);
    await server.run(player.id, give('potion', 18));
    const smaller = content({ items: { potion: { stack: 10 } } });
    const first = await change(smaller);
    assert.deepEqual(stacks(first, 'potion'), ['10 in bag', '8 in overflow']);
    await server.stop('SIGKILL');
    const second = await (await server.boot()).player({ device: player.device });
    assert.deepEqual(second.state.items, first.state.items);
  });

  test('a wallet over a lowered cap keeps what it has, and can spend but not gain', async (t) => {
    const { server, player, change } = await stageVeteran(t);
    assert.equal((await change(content({ currencies: { gems: { max: 5 } } }))).state.wallet.gems, 9);
    const gain = await server.admin('run', { actor: player.id, actions: [{ do: 'give', currency: 'gems', count: 1 }] });
    assert.equal(gain.error.code, 'limit_reached');
    await server.run(player.id, { do: 'take', currency: 'gems', count: 1 });
    assert.equal(await server.eval(player.id, "currency('gems')"), 8);
  });

  test('a pool is clamped last, to the max that gear and effects give', async (t) => {
    const { server, player, change } = await stage(t);
    await server.run(player.id, give('iron_helm'));
    await player.ok('equip', { item: 'iron_helm' });
    await server.run(player.id, { do: 'apply', effect: 'fortify' }, { do: 'heal', amount: 1000 });
    assert.equal((await change(content())).me.pools.hp, 275); // 250 x 1.1
    assert.equal((await change(content({ stats: { max_hp: { base: 'sta * 10' } } }))).me.pools.hp, 165);
  });

  test('a position outside a shrunk zone goes to the start, and one inside stays', async (t) => {
    const { server, player, change } = await stage(t);
    await server.run(player.id, { do: 'teleport', zone: 'cellar', pos: [15, 3] });
    assert.deepEqual((await change(content({ zones: { cellar: { size: [15, 4] } } }))).me.pos, [15, 3]);
    assert.deepEqual((await change(content({ zones: { cellar: { size: [14, 20] } } }))).me.pos, [5, 5]);
    assert.equal(await server.eval(player.id, "in_zone('yard')"), 1);
  });
});

describe('a changed level curve', () => {
  // The character starts at level 3, with 100 xp and 10 points.
  const curves = {
    'takes no level when it is steeper': [{ xp_to_next: 5000 }, [3, 100, 10]],
    'takes no level when its max is lower': [{ max: 2 }, [3, 100, 10]],
    'gives the levels that the experience now buys, once': [{ xp_to_next: 40 }, [5, 20, 20]],
  };
  for (const [name, [levels, expected]] of Object.entries(curves)) {
    test(name, async (t) => {
      const { server, player, change } = await stage(t);
      await server.run(player.id, { do: 'xp', amount: 183 + 237 + 100 });
      for (const game of [content({ game: { levels } }), content()]) {
        const { me } = await change(game);
        assert.deepEqual([me.level, me.xp, me.attribute_points], expected);
      }
    });
  }
});

describe('wall_clock', () => {
  const game = content({ effects: { blessing: { wall_clock: true } }, abilities: { shout: { wall_clock: true } } });

  /** Leaves with two effects and two cooldowns, one of each on the wall clock, and stays away. */
  async function stayAway(t, awayMs) {
    const { server, player } = await stage(t, game);
    await server.run(player.id, { do: 'apply', effect: 'blessing' }, { do: 'apply', effect: 'shield' });
    await player.ok('cast', { ability: 'shout' });
    await player.ok('cast', { ability: 'strike', target: player.find('dummy') });
    await player.ok('character.leave');
    await player.close();
    await server.advance(awayMs);
    return { server, device: player.device };
  }

  test('marked effects and cooldowns run while the character is away; the others stand still', async (t) => {
    const { server, device } = await stayAway(t, 25_000);
    const again = await server.player({ device });
    assert.deepEqual(effectEnds(again), { blessing: 60_000, shield: 25_000 + 10_000 });
    assert.deepEqual(again.me.cooldowns, { shout: 90_000, strike: 25_000 + 1000 });
  });

  test('those that ran out meanwhile are gone', async (t) => {
    const { server, device } = await stayAway(t, 90_000);
    const again = await server.player({ device });
    assert.deepEqual([effectEnds(again), again.me.stats.defense], [{ shield: 100_000 }, 50]);
    assert.deepEqual(again.me.cooldowns, { strike: 91_000 });
  });

  test('wall time does not go back at a restart', async (t) => {
    const startedAt = Date.now();
    const { server, device } = await stayAway(t, 50_000);
    const again = await (await server.restart()).player({ device });
    // The next boot takes the real time instead, should that have got further.
    const awayMs = 90_000 - again.me.cooldowns.shout;
    assert.ok(awayMs >= 50_000 && awayMs <= Math.max(50_000, Date.now() - startedAt), `away for ${awayMs} ms`);
    assert.deepEqual([effectEnds(again).shield, again.me.cooldowns.strike], [10_000, 1000]);
  });

  test('the time that the server is down counts', async (t) => {
    const brief = content({ effects: { blessing: { wall_clock: true, duration: 0.5 }, fortify: { duration: 600 } } });
    const server = await Server.start(t, { ...settingsFor(brief), 'server.clock': 'real' });
    const player = await server.player({ class: 'monk' });
    await server.run(player.id, { do: 'apply', effect: 'blessing' }, { do: 'apply', effect: 'fortify' });
    await server.stop('SIGKILL');
    const stoppedAt = Date.now();
    await eventually(() => Date.now() > stoppedAt + 500);
    const again = await (await server.boot({ 'server.clock': 'manual' })).player({ device: player.device });
    assert.deepEqual(Object.keys(effectEnds(again)), ['fortify']);
  });
});
