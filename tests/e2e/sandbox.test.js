// The systemd unit: that it is tight, and that it still allows all that the server asks of the kernel.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const https = require('node:https');
const path = require('node:path');
const { test } = require('node:test');
const { issue, serveTls } = require('./support/edge');
const { Postgres } = require('./support/postgres');
const { QUESTD, ROOT, scratch, writeGame } = require('./support/server');
const { hangUp } = require('./support/waiting');
const { storedAt } = require('./support/worlds');

const lacksSystemd = spawnSync('systemd-analyze', ['--version']).error && 'systemd-analyze is not installed';
const cannotTrace = spawnSync('strace', ['true']).status !== 0 && 'strace does not work here';

const UNIT = path.join(scratch(), 'questd.service');
const text = fs.readFileSync(path.join(ROOT, 'deploy/questd.service.in'), 'utf8').replace('@bindir@', path.dirname(QUESTD));
fs.writeFileSync(UNIT, text);

const valuesOf = (key) => [...text.matchAll(new RegExp(`^${key}=(.*)$`, 'gm'))].map(([, value]) => value);
const analyze = (...args) => execFileSync('systemd-analyze', args, { encoding: 'utf8', stdio: 'pipe' });
const distinct = (trace, pattern) => [...new Set([...trace.matchAll(pattern)].map(([, found]) => found))];

function callsIn(name) {
  if (!name.startsWith('@')) return [name];
  return distinct(analyze('syscall-filter', name), /^ +([@\w-]+)$/gm).flatMap(callsIn);
}

function allowedCalls() {
  const allowed = new Set();
  for (const line of valuesOf('SystemCallFilter')) {
    for (const call of line.replace('~', '').split(' ').flatMap(callsIn)) allowed[line.startsWith('~') ? 'delete' : 'add'](call);
  }
  return allowed;
}

test('systemd accepts the unit, waits for its notice however long that takes, and then watches it', { skip: lacksSystemd }, () => {
  const { status, stderr } = spawnSync('systemd-analyze', ['verify', '--man=no', UNIT], { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr, /questd\.service/);
  assert.deepEqual(['Type', 'TimeoutStartSec', 'WatchdogSec'].flatMap(valuesOf), ['notify', 'infinity', '15']);
});

test('its exposure is 2.0 or lower', { skip: lacksSystemd }, (t) => {
  const [, exposure] = analyze('security', '--offline=true', UNIT).match(/Overall exposure level for questd\.service: ([\d.]+)/);
  t.diagnostic(`exposure ${exposure}`);
  assert.ok(Number(exposure) <= 2, exposure);
});

/** A studio's backend, which a server must look up by name and reach over TLS. */
async function backend(t) {
  const { cert, key, ca } = issue('backend');
  const listener = https.createServer({ cert: fs.readFileSync(cert), key: fs.readFileSync(key) }, (request, response) => response.end());
  t.after(() => listener.close());
  await once(listener.listen(0, 'localhost'), 'listening');
  const folder = writeGame({ ca, secret: `whsec_${crypto.randomBytes(32).toString('base64')}` });
  const settings = {
    'webhook.url': `https://localhost:${listener.address().port}`,
    'webhook.ca_file': path.join(folder, 'ca'),
    'webhook.secret_file': path.join(folder, 'secret'),
  };
  return { settings, delivered: once(listener, 'request') };
}

/** Has a server do each thing that reaches outside it. Resolves to its folder, and to its system calls as strace prints them. */
async function traceWork(t, store = {}) {
  const file = path.join(scratch(), 'trace');
  const wrapper = ['strace', '--daemonize', '--follow-forks', '--string-limit=0', '--output', file];
  const env = { NOTIFY_SOCKET: path.join(scratch(), 'notify') };
  const { settings, delivered } = await backend(t);
  const server = await serveTls(t, { 'journal.path': 'journal', 'admin.listen': 'localhost:0', ...settings, ...store }, { wrapper, env });
  const player = await server.player();
  await player.ok('auth.register', { name: 'traced', password: 'a long enough password' });
  await server.run(player.id, { do: 'give', item: 'iron_helm' });
  await delivered;
  for (let i = 0; i < 4; i++) await server.ok('backup');
  await server.ok('character.export', { character: player.id });
  await server.ok('reload');
  await hangUp(server);
  await (await fetch(`${server.adminUrl}/metrics`)).text();
  assert.equal(await server.stop(), 0);
  return { folder: server.folder, trace: fs.readFileSync(file, 'utf8') };
}

/** `saved` is a file that the server must have written. */
function assertAllowed({ folder, trace }, saved) {
  const allowed = allowedCalls();
  const calls = distinct(trace, /^\d+ +(\w+)\(/gm);
  assert.ok(['accept4', 'accept'].some((call) => calls.includes(call)) && calls.includes('exit_group') && !allowed.has('setuid'));
  // Only root hands a file to its owner, as SQLite does, and the service is not root.
  assert.deepEqual(calls.filter((call) => !allowed.has(call) && !(call === 'fchown' && process.getuid() === 0)), []);

  assert.deepEqual(distinct(trace, / socket\((\w+)/g).filter((family) => !valuesOf('RestrictAddressFamilies')[0].split(' ').includes(family)), []);
  assert.doesNotMatch(trace, /PROT_WRITE\|PROT_EXEC|mprotect\(.*PROT_EXEC|CLONE_NEW/);

  const written = distinct(trace, /openat\(AT_FDCWD, "([^"]*)", O_(?:WRONLY|RDWR)/g).map((name) => path.resolve(folder, name));
  assert.ok(written.includes(path.join(folder, saved)));
  // SQLite's temporary files go to the service's private /var/tmp.
  assert.deepEqual(written.filter((name) => !name.startsWith(`${folder}/`) && !/^\/dev\/null$|\/tmp\/etilqs_/.test(name)), []);
}

const needsTrace = { skip: lacksSystemd || cannotTrace };

test('it allows the calls, sockets, memory and writes of a server at work', needsTrace, async (t) => {
  assertAllowed(await traceWork(t), 'world.db');
});

test('it allows those of a node that reaches PostgreSQL over TCP, or a Unix socket', needsTrace, async (t) => {
  const sockets = scratch();
  fs.chmodSync(sockets, 0o777);
  const cluster = await Postgres.start({ unix_socket_directories: sockets });
  for (const [options, address] of [['', `htons(${cluster.port})`], [`?host=${sockets}`, `${sockets}/.s.PGSQL.`]]) {
    const work = await traceWork(t, { ...storedAt(cluster.createDatabase() + options), 'backup.dir': 'backups' });
    assert.ok(work.trace.includes(address), address);
    assertAllowed(work, 'backups/.unfinished');
  }
});
