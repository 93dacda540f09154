// Backups, on request and on a schedule.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Disk, eventually, sql, untilStalled } = require('./support/disk');
const { Server, scratch, verify, writeGame } = require('./support/server');

const giveGold = (count) => ({ do: 'give', currency: 'gold', count });

test('a backup is one private file with all that was acknowledged, and a server starts from it', async (t) => {
  const server = await Server.start(t);
  const player = await server.player();
  await server.run(player.id, giveGold(7));
  const { path: file, bytes } = await server.ok('backup');
  await server.run(player.id, giveGold(100));
  assert.deepEqual(fs.readdirSync(`${server.database}.backups`), [path.basename(file)]);
  assert.deepEqual([fs.statSync(file).size, fs.statSync(file).mode & 0o777], [bytes, 0o600]);
  assert.equal(verify(file).entries, 1);

  const copy = path.join(scratch(), 'restored.db');
  fs.copyFileSync(file, copy);
  await server.restart({ 'store.path': copy });
  assert.equal((await server.player({ device: player.device })).state.wallet.gold, 7);
});

test('the newest three are kept, and nothing else in the folder is touched', async (t) => {
  const folder = writeGame({ 'a.db': 'mine', 'questd-old.db': 'mine', 'kept/questd-20200101T000000.000Z.db': 'mine' });
  const server = await Server.start(t, { 'backup.dir': folder });
  const names = [];
  for (let i = 0; i < 5; i++) names.push(path.basename((await server.ok('backup')).path));
  assert.deepEqual(fs.readdirSync(folder).sort(), ['a.db', 'kept', ...names.slice(2), 'questd-old.db']);
  assert.equal(fs.readdirSync(path.join(folder, 'kept')).length, 1);
});

test('one is taken on the schedule, and at once after a start if it is overdue', async (t) => {
  const server = await Server.start(t, { 'backup.every': 1 });
  const taken = async (count) => {
    while ((server.log.match(/backed up to/g) ?? []).length < count) await once(server.process.stderr, 'data');
  };
  await taken(2);
  assert.equal(await server.stop(), 0);
  const folder = `${server.database}.backups`;
  for (const name of fs.readdirSync(folder)) fs.utimesSync(path.join(folder, name), 1, 1);
  server.log = '';
  await server.boot({ 'backup.every': 86400 });
  await taken(1);
});

test('a folder that cannot be written is an error by name, and the game goes on', async (t) => {
  const server = await Server.start(t, { 'backup.dir': path.join(scratch(), 'no/such') });
  const { error } = await server.admin('backup');
  assert.equal(error.code, 'storage_unavailable');
  assert.match(error.message, /cannot write .*no\/such: No such file/);
  await server.run((await server.player()).id, giveGold(1));
});

test('one can be taken to another disk while the database cannot be written', async (t) => {
  const { disk, server } = await Disk.serve(t, { 'backup.dir': scratch() });
  const player = await server.player();
  await server.run(player.id, giveGold(5));
  disk.fail('write', 'ENOSPC');
  const unsaved = server.admin('run', { actor: player.id, actions: [giveGold(2)] });
  await untilStalled(server);
  assert.deepEqual(await sql((await server.ok('backup')).path, 'SELECT amount FROM wallets'), [{ amount: 5 }]);
  disk.mend();
  await unsaved;
});

test('a stop lets the one in hand finish, and its caller is answered', async (t) => {
  const folder = scratch();
  const server = await Server.start(t, { 'backup.dir': folder });
  await sql(server.database, 'CREATE TABLE ballast AS SELECT zeroblob(10000000)');
  const reply = server.ok('backup');
  await eventually(() => fs.readdirSync(folder).length, 1);
  assert.equal(await server.stop(), 0);
  verify((await reply).path);
});

test('one whose holdings differ from the ledger is kept, and says so', async (t) => {
  const server = await Server.start(t);
  await server.run((await server.player()).id, giveGold(7));
  await sql(server.database, 'UPDATE wallets SET amount = 8');
  assert.equal((await server.ok('backup')).mismatch_count, 1);
  await sql(server.database, 'UPDATE wallets SET amount = 7');
  assert.equal((await server.ok('backup')).mismatch_count, undefined);
});
