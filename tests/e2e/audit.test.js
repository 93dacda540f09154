// questd audit: each line is Missing in an empty game and Done in a finished one, and sees each thing taken away.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { questd, writeGame } = require('./support/server');

const TYPES = ['fire', 'cold', 'shock', 'acid', 'holy'];
const each = (ids, make) => Object.fromEntries(ids.map((id) => [id, make(id)]));
const tiers = [{ range: [1, 2] }, { range: [3, 4], min_level: 5 }];

const finished = () => ({
  game: {
    start: { class: 'hero', pos: [1, 1] },
    bag: { slots: 2 },
    respec: { policy: 'free' },
    levels: { max: 4, xp_to_next: '100 * level' },
    damage: { stages: [{ stage: 'crit', chance: 'luck', value: 'amount * 1.5' }, { stage: 'taken', round: 'floor' }] },
  },
  stats: { max_hp: { base: 1000 }, luck: {}, ...each(TYPES.map((type) => `${type}_ward`), () => ({})) },
  pools: { hp: { max: 'max_hp', vital: true, visible: 'public' } },
  damage_types: each(TYPES, (type) => ({ taken: `amount * (1 - min(${type}_ward, 75) / 100)` })),
  slots: { hand: {} },
  rarities: { common: { weight: 9 }, magic: { weight: 1, affixes: 2 } },
  affixes: { keen: { kind: 'prefix', categories: ['blade'], tiers }, of_ease: { kind: 'suffix', categories: ['blade', 'staff'], tiers } },
  items: { sword: { slot: 'hand', affix_categories: ['blade'] }, staff: { slot: 'hand', affix_categories: ['staff'] }, herb: { stack: 5 } },
  skill_trees: { war: {} },
  skills: { grip: { tree: 'war' }, cleave: { tree: 'war', needs: { grip: 1 } }, parry: { tree: 'war', needs: { grip: 1 } } },
  loot: { rat: { entries: [{ item: 'sword' }] } },
  effects: { lucky: { modifiers: [{ stat: 'luck', flat: 1 }] }, swift: {}, tough: {} },
  elites: { champion: { affixes: ['lucky', 'swift', 'tough'].map((effect) => ({ effect })) } },
  actors: { hero: { playable: true }, rat: { xp: 10, loot: 'rat', growth: { max_hp: 5 }, scaling: 'player' } },
  zones: { yard: { size: [9, 9], spawns: { rat: { actor: 'rat', pos: [5, 5], elite: 'champion' } } } },
});

const scenarios = () => ({
  ...each(TYPES, (type) => [`given damage type=${type} amount=10`, 'expect event damage amount=10']),
  crit: ['given apply effect=lucky', 'given damage type=fire amount=5', 'expect hp == 993'],
  full: ['given give item=herb count=10', 'do item.split item=herb count=1', 'refused bag_full'],
  overflow: ['given give item=sword count=3', 'expect state items has place=overflow'],
  stacks: ['given give item=herb count=7', 'expect state items has def=herb count=2'],
});

function write(change = () => {}) {
  const [game, tests] = [finished(), scenarios()];
  change(game, tests);
  const text = Object.entries(tests).map(([title, steps]) => [`scenario ${title}`, ...steps].join('\n')).join('\n');
  return writeGame({ 'game.json': game, 'tests/all.scenario': text });
}

function audit(folder, ...args) {
  const outcome = questd(['audit', folder, '--json', ...args]);
  assert.equal(outcome.status, 0, outcome.stdout + outcome.stderr);
  const report = JSON.parse(outcome.stdout);
  for (const line of report.lines) {
    assert.ok(line.evidence.length, line.key);
    assert.equal(line.gaps.length === 0, line.status === 'Done', line.key);
  }
  return { ...report, ...Object.fromEntries(report.lines.map((line) => [line.key, line])) };
}

const EMPTY = writeGame({ 'game.json': {} });

test('an empty game misses every line but the one that the engine guarantees, which says so', () => {
  const report = audit(EMPTY, '--set', 'backup.every=0');
  assert.deepEqual([report.ready, report.lines.length], [false, 14]);
  assert.deepEqual(report.lines.filter((line) => line.status !== 'Missing' || line.guaranteed), [report.save_versioning]);
  assert.deepEqual([report.save_versioning.status, report.save_versioning.guaranteed], ['Done', true]);
  assert.match(report.save_versioning.evidence[0], /the engine guarantees it/);
});

test('a finished game has done each line, with the evidence', () => {
  const report = audit(write());
  assert.deepEqual(report.scenarios, { passed: 9, failed: 0 });
  const open = report.lines.filter((line) => line.status !== 'Done');
  assert.deepEqual(open.map((line) => line.key), []);
  assert.match(report.damage_tested.evidence[0], /: 6, the first at tests\/all\.scenario:1$/);
  assert.equal(report.resistances.evidence[0], 'fire: fire_ward stops at most 75%');
  assert.equal(report.experience.evidence[0], 'level 2 costs 100, level 4 costs 300, and all cost 600');
  const magic = Number(report.rarity_weights.evidence[2].match(/^magic: (\d+), for 1000 expected$/)[1]);
  assert.ok(Math.abs(magic - 1000) < 4 * 30, String(magic));
});

const allTypes = (game, taken) => Object.assign(game, { damage_types: each(TYPES, () => ({ taken })) });

for (const [key, status, title, change, gap] of [
  ['damage_tested', 'Partial', 'a type is not checked', (game, tests) => delete tests.acid, /check a hit of acid/],
  ['damage_tested', 'Partial', 'a check fails', (game, tests) => (tests.wrong = [tests.fire[0], 'expect hp == 1']), /fail: 1/],
  ['damage_tested', 'Missing', 'no amount is checked', (game, tests) => [...TYPES, 'crit'].forEach((id) => tests[id].splice(-1, 1, 'expect event damage')), /write a scenario/],
  ['resistances', 'Partial', 'one allows immunity', (game) => (game.damage_types.holy.taken = 'amount * (1 - min(holy_ward, 100) / 100)'), /give 1 more/],
  ['resistances', 'Missing', 'none has a cap', (game) => allTypes(game, 'amount * 100 / (100 + fire_ward)'), /give 5 more/],
  ['resistances', 'Done', "the cap is the stat's own", (game) => (allTypes(game, 'amount * (1 - fire_ward)').stats.fire_ward.max = 0.8)],
  ['crits', 'Partial', 'nothing rounds', (game) => delete game.game.damage.stages[1].round, /rounded/],
  ['crits', 'Partial', 'none is checked', (game, tests) => delete tests.crit, /crit=true/],
  ['crits', 'Missing', 'the chance is 0', (game) => (game.game.damage.stages[0].chance = 0), /'crit' stage/],
  ['affix_tiers', 'Partial', 'the suffix has one tier', (game) => (game.affixes.of_ease.tiers = tiers.slice(0, 1)), /add a suffix/],
  ['affix_tiers', 'Partial', 'no rarity has room', (game) => (game.rarities.magic.prefixes = 0), /room for a prefix/],
  ['rarity_weights', 'Partial', 'one is too rare to see', (game) => (game.rarities.mythic = { weight: 1e-6 }), /mythic is too rare/],
  ['rarity_weights', 'Missing', 'only one can drop', (game) => (game.rarities.magic.weight = 0), /'weight'/],
  ['rarity_weights', 'Missing', 'loot is not rolled', (game) => (game.loot.rat.entries[0].roll = false), /loot table/],
  ['allowed_affixes', 'Partial', 'all bases are alike', (game) => (game.items.staff.affix_categories = ['blade']), /the same affixes/],
  ['bag_tested', 'Partial', 'a full bag is not tried', (game, tests) => delete tests.full, /bag_full/],
  ['bag_tested', 'Partial', 'the scenario of overflow fails', (game, tests) => (tests.overflow[0] = 'given give item=sword'), /overflow/],
  ['bag_tested', 'Partial', 'no stack runs over', (game, tests) => (tests.stacks[0] = 'given give item=herb count=2'), /one stack holds/],
  ['experience', 'Partial', 'the curve is flat', (game) => (game.game.levels.xp_to_next = 100), /rise/],
  ['experience', 'Partial', 'the curve dips', (game) => (game.game.levels.xp_to_next = 'if(level == 2, 50, 100 * level)'), /level 3 costs less/],
  ['experience', 'Partial', 'nothing gives any', (game) => delete game.actors.rat.xp, /give a monster 'xp'/],
  ['skill_trees', 'Partial', 'the tree is one chain', (game) => delete game.skills.parry, /one chain/],
  ['skill_trees', 'Partial', 'no skill needs another', (game) => (game.skills = { grip: { tree: 'war' } }), /joined/],
  ['respec', 'Missing', 'it is off', (game) => (game.game.respec.policy = 'off'), /'free' or 'priced'/],
  ['scaling', 'Partial', 'a level makes no difference', (game) => delete game.actors.rat.growth, /'growth' to rat/],
  ['scaling', 'Partial', 'it is met at one level', (game) => delete game.actors.rat.scaling, /several levels/],
  ['monster_affixes', 'Partial', 'the pool is small', (game) => game.elites.champion.affixes.pop(), /three or more/],
  ['monster_affixes', 'Partial', 'no spawn uses it', (game) => delete game.zones.yard.spawns.rat.elite, /in a spawn/],
]) {
  test(`${key} is ${status} if ${title}`, () => {
    const line = audit(write(change))[key];
    assert.equal(line.status, status, JSON.stringify(line));
    if (gap) assert.match(line.gaps.join('\n'), gap);
  });
}

test('backups go by the config', () => {
  const status = (every, keep) => audit(EMPTY, '--set', `backup.every=${every}`, '--set', `backup.keep=${keep}`).backups.status;
  assert.deepEqual([status(3600, 3), status(3600, 2), status(0, 3)], ['Done', 'Partial', 'Missing']);
});

test('it prints each line and then the gaps, among them any scenario that fails; --strict exits 1', () => {
  const folder = write((game, tests) => (tests.broken = ['expect level == 2']));
  const { status, stdout } = questd(['audit', folder]);
  assert.deepEqual([status, stdout.match(/^(Done|Partial|Missing) /gm).length], [0, 14]);
  assert.match(stdout, /\nGaps\n {2}- scenarios: mend those that fail: 1, .*\n\nNot ready for a public playtest: \d+ done, /s);
  assert.equal(questd(['audit', folder, '--strict']).status, 1);
});
