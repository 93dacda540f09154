// The websocket and the envelope of a request: what is accepted, what is refused, and how frames arrive.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { describe, it } = require('node:test');
const { setTimeout } = require('node:timers/promises');
const { OPCODE, RawSocket, UPGRADE, frame, httpRequest } = require('./support/raw');
const { DRILL, Server, writeGame } = require('./support/server');
const { until } = require('./support/waiting');

const MESSAGE_BYTES_MAX = 64 * 1024;
const PING = '{"id":1,"op":"ping"}';

async function answerTo(client, message, options) {
  client.socket.send(message, options);
  return (await once(client, 'frame'))[0];
}

/** The drill game, with `count` statues in view that each take about 4 KB of state. */
function crowdedGame(count) {
  const name = '"{é},\\'.repeat(450); // what a splitter must not take for structure
  const spawns = Array.from({ length: count }, (_, i) => [`s${i}`, { actor: 'statue', pos: [5, 5] }]);
  const files = {
    'ground.json': {
      factions: { town: {} },
      actors: { statue: { name } },
      zones: { yard: { size: [400, 400], view_limit: 2000, spawns: Object.fromEntries(spawns) } },
    },
  };
  return { 'game.dir': writeGame(files, DRILL) };
}

// The first two tests wait for pings, so the others run beside them.
describe('the wire', { concurrency: 3 }, () => {
  it('the server pings quiet clients, keeps one that answers, and drops one that does not', async (t) => {
    const server = await Server.start(t, { 'limits.login_seconds': 0 });
    const client = await server.player();
    const mute = await RawSocket.upgraded(t, server.gameUrl);
    assert.equal((await mute.readFrame()).opcode, OPCODE.ping);
    assert.equal(await mute.closed, '');
    await client.sync();
  });

  it('a ping goes ahead of what waits for a slow reader, so that it can answer in time', async (t) => {
    const server = await Server.start(t, { ...crowdedGame(1900), 'limits.login_seconds': 0 });
    const slow = await server.connect();
    await slow.ok('auth.guest', { device: 'a slow reader on a narrow link' });
    const { character } = await slow.ok('character.create', { name: 'Slow' });
    slow.socket.pause();
    const entered = slow.ok('character.enter', { character });
    await (await RawSocket.upgraded(t, server.gameUrl)).readFrame();
    await setTimeout(2000); // each socket is looked at once a second, in no set order
    const beforePing = new Promise((resolve) => slow.socket.once('ping', () => resolve(slow.frames.at(-1))));
    slow.socket.resume();
    await entered;
    assert.equal((await beforePing).more, true);
  });

  it('the server hangs up once its close is echoed, and also if that never comes', async (t) => {
    const server = await Server.start(t);
    for (const echoes of [true, false]) {
      const raw = await RawSocket.upgraded(t, server.gameUrl);
      await raw.write(frame(OPCODE.text, [0xff]));
      const { opcode, payload } = await raw.readFrame();
      assert.deepEqual([opcode, payload.readUInt16BE(), `${payload.subarray(2)}`], [OPCODE.close, 1007, 'a text frame must be UTF-8']);
      if (echoes) await raw.write(frame(OPCODE.close, payload));
      assert.equal(await raw.closed, '');
    }
  });

  it('a message with no readable id gets bad_request under the id null, and changes nothing', async (t) => {
    const client = await (await Server.start(t)).player();
    const messages = [
      '', ' ', 'ping', '{', '{"id":1,"op":"ping"', `${PING}${PING}`, `${PING}\0`, '[]', '7', 'null', '"ping"', '{}',
      '{"op":"ping"}', '{"id":null,"op":"ping"}', '{"id":true,"op":"ping"}', '{"id":[1],"op":"ping"}',
      '{"id":1e999,"op":"ping"}', '{"id":"\\ud800","op":"ping"}', `{"id":"${'x'.repeat(257)}","op":"ping"}`,
      '['.repeat(60000), `{"id":${'é'.repeat(200)}}`, `{"id":"${'é'.repeat(200)}`,
    ];
    for (const message of messages) {
      const { id, ok, error, state } = await answerTo(client, message);
      assert.deepEqual([id, ok, error?.code, state], [null, false, 'bad_request', undefined], message.slice(0, 40));
    }
    await client.sync();
  });

  it('an id comes back as it was sent', async (t) => {
    const client = await (await Server.start(t)).connect();
    for (const id of [0, -1, 2.5, 0.1, 1e21, Number.MAX_SAFE_INTEGER, '', '7', 'a "b"\\\n', '龍🐉', 'x'.repeat(256)]) {
      assert.equal((await answerTo(client, JSON.stringify({ id, op: 'ping' }))).id, id);
      assert.equal((await answerTo(client, JSON.stringify({ id }))).id, id);
    }
  });

  it('a 64-bit id keeps every digit', async (t) => {
    const raw = await RawSocket.upgraded(t, (await Server.start(t)).gameUrl);
    await raw.write(frame(OPCODE.text, '{"id":9223372036854775807,"op":"ping"}'));
    assert.match((await raw.readFrame()).payload.toString(), /"id":9223372036854775807,/);
  });

  it('an unknown op or field is refused by name, with the nearest', async (t) => {
    const client = await (await Server.start(t)).player();
    assert.match((await client.refused('unknown_op', 'eqip')).message, /'eqip'.*'equip'/);
    const { message, details } = await client.refused('bad_request', 'equip', { item: 'iron_helm', slott: 'helmet' });
    assert.match(message, /'slott'.*'slot'/);
    assert.deepEqual(details, { field: 'slott' });
    // A long name is cut short in the message, which must stay UTF-8.
    for (const padding of ['', 'a', 'aa']) {
      await client.refused('unknown_op', padding + '龍'.repeat(20000));
      await client.refused('bad_request', 'ping', { [padding + '龍'.repeat(20000)]: 1 });
      await client.refused('not_found', 'equip', { item: padding + '龍'.repeat(20000) });
    }
  });

  it('a field that is missing, mistyped or out of bounds is refused by name', async (t) => {
    const client = await (await Server.start(t)).player();
    const cases = [
      ['item', 'equip', {}],
      ['item', 'equip', { item: ['iron_helm'] }],
      ['item', 'equip', { item: '12x' }],
      ['slot', 'unequip', { slot: 1 }],
      ['actor', 'talk', { actor: 'warden' }],
      ['actor', 'talk', { actor: -1 }],
      ['key', 'equip', { item: 'iron_helm', key: 'k'.repeat(65) }],
      ['key', 'ping', { key: 'k' }],
      ...[0, -1, 1.5, '1', true, 1e30].map((points) => ['points', 'allocate', { stat: 'str', points }]),
      ...[[], [1], ['1', '2'], [1, null], { x: 1, y: 2 }, '1,2'].map((to) => ['to', 'move', { to }]),
    ];
    for (const [field, op, fields] of cases)
      assert.equal((await client.refused('bad_request', op, fields)).details.field, field, JSON.stringify(fields));
    await client.refused('not_found', 'talk', { actor: '9'.repeat(40) });
  });

  it('a request out of turn is refused', async (t) => {
    const client = await (await Server.start(t)).connect();
    const inTheWorld = [['equip', { item: 'iron_helm' }], ['move', { to: [1, 1] }], ['explain', { stat: 'str' }],
      ['subscribe', { actor: '1' }], ['resync'], ['character.leave']];
    const onAnAccount = [['character.list'], ['character.create', { name: 'A' }], ['character.enter', { character: '1' }]];
    for (const request of [...inTheWorld, ...onAnAccount]) await client.refused('not_authenticated', ...request);
    await client.ok('auth.guest', { device: 'a-device-of-16-letters' });
    for (const request of inTheWorld) await client.refused('wrong_state', ...request);
    await client.refused('wrong_state', 'auth.guest', { device: 'another-device-of-16' });
  });

  it('a whole number may be written 3.0', async (t) => {
    const server = await Server.start(t);
    const client = await server.player();
    await server.run(client.id, { do: 'xp', amount: 183 });
    await client.sync();
    const { id, ok } = await answerTo(client, '{"id":9.0,"op":"allocate","stat":"str","points":3.0}');
    assert.deepEqual([id, ok, client.me.stats.str], [9, true, 13]);
  });

  it('a binary frame is a request too, answered in text', async (t) => {
    const client = await (await Server.start(t)).connect();
    assert.equal((await answerTo(client, Buffer.from(PING), { binary: true })).ok, true);
    const { id, error } = await answerTo(client, Buffer.from([0x7b, 0x22, 0xff, 0xfe]), { binary: true });
    assert.deepEqual([id, error.code], [null, 'bad_request']);
  });

  it('fragments are joined, even across a character, a ping and an empty end', async (t) => {
    const raw = await RawSocket.upgraded(t, (await Server.start(t)).gameUrl);
    const message = Buffer.from('{"id":"龍","op":"ping"}');
    const bytes = Buffer.concat([
      frame(OPCODE.text, message.subarray(0, 8), { isLast: false }),
      frame(OPCODE.ping, 'there?'),
      frame(OPCODE.continuation, '', { isLast: false }),
      frame(OPCODE.continuation, message.subarray(8), { isLast: false }),
    ]);
    for (const byte of bytes) await raw.write(Buffer.of(byte));
    assert.deepEqual(await raw.readFrame(), { opcode: OPCODE.pong, payload: Buffer.from('there?') });
    await raw.write(frame(OPCODE.continuation, ''));
    assert.deepEqual(await raw.readJson(), { seq: 1, t: 0, id: '龍', ok: true, result: {} });
  });

  it('a text frame that is not UTF-8 closes with 1007, after the replies before it', async (t) => {
    const server = await Server.start(t);
    for (const bytes of [[0xff], [0xc0, 0x80], [0xed, 0xa0, 0x80], [0xe9, 0xbe]]) {
      const client = await server.connect();
      const earlier = client.sync();
      client.socket.send(Buffer.from(bytes), { binary: false });
      await earlier;
      assert.equal(await client.closed, 1007);
    }
  });

  it('a message of 64 KiB is read, and a longer one closes with 1009 and disturbs nobody', async (t) => {
    const server = await Server.start(t);
    const [whole, fragmented, huge, bystander] = await Promise.all([1, 2, 3, 4].map(() => server.player()));
    const longest = '{"id":"longest","op":"ping"}'.padEnd(MESSAGE_BYTES_MAX);
    whole.socket.send(longest);
    await whole.sync();
    assert.equal(whole.frames.find(({ id }) => id === 'longest').ok, true);

    whole.socket.send(`${longest} `);
    for (let i = 0; i < 65; i++) fragmented.socket.send(' '.repeat(1024), { fin: false });
    huge.socket.send(' '.repeat(4 << 20));
    assert.deepEqual(await Promise.all([whole.closed, fragmented.closed, huge.closed]), [1009, 1009, 1009]);
    await bystander.ok('move', { to: [6, 6] });
    assert.deepEqual([whole, fragmented, huge].filter(({ id }) => bystander.state.actors[id]), []);
  });

  it('the subprotocol is echoed, and any Origin or none is accepted', async (t) => {
    const server = await Server.start(t);
    const cases = [
      ['', []],
      ['questd.v1', ['questd.v1']],
      ['questd.v1', ['chat', 'questd.v1']],
      ['', [], { origin: 'https://game.example' }],
    ];
    for (const [echoed, ...options] of cases) {
      const client = await server.connect(...options);
      assert.equal(client.socket.protocol, echoed);
      await client.sync();
    }
  });

  it('a handshake with 8 KB of cookies is accepted', async (t) => {
    const client = await (await Server.start(t)).connect({ headers: { cookie: `a=${'b'.repeat(8000)}` } });
    await client.sync();
  });

  it("a client's close is answered with its code, and its character leaves", async (t) => {
    const server = await Server.start(t);
    const bystander = await server.player();
    for (const code of [1000, 1001, 4321]) {
      const client = await server.player();
      await until(bystander, () => bystander.state.actors[client.id]);
      client.socket.close(code, 'goodbye');
      assert.equal(await client.closed, code);
      await until(bystander, () => !bystander.state.actors[client.id]);
    }
    assert.equal(await (await server.connect()).close(), 1005, 'a close with no code is answered with none');
  });

  it('bytes that are not HTTP, or not a frame, end only that connection', async (t) => {
    const server = await Server.start(t);
    const bystander = await server.player();
    const stranger = await RawSocket.connect(t, server.gameUrl);
    await stranger.write('\x16\x03\x01 not a request\r\n\r\n');
    assert.doesNotMatch(await stranger.closed, /101/);
    for (const bytes of [frame(3, PING), frame(OPCODE.continuation, PING)]) {
      const raw = await RawSocket.upgraded(t, server.gameUrl);
      await raw.write(bytes);
      raw.socket.end();
      assert.doesNotMatch(await raw.closed, /"ok"/);
    }
    await bystander.sync();
  });

  it('a request may follow the handshake in the same packet', async (t) => {
    const raw = await RawSocket.connect(t, (await Server.start(t)).gameUrl);
    await raw.write(Buffer.concat([Buffer.from(httpRequest('GET', '/', UPGRADE)), frame(OPCODE.text, PING)]));
    assert.equal((await raw.readResponse()).status, 101);
    assert.equal((await raw.readJson()).ok, true);
  });

  it('requests sent behind a password hash are all answered, in order', async (t) => {
    const client = await (await Server.start(t)).connect();
    const requests = [{ op: 'auth.register', name: 'Ada', password: 'correct horse' }];
    for (let i = 1; i <= 600; i++) requests.push(i % 50 ? { op: 'character.list' } : { op: 'character.create', name: `A${i}` });
    // About 600 KB in all, in sizes on both sides of the transport's buffers.
    requests.forEach((request, i) => client.socket.send(JSON.stringify({ id: `r${i}`, ...request }).padEnd((i * 37) % 2000)));
    await client.sync();
    const replies = client.frames.slice(0, -1);
    assert.deepEqual(replies.map(({ id, ok }) => [id, ok]), requests.map((_, i) => [`r${i}`, true]));
    assert.equal(replies[599].result.characters.length, 11);
  });

  it('small requests in one write behind a password hash are all answered, in order', async (t) => {
    const raw = await RawSocket.upgraded(t, (await Server.start(t)).gameUrl);
    const register = { op: 'auth.register', name: 'Ada', password: 'correct horse' };
    const requests = [register, ...Array(900).fill({ op: 'character.list' })];
    await raw.write(Buffer.concat(requests.map((request, id) => frame(OPCODE.text, JSON.stringify({ id, ...request })))));
    for (const expected of requests.keys()) {
      const { id, ok } = await raw.readJson();
      assert.deepEqual([id, ok], [expected, true]);
    }
  });

  it('clients that hang up during a password hash disturb nobody', async (t) => {
    const server = await Server.start(t);
    for (let i = 0; i < 4; i++) {
      const raw = await RawSocket.upgraded(t, server.gameUrl);
      const register = JSON.stringify({ id: 1, op: 'auth.register', name: `Gone${i}`, password: 'correct horse' });
      await raw.write(Buffer.concat([frame(OPCODE.text, register), ...Array(i * 100).fill(frame(OPCODE.text, PING))]));
      if (i % 2) raw.socket.resetAndDestroy();
      else raw.socket.destroy();
    }
    await (await server.connect()).ok('auth.register', { name: 'Ada', password: 'correct horse' });
  });

  it('a large state is split, with reset first and the reply last', async (t) => {
    const client = await (await Server.start(t, crowdedGame(50))).player();
    const parts = client.frames.slice(client.frames.findIndex(({ reset }) => reset));
    assert.ok(parts.length >= 4, 'over 200 KB take four frames');
    const last = parts.length - 1;
    assert.deepEqual(
      parts.map(({ reset, more, ok }) => [reset, more, ok]),
      parts.map((_, i) => [i === 0 || undefined, i < last || undefined, i === last || undefined]),
    );
    const statues = Object.values(client.state.actors).filter(({ def }) => def === 'statue');
    assert.deepEqual(statues.map(({ name }) => name), Array(50).fill('"{é},\\'.repeat(450)));
  });

  it('many events are split, and keep their order', async (t) => {
    const server = await Server.start(t);
    const client = await server.player();
    const names = Array.from({ length: 200 }, (_, i) => `${i}`.padEnd(1000, '.'));
    await server.run(client.id, ...names.map((name) => ({ do: 'cue', name })));
    await client.sync();
    assert.deepEqual(client.events.map(({ name }) => name), names);
  });

  it('a state larger than the socket holds reaches a slow reader intact', async (t) => {
    const server = await Server.start(t, crowdedGame(1900));
    const [slow, clock] = [await server.player(), await server.connect()];
    const expected = slow.state;
    slow.socket.pause();
    const resync = slow.ok('resync');
    await clock.sync();
    await clock.sync(); // by the second round trip, the server has written all that the socket takes
    slow.on('frame', async ({ more }) => {
      if (!more) return;
      slow.socket.pause();
      await clock.sync().catch(() => {});
      slow.socket.resume();
    });
    slow.socket.resume();
    await resync;
    assert.notEqual(slow.state, expected);
    assert.deepEqual(slow.state, expected);
    await slow.sync();
  });

  it('a client that asks without pause and never reads is closed with 1013, and others play on', async (t) => {
    const server = await Server.start(t, crowdedGame(10));
    const [deaf, other] = [await server.player(), await server.player()];
    deaf.socket.pause();
    let sent = 0;
    while (other.state.actors[deaf.id]) {
      assert.ok(sent < 2000, 'the server holds 90 MB for one reader');
      for (let i = 0; i < 20; i++) deaf.socket.send(JSON.stringify({ id: `r${sent++}`, op: 'resync' }));
      await other.ok('explain', { stat: 'str' });
    }
    await other.ok('move', { to: [6, 6] });
    deaf.socket.resume();
    assert.equal(await deaf.closed, 1013);
  });
});
