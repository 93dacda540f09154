// Follows docs/tutorial.md as a reader would: it saves each file, makes each change and types each command.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Client } = require('./support/client');
const { edit } = require('./support/editing');
const { QUESTD, ROOT, scratch } = require('./support/server');
const { until } = require('./support/waiting');

const STEPS = /[Ss]ave this as `(?<file>[^`]+)`:\n\n```\w+\n(?<text>.*?)```|[Ii]n `(?<edited>[^`]+)`, change\s`(?<from>[^`]+)` to `(?<to>[^`]+)`|```shell\n(?<commands>.*?)```/gs;

function assertReadsLike(actual, expected) {
  const pieces = expected.trim().split('…').map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
  assert.match(actual.trim(), new RegExp(`^${pieces.join('.*')}$`, 's'));
}

/** On free ports, which it then writes into the config, where `ctl` looks. */
async function serve(t, cwd, command, expected) {
  const server = spawn(QUESTD, [...command.split(' ').slice(1), '--set', 'server.listen=127.0.0.1:0', '--set', 'admin.listen=127.0.0.1:0'], { cwd });
  t.after(async () => {
    server.kill('SIGINT');
    assert.deepEqual(await once(server, 'close'), [0, null]);
  });
  const ready = String((await once(server.stdout, 'data'))[0]);
  assertReadsLike(ready, expected);
  const [, game, admin] = ready.match(/game=(\S+) admin=http:\/\/(\S+)/);
  edit(cwd, 'questd.conf', '127.0.0.1:7351', admin);
  return (await Client.connect(game)).play();
}

test('each step of the tutorial does what the page says', async (t) => {
  let cwd = scratch();
  let player;
  const page = fs.readFileSync(path.join(ROOT, 'docs/tutorial.md'), 'utf8');
  for (const { groups: { file, text, edited, from, to, commands } } of page.matchAll(STEPS)) {
    if (file) fs.writeFileSync(path.join(cwd, file), text);
    if (edited) edit(cwd, edited, from, to);
    if (edited && player) await until(player, () => player.me.stats.max_hp === 200);
    for (const exchange of commands?.split(/^\$ /m).slice(1) ?? []) {
      const [command, ...lines] = exchange.split('\n');
      if (command.startsWith('cd ')) cwd = path.join(cwd, command.slice(3));
      else if (command.startsWith('questd serve')) player = await serve(t, cwd, command, lines.join('\n'));
      else assertReadsLike(spawnSync('sh', ['-c', `${command.replace(/^questd/, '"$0"')} 2>&1`, QUESTD], { cwd, encoding: 'utf8' }).stdout, lines.join('\n'));
    }
  }
  await player.ok('quest.accept', { quest: 'wolf_hunt' });
  assert.equal(player.me.stats.max_hp, 200);
  assert.match(fs.readFileSync(path.join(cwd, 'wolves.html'), 'utf8'), /<svg/);
});
