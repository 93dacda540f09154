// deploy/nginx.conf, run by nginx on loopback in front of a real server.
'use strict';
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const { createSecureContext } = require('node:tls');
const { gunzipSync } = require('node:zlib');
const { Client } = require('./support/client');
const { eventually } = require('./support/disk');
const { addressOf, fateOf, getSecurely, issue } = require('./support/edge');
const { ROOT, Server, scratch } = require('./support/server');

const EXAMPLE = fs.readFileSync(path.join(ROOT, 'deploy/nginx.conf'), 'utf8');

/** nginx cannot pick a port itself. Other tests take theirs on 127.0.0.1, so this one stays free. */
async function freePort(host) {
  const probe = net.createServer().listen(0, host);
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Only what an operator would fill in is changed. questd gets the setting that the example's comment gives. */
async function serveBehindNginx(t, settings) {
  const server = await Server.start(t, { 'server.trusted_proxies': EXAMPLE.match(/trusted_proxies = (.*)/)[1], ...settings });
  const { cert, key, ca } = issue('proxy');
  const listen = `127.0.0.9:${await freePort('127.0.0.9')}`;
  const changes = [
    ['listen 443', `listen ${listen}`],
    ['listen [::]:443 ssl;', ''],
    [/\S+fullchain\.pem/, cert],
    [/\S+privkey\.pem/, key],
    ['127.0.0.1:7350', new URL(server.gameUrl).host],
  ];
  const site = changes.reduce((text, [from, to]) => {
    assert.notEqual(text.replace(from, to), text, `the example has no ${from}`);
    return text.replace(from, to);
  }, EXAMPLE);
  const folder = scratch();
  const spools = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ');
  const main = `daemon off; master_process off; pid nginx.pid; events { worker_connections 1024; } http { access_log off; ${spools}\n${site}}`;
  fs.writeFileSync(path.join(folder, 'nginx.conf'), main);

  const PATH = [process.env.PATH, path.join(ROOT, 'build-nginx/usr/sbin'), '/usr/sbin'].join(path.delimiter);
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env: { PATH } });
  let log = '';
  nginx.stderr.on('data', (text) => (log += text));
  const ended = once(nginx, 'close');
  // With no master process, it misses a SIGTERM that comes just before it sleeps.
  t.after(() => nginx.kill('SIGKILL') && ended);
  await eventually(() => (nginx.exitCode === null ? fs.existsSync(path.join(folder, 'nginx.pid')) : assert.fail(log)));
  const trust = { secureContext: createSecureContext({ ca }), servername: 'localhost' };
  return {
    server,
    connect: (localAddress, more) => Client.connect(`wss://${listen}`, 'questd.v1', { ...trust, localAddress, ...more }),
    get: (file, more) => getSecurely(`https://${listen}${file}`, { ...trust, ...more }),
  };
}

test('players, the catalogue and the playground pass through, and so do close codes', async (t) => {
  const { server, connect, get } = await serveBehindNginx(t, { 'server.origins': 'https://play.example.com' });
  const player = await (await connect('127.0.0.2', { origin: 'https://play.example.com' })).play();
  assert.equal(player.socket.protocol, 'questd.v1');
  assert.equal(await fateOf(connect('127.0.0.2', { origin: 'https://other.example' })), 403);

  const { body, headers } = await get('/catalog', { headers: { 'accept-encoding': 'gzip' } });
  assert.equal(JSON.parse(gunzipSync(body)).hash, (await player.ok('hello', { protocol: 1 })).catalog);
  assert.equal((await get('/catalog', { headers: { 'if-none-match': headers.etag } })).status, 304);
  assert.match((await get('/')).body.toString(), /^<!doctype html>/i);
  assert.equal((await get('/healthz')).status, 404);

  assert.equal(await server.stop(), 0);
  assert.equal(await player.closed, 1012);
});

test("questd sees each player's own address, whatever the player claims, and limits it", async (t) => {
  const { server, connect } = await serveBehindNginx(t, { 'limits.connections_per_address': 2, 'limits.logins_per_minute': 1 });
  const claim = (hops) => ({ headers: { 'X-Forwarded-For': hops } });
  assert.equal(await addressOf(server, await connect('127.0.0.2', claim('192.0.2.1'))), '127.0.0.2');
  await (await connect('127.0.0.2', claim('192.0.2.2'))).refused('rate_limited', 'auth.guest', { device: 'd'.repeat(16) });
  assert.equal(await fateOf(connect('127.0.0.2', claim('192.0.2.3, 127.0.0.1'))), 1013);
  assert.equal(await addressOf(server, await connect('127.0.0.3')), '127.0.0.3');
});

test("nginx itself refuses an address's 257th connection", async (t) => {
  const { connect } = await serveBehindNginx(t, { 'limits.login_seconds': 0 });
  for (let i = 0; i < 8; i++) await Promise.all(Array.from({ length: 32 }, () => connect('127.0.0.2')));
  assert.equal(await fateOf(connect('127.0.0.2')), 429);
  assert.equal(await fateOf(connect('127.0.0.3')), 'served');
});
