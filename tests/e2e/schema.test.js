// `questd schema` under a real validator, and the game that `questd init` makes.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const Ajv = require('ajv');
const { ROOT, Server, questd, scratch, writeGame } = require('./support/server');

const printed = questd(['schema']).stdout;
const validate = new Ajv().compile(JSON.parse(printed));

const keepStrings = (match) => (match[0] === '"' ? match : '');
const parse = (text) => JSON.parse(text
  .replace(/"(?:\\.|[^"\\])*"|\/\/.*|\/\*[^]*?\*\//g, keepStrings)
  .replace(/"(?:\\.|[^"\\])*"|,(?=\s*[\]}])/g, keepStrings));

function contentFiles(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return /^(maps|tests|\..*)$/.test(entry.name) ? [] : contentFiles(path.join(folder, entry.name));
    return entry.name.endsWith('.json') ? [path.join(folder, entry.name)] : [];
  });
}

test('every game in the repository is valid', () => {
  const folders = ['config/games', 'tests/games', 'tests/unit/game', 'tests/bench/game', 'server/tools/init/template'];
  const files = folders.flatMap((folder) => contentFiles(path.join(ROOT, folder))).filter((file) => !file.includes('dot-'));
  assert.ok(files.length > 30);
  for (const file of files) assert.ok(validate(parse(fs.readFileSync(file, 'utf8'))), `${file}: ${JSON.stringify(validate.errors)}`);
});

test('the schema and the loader refuse the same mistakes', () => {
  const doing = (action) => ({ abilities: { a: { actions: [action] } } });
  for (const bad of [
    { itms: {} },
    { game: { bag: { slot: 3 } } },
    { items: { '1st': {} } },
    { items: { 'a b': {} } },
    { items: { a: { stak: 2 } } },
    { items: { a: { stack: 0 } } },
    { items: { a: { stack: 1.5 } } },
    { items: { a: { binds: 'always' } } },
    { items: { a: { size: [1] } } },
    { items: { a: { modifiers: [{ stats: 'x' }] } } },
    { pools: { hp: {} } },
    { affixes: { a: { tiers: [{ weight: 1 }] } } },
    { zones: { a: { size: [9, 9], spawns: { b: { pos: [1, 1] } } } } },
    { trees: { a: { root: { do: 'xp' } } } },
    doing({ amount: 1 }),
    doing({ do: 'dance' }),
    doing({ do: 'xp' }),
    doing({ do: 'xp', amount: [] }),
    doing({ do: 'sequence', actions: [{ do: 'xp', amount: 1, amont: 1 }] }),
  ]) {
    assert.equal(validate(bad), false, JSON.stringify(bad));
    assert.equal(questd(['check', writeGame({ 'a.json': bad })]).status, 1, JSON.stringify(bad));
  }
});

test('what is inherited need not be written again, and the schema may lie among the files', () => {
  const content = {
    pools: { épée: { max: 5, regen: 1 }, b: { extends: 'épée', regen: null } },
    abilities: { a: { channel: { duration: 1 } }, b: { extends: 'a', channel: { period: 1 } } },
  };
  assert.ok(validate(content), JSON.stringify(validate.errors));
  assert.equal(questd(['check', writeGame({ 'a.json': content, 'schema.json': printed })]).status, 0);
});

test('a new game has no warnings, passes its scenarios and can be played', async (t) => {
  const folder = path.join(scratch(), 'new', "Zoë's game");
  assert.match(questd(['init', folder]).stdout, /cd '.*Zoë'\\''s game'\n/);
  const checked = questd(['check', folder]);
  assert.deepEqual([checked.status, checked.stderr], [0, '']);
  assert.match(questd(['test', folder]).stdout, /^2 passed, 0 failed/);
  const settings = JSON.parse(fs.readFileSync(path.join(folder, '.vscode/settings.json')));
  assert.equal(fs.readFileSync(path.join(folder, settings['json.schemas'][0].url), 'utf8'), printed);
  const server = await Server.start(t, { 'game.dir': null }, { args: ['--config', path.join(folder, 'questd.conf')] });
  await (await server.player()).ok('quest.accept', { quest: 'rat_hunt' });
});

test('init writes nothing where there is a game, or a file of the same name', () => {
  for (const name of ['mine.json', 'questd.conf']) {
    const folder = writeGame({ [name]: 'mine' });
    const { status, stderr } = questd(['init', folder]);
    assert.deepEqual([status, fs.readdirSync(folder)], [1, [name]]);
    assert.match(stderr, /is already there/);
  }
  assert.ok(JSON.parse(questd(['init', '--json', writeGame({ 'README.md': '' })]).stdout).files.includes('game.json'));
});
