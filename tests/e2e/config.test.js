// The config file and --set: what they take, and how a mistake stops start-up.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { DRILL, ROOT, Server, questd, scratch, writeGame } = require('./support/server');

const FREE_PORTS = ['--set', 'server.listen=127.0.0.1:0', '--set', 'admin.listen=127.0.0.1:0'];

function writeConfig(text) {
  const file = path.join(scratch(), 'questd.conf');
  fs.writeFileSync(file, text);
  return file;
}

const serveWith = (t, file, settings) => Server.start(t, settings, { args: ['--config', file] });

/** Returns what a start-up that must fail has logged. It may leave nothing behind. */
function refusal(...args) {
  const cwd = scratch();
  const { status, stdout, stderr } = questd(['serve', ...FREE_PORTS, ...args], { cwd, timeout: 20_000 });
  assert.deepEqual([status, stdout, fs.readdirSync(cwd)], [1, '', []], stderr);
  return stderr;
}

async function acceptsToken(server, token) {
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: '{"formula": "1"}' };
  return (await (await fetch(`${server.adminUrl}/v1/eval`, request)).json()).ok;
}

test('relative paths in a file, and the default database, are taken from beside it', async (t) => {
  const file = writeConfig('[game]\ndir = games/drill\n[admin]\ntoken_file = secret\n');
  const beside = (name) => path.join(path.dirname(file), name);
  fs.cpSync(DRILL, beside('games/drill'), { recursive: true });
  fs.writeFileSync(beside('secret'), 'from-beside\n');
  const server = await serveWith(t, file, { 'game.dir': null, 'admin.token': null, 'store.path': null });
  assert.ok(await acceptsToken(server, 'from-beside'));
  assert.ok((await server.player()).find('dummy'));
  assert.deepEqual([fs.existsSync(beside('questd.db')), fs.readdirSync(server.folder)], [true, []]);
});

test('--set wins over the file and over an earlier --set, and its paths are from the working folder', async (t) => {
  const file = writeConfig('[store]\npath = file.db\n');
  const args = ['--set=store.path=early.db', '--config', file];
  const server = await Server.start(t, { 'store.path': 'late.db' }, { args });
  assert.equal(await server.stop(), 0);
  assert.deepEqual([fs.readdirSync(server.folder), fs.readdirSync(path.dirname(file))], [['late.db'], ['questd.conf']]);
});

test('a file may be written as editors and other formats have it', async (t) => {
  for (const [text, token] of [
    ['\ufeff[admin]\r\n; a comment\r\ntoken = windows\r\n', 'windows'],
    ['# old line ends\r[admin]\rtoken = mac\r', 'mac'],
    ['[ admin ] ; spaced\n\tlisten=127.0.0.1:0\n\ttoken=indented', 'indented'],
    ["[admin]\ntoken = a#b;c=d # it's not 'this'\n", 'a#b;c=d'],
    ['[admin]\ntoken = "a #b ;c" ; "quoted"\n', 'a #b ;c'],
    ["[admin]\ntoken='single'\n", 'single'],
    ['admin.token = dotted\n', 'dotted'],
  ]) {
    const server = await serveWith(t, writeConfig(text), { 'admin.token': null });
    assert.ok(await acceptsToken(server, token), JSON.stringify(text));
  }
});

test('the sample file boots with every setting in it turned on', async (t) => {
  const sample = fs.readFileSync(path.join(ROOT, 'config/questd.conf'), 'utf8').replace(/^;/gm, '');
  const server = await serveWith(t, writeConfig(sample));
  assert.equal((await server.player()).me.level, 1);
});

test('a mistake in the file stops start-up with its file, line and cause', () => {
  for (const [text, line, cause] of [
    ['# ports\n[server]\n\nlisen = 127.0.0.1:0\n', 4, /unknown key 'server\.lisen'.*'server\.listen'/],
    ['\ufeff[limit]\r\n\r\nconnections = 5\r\n', 3, /unknown key 'limit\.connections'.*'limits\.connections'/],
    ['[server]\nclock = fast\n', 2, /server\.clock must be one of real, manual, not 'fast'/],
    ['[server]\nlisten = 7350\n', 2, /server\.listen must be host:port/],
    ['[server]\nlisten =\u00a0127.0.0.1:0\n', 2, /server\.listen must be host:port/],
    ['[admin]\nlisten = 127.0.0.1:65536\n', 2, /admin\.listen must be host:port/],
    ['[limits]\nconnections = -1\n', 2, /limits\.connections must be a whole number/],
    ['[limits]\nconnections = 1,000\n', 2, /limits\.connections must be a whole number/],
    ['[auth]\nsession_days = 0\n', 2, /auth\.session_days must be a whole number from 1/],
    ['[game]\nseed = 99999999999999999999\n', 2, /game\.seed must be a whole number/],
    ['[store]\npath =\n', 2, /store\.path needs a value/],
    ['[log]\nlevel = info\nlevel = debug\n', 3, /log\.level is repeated; it is also on line 2/],
    ['[server]\nclock manual\n', 2, /expected \[section\] or key = value/],
    ['\n[server\n', 2, /expected \[section\] or key = value/],
    ['[server] clock = manual\n', 1, /a \[section\] must be on a line of its own/],
    [`[admin]\ntoken = ${'x'.repeat(9000)}\n`, 2, /a line is at most/],
  ]) {
    const file = writeConfig(text);
    const log = refusal('--config', file);
    assert.ok(log.includes(`${file}:${line}: `), log);
    assert.match(log, cause);
  }
});

test('a mistake in --set, or a file that cannot be read, stops start-up with its cause', () => {
  assert.match(refusal('--set', 'store.pth=x'), /--set: unknown key 'store\.pth'.*'store\.path'/);
  assert.match(refusal('--set', 'log.level=loud'), /--set: log\.level must be one of/);
  assert.match(refusal('--set', 'admin.token=a', '--set', 'admin.token_file=b'), /not both/);
  assert.match(refusal('--config', 'absent.conf'), /cannot read absent\.conf/);
  assert.match(refusal('--config', writeConfig(Buffer.from('PK\x03\x04\0\0'))), /save it as UTF-8/);
});

test('a faulty game stops start-up with its errors, before a database is made', () => {
  const game = writeGame({ 'cap.json': '{ "items":\n{ "cap": { "stak": 2 } } }' }, DRILL);
  assert.match(refusal('--set', `game.dir=${game}`), /cap\.json:2:.*'stak'.*'stack'/);
});

test('port 0 picks free ports, which the ready line shows, and a port that is taken stops start-up', async (t) => {
  const server = await Server.start(t, { 'server.listen': 'localhost:0' });
  assert.match(server.readyLine, /^questd ready game=ws:\/\/127\.0\.0\.1:[1-9]\d* admin=http:\/\/127\.0\.0\.1:[1-9]\d*\n$/);
  const taken = new URL(server.gameUrl).host;
  for (const key of ['server.listen', 'admin.listen']) {
    await assert.rejects(Server.start(t, { [key]: taken }), new RegExp(`with 1:[^]*${key}: cannot listen on ${taken}: .*in use`));
  }
});

test('log.level is the least that is logged', async (t) => {
  const [usual, quiet] = [await Server.start(t), await Server.start(t, { 'log.level': 'warning' })];
  await Promise.all([usual.stop(), quiet.stop()]);
  assert.match(usual.log, /info: everything is saved/);
  assert.equal(quiet.log, '');
});

test('game.seed repeats a first boot, and the next boot draws anew', async (t) => {
  async function draw(server) {
    const player = await server.player();
    await server.run(player.id, { do: 'give', currency: 'gold', count: '1d1000000' });
    await player.sync();
    return player.state.wallet.gold;
  }
  const [one, same, other] = await Promise.all([7, 7, 8].map((seed) => Server.start(t, { 'game.seed': seed })));
  const first = await draw(one);
  assert.equal(await draw(same), first);
  assert.notEqual(await draw(other), first);
  assert.notEqual(await draw(await one.restart()), first);
});
