// character.rollback, in the bazaar: a character starts with 100 gold, ore costs 2 and a sword 20.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { bazaar, buySword, openBazaar, switchTo } = require('./support/bazaar');
const { give, holdings, openRecorded, refusal, tally } = require('./support/custody');
const { Disk, eventually, sql, untilHealthy } = require('./support/disk');
const { Server } = require('./support/server');

const buyOre = (player, count) => player.ok('shop.buy', { shop: 'stall', offer: 'ore', count });
const rollBack = (server, player, more) => server.ok('character.rollback', { character: player.id, ...more });
const rejoin = (server, player) => server.player({ device: player.device });

test('its own play is undone, a dry run tells how, and its name, mute and account stay', async (t) => {
  const [server, ann] = await openRecorded(t, 1, {
    variables: { fame: { scope: 'character' }, renown: { scope: 'account' } },
  });
  const sword = await buySword(ann);
  await ann.ok('equip', { item: sword });
  await buyOre(ann, 4);
  const set = (value) => ['fame', 'renown'].map((variable) => ({ do: 'set', variable, to: value }));
  await server.run(ann.id, ...set(1));
  const { path: backup } = await server.ok('backup');

  await ann.ok('unequip', { slot: 'hand' });
  await ann.ok('item.destroy', { item: sword });
  await ann.ok('craft', { recipe: 'smelt' });
  await server.run(ann.id, ...set(2), { do: 'mute', seconds: 600 });
  await server.ok('character.rename', { character: ann.id, name: 'Annika' });
  const report = await rollBack(server, ann, { dry_run: true });
  assert.deepEqual([report.backup, report.holdings], [backup, [
    { currency: 'gold', from: 71, to: 72, saved: 72 },
    { item: 'ingot', from: 1, to: 0, saved: 0 },
    { item: 'ore', from: 2, to: 4, saved: 4 },
    { item: 'sword', from: 0, to: 1, saved: 1, returned: [sword] },
  ]]);
  await ann.sync();
  assert.deepEqual(await holdings(server, ann), { gold: 71, ingot: 1, ore: 2 });

  assert.deepEqual(await rollBack(server, ann), report);
  assert.equal(await ann.closed, 4002);
  const again = await rejoin(server, ann);
  assert.deepEqual(await holdings(server, ann), { gold: 72, ore: 4, sword: 1 });
  assert.deepEqual([again.me.name, again.me.equipment.hand.item, again.me.stats.might], ['Annika', sword, 13.25]);
  assert.equal(await server.eval(ann.id, "var('fame') * 10 + var('renown')"), 12);
  await again.refused('forbidden', 'chat', { text: 'hello' });
  const { entries } = await server.ok('ledger.item', { item: sword });
  assert.deepEqual(entries.map(({ cause, change }) => `${cause} ${change}`), ['shop.buy 1', 'item.destroy -1', 'rollback 1']);
  assert.deepEqual(fs.readdirSync(path.dirname(backup)), [path.basename(backup)]);
});

test('what was traded, stashed or dropped stays gone, through splits and merges; what came stays', async (t) => {
  const [server, ann, bob] = await openRecorded(t, 2);
  const [sword, bobs] = [await buySword(ann), await buySword(bob)];
  await buyOre(ann, 10);
  await buyOre(bob, 5);
  await server.ok('backup');

  const { item: part } = await ann.ok('item.split', { item: 'ore', count: 3 });
  await give(ann, bob, { items: [part, sword], wallet: { gold: 25 } });
  await ann.ok('item.split', { item: 'ore', count: 2, to: 'stash' });
  await ann.ok('item.drop', { item: 'ore', count: 1 });
  await bob.ok('item.pick_up');
  await give(bob, ann, { items: [bobs], wallet: { gold: 5 } });
  await ann.ok('item.destroy', { item: 'ore', count: 4 });

  for (let times = 0; times < 2; times++) {
    await rollBack(server, ann);
    await rollBack(server, bob);
    assert.deepEqual(await holdings(server, ann), { gold: 60 - 25 + 5, ore: 10 - 3 - 2 - 1, sword: 1 });
    assert.deepEqual(await holdings(server, bob), { gold: 70 + 25 - 5, ore: 5 + 3 + 1, sword: 1 });
  }
  assert.deepEqual(tally((await server.ok('account.export', { account: ann.account })).stash), { ore: 2 });
  const [annAgain, bobAgain] = [await rejoin(server, ann), await rejoin(server, bob)];
  assert.deepEqual([annAgain.items('sword')[0].id, bobAgain.items('sword')[0].id], [bobs, sword]);
  assert.deepEqual(bobAgain.items('ore').map(({ count, place }) => [count, place]), [[9, 'bag']]);
});

test('what went to another of the account stays there, and that one is not disturbed', async (t) => {
  const [server, ann] = await openRecorded(t, 1);
  const first = { ...ann };
  const sword = await buySword(ann);
  await server.ok('backup');
  await ann.ok('item.move', { item: sword, to: 'stash' });
  await switchTo(ann, (await ann.ok('character.create', { name: 'Second' })).character);
  await ann.ok('item.move', { item: sword, to: 'bag' });
  await rollBack(server, first);
  await ann.sync();
  assert.deepEqual([await holdings(server, first), await holdings(server, ann)], [{ gold: 80 }, { gold: 100, sword: 1 }]);
  assert.match((await refusal(server, 'not_found', 'character.rollback', { character: ann.id })).message, /has no character/);
});

test('a gift through the logic of the game changes hands too', async (t) => {
  const pay = { target: 'any', actions: [{ do: 'take', currency: 'gold', count: 30, on: 'source' }, { do: 'give', currency: 'gold', count: 30 }] };
  const [server, ann, bob] = await openRecorded(t, 2, { abilities: { pay }, actors: { pedlar: { abilities: ['pay'] } } });
  await server.ok('backup');
  await ann.ok('cast', { ability: 'pay', target: bob.id });
  await rollBack(server, ann);
  await rollBack(server, bob);
  assert.deepEqual([await holdings(server, ann), await holdings(server, bob)], [{ gold: 70 }, { gold: 130 }]);
});

test('what was sold or crafted does not come back unasked once its proceeds have been passed on', async (t) => {
  const [server, ann, bob, cat] = await openRecorded(t, 3);
  const sword = await buySword(ann);
  await buyOre(cat, 2);
  await server.ok('backup');
  await ann.ok('shop.sell', { shop: 'stall', item: sword });
  await give(ann, bob, { wallet: { gold: 80 + 10 } });
  await cat.ok('craft', { recipe: 'smelt' });
  await cat.ok('item.move', { item: 'ingot', to: 'stash' });
  for (const [player, def, count, held] of [[ann, 'gold', 10, {}], [cat, 'ingot', 1, { gold: 95 }]]) {
    const { details } = await refusal(server, 'wrong_state', 'character.rollback', { character: player.id });
    assert.deepEqual(details, { reason: 'shortfall', def, count });
    await player.sync();
    assert.deepEqual(await holdings(server, player), held);
  }

  await give(bob, ann, { wallet: { gold: 10 } });
  await rollBack(server, ann);
  assert.deepEqual([await holdings(server, ann), await holdings(server, bob)], [{ sword: 1 }, { gold: 180 }]);
});

test('the operator is told of what cannot be recalled, and of what cannot be made again', async (t) => {
  const [server, ann, bob] = await openRecorded(t, 2);
  const bobs = await buySword(bob);
  await buyOre(bob, 6);
  await server.ok('backup');
  await server.run(ann.id, { do: 'give', currency: 'gold', count: 500 });
  const bought = await buySword(ann);
  await give(ann, bob, { wallet: { gold: 300 } });
  await give(bob, ann, { items: [bobs, bob.items('ore')[0].id] });
  await ann.ok('item.destroy', { item: bobs });
  await ann.ok('item.destroy', { item: 'ore', count: 6 });
  assert.deepEqual((await rollBack(server, ann, { allow_shortfall: true })).holdings, [
    { currency: 'gold', from: 280, to: 0, saved: 100, transferred: -300, shortfall: 200 },
    { item: 'ore', from: 0, to: 6, saved: 0, transferred: 6 },
    { item: 'sword', from: 1, to: 0, saved: 0, transferred: 1, lost: 1, removed: [bought] },
  ]);
  assert.deepEqual(await holdings(server, ann), { ore: 6 });
});

test('a backup is the newest, a named one or the newest before a time; a key makes it happen once', async (t) => {
  const [server, ann] = await openRecorded(t, 1);
  await refusal(server, 'not_found', 'character.rollback', { character: ann.id });
  const backups = [];
  for (let i = 0; i < 3; i++) {
    await buyOre(ann, 1);
    backups.push((await server.ok('backup')).path);
  }
  const ore = async (choice) => (await rollBack(server, ann, choice), (await holdings(server, ann)).ore);
  const last = path.basename(backups[2]).replace(/questd-(....)(..)(..)T(..)(..)(.*)\.db/, '$1-$2-$3T$4:$5:$6');
  assert.equal(await ore({ backup: path.basename(backups[0]) }), 1);
  assert.equal(await ore({}), 3);
  assert.equal(await ore({ before: last }), 2);
  assert.equal(await ore({ before: Date.parse(last) + 1 }), 3);
  assert.equal(await ore({ backup: backups[0], key: 'ticket' }), 1);
  await server.run(ann.id, { do: 'give', item: 'ore', count: 5 });
  fs.rmSync(backups[0]);
  assert.equal(await ore({ backup: backups[0], key: 'ticket' }), 6);

  fs.writeFileSync(backups[1], 'This is not a database, though it is long enough for one.'.repeat(9));
  for (const [code, choice] of [
    ['not_found', { before: '2001-01-01T00:00:00Z' }],
    ['not_found', { backup: server.database }],
    ['not_found', { character: '999' }],
    ['storage_unavailable', { backup: backups[1] }],
    ['bad_request', { before: 'yesterday' }],
    ['bad_request', { before: 1, backup: backups[2] }],
    ['bad_request', { name: 'Other' }],
  ]) await refusal(server, code, 'character.rollback', { character: ann.id, ...choice });
});

test('past a fold, only keep_holdings goes back; up to one, all does', async (t) => {
  const [server, ann, bob] = await openRecorded(t, 2, { variables: { fame: { scope: 'character' } } });
  await server.ok('backup');
  await server.ok('ledger.fold', { days: 0 });
  await give(ann, bob, { wallet: { gold: 40 } });
  await buyOre(ann, 1);
  await server.run(ann.id, { do: 'set', variable: 'fame', to: 7 });
  assert.equal((await rollBack(server, ann, { dry_run: true })).holdings[0].to, 60);

  await server.ok('ledger.fold', { days: 0 });
  assert.equal((await refusal(server, 'wrong_state', 'character.rollback', { character: ann.id })).details.reason, 'folded');
  await ann.sync();
  assert.deepEqual((await rollBack(server, ann, { keep_holdings: true })).holdings, []);
  assert.deepEqual([await holdings(server, ann), await server.eval(ann.id, "var('fame')")], [{ gold: 58, ore: 1 }, 0]);
});

test('a backup from a time that a restore has undone is refused', async (t) => {
  const [server, ann, bob] = await openBazaar(t, 2);
  const { path: older } = await server.ok('backup');
  await give(bob, ann, { wallet: { gold: 100 } });
  await server.ok('backup');
  await server.stop();
  fs.copyFileSync(older, server.database);
  await server.boot();
  for (const more of [0, 5]) {
    for (let i = 0; i < more; i++) await server.run(bob.id, { do: 'give', item: 'ore' });
    assert.equal((await refusal(server, 'wrong_state', 'character.rollback', { character: ann.id })).details.reason, 'other_history');
  }
});

test('renamed and removed content is counted as the same thing', async (t) => {
  const [server, ann, bob] = await openBazaar(t, 2);
  await buyOre(ann, 10);
  await server.run(ann.id, { do: 'give', currency: 'gems', count: 9 });
  await server.ok('backup');
  await give(ann, bob, { items: [(await ann.ok('item.split', { item: 'ore', count: 3 })).item], wallet: { gems: 4 } });
  await server.run(ann.id, { do: 'give', currency: 'gems', count: 50 });
  const changed = { items: { ore: null, rock: { stack: 10, renamed_from: ['ore'] } }, shops: null, recipes: null };
  await server.restart(bazaar({ ...changed, currencies: { gems: null } }));
  await (await rejoin(server, ann)).ok('item.split', { item: 'rock', count: 2, to: 'stash' });
  await rollBack(server, ann);
  await server.restart(bazaar(changed));
  assert.deepEqual(await holdings(server, ann), { gold: 80, gems: 5, rock: 5 });
});

test('a deleted character comes back without what it had passed on', async (t) => {
  const [server, ann, bob] = await openRecorded(t, 2);
  const { name } = ann.me;
  const sword = await buySword(ann);
  await server.ok('backup');
  await give(ann, bob, { wallet: { gold: 30 } });
  await server.ok('character.delete', { character: ann.id });
  await bob.ok('character.create', { name });
  assert.equal((await refusal(server, 'wrong_state', 'character.rollback', { character: ann.id })).details.reason, 'taken');
  assert.equal((await rollBack(server, ann, { name: 'Phoenix' })).undeleted, true);
  const again = await rejoin(server, ann);
  assert.deepEqual([again.id, again.me.name, again.state.wallet.gold, again.items('sword')[0].id], [ann.id, 'Phoenix', 50, sword]);

  await server.ok('account.delete', { account: ann.account });
  await refusal(server, 'not_found', 'character.rollback', { character: ann.id });
});

test('a player who keeps entering and dropping things while it runs doubles nothing', async (t) => {
  const [server, ann] = await openRecorded(t, 1, { items: { ore: { stack: 1000 } } });
  await server.run(ann.id, { do: 'give', item: 'ore', count: 1000 });
  await server.ok('backup');
  let isOver = false;
  let hasDropped = false;
  const persist = async () => {
    while (!isOver) {
      try {
        const client = await server.connect();
        await client.ok('auth.resume', { session: ann.session });
        while (!isOver && !(await client.request('character.enter', { character: ann.id })).ok);
        while (!isOver) hasDropped = (await client.request('item.drop', { item: 'ore', count: 1 })).ok || hasDropped;
      } catch (error) {
        assert.match(error.message, /closed with 4002|not connected/);
      }
    }
  };
  const playing = persist();
  await eventually(() => hasDropped);
  for (let i = 0; i < 15; i++) await rollBack(server, ann);
  isOver = true;
  await playing;
  const [{ dropped }] = await sql(server.database, "SELECT -total(change) AS dropped FROM ledger WHERE cause = 'item.drop'");
  assert.ok(dropped > 0);
  assert.equal((await holdings(server, ann)).ore ?? 0, 1000 - dropped);
});

test('it is on disk before the reply, and is refused whole while the disk fails', async (t) => {
  const { server, disk } = await Disk.serve(t, bazaar());
  const ann = await server.player();
  await server.ok('backup');
  await buyOre(ann, 5);
  disk.fail('sync', 'EIO');
  await refusal(server, 'storage_unavailable', 'character.rollback', { character: ann.id });
  disk.mend();
  await untilHealthy(server);
  assert.deepEqual(await holdings(server, ann), { gold: 90, ore: 5 });
  await rollBack(server, ann);
  await server.stop('SIGKILL');
  await server.boot();
  assert.deepEqual(await holdings(server, ann), { gold: 100 });
});

test('stopping the server with calls under way is clean', async (t) => {
  const server = await Server.start(t, bazaar());
  const ann = await server.player();
  await server.ok('backup');
  const calls = Array.from({ length: 20 }, () => server.admin('character.rollback', { character: ann.id }));
  await Promise.race(calls);
  const outcomes = Promise.allSettled(calls);
  assert.equal(await server.stop(), 0, server.log);
  for (const { value } of await outcomes) assert.ok(!value || value.ok || value.error.code === 'storage_unavailable');
});

test('so is stopping it while the calls wait for a disk that hangs', async (t) => {
  const { server, disk } = await Disk.serve(t, bazaar());
  const ann = await server.player();
  await server.ok('backup');
  disk.hold('sync');
  const buying = buyOre(ann, 5);
  await disk.met();
  const calls = ['character.rollback', 'character.export', 'character.rollback'].map((op) => server.admin(op, { character: ann.id }));
  const outcomes = Promise.allSettled([buying, ...calls]);
  await server.ok('status');
  const stopped = server.stop();
  await eventually(() => server.log.includes('stopping'));
  disk.mend();
  assert.equal(await stopped, 0, server.log);
  await outcomes;
  await server.boot();
  assert.deepEqual(await holdings(server, ann), { gold: 90, ore: 5 });
});
