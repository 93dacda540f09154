// questd bench, against real servers and against a proxy that spoils what they send.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const tls = require('node:tls');
const { WebSocket, WebSocketServer } = require('ws');
const { eventually } = require('./support/disk');
const { scrape } = require('./support/metrics');
const { QUESTD, ROOT, Server, scratch, writeGame } = require('./support/server');
const { twoShores } = require('./support/shores');

const STARTER = { 'game.dir': path.join(ROOT, 'config/games/starter'), 'server.clock': 'real' };

// All that a bot needs is within its reach from the start, and nothing that it tries can be refused.
const camp = (zone = {}) => ({
  'game.dir': writeGame({
    'game.json': {
      game: { start: { class: 'scout', zone: 'camp', pos: [20, 20] } },
      zones: { camp: { size: [40, 40], spawns: { cook: { actor: 'cook', pos: [21, 20] }, post: { actor: 'post', pos: [19, 20] } }, ...zone } },
      factions: { folk: { enemies: ['wood'] }, wood: {} },
      currencies: { pay: {} },
      slots: { head: {} },
      items: { cap: { slot: 'head' } },
      abilities: { poke: { target: 'enemy', range: 2, actions: [{ do: 'cue', name: 'poked' }] } },
      actors: { scout: { playable: true, faction: 'folk', abilities: ['poke'], items: { cap: 1 } }, cook: {}, post: { faction: 'wood' } },
      quests: {
        gossip: { giver: 'cook', turn_in: 'cook', repeat: 'always', objectives: { word: { talk: 'cook' } }, rewards: [{ do: 'give', currency: 'pay', count: 5 }] },
      },
    },
  }),
});

function start(url, options) {
  const child = spawn(QUESTD, ['bench', url, ...options.split(' ')]);
  const outcome = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (outcome[name] += text));
  const ended = once(child, 'close').then(([status]) => {
    assert.doesNotMatch(outcome.stderr, /runtime error:|Sanitizer/);
    return { ...outcome, status, report: options.includes('--json') && JSON.parse(outcome.stdout) };
  });
  return { child, ended };
}

const bench = (url, options) => start(url, options).ended;
const counts = (report, field) => Object.fromEntries(Object.entries(report.ops).map(([op, tally]) => [op, tally[field]]));
const troubles = (list) => list.map(({ op, code, count }) => [op, code, count]);

async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return server.address().port;
}

/** Once a bot has entered, `spoil(frame, send, bot)` decides what it gets. `heard(request)` sees what it sends. */
async function proxy(t, server, { spoil = (frame, send) => send(frame), heard = () => {} }) {
  const catalog = await (await fetch(`${server.gameUrl.replace('ws', 'http')}/catalog`)).text();
  const front = http.createServer((request, response) => response.end(catalog));
  new WebSocketServer({ server: front }).on('connection', (bot) => {
    const back = new WebSocket(server.gameUrl).on('error', () => {}); // a bot may give up before it is open
    const opened = new Promise((resolve) => back.on('open', resolve));
    const send = (frame) => bot.send(typeof frame === 'string' ? frame : JSON.stringify(frame));
    let isIn = false;
    bot.on('error', () => {}).on('close', () => back.terminate());
    bot.on('message', (text) => {
      if (isIn) heard(JSON.parse(text));
      opened.then(() => back.send(String(text)));
    });
    back.on('message', (text) => {
      const frame = JSON.parse(text);
      if (isIn) spoil(frame, send, bot);
      else send(frame);
      isIn ||= Boolean(frame.result?.actor);
    });
  });
  return `ws://127.0.0.1:${await listen(t, front)}`;
}

test('bots play the starter game, and send as many requests as the schedule holds', async (t) => {
  const server = await Server.start(t, STARTER);
  const { status, report } = await bench(server.gameUrl, '--bots 12 --rate 10 --seconds 3 --timeout 120 --json');
  assert.deepEqual([status, report.ok, report.errors, report.bots_lost], [0, true, [], 0]);
  assert.equal(report.sent, 12 * 10 * 3);
  assert.equal(report.accepted + report.refused, report.sent);
  for (const op of ['move', 'cast', 'equip']) assert.ok(report.ops[op].accepted > 0, op);
  const { p50, p90, p99, max } = report.latency_ms;
  assert.ok(p50 > 0 && p50 <= p90 && p90 <= p99 && p99 <= max);
  assert.ok(report.seconds >= 3);

  // The first run's names and devices are no obstacle to a second.
  const again = await bench(server.gameUrl, '--bots 3 --seconds 0.5 --rate 4 --mix move=1 --class mage --timeout 120');
  assert.equal(again.status, 0, again.stderr);
  assert.match(again.stdout, /^3 bots entered in .*\nEach second brought .*\n\nop +sent +accepted +refused +failed +p50 ms .*\nmove +6 /);
  assert.match(again.stdout, /\nNo errors\.\n/);
});

test('each pursuit works in a game that the bots have never heard of', async (t) => {
  const server = await Server.start(t, camp());
  const accepted = async (mix) => {
    const { report } = await bench(server.gameUrl, `--bots 2 --rate 20 --seconds 0.2 --mix ${mix} --timeout 120 --json`);
    return counts(report, 'accepted');
  };
  assert.deepEqual(await accepted('move=1'), { move: 8 });
  assert.deepEqual(await accepted('cast=1,move=0'), { cast: 8 });
  // A bot that has not had its reply yet asks for the same again, so only the kinds are certain.
  const play = async (mix, last) => {
    let heard;
    const seen = new Promise((resolve) => (heard = ({ op }) => op === last && resolve()));
    const run = start(await proxy(t, server, { heard }), `--bots 1 --rate 20 --seconds 300 --mix ${mix} --timeout 120 --json`);
    await seen;
    run.child.kill('SIGINT');
    const { status, report } = await run.ended;
    assert.equal(status, 0, JSON.stringify(report.errors));
    assert.ok(Object.values(counts(report, 'accepted')).every((count) => count > 0));
    return Object.keys(report.ops);
  };
  assert.deepEqual(await play('equip=1', 'unequip'), ['equip', 'unequip']);
  assert.deepEqual(await play('quest=1', 'quest.turn_in'), ['talk', 'quest.accept', 'quest.turn_in']);
});

test('in a zone where clients move, bots report their steps', async (t) => {
  const server = await Server.start(t, { ...camp({ movement: 'client' }), 'server.clock': 'real' });
  const { status, report } = await bench(server.gameUrl, '--bots 2 --rate 5 --seconds 1 --mix move=1 --timeout 120 --json');
  assert.equal(status, 0);
  assert.deepEqual(counts(report, 'sent'), { 'move.report': 10 });
  assert.ok(report.accepted > 0);
});

test('the schedule does not wait for replies, and a wait counts from when the request was due', async (t) => {
  const server = await Server.start(t, camp());
  const held = [];
  const spoil = (frame, send) => held.push(frame) >= 5 && frame.id === 4 + 5 && held.forEach(send);
  const { status, report } = await bench(await proxy(t, server, { spoil }), '--bots 1 --rate 10 --seconds 0.5 --mix cast=1 --timeout 120 --json');
  assert.deepEqual([status, report.accepted], [0, 5]);
  // None was answered before the fifth was sent, 400 ms after the first and 200 after the third.
  assert.ok(report.latency_ms.max >= 400 && report.latency_ms.p50 >= 200, JSON.stringify(report.latency_ms));
});

test('whatever is wrong with a reply is an error', async (t) => {
  const server = await Server.start(t, camp());
  const failure = (code) => (frame, send) => send({ seq: frame.seq, id: frame.id, ok: false, error: { code, message: 'no \u001b[2J' } });
  const cases = [
    [(frame, send) => send({ ...frame, seq: frame.seq + 1 }), [undefined, 'lost_frame', 1]],
    [(frame, send) => send({ ...frame, id: 99 }), [undefined, 'out_of_turn', 1]],
    [(frame, send) => send(JSON.stringify(frame).slice(0, -1)), [undefined, 'bad_frame', 1]],
    [(frame, send) => send({ ...frame, state: { items: 7 } }), [undefined, 'bad_frame', 1]],
    [(frame, send) => send({ ...frame, state: undefined }), ['equip', 'no_effect', 1]],
    [failure('storage_unavailable'), ['equip', 'storage_unavailable', 1]],
    [(frame, send, bot) => bot.close(1012, 'restarting'), [undefined, 'closed', 1]],
  ];
  const options = '--bots 1 --seconds 0.01 --mix equip=1 --timeout 120';
  for (const [spoil, error] of cases) {
    const { status, report } = await bench(await proxy(t, server, { spoil }), `${options} --json`);
    assert.deepEqual([status, report.ok, report.sent, report.failed, troubles(report.errors)], [1, false, 1, 1, [error]]);
  }

  const refused = await bench(await proxy(t, server, { spoil: failure('bag_full') }), options);
  assert.equal(refused.status, 0);
  assert.match(refused.stdout, /rules, each with an example:\n +1 {2}equip bag_full: no \\u001b\[2J\n/);

  const inPieces = (frame, send, bot) => {
    bot.send(JSON.stringify(frame).slice(0, 9), { fin: false });
    bot.ping();
    bot.send(JSON.stringify(frame).slice(9));
  };
  assert.equal((await bench(await proxy(t, server, { spoil: inPieces }), `${options} --json`)).report.accepted, 1);
});

test('a server that falls silent does not hold the run', async (t) => {
  const server = await Server.start(t, camp());
  const { status, stdout, stderr } = await bench(await proxy(t, server, { spoil: () => {} }), '--bots 1 --seconds 600 --timeout 2');
  assert.equal(status, 1);
  assert.match(stdout + stderr, /no answer came in /);
});

test("the server's limits on one address are named, with the cure", async (t) => {
  const cure = /could not enter: .*--set limits\.connections_per_address=0 --set limits\.logins_per_minute=0\n$/;
  for (const limit of ['limits.connections_per_address', 'limits.logins_per_minute']) {
    const server = await Server.start(t, { ...camp(), [limit]: 2 });
    const { status, stdout, stderr } = await bench(server.gameUrl, '--bots 5 --timeout 120');
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, cure);
  }
});

test('a wrong address or class is named', async (t) => {
  const server = await Server.start(t, camp());
  const complaint = async (url, options = '--bots 1') => {
    const { status, report } = await bench(url, `${options} --timeout 120 --json`);
    assert.deepEqual([status, report.ok], [1, false]);
    return report.error.message;
  };
  assert.match(await complaint(server.gameUrl, '--class scuot'), /no playable class 'scuot'; did you mean 'scout'\?/);
  assert.match(await complaint(server.adminUrl.replace('http', 'ws')), /Is that the game port\?$/);
  assert.match(await complaint(`${server.gameUrl}/nowhere/`), /answers \/nowhere\/catalog with 'HTTP\/1\.. 404/);
  const stranger = await listen(t, http.createServer((request, response) => response.end('<p>Hello')));
  assert.match(await complaint(`ws://127.0.0.1:${stranger}`), /is not questd's game port/);
  // A client's own port is taken, and has no listener. It is bound, or the bench might be given it too, and reach itself.
  const client = net.connect({ port: stranger, host: '127.0.0.1', localAddress: '127.0.0.1' });
  t.after(() => client.destroy());
  await once(client, 'connect');
  assert.match(await complaint(`ws://127.0.0.1:${client.localPort}`), /^cannot reach 127\.0\.0\.1:\d+: Connection refused/);
});

test('bots claim the build that they are given', async (t) => {
  const server = await Server.start(t, camp());
  await server.ok('lowest_build', { build: '1.10' });
  const options = '--bots 1 --seconds 0.01 --timeout 120 --build';
  assert.match((await bench(server.gameUrl, `${options} 1.9`)).stderr, /needs build 1\.10 or later.*--build\n/);
  assert.equal((await bench(server.gameUrl, `${options} 1.10`)).status, 0);
});

test('over TLS, the certificate is checked', async (t) => {
  const server = await Server.start(t, camp());
  const secured = async (certified) => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(scratch(), name));
    const request = `req -x509 -newkey ed25519 -nodes -subj /CN=bench -addext subjectAltName=${certified}`;
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
    const front = tls.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, (outer) => {
      const inner = net.connect(new URL(server.gameUrl).port, '127.0.0.1').on('error', () => outer.destroy());
      outer.on('error', () => {}).on('close', () => inner.destroy());
      outer.pipe(inner).pipe(outer);
    });
    return { url: `wss://127.0.0.1:${await listen(t, front)}`, cert };
  };
  const options = '--bots 4 --rate 10 --seconds 0.2 --mix cast=1 --timeout 120 --json';
  const right = await secured('IP:127.0.0.1');
  assert.equal((await bench(right.url, `${options} --ca-file ${right.cert}`)).report.accepted, 8);
  assert.match((await bench(right.url, options)).report.error.message, /self.signed certificate/);
  const other = await secured('DNS:game.example');
  assert.match((await bench(other.url, `${options} --ca-file ${other.cert}`)).report.error.message, /IP address mismatch/);
});

test('a wrong call is refused before anything is sent', async (t) => {
  let callers = 0;
  const address = `127.0.0.1:${await listen(t, net.createServer((socket) => socket.destroy()).on('connection', () => callers++))}`;
  const cases = [
    [`http://${address}`, '--bots 1', /is not a game port's URL/],
    [`ws://${address}x`, '--bots 1', /is not a game port's URL/],
    [`ws://[${address}`, '--bots 1', /is not a game port's URL/],
    [`ws://${address}`, '--bots 0', /--bots takes a whole number from 1 to 60000/],
    [`ws://${address}`, '--seconds nan', /--seconds takes a number from 0.001 to 86400/],
    [`ws://${address}`, '--rate 1001', /--rate takes a number/],
    [`ws://${address}`, '--mix dance=1', /--mix takes weights/],
    [`ws://${address}`, '--mix move=0', /--mix takes weights/],
  ];
  for (const [url, options, message] of cases) {
    const { status, stderr } = await bench(url, options);
    assert.deepEqual([status, callers], [2, 0]);
    assert.match(stderr, message);
  }
});

test('bots follow a redirect as they enter, and a handover as they play', async (t) => {
  const { west, east } = await twoShores(t);
  const playersOn = async (node) => (await node.ok('status')).players;
  const { child, ended } = start(east.gameUrl, '--bots 3 --seconds 600 --rate 20 --mix move=1 --json');
  t.after(() => child.kill());
  await eventually(async () => (await playersOn(west)) === 3);
  for (const { character } of (await west.ok('find')).characters) await west.run(character, { do: 'teleport', zone: 'east', pos: [5, 5] });
  await eventually(async () => (await playersOn(east)) === 3);
  const moves = async () => (await scrape(east))['questd_requests_total{op="move",outcome="ok"}'];
  await eventually(async () => (await moves()) > 3);
  child.kill('SIGINT');
  const { status, report } = await ended;
  assert.deepEqual([status, report.errors, report.bots_lost, report.redirects], [0, [], 0, 6]);
  assert.equal(report.accepted + report.refused, report.sent);
});
