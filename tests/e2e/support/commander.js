// Plays the tactics game as a sensible player would, knowing only its client's copy of the state.
'use strict';
const assert = require('node:assert/strict');

const TURNS_MAX = 400;
const PAUSE_MS = 2000;
const HELPS = ['raise', 'mend'];
/** The best first. */
const ATTACKS = ['execute', 'fireball', 'shield_bash', 'cleave', 'ice_lance', 'venom_dart', 'pinning_shot', 'slash', 'lance', 'shoot', 'spark', 'smite'];
const REACH = { knight: 1.5, rogue: 1.5, dragoon: 2.3, archer: 4, mage: 3, cleric: 3 };
const WISHES = ['iron_charm', 'whetstone', 'troll_heart', 'hourglass'];

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const least = (list, measure) => list.reduce((best, each) => (measure(each) < measure(best) ? each : best));
const wounds = (actor) => actor.stats.max_hp - actor.pools.hp;

/** Raises or mends if that is needed, and otherwise hits the weakest in reach. False if it can do neither. */
async function act(client) {
  const { actors } = client.state;
  const { abilities } = await client.ok('battle.options');
  for (const ability of [...HELPS, ...ATTACKS]) {
    const targets = (abilities[ability]?.targets ?? []).filter((id) => ability !== 'mend' || wounds(actors[id]) >= 14);
    if (!targets.length) continue;
    await client.ok('cast', { ability, target: least(targets, (id) => actors[id].pools.hp) });
    return true;
  }
  return false;
}

/** Walks to the edge of its reach of the nearest foe. */
async function approach(client) {
  const { actors, battle } = client.state;
  const foes = battle.fighters.filter(({ side, actor }) => side !== battle.side && !actors[actor].dead);
  const reach = REACH[actors[battle.actor].equipment.key.def];
  const gap = (cell) => Math.min(...foes.map(({ actor }) => distance(cell, actors[actor].pos)));
  const { cells } = await client.ok('battle.options');
  if (cells.length) await client.ok('move', { to: least(cells, (cell) => (gap(cell) > reach ? 10 + gap(cell) : reach - gap(cell))) });
}

async function playTurn(client) {
  const { turn } = client.state.battle;
  const goesOn = () => client.state.battle?.turn === turn && client.state.battle.awaited;
  if (!(await act(client))) {
    await approach(client);
    await act(client);
  }
  await client.sync();
  if (goesOn()) await client.ok('battle.end_turn');
}

/** Plays until the battle is over, or its `turn` has reached `until` and is the player's. */
async function fight(server, client, { until = Infinity, play = playTurn } = {}) {
  for (await client.sync(); client.state.battle; await client.sync()) {
    const { awaited, turn } = client.state.battle;
    assert.ok(turn < TURNS_MAX, 'the battle does not end');
    if (awaited && turn >= until) return;
    await (awaited ? play(client) : server.advance(PAUSE_MS));
  }
}

/** Wears what was found, buys tiers and relics, and doses the badly hurt. */
async function makeCamp(client, catalog) {
  const { state } = client;
  for (const [item, { def, place }] of Object.entries(state.items)) {
    const { slot } = catalog.items[def];
    const unit = state.roster.active.find((id) => !state.actors[id].equipment[slot]);
    if (place === 'bag' && slot && unit) await client.ok('equip', { item, unit });
  }
  for (const unit of state.roster.active) {
    const { equipment } = state.actors[unit];
    await client.request('aspect.upgrade', { aspect: equipment.key.def }); // refused until it is earned
    while (wounds(state.actors[unit]) >= 25 && (client.items('tonic').length || state.wallet.coins >= 10)) {
      if (!client.items('tonic').length) await client.ok('shop.buy', { shop: 'pedlar', offer: 'tonic' });
      await client.ok('item.use', { item: 'tonic', unit });
    }
  }
  while (state.wallet.coins >= 30) {
    await client.ok('shop.buy', { shop: 'pedlar', offer: least(WISHES, (relic) => client.items(relic)[0]?.count ?? 0) });
  }
}

module.exports = { fight, makeCamp };
