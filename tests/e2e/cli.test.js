// The command line: help, exit statuses, and what check, eval and test print. For ctl, see admin.test.js.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { DRILL, questd, scratch, writeGame } = require('./support/server');

const COMMANDS = ['serve', 'init', 'check', 'schema', 'catalog', 'types', 'test', 'eval', 'sim', 'drops', 'audit', 'replay', 'bench', 'ctl', 'db'];
const lines = (...texts) => texts.join('\n') + '\n';

/** Runs a command that must end with `status`. */
function run(status, ...args) {
  const outcome = questd(args);
  assert.equal(outcome.status, status, `${args.join(' ')}\n${outcome.stdout}${outcome.stderr}`);
  return outcome;
}

const json = (status, ...args) => JSON.parse(run(status, ...args, '--json').stdout);

test('the overview lists every command, and is a wrong call if nobody asked for it', () => {
  const { stdout } = run(0, '--help');
  assert.deepEqual(stdout.match(/(?<=^ {2})\w+/gm), COMMANDS);
  const bare = run(2);
  assert.deepEqual([bare.stdout, bare.stderr], ['', stdout]);
  assert.match(run(0, '--version').stdout, /^questd \d+\.\d+\.\d+\n$/);
});

test('every command has help, and all but serve offer --json', () => {
  for (const command of COMMANDS) {
    const { stdout, stderr } = run(0, command, '--help');
    assert.ok(stdout.startsWith(`usage: questd ${command} `), stdout);
    assert.deepEqual([stderr, /^ {2}--json/m.test(stdout)], ['', command !== 'serve']);
    assert.equal(run(0, 'help', command).stdout, stdout);
  }
});

test('a wrong call exits 2, with its cause on stderr alone', () => {
  for (const [args, cause] of [
    [['chek'], /unknown command 'chek'.*'check'/],
    [['help', 'chek'], /unknown command 'chek'.*'check'/],
    [['check'], /check needs GAME/],
    [['check', DRILL, 'more'], /did not expect 'more'/],
    [['check', DRILL, '--jsno'], /unknown option '--jsno'.*'--json'/],
    [['check', DRILL, '--json=yes'], /--json takes no value/],
    [['test'], /test needs GAME/],
    [['test', DRILL, '--seed', 'x'], /--seed takes a whole number/],
    [['eval', DRILL], /eval needs GAME FORMULA/],
    [['eval', DRILL, '1', '--level', '0'], /--level takes a whole number from 1/],
    [['eval', DRILL, '1', '--level=2', '--level=3'], /--level is given twice/],
    [['serve', '--config'], /--config needs FILE/],
    [['serve', '--set', 'server.clock'], /--set takes section\.key=value/],
    [['ctl'], /ctl needs OP/],
    [['ctl', '../healthz'], /is not the name of an op/],
  ]) {
    const { stdout, stderr } = run(2, ...args);
    assert.equal(stdout, '');
    assert.match(stderr, cause);
  }
});

test('a game that is not there exits 1 and is named, with or without --json', () => {
  for (const args of [['check', 'nowhere'], ['test', 'nowhere'], ['eval', 'nowhere', '1']]) {
    assert.match(run(1, ...args).stderr, /cannot read nowhere: No such file/);
    assert.equal(json(1, ...args).ok, false);
  }
});

test('ctl reports a bad setting as JSON when asked to', () => {
  const { ok, error } = json(1, 'ctl', 'eval', '--set', 'admin.listen=nowhere');
  assert.equal(ok, false);
  assert.match(error.message, /admin\.listen must be host:port/);
});

test('a report that cannot be written exits 1', () => {
  const file = path.join(scratch(), 'report');
  fs.writeFileSync(file, '');
  const readOnly = fs.openSync(file, 'r');
  const { status, stderr } = questd(['check', DRILL, '--json'], { stdio: ['ignore', readOnly, 'pipe'] });
  fs.closeSync(readOnly);
  assert.deepEqual([status, stderr], [1, 'questd: cannot write to standard output\n']);
});

test('check counts what a sound game holds', () => {
  assert.match(run(0, 'check', DRILL).stdout, /^ok: .*\b7 items\b.*\b2 quests\n$/);
  const { ok, errors, warnings, counts } = json(0, 'check', DRILL);
  assert.deepEqual([ok, errors, warnings.filter(({ design }) => !design), counts.items, counts.quests], [true, [], [], 7, 2]);
});

test('check prints every error, with its file, line, path and cause', () => {
  const game = writeGame({
    'more/items.json': lines(
      '{ "items": {',
      '  "cap": { "slot": "helmet", "modifers": [] },',
      '  "pin": { "slot": "accessory", "modifiers": [{ "stat": "defence", "flat": 1 }] }',
      '} }',
    ),
    'more/stats.json': lines('// Two lines down.', '{ "stats": {', '  "luck": { "base": "dexx / 2" }', '} }'),
  }, DRILL);
  const expected = [
    ['more/items.json', 2, 'items.cap', /'modifers'.*'modifiers'/],
    ['more/items.json', 3, 'items.pin', /'defence'.*'defense'/],
    ['more/stats.json', 3, 'stats.luck', /'dexx'.*'dex'/],
  ];
  const { stdout, stderr } = run(1, 'check', game);
  const printed = stderr.trimEnd().split('\n').filter((line) => !/^[ \d]+\|/.test(line));
  const { ok, errors } = json(1, 'check', game);
  assert.deepEqual([stdout, printed.length, printed.at(-1), ok, errors.length], ['', 4, '3 errors', false, 3]);
  expected.forEach(([file, line, definition, cause], i) => {
    assert.ok(printed[i].startsWith(`${path.join(game, file)}:${line}:`) && printed[i].includes(definition), printed[i]);
    assert.match(printed[i], cause);
    assert.deepEqual([errors[i].file, errors[i].line], [path.join(game, file), line]);
    assert.ok(errors[i].path.startsWith(definition), errors[i].path);
    assert.match(errors[i].message, cause);
  });
});

test('check reports each file that is not JSON', () => {
  const game = writeGame({ 'a.json': lines('{', '"items": }'), 'b.json': lines('{', '', '"items" {} }') }, DRILL);
  const places = json(1, 'check', game).errors.map(({ file, line }) => [path.basename(file), line]);
  assert.deepEqual(places, [['a.json', 2], ['b.json', 3]]);
});

test('eval prints a value as a calculator would, for the holder that is asked for', () => {
  for (const [args, value] of [
    [['-2 ^ 2'], '-4'],
    [['0.1 + 0.2'], '0.3'],
    [['curve(4)'], '800'],
    [['max_hp'], '200'],
    [['max_hp', '--actor', 'rat'], '40'],
    [['level * 2', '--level=7'], '14'],
    [['--', '--str'], '10'],
  ]) {
    assert.equal(run(0, 'eval', DRILL, ...args).stdout, `${value}\n`);
  }
  assert.deepEqual(json(0, 'eval', DRILL, '7 / 2'), { ok: true, value: 3.5 });
});

test('eval draws by its seed', () => {
  const [first, again, other] = ['1', '1', '2'].map((seed) => run(0, 'eval', DRILL, '1d1000000', '--seed', seed).stdout);
  assert.equal(again, first);
  assert.notEqual(other, first);
});

test('eval gives 0 and one warning for a division by zero', () => {
  const { stdout, stderr } = run(0, 'eval', DRILL, '1 / (str - 10)');
  assert.deepEqual([stdout, stderr.match(/warning/g)], ['0\n', ['warning']]);
});

test('eval exits 1 for an unknown name or actor, and gives the nearest', () => {
  assert.match(run(1, 'eval', DRILL, 'max_hpp').stderr, /'max_hpp'.*'max_hp'/);
  assert.match(run(1, 'eval', DRILL, '1', '--actor', 'ratt').stderr, /'ratt'.*'rat'/);
  const { ok, error } = json(1, 'eval', DRILL, 'max_hpp');
  assert.deepEqual([ok, error.code], [false, 'bad_request']);
});

function gameWithScenarios() {
  const game = writeGame({}, DRILL);
  fs.rmSync(path.join(game, 'tests'), { recursive: true });
  return writeGame({
    'tests/right.scenario': lines('scenario Strength', '  expect str == 10'),
    'tests/deep/wrong.scenario': lines(
      'scenario A helm',
      '  given give item=iron_helm',
      '  do equip item=iron_helm',
      '  expect max_hp == 251',
      '',
      'scenario No helm',
      '  expect max_hp == 200',
    ),
  }, game);
}

test('test shows a failure with its file, line, expected and actual, goes on, and ends with the count', () => {
  const game = gameWithScenarios();
  const file = path.join(game, 'tests/deep/wrong.scenario');
  const [place, expected, actual, ...rest] = run(1, 'test', game).stdout.split('\n');
  assert.deepEqual([place, expected], [`${file}:4: FAILED: A helm`, '  expected: max_hp == 251']);
  assert.match(actual, /^ {2}actual: .*\b250\b/);
  assert.deepEqual(rest, ['2 passed, 1 failed', '']);

  const { failures, ...totals } = json(1, 'test', game);
  assert.deepEqual(totals, { ok: false, passed: 2, failed: 1 });
  const failure = { file, line: 4, scenario: 'A helm', expected: 'max_hp == 251' };
  assert.deepEqual(failures, [{ ...failure, actual: actual.replace(/ *actual: */, '') }]);
});

test("test runs only the files named, by path or from the game's tests folder", () => {
  const game = gameWithScenarios();
  assert.equal(run(0, 'test', game, 'right.scenario').stdout, '1 passed, 0 failed\n');
  const report = json(0, 'test', game, path.join(game, 'tests/right.scenario'));
  assert.deepEqual(report, { ok: true, passed: 1, failed: 0, failures: [] });
});

test('test does not pass on nothing', () => {
  const game = writeGame({ 'tests/idle.scenario': lines('scenario Idle', '  wait 1'), 'tests/none/notes.txt': '' }, DRILL);
  assert.match(run(1, 'test', game, 'idle.scenario').stdout, /checks nothing.*\n0 passed, 1 failed\n$/);
  assert.match(run(1, 'test', game, 'absent.scenario').stdout, /cannot read absent.*\n0 passed, 1 failed\n$/);
  assert.match(run(1, 'test', game, 'none').stderr, /there is no \.scenario file/);
});
