// questd drops: exact odds against values worked by hand, and the game's own draws against the exact.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { questd, scratch, writeGame } = require('./support/server');

const NAMES = ['=1+1', '+1', '-1', ' @SUM(A1)', 'a;=1', '\t=1', '<script>"a",\nb</script> & é'];
const [a, b, c] = ['a', 'b', 'c'].map((item) => (more) => ({ item, ...more }));
const gold = (count) => ({ entries: [{ currency: 'gold', count, always: true }] });
const many = Array.from({ length: 15 }, (_, i) => `thing_${i}`);

const GAME = writeGame({
  'game.json': {
    game: { name: '</title><img src=x>', levels: { max: 20, xp_to_next: 10 } },
    stats: { magic_find: {} },
    currencies: { gold: {} },
    slots: { hand: {} },
    functions: { twice: { args: ['n'], formula: '2 * n' }, lucky: { formula: '1d2' } },
    rarities: { common: { weight: 3 }, rare: { weight: '1 + magic_find / 50', affixes: 1 } },
    affixes: { keen: { categories: ['blade'], tiers: [{ range: [1, 2] }] } },
    items: {
      a: { stack: 99 }, b: { stack: 99 }, c: {},
      sword: { slot: 'hand', affix_categories: ['blade'] },
      dawn: { slot: 'hand', base: 'sword', rarity: 'rare', min_level: 10, weight: 3 },
      dusk: { slot: 'hand', base: 'sword', rarity: 'rare', min_level: 10 },
      ...Object.fromEntries(many.map((id) => [id, {}])),
      ...Object.fromEntries(NAMES.map((name, i) => [`named_${i}`, { name }])),
    },
    actors: { ogre: { level: 12, loot: 'swords' }, imp: { loot: 'gated' }, ghost: {} },
    loot: {
      one: { nothing: 4, entries: [a({ weight: 3 }), b()] },
      two: { picks: 2, nothing: 4, entries: [a({ weight: 3, count: 5 }), b()] },
      nested: { entries: [{ table: 'one', count: 2 }, a(), c({ always: true, when: 'chance(0.1)' })] },
      distinct: { picks: 2, distinct: true, entries: [a({ weight: 3 }), b({ weight: 2 }), c()] },
      distinct_or_not: { picks: '1d2', nothing: 2, distinct: true, entries: [a(), b()] },
      dice_picks: { picks: 'random_int(0, 2)', entries: [a(), b()] },
      dice: gold('max(0, 2d4 - 3)'),
      called: gold('twice(1d3) / 4'),
      gated: { entries: [a(), b({ when: 'target.level >= 5' })] },
      swords: { nothing: 1, entries: [{ item: 'sword' }] },
      fixed: { entries: [{ item: 'sword', rarity: 'rare', level: 10 }, { item: 'sword', roll: false }] },
      long_odds: { nothing: 1e12 - 1, picks: 2, entries: [a()] },
      smooth: { entries: [{ currency: 'gold', count: 'random(0, 4)', always: true }, a(), b()] },
      hidden_dice: gold('lucky()'),
      shifting: { entries: [a({ when: 'chance(0.5)' }), b()] },
      wide: { picks: 3, distinct: true, entries: many.map((item) => ({ item })) },
      flood: { entries: [c({ count: 1001 })] },
      named: { entries: NAMES.map((_, i) => ({ item: `named_${i}` })) },
    },
  },
});

/** Every row of a report, by a name such as `sword`, `rare`, `rare sword` or `nothing`. */
function odds(...args) {
  const outcome = questd(['drops', GAME, ...args, '--json']);
  assert.equal(outcome.status, 0, outcome.stdout + outcome.stderr);
  const { drops, rarities, rolls } = JSON.parse(outcome.stdout);
  const name = (row) => [row.swept, row.rarity, row.item ?? row.id ?? row.kind].filter((part) => (part ?? null) !== null).join(' ');
  return Object.fromEntries([...drops, ...rarities, ...rolls].map((row) => [name(row), row]));
}

const near = (actual, expected, margin, what) => assert.ok(Math.abs(actual - expected) <= margin, `${what}: ${actual} is not ${expected}`);
const DRAWS = 20000;
const errorOf = (chance) => Math.sqrt((chance * (1 - chance)) / DRAWS);

// Each has the chance of one or more, and the mean if that differs.
for (const [args, expected] of [
  [['one'], { a: [3 / 8], b: [1 / 8], nothing: [1 / 2] }],
  [['two'], { a: [1 - (5 / 8) ** 2, 2 * (3 / 8) * 5], b: [15 / 64, 1 / 4], nothing: [1 / 4] }],
  [['nested'], { a: [1 / 2 + 39 / 128, 1 / 2 + 3 / 8], b: [15 / 128, 1 / 8], c: [0.1], nothing: [0.9 / 8] }],
  // First, or second after each of the others.
  [['distinct'], { a: [1 / 2 + (1 / 3) * (3 / 4) + (1 / 6) * (3 / 5)], b: [1 / 3 + (1 / 2) * (2 / 3) + (1 / 6) * (2 / 5)], c: [1 / 6 + 1 / 6 + 1 / 12], nothing: [0] }],
  [['distinct_or_not'], { a: [1 / 4 + (1 / 2) * ((1 / 2) * (1 / 4) + (1 / 4) * (1 / 3))], nothing: [(1 / 2 + 1 / 4) / 2] }],
  [['dice_picks'], { a: [(0 + 1 / 2 + 3 / 4) / 3, 1 / 2], nothing: [1 / 3] }],
  // 2d4 is 2 once in 16 and 3 twice. Its mean is 5.
  [['dice'], { gold: [13 / 16, 5 - 3 + 1 / 16], nothing: [3 / 16] }],
  [['called'], { gold: [2 / 3] }], // 0.5, 1 and 1.5, rounded down
  [['imp'], { a: [1], b: [0] }],
  [['imp', '--item-level', '5'], { a: [1 / 2], b: [1 / 2] }],
  [['swords'], { sword: [1 / 2], dawn: [0], common: [3 / 8], rare: [1 / 8], 'rare sword': [1 / 8] }],
  [['swords', '--level', '10'], { sword: [3 / 8], dawn: [3 / 32], dusk: [1 / 32], rare: [1 / 8] }],
  [['ogre', '--stats', 'magic_find=100'], { sword: [1 / 4], dawn: [3 / 16], 'rare dusk': [1 / 16], rare: [1 / 4] }],
  [['fixed'], { sword: [1 / 2], dawn: [3 / 8], rare: [1 / 2] }],
  [['swords', '--sweep', 'magic_find=0,100,400'], { '0 rare': [1 / 8], '100 rare': [1 / 4], '400 rare': [3 / 8] }],
  [['ogre', '--sweep', 'item_level=9..10'], { '9 dawn': [0], '10 dawn': [3 / 32] }],
]) {
  test(`${args.join(' ')}: the odds are exact, and draws agree`, () => {
    const exact = odds(...args);
    for (const [name, [chance, mean = chance]] of Object.entries(expected)) {
      near(exact[name].chance, chance, 1e-11, name);
      if (name !== 'nothing') near(exact[name].mean, mean, 1e-11, name);
    }
    const sampled = odds(...args, '--sampled', '--draws', String(DRAWS));
    assert.deepEqual(Object.keys(sampled).sort(), Object.keys(exact).sort());
    for (const [name, row] of Object.entries(sampled)) {
      assert.deepEqual([exact[name].method, row.method], ['exact', 'sampled']);
      near(row.chance, exact[name].chance, 4.5 * errorOf(exact[name].chance), name);
      near(row.mean, exact[name].mean, 2.3 * (row.mean_high - row.mean), name);
    }
  });
}

test('long odds keep their figures', () => near(odds('long_odds').a.one_in, 5e11, 1, 'a'));

test('what cannot be worked out is sampled, and the rest of the table stays exact', () => {
  for (const [table, name, chance] of [['smooth', 'gold', 3 / 4], ['hidden_dice', 'gold', 1], ['shifting', 'a', 1 / 4], ['wide', 'thing_0', 3 / 15]]) {
    const row = odds(table, '--draws', String(DRAWS))[name];
    assert.equal(row.method, 'sampled');
    near(row.chance, chance, 4.5 * errorOf(chance), table);
    near(row.chance_high - row.chance_low, 2 * 1.96 * errorOf(chance), 5e-4, table);
  }
  const { a: row } = odds('smooth', '--draws', '10');
  assert.deepEqual([row.method, row.chance], ['exact', 0.5]);
});

test('it prints a table', () => {
  assert.match(questd(['drops', GAME, 'one']).stdout, /^item +a +37\.5% +2\.67 +0\.375 +exact\nitem +b +12\.5% +8 /m);
});

test('text from content stays text in CSV, on a page and on a terminal', () => {
  const folder = scratch();
  const { stdout } = questd(['drops', GAME, 'named', '--csv', 'out.csv', '--html', 'out.html'], { cwd: folder });
  assert.doesNotMatch(stdout, /\t|^b<\/script>/m);
  const rows = fs.readFileSync(path.join(folder, 'out.csv'), 'utf8').trim().split('\r\n').slice(1, -1);
  const names = rows.map((row) => row.match(/^,"item","\w+","((?:[^"]|"")*)",[\d.]/)[1].replaceAll('""', '"'));
  assert.deepEqual(names.slice(0, 5), ["'=1+1", "'+1", "'-1", "' @SUM(A1)", "a;'=1"]);
  assert.match(names[5], /^\\.*=1$/);
  assert.match(names[6], /^<script>"a",\\.*b<\/script> & é$/);
  const page = fs.readFileSync(path.join(folder, 'out.html'), 'utf8');
  assert.doesNotMatch(page, /<script|<img/);
  assert.match(page, /<h1>&#60;\/title&#62;&#60;img src=x&#62;/);
  assert.match(page, /<text [^>]*>&#60;script&#62;&#34;a&#34;.* &#38; é</);
});

test('a mistake is named, with the right exit status', () => {
  for (const [status, args, cause] of [
    [2, [], /drops needs GAME TABLE/],
    [2, ['one', '--draws', '0'], /--draws takes a whole number/],
    [1, ['ogr'], /unknown loot table or monster 'ogr'; did you mean 'ogre'/],
    [1, ['ghost'], /'ghost' has no loot/],
    [1, ['one', '--stats', 'magic_fnd=1'], /did you mean 'magic_find'/],
    [1, ['one', '--stats', 'magic_find'], /expected STAT=NUMBER/],
    [1, ['flood'], /drops over 1000 stacks/],
  ]) {
    const outcome = questd(['drops', GAME, ...args]);
    assert.deepEqual([outcome.status, outcome.stdout], [status, ''], args.join(' '));
    assert.match(outcome.stderr, cause);
  }
});
