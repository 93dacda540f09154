// What `meson install` leaves works away from the checkout.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Client } = require('./support/client');
const { ROOT, Server, scratch } = require('./support/server');

const BUILD = process.env.QUESTD_BUILD ?? path.join(ROOT, 'build');
const meson = (...args) => execFileSync('meson', args, { encoding: 'utf8' });

const destination = fs.realpathSync(scratch());
meson('install', '-C', BUILD, '--no-rebuild', '--destdir', destination);
const options = JSON.parse(meson('introspect', '--buildoptions', BUILD));
const prefix = path.join(destination, options.find((option) => option.name === 'prefix').value);

test('the installed binary serves the installed starter game with no settings but its ports', async (t) => {
  const folder = scratch();
  const ports = ['--set', 'server.listen=127.0.0.1:0', '--set', 'admin.listen=127.0.0.1:0'];
  const server = spawn(path.join(prefix, 'bin/questd'), ['serve', ...ports], { cwd: folder });
  t.after(() => server.kill('SIGKILL'));
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  const [ready] = await once(server.stdout, 'data');

  const player = await (await Client.connect(String(ready).match(/game=(\S+)/)[1])).play();
  await player.ok('equip', { item: 'iron_helm' });
  assert.equal(player.me.equipment.helmet.def, 'iron_helm');

  server.kill();
  assert.deepEqual(await once(server, 'close'), [0, null]);
  assert.ok(log.includes(path.join(prefix, 'share/questd/games/starter')), log);
  assert.deepEqual(fs.readdirSync(folder).sort(), ['questd.db', 'questd.db.token']);
});

for (const name of ['questd.conf', 'service.conf']) {
  test(`a server starts with the installed ${name}`, async (t) => {
    const server = await Server.start(t, {}, { args: ['--config', path.join(prefix, 'share/questd', name)] });
    assert.equal((await fetch(`${server.adminUrl}/healthz`)).status, 200);
  });
}
