// The admin API: its token, its ops, its HTTP, and `questd ctl`.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { RawSocket, UPGRADE, httpRequest } = require('./support/raw');
const { Server, TOKEN, questd, scratch } = require('./support/server');
const { until } = require('./support/waiting');

const BODY_BYTES_MAX = 1 << 20;
const AUTHORIZED = { Authorization: `Bearer ${TOKEN}` };
const CHUNKED = { ...AUTHORIZED, 'Transfer-Encoding': 'chunked' };
const SUM = '{"formula":"1 + 2"}';
const THREE = { ok: true, result: { value: 3 } };

const gold = (count) => ({ do: 'give', currency: 'gold', count });
const post = (op, body, headers = AUTHORIZED) => httpRequest('POST', `/v1/${op}`, headers, body);
const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;

/** Resolves to the response to one request, on a connection of its own. */
async function exchange(t, url, request) {
  const raw = await RawSocket.connect(t, url);
  await raw.write(request);
  return raw.readResponse();
}

async function statusWith(t, server, token) {
  return (await exchange(t, server.adminUrl, post('eval', SUM, { Authorization: `Bearer ${token}` }))).status;
}

test('a call with no token, or a wrong one, gets 401 and does nothing', async (t) => {
  const server = await Server.start(t);
  const wrong = ['', 'Bearer', 'Bearer ', TOKEN, `Basic ${TOKEN}`, `Bearer ${TOKEN}x`, `Bearer ${TOKEN.slice(0, -1)}`,
    `Bearer ${TOKEN.toUpperCase()}`, `Bearer ${'x'.repeat(4000)}`];
  for (const headers of [{}, ...wrong.map((Authorization) => ({ Authorization }))]) {
    const { status, body } = await exchange(t, server.adminUrl, post('advance', '{"ms":5}', headers));
    assert.deepEqual([status, JSON.parse(body).error.code], [401, 'not_authenticated'], JSON.stringify(headers));
  }
  assert.equal((await exchange(t, server.adminUrl, post('nothing', '{}', {}))).status, 401);
  assert.deepEqual(await server.advance(0), { t: 0 });
});

test('token_file holds the token, as an editor on Windows would save it', async (t) => {
  const file = path.join(scratch(), 'token');
  fs.writeFileSync(file, '\ufefffrom-a-file\r\n');
  const server = await Server.start(t, { 'admin.token': null, 'admin.token_file': file });
  assert.deepEqual([await statusWith(t, server, 'from-a-file'), await statusWith(t, server, TOKEN)], [200, 401]);
});

test('a token_file that is absent or empty stops start-up', async (t) => {
  const file = path.join(scratch(), 'the.token');
  const start = () => Server.start(t, { 'admin.token': null, 'admin.token_file': file });
  await assert.rejects(start, /ended with 1:.*the\.token/s);
  fs.writeFileSync(file, '\n');
  await assert.rejects(start, /ended with 1:.*the\.token/s);
});

test('with no token set, one is generated into a 0600 file, kept, and never logged', async (t) => {
  const server = await Server.start(t, { 'admin.token': null, 'log.level': 'debug' });
  const file = path.join(server.folder, 'world.db.token');
  const token = fs.readFileSync(file, 'utf8').trim();
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  assert.match(token, /^[0-9a-f]{32,}$/);
  assert.deepEqual([await statusWith(t, server, token), await statusWith(t, server, '')], [200, 401]);
  await server.restart();
  assert.equal(await statusWith(t, server, token), 200);
  assert.equal(server.log.includes(token), false);
});

test('healthz is open, to GET and to HEAD', async (t) => {
  const raw = await RawSocket.connect(t, (await Server.start(t)).adminUrl);
  await raw.write(httpRequest('HEAD', '/healthz'));
  assert.equal((await raw.readResponse({ hasBody: false })).status, 200);
  await raw.write(httpRequest('GET', '/healthz?from=monitor'));
  const { status, headers, body } = await raw.readResponse();
  assert.deepEqual([status, headers['content-type'], JSON.parse(body).ok], [200, 'application/json', true]);
});

test('each refusal has a fitting status', async (t) => {
  const server = await Server.start(t);
  const { id: actor } = await server.player();
  const run = (...actions) => post('run', JSON.stringify({ actor, actions }));
  const cases = [
    [400, 'bad_request', post('eval', '{"formula":')],
    [400, 'bad_request', post('eval', '[]')],
    [400, 'bad_request', post('eval', '{"formula":"1","colour":2}')],
    [400, 'bad_request', post('eval', '{"formula":"1 +"}')],
    [400, 'bad_request', post('advance', '{"ms":-1}')],
    [400, 'bad_request', run({ do: 'dance' })],
    [404, 'not_found', post('run', '{"actor":"999999999","actions":[]}')],
    [404, 'not_found', post('eval', '{"actor":"0","formula":"1"}')],
    [404, 'unknown_op', post('evil', SUM)],
    [404, 'not_found', httpRequest('GET', '/nothing')],
    [404, 'not_found', httpRequest('POST', '/v2/eval', AUTHORIZED, SUM)],
    [405, 'bad_request', httpRequest('GET', '/v1/eval', AUTHORIZED)],
    [405, 'bad_request', httpRequest('PUT', '/v1/eval', AUTHORIZED, SUM)],
    [405, 'bad_request', httpRequest('POST', '/healthz', {}, '{}')],
    [409, 'not_enough', run({ do: 'take', item: 'potion' })],
    [409, 'limit_reached', run(gold(1000001))],
  ];
  for (const [expected, code, request] of cases) {
    const { status, body } = await exchange(t, server.adminUrl, request);
    const { ok, error } = JSON.parse(body);
    assert.deepEqual([status, ok, error?.code], [expected, false, code], request);
  }
});

test('run reaches a character that is online, and a monster', async (t) => {
  const server = await Server.start(t);
  const player = await server.player();
  const dummy = player.find('dummy');
  await server.run(player.id, gold(7));
  await server.run(dummy, { do: 'damage', type: 'poison', amount: 100 });
  await until(player, () => player.state.wallet.gold === 7 && player.state.actors[dummy].pools.hp === 9900);
  assert.equal(await server.eval(dummy, 'max_hp - hp'), 100);
});

test('run and eval reach a character that is offline, which stays out of the world', async (t) => {
  const server = await Server.start(t);
  const { id, device } = await server.player();
  await server.restart();
  const watcher = await server.player();
  await Promise.all([1, 2, 4].map((count) => server.run(id, gold(count), { do: 'give', item: 'potion', count })));
  assert.equal(await server.eval(id, "count('potion')"), 7);
  await watcher.sync();
  assert.equal(JSON.stringify(watcher.frames).includes(`"${id}":`), false);
  assert.equal((await server.player({ device })).state.wallet.gold, 7);
});

test('a run with one bad action does none of them', async (t) => {
  const server = await Server.start(t);
  const player = await server.player();
  const misspelt = await server.admin('run', { actor: player.id, actions: [gold(5), { do: 'give', item: 'poton' }] });
  assert.match(misspelt.error.message, /'poton'.*'potion'/);
  const unpaid = await server.admin('run', { actor: player.id, actions: [gold(5), { do: 'take', item: 'potion' }] });
  assert.equal(unpaid.error.code, 'not_enough');
  await player.sync();
  assert.equal(player.state.wallet.gold, 0);
});

test('a run with a key applies once: online, offline or on a monster', async (t) => {
  const server = await Server.start(t);
  const offline = await server.player();
  await server.restart();
  const online = await server.player();
  for (const actor of [online.id, offline.id, online.find('dummy')]) {
    const call = { actor, key: 'order-1', actions: [{ do: 'damage', type: 'poison', amount: 10 }] };
    const replies = await Promise.all([1, 2, 3].map(() => server.admin('run', call)));
    assert.deepEqual(replies.map(({ status }) => status), [200, 200, 200]);
    assert.equal((await server.admin('run', { ...call, actions: [] })).error.code, 'bad_request');
    assert.equal(await server.eval(actor, 'max_hp - hp'), 10);
  }
});

test("a player's key does not use up the operator's", async (t) => {
  const server = await Server.start(t);
  const player = await server.player();
  await player.ok('quest.accept', { quest: 'rat_problem', key: 'order-1' });
  assert.equal((await server.admin('run', { actor: player.id, key: 'order-1', actions: [gold(5)] })).status, 200);
  await player.sync();
  assert.equal(player.state.wallet.gold, 5);
});

test('eval needs an actor only for a formula that has one', async (t) => {
  const server = await Server.start(t);
  assert.equal(await server.eval(undefined, 'curve(2) - 2 ^ 3'), 283 - 8);
  assert.equal((await server.admin('eval', { formula: 'str' })).status, 400);
  assert.equal(await server.eval((await server.player()).id, 'str + level'), 11);
});

test('advance moves the manual clock, and is refused on the real one', async (t) => {
  const server = await Server.start(t);
  assert.deepEqual([await server.advance(40), await server.advance(2)], [{ t: 40 }, { t: 42 }]);
  assert.equal((await (await server.connect()).request('ping')).t, 42);
  await server.restart({ 'server.clock': 'real' });
  const { status, error } = await server.admin('advance', { ms: 1 });
  assert.deepEqual([status, error.code], [409, 'wrong_state']);
});

test('one connection serves many calls, and each needs its own token', async (t) => {
  const raw = await RawSocket.connect(t, (await Server.start(t)).adminUrl);
  const cases = [
    [200, post('eval', SUM)],
    [401, post('eval', SUM, {})],
    [200, httpRequest('GET', '/healthz')],
    [400, post('eval', '')],
    [404, post('evil', SUM)],
    [200, post('eval', SUM.padEnd(100000))],
  ];
  for (const [expected, request] of [...cases, ...cases, ...cases]) {
    await raw.write(request);
    assert.equal((await raw.readResponse()).status, expected, request.trim());
  }
});

test('calls sent in one write are refused, and none of them runs', async (t) => {
  const server = await Server.start(t);
  const calls = [1, 2, 4].map((ms) => post('advance', JSON.stringify({ ms }))).join('');
  const { status, body } = await exchange(t, server.adminUrl, calls);
  assert.equal(status, 400);
  assert.match(body, /wait for each answer/);
  assert.deepEqual(await server.advance(0), { t: 0 });
});

test('bytes past the end of any request leave the server running', async (t) => {
  const server = await Server.start(t);
  const health = httpRequest('GET', '/healthz');
  const requests = [post('eval', SUM), post('eval', SUM, {}), post('eval', ''), post('eval'), health];
  requests.push(health.replace('\r\n\r\n', '\r\nContent-Length: 2\r\n\r\n{}'), post('eval', SUM).replace('/v1', '/v0'));
  for (const url of [server.adminUrl, server.gameUrl]) {
    for (const request of requests) {
      for (const more of ['\r\n', 'x', request]) {
        await (await RawSocket.connect(t, url)).write(request + more);
        assert.deepEqual(await server.advance(0), { t: 0 }, request + more);
      }
    }
  }
});

test('a body may come in chunks, whole or a byte at a time', async (t) => {
  const server = await Server.start(t);
  const request = post('eval', chunk(SUM.slice(0, 5)) + chunk(SUM.slice(5).padEnd(300)) + chunk(''), CHUNKED);
  assert.deepEqual(JSON.parse((await exchange(t, server.adminUrl, request)).body), THREE);
  const raw = await RawSocket.connect(t, server.adminUrl);
  for (const character of request) await raw.write(character);
  assert.deepEqual(JSON.parse((await raw.readResponse()).body), THREE);
  assert.equal((await exchange(t, server.adminUrl, post('eval', 'zz\r\n{}\r\n0\r\n\r\n', CHUNKED))).status, 400);
});

test('a caller that expects 100 Continue is told to go on', async (t) => {
  const raw = await RawSocket.connect(t, (await Server.start(t)).adminUrl);
  await raw.write(post('eval', SUM, { ...AUTHORIZED, Expect: '100-continue' }).slice(0, -SUM.length));
  assert.equal((await raw.readResponse()).status, 100);
  await raw.write(SUM);
  assert.deepEqual(JSON.parse((await raw.readResponse()).body), THREE);
});

test('an empty body is an empty object', async (t) => {
  const server = await Server.start(t);
  for (const request of [post('eval'), post('eval', ''), post('eval', chunk(''), CHUNKED)]) {
    const { status, body } = await exchange(t, server.adminUrl, request);
    assert.deepEqual([status, JSON.parse(body).error.details], [400, { field: 'formula' }], request);
  }
});

test('a body of 1 MiB is read, and a longer one gets 413', async (t) => {
  const server = await Server.start(t);
  const statuses = [];
  for (const length of [BODY_BYTES_MAX, BODY_BYTES_MAX + 1, 8 * BODY_BYTES_MAX])
    statuses.push((await exchange(t, server.adminUrl, post('eval', SUM.padEnd(length)))).status);
  assert.deepEqual(statuses, [200, 413, 413]);
});

test('a caller that hangs up early does nothing; one that hangs up late can repeat its key', async (t) => {
  const server = await Server.start(t);
  const { id, device } = await server.player();
  await server.restart();
  const hangUpAfter = async (text) => {
    const raw = await RawSocket.connect(t, server.adminUrl);
    await raw.write(text);
    raw.socket.destroy();
  };
  const unfinished = post('run', `${JSON.stringify({ actor: id, actions: [gold(1000)] })} `);
  for (const length of [0, 10, 60, -20, -1]) await hangUpAfter(unfinished.slice(0, length));
  const calls = Array.from({ length: 10 }, (_, i) => ({ actor: id, key: `order-${i}`, actions: [gold(1)] }));
  await Promise.all(calls.map((call) => hangUpAfter(post('run', JSON.stringify(call)))));
  for (const call of calls) assert.equal((await server.admin('run', call)).status, 200);
  assert.equal((await server.player({ device })).state.wallet.gold, 10);
});

test('the game port serves no admin route, and the admin port no websocket, whatever the Host', async (t) => {
  const server = await Server.start(t);
  const [game, admin] = [server.gameUrl, server.adminUrl].map((url) => new URL(url));
  for (const Host of ['admin', `admin:${admin.port}`, `admin:${game.port}`, 'game', 'default', admin.host, game.host]) {
    const requests = [httpRequest('GET', '/healthz', { Host }), post('advance', '{"ms":5}', { ...AUTHORIZED, Host })];
    for (const request of requests) assert.equal((await exchange(t, server.gameUrl, request)).status, 404, request);
    const upgrade = httpRequest('GET', '/', { ...UPGRADE, Host });
    assert.equal((await exchange(t, server.gameUrl, upgrade)).status, 101);
    await assert.rejects(exchange(t, server.adminUrl, upgrade), /closed, with "" unread/);
  }
  assert.deepEqual(await server.advance(0), { t: 0 });
});

test('questd ctl calls an op, with JSON from its arguments or its input', async (t) => {
  const server = await Server.start(t);
  const reach = ['--set', `admin.listen=${new URL(server.adminUrl).host}`];
  const ctl = (args, options, token = TOKEN) => questd(['ctl', ...reach, '--set', `admin.token=${token}`, ...args], options);
  for (const { status, stdout } of [ctl(['eval', SUM]), ctl(['eval', '-'], { input: SUM })])
    assert.deepEqual([status, JSON.parse(stdout)], [0, THREE]);

  const refused = ctl(['evl', SUM]);
  assert.deepEqual([refused.status, refused.stdout], [1, '']);
  assert.match(refused.stderr, /unknown_op.*'eval'/);
  const unauthorized = ctl(['eval', SUM, '--json'], {}, 'wrong');
  assert.deepEqual([unauthorized.status, JSON.parse(unauthorized.stdout).error.code], [1, 'not_authenticated']);
  assert.equal(ctl(['eval now']).status, 2);
});

test("questd ctl finds a generated token through the server's config, and says when it cannot", async (t) => {
  const server = await Server.start(t, { 'admin.token': null });
  const file = path.join(server.folder, 'questd.conf');
  const ctl = (database, url) => {
    fs.writeFileSync(file, `[admin]\nlisten = ${new URL(url).host}\n[store]\npath = ${database}\n`);
    const { status, stdout, stderr } = questd(['ctl', '--config', file, 'eval', SUM]);
    return `${status} ${stdout}${stderr}`;
  };
  assert.equal(ctl('world.db', server.adminUrl), `0 ${JSON.stringify(THREE)}\n`);
  assert.match(ctl('other.db', server.adminUrl), /^1 .*no admin token.*other\.db\.token/);
  assert.match(ctl('world.db', server.gameUrl), /^1 .*not questd's admin API/);
});
