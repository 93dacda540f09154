// Who is calling: the page that a browser names, and the address that a proxy passes on.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { addressOf, fateOf } = require('./support/edge');
const { RawSocket, httpRequest } = require('./support/raw');
const { Server, questd, scratch } = require('./support/server');
const { hangUp } = require('./support/waiting');

const forwarded = (hops, more) => ({ headers: { 'X-Forwarded-For': hops }, ...more });

test('by default any origin is accepted, and no proxy is believed', async (t) => {
  const server = await Server.start(t);
  const client = await server.connect(forwarded('192.0.2.1', { origin: 'https://anywhere.example' }));
  assert.equal(await addressOf(server, client), '127.0.0.1');
});

test('server.origins turns other pages away with 403, and never a client that names none', async (t) => {
  const origins = 'https://Play.example.com:443, https://*.cdn.example http://localhost:8080,capacitor://localhost, http://[::1]:81';
  const server = await Server.start(t, { 'server.origins': origins });
  const allowed = [
    undefined, 'https://play.example.com', 'https://a.cdn.example', 'https://a.b.cdn.example', 'http://localhost:8080',
    'capacitor://localhost', 'http://[::1]:81',
  ];
  const refused = [
    'null', 'http://play.example.com', 'https://play.example.com:8443', 'https://play.example.com.other.example',
    'https://replay.example.com', 'https://cdn.example', 'https://.cdn.example', 'https://mycdn.example', 'http://a.cdn.example',
    'https://other.example/.cdn.example', 'https://a.cdn.example:444', 'http://localhost', `https://${'a'.repeat(300)}.cdn.example`,
  ];
  for (const origin of allowed) assert.equal(await fateOf(server.connect({ origin })), 'served', origin);
  for (const origin of refused) assert.equal(await fateOf(server.connect({ origin })), 403, origin);
  await server.stop();
  assert.deepEqual(server.log.match(/server\.origins, such as .*/g), ["server.origins, such as 'null'"]);
});

test('X-Forwarded-For is walked from the right, past trusted proxies only', async (t) => {
  const server = await Server.start(t, { 'server.trusted_proxies': '127.0.0.1, 10.16.0.0/12, fd00::/8' });
  const cases = [
    ['192.0.2.1', '192.0.2.1'],
    ['198.51.100.7, 192.0.2.1', '192.0.2.1'],
    ['10.16.0.1, 192.0.2.1', '192.0.2.1'],
    ['not an address, 192.0.2.1', '192.0.2.1'],
    ['198.51.100.7,192.0.2.1 ,  10.31.255.255, fd12::1', '192.0.2.1'],
    ['192.0.2.1, 10.32.0.0', '10.32.0.0'],
    ['192.0.2.1, 10.15.255.255', '10.15.255.255'],
    ['192.0.2.1, fc00::1', 'fc00::1'],
    ['10.16.0.2, 10.16.0.1', '10.16.0.2'],
    ['192.0.2.1, ::ffff:10.16.0.1', '192.0.2.1'],
    ['2001:DB8:0::1', '2001:db8::1'],
    ['192.0.2.1:4711', '192.0.2.1'],
    ['[2001:db8::1]:4711', '2001:db8::1'],
    [['198.51.100.7', '192.0.2.1', '10.16.0.1'], '192.0.2.1'],
    [`${'198.51.100.7, '.repeat(1000)}192.0.2.1`, '192.0.2.1'],
    ['192.0.2.1, unknown, 10.16.0.1', '10.16.0.1'],
    ['192.0.2.1,', '127.0.0.1'],
    ['', '127.0.0.1'],
  ];
  for (const [hops, expected] of cases) {
    assert.equal(await addressOf(server, await server.connect(forwarded(hops))), expected, String(hops).slice(-60));
  }
  assert.equal(await addressOf(server, await server.connect()), '127.0.0.1');
  assert.equal(await addressOf(server, await server.connect(forwarded('192.0.2.1', { localAddress: '127.0.0.2' }))), '127.0.0.2');
});

test('the limits count the forwarded address, and an IPv6 /64 as one', async (t) => {
  const limits = { 'limits.connections_per_address': 2, 'limits.logins_per_minute': 1 };
  const server = await Server.start(t, { 'server.trusted_proxies': '127.0.0.1', ...limits });
  const fates = [];
  const callers = ['2001:db8::1', '2001:db8::2', '2001:db8::3', '2001:db8:0:1::1', '192.0.2.1', '192.0.2.1', '192.0.2.9, 192.0.2.1'];
  for (const hops of callers) fates.push(await fateOf(server.connect(forwarded(hops))));
  assert.deepEqual(fates, ['served', 'served', 1013, 'served', 'served', 'served', 1013]);

  await (await server.connect(forwarded('192.0.2.2'))).play();
  await (await server.connect(forwarded('192.0.2.2'))).refused('rate_limited', 'auth.guest', { device: 'd'.repeat(16) });
  await (await server.connect(forwarded('192.0.2.3'))).play();
});

test('SIGHUP reads both lists again', async (t) => {
  const file = path.join(scratch(), 'questd.conf');
  fs.writeFileSync(file, '[server]\norigins = https://old.example\n');
  const server = await Server.start(t, {}, { args: ['--config', file] });
  const early = await server.connect({ origin: 'https://old.example' });
  fs.writeFileSync(file, '[server]\norigins = https://new.example\ntrusted_proxies = 127.0.0.0/8\n');
  await hangUp(server);
  assert.equal(await fateOf(server.connect({ origin: 'https://old.example' })), 403);
  assert.equal(await addressOf(server, await server.connect(forwarded('192.0.2.1', { origin: 'https://new.example' }))), '192.0.2.1');
  await early.sync();
});

test('a mistake in either list stops start-up, and is named', () => {
  const many = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join();
  const mistakes = [
    ['origins=play.example.com', /server\.origins: 'play\.example\.com' is not an origin/],
    ['origins=https://a.example, https://b.example/', /'https:\/\/b\.example\/' is not an origin/],
    ['origins=https://a.*.example', /is not an origin/],
    ['origins=https://a.example:65536', /is not an origin/],
    ['origins=http://[::1', /is not an origin/],
    [`origins=${many(33, (i) => `https://n${i}.example`)}`, /at most 32/],
    ['trusted_proxies=localhost', /server\.trusted_proxies: 'localhost' is not an IP address/],
    ['trusted_proxies=10.0.0.0/33', /is not an IP address/],
    ['trusted_proxies=10.0.0.0/', /is not an IP address/],
    ['trusted_proxies=::/129', /is not an IP address/],
    ['trusted_proxies=10.1.2.3/8', /write 10\.0\.0\.0\/8, or the address alone/],
    [`trusted_proxies=${many(65, (i) => `10.0.0.${i}`)}`, /at most 64/],
  ];
  for (const [setting, said] of mistakes) {
    const { status, stderr } = questd(['serve', '--set', `server.${setting}`, '--set', 'game.dir=absent']);
    assert.equal(status, 1);
    assert.match(stderr, said);
  }
});

test('an offer of HTTP/2 is passed over, and what else is not a plain request is hung up on', async (t) => {
  const server = await Server.start(t, { 'limits.handshake_seconds': 300 });
  const offering = await RawSocket.connect(t, server.gameUrl);
  await offering.write(httpRequest('GET', '/catalog', { Connection: 'Upgrade, HTTP2-Settings', Upgrade: 'h2c', 'HTTP2-Settings': 'AAMAAABk' }));
  const { status, body } = await offering.readResponse();
  assert.deepEqual([status, JSON.parse(body).hash], [200, (await (await server.connect()).ok('hello', { protocol: 1 })).catalog]);
  const requests = [
    httpRequest('GET', '/', { Connection: 'Upgrade', Upgrade: 'gopher' }),
    httpRequest('CONNECT', 'questd:1'),
    `${httpRequest('GET', '/catalog', {}, 'a body')}and more`,
    `${httpRequest('GET', '/catalog', {}, '')}and more`,
    httpRequest('GET', '/catalog').repeat(2),
  ];
  for (const request of requests) {
    const raw = await RawSocket.connect(t, server.gameUrl);
    await raw.write(request);
    await raw.closed;
  }
  await server.player();
});
