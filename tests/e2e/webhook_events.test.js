// What the studio's backend is told, and how it can tell that it is from its own server.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Backend, fileOf, isSignedWith, newSecret } = require('./support/backend');
const { eventually, sql } = require('./support/disk');
const { DRILL, ROOT, Server, TOKEN, questd, scratch, writeGame } = require('./support/server');

const PAGE = fs.readFileSync(path.join(ROOT, 'docs/webhooks.md'), 'utf8');
const example = (language) => PAGE.match(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, 'ms'))[1];

const GAME = writeGame({
  'dragon.json': example('jsonc'),
  'game.json': {
    game: { start: { class: 'hero', zone: 'road' }, levels: { xp_to_next: 100, max: 10 }, roster: { leader_fights: true } },
    damage_types: { cut: {} },
    abilities: {
      slay: { target: 'any', range: 20, actions: [{ do: 'damage', type: 'cut', amount: 100 }] },
      boast: { target: 'self', actions: [{ do: 'webhook', name: 'boasted' }] },
      hum: { target: 'self', actions: [{ do: 'cue', name: 'hummed' }] },
    },
    actors: { hero: { playable: true, abilities: ['slay', 'boast', 'hum'] }, bandit: {}, scout: {} },
    zones: {
      road: { size: [10, 10], spawns: { lair: { actor: 'dragon', pos: [3, 3] } } },
      clearing: { size: [6, 3], instanced: true },
    },
    quests: { errand: { objectives: { word: { signal: 'told' } } } },
    unlocks: { gate: {} },
    achievements: { veteran: { when: 'level >= 3' } },
    runs: { delve: { stages: { mouth: {}, depths: {} } } },
    battles: { ambush: { zone: 'clearing', speed: 'level', undo: true, actions: 3, foes: { robber: { actor: 'bandit' } } } },
  },
});

/** Resolves to [type, data] of all that was sent, sorted, once nothing waits. */
async function told(server, backend) {
  await eventually(async () => (await server.ok('webhook.status')).waiting === 0);
  const key = ({ type, data }) => JSON.stringify([type, data]);
  return backend.tries.splice(0).sort((a, b) => (key(a) < key(b) ? -1 : 1)).map(({ type, data }) => [type, data]);
}

async function serve(t, settings = {}, tls = undefined) {
  const backend = await Backend.start(t, tls);
  return { backend, server: await Server.start(t, { ...backend.settings, ...settings }) };
}

test('by default it is told of accounts, characters and what game masters do', async (t) => {
  const { backend, server } = await serve(t);
  const ann = await server.player({ name: 'Änn' });
  const [first] = await backend.got(1);
  assert.match(first.id, /^msg_[0-9a-f]{32}$/);
  assert.equal(new Date(first.timestamp).toISOString(), first.timestamp);
  assert.ok(Math.abs(Date.parse(first.timestamp) - Date.now()) < 600_000);
  assert.deepEqual(await told(server, backend), [
    ['account.created', { account: ann.account, op: 'auth.guest' }],
    ['character.created', { account: ann.account, character: ann.id, name: 'Änn', class: 'hero' }],
  ]);

  await server.ok('broadcast', { text: 'A "quoted"\nline' });
  await server.ok('eval', { formula: '1' });
  const [[type, data], ...others] = await told(server, backend);
  assert.deepEqual([type, data.op, data.arguments, others], ['admin.action', 'broadcast', { text: 'A "quoted"\nline' }, []]);
});

test('it is told of each character and account that is deleted, and by whom', async (t) => {
  const { backend, server } = await serve(t, { 'webhook.events': 'account.deleted, character.deleted' });
  const ann = await server.player();
  const { character } = await ann.ok('character.create', { name: 'Spare' });
  await ann.ok('character.delete', { character, name: 'Spare' });
  assert.deepEqual(await told(server, backend), [['character.deleted', { account: ann.account, character, by: 'player' }]]);
  await server.ok('account.delete', { account: ann.account });
  assert.deepEqual(await told(server, backend), [
    ['account.deleted', { account: ann.account, by: 'operator' }],
    ['character.deleted', { account: ann.account, character: ann.id, by: 'operator' }],
  ]);
});

test('it is told of the progress of characters, online or not, and of no monster or unit', async (t) => {
  const { backend, server } = await serve(t, { 'game.dir': GAME, 'webhook.events': 'game.*' });
  const ann = await server.player({ name: 'Ann' });
  const who = { account: ann.account, character: ann.id, name: 'Ann' };
  await server.run(ann.find('dragon'), { do: 'xp', amount: 100 });
  await server.run(ann.id, { do: 'xp', amount: 250 }, { do: 'unlock', unlock: 'gate' }, { do: 'recruit', actor: 'scout' });
  await ann.sync();
  await server.run(ann.find('scout'), { do: 'xp', amount: 100 });
  await ann.sync();
  assert.equal(ann.events.filter(({ ev }) => ev === 'level_up').length, 4, "the dragon's, two of Ann's and the scout's");
  await server.run(ann.id, { do: 'start_quest', quest: 'errand' }, { do: 'signal', name: 'told' });
  await ann.ok('run.start', { run: 'delve' });
  await ann.ok('run.next');
  await server.run(ann.id, { do: 'end_run' }, { do: 'battle', battle: 'ambush' });
  await server.run(ann.id, { do: 'end_battle', outcome: 'draw' });
  await ann.ok('character.leave');
  await server.run(ann.id, { do: 'xp', amount: 50 });
  assert.deepEqual(await told(server, backend), [
    ['game.achieved', { ...who, achievement: 'veteran' }],
    ['game.battle_ended', { ...who, battle: 'ambush', outcome: 'draw' }],
    ['game.level_up', { ...who, level: 2 }],
    ['game.level_up', { ...who, level: 3 }],
    ['game.level_up', { ...who, level: 4 }],
    ['game.quest_done', { ...who, quest: 'errand' }],
    ['game.run_ended', { ...who, run: 'delve', outcome: 'lost', cleared: 1 }],
    ['game.unlocked', { ...who, unlock: 'gate' }],
  ]);
});

test("a designer's events go to the backend alone, and only those that it wants", async (t) => {
  const events = ' custom.boss_slain , custom.boasted,custom.roar,';
  const { backend, server } = await serve(t, { 'game.dir': GAME, 'webhook.events': events });
  const ann = await server.player({ name: 'Ann' });
  const who = { account: ann.account, character: ann.id, name: 'Ann' };
  await server.run(ann.find('dragon'), { do: 'webhook', name: 'roar', values: { loud: 'hp / 8', far: -1 } });
  await server.run(ann.id, { do: 'webhook', name: 'roar_back' }, { do: 'xp', amount: 100 });
  await ann.ok('cast', { ability: 'slay', target: ann.find('dragon') });
  assert.deepEqual(await told(server, backend), [
    ['custom.boss_slain', { ...who, values: { level: 2 } }],
    ['custom.roar', { values: { loud: 12.5, far: -1 } }],
  ]);
  assert.doesNotMatch(JSON.stringify(ann.frames), /boss_slain|roar/);

  await server.ok('reload');
  await server.run(ann.id, { do: 'battle', battle: 'ambush' });
  await ann.ok('cast', { ability: 'hum' });
  await ann.ok('battle.undo');
  await ann.ok('cast', { ability: 'boast' });
  await ann.refused('wrong_state', 'battle.undo');
  assert.deepEqual(await told(server, backend), [['custom.boasted', { ...who, values: {} }]]);
});

test('with no URL nothing is kept, libcurl is not loaded, and the ops say why', async (t) => {
  const server = await Server.start(t);
  await server.run((await server.player()).id, { do: 'webhook', name: 'unheard' });
  assert.deepEqual(await sql(server.database, 'SELECT * FROM deliveries'), []);
  assert.doesNotMatch(fs.readFileSync(`/proc/${server.process.pid}/maps`, 'utf8'), /libcurl/);
  for (const [op, body] of [['status'], ['test'], ['retry'], ['discard', { events: 'game.*' }]]) {
    assert.match((await server.admin(`webhook.${op}`, body)).error.message, /webhook\.url is not set/);
  }
});

test("the page's receiver takes what is signed with its secret, and nothing else", async (t) => {
  const folder = writeGame({ 'receiver.js': example('js') });
  execFileSync('sh', ['-c', example('sh')], { cwd: folder });
  const env = { ...process.env, PORT: 0, NODE_PATH: path.join(ROOT, 'node_modules') };
  const receiver = spawn(process.execPath, ['receiver.js'], { cwd: folder, env, stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => receiver.kill());
  let printed = '';
  receiver.stdout.on('data', (text) => (printed += text));
  const [, port] = await eventually(() => printed.match(/on port (\d+)\n/));

  const secretFile = path.join(folder, 'webhook.secret');
  const server = await Server.start(t, { 'webhook.url': `http://127.0.0.1:${port}/`, 'webhook.secret_file': secretFile });
  const ctl = () => questd(['ctl', '--set', `admin.listen=${new URL(server.adminUrl).host}`, '--set', `admin.token=${TOKEN}`, 'webhook.test']);
  assert.equal(JSON.parse(ctl().stdout).result.status, 204);
  const { account } = await (await server.connect()).ok('auth.guest', { device: 'a device of some length' });
  await eventually(() => printed.includes(`account.created {"account":"${account}"`));

  await server.restart({ 'webhook.secret_file': fileOf(newSecret()) });
  const refused = ctl();
  assert.equal(refused.status, 1);
  assert.match(refused.stdout + refused.stderr, /it answered with status 401/);
});

test('SIGHUP changes the secrets with no gap, and a bad file leaves them as they were', async (t) => {
  const { backend, server } = await serve(t);
  const [old, fresh] = [backend.secret, newSecret(64)];
  const signersAfter = async (text, logged) => {
    const start = server.log.length;
    fs.writeFileSync(backend.settings['webhook.secret_file'], text);
    server.process.kill('SIGHUP');
    while (!logged.test(server.log.slice(start))) await once(server.process.stderr, 'data');
    await server.ok('webhook.test');
    return [old, fresh].filter((secret) => isSignedWith(secret, backend.tries.at(-1)));
  };
  assert.deepEqual(await signersAfter(`\ufeff${old}\r\n\r\n  ${fresh}\r\n`, /read webhook.secret_file again/), [old, fresh]);
  backend.secret = fresh;
  assert.deepEqual(await signersAfter(fresh, /read webhook.secret_file again/), [fresh]);
  assert.deepEqual(await signersAfter(`${old}\nhalf`, /kept the webhook secrets as they were.*file:2: a secret is/), [fresh]);
});

test('the whole URL reaches the backend and nothing else: no log, no answer, no proxy, no redirect', async (t) => {
  const [backend, elsewhere] = [await Backend.start(t), await Backend.start(t)];
  backend.answer = () => [307, { location: `${elsewhere.origin}/hush4` }];
  const url = `${backend.origin.replace('//', '//hush0:hush1@')}/hush2?key=hush3`;
  const env = { http_proxy: elsewhere.origin, ALL_PROXY: elsewhere.origin, no_proxy: '', NO_PROXY: '' };
  const server = await Server.start(t, { ...backend.settings, 'webhook.url': url, 'log.level': 'debug' }, { env });
  await server.player();
  await eventually(() => server.log.includes(`to ${backend.origin} failed, and will be tried again: it answered with status 307`));
  const answers = JSON.stringify([await server.admin('webhook.test'), await server.ok('webhook.status')]);
  assert.match(answers, /status 307; redirects are not followed/);
  assert.doesNotMatch(server.log + answers, /hush|whsec_/);
  assert.equal(backend.tries[0].url, '/hush2?key=hush3');
  assert.equal(backend.tries[0].headers.authorization, `Basic ${btoa('hush0:hush1')}`);
  assert.deepEqual(elsewhere.tries, []);
});

function certificateFor(name) {
  const cwd = scratch();
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=backend -addext subjectAltName=${name}`;
  execFileSync('openssl', options.split(' '), { cwd, stdio: 'ignore' });
  return { key: fs.readFileSync(path.join(cwd, 'key')), cert: fs.readFileSync(path.join(cwd, 'cert')) };
}

test('over https, nothing is sent unless the certificate is trusted and is for that host', async (t) => {
  const [own, misnamed] = [certificateFor('IP:127.0.0.1'), certificateFor('DNS:other.invalid')];
  const { backend, server } = await serve(t, { 'webhook.events': 'character.created' }, own);
  const failure = async () => (await server.admin('webhook.test')).error.message;
  await server.player();
  assert.match(await failure(), /self.signed certificate/);

  const trusted = fileOf(misnamed.cert);
  await server.restart({ 'webhook.ca_file': trusted });
  assert.match(await failure(), /self.signed certificate/);
  backend.listener.setSecureContext(misnamed);
  assert.match(await failure(), /subject name/);
  assert.deepEqual(backend.tries, []);

  backend.listener.setSecureContext(own);
  fs.writeFileSync(trusted, own.cert);
  await server.ok('webhook.retry');
  assert.equal((await backend.got(1))[0].type, 'character.created');
});

test('a bad setting stops start-up with its cause, and without its secrets', async (t) => {
  const { origin, settings } = await Backend.start(t);
  const overTls = { 'webhook.url': origin.replace('http', 'https') };
  const secrets = (text) => ({ 'webhook.secret_file': fileOf(text) });
  const cases = [
    [{ 'webhook.secret_file': '' }, /webhook\.url needs webhook\.secret_file/],
    [{ 'webhook.secret_file': 'absent' }, /webhook\.secret_file: .*absent.*No such file/],
    [secrets('\n'), /holds no secret/],
    [secrets('hush'.repeat(10)), /file:1: a secret is whsec_ and then 24 to 64 bytes/],
    [secrets(`whsec_${'hush!'.repeat(10)}`), /file:1: a secret is/],
    [secrets(newSecret(23)), /file:1: a secret is/],
    [secrets(`${newSecret(24)}\n${newSecret(65)}`), /file:2: a secret is/],
    [secrets(`${newSecret()}\n`.repeat(5)), /more than 4 secrets/],
    [{ 'webhook.url': `${origin.replace('http', 'ftp')}/hush` }, /webhook\.url must be a URL that starts with http/],
    [{ 'webhook.url': `${new URL(origin).host}/hush` }, /webhook\.url must be a URL that starts with http/],
    [{ 'webhook.url': `${origin}/hush now` }, /webhook\.url must be a URL/],
    [{ 'webhook.url': 'http://hush@127.0.0.1:99999/' }, /webhook\.url must be a URL.*Port number/],
    [{ 'webhook.events': 'game.*, acount.created' }, /webhook\.events: unknown event 'acount.created'; did you mean 'account.created'/],
    [{ 'webhook.events': 'gam.*' }, /unknown event 'gam\.\*'/],
    [{ 'webhook.events': 'custom.two words' }, /unknown event/],
    [{ 'webhook.events': ',' }, /webhook\.events: it names no event/],
    [{ 'webhook.ca_file': fileOf('x') }, /webhook\.ca_file is set, but webhook\.url does not start with https/],
    [{ ...overTls, 'webhook.ca_file': fileOf('x') }, /webhook\.ca_file: .* holds no certificate/],
    [{ ...overTls, 'webhook.ca_file': 'absent' }, /webhook\.ca_file: .*absent.*No such file/],
  ];
  const usual = { 'server.listen': '127.0.0.1:0', 'admin.listen': '127.0.0.1:0', 'game.dir': DRILL, ...settings };
  for (const [bad, cause] of cases) {
    const options = Object.entries({ ...usual, ...bad }).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
    const { status, stdout, stderr } = questd(['serve', ...options]);
    assert.deepEqual([status, stdout], [1, ''], stderr);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /hush/);
  }
});
