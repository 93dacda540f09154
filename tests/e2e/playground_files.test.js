// How the game port serves the playground. What it does in a browser is in playground.test.js.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, Server, scratch } = require('./support/server');
const { hangUp } = require('./support/waiting');

const CLIENTS = path.join(ROOT, 'protocol/clients');
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };

const filesIn = (folder) =>
  fs.readdirSync(path.join(CLIENTS, folder), { withFileTypes: true })
    .flatMap((entry) => (entry.isDirectory() ? filesIn(`${folder}/${entry.name}`) : `${folder}/${entry.name}`));

const get = (server, address, options) => fetch(server.gameUrl.replace('ws', 'http') + address, options);

test('the page, its files and the SDK are served as written, in under 300 KB', async (t) => {
  const server = await Server.start(t);
  let total = 0;
  for (const file of [...filesIn('playground'), ...filesIn('js/src').filter((name) => name.endsWith('.js'))]) {
    const response = await get(server, file === 'playground/index.html' ? '/' : `/${file}`);
    const bytes = Buffer.from(await response.arrayBuffer());
    assert.ok(bytes.equals(fs.readFileSync(path.join(CLIENTS, file))), file);
    assert.equal(response.headers.get('content-type'), `${TYPES[path.extname(file)]}; charset=utf-8`);
    total += bytes.length;
  }
  assert.ok(total > 0 && total < 300_000, `${total} bytes`);
});

test('the page may run only its own scripts, and may not turn text into markup', async (t) => {
  const { headers } = await get(await Server.start(t), '/?guest=2');
  const policy = headers.get('content-security-policy').split('; ');
  for (const rule of ["default-src 'none'", "script-src 'self'", "style-src 'self'", "require-trusted-types-for 'script'"]) assert.ok(policy.includes(rule), rule);
  assert.equal(headers.get('x-content-type-options'), 'nosniff');
});

test('a browser that has a file is not sent it again, and other paths and methods are refused', async (t) => {
  const server = await Server.start(t);
  const head = await get(server, '/', { method: 'HEAD' });
  assert.equal(Number(head.headers.get('content-length')), fs.statSync(path.join(CLIENTS, 'playground/index.html')).size);
  const headers = { 'if-none-match': head.headers.get('etag') };
  assert.equal((await get(server, '/', { headers })).status, 304);
  assert.equal((await get(server, '/playground/main.js', { headers })).status, 200);
  assert.equal((await get(server, '/', { method: 'POST' })).status, 405);
  for (const address of ['/playground', '/playground/', '/playground/none.js', '/js/package.json']) assert.equal((await get(server, address)).status, 404, address);
});

test('the log gives the address to open', async (t) => {
  const server = await Server.start(t);
  await server.stop();
  assert.ok(server.log.includes(`to play, open ${server.gameUrl.replace('ws', 'http')}/ in a browser`), server.log);
});

test('server.playground turns it off, and SIGHUP applies a change', async (t) => {
  const file = path.join(scratch(), 'questd.conf');
  fs.writeFileSync(file, '[server]\nplayground = off\n');
  const server = await Server.start(t, {}, { args: ['--config', file] });
  const statuses = () => Promise.all(['/', '/playground/main.js', '/catalog'].map(async (address) => (await get(server, address)).status));
  assert.deepEqual(await statuses(), [404, 404, 200]);
  assert.doesNotMatch(server.log, /browser/);
  fs.writeFileSync(file, '[server]\nplayground = on\n');
  await hangUp(server);
  assert.deepEqual(await statuses(), [200, 200, 200]);
});
