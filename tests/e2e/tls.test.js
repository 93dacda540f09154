// TLS on the game port, and replacing its certificate while players are connected.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const tls = require('node:tls');
const { getSecurely, issue, openssl, serveTls } = require('./support/edge');
const { scrape } = require('./support/metrics');
const { OPCODE, RawSocket, UPGRADE, frame, httpRequest } = require('./support/raw');
const { DRILL, Server, questd, scratch, writeGame } = require('./support/server');
const { hangUp } = require('./support/waiting');

async function shakeHands(t, server, options) {
  const socket = tls.connect({ host: '127.0.0.1', port: new URL(server.gameUrl).port, ca: server.pair.ca, ...options });
  t.after(() => socket.destroy());
  await once(socket, 'secureConnect');
  return socket;
}

const nameServed = async (t, server) => (await shakeHands(t, server)).getPeerCertificate().subject.CN;

function write(bytes) {
  const file = path.join(scratch(), 'file.pem');
  fs.writeFileSync(file, bytes);
  return file;
}

/** Each with what is to be said of it. */
function badPairs() {
  const [good, other] = [issue('good'), issue('other')];
  const chain = fs.readFileSync(good.cert);
  return [
    [{ ...good, key: other.key }, /tls\.key_file: the key in \S+ is not that of the first certificate/],
    [{ ...good, key: write(openssl('genpkey', '-algorithm', 'ed25519')) }, /tls\.key_file: the key in \S+ is not that of/],
    [{ ...good, key: write(openssl('pkey', '-in', good.key, '-aes128', '-passout', 'pass:sesame')) }, /tls\.key_file: .* has a passphrase/],
    [{ ...good, key: path.join(scratch(), 'absent.pem') }, /tls\.key_file: .*absent\.pem: No such file/],
    [{ cert: good.key, key: good.cert }, /tls\.key_file: .* not PEM of that kind/],
    [{ ...good, cert: write('') }, /tls\.cert_file: .* not PEM of that kind/],
    [{ ...good, cert: write(chain.subarray(0, chain.length - 100)) }, /tls\.cert_file: .* cut short/],
  ];
}

test('with a certificate, the game port plays over wss and the admin port stays plain', async (t) => {
  const server = await serveTls(t);
  assert.match(server.readyLine, /^questd ready game=wss:\/\/127\.0\.0\.1:\d+ admin=http:\/\//);
  const player = await server.player();
  await player.ok('move', { to: [6, 6] });
  assert.deepEqual(player.me.motion.to, [6, 6]);
  assert.match(server.log, /open https:\/\/127\.0\.0\.1:\d+\/ in a browser/);
  assert.equal(await server.stop(), 0);
  assert.equal(await player.closed, 1012);
});

test('the playground and a catalogue of many records come whole over https', async (t) => {
  const game = writeGame({ 'lore.json': { items: { tome: { meta: { text: 'é'.repeat(400_000) } } } } }, DRILL);
  const server = await serveTls(t, { 'game.dir': game });
  const { ca } = server.pair;
  const page = await getSecurely(`${server.gameUrl}/`, { ca });
  assert.deepEqual([page.status, page.body.toString().slice(0, 15).toLowerCase()], [200, '<!doctype html>']);
  const { body, headers } = await getSecurely(`${server.gameUrl}/catalog`, { ca, headers: { cookie: 'c'.repeat(15_000) } });
  assert.equal(JSON.parse(body).items.tome.meta.text, 'é'.repeat(400_000));
  assert.equal((await getSecurely(`${server.gameUrl}/catalog`, { ca, headers: { 'if-none-match': headers.etag } })).status, 304);
});

test('it speaks TLS 1.2 and 1.3 with HTTP/1.1, and nothing older, weaker or plain', async (t) => {
  const server = await serveTls(t);
  for (const version of ['TLSv1.2', 'TLSv1.3']) {
    const socket = await shakeHands(t, server, { maxVersion: version, ALPNProtocols: ['h2', 'http/1.1'] });
    assert.deepEqual([socket.getProtocol(), socket.alpnProtocol], [version, 'http/1.1']);
  }
  const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT:@SECLEVEL=0' };
  await assert.rejects(shakeHands(t, server, old), /alert protocol version/);
  await assert.rejects(shakeHands(t, server, { maxVersion: 'TLSv1.2', ciphers: 'ECDHE-ECDSA-AES128-SHA' }), /alert handshake failure/);
  const plain = await RawSocket.connect(t, server.gameUrl);
  await plain.write(httpRequest('GET', '/', UPGRADE));
  assert.doesNotMatch(await plain.closed, /HTTP/);
  await server.player();
});

test('requests in one record behind a slow login are all answered, in order', async (t) => {
  const server = await serveTls(t);
  const raw = await RawSocket.upgraded(t, server.gameUrl, { ca: server.pair.ca });
  const requests = [{ op: 'auth.register', name: 'Ada', password: 'correct horse' }, ...Array(400).fill({ op: 'character.list' })];
  await raw.write(Buffer.concat(requests.map((request, id) => frame(OPCODE.text, JSON.stringify({ id, ...request })))));
  for (const expected of requests.keys()) {
    const { id, ok } = await raw.readJson();
    assert.deepEqual([id, ok], [expected, true]);
  }
});

test('SIGHUP serves a new certificate, of any type of key, and drops nobody', async (t) => {
  const server = await serveTls(t);
  const player = await server.player();
  assert.equal(await nameServed(t, server), 'first');
  for (const [name, options] of [['second', { type: ['rsa:2048'], days: 5 }], ['third', { days: 90 }]]) {
    const next = issue(name, options);
    for (const part of ['cert', 'key']) fs.copyFileSync(next[part], server.pair[part]);
    assert.match(await hangUp(server), /serving the certificate in \S+, which is good until \d{4}-\d\d-\d\d/);
    assert.equal(await nameServed(t, server), name);
    const secondsLeft = (await scrape(server)).questd_certificate_expiry_timestamp_seconds - Date.now() / 1000;
    assert.equal(Math.round(secondsLeft / 86_400), options.days);
    await player.ok('resync');
  }
});

test('SIGHUP follows the config to other files, and keeps the old pair if the new one is bad', async (t) => {
  const file = path.join(scratch(), 'questd.conf');
  const name = ({ cert, key }) => fs.writeFileSync(file, `[tls]\ncert_file = ${cert}\nkey_file = ${key}\n`);
  name(issue('first'));
  const server = await serveTls(t, { 'tls.cert_file': null, 'tls.key_file': null }, { args: ['--config', file] });
  const player = await server.player();
  for (const [pair, cause] of [...badPairs(), [issue('stale', { days: -1 }), /has expired/]]) {
    name(pair);
    assert.match(await hangUp(server), new RegExp(`kept the old certificate: .*${cause.source}`));
    assert.equal(await nameServed(t, server), 'first');
  }
  name(issue('second'));
  await hangUp(server);
  assert.equal(await nameServed(t, server), 'second');

  for (const [text, said] of [['[tls]\ncolour = red\n', /kept the settings/], ['', /turning TLS off needs a restart/]]) {
    fs.writeFileSync(file, text);
    assert.match(await hangUp(server), said);
    assert.equal(await nameServed(t, server), 'second');
  }
  await player.ok('resync');
});

test('a bad pair stops start-up with its cause, and an expired one is only warned of', async (t) => {
  for (const [{ cert, key }, cause] of [...badPairs(), [{ cert: 'cert.pem', key: '' }, /set both tls\.cert_file and tls\.key_file/]]) {
    const settings = [`game.dir=${DRILL}`, 'server.listen=127.0.0.1:0', 'admin.listen=127.0.0.1:0', `tls.cert_file=${cert}`, `tls.key_file=${key}`];
    const { status, stdout, stderr } = questd(['serve', ...settings.flatMap((setting) => ['--set', setting])]);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, cause);
  }
  const { cert, key } = issue('stale', { days: -1 });
  const server = await Server.start(t, { 'tls.cert_file': cert, 'tls.key_file': key });
  await server.stop();
  assert.match(server.log, /warning.*has expired/);
});
