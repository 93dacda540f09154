// Logging in, and an account's characters.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { DRILL, Server, writeGame } = require('./support/server');

const DAY_MS = 24 * 60 * 60 * 1000;
const DEVICE = 'a-device-of-16-letters';
const ADA = { name: 'Ada', password: 'correct horse' };

// Each pair is one name, whatever its letter case or the way that its characters are composed.
const SAME_NAMES = [
  ['Émile', 'e\u0301MILE'],
  ['Straße', 'STRASSE'],
  ['Οδυσσεύς', 'ΟΔΥΣΣΕΎΣ'],
  ['Жанна', 'жАННА'],
  ['Ｒｅｘ', 'rex'],
  ['タロウ', 'ﾀﾛｳ'],
  ['Kim Lee', 'kim\u00a0l\u200dee'],
];
const BAD_NAMES = ['', ' ', ' Ada', 'Ada ', 'A  da', 'A\nda', 'A\u202eda', 'A\u200bda', '\u200d', '\u3164', 'x'.repeat(65)];

const connections = (server, count) => Promise.all(Array.from({ length: count }, () => server.connect()));
const anew = async (server, op, fields) => (await server.connect()).ok(op, fields);
const refusedAnew = async (server, code, op, fields) => (await server.connect()).refused(code, op, fields);
const outcomes = (replies) => replies.map(({ error }) => error?.code ?? 'ok').sort();

async function guest(server, device = DEVICE) {
  const client = await server.connect();
  return Object.assign(client, await client.ok('auth.guest', { device }));
}

test('hello names the protocol and the server, and a catalog that follows the content', async (t) => {
  const server = await Server.start(t);
  const hello = await anew(server, 'hello', { protocol: 1, build: '1.2' });
  assert.equal(hello.protocol, 1);
  assert.match(hello.server, /^questd \d/);
  assert.equal((await refusedAnew(server, 'bad_request', 'hello', { protocol: 2 })).details.supported, 1);
  await server.restart({ 'game.dir': writeGame({}, DRILL) });
  assert.equal((await anew(server, 'hello', { protocol: 1 })).catalog, hello.catalog);
  await server.restart({ 'game.dir': writeGame({ 'more.json': { items: { pebble: {} } } }, DRILL) });
  assert.notEqual((await anew(server, 'hello', { protocol: 1 })).catalog, hello.catalog);
});

test('a device opens its own account, each time with a new session', async (t) => {
  const server = await Server.start(t);
  const [first, again, other] = [await guest(server), await guest(server), await guest(server, 'x'.repeat(16))];
  assert.match(first.account, /^\d+$/);
  assert.equal(again.account, first.account);
  assert.notEqual(again.session, first.session);
  assert.notEqual(other.account, first.account);
  await refusedAnew(server, 'bad_request', 'auth.guest', { device: 'x'.repeat(15) });
});

test('a name and its password open an account, and a wrong one of either reads the same', async (t) => {
  const server = await Server.start(t);
  await refusedAnew(server, 'bad_request', 'auth.register', { ...ADA, password: '1234567' });
  const { account } = await anew(server, 'auth.register', ADA);
  await server.restart();
  const client = await server.connect();
  assert.deepEqual(
    await client.refused('not_authenticated', 'auth.login', { ...ADA, password: 'Correct horse' }),
    await client.refused('not_authenticated', 'auth.login', { ...ADA, name: 'Eve' }),
  );
  await client.refused('not_authenticated', 'character.list');
  assert.equal((await client.ok('auth.login', ADA)).account, account);
  await client.refused('wrong_state', 'auth.login', ADA);
  await client.refused('wrong_state', 'auth.register', { ...ADA, name: 'Eve' });
});

test('a password matches however its accents are composed', async (t) => {
  const server = await Server.start(t);
  const { account } = await anew(server, 'auth.register', { name: 'Ada', password: 'caf\u00e9 au lait' });
  assert.equal((await anew(server, 'auth.login', { name: 'Ada', password: 'cafe\u0301 au lait' })).account, account);
});

test('a session outlives a restart, and a made-up one opens nothing', async (t) => {
  const server = await Server.start(t);
  const { account, session } = await guest(server);
  await server.restart();
  assert.deepEqual(await anew(server, 'auth.resume', { session }), { account, session });
  for (const wrong of [session.slice(1), `${session}0`, DEVICE, account])
    await refusedAnew(server, 'not_authenticated', 'auth.resume', { session: wrong });
  assert.notEqual((await guest(server, session)).account, account);
});

test('a session expires after auth.session_days, and a restart does not bring it back', async (t) => {
  const server = await Server.start(t, { 'auth.session_days': 2 });
  const { session } = await guest(server);
  await server.advance(2 * DAY_MS - 1);
  await anew(server, 'auth.resume', { session });
  await server.advance(2);
  await refusedAnew(server, 'not_authenticated', 'auth.resume', { session });
  await server.restart();
  await refusedAnew(server, 'not_authenticated', 'auth.resume', { session });
});

test('an account keeps its latest 32 sessions', async (t) => {
  const server = await Server.start(t);
  const sessions = [];
  for (let i = 0; i < 33; i++) sessions.push((await guest(server)).session);
  await server.restart();
  await refusedAnew(server, 'not_authenticated', 'auth.resume', { session: sessions[0] });
  for (const session of [sessions[1], sessions[32]]) await anew(server, 'auth.resume', { session });
});

test('a guest who registers keeps the account, and plays on', async (t) => {
  const server = await Server.start(t);
  const player = await server.player({ name: 'Rook' });
  assert.equal((await player.ok('auth.register', ADA)).account, player.account);
  await player.ok('move', { to: [6, 6] });
  await server.restart();
  const client = await server.connect();
  assert.equal((await client.ok('auth.login', ADA)).account, player.account);
  assert.deepEqual(await client.ok('character.list'), { characters: [{ character: player.id, name: 'Rook', level: 1 }] });
  assert.equal((await guest(server, player.device)).account, player.account);
});

test('logins that race on a new device share one account', async (t) => {
  const clients = await connections(await Server.start(t), 12);
  const logins = await Promise.all(clients.map((client) => client.ok('auth.guest', { device: DEVICE })));
  assert.equal(new Set(logins.map(({ account }) => account)).size, 1);
});

test('of registrations that race for a name, one wins', async (t) => {
  const server = await Server.start(t);
  const clients = await connections(server, 4);
  const credentials = ['Ada', 'ADA', 'ada', 'Ada'].map((name, i) => ({ name, password: `password ${i}` }));
  const replies = await Promise.all(clients.map((client, i) => client.request('auth.register', credentials[i])));
  assert.deepEqual(outcomes(replies), ['ok', 'wrong_state', 'wrong_state', 'wrong_state']);
  const winner = replies.findIndex(({ ok }) => ok);
  assert.equal((await anew(server, 'auth.login', credentials[winner])).account, replies[winner].result.account);
});

test('a guest who registers from two connections at once gets one name', async (t) => {
  const server = await Server.start(t);
  const clients = [await guest(server), await guest(server)];
  const replies = await Promise.all(clients.map((client, i) => client.request('auth.register', { ...ADA, name: `A${i}` })));
  assert.deepEqual(outcomes(replies), ['ok', 'wrong_state']);
});

test('of accounts that race for a character name, one wins', async (t) => {
  const server = await Server.start(t);
  const clients = await Promise.all(Array.from({ length: 8 }, (_, i) => guest(server, `${DEVICE}${i}`)));
  const replies = await Promise.all(clients.map((client) => client.request('character.create', { name: 'Rook' })));
  assert.deepEqual(outcomes(replies), ['ok', ...Array(7).fill('wrong_state')]);
});

test("an account's name takes any script, and is unique whatever its letter case", async (t) => {
  const server = await Server.start(t);
  for (const [name, twin] of SAME_NAMES.slice(0, 4)) {
    const { account } = await anew(server, 'auth.register', { ...ADA, name });
    const { details } = await refusedAnew(server, 'wrong_state', 'auth.register', { ...ADA, name: twin });
    assert.equal(details.reason, 'taken');
    assert.equal((await anew(server, 'auth.login', { ...ADA, name: twin })).account, account);
  }
  for (const name of BAD_NAMES) await refusedAnew(server, 'bad_request', 'auth.register', { ...ADA, name });
});

test("a character's name takes any script, is kept as typed, and is unique whatever its letter case", async (t) => {
  const server = await Server.start(t);
  const names = [...SAME_NAMES.map(([name]) => name), 'Emile', '李小龍', 'علی\u200cرضا', 'अर्जुन', '🐉'.repeat(32), 'O\'"\\%s'];
  const owner = await guest(server);
  for (const name of names) await owner.ok('character.create', { name });
  await server.restart();
  assert.deepEqual((await (await guest(server)).ok('character.list')).characters.map(({ name }) => name), names);
  const rival = await guest(server, `another-${DEVICE}`);
  for (const [, name] of SAME_NAMES) await rival.refused('wrong_state', 'character.create', { name });
  for (const name of [...BAD_NAMES, 'x'.repeat(33)]) await rival.refused('bad_request', 'character.create', { name });
});

test('no secret is written to the database or the log', async (t) => {
  const server = await Server.start(t, { 'log.level': 'debug' });
  const client = await guest(server);
  const { session } = await client.ok('auth.register', { ...ADA, name: 'Findable' });
  const secrets = [DEVICE, ADA.password, client.session, session, Buffer.from(session, 'hex')];
  const check = () => {
    const files = fs.readdirSync(server.folder).map((name) => fs.readFileSync(path.join(server.folder, name)));
    const bytes = Buffer.concat([...files, Buffer.from(server.log)]);
    assert.ok(bytes.includes('Findable') && bytes.includes('$argon2id$'), 'the search finds what is there');
    assert.deepEqual(secrets.filter((secret) => bytes.includes(secret)), []);
  };
  check();
  assert.equal(await server.stop(), 0);
  check();
});

test('characters are created, listed, entered and left', async (t) => {
  const server = await Server.start(t);
  const client = await guest(server);
  assert.deepEqual(await client.ok('character.list'), { characters: [] });
  await client.refused('forbidden', 'character.create', { name: 'Rook', class: 'rat' });
  await client.refused('not_found', 'character.create', { name: 'Rook', class: 'wizard' });
  const { character: rook } = await client.ok('character.create', { name: 'Rook', class: 'hero' });
  const { character: wren } = await client.ok('character.create', { name: 'Wren' });

  assert.deepEqual(await client.ok('character.enter', { character: rook }), { actor: rook });
  await client.refused('wrong_state', 'character.enter', { character: wren });
  await server.run(rook, { do: 'xp', amount: 183 }, { do: 'give', item: 'potion' });
  await client.ok('character.leave');
  assert.deepEqual(client.state, {});
  assert.deepEqual((await client.ok('character.list')).characters, [
    { character: rook, name: 'Rook', level: 2 },
    { character: wren, name: 'Wren', level: 1 },
  ]);
  await client.ok('character.enter', { character: wren });
  assert.deepEqual([client.state.actors[wren].name, client.state.actors[rook], client.state.items], ['Wren', undefined, {}]);
});

test('entering from elsewhere takes over the live actor, and closes the first with 4001', async (t) => {
  const server = await Server.start(t);
  const [first, watcher] = [await server.player(), await server.player()];
  await first.ok('cast', { ability: 'fireball', target: first.find('dummy') });
  const second = await server.player({ device: first.device });
  assert.equal(await first.closed, 4001);
  assert.deepEqual([second.id, second.me.casting], [first.id, { ability: 'fireball', ends: 1500 }]);
  await server.advance(1500);
  await watcher.sync();
  assert.deepEqual(watcher.events.map(({ ev }) => ev), ['cue', 'damage']);
  assert.equal(watcher.frames.some(({ state }) => state?.actors?.[first.id] === null), false);
});

test("entering with an account's other character takes the first out of the world", async (t) => {
  const server = await Server.start(t);
  const first = await server.player();
  const second = await guest(server, first.device);
  const { character } = await second.ok('character.create', { name: 'Wren' });
  await first.sync();
  await second.ok('character.enter', { character });
  assert.equal(await first.closed, 4001);
  assert.equal(second.state.actors[first.id], undefined);
});

test('of connections that race to enter one character, one stays', async (t) => {
  const server = await Server.start(t);
  const { device, id } = await server.player();
  const clients = await Promise.all(Array.from({ length: 6 }, () => guest(server, device)));
  await Promise.all(clients.map((client) => client.ok('character.enter', { character: id })));
  const fates = await Promise.all(clients.map((client) => client.sync().then(() => 'stays', () => client.closed)));
  assert.deepEqual(fates.sort(), [...Array(5).fill(4001), 'stays']);
});
