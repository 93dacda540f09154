// The journal, and questd replay, on the drill game: a strike deals 22, and the rat has 40 hp.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { edit, put } = require('./support/editing');
const { DRILL, Server, TOKEN, questd, scratch, writeGame } = require('./support/server');

function replay(...args) {
  const { status, stdout } = questd(['replay', '--json', ...args]);
  return { status, ...JSON.parse(stdout) };
}

async function start(t, settings) {
  const journal = path.join(scratch(), 'play.journal');
  const server = await Server.start(t, { 'journal.path': journal, ...settings });
  return { journal, server, player: await server.player() };
}

/** The player strikes the rat at 1 s and at 3 s. */
async function recordFight(t) {
  const { journal, server, player } = await start(t);
  const rat = player.find('rat');
  for (const ms of [1000, 2000]) {
    await server.advance(ms);
    await player.ok('cast', { ability: 'strike', target: rat });
  }
  await server.advance(500);
  const { hash } = await server.ok('hash');
  assert.equal(await server.stop(), 0);
  return { journal, player, rat, hash };
}

test('a replay reaches each recorded hash, and can show an actor or the events at any moment', async (t) => {
  const { journal, player, rat, hash } = await recordFight(t);
  const whole = replay(journal, DRILL);
  assert.deepEqual([whole.status, whole.ending, whole.t], [0, 'stopped', 3500]);
  const hashes = fs.readFileSync(journal, 'utf8').split('\n').filter((line) => line.includes('"is":"hash"'));
  assert.equal(whole.hashes_matched, hashes.length);
  assert.ok(hashes.some((line) => line.includes(hash)));

  const hp = (until) => replay(journal, DRILL, '--until', until, '--show', rat).state.actors[rat].pools.hp;
  assert.deepEqual([hp('999'), hp('1000'), hp('2999'), hp('3000')], [40, 18, 18, 0]);
  const { events } = replay(journal, DRILL, '--events');
  assert.deepEqual(events.map(({ t: at, ev, op }) => `${at} ${ev ?? op}`), ['1000 damage', '1000 cast', '3000 damage', '3000 death', '3000 cast']);
  assert.match(questd(['replay', journal, DRILL, '--show', player.id]).stdout, /"xp":10,[^]*to where the server stopped/);
});

test('against changed content it shows the first difference, or that there is none', async (t) => {
  const { journal, rat } = await recordFight(t);
  const game = writeGame({}, DRILL);
  edit(game, 'fighting.json', '"amount": 40', '"amount": 45');
  const same = replay(journal, DRILL, '--against', game);
  assert.deepEqual([same.ending, same.first_state_difference, same.first_event_difference], ['stopped', undefined, undefined]);

  edit(game, 'fighting.json', '"amount": 20', '"amount": 30');
  const { first_state_difference: state, first_event_difference: event } = replay(journal, DRILL, '--against', game);
  assert.deepEqual([state.t, state.was, state.now], [1000, { actors: { [rat]: { pools: { hp: 18 } } } }, { actors: { [rat]: { pools: { hp: 7 } } } }]);
  assert.deepEqual([event.was.amount, event.now.amount], [22, 33]);
  assert.match(replay(journal, game).error.message, /recorded under another version of the game/);
});

test('a journal that was tampered with fails its hash', async (t) => {
  const { journal } = await recordFight(t);
  fs.writeFileSync(journal, fs.readFileSync(journal, 'utf8').replace('"ability":"strike"', '"ability":"venom"'));
  const { status, ending } = replay(journal, DRILL);
  assert.deepEqual([status, ending], [1, 'diverged']);
});

test('a journal that is cut off replays up to the cut, and one that is damaged names the line', async (t) => {
  const { journal, rat } = await recordFight(t);
  const text = fs.readFileSync(journal, 'utf8');
  fs.writeFileSync(journal, text.slice(0, text.lastIndexOf('"strike"')));
  const cut = replay(journal, DRILL, '--show', rat);
  assert.deepEqual([cut.status, cut.ending, cut.state.actors[rat].pools.hp], [0, 'cut_off', 18]);
  assert.match(questd(['replay', journal, DRILL]).stdout, /cut off/);

  const lines = text.split('\n');
  fs.writeFileSync(journal, [...lines.slice(0, 3), 'noise', ...lines.slice(3)].join('\n'));
  assert.match(replay(journal, DRILL).error.message, /play\.journal:4: it is no entry/);
  fs.writeFileSync(journal, '');
  assert.match(replay(journal, DRILL).error.message, /not a journal/);
});

test('a long silence replays, and a time that is damaged is refused before it is played', async (t) => {
  const { journal, server } = await start(t);
  await server.advance(3_600_000);
  assert.equal(await server.stop(), 0);
  assert.deepEqual([replay(journal, DRILL).ending, replay(journal, DRILL).t], ['stopped', 3_600_000]);
  fs.writeFileSync(journal, fs.readFileSync(journal, 'utf8').replace('"t":3600000', '"t":936000000000'));
  assert.match(replay(journal, DRILL).error.message, /play\.journal:\d+: its time is damaged/);
});

test('it holds no secret and nothing that was said, and starts from what the database held', async (t) => {
  const { journal, server, player } = await start(t);
  await server.run(player.id, { do: 'give', item: 'iron_helm' });
  await server.restart();
  const again = await server.player({ device: player.device });
  await again.ok('auth.register', { name: 'a-login-name', password: 'a long passphrase' });
  await again.ok('chat', { channel: 'zone', text: 'meet me at noon' });
  await again.ok('equip', { item: 'iron_helm', key: 'a-request-key' });
  assert.equal(await server.stop(), 0);
  const text = fs.readFileSync(journal, 'utf8') + fs.readFileSync(`${journal}.1`, 'utf8');
  for (const secret of [player.device, player.session, again.session, TOKEN, 'a-login-name', 'passphrase', 'argon', 'noon', 'a-request-key']) assert.ok(!text.includes(secret), secret);
  assert.equal(fs.statSync(journal).mode & 0o777, 0o600);
  const { status, state } = replay(journal, DRILL, '--show', player.id);
  assert.deepEqual([status, state.actors[player.id].stats.max_hp], [0, 250]);
  assert.equal(replay(`${journal}.1`, DRILL).ending, 'stopped');
});

test('it follows a reload if it is given that version of the game', async (t) => {
  const game = writeGame({}, DRILL);
  const { journal, server, player } = await start(t, { 'game.dir': game });
  put(game, 'tough.json', { game: { modifiers: [{ stat: 'sta', flat: 5 }] } });
  await server.ok('reload');
  assert.equal(await server.stop(), 0);
  assert.match(replay(journal, DRILL).error.message, /reloaded its game here/);
  const { status, state } = replay(journal, DRILL, game, '--show', player.id);
  assert.deepEqual([status, state.actors[player.id].stats.max_hp], [0, 250]);
});

test('it ends at its limit, and the game goes on', async (t) => {
  const { journal, server, player } = await start(t, { 'journal.max_mb': 1 });
  for (let i = 0; i < 40; i++) await server.run(player.id, ...Array(500).fill({ do: 'cue', name: 'x'.repeat(60) }));
  assert.equal(await server.stop(), 0);
  assert.ok(fs.statSync(journal).size <= 2 ** 20 + 100);
  assert.equal(replay(journal, DRILL).ending, 'full');
});

test('a file that is not a journal is never replaced by one', async (t) => {
  const journal = path.join(writeGame({ 'notes.txt': 'precious' }), 'notes.txt');
  await assert.rejects(Server.start(t, { 'journal.path': journal }), /is not a journal/);
  assert.equal(fs.readFileSync(journal, 'utf8'), 'precious');
});
