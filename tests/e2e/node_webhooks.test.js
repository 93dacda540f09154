// Webhooks from nodes that share one table of deliveries.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Backend } = require('./support/backend');
const { eventually } = require('./support/disk');
const { cross, twoShores } = require('./support/shores');

const send = (node, player, name, times) => node.run(player.id, { do: 'repeat', times, actions: [{ do: 'webhook', name }] });
const status = (node) => node.ok('webhook.status');

test('each node sends its own, and those of a dead node are adopted, and then adopted again', async (t) => {
  const backend = await Backend.start(t);
  const settings = { ...backend.settings, 'webhook.events': 'custom.*' };
  const { cluster, west, east } = await twoShores(t, settings);
  const [ada, bo] = [await west.player(), await cross(await west.player(), east)];
  await Promise.all([send(east, ada, 'calm', 5), send(west, bo, 'calm', 7)]);
  await eventually(async () => (await status(west)).delivered === 5 && (await status(east)).delivered === 7);
  assert.equal(backend.tries.length, 12);

  // More than the 100 that are read at once, behind the rows of a node that is alive.
  backend.answer = () => 503;
  const third = await cluster.add();
  await Promise.all([send(west, ada, 'stuck', 3), send(east, bo, 'stuck', 130)]);
  assert.equal((await status(third)).waiting, 0);
  await cluster.kill(east);
  await eventually(async () => (await status(west)).waiting === 133);
  assert.equal((await status(third)).waiting, 0);
  assert.equal(await west.stop(), 0);
  await eventually(async () => (await status(third)).waiting === 133);

  const refused = backend.tries.length;
  backend.answer = () => 204;
  await third.ok('webhook.retry');
  await eventually(async () => (await status(third)).waiting === 0);
  assert.equal(new Set(backend.tries.slice(refused).map(({ id }) => id)).size, 133);
});
