// The starter game can be finished: new characters play its whole story with player ops, knowing only their own copies
// of the state. The clock's `advance` is the one admin call.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { Party } = require('./support/party');
const { ROOT, Server } = require('./support/server');

const CHAIN = ['wolves_at_the_fold', 'the_way_in', 'the_standing_stones', 'the_stolen_stone', 'the_kings_gate', 'the_barrow_king'];
const WOLF_DENS = [[16, 12], [19, 8], [12, 6]];
const BRAZIERS = [[32, 10], [34.5, 6], [37, 10]];
const ELDER = [9, 8];
const HERBALIST = [8, 22];

async function leaveTown(party) {
  await party.rest();
  await party.travel([39.5, 8], 'moor');
}

async function goHome(party, to) {
  await party.all((hero) => hero.ok('item.use', { item: 'hearthstone' }));
  await party.walk(to);
}

async function huntWolves(party) {
  await party.talk('elder', 'help', 'bye');
  await leaveTown(party);
  for (const den of WOLF_DENS) await party.walk(den);
  await goHome(party, ELDER);
  await party.talk('elder', 'report', 'help', 'bye');
  await party.all((hero) => hero.ok('equip', { item: 'wolfhide_vest' }));
}

async function wakeStones(party) {
  await party.walk(HERBALIST);
  await party.talk('herbalist', 'barrow', 'help');
  await leaveTown(party);
  await party.walk([34.5, 8.5]);
  for (const brazier of BRAZIERS) {
    await party.walk(brazier);
    await party.leader.ok('use', { actor: party.nearest(party.leader, 'brazier') });
  }
  await goHome(party, HERBALIST);
  await party.talk('herbalist', 'report', 'help');
}

async function robRobbers(party) {
  await leaveTown(party);
  await party.walk([43, 29]);
  await party.walk([48, 34]);
  await party.all((hero) => hero.ok('use', { actor: hero.find('robbers_cache') }));
  await goHome(party, ELDER);
  await party.talk('elder', 'report', 'help');
}

async function buyPotions(party) {
  await party.walk(HERBALIST);
  await party.talk('herbalist', 'trade');
  await party.all((hero) => hero.ok('shop.buy', { shop: hero.state.dialogue.shop, offer: 'health_potion', count: 10 }));
}

async function clearBarrow(party) {
  const { leader } = party;
  await leaveTown(party);
  await party.travel([49, 10.5], 'barrow');
  await party.walk([25, 14]);
  assert.equal((await leader.refused('out_of_range', 'move', { to: [35, 14] })).details.reason, 'unreachable');
  await party.walk([18, 25]);
  await leader.ok('use', { actor: leader.find('barrow_chest') });
  await party.walk([20, 2.5]);
  await leader.ok('use', { actor: leader.find('lever') });
  await party.walk([30, 14]);
  await party.rest();
  const king = leader.find('barrow_king');
  await party.walk([37, 14]);
  for (const hero of party.heroes) assert.equal(hero.state.actors[king].dead, true);
}

async function playThrough(t, classes) {
  const server = await Server.start(t, { 'game.dir': path.join(ROOT, 'config/games/starter') });
  const party = await Party.form(server, classes);
  for (const chapter of [huntWolves, wakeStones, robRobbers, buyPotions, clearBarrow]) await chapter(party);
  await goHome(party, ELDER);
  await party.talk('elder', 'report');

  for (const hero of party.heroes) {
    assert.deepEqual(hero.events.filter(({ ev }) => ev === 'quest_done').map(({ quest }) => quest), CHAIN);
    assert.equal(hero.state.dialogue.node, 'peace');
    assert.equal(hero.state.vars.kings_laid_to_rest, 1);
    assert.deepEqual(['kings_signet', 'barrow_axe', 'tarnished_crown'].map((item) => hero.items(item).length), [1, 1, 0]);
    assert.ok(hero.events.some(({ ev, target, ability }) => ev === 'damage' && target === hero.id && ability), 'monsters fought back');
    const copy = structuredClone(hero.state);
    await hero.ok('resync');
    assert.deepEqual(copy, hero.state);
  }
}

test('a warrior and a mage play from new characters to the death of the barrow king', (t) => playThrough(t, ['warrior', 'mage']));
for (const alone of ['warrior', 'mage', 'ranger']) test(`a ${alone} can do it alone`, (t) => playThrough(t, [alone]));
