// The log, at debug level and in both formats: one line for each message, and never a secret.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { test } = require('node:test');
const { eventually } = require('./support/disk');
const { DRILL, Server, TOKEN, questd, scratch, writeGame } = require('./support/server');
const { hangUp } = require('./support/waiting');

const STAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const READERS = {
  json: (line) => JSON.parse(line),
  text: (line) => ({ ...line.match(/^(?<time>\S+) (?<level>\w+): (?<message>.*)$/)?.groups }),
};

/** Splits at whatever some reader takes for the end of a line, and checks each. */
function entriesOf(log, format) {
  return log.trimEnd().split(/[\n\r\v\f\x85\u2028\u2029]/).map((line) => {
    const entry = READERS[format](line);
    assert.deepEqual(Object.keys(entry), ['time', 'level', 'message'], line);
    assert.match(entry.time, STAMP);
    assert.match(entry.level, /^(debug|info|warning|error)$/);
    return entry;
  });
}

function fileOf(text) {
  const file = path.join(scratch(), 'file');
  fs.writeFileSync(file, text, { mode: 0o600 });
  return file;
}

function signToken(key, claims) {
  const body = [{ alg: 'HS256', typ: 'JWT' }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${body}.${crypto.createHmac('sha256', key).update(body).digest('base64url')}`;
}

/** A backend that refuses every webhook, so that failures are logged. */
async function failingBackend(t) {
  const backend = http.createServer((request, response) => request.resume().on('end', () => response.writeHead(500).end()));
  await once(backend.listen(0, '127.0.0.1'), 'listening');
  t.after(() => backend.close().closeAllConnections());
  return `http://127.0.0.1:${backend.address().port}`;
}

for (const format of Object.keys(READERS)) {
  test(`${format}: no secret is logged, whether it is right, wrong or misplaced`, async (t) => {
    const secrets = [TOKEN];
    const keep = (text) => secrets.push(text) && text;
    const secret = () => keep(crypto.randomBytes(20).toString('hex'));
    const [jwtKey, password, newPassword] = [secret(), secret(), secret()];
    const server = await Server.start(t, {
      'log.level': 'debug',
      'log.format': format,
      'auth.jwt_algorithm': 'HS256',
      'auth.jwt_key_file': fileOf(jwtKey),
      'export.key_file': fileOf(secret()),
      'webhook.url': `${await failingBackend(t)}/hook?key=${secret()}`,
      'webhook.secret_file': fileOf(`whsec_${secret()}`),
    });
    const token = (key, exp) => {
      const signed = signToken(key, { sub: 'ada', exp });
      keep(signed.split('.')[2]);
      return signed;
    };
    const soon = Math.floor(Date.now() / 1000) + 600;

    const ada = await server.player({ device: secret() });
    keep(ada.session);
    keep((await ada.ok('auth.register', { name: 'ada', password })).session);
    keep((await ada.ok('auth.token', { token: token(jwtKey, soon) })).session);
    const stranger = await server.connect([secret(), 'questd.v1'], { headers: { authorization: `Bearer ${secret()}`, cookie: `id=${secret()}` } });
    for (const [op, fields] of [
      ['auth.login', { name: 'ada', password: secret() }],
      ['auth.login', { name: secret(), password: 'ada' }],
      ['auth.login', { name: 'ada', pasword: password }],
      ['auth.resume', { session: secret() }],
      ['auth.token', { token: token(secret(), soon) }],
      ['auth.token', { token: token(jwtKey, 1) }],
      ['auth.guest', { device: [secret()] }],
    ]) assert.equal((await stranger.request(op, fields)).ok, false);
    stranger.socket.send(`{"op": "auth.login", "password": "${secret()}`);
    stranger.socket.send(JSON.stringify({ op: 'auth.guest', device: secret().repeat(2000) }));
    assert.equal(await stranger.closed, 1009);
    const { session } = await ada.ok('auth.password', { password, new_password: newPassword });
    if (session) keep(session);

    await server.ok('account.password', { character: ada.id, password: secret() });
    keep((await server.ok('account.password', { character: ada.id })).password);
    await server.admin('account.password', { character: '999999', password: secret() });
    for (const url of [server.adminUrl, server.gameUrl.replace('ws', 'http')]) {
      await fetch(`${url}/v1/status?token=${TOKEN}`, { method: 'POST', headers: { authorization: `Bearer ${secret()}` } });
      await fetch(`${url}/${TOKEN}`, { headers: { authorization: TOKEN.repeat(2000) } }).catch(() => {});
    }
    await hangUp(server);
    await eventually(() => /the webhook .* failed/.test(server.log));
    assert.equal(await server.stop(), 0);

    assert.ok(entriesOf(server.log, format).some(({ level }) => level === 'debug'));
    assert.deepEqual(secrets.filter((each) => server.log.includes(each.slice(0, 12))), [], server.log);
  });

  test(`${format}: text from outside cannot start a line`, async (t) => {
    const forgery = '\n2030-01-01T00:00:00.000Z error: forged\r\x85\u2028\u2029\x1b[2J"}\\';
    const folder = path.join(scratch(), `backups${forgery}.d`);
    const server = await Server.start(t, { 'log.level': 'debug', 'log.format': format, 'backup.dir': folder });
    const player = await server.player();
    await player.request(forgery, { [forgery]: forgery });
    await player.request('chat', { channel: 'near', text: forgery });
    await server.admin('kick', { character: player.id, reason: forgery });
    await server.ok('backup');
    assert.equal(await server.stop(), 0);

    const entries = entriesOf(server.log, format);
    const spelled = String.raw`\x0a2030-01-01T00:00:00.000Z error: forged\x0d\xc2\x85\xe2\x80\xa8\xe2\x80\xa9\x1b[2J"}\.d`;
    assert.ok(entries.some(({ level, message }) => level === 'info' && message.includes(spelled)), server.log);
    assert.deepEqual(entries.filter(({ level }) => level === 'error'), []);
  });
}

test('an error about a mistyped setting does not repeat its value', () => {
  const secret = 'c2VjcmV0LXRva2Vu';
  for (const [args, cause] of [
    [['--set', `admin.token ${secret}`], /not 'admin\.token\.\.\.'/],
    [[`--set=admin.token:${secret}`], /not 'admin\.token\.\.\.'/],
    [['--set', `admin.token ${secret}==`], /unknown key 'admin\.token\.\.\.'/],
    [['--set', `admin.tokn=${secret}`], /unknown key 'admin\.tokn'/],
    [['--set', 'admin.token=', secret], /a word too many/],
    [[`--admin.token=${secret}`], /unknown option '--admin\.token\.\.\.'/],
    [['--config', fileOf(`[admin]\ntoken ${secret}==\n`)], /:2: unknown key 'admin\.token\.\.\.'/],
    [['--config', fileOf(`[admin]\ntoken ${secret}\n`)], /:2: expected/],
  ]) {
    const { stdout, stderr } = questd(['serve', ...args]);
    assert.match(stderr, cause);
    assert.ok(!(stdout + stderr).includes(secret), stderr);
  }
});

test('json: the errors in a game are lines too, at a reload and at start-up', async (t) => {
  const folder = writeGame({}, DRILL);
  const server = await Server.start(t, { 'log.format': 'json', 'game.dir': folder });
  fs.writeFileSync(path.join(folder, 'more.json'), '{"items": {"cup": {"stak": 2}}}');
  await server.admin('reload');
  await server.stop();
  const { status, stderr } = questd(['serve', '--set', 'log.format=json', '--set', `game.dir=${folder}`]);
  assert.equal(status, 1);
  for (const log of [server.log, stderr]) {
    assert.ok(entriesOf(log, 'json').some(({ level, message }) => level === 'error' && /more\.json:1:.*stak/.test(message)), log);
  }
});

test('SIGHUP changes the format', async (t) => {
  const config = fileOf('[log]\nformat = text\n');
  const server = await Server.start(t, {}, { args: ['--config', config] });
  fs.writeFileSync(config, '[log]\nformat = json\n');
  const line = (await hangUp(server)).split('\n').find((each) => each.includes('reloaded the settings'));
  assert.equal(JSON.parse(line).level, 'info');
});
