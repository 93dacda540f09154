// Games and config files as editors and spreadsheets save them, and those that are too large.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Server, questd, writeGame } = require('./support/server');

const BASE = { stats: { might: {} }, slots: { hand: {} }, actors: { hero: { playable: true } }, zones: { yard: { size: [9, 9] } } };
const gameOf = (files) => writeGame({ 'base.json': BASE, ...files });

function catalogOf(files) {
  const { status, stdout, stderr } = questd(['catalog', gameOf(files)]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

const check = (files) => JSON.parse(questd(['check', '--json', gameOf(files)]).stdout);
const errorsOf = (files) => check(files).errors.map(({ line, column, message }) => `${line}:${column} ${message}`);

const SAVINGS = {
  'a byte order mark': (text) => `\ufeff${text}`,
  'CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'CR': (text) => text.replaceAll('\n', '\r'),
  'UTF-16': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16 with no mark': (text) => Buffer.from(text, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

test('JSON and sheets read the same in each encoding, under any name', () => {
  for (const [how, save] of Object.entries(SAVINGS)) {
    const { items } = catalogOf({
      'mes épées/Les Épées.JSON': save('// Swords\n{ "items": { "a": { "name": "Épée 🗡" } } }\n'),
      'Data - Items (2).TSV': save('id\tname\nb\t"Épée\n🗡"\n'),
    });
    assert.deepEqual([items.a?.name, items.b?.name], ['Épée 🗡', 'Épée\n🗡'], how);
  }
});

test('a config file reads the same in each encoding', async (t) => {
  for (const save of Object.values(SAVINGS)) {
    const folder = writeGame({ 'q.conf': save('# Ours\n[game]\ndir = jeu été\n'), 'jeu été/a.json': BASE });
    const server = await Server.start(t, { 'game.dir': null }, { args: ['--config', path.join(folder, 'q.conf')] });
    const catalog = await (await fetch(`${server.gameUrl.replace('ws', 'http')}/catalog`)).json();
    assert.deepEqual(Object.keys(catalog.stats), ['might']);
  }
});

test('hidden and backup files are skipped, and a sheet that is empty or of no kind is warned of', () => {
  const litter = ['.#a.json', '._a.json', 'a.json~', 'a.json.bak', '#a.json', '~$items.csv', '__MACOSX/a.json', '.git/a.json'];
  const { ok, warnings } = check({ ...Object.fromEntries(litter.map((name) => [name, '{'])), 'budget.csv': 'a,b', 'items.csv': '' });
  assert.deepEqual([ok, warnings.map(({ file }) => path.basename(file))], [true, ['budget.csv', 'items.csv']]);
});

test('a script is found however its accents are stored', () => {
  const abilities = { a: { actions: [{ do: 'script', file: 'scripts/f\u00e9e.lua' }] } };
  assert.deepEqual(errorsOf({ 'a.json': { abilities }, 'scripts/fe\u0301e.lua': '' }), []);
});

test('a sheet gives what JSON would, however it is laid out', () => {
  const expected = catalogOf({
    'items.json': {
      items: {
        axe: { name: 'Axe, "big"; 1', slot: 'hand', tags: ['a', 'b'], modifiers: [{ stat: 'might', flat: 1234.5 }, { stat: 'might', more: 0.07 }] },
        gem: { name: '007', stack: 1000, consumed: false, size: [1, 2], meta: { icon: 4 } },
      },
    },
  });
  for (const sheet of [
    'id,name,slot,tags,modifiers.stat,modifiers.flat,modifiers.more,stack,consumed,size,meta.icon\n' +
      'axe,"Axe, ""big""; 1",hand,"a, b",might,"1,234.5",,,,,\n,,,,might,,0.07,,,,\ngem,007,,,,,,"1,000",FALSE,"[1, 2]",4',
    'Our items, 2nd draft;;\n;;\n\n;Name;ID;Slot;Tags;modifiers[1].stat;modifiers[1].flat;modifiers[2].stat;modifiers[2].more;Stack;Consumed;size.0;size.1;meta.icon;# why\n' +
      ';"Axe, ""big""; 1"; axe ;hand;a|b;might;1\u00a0234,5;might;7 %;;;;;;strong\n;;;;;\n;;# Loot;\n;007;gem;;;;;;;1.000;FALSCH;1;2;4;\n',
    'sep=|\nid|name|slot|tags|modifiers|stack|consumed|size|meta\n' +
      'axe|Axe, "big"; 1|hand|a;b|[{"stat":"might","flat":1234.5},{"stat":"might","more":0.07}]\ngem|007||||1E+03|no|[1,2]|{"icon":4}\n',
  ]) {
    assert.deepEqual(catalogOf({ 'items/all.csv': sheet }), expected, sheet);
  }
});

test('each column of a sheet of tables is a table', () => {
  const game = gameOf({
    'tables.csv': 'Curves;2024\n\nlevel;xp;rate\n1;100;0,5\n2;250;\n3;400;1,5\n',
    'smooth.json': { tables: { smooth: { extends: 'rate', interpolate: true } } },
  });
  assert.equal(questd(['eval', game, "table('xp', 2) + table('rate', 2) + table('smooth', 2)"]).stdout, '251.5\n');
});

test('a sheet that is wrong or unclear names the cell and the cause', () => {
  for (const [sheet, expected, name = 'items.csv'] of [
    ['id;value\na;1.250', /^2:3 '1.250' could be 1.25 or 1250/],
    ['id,value\na,"1,250"', /^2:3 '1,250' could be 1250 or 1.25/],
    ['id,value\na,1,5', /^2:5 '5' is under no heading/],
    ['id,value,name\na,1,\nb,1,5,', /^3:1 this row has 4 cells/],
    ['id,name\na,"open\nb,x', /^2:3 .* never closed/],
    ['id,name\na,x\n\na,y', /^4:1 'a' is repeated; it is also on line 2/],
    ['id,name\n,x', /^2:1 this row has no id/],
    ['id,name,Name\na,x,y', /^2:5 another cell/],
    ['id,name\na,#REF!', /^2:3 the spreadsheet left an error/],
    ['id,value\na,2024-01-05', /^2:3 the spreadsheet left a date/],
    ['id,value\na,(2.5)', /^2:3 .* may or may not be negative/],
    ['name,stack\na,1', /no header/],
    [Buffer.from('id,name\na,Épée', 'latin1'), /^2:3 .*CSV UTF-8/],
    ['id,name,stak\na,"two\nlines",2', /^3:8 unknown key 'stak'; did you mean 'stack'/],
    ['id,modifiers.stat,modifiers.flat\na,might,1\n,mihgt,2', /^3:2 unknown stat 'mihgt'; did you mean 'might'/],
    ['id\nmight', /is repeated; it is also at .*base.json/, 'stats.csv'],
    ['id\na', /could mean items or shops/, 'items of shops.csv'],
  ]) {
    const errors = errorsOf({ [name]: sheet });
    assert.equal(errors.length, 1, `${sheet}\n${errors}`);
    assert.match(errors[0], expected);
  }
});

test('JSON from a word processor names the cause', () => {
  assert.match(errorsOf({ 'a.json': '{ “items”: {} }' })[0], /straight double quotes/);
  assert.match(errorsOf({ 'a.json': '{\u00a0"items": {} }' })[0], /no-break space/);
  assert.match(errorsOf({ 'a.json': Buffer.from('{ "game": { "name": "É" } }', 'latin1') })[0], /save the file as UTF-8/);
  assert.match(errorsOf({ 'a.json': Buffer.from('\ufeff{}', 'utf16le').subarray(0, 5) })[0], /not text/);
});

test('check shows the line, or the part of a long one, with a mark', () => {
  const { stderr } = questd(['check', gameOf({
    'a.json': '{ "items": {\n\t"é": { "stak": 1 } /* \x1b */ } }',
    'b.json': `{ "items": { "b": { "name": "${'x'.repeat(500)}", "stak": 1 } } }`,
  })]);
  const lines = stderr.split('\n');
  assert.deepEqual(lines.slice(1, 3), ['     2 |  "é": { "stak": 1 } /* ? */ } }', '       |         ^']);
  assert.match(lines[4], /^ {5}1 \| \.\.\.x{77}", "stak"/);
  assert.equal(lines[5].indexOf('^'), lines[4].indexOf('"stak"'));
});

test('content past a limit is refused', () => {
  const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`i${i}`, entry]));
  assert.match(errorsOf({ 'a.json': '['.repeat(100_000) })[0], /^1:129 .* at most 128 deep/);
  const heirs = { items: { root: { meta: Array(10_000).fill(0) }, ...many(2100, { extends: 'root' }) } };
  assert.match(errorsOf({ 'a.json': heirs })[0], /inherit at most 20000000 values/);
  assert.match(errorsOf({ 'items.csv': `id${','.repeat(10)}\na${','.repeat(5000)}x` })[0], /at most 4,096 columns/);
  assert.match(errorsOf({ 'items.csv': `id,meta${'.a'.repeat(40)}\na,1` })[0], /at most 32 parts/);
  for (const [mib, expected] of [[65, /over the limit of 67108864 bytes/], [257, /at most 256 MiB in all/]]) {
    const game = gameOf({ 'a.json': '' });
    fs.truncateSync(path.join(game, 'a.json'), mib << 20);
    assert.match(questd(['check', game]).stderr, expected);
  }
  const { stderr } = questd(['check', gameOf({ 'a.json': { items: many(3000, { set: 'none' }) } })]);
  assert.match(stderr, /only the first 1000 are listed\n3000 errors\n$/);
});
