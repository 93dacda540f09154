// Nothing durable is told before it is on disk, whatever the disk does.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { Disk, assertIntact, eventually, health, sql, untilHealthy, untilStalled } = require('./support/disk');
const { DRILL, Server, writeGame } = require('./support/server');

const HELM = { do: 'give', item: 'iron_helm' };
const GOLD = { do: 'give', currency: 'gold', count: 7 };
// Timers are set by a clock that is read once a turn, so one may seem to fire a little early.
const CLOCK_SLACK_MS = 100;

/** An owner with a helm in its bag, and a bystander who sees it. Neither has anything unsaved. */
async function stage(t, settings) {
  const { server, disk } = await Disk.serve(t, settings);
  const [owner, bystander] = [await server.player(), await server.player()];
  await server.run(owner.id, HELM);
  await Promise.all([owner.sync(), bystander.sync()]);
  return { server, disk, owner, bystander };
}

/** Lets a test ask whether the promise has settled. `outcome` resolves to its value or its error. */
function watch(promise) {
  const watched = { isSettled: false };
  watched.outcome = promise.catch((error) => error).finally(() => (watched.isSettled = true));
  return watched;
}

/** Several whole turns of the server's loop: whatever it had sent before has arrived by then. */
async function roundTrips(server, bystander) {
  for (let i = 0; i < 3; i++) await Promise.all([bystander.sync(), health(server)]);
}

const gameTime = async (client) => (await client.request('ping')).t;

describe('while a commit is on its way', () => {
  const requests = {
    equip: { item: 'iron_helm' },
    'item.destroy': { item: 'iron_helm' },
    allocate: { stat: 'str', points: 1 },
    'quest.accept': { quest: 'rat_problem' },
    'character.create': { name: 'Second' },
    'character.leave': {},
    'auth.register': { name: 'Owner', password: 'a long password' },
    cast: { ability: 'guard', key: 'a key is durable' },
  };
  for (const [op, fields] of Object.entries(requests)) {
    test(`the sender of ${op} is told nothing`, async (t) => {
      const { server, disk, owner, bystander } = await stage(t);
      await server.run(owner.id, { do: 'xp', amount: 183 });
      await owner.sync();
      const told = owner.frames.length;
      disk.hold('sync');
      const reply = watch(owner.ok(op, fields));
      await disk.met();
      await roundTrips(server, bystander);
      assert.deepEqual(owner.frames.slice(told), []);
      disk.mend();
      assert.ok(!((await reply.outcome) instanceof Error));
    });
  }

  test('a new guest is not given its account', async (t) => {
    const { server, disk, bystander } = await stage(t);
    const guest = await server.connect();
    disk.hold('sync');
    const login = guest.ok('auth.guest', { device: 'a device never seen before' });
    await disk.met();
    await roundTrips(server, bystander);
    assert.deepEqual(guest.frames, []);
    disk.mend();
    assert.match((await login).account, /^\d+$/);
  });

  test('an admin run is told to neither its caller, a repeat of it, an eval nor the player', async (t) => {
    const { server, disk, owner, bystander } = await stage(t);
    const body = { actor: owner.id, actions: [GOLD], key: 'prize' };
    disk.hold('sync');
    const calls = [watch(server.admin('run', body))];
    await disk.met();
    calls.push(watch(server.admin('run', body)), watch(server.eval(owner.id, "currency('gold')")), watch(owner.sync()));
    await roundTrips(server, bystander);
    assert.deepEqual(calls.map((call) => call.isSettled), [false, false, false, false]);
    assert.equal(owner.state.wallet?.gold ?? 0, 0);
    disk.mend();
    const [first, repeat, gold] = await Promise.all(calls.map((call) => call.outcome));
    assert.deepEqual([first.ok, repeat.ok, gold, owner.state.wallet.gold], [true, true, 7, 7]);
  });

  test('experience that a timer brings is told to neither the player nor the caller of advance', async (t) => {
    const { server, disk, owner, bystander } = await stage(t);
    await owner.ok('cast', { ability: 'fireball', target: owner.find('rat') });
    disk.hold('sync');
    const advance = watch(server.advance(1500));
    await eventually(async () => (await gameTime(bystander)) === 1500);
    await disk.met();
    await roundTrips(server, bystander);
    assert.deepEqual([advance.isSettled, owner.me.xp], [false, 0]);
    disk.mend();
    await Promise.all([advance.outcome, owner.sync()]);
    assert.equal(owner.me.xp, 10);
  });

  test('bystanders see the change and play on', async (t) => {
    const { server, disk, owner, bystander } = await stage(t);
    disk.hold('sync');
    const equip = watch(owner.ok('equip', { item: 'iron_helm' }));
    await disk.met();
    await bystander.ok('cast', { ability: 'strike', target: bystander.find('dummy') });
    assert.equal(bystander.state.actors[bystander.find('dummy')].pools.hp, 10000 - 22);
    assert.equal(bystander.state.actors[owner.id].equipment.helmet.def, 'iron_helm');
    assert.deepEqual([await health(server), equip.isSettled], [200, false]);
  });

  test('replies keep their order, and a later change waits for its own commit', async (t) => {
    const { server, disk, owner, bystander } = await stage(t);
    const told = owner.frames.length;
    disk.hold('sync');
    const replies = [owner.request('equip', { item: 'iron_helm' })];
    await disk.met();
    replies.push(owner.request('ping'), owner.request('no.such.op'), owner.request('unequip', { slot: 'helmet' }));
    replies.push(owner.request('ping'));
    await eventually(() => bystander.sync().then(() => !bystander.state.actors[owner.id].equipment?.helmet));
    disk.hold('write'); // the first commit has written all that it will, so this holds the second
    await Promise.all([replies[2], disk.met()]);
    await roundTrips(server, bystander);
    assert.equal(owner.items('iron_helm')[0].place, 'equipped');
    disk.mend();
    const frames = await Promise.all(replies);
    assert.deepEqual(frames.map((frame) => frame.ok), [true, true, false, true, true]);
    assert.deepEqual(owner.frames.slice(told).filter((frame) => 'id' in frame), frames);
    assert.equal(owner.items('iron_helm')[0].place, 'bag');
  });

  test('a crash loses only what was never told', async (t) => {
    const { server, disk, owner } = await stage(t);
    disk.hold('write');
    const equip = watch(owner.ok('equip', { item: 'iron_helm' }));
    await disk.met();
    await server.stop('SIGKILL');
    assert.equal((await equip.outcome).code, 1006);
    disk.mend();
    const again = await (await server.boot()).player({ device: owner.device });
    assert.deepEqual(again.state.items, owner.state.items);
  });

  test('SIGTERM waits for it, and the reply comes before the close', async (t) => {
    const { server, disk, owner, bystander } = await stage(t);
    disk.hold('sync');
    const equip = owner.request('equip', { item: 'iron_helm' });
    await disk.met();
    const exited = server.stop();
    assert.equal(await bystander.closed, 1012);
    assert.equal(owner.items('iron_helm')[0].place, 'bag');
    disk.mend();
    assert.deepEqual([(await equip).ok, await owner.closed, await exited], [true, 1012, 0]);
  });
});

// These spend their time waiting, so they do it side by side.
describe('as real time passes', { concurrency: true }, () => {
  const faults = {
    'a full disk': (disk) => disk.fail('write', 'ENOSPC'),
    'a failing write': (disk) => disk.fail('write', 'EIO'),
    'a failing sync': (disk) => disk.fail('sync', 'EIO'),
    'a commit that hangs': (disk) => disk.hold('sync'),
  };
  for (const [name, start] of Object.entries(faults)) {
    test(`${name} stops the game, which goes on afterwards with nothing applied twice`, async (t) => {
      const { server, disk, owner, bystander } = await stage(t, { 'server.clock': 'real' });
      start(disk);
      const prize = watch(server.run(owner.id, GOLD, { do: 'give', item: 'potion', count: 2 }));
      await untilStalled(server);

      const stoppedAt = await gameTime(bystander);
      const stalledSince = performance.now();
      await bystander.refused('storage_unavailable', 'cast', { ability: 'guard' });
      await (await server.connect()).refused('storage_unavailable', 'auth.guest', { device: bystander.device });
      const refusal = await server.admin('run', { actor: bystander.id, actions: [GOLD] });
      assert.deepEqual([refusal.status, refusal.error.code], [503, 'storage_unavailable']);
      do assert.equal(await gameTime(bystander), stoppedAt);
      while (await health(server) === 503 && performance.now() < stalledSince + 300);
      assert.deepEqual([prize.isSettled, owner.items('potion')], [false, []]);

      const mendedAt = performance.now();
      disk.mend();
      assert.deepEqual(await prize.outcome, {});
      await untilHealthy(server);
      const resumedAt = await eventually(async () => (await gameTime(bystander)) - stoppedAt);
      assert.ok(resumedAt <= performance.now() - mendedAt + CLOCK_SLACK_MS, 'the stall is not made up for');
      await bystander.ok('cast', { ability: 'guard' });

      await server.stop('SIGKILL');
      await assertIntact(disk.database);
      const again = await (await server.boot()).player({ device: owner.device });
      assert.deepEqual([again.state.wallet.gold, again.items('potion').map((item) => item.count)], [7, [2]]);
      assert.equal(await server.eval(bystander.id, "currency('gold')"), 0);
    });
  }

  test('a slow commit is no stall until it is 5 s old', async (t) => {
    const { server, disk, owner } = await stage(t);
    disk.hold('sync');
    const sentAt = performance.now();
    watch(owner.ok('equip', { item: 'iron_helm' }));
    await untilStalled(server);
    assert.ok(performance.now() - sentAt >= 5000 - CLOCK_SLACK_MS);
    assert.equal((await server.admin('advance', { ms: 1 })).error.code, 'storage_unavailable');
  });

  test('a connection gated for 10 s is closed with 1013, and its keyed retry applies once', async (t) => {
    const { server, disk, owner, bystander } = await stage(t);
    await server.run(owner.id, { do: 'give', item: 'potion', count: 5 });
    await owner.sync();
    const told = owner.frames.length;
    const destroy = { item: 'potion', key: 'only once' };
    disk.fail('write', 'ENOSPC');
    const sentAt = performance.now();
    await assert.rejects(owner.request('item.destroy', destroy), { code: 1013 });
    assert.ok(performance.now() - sentAt >= 10_000 - CLOCK_SLACK_MS);
    assert.deepEqual(owner.frames.slice(told), []);
    await bystander.sync();

    disk.mend();
    await untilHealthy(server);
    const again = await server.player({ device: owner.device });
    await again.ok('item.destroy', destroy);
    assert.equal(again.items('potion')[0].count, 4);
  });

  test('an admin call gated for 10 s gets no answer, and its keyed retry applies once', async (t) => {
    const { server, disk, owner } = await stage(t);
    const body = { actor: owner.id, actions: [GOLD], key: 'prize' };
    disk.fail('sync', 'EIO');
    await assert.rejects(server.admin('run', body), /fetch failed/);
    disk.mend();
    await untilHealthy(server);
    assert.equal((await server.admin('run', body)).ok, true);
    assert.equal(await server.eval(owner.id, "currency('gold')"), 7);
  });

  for (const name of ['a full disk', 'a commit that hangs']) {
    test(`SIGTERM with ${name} exits 1, and what was acknowledged is there`, async (t) => {
      const { server, disk, owner } = await stage(t);
      faults[name](disk);
      const gold = watch(server.run(owner.id, GOLD));
      await disk.met();
      assert.equal(await server.stop(), 1);
      assert.match(server.log, /could not save/);
      assert.ok((await gold.outcome) instanceof Error);
      disk.mend();
      const again = await (await server.boot()).player({ device: owner.device });
      assert.equal(again.items('iron_helm').length, 1);
    });
  }

  test('a backup that outlasts SIGTERM by over 10 s is still answered and audited, and the exit is 0', async (t) => {
    const { server, disk, owner } = await stage(t);
    disk.hold('rename');
    const backup = watch(server.admin('backup'));
    await disk.met();
    const exited = server.stop();
    assert.equal(await owner.closed, 1012);
    await sleep(10_000 + CLOCK_SLACK_MS);
    disk.mend();
    assert.deepEqual([await exited, (await backup.outcome).ok], [0, true]);
    assert.equal((await sql(server.database, "SELECT * FROM audit WHERE op = 'backup'")).length, 1);
  });

  /** Changes a pool, the position, an effect and a cooldown, none of which is durable. */
  async function guardAndStep(player) {
    await player.ok('move', { to: [5, 4.5] });
    while (player.me.motion) await once(player, 'frame');
    await player.ok('cast', { ability: 'guard' });
  }

  /** Kills the server, checks what guardAndStep left, and resolves to how much of the cooldown had run. */
  async function crashAndCheck(server, { device }) {
    await server.stop('SIGKILL');
    const { me } = await (await server.boot({ 'server.clock': 'manual' })).player({ device });
    const spentMs = 30_000 - me.cooldowns.guard;
    assert.deepEqual([me.pos, me.pools.mp], [[5, 4.5], 90]);
    const shields = Object.values(me.effects ?? {}).map(({ def, ends }) => [def, ends]);
    assert.deepEqual(shields, spentMs < 10_000 ? [['shield', 10_000 - spentMs]] : []);
    return spentMs;
  }

  test('pools, position, effects and cooldowns are saved within 5 s, and again as they run down', async (t) => {
    const server = await Server.start(t, { 'server.clock': 'real' });
    const player = await server.player();
    await guardAndStep(player);
    // An eval is answered once all that is due is on disk, so neither a slow disk nor a process that was held up counts.
    const saveAfter = async (since) => {
      await sleep(since + 5000 - Date.now());
      await server.eval(player.id, 'mp');
      const rows = await sql(server.database, `SELECT saved_ms FROM characters WHERE saved_ms > ${since} AND state LIKE '%guard%'`);
      assert.equal(rows.length, 1, 'nothing was saved in 5 s');
      return rows[0].saved_ms;
    };
    const first = await saveAfter(Date.now());
    const second = await saveAfter(first);
    assert.ok((await crashAndCheck(server, player)) >= second - first - CLOCK_SLACK_MS);
  });

  const occasions = {
    'on leaving': (player) => player.ok('character.leave'),
    'with a durable change': (player) => player.ok('quest.accept', { quest: 'rat_problem' }),
  };
  for (const [occasion, act] of Object.entries(occasions)) {
    test(`pools, position, effects and cooldowns are saved ${occasion}`, async (t) => {
      const server = await Server.start(t, { 'server.clock': 'real' });
      const player = await server.player();
      await guardAndStep(player);
      await act(player);
      assert.ok((await crashAndCheck(server, player)) >= 0);
    });
  }

  /** A player whose helm is on disk as worn, while its own row is still from before. */
  async function equipAtRest(t) {
    const server = await Server.start(t);
    const player = await server.player();
    await server.run(player.id, HELM, { do: 'give', item: 'iron_sword' });
    await player.ok('equip', { item: 'iron_helm' });
    const worn = () => sql(server.database, "SELECT def, serial FROM items WHERE place = 'equipped' ORDER BY serial");
    assert.deepEqual(await worn(), [{ def: 'iron_helm', serial: 1 }]);
    return { server, player, worn };
  }

  test('after an equip and a crash, what is worn next still counts as later', async (t) => {
    const { server, player, worn } = await equipAtRest(t);
    await server.stop('SIGKILL');
    await server.boot();
    await (await server.player({ device: player.device })).ok('equip', { item: 'iron_sword' });
    assert.deepEqual(await worn(), [{ def: 'iron_helm', serial: 1 }, { def: 'iron_sword', serial: 2 }]);
  });

  const inked = () => ({
    'game.dir': writeGame({
      'inks.json': {
        effects: { tattoo: { modifiers: [{ stat: 'str', flat: 'amount' }] } },
        items: {
          ink: { on_use: [{ do: 'apply', effect: 'tattoo', amount: 9 }] },
          ticking_helm: { slot: 'helmet', hooks: [{ event: 'schedule', every: 60, actions: [{ do: 'heal', amount: 1 }] }] },
        },
      },
    }, DRILL),
  });

  test('an item that renews a lasting effect is not used up in a commit that lacks the effect', async (t) => {
    const server = await Server.start(t, inked());
    const player = await server.player();
    const bare = player.me.stats.str;
    await server.run(player.id, { do: 'give', item: 'ink' }, { do: 'apply', effect: 'tattoo', amount: 2 });
    await player.ok('item.use', { item: 'ink' });
    await server.stop('SIGKILL');
    const again = await (await server.boot()).player({ device: player.device });
    assert.deepEqual([again.items('ink').length, again.me.stats.str], [0, bare + 9]);
  });

  test("the commit that takes an item off also drops the item's timer", async (t) => {
    const server = await Server.start(t, inked());
    const player = await server.player();
    const timed = async () => (await sql(server.database, "SELECT id FROM characters WHERE state ->> 'hooks' IS NOT NULL")).length;
    await server.run(player.id, { do: 'give', item: 'ticking_helm' });
    await player.ok('equip', { item: 'ticking_helm' });
    assert.equal(await timed(), 1);
    await player.ok('unequip', { slot: 'helmet' });
    assert.equal(await timed(), 0);
  });

  test("a character's own row follows an equip unasked", async (t) => {
    const { server } = await equipAtRest(t);
    const query = "SELECT id FROM characters WHERE state ->> 'serial' = 1";
    await eventually(async () => (await sql(server.database, query)).length, 500);
  });
});
