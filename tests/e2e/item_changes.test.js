// Rolled items, the stash and currencies when the game's content changes under them.
'use strict';
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { BAZAAR, bazaar, buySword, openBazaar, switchTo } = require('./support/bazaar');
const { verify } = require('./support/server');

const give = (item, count = 1) => ({ do: 'give', item, count });
const stacks = (player, def) => player.items(def).map(({ place, count }) => `${count} in ${place}`).sort();
const holdings = ({ state: { items, wallet }, me }) => structuredClone({ items, wallet, might: me.stats.might });
const rename = (value, from, to) => JSON.parse(JSON.stringify(value).replaceAll(`"${from}"`, `"${to}"`));

/**
 * A player with a sword in its hand, a sword and 7 ore in its stash, and 9 gems. `change(patch)`
 * restarts the server with that content, and resolves to the player, entered again.
 */
async function stage(t) {
  const [server, player] = await openBazaar(t, 1);
  const [worn, stashed] = [await buySword(player), await buySword(player)];
  await server.run(player.id, give('ore', 7), { do: 'give', currency: 'gems', count: 9 });
  await player.ok('equip', { item: worn });
  for (const item of [stashed, 'ore']) await player.ok('item.move', { item, to: 'stash' });
  assert.equal(player.me.stats.might, 13.25);
  async function change(patch) {
    assert.equal(await server.stop(), 0);
    verify(server.database);
    return (await server.boot(bazaar(patch))).player({ device: player.device });
  }
  return { server, player, change, worn, stashed };
}

describe('what is removed lies dormant, and returns', () => {
  const parts = {
    'an affix': [{ affixes: { keen: null } }, 10.25, ['fine', ['of_oxen']]],
    'a rarity': [{ rarities: { fine: null, crude: { weight: 1 } } }, 13.25, [undefined, ['keen', 'of_oxen']]],
  };
  for (const [name, [patch, might, roll]] of Object.entries(parts)) {
    test(`${name}, even if the item is saved meanwhile`, async (t) => {
      const { server, player, change, worn, stashed } = await stage(t);
      const before = holdings(player);
      const again = await change(patch);
      const { rarity, affixes } = again.state.items[worn];
      assert.deepEqual([again.me.stats.might, [rarity, affixes.map(({ def }) => def).sort()]], [might, roll]);
      assert.match(server.log, new RegExp(`item ${worn} .* dormant`));
      await again.ok('describe', { item: worn });
      for (const to of ['bag', 'stash']) await again.ok('item.move', { item: stashed, to });
      assert.deepEqual(holdings(await change({})), before);
    });
  }

  test('an item in the stash, whose cell is taken meanwhile', async (t) => {
    const { server, player, change, stashed } = await stage(t);
    const sword = player.state.items[stashed];
    const again = await change({ items: { sword: null }, shops: null });
    assert.deepEqual(again.items('sword'), []);
    assert.match(server.log, /'sword' in its stash.*dormant/);
    await again.ok('item.move', { item: again.items('ore')[0].id, cell: sword.cell });
    const { state } = await change({});
    assert.deepEqual(state.items[stashed], sword);
    assert.deepEqual(Object.values(state.items).map(({ def, cell, slot }) => [def, slot ?? cell]), [
      ['sword', 'hand'], ['sword', 0], ['ore', 1],
    ]);
  });

  test('a currency', async (t) => {
    const { change } = await stage(t);
    const again = await change({ currencies: { gems: null } });
    await buySword(again);
    assert.deepEqual(again.state.wallet, { gold: 40 });
    assert.deepEqual((await change({})).state.wallet, { gold: 40, gems: 9 });
  });
});

describe('renamed_from', () => {
  for (const [kind, old] of [['affixes', 'keen'], ['rarities', 'fine'], ['items', 'sword'], ['currencies', 'gems']]) {
    test(`${kind}.${old} carries over, and is then saved under its new id`, async (t) => {
      const { server, player, change } = await stage(t);
      const expected = rename(holdings(player), old, 'renamed');
      const patch = (extra) => ({ shops: null, [kind]: { [old]: null, renamed: { ...BAZAAR[kind][old], ...extra } } });
      for (const extra of [{ renamed_from: [old] }, {}]) assert.deepEqual(holdings(await change(patch(extra))), expected);
      assert.doesNotMatch(server.log, /dormant/);
    });
  }

  test("is in an item's history", async (t) => {
    const { server, change, stashed } = await stage(t);
    await change({ shops: null, items: { sword: null, sabre: { renamed_from: ['sword'] } } });
    await server.ok('advance', { ms: 1 }); // which waits for the next commit
    const { entries } = await server.ok('ledger.item', { item: stashed });
    assert.deepEqual(entries.slice(3).map(({ def, change, cause }) => [def, change, cause]), [
      ['sword', -1, 'rename'], ['sabre', 1, 'rename'],
    ]);
  });

  test('a currency that would not fit into the one it joins waits for room', async (t) => {
    const { server, player, change } = await stage(t);
    const most = Number.MAX_SAFE_INTEGER;
    await server.run(player.id, { do: 'give', currency: 'gold', count: most - 60 });
    const merged = { currencies: { gems: null, gold: { renamed_from: ['gems'] } } };
    const again = await change(merged);
    assert.deepEqual(again.state.wallet, { gold: most });
    await buySword(again);
    assert.deepEqual((await change(merged)).state.wallet, { gold: most - 20 + 9 });
  });
});

test('a roll is kept as rolled when its range changes', async (t) => {
  const { player, change } = await stage(t);
  assert.deepEqual(holdings(await change({ affixes: { keen: { tiers: [{ range: [50, 60] }] } } })), holdings(player));
});

describe('the stash', () => {
  test('sends what no longer fits to overflow, once', async (t) => {
    const { change } = await stage(t);
    for (let boot = 0; boot < 2; boot++) {
      const again = await change({ game: { stash: { slots: 1 } } });
      assert.deepEqual([stacks(again, 'sword'), stacks(again, 'ore')], [['1 in equipped', '1 in stash'], ['7 in overflow']]);
    }
  });

  test('gives up everything when the game has none', async (t) => {
    const again = await (await stage(t)).change({ game: { stash: { slots: 0 } } });
    await again.ok('item.claim', { item: 'ore' });
    assert.deepEqual([stacks(again, 'sword'), stacks(again, 'ore')], [['1 in equipped', '1 in overflow'], ['7 in bag']]);
  });

  test('splits a stack that is now too large', async (t) => {
    const again = await (await stage(t)).change({ items: { ore: { stack: 4 } } });
    assert.deepEqual(stacks(again, 'ore'), ['3 in overflow', '4 in stash']);
  });

  test("is shared by an account's characters, and by nobody else", async (t) => {
    const { server, player, change, stashed } = await stage(t);
    const stranger = await server.player();
    await stranger.refused('not_found', 'item.move', { item: stashed, to: 'bag' });
    const { character } = await player.ok('character.create', { name: 'Second' });
    await switchTo(player, character);
    await player.ok('item.move', { item: stashed, to: 'bag' });
    const first = await change({});
    assert.deepEqual([stacks(first, 'sword'), stacks(first, 'ore')], [['1 in equipped'], ['7 in stash']]);
    await switchTo(first, character);
    assert.deepEqual([stacks(first, 'sword'), stacks(first, 'ore')], [['1 in bag'], ['7 in stash']]);
  });
});
