// Tokens from a studio's backend, linking, changing a password and revoking sessions.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const test = require('node:test');
const { Server, scratch } = require('./support/server');
const { hangUp } = require('./support/waiting');

const SECRET = 'thirty-two bytes or more of secret text';
const PAIRS = {
  RS256: () => crypto.generateKeyPairSync('rsa', { modulusLength: 2048 }),
  ES256: () => crypto.generateKeyPairSync('ec', { namedCurve: 'P-256' }),
  EdDSA: () => crypto.generateKeyPairSync('ed25519'),
};

const now = () => Math.floor(Date.now() / 1000);
const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const pem = (pair) => pair.publicKey.export({ type: 'spki', format: 'pem' });

function sign(claims, alg = 'HS256', key = SECRET, header = {}) {
  const text = `${encode({ alg, typ: 'JWT', ...header })}.${encode({ sub: 'player-1', exp: now() + 3600, ...claims })}`;
  const signature = alg === 'HS256' ? crypto.createHmac('sha256', key).update(text).digest()
    : crypto.sign(alg === 'EdDSA' ? null : 'sha256', Buffer.from(text), { key, dsaEncoding: 'ieee-p1363' });
  return `${text}.${signature.toString('base64url')}`;
}

function serve(t, algorithm = 'HS256', key = `${SECRET}\r\n`, settings = {}) {
  const file = path.join(scratch(), 'key');
  fs.writeFileSync(file, key);
  return Server.start(t, { 'auth.jwt_algorithm': algorithm, 'auth.jwt_key_file': file, ...settings });
}

const logIn = async (server, op, fields) => (await (await server.connect()).ok(op, fields)).account;
const turnedAway = async (server, op, fields) => (await server.connect()).refused('not_authenticated', op, fields);

test('a token opens the account of its sub, which is made once and outlives a restart', async (t) => {
  const server = await serve(t);
  const accounts = await Promise.all([1, 2, 3, 4].map(() => logIn(server, 'auth.token', { token: sign({}) })));
  assert.equal(new Set(accounts).size, 1);
  const numbered = await logIn(server, 'auth.token', { token: sign({ sub: 42 }) });
  assert.notEqual(numbered, accounts[0]);
  await server.restart();
  assert.equal(await logIn(server, 'auth.token', { token: sign({}) }), accounts[0]);
  assert.equal(await logIn(server, 'auth.token', { token: sign({ sub: '42' }) }), numbered);
  assert.deepEqual((await server.ok('find', { name: 'player-1' })).accounts, [{ account: accounts[0], subject: 'player-1' }]);
  await server.ok('ban', { account: numbered });
  await (await server.connect()).refused('forbidden', 'auth.token', { token: sign({ sub: 42 }) });
});

test('each fault of a token is named', async (t) => {
  const server = await serve(t, 'HS256', SECRET, { 'auth.jwt_issuer': 'studio', 'auth.jwt_audience': 'game' });
  const good = { iss: 'studio', aud: 'game' };
  const [header, claims, signature] = sign(good).split('.');
  const cases = [
    ['words', /not a JWT/],
    [`${header}.${claims}`, /not a JWT/],
    [`${encode({ alg: 'none' })}.${claims}.`, /alg/],
    [`${header}.${claims}.`, /signature/],
    [`${header}.${encode({ ...good, sub: 'other', exp: now() + 60 })}.${signature}`, /signature/],
    [sign(good, 'HS256', `${SECRET}!`), /signature/],
    [sign(good, 'HS256', SECRET, { crit: ['b64'] }), /extension/],
    [sign({ ...good, exp: now() - 61 }), /expired/],
    [sign({ ...good, exp: undefined }), /no exp/],
    [sign({ ...good, nbf: now() + 3000 }), /not valid yet/],
    [sign({ ...good, iss: 'other' }), /iss/],
    [sign({ ...good, aud: ['forum'] }), /aud/],
    [sign({ iss: 'studio' }), /aud/],
    [sign({ ...good, sub: '' }), /sub/],
    [sign({ ...good, sub: 'x'.repeat(256) }), /sub/],
    [sign({ ...good, sub: 'a\0b' }), /sub/],
  ];
  const client = await server.connect();
  for (const [token, cause] of cases) assert.match((await client.refused('not_authenticated', 'auth.token', { token })).message, cause);
  await client.ok('auth.token', { token: sign({ ...good, aud: ['forum', 'game'], nbf: now() + 30 }) });
});

for (const [algorithm, makePair] of Object.entries(PAIRS)) {
  test(`${algorithm} takes any of its keys and no other, and SIGHUP changes them`, async (t) => {
    const [first, second] = [makePair(), makePair()];
    const server = await serve(t, algorithm, pem(first));
    const [old, fresh] = [first, second].map(({ privateKey }) => ({ token: sign({}, algorithm, privateKey) }));
    const account = await logIn(server, 'auth.token', old);
    await turnedAway(server, 'auth.token', fresh);
    await turnedAway(server, 'auth.token', { token: old.token.slice(0, -8) });
    await turnedAway(server, 'auth.token', { token: sign({}, 'HS256', pem(first)) });
    await turnedAway(server, 'auth.token', { token: sign({ aud: 'forum' }, algorithm, first.privateKey) });

    for (const text of [pem(first) + pem(second), 'half a fi']) {
      fs.writeFileSync(server.settings['auth.jwt_key_file'], text);
      await hangUp(server);
      for (const fields of [old, fresh]) assert.equal(await logIn(server, 'auth.token', fields), account);
    }
    assert.match(server.log, /kept the old keys/);
  });
}

test('a key that does not suit the algorithm stops start-up, and tokens are off by default', async (t) => {
  const curve = pem(PAIRS.ES256());
  await assert.rejects(serve(t, 'HS256', 'short'), /32 bytes/);
  await assert.rejects(serve(t, 'HS256', curve), /not a PEM key/);
  await assert.rejects(serve(t, 'RS256', curve), /each RSA/);
  await assert.rejects(serve(t, 'RS256', pem(crypto.generateKeyPairSync('rsa', { modulusLength: 1024 }))), /2048 bits/);
  await assert.rejects(Server.start(t, { 'auth.jwt_algorithm': 'HS256' }), /need each other/);
  await (await (await Server.start(t)).connect()).refused('forbidden', 'auth.token', { token: sign({}) });
});

test('a guest links to a token, once, and keeps its characters', async (t) => {
  const server = await serve(t);
  const [ada, bob] = [await server.player(), await server.player()];
  assert.equal((await ada.ok('auth.token', { token: sign({}) })).account, ada.account);
  await ada.ok('auth.token', { token: sign({}) });
  await ada.refused('wrong_state', 'auth.token', { token: sign({ sub: 'another' }) });
  assert.equal((await bob.refused('wrong_state', 'auth.token', { token: sign({}) })).details.reason, 'taken');
  await server.stop('SIGKILL');
  await server.boot();
  const elsewhere = await server.connect();
  await elsewhere.ok('auth.token', { token: sign({}) });
  await elsewhere.ok('character.enter', { character: ada.id });
  assert.equal(await logIn(server, 'auth.guest', { device: ada.device }), ada.account);
});

test('an operator unlinks the token that a thief has linked, unless nothing else opens the account', async (t) => {
  const server = await serve(t);
  const [own, thiefs] = ['ada', 'thief'].map((sub) => ({ token: sign({ sub }) }));
  const ada = await server.player();
  const { account } = ada;
  await ada.ok('auth.token', thiefs);
  assert.equal((await server.admin('account.revoke', { account, subject: true, device: true })).error.code, 'wrong_state');
  assert.equal(await logIn(server, 'auth.token', thiefs), account);
  await server.ok('account.revoke', { account, subject: true });
  await server.stop('SIGKILL');
  await server.boot();
  const other = await logIn(server, 'auth.token', thiefs);
  assert.notEqual(other, account);
  assert.equal((await server.admin('account.revoke', { account: other, subject: true })).error.code, 'wrong_state');

  const back = await server.player({ device: ada.device });
  await back.ok('auth.token', own);
  await back.ok('auth.register', { name: 'ada', password: 'long enough' });
  assert.equal(await logIn(server, 'auth.token', own), account);
  await server.ok('account.password', { account, subject: true, device: true });
  assert.notEqual(await logIn(server, 'auth.token', own), account);
});

test('changing a password needs the old one, and ends every other session', async (t) => {
  const server = await Server.start(t);
  const ada = await server.player();
  const change = { password: 'first secret', new_password: 'second secret' };
  await ada.refused('wrong_state', 'auth.password', change);
  await ada.ok('auth.register', { name: 'ada', password: change.password });
  const thief = await server.connect();
  await thief.ok('auth.resume', { session: ada.session });
  await ada.refused('forbidden', 'auth.password', { ...change, password: 'a guess' });
  await thief.sync();
  const { session } = await ada.ok('auth.password', change);
  assert.equal(await thief.closed, 4002);
  await ada.ok('cast', { ability: 'guard' });

  await server.stop('SIGKILL');
  await server.boot();
  await turnedAway(server, 'auth.resume', { session: ada.session });
  await turnedAway(server, 'auth.login', { name: 'ada', password: change.password });
  assert.equal(await logIn(server, 'auth.resume', { session }), ada.account);
  assert.equal(await logIn(server, 'auth.login', { name: 'ada', password: change.new_password }), ada.account);
});

test('a login with the old password that is under way does not outlast a reset', async (t) => {
  const server = await Server.start(t);
  const login = { name: 'ada', password: 'first secret' };
  const account = await logIn(server, 'auth.register', login);
  const clients = await Promise.all([1, 2, 3, 4].map(() => server.connect()));
  const reset = server.ok('account.password', { account });
  await server.ok('status');
  await Promise.allSettled(clients.map((client) => client.request('auth.login', login)));
  const { name, password } = await reset;
  const { sessions, connections } = await server.ok('inspect', { account });
  assert.deepEqual([sessions, connections], [0, []]);
  assert.equal(await logIn(server, 'auth.login', { name, password }), account);
});

test('revoking ends sessions, and forgets a device only if there is another way in', async (t) => {
  const server = await Server.start(t);
  const ada = await server.player();
  await ada.refused('wrong_state', 'auth.revoke', { device: true });
  assert.equal((await server.admin('account.password', { account: ada.account })).error.code, 'wrong_state');
  const { session } = await ada.ok('auth.revoke');
  await turnedAway(server, 'auth.resume', { session: ada.session });
  assert.equal(await logIn(server, 'auth.resume', { session }), ada.account);

  await ada.ok('auth.register', { name: 'ada', password: 'long enough' });
  await server.ok('account.revoke', { character: ada.id, device: true });
  assert.equal(await ada.closed, 4002);
  assert.deepEqual(ada.events.at(-1), { ev: 'notice', kind: 'revoked' });
  await server.restart();
  await turnedAway(server, 'auth.resume', { session });
  assert.notEqual(await logIn(server, 'auth.guest', { device: ada.device }), ada.account);
  assert.equal(await logIn(server, 'auth.login', { name: 'ada', password: 'long enough' }), ada.account);
});
