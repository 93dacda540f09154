// The warnings of `questd check` about how a game plays: each fires, and each has its near misses.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, questd, writeGame } = require('./support/server');

const BASE = {
  game: { levels: { max: 10, xp_to_next: 100 } },
  currencies: { gold: {}, gems: {} },
  actors: { hero: { playable: true }, smith: {}, ghost: {} },
  zones: { town: { size: [9, 9], spawns: { smith: { actor: 'smith', pos: [1, 1] } } } },
};

function warningsOf(folder) {
  const { ok, errors, warnings } = JSON.parse(questd(['check', '--json', folder]).stdout);
  assert.ok(ok, JSON.stringify(errors));
  return warnings.map((warning) => `${warning.path}: ${warning.message}`);
}

/** `expected` has a pattern for each warning, in the order of the file. */
function expect(content, expected, files = {}) {
  const warnings = warningsOf(writeGame({ 'base.json': BASE, 'more.json': content, ...files }));
  assert.equal(warnings.length, expected.length, warnings.join('\n'));
  expected.forEach((pattern, i) => assert.match(warnings[i], pattern));
}

const give = (item) => [{ do: 'give', item }];

test('the starter game has none', () => {
  assert.deepEqual(warningsOf(path.join(ROOT, 'config/games/starter')), []);
});

test('an item that is only taken, asked about, or given from out of reach', () => {
  expect({
    items: { taken: {}, watched: {}, hoarded: {}, boxed: {}, box: { on_use: give('boxed') }, ore: {}, bar: {}, stocked: {} },
    abilities: { pay: { requires: "count('watched')", actions: [{ do: 'take', item: 'taken' }] } },
    effects: { wary: { hooks: [{ event: 'equip', item: 'watched', actions: [] }] } },
    loot: { hoard: { entries: [{ item: 'hoarded' }] } },
    actors: { dragon: { loot: 'hoard' } },
    recipes: { smelt: { takes: { ore: 1 }, gives: { bar: 1 } } },
    shops: { attic: { keeper: 'ghost', offers: { stocked: { price: 1 } } } },
  }, ['taken', 'watched', 'hoarded', 'boxed', 'box', 'ore', 'bar', 'stocked'].map((id) => new RegExp(`^items.${id}: nothing .* gives`)));
});

test('every way of giving an item counts', () => {
  expect({
    items: {
      base: {}, kit: { extends: 'base' }, box: { on_use: give('ore') }, ore: {}, bar: {}, axe: {}, prize: {}, gem: {},
      relic: { base: 'axe', rarity: 'rare' }, promo: { external: true },
    },
    rarities: { rare: { weight: 1 } },
    abilities: { call: { actions: [{ do: 'if', condition: 1, then: [{ do: 'summon', actor: 'imp' }] }, { do: 'script', file: 'scripts/gem.lua' }] } },
    loot: { outer: { entries: [{ table: 'inner' }] }, inner: { entries: [{ item: 'axe' }] } },
    actors: { imp: { loot: 'outer' }, page: { playable: true, items: { kit: 1 } } },
    recipes: { smelt: { takes: { ore: 1 }, gives: { bar: 1 } } },
    shops: { stall: { keeper: 'smith', offers: { box: { price: 1 } } } },
    quests: { errand: { objectives: { imp: { kill: 'imp' } }, rewards: give('prize') } },
  }, [], { 'scripts/gem.lua': 'give{ item = "gem" }' });
});

test('a quest that can never start, but not those that follow it', () => {
  expect({
    functions: { veteran: { formula: 'level > 10' } },
    quests: {
      sequel: { requires: "quest_done('haunted')" },
      haunted: { giver: 'ghost' },
      lofty: { requires: 'level >= 2 and veteran()' },
      top: { requires: "level >= 10 and (quest_done('top') or not quest_active('top'))" },
      sent: { giver: 'ghost' },
      sender: { rewards: [{ do: 'start_quest', quest: 'sent' }] },
      hen: { requires: "quest_done('egg')" },
      egg: { requires: "quest_done('hen') >= 1" },
    },
  }, [/^quests.haunted.giver: .* never start: nothing spawns 'ghost'/, /^quests.lofty.requires: .* never start/, /^quests.hen.requires: .* never start.*stuck/]);
});

test('a quest that can never finish', () => {
  expect({
    items: { crown: {}, letter: {} },
    quests: {
      slay: { objectives: { it: { kill: 'ghost' } } },
      report: { turn_in: 'ghost' },
      circular: { objectives: { it: { collect: 'crown' } }, rewards: give('crown') },
      deliver: { on_accept: give('letter'), objectives: { it: { collect: 'letter' } }, turn_in: 'smith' },
    },
  }, [/^quests.slay.objectives.it: .* never finish: nothing spawns 'ghost'/, /^quests.report.turn_in: .* never finish/,
    /^quests.circular.objectives.it: .* never finish: nothing gives 'crown' until/]);
});

test('a dialogue node that cannot be reached', () => {
  const leadsTo = (to, when) => ({ text: '.', choices: { go: { text: '.', to, when } } });
  expect({
    dialogues: {
      chat: {
        nodes: {
          hello: { branches: [{ when: 'level > 1', to: 'old' }, { to: 'young' }, { to: 'shadowed' }] },
          old: leadsTo('hello'), young: leadsTo('barred', false), shadowed: { text: '.' }, barred: { text: '.' },
          island: leadsTo('island'),
        },
      },
    },
  }, ['shadowed', 'barred', 'island'].map((id) => new RegExp(`^dialogues.chat.nodes.${id}: .* cannot be reached`)));
});

test('a loop of trade that makes money, and not one that breaks even or runs out', () => {
  const smithy = (value, offer = {}) => ({
    items: { ore: { value: 10 }, bar: {}, axe: { value } },
    recipes: { forge: { takes: { bar: 1 }, costs: { gold: 5 }, gives: { axe: 1 } }, smelt: { takes: { ore: 3 }, gives: { bar: 2 } } },
    shops: { stall: { buys: 'item_value() / 2', offers: { ore: offer } } },
  });
  // An axe costs 3 * 10 / 2 + 5.
  expect(smithy(42), [/^recipes.forge: .*buy 'ore' at 'stall', craft 'smelt', craft 'forge', sell 'axe' at 'stall', and 20 gold has become 21$/]);
  expect(smithy(41), []);
  expect(smithy(42, { stock: 5 }), []);
  expect(smithy(42, { price: "10 + count('ore')" }), []);
  expect(smithy(0, { price: 4 }), [/^shops.stall: .*buy 'ore' .* sell 'ore' .* 4 gold has become 5$/]);
});

test('a loop through two outputs, or through two currencies', () => {
  expect({
    items: { cow: { value: 10 }, hide: { value: 12 }, meat: { value: 12 } },
    recipes: { butcher: { takes: { cow: 1 }, gives: { hide: 1, meat: 1 } } },
    shops: { farm: { buys: 'item_value() / 2', offers: { cow: {} } } },
  }, [/10 gold has become 12$/]);
  expect({
    items: { silk: { value: 1 }, tea: { value: 2 } },
    shops: {
      east: { currency: 'gold', buys: 'if(item_value() == 2, 11, 0)', offers: { silk: { price: 10 } } },
      west: { currency: 'gems', buys: 'if(item_value() == 1, 1, 0)', offers: { tea: { price: 1 } } },
    },
  }, [/1 gems has become 1.1$|0.909091 gems has become 1$/, /buy 'silk' at 'east', sell 'silk' at 'west', buy 'tea' at 'west', sell 'tea' at 'east', and 10 gold has become 11$/]);
});

test('a game that has no zone yet can be checked, and its formulas worked out', () => {
  const game = writeGame({ 'game.json': { stats: { might: { base: 4 } }, currencies: { gold: {} }, shops: { stall: {} } } });
  assert.equal(questd(['check', game]).status, 0);
  assert.equal(questd(['eval', game, 'might + 1']).stdout, '5\n');
});
