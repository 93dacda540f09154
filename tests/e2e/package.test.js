// The two ways to install, each away from the checkout: the Debian package, and `meson install` from a clone.
// Nothing here touches this machine's own /usr, /etc or services.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawn, spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { before, describe, test } = require('node:test');
const { Client } = require('./support/client');
const { QUESTD, ROOT, scratch, verify } = require('./support/server');

const run = (program, args, options) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 26, ...options });
const lacks = (program) => spawnSync(program, ['--version']).error && `${program} is not installed`;
const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

/**
 * Runs what the installed unit would, with `root` in place of /, and has a player put on the starter game's helm.
 * The config is `sample` with only its places changed.
 */
async function serveAsInstalled(t, root, unit, sample) {
  const [program, ...args] = unit.match(/^ExecStart=(.*)$/m)[1].split(' ')
    .map((word) => (word.startsWith('/') && !word.startsWith(root) ? path.join(root, word) : word));
  const state = path.join(root, unit.match(/^WorkingDirectory=(.*)$/m)[1]);
  const config = path.join(root, 'etc/questd/questd.conf');
  const configure = (admin) => fs.writeFileSync(config,
    `${sample.replace(/= \/var\//, `= ${root}/var/`)}\n[server]\nlisten = 127.0.0.1:0\n[admin]\nlisten = ${admin}\n`);
  for (const folder of [state, path.dirname(config)]) fs.mkdirSync(folder, { recursive: true });
  configure('127.0.0.1:0');

  const child = spawn(program, args, { cwd: state, env: {} });
  t.after(() => child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const closed = once(child, 'close');
  const [ready] = await Promise.race([once(child.stdout, 'data'), closed]);
  assert.match(String(ready), /^questd ready/, log);
  configure(String(ready).match(/admin=http:\/\/(\S+)/)[1]);

  const player = await (await Client.connect(String(ready).match(/game=(\S+)/)[1])).play();
  await player.ok('equip', { item: 'iron_helm' });
  assert.equal(player.me.equipment.helmet.def, 'iron_helm');

  async function stop() {
    child.kill();
    assert.deepEqual(await closed, [0, null]);
    assert.ok(log.includes(path.resolve(program, '../../share/questd/games/starter')), log);
    verify(path.join(state, 'questd.db'));
  }
  /** Runs the installed program with no settings. */
  const call = (words, cwd = scratch()) => spawnSync(program, words, { cwd, encoding: 'utf8' });
  return { pid: child.pid, program, state, call, stop };
}

describe('the Debian package', { skip: lacks('dh_install') }, () => {
  let file;
  before(() => (file = run(path.join(ROOT, 'deploy/package.sh'), [QUESTD, scratch()]).trim()));

  function unpack() {
    const root = fs.realpathSync(scratch());
    run('dpkg-deb', ['--raw-extract', file, root]);
    return root;
  }

  function serve(t, moreConfig = '') {
    const root = unpack();
    return serveAsInstalled(t, root, read(root, 'lib/systemd/system/questd.service'), read(root, 'etc/questd/questd.conf') + moreConfig);
  }

  /** Runs a maintainer script as on a machine with systemd. All that it can call is stand-ins, which say what they were asked. */
  function runScript(root, name, ...args) {
    const standIns = scratch();
    for (const program of ['systemctl', 'systemd-sysusers', 'deb-systemd-helper', 'deb-systemd-invoke']) {
      fs.writeFileSync(path.join(standIns, program), `#!/bin/sh\necho ${program} "$@" >&2\n`, { mode: 0o755 });
    }
    const script = read(root, 'DEBIAN', name).replaceAll('/run/systemd/system', standIns).replaceAll('/var/lib/', `${root}/var/lib/`);
    const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', script, name, ...args], { env: { PATH: standIns }, encoding: 'utf8' });
    assert.equal(status, 0, stderr);
    return stdout + stderr;
  }

  test('is clean under lintian, hardening included, with no override', { skip: lacks('lintian') }, () => {
    // Two hints: there is no script for SysV init, and machine code can spell anything.
    const hints = 'package-supports-alternative-init-but-no-init.d-script,spelling-error-in-binary';
    const { status, stdout, stderr } = spawnSync('lintian',
      ['--no-cfg', '--no-override', '--display-info', '--pedantic', '--suppress-tags', hints, file], { encoding: 'utf8' });
    const options = JSON.parse(read(path.dirname(QUESTD), 'meson-info/intro-buildoptions.json'));
    const isOptimized = options.find(({ name }) => name === 'optimization').value !== '0';
    assert.equal(isOptimized ? stdout : stdout.replace(/.*hardening-no-fortify-functions.*\n/, ''), '');
    assert.equal(status, 0, stderr);
  });

  test('has both games, the manual and the examples, and its config is a conffile', () => {
    const root = unpack();
    const program = path.join(root, 'usr/bin/questd');
    assert.equal(`questd ${run('dpkg-deb', ['--field', file, 'Version'])}`, run(program, ['--version']));
    for (const game of ['starter', 'tactics']) assert.match(run(program, ['check', path.join(root, 'usr/share/questd/games', game)]), /^ok/m);
    assert.equal(read(root, 'DEBIAN/conffiles'), '/etc/questd/questd.conf\n');
    assert.equal(read(root, 'usr/share/doc/questd/docs/operating.md'), read(ROOT, 'docs/operating.md'));
    for (const name of ['alerts.yml', 'nginx.conf']) assert.equal(read(root, 'usr/share/doc/questd/examples', name), read(ROOT, 'deploy', name));

    const manual = run('man', ['-l', path.join(root, 'usr/share/man/man1/questd.1.gz')], { env: { ...process.env, MANWIDTH: '1000' } });
    assert.match(manual, /questd eval GAME 'max_hp \/ 2' --level 10/);
    const paths = manual.match(/\/(usr|etc)\/\S+/g);
    assert.ok(paths.length >= 4);
    for (const named of paths) assert.ok(fs.existsSync(path.join(root, named.replace(/[.,]$/, ''))), named);
  });

  test('serves the starter game, and depends on each library that is loaded at run time', async (t) => {
    const backend = http.createServer((request, response) => response.end()).listen(0, '127.0.0.1');
    t.after(() => backend.close());
    await once(backend, 'listening');
    const secret = path.join(scratch(), 'secret');
    fs.writeFileSync(secret, `whsec_${crypto.randomBytes(32).toString('base64')}`);
    const { pid, program, stop } = await serve(t, `[webhook]\nurl = http://127.0.0.1:${backend.address().port}\nsecret_file = ${secret}\n`);

    const mapped = [...new Set(read(`/proc/${pid}/maps`).match(/\/\S+\.so\S*/g))];
    const linked = run('ldd', [program, ...mapped]).match(/\/\S+(?= \()/g).map((library) => fs.realpathSync(library));
    const loaded = mapped.filter((library) => !linked.includes(library));
    assert.ok(loaded.length >= 2, loaded.join());
    const depends = run('dpkg-deb', ['--field', file, 'Depends']).split(/[\s,]+/);
    for (const library of loaded) {
      assert.ok(depends.includes(run('dpkg-query', ['--search', `*/${path.basename(library)}`]).split(':')[0]), library);
    }
    await stop();
  });

  test('ctl finds the service by itself, but not from a folder with a world of its own', async (t) => {
    const { call, stop } = await serve(t);
    assert.equal(JSON.parse(call(['ctl', 'eval', '{"formula": "6 * 7"}']).stdout).result.value, 42);
    const elsewhere = scratch();
    fs.mkdirSync(path.join(elsewhere, 'questd.db.backups'));
    assert.match(call(['ctl', 'backup'], elsewhere).stderr, /no admin token/);
    assert.match(call(['ctl', 'backup', '--set', 'store.path=other.db']).stderr, /no admin token/);
    await stop();
  });

  test('db restore finds the service by itself, and refuses while it runs', async (t) => {
    const { call, state, stop } = await serve(t);
    const backup = JSON.parse(call(['ctl', 'backup']).stdout).result.path;
    assert.equal(call(['db', 'restore']).status, 1);
    await stop();
    const { status, stdout, stderr } = call(['db', 'restore']);
    assert.equal(status, 0, stderr);
    assert.ok(stdout.includes(`restored ${state}/questd.db from ${backup}`), stdout);
  });

  test('installing makes the user and then starts the service, and an upgrade restarts it', () => {
    const root = unpack();
    const user = read(root, 'lib/systemd/system/questd.service').match(/^User=(.*)$/m)[1];
    assert.match(read(root, 'usr/lib/sysusers.d/questd.conf'), new RegExp(`^u ${user} `));
    assert.match(runScript(root, 'postinst', 'configure'), /systemd-sysusers questd\.conf\n.*invoke start questd\.service\n/s);
    assert.doesNotMatch(runScript(root, 'prerm', 'upgrade', '9'), /stop/);
    assert.match(runScript(root, 'postinst', 'configure', '0.0.1'), /daemon-reload\n.*invoke restart questd\.service\n/s);
  });

  test('removing stops the service, and purging keeps the world and says so', () => {
    const root = unpack();
    const world = path.join(root, 'var/lib/questd/questd.db');
    fs.mkdirSync(path.dirname(world), { recursive: true });
    fs.writeFileSync(world, 'a world');
    assert.match(runScript(root, 'prerm', 'remove'), /invoke stop questd\.service/);
    runScript(root, 'postrm', 'remove');
    assert.match(runScript(root, 'postrm', 'purge'), /kept in \S*\/var\/lib\/questd/);
    assert.equal(read(world), 'a world');
  });
});

test('a clone of a git URL builds, installs with meson, and serves the starter game once it is gone', { skip: lacks('git') }, async (t) => {
  // The checkout may be shallow or have changes, so the origin is a new repository of its files as they are.
  const [origin, clone, root] = [scratch(), scratch(), fs.realpathSync(scratch())];
  const git = (...args) => run('git', ['-c', 'user.name=test', '-c', 'user.email=test@questd.invalid', ...args],
    { cwd: ROOT, env: { PATH: process.env.PATH } });
  git('init', '--bare', origin);
  git('--git-dir', origin, '--work-tree', ROOT, 'add', '--all');
  git('--git-dir', origin, '--work-tree', ROOT, 'commit', '--message', 'The checkout');
  git('clone', `file://${origin}`, clone);

  // Optimizing would take three times as long, and the package has that binary.
  const prefix = path.join(root, 'usr/local');
  run('meson', ['setup', 'build', '--prefix', prefix, '-Dtests=disabled', '-Doptimization=0', '-Db_lto=false'], { cwd: clone });
  run('meson', ['install', '-C', 'build'], { cwd: clone });
  fs.rmSync(clone, { recursive: true });

  for (const name of ['share/man/man1/questd.1', 'lib/sysusers.d/questd.conf']) assert.ok(fs.existsSync(path.join(prefix, name)), name);
  const { call, stop } = await serveAsInstalled(t, root, read(prefix, 'lib/systemd/system/questd.service'), read(prefix, 'share/questd/service.conf'));
  assert.equal(JSON.parse(call(['ctl', 'eval', '{"formula": "6 * 7"}']).stdout).result.value, 42);
  await stop();
});
