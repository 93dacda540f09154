// Runs the examples in the README and docs/. A block's language says how:
//   jsonc     a content file; those of one page are one game, which must pass `questd check`
//   scenario  a scenario file for that game
//   ini       a config file, for which keys are made in place of those in /etc/questd, and a database for its store.url
//   wire      requests (>) and their replies (<), on one connection to the starter game
//   console   commands ($) and their output, with that server running
// In expected text, … stands for anything, and a line that is indented goes on from the last.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { issue, openssl } = require('./support/edge');
const { Postgres } = require('./support/postgres');
const { QUESTD, ROOT, Server, TOKEN, questd, writeGame } = require('./support/server');

const STARTER = path.join(ROOT, 'config/games/starter');
const pages = ['README.md', ...['docs', 'docs/reference'].flatMap((folder) =>
  fs.readdirSync(path.join(ROOT, folder)).filter((name) => name.endsWith('.md')).map((name) => `${folder}/${name}`))];
const read = (page) => fs.readFileSync(path.join(ROOT, page), 'utf8');

function blocks(page, language) {
  return [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].filter((block) => block[1] === language).map((block) => block[2]);
}

function assertReadsLike(actual, expected) {
  const pieces = expected.trim().replace(/\n +/g, '').split('…').map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
  assert.match(actual.trim(), new RegExp(`^${pieces.join('.*')}$`, 's'));
}

function checkGame(page) {
  const files = (language, name) => blocks(page, language).map((text, i) => [name(i), text]);
  const scenarios = files('scenario', (i) => `tests/example-${i}.scenario`);
  const game = writeGame(Object.fromEntries([...files('jsonc', (i) => `example-${i}.json`), ...scenarios]));
  const { errors, warnings } = JSON.parse(questd(['check', '--json', game]).stdout);
  // An example need not say how a player comes by each thing in it.
  assert.deepEqual([errors, warnings.filter(({ design }) => !design)], [[], []]);
  if (!scenarios.length) return;
  const tested = questd(['test', game]);
  assert.equal(tested.status, 0, tested.stdout);
}

async function checkWire(page, server) {
  const client = await server.connect();
  let answer;
  client.socket.on('message', (data) => 'id' in JSON.parse(data) && answer(String(data)));
  for (const exchange of blocks(page, 'wire').join('').split(/^> /m).slice(1)) {
    const [request, expected] = exchange.split('\n< ');
    const reply = new Promise((resolve) => (answer = resolve));
    client.socket.send(request);
    assertReadsLike(await reply, expected);
  }
}

function checkConsole(page, server) {
  const toServer = `--set admin.listen=${new URL(server.adminUrl).host} --set admin.token=${TOKEN}`;
  for (const exchange of blocks(page, 'console').join('').split(/^\$ /m).slice(1)) {
    const [command, ...expected] = exchange.split('\n');
    const line = command.replace(/^build\/questd ctl/, `$& ${toServer}`).replace(/^build\/questd/, '"$0"');
    assertReadsLike(execFileSync('sh', ['-c', line, QUESTD], { cwd: ROOT, encoding: 'utf8' }), expected.join('\n'));
  }
}

function writeConfig(text) {
  const { cert, key } = issue('localhost');
  const files = { 'fullchain.pem': fs.readFileSync(cert), 'privkey.pem': fs.readFileSync(key), 'backend.pem': openssl('pkey', '-in', key, '-pubout') };
  return path.join(writeGame({ ...files, 'a.conf': text.replaceAll('/etc/questd/', '') }), 'a.conf');
}

for (const page of pages) {
  const has = (...languages) => languages.some((language) => blocks(page, language).length);
  if (has('jsonc', 'scenario')) test(`${page}: its game loads and its scenarios pass`, () => checkGame(page));
  if (has('wire', 'console')) {
    test(`${page}: its requests and commands get what it shows`, async (t) => {
      const server = await Server.start(t, { 'game.dir': STARTER });
      await checkWire(page, server);
      checkConsole(page, server);
    });
  }
  if (has('ini')) {
    test(`${page}: a server starts with each of its config files`, async (t) => {
      for (const text of blocks(page, 'ini')) {
        const shared = text.includes('postgresql://') &&
          { 'store.path': null, 'store.url': (await Postgres.shared()).createDatabase(), 'game.dir': STARTER };
        const server = await Server.start(t, shared || {}, { args: ['--config', writeConfig(text)] });
        assert.match(server.readyLine, /^questd ready /);
      }
    });
  }
}

test("the operator's page has each limit that is a setting, with its default, and each alert", () => {
  const page = read('docs/operating.md');
  const limits = [...read('docs/reference/config.md').matchAll(/^\| (`limits\.\w+`) \| `(\d+)`/gm)];
  const rows = page.split('\n## Limits\n')[1].split('\n');
  assert.ok(limits.length);
  for (const [, key, value] of limits)
    assert.match(rows.find((row) => row.includes(key))?.replaceAll(',', '') ?? key, new RegExp(`\\b${value}\\b`));
  for (const [, alert] of read('deploy/alerts.yml').matchAll(/alert: (\w+)/g)) assert.ok(page.includes(`| \`${alert}\` |`), alert);
});

test('each link leads to a file, and to a heading in it', () => {
  const anchors = (page) => [...read(page).matchAll(/^#+ (.*)$/gm)]
    .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, '').replace(/ /g, '-'));
  const links = pages.flatMap((page) => [...read(page).matchAll(/\]\(([^):#]*)(?:#([^)]*))?\)/g)].map((link) => [page, ...link]));
  assert.ok(links.length > pages.length);
  for (const [page, link, file, anchor] of links) {
    const target = file ? path.join(path.dirname(page), file) : page;
    assert.ok(fs.existsSync(path.join(ROOT, target)), `${page}: ${link}`);
    if (anchor) assert.ok(anchors(target).includes(anchor), `${page}: ${link}`);
  }
});
