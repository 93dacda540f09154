// What the Godot addon has beyond the conformance cases, and its example scene.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { Inbox } = require('../../protocol/clients/conformance/inbox');
const { hasEngine, hasWeb, runScene } = require('../../protocol/clients/godot/test/engine');
const { ROOT, Server } = require('./support/server');

// The engine has to start, and it draws with no GPU.
const PATIENCE_MS = 120_000;
const CHECKS = {
  watchers: [
    ['actors.7.pools.hp', 5, null], ['wallet'],
    ['actors.7.pools.hp', 4, 5], ['wallet'],
    ['actors.7.pools.hp', null, 4],
  ],
  'freed watcher': [['a', 1, null]],
  // In hundredths. The last has gone a quarter of the way round a circle of radius 2.
  projectiles: [[100, 400], [100, 700], [200, 200]],
  'bad calls': ["'localhost' is not a ws:// or wss:// address", 'closed', 'chat is over 64 KiB', true, true],
  storage: ['Conformance', 'From disk', 'Conformance', true, false],
  actors: ['Bea', [5, 18.5], 2, true, {}],
  reopening: [true, true, 'Cy'],
  'scene tree': [true, 'closed'],
};

async function start(t, scene, game, options) {
  const server = await Server.start(t, { 'game.dir': path.join(ROOT, game), 'server.clock': 'real' });
  const [lines, errors] = [new Inbox(), []];
  const engine = await runScene(scene, [server.gameUrl], (line) => {
    if (line.includes('ERROR')) errors.push(line);
    lines.add(line);
  }, options);
  const printed = (start) => lines.take(start, (line) => line.startsWith(start), PATIENCE_MS);
  return { server, engine, errors, printed };
}

test('the addon, in the engine', { skip: !hasEngine() && 'there is no Godot 4' }, async (t) => {
  const { engine, errors, printed } = await start(t, 'test/checks.tscn', 'protocol/clients/conformance/game');
  try {
    for (const [check, value] of Object.entries(CHECKS)) {
      await t.test(check, async () => assert.deepEqual(JSON.parse(await printed(`{"check":"${check}"`)).value, value));
    }
    assert.deepEqual(errors, []);
  } finally {
    await engine.stop();
  }
});

test('the example joins the starter game, walks and chats', { skip: !hasWeb() && 'there is no Godot web build' }, async (t) => {
  const { server, engine, errors, printed } = await start(t, 'example/example.tscn', 'config/games/starter', { headless: false });
  try {
    const [, name] = (await printed('You are')).match(/You are (\w+)/);
    const friend = await server.player();
    const frames = new Inbox();
    friend.socket.on('message', (data) => frames.add(JSON.parse(data)));
    const [id] = Object.entries(friend.state.actors).find(([, actor]) => actor.name === name);

    await engine.tab.mouse.click(100, 568);
    await engine.tab.keyboard.type('[b]hi[/b]\n');
    assert.equal(await printed(`${name}:`), `${name}: [b]hi[/b]`);

    // The player starts at [8, 8], in the middle of 960 by 600 pixels, and a tile has 36.
    await engine.tab.mouse.click(480, 300 - 72);
    const moved = await frames.take('the move', (frame) => frame.state?.actors?.[id]?.motion, PATIENCE_MS);
    assert.deepEqual(moved.state.actors[id].motion.to, [8, 6]);
    assert.deepEqual(errors, []);
  } finally {
    await engine.stop();
  }
});
