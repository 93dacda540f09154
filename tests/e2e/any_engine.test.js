// Runs the client that docs/any-engine.md prints.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Mock } = require('../../protocol/clients/conformance/mock');
const { Proxy } = require('../../protocol/clients/conformance/proxy');
const { Inbox } = require('../../protocol/clients/conformance/inbox');
const { bazaar } = require('./support/bazaar');
const { ROOT, Server } = require('./support/server');

const page = fs.readFileSync(path.join(ROOT, 'docs/any-engine.md'), 'utf8');
const [source, example] = [...page.matchAll(/^```js\n(.*?)^```$/gms)].map((block) => block[1]);
const play = new Function('require', `${source}\nreturn play;`)(require);
const DEVICE = 'a-device-for-any-engine';

function start(t, url) {
  const [entries, failures] = [new Inbox(), new Inbox()];
  const client = play(url, DEVICE, 'Brin', { entered: () => entries.add('in'), event() {}, failed: (error) => failures.add(error) });
  t.after(client.close);
  const ask = (body) => new Promise((resolve) => client.request(body, resolve));
  return { client, ask, entered: () => entries.take('an entry'), failed: () => failures.take('a failure') };
}

async function startInBazaar(t) {
  const server = await Server.start(t, bazaar());
  const proxy = await new Proxy(server).listen(t);
  const player = start(t, proxy.url);
  await player.entered();
  return { server, proxy, ...player };
}

/** Plays a node up to the client's `character.enter`, which gets `reply`. */
async function admit(node, reply) {
  const connection = await node.connections.take('a connection');
  const replies = { 'auth.guest': {}, 'character.list': { result: { characters: [{ character: '7' }] } }, 'character.enter': reply };
  for (const [op, frame] of Object.entries(replies)) {
    assert.equal((await connection.next(op)).op, op);
    connection.reply(frame);
  }
  return connection;
}

test('the example puts on a helm in the starter game', async (t) => {
  const server = await Server.start(t, { 'game.dir': path.join(ROOT, 'config/games/starter') });
  const input = source + example.replace('ws://127.0.0.1:7350', server.gameUrl);
  assert.match(execFileSync(process.execPath, { input, encoding: 'utf8', timeout: 60_000 }), /def: 'iron_helm'/);
});

test('a purchase that a crash interrupts returns and happens once, and a request with no key fails', async (t) => {
  const { server, proxy, client, ask } = await startInBazaar(t);
  proxy.trap = { at: 'reply', op: 'shop.buy' };
  const calls = [ask({ op: 'shop.buy', shop: 'stall', offer: 'ore', key: 'one' }), ask({ op: 'ping' })];
  await proxy.sprung.take('the reply');
  await server.stop('SIGKILL');
  await server.boot();
  const [bought, pinged] = await Promise.all(calls);
  assert.deepEqual([bought.result, pinged.error.code, client.state.wallet.gold], [{ price: 2 }, 'disconnected', 98]);
  await ask({ op: 'item.destroy', item: 'ore' });
  assert.deepEqual(Object.keys(client.state.items), []);
});

test('it recovers what a lost frame held', async (t) => {
  const { server, proxy, client, ask, entered } = await startInBazaar(t);
  proxy.trap = { at: 'frame' };
  await server.run(client.actor, { do: 'give', currency: 'gold', count: 5 });
  await server.advance(50);
  await proxy.sprung.take('the frame');
  ask({ op: 'ping' });
  await entered();
  assert.equal(client.state.wallet.gold, 105);
});

test('it follows both kinds of redirect, and gives up after 4001', async (t) => {
  const [home, away, third] = await Promise.all([new Mock(), new Mock(), new Mock()].map((node) => node.listen(t)));
  const { ask, entered } = start(t, home.url);
  await admit(home, { error: { code: 'redirect', details: { url: away.url } } });
  const second = await admit(away, { result: { actor: '7' } });
  second.send({ events: [{ ev: 'redirect', url: third.url }] });
  second.socket.close(4004);
  await entered();
  const last = await admit(third, { result: { actor: '7' } });
  await entered();
  const call = ask({ op: 'shop.buy', key: 'one' });
  last.socket.close(4001);
  assert.equal((await call).error.code, 'disconnected');
});

test('a refusal on the way in is reported', async (t) => {
  const home = await new Mock().listen(t);
  const { failed } = start(t, home.url);
  await admit(home, { error: { code: 'forbidden' } });
  assert.equal((await failed()).code, 'forbidden');
});
