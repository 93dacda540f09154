// Several clients play at random, side by side. Whenever they pause, each one's copy of the state must
// equal a fresh resync. A seed fixes what each client tries, but not how their requests interleave.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { DRILL, Server, writeGame } = require('./support/server');

const SEEDS = process.env.SEED ? [process.env.SEED] : ['1', '2', '3'];
const PLAYERS = 4;
const ROUNDS = 60;
const STEPS_PER_ROUND = 6;
const ROUNDS_PER_BOOT = 25;

// What the drill game lacks: a short and crowded view, regeneration, tags and private effects.
const EXTRAS = {
  pools: { rage: { max: 30, start: 0, regen: 4, visible: 'public' } },
  effects: {
    hidden: { duration: 3, visible: 'owner', tags: ['stealth.deep'], modifiers: [{ stat: 'move_speed', flat: 2 }] },
  },
  zones: {
    cellar: {
      size: [12, 12], view_radius: 5, view_limit: 2, spawns: { rat: { actor: 'rat', pos: [3, 3], respawn: 2 } },
    },
  },
};
const ITEMS = ['iron_sword', 'war_axe', 'iron_helm', 'vigor_ring', 'titan_charm', 'potion', 'rat_tail'];
const SLOTS = ['weapon', 'helmet', 'accessory', 'ring_left', 'ring_right'];
const EFFECTS = ['poison', 'regeneration', 'fortify', 'shield', 'slow', 'hidden'];
const QUESTS = ['rat_problem', 'report_back'];

function dice(seed) {
  let draws = 0;
  const below = (limit) => crypto.createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  return { below, pick: (choices) => choices[below(choices.length)] };
}

function randomRequest({ below, pick }, { state }) {
  const item = pick([...Object.keys(state.items ?? {}), pick(ITEMS)]);
  const actor = pick(Object.keys(state.actors));
  return pick([
    ['equip', { item }],
    ['equip', { item, slot: pick(SLOTS) }],
    ['unequip', { slot: pick(SLOTS) }],
    [pick(['item.use', 'item.destroy']), { item: pick([item, 'potion']), count: 1 + below(2) }],
    ['item.destroy', { item }],
    ['item.claim', { item }],
    ['allocate', { stat: pick(['str', 'sta', 'int']), points: 1 + below(2) }],
    ['cast', { ability: pick(['strike', 'venom', 'fireball']), target: actor }],
    ['cast', { ability: 'strike', target: Object.keys(state.actors).find((id) => state.actors[id].def === 'rat') }],
    ['cast', { ability: 'guard' }],
    ['move', { to: pick([[5, 5], [below(13), below(13)], [below(41), below(41)]]) }],
    ['talk', { actor }],
    [pick(['quest.accept', 'quest.accept', 'quest.turn_in', 'quest.abandon']), { quest: pick(QUESTS) }],
    [pick(['subscribe', 'unsubscribe']), { actor }],
  ]);
}

function randomAction({ below, pick }) {
  return pick([
    { do: pick(['give', 'give', 'take']), item: pick(ITEMS), count: 1 + below(3) },
    { do: pick(['give', 'take']), currency: 'gold', count: 10 },
    { do: pick(['apply', 'apply', 'remove']), effect: pick(EFFECTS) },
    { do: 'xp', amount: below(150) },
    { do: 'damage', type: 'physical', amount: below(150) },
    { do: 'heal', pool: pick(['hp', 'mp']), amount: 60 },
    pick([{ do: 'teleport', zone: 'yard', pos: [5, 5] }, { do: 'teleport', zone: 'cellar', pos: [below(13), 3] }]),
  ]);
}

/** One of the three ways to come back. Resolves to the client that plays on. */
async function relog(server, player, { pick }) {
  const way = pick(['leave', 'drop', 'take over']);
  if (way === 'leave') {
    await player.ok('character.leave');
    assert.deepEqual(player.state, {});
    await player.ok('character.enter', { character: player.id });
    return player;
  }
  if (way === 'drop') player.socket.terminate();
  return server.player({ device: player.device });
}

/** What a restart must keep. It is without times, which start anew. */
function holdings({ state: { items, wallet, quests }, me }) {
  const { level, xp, attribute_points, equipment, stats, pools, dead } = me;
  return { items, wallet, quests, level, xp, attribute_points, equipment, stats, pools, dead };
}

for (const seed of SEEDS) {
  test(`each client's copy equals a fresh resync (SEED=${seed})`, async (t) => {
    const server = await Server.start(t, { 'game.dir': writeGame({ 'extras.json': EXTRAS }, DRILL) });
    const seats = [];
    for (let i = 0; i < PLAYERS; i++) seats.push({ player: await server.player(), random: dice(`${seed} ${i}`) });
    const accepted = new Set();

    async function play(seat) {
      const { random } = seat;
      for (let step = 0; step < STEPS_PER_ROUND; step++) {
        const roll = random.below(100);
        if (roll < 3) seat.player = await relog(server, seat.player, random);
        else if (roll < 10) await server.advance(random.pick([1, 49, 500, 1500, 4000]));
        else if (roll < 35) await server.admin('run', { actor: seat.player.id, actions: [randomAction(random)] });
        else {
          const [op, fields] = randomRequest(random, seat.player);
          if ((await seat.player.request(op, fields)).ok) accepted.add(op);
        }
      }
    }

    for (let round = 1; round <= ROUNDS; round++) {
      await Promise.all(seats.map(play));
      for (const { player } of seats) {
        await player.sync();
        const copy = player.state;
        assert.equal((await player.request('resync')).reset, true);
        assert.deepEqual(copy, player.state);
      }
      if (round % ROUNDS_PER_BOOT) continue;
      const before = seats.map(({ player }) => structuredClone(holdings(player)));
      await server.restart();
      for (const seat of seats) seat.player = await server.player({ device: seat.player.device });
      assert.deepEqual(seats.map(({ player }) => holdings(player)), before);
    }
    for (const op of ['equip', 'item.destroy', 'cast', 'move']) assert.ok(accepted.has(op), `no ${op} was accepted`);
  });
}
