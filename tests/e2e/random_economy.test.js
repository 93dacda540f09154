// Players trade, shop, craft, arrange, drop, relog and crash at random. SEED picks other steps.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { openBazaar, switchTo } = require('./support/bazaar');
const { sql } = require('./support/disk');
const { verify } = require('./support/server');

const SEED = process.env.SEED ?? '1';
const STEPS = Number(process.env.STEPS ?? 400);
const PLAYERS = 3;
const REFUSALS = ['bag_full', 'not_enough', 'not_found', 'wrong_state'];

let draws = 0;
const draw = (below) => crypto.createHash('sha256').update(`${SEED} ${draws++}`).digest().readUInt32BE() % below;
const pick = (list) => list[draw(list.length || 1)];
const itemsIn = (player, ...places) => Object.entries(player.state.items ?? {})
  .map(([id, item]) => ({ id, ...item })).filter(({ place }) => places.includes(place));

/** The players, and how much of each thing the rules say that they hold between them. */
class Crowd {
  totals = { gold: 2 * PLAYERS * 100, ore: 0, ingot: 0, sword: 0 };
  dropsLying = 0;

  constructor(server, players) {
    Object.assign(this, { server, players });
  }

  /** Resolves to the result, or to nothing after a fair refusal. `changes` are to the totals. */
  async ask(player, op, fields, changes = {}) {
    const reply = await player.request(op, fields);
    assert.ok(reply.ok || REFUSALS.includes(reply.error.code), `${op}: ${JSON.stringify(reply.error)}`);
    if (!reply.ok) return undefined;
    for (const [def, change] of Object.entries(changes)) this.totals[def] += change;
    this.dropsLying += { 'item.drop': 1, 'item.pick_up': -1 }[op] ?? 0;
    return reply.result;
  }

  async rejoin(old) {
    const player = await this.server.player({ device: old.device });
    this.players[this.players.indexOf(old)] = Object.assign(player, { characters: old.characters });
    return true;
  }

  async crash() {
    await this.server.stop('SIGKILL');
    verify(this.server.database);
    await this.server.boot();
    this.dropsLying = 0;
    for (const player of [...this.players]) await this.rejoin(player);
    return true;
  }

  /** Resolves to the player who may now accept. */
  async propose(player) {
    const other = pick(this.players.filter((each) => each !== player));
    for (const side of [player, other]) await side.ok('trade.cancel');
    await player.ok('trade.open', { actor: other.id });
    await other.ok('trade.open', { actor: player.id });
    let revision;
    for (const side of [player, other]) {
      const items = itemsIn(side, 'bag').filter(() => !draw(3)).map(({ id }) => id);
      ({ revision } = await side.ok('trade.offer', { items, wallet: { gold: draw(1 + Math.min(9, side.state.wallet?.gold ?? 0)) } }));
    }
    await player.ok('trade.accept', { revision });
    return other;
  }
}

const BIDS = { ore: 1, ingot: 5, sword: 10 };
const shop = 'stall';
const accept = (crowd, player) => crowd.ask(player, 'trade.accept', { revision: player.state.trade?.revision ?? 1 });

/** Each is [weight, step]. A step resolves to something true if it was carried out. */
const MOVES = {
  buy: [5, (crowd, player) => {
    const [offer, count, price] = draw(3) ? ['ore', 1 + draw(12), 2] : ['sword', 1, 20];
    return crowd.ask(player, 'shop.buy', { shop, offer, count }, { [offer]: count, gold: -price * count });
  }],
  sell: [3, async (crowd, player, item) => {
    const count = 1 + draw(item.count);
    return crowd.ask(player, 'shop.sell', { shop, item: item.id, count }, { [item.def]: -count, gold: BIDS[item.def] * count });
  }],
  buyBack: [3, async (crowd, player) => {
    const sale = pick(Object.values((await player.ok('shop.list', { shop })).buy_back ?? []));
    return sale && crowd.ask(player, 'shop.buy_back', { shop, item: sale.item }, { [sale.def]: sale.count, gold: -BIDS[sale.def] * sale.count });
  }],
  craft: [2, (crowd, player) => crowd.ask(player, 'craft', { recipe: 'smelt' }, { ore: -2, gold: -1, ingot: 1 })],
  gift: [2, async (crowd, player) => {
    const count = 1 + draw(9);
    await crowd.server.run(pick(player.characters), { do: 'give', item: 'ore', count }, { do: 'give', currency: 'gold', count: 30 });
    crowd.totals.ore += count;
    return (crowd.totals.gold += 30);
  }],
  claim: [1, (crowd, player) => crowd.ask(player, 'item.claim', { item: 'ore' })],
  split: [3, (crowd, player, item) => item.count > 1 &&
    crowd.ask(player, 'item.split', { item: item.id, count: 1 + draw(item.count - 1), to: pick(['bag', 'stash']) })],
  move: [3, (crowd, player, item) => crowd.ask(player, 'item.move', { item: item.id, to: pick(['bag', 'stash']), cell: draw(4) })],
  stash: [3, (crowd, player, item) => crowd.ask(player, 'item.move', { item: item.id, to: item.place === 'bag' ? 'stash' : 'bag' })],
  equip: [2, (crowd, player) => crowd.ask(player, 'equip', { item: 'sword' })],
  drop: [4, (crowd, player, item) => {
    const count = draw(2) ? item.count : 1 + draw(item.count);
    return crowd.ask(player, 'item.drop', { item: item.id, count }, { [item.def]: -count });
  }],
  pickUp: [4, (crowd, player) => {
    const [drop, { def, count } = {}] = pick(Object.entries(player.state.drops ?? {})) ?? [];
    return drop && crowd.ask(player, 'item.pick_up', { drop }, { [def]: count });
  }],
  propose: [2, (crowd, player) => crowd.propose(player)],
  acceptLate: [3, (crowd) => accept(crowd, crowd.players.find(({ state }) => state.trade?.theirs.accepted) ?? crowd.players[0])],
  trade: [3, async (crowd, player) => (await accept(crowd, await crowd.propose(player)))?.done],
  switch: [2, async (crowd, player) => {
    await switchTo(player, player.characters.find((id) => id !== player.id));
    return true;
  }],
  relog: [1, async (crowd, player) => {
    await player.close();
    return crowd.rejoin(player);
  }],
  fold: [1, (crowd) => crowd.server.ok('ledger.fold', { days: 0 })],
  // A trade keeps the totals, so they hold whether or not it was saved.
  crash: [1, async (crowd, player) => {
    accept(crowd, await crowd.propose(player)).catch(() => {});
    return crowd.crash();
  }],
};

const HOLDINGS = `
  SELECT 'held' AS side, id, account, character, def, count, place FROM items
  UNION ALL SELECT 'held', 0, account, character, currency, amount, NULL FROM wallets WHERE amount != 0
  UNION ALL SELECT 'ledger', item, account, character, def, sum(amount), NULL
    FROM (SELECT item, account, character, def, change AS amount FROM ledger UNION ALL SELECT * FROM balances)
    GROUP BY 2, 3, 4, 5 HAVING sum(amount) != 0`;

async function assertSound({ server, players, totals, dropsLying }) {
  await Promise.all(players.map((player) => player.sync()));
  const rows = await sql(server.database, HOLDINGS);
  const line = ({ id, account, character, def, count }) => `${account}/${character}: ${count} ${def} ${id}`;
  const [held, recorded] = ['held', 'ledger'].map((side) => rows.filter((row) => row.side === side));
  assert.deepEqual(held.map(line).sort(), recorded.map(line).sort(), 'holdings equal the ledger');

  const sums = { gold: 0, ore: 0, ingot: 0, sword: 0 };
  for (const { def, count } of held) sums[def] += count;
  assert.deepEqual(sums, totals);

  // An id is the key of its row, so a copy that agrees with the rows has each in one place.
  for (const player of players) {
    const saved = held.filter((row) => `${row.account}` === player.account && ['0', player.id].includes(`${row.character}`));
    const items = itemsIn(player, 'bag', 'stash', 'equipped', 'overflow');
    const shown = ({ id, def, count, place }) => `${id}: ${count} ${def} in ${place}`;
    assert.deepEqual(items.map(shown).sort(), saved.filter(({ id }) => id).map(shown).sort());
    assert.equal(player.state.wallet?.gold ?? 0, saved.find(({ id }) => !id)?.count ?? 0);
    const cells = itemsIn(player, 'bag', 'stash').map(({ place, cell }) => `${place} ${cell}`);
    assert.equal(new Set(cells).size, cells.length, 'no two share a cell');
    assert.equal(Object.keys(player.state.drops ?? {}).length, dropsLying, 'what is on the ground is seen');
  }
}

test(`each instance is in one place, and totals equal the ledger (SEED=${SEED})`, async (t) => {
  const [server, ...players] = await openBazaar(t, PLAYERS);
  for (const player of players) {
    player.characters = [player.id, (await player.ok('character.create', { name: `Twin${player.id}` })).character];
  }
  const crowd = new Crowd(server, players);
  const names = Object.entries(MOVES).flatMap(([name, [weight]]) => Array(weight).fill(name));
  const done = new Set();
  for (let step = 0; step < STEPS; step++) {
    const [name, player] = [pick(names), pick(players)];
    const item = pick(itemsIn(player, 'bag', 'stash')) ?? { id: player.id, def: 'ore', count: 2 };
    try {
      if (await MOVES[name][1](crowd, player, item)) done.add(name);
      await assertSound(crowd);
    } catch (error) {
      t.diagnostic(`at step ${step}, ${name}`);
      throw error;
    }
  }
  const wanted = ['buy', 'sell', 'craft', 'split', 'stash', 'drop', 'pickUp', 'trade', 'switch', 'relog', 'crash'];
  assert.deepEqual(wanted.filter((name) => !done.has(name)), [], 'each of these was carried out');
});
