// Players travel at random while nodes stop, drain, start and are killed. Each journey costs 1 gold and gives 1 ore, once.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Cluster, ISLES, eventually, isles } = require('./support/cluster');
const { query } = require('./support/postgres');

const SEED = Number(process.env.SEED ?? 1);
const PLAYERS = Number(process.env.PLAYERS ?? 8);
const ROUNDS = Number(process.env.ROUNDS ?? 1);
const ZONES = Object.keys(ISLES.zones);
const PURSE = 1_000_000;

function picker(seed) {
  let state = seed;
  return (list) => list[(state = (state * 48_271) % 2_147_483_647) % list.length];
}

const FAULTS = [
  (cluster, node) => node.restart(),
  async (cluster, node) => {
    await cluster.kill(node);
    await node.boot();
  },
  async (cluster, node, everyoneTravels) => {
    await node.ok('drain', { seconds: 0 });
    await everyoneTravels();
    await node.ok('drain.cancel');
  },
];

/** Asks again with the same key, from any node, until it is answered. */
async function journey(cluster, player) {
  const op = `game.go_${player.pick(ZONES)}`;
  await eventually(async () => {
    const reply = await player.client.request(op, { key: `journey-${player.journeys}` }).catch(() => undefined);
    if (reply?.ok) return true;
    if (reply) assert.equal(reply.error.code, 'storage_unavailable');
    else player.client = await cluster.enter(player.client, player.pick(cluster.running).gameUrl).catch((error) => {
      if (error instanceof assert.AssertionError && !/storage_unavailable|in circles/.test(error.message)) throw error;
      return player.client;
    });
    return false;
  }, `a journey of ${player.client.id}`);
  player.journeys++;
}

test(`nothing is lost or doubled, with the seed ${SEED}`, async (t) => {
  const ops = Object.fromEntries(ZONES.map((zone) => [`go_${zone}`, { actions: [{ do: 'give', item: 'ore' }, ...ISLES.ops[`go_${zone}`].actions] }]));
  const game = isles({ ops, items: { ore: { stack: PURSE } }, actors: { hero: { wallet: { gold: PURSE } } } });
  const cluster = await Cluster.start(t, ['', '', ''], { ...game, 'server.clock': 'real' });
  const players = [];
  for (let i = 1; i <= PLAYERS; i++) players.push({ client: await cluster.player(), journeys: 0, pick: picker(SEED * 1000 + i) });

  let isOver = false;
  const travels = Promise.all(players.map(async (player) => {
    while (!isOver) await journey(cluster, player);
  }));
  const everyoneTravels = () => {
    const before = players.map(({ journeys }) => journeys);
    return Promise.race([travels, eventually(() => players.every(({ journeys }, i) => journeys > before[i] + 1))]);
  };
  const pick = picker(SEED);
  try {
    for (const fault of Array(ROUNDS).fill(FAULTS).flat()) {
      await fault(cluster, pick(cluster.nodes), everyoneTravels);
      await everyoneTravels();
    }
  } finally {
    isOver = true;
  }
  await travels;

  t.diagnostic(`${players.reduce((sum, { journeys }) => sum + journeys, 0)} journeys`);
  for (const { client, journeys } of players) {
    const saved = query(cluster.url, `SELECT def, count::int FROM items WHERE account = ${client.account}
      UNION ALL SELECT currency, amount::int FROM wallets WHERE account = ${client.account} ORDER BY 1`);
    assert.deepEqual(saved.map(({ def, count }) => [def, Number(count)]), [['gold', PURSE - journeys], ['ore', journeys], ['sword', 1]]);
  }
});
