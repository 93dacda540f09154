// Chat over real sockets: what is said arrives as it was sent, or not at all.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { ROOT, Server, writeGame } = require('./support/server');

const TALES = path.join(ROOT, 'tests/games/tales');
const BLOCKED_MAX = 200;

/** In this game a message has up to 40 characters, and one can be sent each 2 s after a burst of 3. */
async function stage(t) {
  const server = await Server.start(t, { 'game.dir': TALES });
  return { server, ann: await server.player({ name: 'Ann' }), bob: await server.player({ name: 'Bob' }) };
}

async function heardBy(client) {
  await client.sync();
  return client.events.filter((event) => event.ev === 'chat').map((event) => event.text);
}

test('text arrives exactly as it was sent, and does nothing', async (t) => {
  const { server, ann, bob } = await stage(t);
  const texts = ['"},{"ev":"death"} \\', '<b>bold</b> &amp;', '%s %d {0} ${hp}', "it's; -- /kick Bob", ' שלום 你好 ', '🐀'.repeat(40)];
  for (const text of texts) {
    await ann.ok('chat', { text });
    await server.advance(2000);
  }
  assert.deepEqual(await heardBy(bob), texts);
  assert.equal(bob.events.length, texts.length);
  assert.ok(!texts.some((text) => server.log.includes(text)), server.log);
});

test('what is not one line of text is refused, and costs nothing of the rate', async (t) => {
  const { ann, bob } = await stage(t);
  const controls = ['\n', '\r', '\t', '\u001b', '\u007f', '\u0085', '\u2028', '\u202e', '\u2066'];
  for (const text of ['', 'x'.repeat(41), 7, ['hello'], ...controls.map((control) => `a${control}b`)]) {
    await ann.refused('bad_request', 'chat', { text });
  }
  await ann.ok('chat', { text: 'hello' });
  assert.deepEqual(await heardBy(bob), ['hello']);
});

test('of messages sent without waiting, the burst gets through in order, and reconnecting buys no more', async (t) => {
  const { server, ann, bob } = await stage(t);
  const replies = await Promise.all(['a', 'b', 'c', 'd', 'e'].map((text) => ann.request('chat', { text })));
  assert.deepEqual(replies.map((reply) => reply.error?.code), [undefined, undefined, undefined, 'rate_limited', 'rate_limited']);
  assert.deepEqual(await heardBy(bob), ['a', 'b', 'c']);
  await ann.close();
  const again = await server.player({ device: ann.device });
  await again.refused('rate_limited', 'chat', { text: 'f' });
});

test("an operator's mute of a player who is away, and a block, outlast a crash", async (t) => {
  const { server, ann, bob } = await stage(t);
  await bob.ok('chat.block', { actor: ann.id });
  await ann.close();
  await server.run(ann.id, { do: 'mute', seconds: 3600 });
  await server.stop('SIGKILL');
  await server.boot();
  const [annAgain, bobAgain] = [await server.player({ device: ann.device }), await server.player({ device: bob.device })];
  assert.equal((await annAgain.refused('forbidden', 'chat', { text: 'hello' })).details.reason, 'muted');
  await server.run(ann.id, { do: 'mute', seconds: 0 });
  await annAgain.ok('chat', { text: 'hello' });
  assert.deepEqual(bobAgain.state.blocked, [ann.id]);
  assert.deepEqual(await heardBy(bobAgain), []);
});

test('the list of blocked players has a limit', async (t) => {
  const { ann, bob } = await stage(t);
  for (let i = 0; i < BLOCKED_MAX; i++) await ann.ok('chat.block', { actor: String(9_000_000 + i) });
  await ann.refused('limit_reached', 'chat.block', { actor: bob.id });
  await ann.ok('chat.block', { actor: '9000000' });
  assert.equal(ann.state.blocked.length, BLOCKED_MAX);
});

test('a game can have no chat', async (t) => {
  const game = { game: { chat: { burst: 0 } }, actors: { hero: { playable: true } }, zones: { yard: { size: [9, 9] } } };
  const server = await Server.start(t, { 'game.dir': writeGame({ 'game.json': game }) });
  await (await server.player()).refused('forbidden', 'chat', { text: 'hello' });
});
