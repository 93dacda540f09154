// A small game with a bit of each part of the economy, and what its tests share.
'use strict';
const { mergePatch } = require('./client');
const { Server, writeGame } = require('./server');

const BAZAAR = {
  game: { name: 'Bazaar', bag: { slots: 8 }, stash: { slots: 4 }, start: { zone: 'square', pos: [5, 5] } },
  zones: { square: { size: [20, 20] } },
  stats: { might: { base: 10 } },
  currencies: { gold: {}, gems: {} },
  slots: { hand: {} },
  rarities: { fine: { weight: 1, affixes: 2 } },
  affixes: {
    keen: { categories: ['blade'], tiers: [{ range: [3, 3] }], modifiers: [{ stat: 'might', flat: 'amount' }] },
    of_oxen: {
      kind: 'suffix',
      categories: ['blade'],
      tiers: [{ range: [0.25, 0.25] }],
      decimals: 2,
      modifiers: [{ stat: 'might', flat: 'amount' }],
    },
  },
  items: {
    ore: { stack: 10, value: 2 },
    ingot: { stack: 5, value: 10 },
    sword: { slot: 'hand', value: 20, affix_categories: ['blade'] },
  },
  shops: { stall: { currency: 'gold', buys: 'item_value() / 2', offers: { ore: {}, sword: { item: 'sword', roll: true, price: 20 } } } },
  recipes: { smelt: { takes: { ore: 2 }, costs: { gold: 1 }, gives: { ingot: 1 } } },
  actors: { pedlar: { playable: true, wallet: { gold: 100 } } },
};

/** The settings that serve it, changed by the merge `patch`. */
const bazaar = (patch = {}) => ({ 'game.dir': writeGame({ 'game.json': mergePatch(structuredClone(BAZAAR), patch) }) });

/** Resolves to a server, and that many players on it. */
async function openBazaar(t, count, settings = {}) {
  const server = await Server.start(t, { ...bazaar(), ...settings });
  const players = [];
  while (players.length < count) players.push(await server.player());
  return [server, ...players];
}

/** Opens a trade, and has the first side accept. Resolves to what the second must send. */
async function propose(first, second, firstOffer, secondOffer) {
  await first.ok('trade.open', { actor: second.id });
  await second.ok('trade.open', { actor: first.id });
  await first.ok('trade.offer', firstOffer);
  const { revision } = await second.ok('trade.offer', secondOffer);
  await first.ok('trade.accept', { revision });
  return { revision };
}

/** Resolves to the id of a new sword. Every one is fine, and adds 3 + 0.25 might. */
async function buySword(player) {
  await player.ok('shop.buy', { shop: 'stall', offer: 'sword' });
  return player.items('sword').at(-1).id;
}

/** Has the client play another character of its account. */
async function switchTo(client, character) {
  await client.ok('character.leave');
  await client.ok('character.enter', { character });
  client.id = character;
}

module.exports = { BAZAAR, bazaar, buySword, openBazaar, propose, switchTo };
