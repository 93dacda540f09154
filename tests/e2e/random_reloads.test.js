// Players play the starter game at random while parts of it come and go. After each reload every copy
// must equal a fresh resync; at the end the ledger must agree, and a replay must reach every hash.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { assertCurrent } = require('./support/editing');
const { ROOT, Server, questd, scratch, writeGame } = require('./support/server');

const STARTER = path.join(ROOT, 'config/games/starter');
const SEEDS = process.env.SEED ? [process.env.SEED] : ['1', '2'];
const ROUNDS = Number(process.env.ROUNDS ?? 25);
const STEPS_PER_ROUND = 12;

// Each is read before the starter's own files, so every index moves with it.
const VERSIONS = [
  {},
  {
    stats: { aura: { base: 'level', visible: 'public' } },
    pools: { zeal: { max: 'aura * 10', start: 0, regen: 1, visible: 'party' } },
    currencies: { favor: {} },
    slots: { halo: {} },
    items: { halo: { slot: 'halo', abilities: ['call'], modifiers: [{ stat: 'aura', flat: 2 }] } },
    effects: { glow: { duration: 30, period: 1, tags: ['glowing'], on_tick: [{ do: 'heal', amount: 'caster.aura' }] } },
    abilities: { call: { windup: 2, cooldown: 5, actions: [{ do: 'summon', actor: 'wisp', duration: 20 }] } },
    actors: { wisp: { aggro: 5 }, squire: {} },
    zones: { loft: { size: [9, 9], instanced: true, spawns: { wisp: { actor: 'wisp', pos: [2, 2] } } } },
    battles: { spar: { zone: 'loft', foes: { wisp: { actor: 'wisp' } } } },
    game: { roster: { leader_fights: true, max: 4, active: 2 } },
  },
  { items: { crown: { renamed_from: ['halo'] } }, effects: { glow: { duration: 5 } }, zones: { loft: { size: [3, 3] } }, game: { roster: { active: 1 } } },
];

function dice(seed) {
  let draws = 0;
  const below = (limit) => crypto.createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
  return { below, pick: (choices) => choices[below(choices.length)] };
}

function randomRequest({ below, pick }, { state, me }, players) {
  const actor = pick(Object.keys(state.actors));
  const item = pick(Object.keys(state.items));
  const near = () => me.pos.slice(0, 2).map((at) => Math.max(0, at + below(13) - 6));
  return pick([
    ['cast', { ability: pick(Object.keys(me.abilities)), target: actor }],
    ['cast', { ability: pick(Object.keys(me.abilities)), target: actor }],
    ['cast', { ability: pick(Object.keys(me.abilities)), pos: near() }],
    ['move', { to: near() }],
    ['move', { direction: [below(3) - 1, below(3) - 1] }],
    [pick(['equip', 'equip', 'item.drop', 'item.use']), { item }],
    ['item.pick_up', {}],
    [pick(['party.invite', 'party.accept', 'trade.open']), { actor: pick(players).id }],
    [pick(['talk', 'subscribe', 'use']), { actor }],
  ]);
}

function randomAction({ below, pick }, catalog) {
  const zone = pick(Object.keys(catalog.zones));
  return pick([
    { do: 'give', item: pick([...Object.keys(catalog.items), 'halo', 'halo', 'halo']) },
    { do: 'give', currency: pick(Object.keys(catalog.currencies)), count: 5 },
    { do: 'apply', effect: pick([...Object.keys(catalog.effects), 'glow', 'glow']), group: pick(['actor', 'actor', 'party', 'world']) },
    { do: 'xp', amount: below(200) },
    { do: 'teleport', zone, pos: catalog.zones[zone].size.map(below) },
    { do: 'teleport', zone, pos: catalog.zones[zone].size.map(below) },
    { do: 'start_quest', quest: pick(Object.keys(catalog.quests)) },
    { do: 'recruit', actor: 'squire', wears: ['halo'] },
    { do: 'summon', actor: 'wisp' },
    { do: 'battle', battle: 'spar' },
  ]);
}

for (const seed of SEEDS) {
  test(`copies, the ledger and a replay hold through reloads (SEED=${seed})`, async (t) => {
    const versions = VERSIONS.map((extras) => writeGame({ '0.json': extras }, STARTER));
    const game = writeGame({}, versions[1]);
    const journal = path.join(scratch(), 'play.journal');
    const server = await Server.start(t, { 'game.dir': game, 'journal.path': journal });
    const catalogs = versions.map((version) => JSON.parse(questd(['catalog', version]).stdout));
    const random = dice(seed);
    const players = [];
    for (const name of ['warrior', 'mage', 'ranger']) players.push(await server.player({ class: name }));

    let version = 1;
    for (let round = 0; round < ROUNDS; round++) {
      for (let step = 0; step < STEPS_PER_ROUND * players.length; step++) {
        const seat = random.below(players.length);
        const roll = random.below(100);
        await players[seat].sync();
        if (roll < 2) {
          await players[seat].close();
          players[seat] = await server.player({ device: players[seat].device });
        } else if (roll < 15) await server.advance(random.pick([1, 300, 1500, 4000]));
        else if (roll < 40) await server.admin('run', { actor: players[seat].id, actions: [randomAction(random, catalogs[version])] });
        else await players[seat].request(...randomRequest(random, players[seat], players));
      }
      version = version === 1 ? random.pick([0, 2]) : 1;
      fs.copyFileSync(path.join(versions[version], '0.json'), path.join(game, '0.json'));
      assert.equal((await server.ok('reload')).reloaded, true);
      for (const player of players) await assertCurrent(player);
      await server.ok('hash');
    }
    assert.equal(await server.stop(), 0);
    const report = JSON.parse(questd(['replay', '--json', journal, versions[1], versions[0], versions[2]]).stdout);
    assert.equal(report.ending, 'stopped', JSON.stringify(report));
    assert.ok(report.hashes_matched > ROUNDS);
  });
}
