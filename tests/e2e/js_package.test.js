// The JavaScript SDK as a studio gets it: packed, installed in another folder, and used with a game's types.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, Server, questd, scratch, writeGame } = require('./support/server');

const STARTER = path.join(ROOT, 'config/games/starter');
const project = scratch();
const write = (name, text) => fs.writeFileSync(path.join(project, name), text);
const manual = fs.readFileSync(path.join(ROOT, 'docs/sdks.md'), 'utf8');
const example = (language) => manual.match(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'ms'))[1];

/** A game whose ids and texts could break a source file. */
const AWKWARD = {
  stats: { might: {}, secret_luck: { visible: 'server' } },
  items: { 'long-sword.2': {}, 剣: {} },
  zones: { square: { size: [9, 9] } },
  actors: { hero: { playable: true } },
  ops: {
    pray: {
      description: 'Ends a comment */ or\na line\u2028here',
      args: { 'how-long': { type: 'whole' }, mood: { type: 'choice', choices: ['calm', 'wild'], default: 'calm' } },
      result: { grace: 1 },
    },
  },
};

function types(game, language = 'ts') {
  const { status, stdout, stderr } = questd(['types', game, '--language', language]);
  assert.equal(status, 0, stderr);
  return stdout;
}

test('npm pack gives a package that installs with nothing else', () => {
  const npm = (cwd, ...args) => execFileSync('npm', [...args, '--offline', '--cache', scratch()], { cwd, stdio: 'pipe' });
  npm(path.join(ROOT, 'protocol/clients/js'), 'pack', '--pack-destination', project);
  const [archive] = fs.readdirSync(project);
  assert.equal(archive, `questd-client-${questd(['--version']).stdout.trim().split(' ')[1]}.tgz`);
  write('package.json', '{"type": "module"}');
  npm(project, 'install', '--no-audit', '--no-fund', `./${archive}`);
  assert.deepEqual(fs.readdirSync(path.join(project, 'node_modules/questd-client')).sort(),
    ['LICENSE', 'README.md', 'package.json', 'src', 'types']);
});

test("the manual's example plays the starter game with it", async (t) => {
  const server = await Server.start(t, { 'game.dir': STARTER });
  write('play.js', example('js').replace('ws://127.0.0.1:7350', server.gameUrl).replace("'ws'", JSON.stringify(require.resolve('ws'))));
  assert.equal(execFileSync(process.execPath, ['play.js'], { cwd: project, encoding: 'utf8', timeout: 60_000 }), example('text'));
});

test("with a game's types, each mistake fails to compile, and nothing else does", () => {
  write('game.ts', types(STARTER));
  write('awkward.ts', types(writeGame({ 'game.json': AWKWARD })));
  write('manual.ts', example('ts'));
  write('uses.ts', `
    import { Client, QuestdError, type Actor, type Id } from 'questd-client';
    import type { Game } from './game.js';
    import type { Game as Awkward } from './awkward.js';
    const client = new Client<Game>('ws://127.0.0.1:7350', { WebSocket, storage: localStorage, fetch });
    const queued: boolean = (await client.request('cast', { ability: 'slash', target: '12' })).queued;
    await client.request('cast', { ability: 'slsah' }); // wrong
    await client.request('cast', { ability: 'slash', taget: '12' }); // wrong
    await client.request('cast'); // wrong
    await client.request('csat', { ability: 'slash' }); // wrong
    await client.request('ping');
    await client.request('ping', { key: 'k' }); // wrong
    await client.request('equip', { item: '41' as Id, key: 'k' });
    await client.request('equip', { item: 'no_such_helm' }); // wrong
    const price: string = (await client.request('respec.price')).price; // wrong
    const rank: number = (await client.request('game.train', { trainer: '5' })).rank;
    await client.request('game.trian', { trainer: '5' }); // wrong
    client.onEvent('damage', (hit) => hit.amount.toFixed());
    client.onEvent('damage', (hit) => hit.amuont); // wrong
    client.onEvent('dammage', () => {}); // wrong
    const me: Actor<Game> | undefined = client.me;
    me?.pools.hp;
    me?.pools.hpp; // wrong
    const code: string = new QuestdError('not_enough', '').code;

    const awkward = new Client<Awkward>('');
    await awkward.request('item.use', { item: '剣' });
    await awkward.request('game.pray', { 'how-long': 3, mood: 'wild' });
    await awkward.request('game.pray', { 'how-long': 3, mood: 'mild' }); // wrong
    await awkward.request('explain', { stat: 'might' });
    await awkward.request('explain', { stat: 'secret_luck' }); // wrong

    const untyped = new Client('');
    await untyped.request('cast', { ability: 'anything' });
    await untyped.request('game.anything', { at: 'all' });
    await untyped.request('csat'); // wrong
  `);
  const files = ['manual.ts', 'uses.ts'];
  const options = ['--strict', '--noEmit', '--target', 'es2022', '--module', 'nodenext'];
  const { stdout } = spawnSync(path.join(ROOT, 'node_modules/.bin/tsc'), [...options, ...files], { cwd: project, encoding: 'utf8' });

  const wrong = files.flatMap((file) => fs.readFileSync(path.join(project, file), 'utf8').split('\n')
    .flatMap((line, i) => (/\/\/ (wrong|does not compile)/.test(line) ? [`${file}(${i + 1}`] : [])));
  assert.deepEqual([...new Set(stdout.match(/^\S+\(\d+/gm))], wrong, stdout);
});

test('C# names that would clash are told apart, and a secret is left out', () => {
  const items = { items: {}, fire_orb: {}, 'fire-orb': {} };
  const source = types(writeGame({ 'game.json': { ...AWKWARD, items } }), 'csharp');
  assert.deepEqual(source.match(/(?<=readonly ItemId )\w+/g).sort(), ['FireOrb', 'FireOrb_', 'Items_']);
  assert.match(source, /<summary>Ends a comment \* \/ or a line here<\/summary>/);
  assert.doesNotMatch(source, /secret_luck/);
});

test('questd types needs a language that it knows and a game that loads', () => {
  assert.match(questd(['types', STARTER]).stderr, /needs --language/);
  assert.equal(questd(['types', STARTER, '--language', 'cobol']).status, 2);
  const broken = questd(['types', writeGame({ 'game.json': '{' }), '--language', 'ts']);
  assert.deepEqual([broken.status, broken.stdout], [1, '']);
  assert.deepEqual(JSON.parse(questd(['types', STARTER, '--language=ts', '--json']).stdout), { ok: true, source: types(STARTER) });
});
