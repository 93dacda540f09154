// questd sim, on a game whose fights can be worked out by hand.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { questd, scratch, writeGame } = require('./support/server');

const hit = (amount) => [{ do: 'damage', type: 'blunt', amount }];
const blow = (amount, more) => ({ target: 'enemy', range: 2, cooldown: 1, actions: hit(amount), ...more });
const foe = (max_hp, more) => ({ faction: 'beasts', stats: { max_hp }, ...more });

// The hero jabs for 10 at once and then each second, so the nth jab lands at n - 1 seconds.
const rules = (jab = 'power') => ({
  game: { start: { class: 'hero', pos: [1, 1] }, speed: 5, levels: { max: 10, xp_to_next: 100, attribute_points: 5 } },
  stats: { max_hp: { base: 100 }, power: { base: 10, allocatable: true }, armor: { allocatable: true } },
  pools: { hp: { max: 'max_hp', vital: true, visible: 'public' }, mana: { max: 10 } },
  slots: { hand: {} },
  factions: { folk: { enemies: ['beasts'] }, beasts: { enemies: ['folk'] } },
  damage_types: { blunt: { taken: 'amount - armor' } },
  items: {
    stick: { slot: 'hand', modifiers: [{ stat: 'power', flat: 5 }] },
    charm: { slot: 'hand', affixes: ['plain'] },
    club: { slot: 'hand', requires: 'level >= 2', modifiers: [{ stat: 'power', flat: 20 }] },
  },
  affixes: { plain: { tiers: [{ range: [1, 1] }] } },
  effects: {
    mighty: { modifiers: [{ stat: 'power', flat: 10 }, { stat: 'max_hp', flat: 100 }] },
    bleeding: { duration: 10, period: 1, on_tick: hit(20) },
    tough: { modifiers: [{ stat: 'max_hp', more: 1 }] },
  },
  elites: { champion: { count: 1, affixes: [{ effect: 'tough' }] } },
  ops: { train: { actions: [{ do: 'apply', effect: 'mighty' }] } },
  abilities: {
    jab: blow(jab),
    smash: blow(25, { cooldown: 10 }),
    nova: blow(1000, { cost: { mana: 50 } }),
    cut: blow(0, { cooldown: 100, actions: [{ do: 'apply', effect: 'bleeding' }] }),
    gamble: blow('100 * chance(0.25)', { cooldown: 100 }),
    wild: blow('2d6'),
    bite: blow(30, { cooldown: 2 }),
    mend: { cooldown: 100, actions: [{ do: 'heal', amount: 40 }] },
    blink: { target: 'point', actions: [{ do: 'teleport', on: 'source' }] },
  },
  actors: {
    hero: { playable: true, faction: 'folk', abilities: ['jab'] },
    squire: { extends: 'hero', items: { stick: 1 } },
    adept: { extends: 'hero', abilities: ['jab', 'smash', 'nova', 'cut', 'gamble', 'wild'] },
    monk: { extends: 'hero', abilities: ['jab', 'blink', 'smash', 'mend'] },
    dummy: foe(60, { growth: { max_hp: 10 } }),
    shadow: foe(60, { growth: { max_hp: 10 }, scaling: 'player' }),
    wolf: foe(60, { aggro: 5, abilities: ['bite'] }),
    bear: foe(1000, { aggro: 5, abilities: ['bite'] }),
  },
  zones: { yard: { size: [5, 5], spawns: { bear: { actor: 'bear', pos: [1, 2] } } } },
});
const GAME = writeGame({ 'game.json': rules() });

function sim(...args) {
  const outcome = questd(['sim', GAME, '--json', ...(args.includes('--fights') ? [] : ['--fights', '4']), ...args]);
  assert.equal(outcome.status, 0, outcome.stdout + outcome.stderr);
  return JSON.parse(outcome.stdout);
}
const times = (...args) => sim(...args).results.map((result) => result.time_to_kill);
const amounts = (report) => Object.fromEntries(report.damage.map((row) => [`${row.flow} ${row.source}`, row.amount]));
const near = (actual, expected, margin) => assert.ok(Math.abs(actual - expected) <= margin, `${actual} is not ${expected}`);

test("six jabs kill a dummy in five seconds, and the zones' own monsters stay out of it", () => {
  const report = sim('--against', 'dummy');
  const [result] = report.results;
  assert.deepEqual([result.build, result.win_rate, result.health_left, result.dps], ['hero', 1, 1, 12]);
  assert.deepEqual([result.time_to_kill, result.time_to_kill_low, result.time_to_kill_high], [5, 5, 5]);
  near(result.win_rate_low, 4 / (4 + 1.96 ** 2), 1e-4); // Wilson's bound, for 4 of 4
  assert.deepEqual(report.damage.map((row) => [row.source, row.amount, row.casts, row.hits]), [['jab', 60, 6, 6]]);
  assert.deepEqual(report.notes, ['dummy did no damage in any fight']);
});

test('a foe fights back: three bites leave a tenth of the hero, and a fourth is a loss', () => {
  const report = sim('--against', 'wolf,bear');
  const [wolf, bear] = report.results;
  assert.deepEqual([wolf.win_rate, wolf.health_left], [1, 0.1]);
  assert.deepEqual([bear.win_rate, bear.timeout_rate, bear.time_to_kill], [0, 0, null]);
  assert.deepEqual([amounts(report)['taken wolf: bite'], amounts(report)['taken bear: bite']], [90, 100]);
});

test('a fight that outlasts --seconds is neither won nor lost, and a hit on the last second counts', () => {
  const [late] = sim('--against', 'dummy', '--seconds', '4').results;
  assert.deepEqual([late.win_rate, late.timeout_rate], [0, 1]);
  assert.deepEqual(times('--against', 'dummy', '--seconds', '5'), [5]);
});

for (const [title, args, expected] of [
  ['starting gear is worn: 4 jabs of 15', ['--class', 'squire'], [3]],
  ['gear none leaves it off', ['--class', 'squire', '--gear', 'none'], [5]],
  ['named gear replaces it: 2 jabs of 30', ['--class', 'squire', '--level', '2', '--gear', 'club'], [1]],
  ['points: 4 jabs of 15', ['--level', '3', '--points', 'power=5'], [3]],
  ['a share of 20 points: 3 jabs of 20', ['--level', '5', '--points', 'armor=50%,power=50%'], [2]],
  ['a bonus may be a fraction: 5 jabs of 11.5, which rounds to 12', ['--stats', 'power=1.5'], [4]],
  ['an action sets up', ['--setup', 'given apply effect=mighty'], [2]],
  ["so do a game's op and the engine's", ['--setup', 'do game.train; given give item=stick count=1; do unequip slot=hand', '--class', 'squire'], [2]],
  ['time spent in set-up is not counted', ['--setup', 'wait 7'], [5]],
  ['classes are compared', ['--class', 'hero,squire'], [5, 3]],
  ['an elite has twice the health', ['--elite', 'champion'], [11]],
  ['a sweep of a stat', ['--sweep', 'power=0..20:10'], [5, 2, 1]],
  ["a sweep of the foe's stat: jabs of 10, 6 and 5", ['--sweep', 'foe.armor=0,4,5'], [5, 9, 11]],
  ["a sweep of the foe's level", ['--sweep', 'foe.level=1..3'], [5, 6, 7]],
  ['a sweep of level: jabs of 10, 15 and 20', ['--sweep', 'level=1..3', '--points', 'power=100%'], [5, 3, 2]],
  ['a sweep of both: 60 by 10, 70 by 15, 80 by 20', ['--sweep', 'levels=1..3', '--points', 'power=100%'], [5, 4, 3]],
  ['it walks 10 units into range, at 5 a second', ['--distance', '12'], [7]],
]) test(title, () => assert.deepEqual(times('--against', 'dummy', ...args), expected));

test('foes come at a level, or in a group; one that scales follows the hero unless it is given a level', () => {
  assert.deepEqual(times('--against', 'dummy:4,dummy*2,dummy+dummy:2*2'), [8, 11, 19]);
  assert.deepEqual(times('--against', 'shadow,shadow:2', '--level', '5'), [9, 6]);
});

test('health that set-up adds is full', () => {
  assert.equal(sim('--against', 'wolf', '--setup', 'given apply effect=mighty', '--stats', 'power=-10').results[0].health_left, 0.55);
});

test('a bonus outlasts a change of gear in set-up', () => {
  const setup = 'given give item=charm; do equip item=charm';
  assert.equal(sim('--against', 'wolf', '--stats', 'max_hp=100', '--setup', setup).results[0].health_left, 0.55);
});

test('a shared cooldown holds back each ability, and a combo is counted by its own name', () => {
  const game = { ...rules(), cooldowns: { global: { duration: 2, global: true } } };
  game.abilities.hook = blow(20, { combo: { after: ['jab'], window: 3, replaces: 'jab' } });
  const report = JSON.parse(questd(['sim', writeGame({ 'game.json': game }), '--against', 'dummy', '--fights', '1', '--json']).stdout);
  assert.equal(report.results[0].time_to_kill, 6); // 10, 20, 10, 20
  assert.deepEqual(report.damage.map((row) => [row.source, row.amount, row.casts]), [['hook', 40, 2], ['jab', 20, 2]]);
});

test('priority and conditions decide what is cast, and overkill is not counted', () => {
  const cast = (list) => sim('--against', 'dummy', '--class', 'adept', '--abilities', list);
  assert.deepEqual(amounts(cast('smash,jab')), { 'dealt jab': 35, 'dealt smash': 25 });
  assert.deepEqual(amounts(cast('smash when target.hp <= min(10, 99),jab')), { 'dealt jab': 50, 'dealt smash': 10 });
  assert.deepEqual(amounts(cast('cut')), { 'dealt bleeding': 60, 'dealt cut': 0 });
  assert.ok(cast('nova,jab').notes.includes('adept never cast nova: nova needs 50 mana; you have 10'));
});

test('by default it heals when hurt, casts the longest cooldown first, and leaves out what only moves it', () => {
  const report = sim('--against', 'bear', '--class', 'monk');
  assert.equal(report.priority[0].abilities, 'mend, smash, jab');
  assert.equal(amounts(report)['healed mend'], 40);
});

test('a build comes from a file, and options add to it', () => {
  const folder = writeGame({
    'bruiser.build': '# Jabs of 10 + 20 + 10.\r\nclass adept\r\nlevel 3\r\ngear club\r\npoints power=10 # all\r\nability jab\r\n',
    'typo.build': 'level 2\n\ngear clbu\n',
  });
  const [result] = sim('--against', 'dummy:7', '--build', path.join(folder, 'bruiser.build')).results;
  assert.deepEqual([result.build, result.level, result.time_to_kill], ['bruiser', 3, 2]);
  assert.deepEqual(times('--against', 'dummy:7', '--build', path.join(folder, 'bruiser.build'), '--stats', 'power=20'), [1]);
  const { status, stderr } = questd(['sim', GAME, '--against', 'dummy', '--build', path.join(folder, 'typo.build')]);
  assert.equal(status, 1);
  assert.match(stderr, /typo\.build:3: unknown item 'clbu'; did you mean 'club'/);
});

test('a one in four gamble wins one fight in four, within an interval of the right width', () => {
  const report = sim('--against', 'dummy', '--class', 'adept', '--abilities', 'gamble', '--seconds', '1', '--fights', '2000');
  const error = Math.sqrt((0.25 * 0.75) / 2000);
  const [result] = report.results;
  near(result.win_rate, 0.25, 4 * error);
  near(result.win_rate_high - result.win_rate_low, 2 * 1.96 * error, 0.003);
  near(report.damage[0].amount_high - report.damage[0].amount_low, 60 * 2 * 1.96 * error, 60 * 0.003);
});

test('a seed gives the same result on any number of threads, and another seed gives another', () => {
  const run = (...args) => sim('--against', 'wolf', '--class', 'adept', '--abilities', 'wild', '--stats', 'max_hp=30', '--fights', '333', ...args);
  const alone = run('--threads', '1');
  assert.ok(alone.results[0].win_rate > 0 && alone.results[0].win_rate < 1);
  for (const threads of ['2', '7']) assert.deepEqual(run('--threads', threads), alone);
  assert.notDeepEqual(run('--seed', '2').damage, alone.damage);
});

test('--before compares two versions', () => {
  const change = (folder) => sim('--against', 'dummy', '--before', folder).changes.map((row) => [row.time_to_kill, row.verdict]);
  assert.deepEqual(change(writeGame({ 'game.json': rules('2 * power') })), [[3, 'harder']]);
  assert.deepEqual(change(writeGame({ 'game.json': rules('power / 2') })), [[-6, 'easier']]);
  assert.deepEqual(change(GAME), [[0, 'no clear change']]);
});

test('a sweep of level has one column for it', () => {
  assert.match(questd(['sim', GAME, '--against', 'dummy', '--fights', '2', '--sweep', 'level=1..2']).stdout, /^level +foe's +wins/m);
});

test('it prints a table, and writes CSV and a page that needs nothing else', () => {
  const folder = scratch();
  const args = ['--against', 'dummy', '--fights', '4', '--sweep', 'power=0,10', '--csv', 'out.csv', '--html', 'out.html'];
  const { stdout } = questd(['sim', GAME, ...args], { cwd: folder });
  assert.match(stdout, /^power .* seconds to kill.*\n +0 .* 100% \[51%, 100%\] +0% +5 /m);
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  const [head, ...rows] = read('out.csv').trim().split('\r\n').map((line) => line.split(','));
  assert.deepEqual(rows.map((row) => [row[head.indexOf('swept')], row[head.indexOf('time_to_kill')]]), [['0', '5'], ['10', '2']]);
  assert.match(read('out-damage.csv'), /"dealt","jab",60,60,60,1,3,3,0,0\r\n$/);
  assert.equal(read('out.html').match(/<figure>/g).length, 4);
  assert.doesNotMatch(read('out.html'), /<script|href=|src=|url\(|nan|inf\b/);
});

test('a mistake is named, with the right exit status', () => {
  for (const [status, args, cause] of [
    [2, [], /needs --against/],
    [2, ['--against', 'dummy', '--fights', '0'], /--fights takes a whole number from 1/],
    [2, ['--against', 'dummy', '--distance', 'far'], /--distance takes a number/],
    ...['level', 'level=5..1', 'level=1..9:0', 'level=1..999:1', 'level=2,1', 'power=nan..1'].map((sweep) =>
      [2, ['--against', 'dummy', '--sweep', sweep], /--sweep takes/]),
    [1, ['--against', 'wolff'], /unknown actor 'wolff'; did you mean 'wolf'/],
    [1, ['--against', 'wolf*x'], /--against takes/],
    [1, ['--against', 'wolf*65'], /at most 64 foes/],
    [1, ['--against', 'wolf', '--sweep', 'powr=1..2'], /unknown stat 'powr'; did you mean 'power'/],
    [1, ['--against', 'wolf', '--sweep', 'level=1.5,2'], /a level is a whole number/],
    [1, ['--against', 'wolf', '--level', '11'], /levels of hero run from 1 to 10/],
    [1, ['--against', 'wolf', '--gear', 'club'], /--gear: .*level >= 2/],
    [1, ['--against', 'wolf', '--points', 'power=1'], /--points: that needs 1 attribute points; you have 0/],
    [1, ['--against', 'wolf', '--abilities', 'jab when hpp'], /--abilities: .*'hpp'/],
    [1, ['--against', 'wolf', '--setup', 'do cast ability=jab target=@wolf'], /cannot name an actor/],
    [1, ['--against', 'wolf', '--setup', 'do game.trian'], /did you mean 'game.train'/],
    [1, ['--against', 'wolf', '--build', 'absent.build'], /absent\.build/],
    [1, ['--against', 'wolf', '--fights', '1', '--html', 'absent/page.html'], /cannot write absent\/page\.html/],
  ]) {
    const outcome = questd(['sim', GAME, ...args]);
    assert.deepEqual([outcome.status, outcome.stdout], [status, ''], args.join(' '));
    assert.match(outcome.stderr, cause);
  }
});
