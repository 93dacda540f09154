// A game master's work: finding players, sanctions, notices, grants, admission and the audit log.
'use strict';
const assert = require('node:assert/strict');
const test = require('node:test');
const { DRILL, ROOT, Server, TOKEN, questd, writeGame } = require('./support/server');
const { until } = require('./support/waiting');

const without = (unwanted) => (object) => Object.fromEntries(Object.entries(object).filter(([key]) => key !== unwanted));
const notices = (client) => client.events.filter(({ ev }) => ev === 'notice').map(without('ev'));
const SKIRMISH = `${ROOT}/tests/games/skirmish`;
const gold = (count) => [{ do: 'give', currency: 'gold', count }];

/** A connection that has logged in to the player's account, and is not in the world. */
async function lobby(server, player) {
  const client = await server.connect();
  await client.ok('auth.guest', { device: player.device });
  return client;
}

async function secondCharacter(server, player, name) {
  const client = await lobby(server, player);
  const { character } = await client.ok('character.create', { name });
  await client.close();
  return character;
}

async function startBattle(player) {
  await player.ok('run.start', { run: 'trial' });
  await player.ok('run.next');
}

function ctl(server, ...args) {
  const settings = ['--set', `admin.listen=${new URL(server.adminUrl).host}`, '--set', `admin.token=${TOKEN}`];
  return questd(['ctl', ...settings, ...args], { env: { ...process.env, SUDO_USER: 'night-shift' } });
}

test('find takes the start of a name in any case, and lists those online without one', async (t) => {
  const server = await Server.start(t);
  const [elan, elbow] = await Promise.all(['Élan', 'élbow', 'Elk'].map((name) => server.player({ name })));
  await elbow.ok('auth.register', { name: 'ÉLITE', password: 'long enough' });
  await elbow.ok('character.leave');
  assert.deepEqual(await server.ok('find', { name: 'ÉL' }), {
    characters: [
      { character: elan.id, account: elan.account, name: 'Élan', class: 'hero', level: 1, online: true },
      { character: elbow.id, account: elbow.account, name: 'élbow', class: 'hero', level: 1, online: false },
    ],
    accounts: [{ account: elbow.account, name: 'ÉLITE' }],
  });
  assert.deepEqual(await server.ok('find', { name: "%' OR 1 --" }), { characters: [], accounts: [] });
  assert.deepEqual((await server.ok('find')).characters.map(({ name }) => name).sort(), ['Elk', 'Élan']);
});

test('inspect shows an account and a whole character, online or not, and no secret', async (t) => {
  const server = await Server.start(t);
  const ada = await server.connect();
  await ada.ok('hello', { protocol: 1, build: '2.1' });
  await ada.play({ name: 'Ada' });
  await server.run(ada.id, ...gold(70), { do: 'give', item: 'iron_helm' });
  await ada.ok('equip', { item: 'iron_helm' });
  const online = await server.ok('inspect', { character: ada.id });
  assert.deepEqual(online.connections, [{ address: '127.0.0.1', build: '2.1' }]);
  assert.deepEqual([online.account, online.device, online.sessions, online.staff], [ada.account, true, 1, false]);
  assert.doesNotMatch(JSON.stringify(online), /[0-9a-f]{64}/);

  await server.restart();
  const { state, characters, connections } = await server.ok('inspect', { character: ada.id });
  assert.deepEqual([state.wallet.gold, state.actors[ada.id].stats.max_hp], [70, 250]);
  assert.deepEqual(Object.values(state.items).map(({ def, place }) => [def, place]), [['iron_helm', 'equipped']]);
  assert.deepEqual([characters[0].online, connections], [false, []]);
  assert.equal((await server.ok('inspect', { account: ada.account })).state, undefined);

  const refusals = [[{}, 400], [{ character: ada.id, account: ada.account }, 400], [{ account: ada.id }, 404], [{ character: ada.account }, 404]];
  for (const [body, status] of refusals) assert.equal((await server.admin('inspect', body)).status, status);
});

test('a kick closes every connection of the account, which may come back', async (t) => {
  const server = await Server.start(t);
  const [ada, other] = [await server.player(), await server.player()];
  const idle = await lobby(server, ada);
  assert.deepEqual(await server.ok('kick', { character: ada.id, reason: 'calm down' }), { closed: 2 });
  assert.deepEqual([await ada.closed, await idle.closed], [4002, 4002]);
  assert.deepEqual(notices(ada), [{ kind: 'kicked', text: 'calm down' }]);
  await other.sync();
  assert.equal(other.state.actors[ada.id], undefined);
  assert.deepEqual(notices(other), []);
  assert.equal((await server.player({ device: ada.device })).id, ada.id);
});

test('a ban refuses each way of logging in, outlives kill -9, and ends on time or when lifted', async (t) => {
  const server = await Server.start(t);
  const ada = await server.player();
  const login = { name: 'ada', password: 'long enough' };
  await ada.ok('auth.register', login);
  await server.ok('ban', { account: ada.account, seconds: 3600, reason: 'botting' });
  assert.equal(await ada.closed, 4002);
  assert.deepEqual(notices(ada), [{ kind: 'banned', text: 'botting', left: 3_600_000 }]);
  const error = await (await server.connect()).refused('forbidden', 'auth.guest', { device: ada.device });
  assert.deepEqual([error.message, error.details], ['you are banned: botting', { reason: 'banned', left: 3_600_000 }]);

  await server.stop('SIGKILL');
  await server.boot();
  const back = await server.connect();
  await back.refused('forbidden', 'auth.resume', { session: ada.session });
  await back.refused('forbidden', 'auth.login', login);
  await back.refused('not_authenticated', 'auth.login', { ...login, password: 'a guess' });
  await server.advance(3_600_000);
  await back.ok('auth.resume', { session: ada.session });

  await server.ok('ban', { character: ada.id });
  await server.advance(1e10);
  assert.deepEqual((await server.ok('inspect', { account: ada.account })).ban, {});
  assert.deepEqual((await (await server.connect()).refused('forbidden', 'auth.login', login)).details, { reason: 'banned' });
  await server.ok('unban', { character: ada.id });
  await (await server.connect()).ok('auth.login', login);
});

test('a mute silences all the characters of an account, and outlives a restart', async (t) => {
  const server = await Server.start(t);
  const ada = await server.player();
  const other = await secondCharacter(server, ada, 'Alt');
  await server.ok('mute', { character: ada.id, seconds: 60 });
  assert.deepEqual((await ada.refused('forbidden', 'chat', { text: 'hi' })).details, { reason: 'muted', left: 60_000 });
  assert.deepEqual(notices(ada), [{ kind: 'muted', left: 60_000 }]);
  await server.advance(60_000);
  await ada.ok('chat', { text: 'hi' });

  await server.ok('mute', { account: ada.account });
  await server.restart();
  const alt = await lobby(server, ada);
  await alt.ok('character.enter', { character: other });
  await alt.refused('forbidden', 'chat', { text: 'hi' });
  await server.ok('unmute', { account: ada.account });
  await alt.ok('chat', { text: 'hi' });
});

test('a broadcast reaches all who have logged in, and tell reaches one', async (t) => {
  const server = await Server.start(t);
  const [ada, bob, stranger] = [await server.player(), await server.player(), await server.connect()];
  const idle = await lobby(server, bob);
  const text = '<b>"Double" xp</b>\n今夜';
  assert.deepEqual(await server.ok('broadcast', { text }), { told: 3 });
  assert.deepEqual(await server.ok('tell', { character: ada.id, text: 'hello' }), { told: 1 });
  await Promise.all([ada, bob, idle, stranger].map((client) => client.sync()));
  const heard = { kind: 'broadcast', text };
  assert.deepEqual([ada, bob, idle, stranger].map(notices), [[heard, { kind: 'message', text: 'hello' }], [heard], [heard], []]);
});

test('a grant reaches each character that existed once, online or not, through crashes', async (t) => {
  const server = await Server.start(t);
  const [online, away] = [await server.player(), await server.player()];
  const alt = await secondCharacter(server, online, 'Alt');
  await away.close();
  const grant = { actions: gold(100), message: 'sorry', key: 'outage' };
  assert.deepEqual(await server.ok('grant', grant), { grant: 1 });
  await until(online, () => online.state.wallet.gold === 100);
  assert.deepEqual(notices(online), [{ kind: 'gift', text: 'sorry' }]);
  const later = await server.player();

  for (let round = 0; round < 2; round++) {
    await server.stop('SIGKILL');
    await server.boot();
    assert.deepEqual(await server.ok('grant', grant), { grant: 1 });
    const players = await Promise.all([online, away, later].map(({ device }) => server.player({ device })));
    assert.deepEqual(players.map(({ state }) => state.wallet.gold ?? 0), [100, 100, 0]);
    await players[0].ok('character.leave');
    await players[0].ok('character.enter', { character: alt });
    assert.equal(players[0].state.wallet.gold, 100);
  }
});

test('a grant reaches more players than one tick serves', async (t) => {
  const server = await Server.start(t, { 'game.dir': writeGame({ 'game.json': {
    game: { start: { zone: 'cells', pos: [1, 1] } },
    currencies: { gold: {} },
    actors: { hero: { playable: true } },
    zones: { cells: { size: [4, 4], view_limit: 1 } },
  } }) });
  const players = await Promise.all(Array.from({ length: 210 }, () => server.player()));
  await server.ok('grant', { actions: gold(5) });
  await Promise.all(players.map((player) => until(player, () => player.state.wallet.gold === 5)));
  assert.equal((await server.ok('ledger.flows')).currencies[0].gained, 1050);
});

test('a grant can be for accounts, can end, and waits when it is refused', async (t) => {
  const server = await Server.start(t);
  const [ada, rich, away] = [await server.player(), await server.player(), await server.player()];
  const alt = await secondCharacter(server, ada, 'Alt');
  await server.run(rich.id, ...gold(999_999));
  await away.ok('character.leave');
  await server.ok('grant', { actions: gold(10), per: 'account' });
  await server.ok('grant', { actions: [{ do: 'give', item: 'potion' }], days: 2 });
  await server.ok('grant', { actions: [{ do: 'give', item: 'rat_tail' }] });
  await rich.sync();
  assert.deepEqual([rich.state.wallet.gold, rich.items('potion').length], [999_999, 1]);

  await ada.ok('character.leave');
  await ada.ok('character.enter', { character: alt });
  assert.deepEqual([ada.state.wallet.gold ?? 0, ada.items('potion').length], [0, 1]);
  await server.run(rich.id, { do: 'take', currency: 'gold', count: 999_999 });
  const again = await server.player({ device: rich.device });
  assert.deepEqual([again.state.wallet.gold, again.items('potion')[0].count], [10, 1]);

  await server.advance(2 * 86_400_000);
  await server.ok('grant.cancel', { grant: 3 });
  await server.restart();
  assert.deepEqual((await server.ok('grant.list')).grants, [{ grant: 1, per: 'account', actions: gold(10) }]);
  const late = await server.player({ device: away.device });
  assert.deepEqual([late.state.wallet.gold, late.state.items], [10, {}]);
  assert.deepEqual(await server.ok('grant', { actions: gold(1) }), { grant: 4 });

  for (const actions of [[{ do: 'give', item: 'nothing' }], [{ do: 'wait', seconds: 1 }]])
    assert.equal((await server.admin('grant', { actions })).status, 400);
  assert.equal((await server.admin('grant.cancel', { grant: 9 })).status, 404);
});

const BOON = { actions: [...gold(5), { do: 'apply', effect: 'slowed' }] };
const hasBoon = (player) => Object.values(player.me.effects ?? {}).some(({ def }) => def === 'slowed');

test('a grant waits for the end of a battle, so that a void one does not take it back', async (t) => {
  const server = await Server.start(t, { 'game.dir': SKIRMISH });
  const [fleeing, crashed] = [await server.player(), await server.player()];
  for (const player of [fleeing, crashed]) await startBattle(player);
  await server.ok('grant', BOON);
  await server.run(fleeing.id, { do: 'end_battle', outcome: 'draw' });
  await until(fleeing, () => hasBoon(fleeing));
  await server.stop('SIGKILL');
  await server.boot();
  for (const { device } of [fleeing, crashed]) {
    const back = await server.player({ device });
    assert.deepEqual([hasBoon(back), back.state.wallet.gold], [true, 5]);
  }
});

test('a grant waits for a dead character to get up', async (t) => {
  const server = await Server.start(t, { 'game.dir': SKIRMISH });
  const ada = await server.player();
  await server.run(ada.id, { do: 'damage', type: 'pure', amount: 1000 });
  await server.ok('grant', BOON);
  const back = await server.player({ device: ada.device });
  assert.deepEqual([back.me.dead, notices(ada), notices(back)], [true, [], []]);
  await server.run(ada.id, { do: 'revive' });
  await until(back, () => hasBoon(back));
  assert.deepEqual([back.state.wallet.gold, notices(back)], [5, [{ kind: 'gift' }]]);
});

test('staff whose battle a drain calls off can come back and fight', async (t) => {
  const server = await Server.start(t, { 'game.dir': SKIRMISH });
  const tester = await server.player();
  await server.ok('staff', { account: tester.account, on: true });
  await startBattle(tester);
  assert.deepEqual(await server.ok('drain', { seconds: 0 }), { players: 0 });
  assert.equal(await tester.closed, 1012);
  await (await server.player({ device: tester.device })).ok('run.next');
  assert.equal(await server.eval(tester.id, 'in_battle()'), 1);
});

test('maintenance lets only staff enter, leaves players in, and outlives a restart', async (t) => {
  const server = await Server.start(t);
  const [ada, tester] = [await server.player(), await server.player()];
  await server.ok('staff', { account: tester.account, on: true });
  assert.deepEqual(await server.ok('maintenance', { on: true, message: 'back at six' }), { players: 2 });
  await ada.ok('cast', { ability: 'guard' });
  await server.restart();
  assert.equal((await server.ok('status')).maintenance, 'back at six');
  const back = await lobby(server, ada);
  const error = await back.refused('forbidden', 'character.enter', { character: ada.id });
  assert.deepEqual([error.message, error.details], ['back at six', { reason: 'maintenance' }]);
  await server.player({ device: tester.device });
  await server.ok('maintenance', { on: false });
  await back.ok('character.enter', { character: ada.id });
});

test('a drain counts down, sends all but staff away, and ends with a restart', async (t) => {
  const server = await Server.start(t);
  const [ada, tester, late] = [await server.player(), await server.player(), await server.player()];
  await late.ok('character.leave');
  await server.ok('staff', { account: tester.account, on: true });
  await server.ok('drain', { seconds: 40, message: 'patch' });
  await late.refused('storage_unavailable', 'character.enter', { character: late.id });
  for (let second = 1; second < 40; second++) await server.advance(1000);
  await ada.ok('cast', { ability: 'guard' });
  assert.equal((await server.ok('status')).drain_left, 1000);
  await server.advance(1000);
  assert.deepEqual([await ada.closed, await late.closed], [1012, 1012]);
  assert.deepEqual(notices(ada).map(({ left }) => left ?? 0), [40_000, 30_000, 10_000, 5000, 0]);
  assert.deepEqual(notices(ada)[0], { kind: 'drain', text: 'patch', left: 40_000 });
  const status = await server.ok('status');
  assert.deepEqual([status.players, status.drain_left], [1, 0]);

  await server.restart();
  const back = await server.player({ device: ada.device });
  await server.ok('drain', { seconds: 5 });
  await server.ok('drain.cancel');
  await server.advance(6000);
  await back.sync();
  assert.deepEqual(notices(back).map(({ kind }) => kind), ['drain', 'drain_cancelled']);
});

test('the player cap refuses one more, but not staff or a player who changes connection', async (t) => {
  const server = await Server.start(t);
  const [ada, bob] = [await server.player(), await server.player()];
  await server.ok('player_cap', { max: 1 });
  await server.restart();
  await server.player({ device: ada.device });
  const waiting = await lobby(server, bob);
  const { details } = await waiting.refused('limit_reached', 'character.enter', { character: bob.id });
  assert.deepEqual(details, { reason: 'full', max: 1 });
  await (await server.player({ device: ada.device })).ok('character.leave');
  await waiting.ok('character.enter', { character: bob.id });
  await server.ok('staff', { character: ada.id, on: true });
  await server.player({ device: ada.device });
  await server.ok('player_cap', { max: 0 });
  await server.player();
  assert.equal((await server.ok('status')).players, 3);
});

test('a client below the lowest build is told so, and closed with 4003', async (t) => {
  const server = await Server.start(t);
  const early = await server.player();
  await early.ok('character.leave');
  await server.ok('lowest_build', { build: '1.10' });
  await early.refused('forbidden', 'character.enter', { character: early.id });
  assert.equal(await early.closed, 4003);

  await server.restart();
  for (const build of ['1.9', '1.9.99', 1, 'dev', '', undefined]) {
    const client = await server.connect();
    const { details } = await client.refused('forbidden', 'hello', { protocol: 1, build });
    assert.deepEqual([details, await client.closed], [{ reason: 'too_old', lowest: '1.10' }, 4003]);
  }
  for (const build of ['1.10', '1.10.0', 'v1.10-rc', '1.11', 2]) {
    const client = await server.connect();
    await client.ok('hello', { protocol: 1, build });
    await client.play();
  }
  const silent = await server.connect();
  await silent.refused('forbidden', 'auth.resume', { session: early.session });
  assert.equal(await silent.closed, 4003);

  for (const build of [1.5, -1, 'new', '1..2', {}]) assert.equal((await server.admin('lowest_build', { build })).status, 400);
  await server.ok('lowest_build', { build: 0 });
  await server.player();
});

test('the audit log has each action with who did it, and neither looks nor secrets', async (t) => {
  const server = await Server.start(t);
  const ada = await server.player();
  await ada.ok('auth.register', { name: 'ada', password: 'long enough' });
  assert.equal(ctl(server, 'mute', JSON.stringify({ character: ada.id, reason: 'line\none' })).status, 0);
  await server.ok('inspect', { character: ada.id });
  for (let i = 0; i < 2; i++) await server.ok('run', { actor: ada.id, actions: gold(1), key: 'ticket' });
  await server.admin('kick', { account: '99999999' });
  await server.ok('account.password', { account: ada.account, password: 'brand new one' });
  await server.stop('SIGKILL');
  await server.boot();

  const { entries } = await server.ok('audit');
  const address = '127.0.0.1';
  const { account } = ada;
  assert.deepEqual(entries.map(without('time')), [
    { op: 'account.password', arguments: { account, password: '(secret)' }, outcome: 'ok', account, address },
    { op: 'kick', arguments: { account: '99999999' }, outcome: 'not_found', address },
    { op: 'run', arguments: { actor: ada.id, actions: gold(1), key: 'ticket' }, outcome: 'ok', account, address },
    { op: 'mute', arguments: { character: ada.id, reason: 'line\none' }, outcome: 'ok', account, operator: 'night-shift', address },
  ]);
  assert.ok(Math.abs(entries[0].time - Date.now()) < 600_000);

  await Promise.all(Array.from({ length: 100 }, () => server.ok('player_cap', { max: 5 })));
  const page = await server.ok('audit');
  assert.deepEqual([page.entries.length, await server.ok('audit', { before: page.before })], [100, { entries }]);
  assert.deepEqual((await server.ok('audit', { account })).entries.map(({ op }) => op), ['account.password', 'run', 'mute']);
});

test('a journal with grants, kicks and a drain replays to its hashes', async (t) => {
  const server = await Server.start(t, { 'journal.path': 'play.journal' });
  const [ada, bob] = [await server.player(), await server.player()];
  await server.ok('kick', { character: bob.id });
  await server.ok('grant', { actions: gold(3) });
  await server.player({ device: bob.device });
  await server.ok('drain', { seconds: 0 });
  assert.equal(await ada.closed, 1012);
  assert.equal(await server.stop(), 0);
  const { status, stdout, stderr } = questd(['replay', '--json', `${server.folder}/play.journal`, DRILL]);
  assert.equal(status, 0, stdout + stderr);
  assert.ok(JSON.parse(stdout).hashes_matched > 0);
});

test('ctl help lists the ops and their fields, with no server', () => {
  assert.match(questd(['ctl', 'help']).stdout, /^kick +Closes an account's connections with 4002\.$/m);
  assert.match(questd(['ctl', 'help', 'ban']).stdout, /^ {2}seconds +By default, until it is lifted\. \(optional\)$/m);
  const { status, stderr } = questd(['ctl', 'help', 'bann']);
  assert.equal(status, 2);
  assert.match(stderr, /did you mean 'ban'/);
});
