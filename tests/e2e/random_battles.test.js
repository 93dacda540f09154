// Three players fight at random while an operator meddles. After each round, each one's copy of the
// state must equal a fresh resync.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, Server, writeGame } = require('./support/server');

const SEEDS = process.env.SEED ? process.env.SEED.split(',') : ['1', '2'];
const PLAYERS = 3;
const ROUNDS = 120;
const STEPS_PER_ROUND = 8;
const ROUNDS_PER_BOOT = 50;

const EXTRAS = {
  battles: { melee: { extends: 'pack', party: true, stack: true, order: 'charge', flee: 0.5, time_limit: 5, timeout: 'auto', max_turns: 40 } },
  abilities: {
    retort: { extends: 'poke', timing: 'any', cooldown: 1 },
    deny: { timing: 'response', cooldown: 2, actions: [{ do: 'counter' }] },
  },
  effects: { wary: { abilities: ['retort', 'deny'] } },
};
const BATTLES = ['pair', 'pack', 'ritual', 'ambush', 'escort', 'omen', 'waves', 'race', 'paced', 'raid', 'raid', 'melee', 'melee'];
const ABILITIES = ['poke', 'smite', 'blast', 'volley', 'daze', 'envenom', 'raise', 'aim', 'arrow', 'charge', 'shove', 'kindle', 'snare',
  'call', 'vanish', 'fuse', 'retort', 'deny'];
const EFFECTS = ['poison', 'guarded', 'blessed', 'bannered', 'hasted', 'fickle', 'fleeting', 'parting', 'touchy', 'cloaked', 'wary', 'wary'];

function dice(seed) {
  let draws = 0;
  const below = (limit) => crypto.createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  return { below, pick: (choices) => choices[below(choices.length)] };
}

function randomRequest({ below, pick }, { state }, other) {
  const cast = ['cast', { ability: pick(ABILITIES), target: pick(Object.keys(state.actors)) }];
  if (!state.battle)
    return pick([
      ['battle.challenge', { actor: other, battle: 'duel' }], ['battle.challenge', { actor: other, battle: 'duel' }],
      [pick(['party.invite', 'party.accept']), { actor: other }], ['run.start', { run: 'trial' }], ['run.next'], cast,
    ]);
  return pick([
    cast, cast, cast, cast, ['move', { to: [below(8), below(5)] }], ['battle.undo'], ['battle.end_turn'], ['battle.end_turn'],
    ['battle.pass'], ['battle.options'], [pick(['battle.flee', 'battle.concede', 'battle.auto'])],
  ]);
}

function randomAction({ below, pick }) {
  return pick([
    { do: 'battle', battle: pick(BATTLES) },
    { do: 'apply', effect: pick(EFFECTS), group: pick(['actor', 'actor', 'actor', 'battle']) },
    { do: 'recruit', actor: 'squire', run: !below(2) },
    { do: 'damage', type: 'pure', amount: below(120) },
    { do: 'teleport', pos: [below(8), below(4)] },
    { do: pick(['release', 'revive', 'end_run', 'dismiss']) },
    pick([{ do: 'graph', graph: 'restless' }, { do: 'end_battle', outcome: 'won' }, { do: 'tempo', actions: 2, charge: 50 }]),
  ]);
}

async function comeBack(server, player, { pick }) {
  const way = pick(['leave', 'drop', 'take over']);
  if (way === 'leave') await player.ok('character.leave');
  if (way === 'drop') await player.close();
  return server.player({ device: player.device });
}

async function checkCopy(player) {
  await player.sync();
  const copy = player.state;
  await player.ok('resync');
  assert.deepEqual(copy, player.state);
}

for (const seed of SEEDS) {
  test(`battles at random leave each client's copy right (SEED=${seed})`, async (t) => {
    const game = writeGame({ 'extras.json': EXTRAS }, path.join(ROOT, 'tests/games/skirmish'));
    const server = await Server.start(t, { 'game.dir': game });
    const random = dice(seed);
    const players = [];
    while (players.length < PLAYERS) players.push(await server.player());
    const outcomes = new Set();

    for (let round = 1; round <= ROUNDS; round++) {
      for (let step = 0; step < STEPS_PER_ROUND; step++) {
        const seat = random.below(PLAYERS);
        const player = players[seat];
        const roll = random.below(100);
        await player.sync();
        for (const event of player.events.splice(0)) if (event.ev === 'battle_ended') outcomes.add(event.outcome);
        const actor = random.pick([player.id, random.pick(Object.keys(player.state.actors))]);
        if (roll < 3) players[seat] = await comeBack(server, player, random);
        else if (roll < 15) await server.advance(random.pick([1, 60, 1000, 6000]));
        else if (roll < 40) await server.admin('run', { actor, actions: [randomAction(random)] });
        else await player.request(...randomRequest(random, player, random.pick(players).id));
      }
      for (const player of players) await checkCopy(player);
      if (round % ROUNDS_PER_BOOT) continue;
      await server.restart();
      for (const [seat, { device }] of players.entries()) players[seat] = await server.player({ device });
    }
    assert.ok(outcomes.has('won') && outcomes.has('lost'), [...outcomes].join());
  });
}
