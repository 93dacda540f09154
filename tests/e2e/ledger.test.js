// What the ledger tells an operator, and how it is folded.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { buySword, openBazaar, propose } = require('./support/bazaar');
const { eventually, sql } = require('./support/disk');
const { ROOT, Server, scratch, verify } = require('./support/server');

const DAY_MS = 86_400_000;

/** Each entry as [character or 'stash', change, cause, by]. */
async function history(server, item) {
  const { entries } = await server.ok('ledger.item', { item });
  return entries.map(({ character, change, cause, by }) => [character ?? 'stash', change, cause, ...(by ? [by] : [])]);
}

const flows = async (server, body) => (await server.ok('ledger.flows', body)).currencies;

describe('ledger.item', () => {
  test('follows an item from its purchase to its end', async (t) => {
    const [server, ann, bob] = await openBazaar(t, 2);
    const item = await buySword(ann);
    await server.advance(1500);
    await ann.ok('equip', { item });
    await ann.ok('unequip', { slot: 'hand' });
    await ann.ok('item.move', { item, cell: 5 });
    await bob.ok('trade.accept', await propose(ann, bob, { items: [item] }, {}));
    await bob.ok('item.move', { item, to: 'stash' });
    await bob.ok('item.move', { item, to: 'bag' });
    await bob.ok('item.drop', { item });
    await ann.ok('item.pick_up');
    await ann.ok('shop.sell', { shop: 'stall', item });
    await ann.ok('shop.buy_back', { shop: 'stall', item });
    await ann.ok('item.destroy', { item });
    await server.stop('SIGKILL');
    await server.boot();

    assert.deepEqual(await history(server, item), [
      [ann.id, 1, 'shop.buy', 'stall'],
      [ann.id, -1, 'trade'], [bob.id, 1, 'trade'],
      [bob.id, -1, 'item.move'], ['stash', 1, 'item.move'],
      ['stash', -1, 'item.move'], [bob.id, 1, 'item.move'],
      [bob.id, -1, 'item.drop'], [ann.id, 1, 'item.pick_up'],
      [ann.id, -1, 'shop.sell', 'stall'], [ann.id, 1, 'shop.buy_back', 'stall'],
      [ann.id, -1, 'item.destroy'],
    ]);
    const { entries } = await server.ok('ledger.item', { item });
    assert.deepEqual([entries[0].def, entries[0].account, entries[4].account], ['sword', ann.account, bob.account]);
    assert.equal(entries[1].time - entries[0].time, 1500);
  });

  test('gives a long history in pages of 1,000', async (t) => {
    const [server, ann] = await openBazaar(t, 1);
    const item = await buySword(ann);
    await Promise.all(Array.from({ length: 502 }, (_, i) => ann.ok('item.move', { item, to: i % 2 ? 'bag' : 'stash' })));
    const first = await server.ok('ledger.item', { item });
    const second = await server.ok('ledger.item', { item, after: first.after });
    // One entry for the purchase, and two for each move.
    assert.deepEqual([first.entries.length, second.entries.map((entry) => entry.change)], [1000, [1, -1, 1, -1, 1]]);
    assert.equal(second.after, undefined);
  });

  test('has nothing on what never was an item, and refuses bad arguments', async (t) => {
    const [server, ann] = await openBazaar(t, 1);
    await server.ok('ledger.fold', { days: 0 });
    for (const item of [ann.id, '9007199254740991']) assert.deepEqual(await history(server, item), []);
    const calls = [
      ['ledger.item', {}], ['ledger.item', { item: 'sword' }], ['ledger.item', { item: '1', after: -1 }],
      ['ledger.flows', { days: 0 }], ['ledger.fold', {}], ['ledger.fold', { days: -1 }], ['ledger.fold', { days: 0.5 }],
    ];
    for (const [op, body] of calls) assert.equal((await server.admin(op, body)).error?.code, 'bad_request', op);
    assert.deepEqual((await server.admin('ledger.item', { item: '0' })).result?.entries ?? [], []);
  });
});

describe('ledger.flows', () => {
  test("sums each currency's sources and sinks, and leaves out what was refused", async (t) => {
    const [server, ann, bob] = await openBazaar(t, 2);
    await ann.ok('shop.buy', { shop: 'stall', offer: 'ore', count: 7 });
    await ann.ok('craft', { recipe: 'smelt', count: 3 });
    await ann.ok('shop.sell', { shop: 'stall', item: 'ingot', count: 2 });
    await ann.refused('not_enough', 'shop.buy', { shop: 'stall', offer: 'ore', count: 50 });
    await bob.ok('trade.accept', await propose(ann, bob, {}, { wallet: { gold: 30 } }));
    await server.run(bob.id, { do: 'give', currency: 'gems', count: 4 });
    assert.deepEqual(await flows(server), [
      { currency: 'gems', gained: 4, lost: 0, sources: [{ cause: 'admin', amount: 4 }], sinks: [] },
      {
        currency: 'gold',
        gained: 240,
        lost: 47,
        sources: [
          { cause: 'character.create', by: 'pedlar', amount: 200 },
          { cause: 'shop.sell', by: 'stall', amount: 10 },
          { cause: 'trade', amount: 30 },
        ],
        sinks: [
          { cause: 'recipe', by: 'smelt', amount: 3 },
          { cause: 'shop.buy', by: 'stall', amount: 14 },
          { cause: 'trade', amount: 30 },
        ],
      },
    ]);
  });

  test('counts only the days that are asked for', async (t) => {
    const [server, ann] = await openBazaar(t, 1);
    await server.advance(DAY_MS);
    await buySword(ann);
    const totals = async (days) => (await flows(server, { days })).map(({ gained, lost }) => [gained, lost]);
    assert.deepEqual([await totals(1), await totals(2)], [[[0, 20]], [[100, 20]]]);
  });
});

describe('folding', () => {
  test('turns old entries into balances, and keeps holdings, flows and newer entries', async (t) => {
    const [server, ann] = await openBazaar(t, 1, { 'ledger.keep_days': 0 });
    const [kept, ended] = [await buySword(ann), await buySword(ann)];
    await ann.ok('item.destroy', { item: ended });
    await server.advance(2 * DAY_MS);
    await ann.ok('item.move', { item: kept, to: 'stash' });
    const before = await flows(server);

    assert.deepEqual(await server.ok('ledger.fold', { days: 3 }), { folded: 0, more: false });
    // The starting gold, two swords and their prices, and the end of one.
    assert.deepEqual(await server.ok('ledger.fold', { days: 1 }), { folded: 6, more: false });
    assert.deepEqual(await history(server, kept), [[ann.id, 1, 'folded'], [ann.id, -1, 'item.move'], ['stash', 1, 'item.move']]);
    assert.deepEqual(await history(server, ended), []);
    assert.equal(verify(server.database).entries, 2);

    assert.deepEqual(await server.ok('ledger.fold', { days: 0 }), { folded: 2, more: false });
    assert.deepEqual(await history(server, kept), [['stash', 1, 'folded']]);
    assert.deepEqual(await sql(server.database, 'SELECT def, amount FROM balances ORDER BY def'), [
      { def: 'gold', amount: 60 }, { def: 'sword', amount: 1 },
    ]);
    assert.deepEqual(await flows(server), before);
  });

  /** Stops the server, and adds entries that cancel out. */
  async function pad(server, player, count) {
    assert.equal(await server.stop(), 0);
    await sql(server.database, `INSERT INTO ledger SELECT NULL, wall_ms, ${player.account}, ${player.id}, 0, 'gold',
      value % 2 * 2 - 1, 'admin', '' FROM generate_series(1, ${count}), meta`);
  }

  test('takes 20,000 at a time', async (t) => {
    const [server, ann] = await openBazaar(t, 1);
    await pad(server, ann, 20_002);
    await server.boot();
    assert.deepEqual(await server.ok('ledger.fold', { days: 0 }), { folded: 20_000, more: true });
    verify(server.database);
    assert.deepEqual(await server.ok('ledger.fold', { days: 0 }), { folded: 3, more: false });
  });

  test('happens unasked after ledger.keep_days, until nothing old is left', async (t) => {
    const [server, ann] = await openBazaar(t, 1, { 'ledger.keep_days': 0 });
    await pad(server, ann, 20_002);
    await (await server.boot()).advance(2 * DAY_MS);
    await server.run(ann.id, { do: 'give', item: 'ore' });
    await server.restart({ 'ledger.keep_days': 1 });
    const oldest = async () => (await sql(server.database, 'SELECT def FROM ledger ORDER BY entry LIMIT 1'))[0].def;
    await eventually(async () => (await oldest()) === 'ore', 100);
    assert.equal(verify(server.database).entries, 1);
  });
});

test('what was held before there was a ledger gets opening entries, once', async (t) => {
  const database = path.join(scratch(), 'world.db');
  fs.writeFileSync(database, fs.readFileSync(path.join(ROOT, 'tests/fixtures/format-1.db')));
  const server = await Server.start(t, { 'store.path': database, 'ledger.keep_days': 0 });
  await server.restart();
  // Item 16 is a stack of 20 potions, of character 9.
  assert.deepEqual(await history(server, '16'), [['9', 20, 'opening']]);
  assert.deepEqual(await flows(server), [
    { currency: 'gold', gained: 50, lost: 0, sources: [{ cause: 'opening', amount: 50 }], sinks: [] },
  ]);
  const { items, wallets, entries } = verify(database);
  assert.deepEqual([items, wallets, entries], [13, 1, 14]);
});
