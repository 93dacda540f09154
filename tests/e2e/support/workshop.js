// A mixed load whose every step has a known outcome, so that what survives a fault can be judged exactly.
'use strict';
const assert = require('node:assert/strict');
const { isDeepStrictEqual } = require('node:util');
const { writeGame } = require('./server');

const WORKSHOP = {
  game: { name: 'Workshop', bag: { slots: 8 }, start: { zone: 'floor', pos: [5, 5] } },
  zones: { floor: { size: [20, 20], spawns: { cat: { actor: 'cat', pos: [6, 5] } } } },
  currencies: { gold: {}, gems: {}, medals: {} },
  slots: { head: {} },
  items: { ore: { stack: 10, value: 2 }, pelt: { value: 6 }, helm: { slot: 'head' }, charm: {} },
  loot: { game: { picks: 0, entries: [{ item: 'pelt', always: true }, { currency: 'gold', count: 5, always: true }] } },
  shops: { stall: { currency: 'gold', buys: 'item_value() / 2', offers: { ore: {} } } },
  recipes: { polish: { takes: { ore: 1 }, actions: [{ do: 'give', currency: 'gems', count: 10 }] } },
  abilities: {
    transmute: { target: 'self', actions: [{ do: 'take', item: 'ore' }, { do: 'give', currency: 'gems', count: 1 }] },
    hunt: { target: 'self', actions: [{ do: 'loot', table: 'game' }] },
  },
  actors: { cat: {}, smith: { playable: true, abilities: ['transmute', 'hunt'], wallet: { gold: 100 }, items: { helm: 1, charm: 1 } } },
};

/** Each is an op, its fields, and what it adds to the player's holdings. */
const CHORES = [
  ['shop.buy', { shop: 'stall', offer: 'ore', count: 2 }, { gold: -4, ore: 2 }],
  ['equip', { item: 'helm' }, { worn: 1 }],
  ['cast', { ability: 'transmute' }, { ore: -1, gems: 1 }],
  ['cast', { ability: 'hunt' }, { pelt: 1, gold: 5 }],
  ['craft', { recipe: 'polish' }, { ore: -1, gems: 10 }],
  ['unequip', { slot: 'head' }, { worn: -1 }],
  ['shop.sell', { shop: 'stall', item: 'pelt' }, { pelt: -1, gold: 3 }],
];
const TRADE_PRICE = 3;

/** The settings that serve it. */
const workshop = () => ({ 'game.dir': writeGame({ 'game.json': WORKSHOP }) });

function holdingsOf({ state }) {
  const held = { gold: state.wallet.gold, gems: state.wallet.gems, ore: 0, pelt: 0, helm: 0, worn: 0, charms: [] };
  for (const [id, { def, count, place }] of Object.entries(state.items)) {
    if (def === 'charm') held.charms.push(id);
    else held[def] += count;
    if (place === 'equipped') held.worn++;
  }
  return held;
}

function afterChores(held, count) {
  const sum = { ...held };
  for (const [, , change] of CHORES.slice(0, count)) {
    for (const [name, amount] of Object.entries(change)) sum[name] += amount;
  }
  return sum;
}

/** They swap charms, and the first pays. */
const afterTrade = ([first, second]) => [
  { ...first, charms: second.charms, gold: first.gold - TRADE_PRICE },
  { ...second, charms: first.charms, gold: second.gold + TRADE_PRICE },
];

/** Waits for them all, so that nothing is still going on when one has failed. */
async function all(promises) {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** Two players who take turns: both do their chores, without waiting for replies, and then they trade. */
class Pair {
  /** How many requests were answered, and of those that a fault left unanswered, how many had been saved. */
  static counts = { answered: 0, trades: 0, saved: 0, unsaved: 0, tradesSaved: 0, tradesUnsaved: 0 };
  #turn = 0;
  #held; // before this turn
  #sent = false;
  #answered = [0, 0];
  #acceptance;

  static async join(server) {
    const pair = new Pair();
    pair.players = [await server.player(), await server.player()];
    pair.#held = pair.players.map((player) => (
      { gold: 100, gems: 0, ore: 0, pelt: 0, helm: 1, worn: 0, charms: [player.items('charm')[0].id] }));
    return pair;
  }

  get #isTrading() {
    return this.#turn % 2 === 1;
  }

  /** After a failure it does the same turn again, with the same keys. `onReply` is called at each reply. */
  async takeTurn(onReply = () => {}) {
    const ask = async (player, op, fields) => {
      const result = await player.ok(op, fields);
      Pair.counts.answered++;
      onReply();
      return result;
    };
    await (this.#isTrading ? this.#trade(ask) : this.#doChores(ask));
    this.#held = this.#isTrading ? afterTrade(this.#held) : this.#held.map((held) => afterChores(held, CHORES.length));
    this.#turn++;
    this.#sent = false;
    this.#answered = [0, 0];
    this.#acceptance = null;
  }

  async #doChores(ask) {
    this.#sent = true;
    await all(this.players.flatMap((player, side) => CHORES.map(async ([op, fields], index) => {
      await ask(player, op, { ...fields, key: `${this.#turn}.${index}` });
      this.#answered[side] = Math.max(this.#answered[side], index + 1);
    })));
    assert.deepEqual(this.players.map(holdingsOf), this.#held.map((held) => afterChores(held, CHORES.length)));
  }

  async #trade(ask) {
    const [first, second] = this.players;
    if (!this.#acceptance) {
      await all([ask(first, 'trade.open', { actor: second.id }), ask(second, 'trade.open', { actor: first.id })]);
      const offers = await all([
        ask(first, 'trade.offer', { items: this.#held[0].charms, wallet: { gold: TRADE_PRICE } }),
        ask(second, 'trade.offer', { items: this.#held[1].charms }),
      ]);
      const revision = Math.max(...offers.map((offer) => offer.revision));
      await ask(first, 'trade.accept', { revision });
      this.#acceptance = { revision, key: `${this.#turn}` };
    }
    this.#sent = true;
    assert.deepEqual(await ask(second, 'trade.accept', this.#acceptance), { done: true });
    assert.deepEqual(holdingsOf(second), afterTrade(this.#held)[1]);
    Pair.counts.trades++;
  }

  /** Enters again after a fault, checks what was kept, and repeats the turn that was cut short. */
  async resume(server) {
    const told = this.players.map(holdingsOf);
    this.players = await all(this.players.map(({ device }) => server.player({ device })));
    const found = this.players.map(holdingsOf);
    if (!this.#sent) return assert.deepEqual(found, this.#held);
    if (this.#isTrading) this.#judgeTrade(found, told);
    else found.forEach((held, side) => this.#judgeChores(held, side));
    return this.takeTurn();
  }

  #judgeTrade(found, told) {
    const traded = afterTrade(this.#held);
    const wasSaved = isDeepStrictEqual(found, traded);
    Pair.counts[wasSaved ? 'tradesSaved' : 'tradesUnsaved']++;
    if (wasSaved) return;
    assert.deepEqual(found, this.#held, 'a trade is whole or absent');
    assert.deepEqual(told, this.#held, 'a trade that either side was told of is kept');
    this.#acceptance = null;
  }

  #judgeChores(found, side) {
    const answered = this.#answered[side];
    let done = answered;
    while (done <= CHORES.length && !isDeepStrictEqual(found, afterChores(this.#held[side], done))) done++;
    assert.ok(done <= CHORES.length, `${JSON.stringify(found)} does not follow ${answered} chores or more from ${JSON.stringify(this.#held[side])}`);
    Pair.counts.saved += done - answered;
    Pair.counts.unsaved += CHORES.length - done;
  }
}

module.exports = { CHORES, Pair, TRADE_PRICE, afterChores, afterTrade, all, holdingsOf, workshop };
