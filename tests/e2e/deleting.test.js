// Renaming and deleting characters, and deleting accounts.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { bazaar, buySword, openBazaar, propose } = require('./support/bazaar');
const { holdings, openRecorded, refusal } = require('./support/custody');
const { Disk, sql, sqlite } = require('./support/disk');
const { ROOT, Server } = require('./support/server');
const { until } = require('./support/waiting');

const PASSWORD = 'correct horse';

test('a rename is seen by watchers, frees the old name, and lasts', async (t) => {
  const [server, ann, bob] = await openRecorded(t, 2);
  const rename = (player, name, key) => server.ok('character.rename', { character: player.id, name, key });
  await rename(ann, 'Ann', 'first');
  await until(bob, () => bob.state.actors[ann.id]?.name === 'Ann');
  await rename(ann, 'ANN');
  await rename(ann, 'Ann', 'first');
  await ann.sync();
  assert.equal(ann.me.name, 'ANN');
  assert.equal((await refusal(server, 'wrong_state', 'character.rename', { character: bob.id, name: 'ａｎｎ' })).details.reason, 'taken');
  await refusal(server, 'bad_request', 'character.rename', { character: bob.id, name: ' Bob' });
  await refusal(server, 'not_found', 'character.rename', { character: '999', name: 'Nobody' });

  await ann.close();
  await rename(ann, 'Annika');
  const contest = [server.admin('character.rename', { character: bob.id, name: 'Ann' }), bob.request('character.create', { name: 'ann' })];
  assert.equal((await Promise.all(contest)).filter(({ ok }) => ok).length, 1);
  assert.deepEqual(await sql(server.database, `SELECT name FROM characters WHERE id = ${ann.id}`), [{ name: 'Annika' }]);
});

test('a player deletes a character by naming it; the stash and the others stay', async (t) => {
  const [server, ann, bob] = await openRecorded(t, 2, { variables: { fame: { scope: 'character' } } });
  await server.ok('character.rename', { character: ann.id, name: 'Zanzibar' });
  await server.run(ann.id, { do: 'set', variable: 'fame', to: 1 });
  const [stashed, carried] = [await buySword(ann), await buySword(ann)];
  await ann.ok('item.move', { item: stashed, to: 'stash' });
  const { character: other } = await ann.ok('character.create', { name: 'Other' });
  await server.ok('character.rename', { character: other, name: 'Remains' });
  const request = { character: ann.id, name: 'zanzibar', key: 'once' };
  await ann.refused('wrong_state', 'character.delete', request);
  await bob.refused('not_found', 'character.delete', request);
  await ann.ok('character.leave');
  await ann.refused('bad_request', 'character.delete', { ...request, name: 'Remains' });
  await ann.ok('character.delete', request);
  await ann.ok('character.delete', request);

  assert.deepEqual((await ann.ok('character.list')).characters.map(({ character }) => character), [other]);
  await ann.refused('not_found', 'character.enter', { character: ann.id });
  assert.doesNotMatch(await sqlite(server.database, '.dump'), /zanzibar|fame/i);
  assert.deepEqual((await server.ok('audit')).entries.map((entry) => entry.arguments.name), ['Remains', undefined, undefined]);
  assert.equal((await server.ok('ledger.item', { item: carried })).entries.at(-1).cause, 'character.delete');
  await ann.ok('character.enter', { character: other });
  assert.equal(ann.state.items[stashed].place, 'stash');
  await bob.ok('character.create', { name: 'Zanzibar' });
});

test('a deleted account leaves nothing personal in any table, and its credentials are free', async (t) => {
  const [server, ann, bob] = await openRecorded(t, 2, { variables: { renown: { scope: 'account' } } });
  await ann.ok('auth.register', { name: 'Zanzibar', password: PASSWORD });
  await server.ok('character.rename', { character: ann.id, name: 'Timbuktu', key: 'k' });
  await server.ok('tell', { account: ann.account, text: 'Is this Zanzibar?' });
  await server.ok('staff', { account: ann.account, on: true });
  await server.run(ann.id, { do: 'set', variable: 'renown', to: 1 });
  await ann.ok('item.move', { item: await buySword(ann), to: 'stash', key: 'k' });
  const idle = await server.connect();
  await idle.ok('auth.resume', { session: ann.session });

  const request = { account: ann.account, password: PASSWORD };
  await ann.refused('bad_request', 'account.delete', { ...request, account: bob.account });
  await ann.refused('bad_request', 'account.delete', { account: ann.account });
  await ann.refused('forbidden', 'account.delete', { ...request, password: 'wrong horse' });
  const [deleted, tooLate] = await Promise.allSettled([ann.ok('account.delete', request), ann.request('character.create', { name: 'Ghost' })]);
  assert.deepEqual([deleted.status, tooLate.status, await ann.closed, await idle.closed], ['fulfilled', 'rejected', 4002, 4002]);

  assert.doesNotMatch(await sqlite(server.database, '.dump'), /zanzibar|timbuktu|ghost|argon/i);
  const tables = await sql(server.database, "SELECT s.name FROM sqlite_schema s, pragma_table_info(s.name) c WHERE c.name = 'account'");
  for (const { name } of tables.filter((table) => !['ledger', 'balances'].includes(table.name))) {
    assert.deepEqual(await sql(server.database, `SELECT * FROM ${name} WHERE account = ${ann.account}`), [], name);
  }
  await until(bob, () => !bob.state.actors[ann.id]);
  await refusal(server, 'not_found', 'inspect', { account: ann.account });
  const client = await server.connect();
  await client.refused('not_authenticated', 'auth.resume', { session: ann.session });
  await client.play({ device: ann.device, name: 'Timbuktu' });
  assert.notEqual(client.account, ann.account);
  await client.ok('auth.register', { name: 'Zanzibar', password: PASSWORD });
});

test('deleting sheds no ban and no mute, unless an operator insists', async (t) => {
  const [server, ann] = await openBazaar(t, 1);
  const { account } = ann;
  await server.ok('mute', { account });
  assert.equal((await ann.refused('forbidden', 'account.delete', { account })).details.reason, 'muted');
  await server.ok('unmute', { account });
  await server.ok('ban', { account });
  assert.equal((await refusal(server, 'forbidden', 'account.delete', { account })).details.reason, 'banned');
  await server.ok('character.delete', { character: ann.id });
  await (await server.connect()).refused('forbidden', 'auth.guest', { device: ann.device });
  assert.deepEqual(await server.ok('account.delete', { account, force: true }), { characters: 0 });
  await refusal(server, 'not_found', 'account.delete', { account });
});

test('an operator deletes one that is trading, in a party or lingering', async (t) => {
  const [server, ann, bob, cat] = await openRecorded(t, 3, { game: { linger: 60 } });
  await ann.ok('party.invite', { actor: bob.id });
  await bob.ok('party.accept', { actor: ann.id });
  const acceptance = await propose(ann, bob, { items: [await buySword(ann)] }, { items: [], wallet: { gold: 9 } });
  await server.ok('character.delete', { character: ann.id });
  assert.equal(await ann.closed, 4002);
  await bob.refused('wrong_state', 'trade.accept', acceptance);
  assert.deepEqual([bob.state.party, bob.state.actors[ann.id], await holdings(server, bob)], [undefined, undefined, { gold: 100 }]);

  await cat.close();
  await server.ok('account.delete', { account: cat.account });
  await server.advance(120_000);
  await bob.sync();
  assert.deepEqual(Object.keys(bob.state.actors), [bob.id]);
});

test('one that is deleted in a duel leaves it', async (t) => {
  const server = await Server.start(t, { 'game.dir': path.join(ROOT, 'tests/games/skirmish') });
  const [ann, bob] = [await server.player(), await server.player()];
  await ann.ok('battle.challenge', { actor: bob.id, battle: 'duel' });
  await bob.ok('battle.challenge', { actor: ann.id, battle: 'duel' });
  await server.advance(1);
  await until(bob, () => bob.state.battle);
  await ann.ok('account.delete', { account: ann.account });
  await server.advance(60_000);
  await until(bob, () => !bob.state.battle);
  assert.equal(bob.state.actors[ann.id], undefined);
});

test('logins and names see a deletion that is not yet on disk', async (t) => {
  const { server, disk } = await Disk.serve(t, bazaar());
  const [ann, bob] = [await server.player({ name: 'Ann' }), await server.player()];
  const [byDevice, bySession] = [await server.connect(), await server.connect()];
  /* The look-ups wait behind this commit, so they read the file as it was before the deletion. */
  disk.hold('sync');
  const held = server.run(bob.id, { do: 'give', item: 'ore' });
  await disk.met();
  const asked = [
    byDevice.ok('auth.guest', { device: ann.device }),
    bySession.refused('not_authenticated', 'auth.resume', { session: ann.session }),
    bob.ok('character.create', { name: 'Ann' }),
  ];
  const watcher = await server.connect();
  await watcher.sync();
  const deleted = ann.ok('account.delete', { account: ann.account });
  while ((await server.ok('status')).players > 1);
  disk.mend();
  const [{ account }] = await Promise.all([...asked, held, deleted]);
  assert.notEqual(account, ann.account);
});
