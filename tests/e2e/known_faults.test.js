// Faults that other RPG servers have shipped, each as a small case that must come out right.
// A trade that is cut in half by a crash is in half_a_trade.test.js.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { describe, test } = require('node:test');
const { propose } = require('./support/bazaar');
const { Disk, assertIntact, eventually, untilHealthy, untilStalled } = require('./support/disk');
const { DRILL, ROOT, Server, TOKEN, scratch, verify, writeGame } = require('./support/server');

// The yard has the drill game's ids and figures in another spelling. It is not part of this repository.
const GAMES = { drill: DRILL, yard: path.join(ROOT, '../shared/yard') };
const QUEST = { quest: 'rat_problem' };
const POISON = { do: 'apply', effect: 'poison' };

const give = (item, count = 1) => ({ do: 'give', item, count });
const damageTaken = (player) => player.events.filter((event) => event.ev === 'damage').map((event) => event.amount);
const places = (player, def) => player.items(def).map((item) => item.place).sort();

/** Thousands of steps through `fetch` would take most of this file's time. */
async function advanceInSteps(server, totalMs, stepMs) {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 4 });
  const options = { agent, method: 'POST', headers: { authorization: `Bearer ${TOKEN}` } };
  const step = (ms) => new Promise((resolve, reject) => {
    const onReply = (reply) => reply.resume().on('end', resolve);
    http.request(`${server.adminUrl}/v1/advance`, options, onReply).on('error', reject).end(JSON.stringify({ ms }));
  });
  const steps = [];
  for (let left = totalMs; left > 0; left -= stepMs) steps.push(step(Math.min(left, stepMs)));
  await Promise.all(steps).finally(() => agent.destroy());
}

/** Leaves the quest ready to turn in, with 20 xp from its two rats. A strike takes 22 of a rat's 40. */
async function huntRats(server, player, tails) {
  await player.ok('quest.accept', QUEST);
  for (const waitMs of [1000, 5000, 1000, 5000]) {
    await player.ok('cast', { ability: 'strike', target: player.find('rat') });
    await server.advance(waitMs);
    await player.sync();
  }
  await server.run(player.id, give('rat_tail', tails));
  await player.sync();
  assert.deepEqual([player.state.quests.rat_problem.status, player.me.xp], ['ready', 20]);
}

async function assertRefusedWithoutChange(player, code, op, fields) {
  await player.sync();
  const before = structuredClone(player.state);
  await player.refused(code, op, fields);
  await player.ok('resync');
  for (const part of ['items', 'wallet', 'quests']) assert.deepEqual(player.state[part], before[part]);
  assert.deepEqual([player.me.level, player.me.xp], [before.actors[player.id].level, before.actors[player.id].xp]);
}

for (const [name, folder] of Object.entries(GAMES)) {
  const settings = { 'game.dir': folder };

  async function stage(t, ...actions) {
    const server = await Server.start(t, settings);
    const player = await server.player();
    if (actions.length) await server.run(player.id, ...actions);
    return { server, player };
  }

  /** The same, with more definitions in the game. */
  async function stageWith(t, files) {
    const server = await Server.start(t, { 'game.dir': writeGame(files, folder) });
    return { server, player: await server.player() };
  }

  /** Leaves, lets a minute pass, restarts the server and enters again, at game time 0. */
  async function relog(server, player) {
    await player.ok('character.leave');
    await server.advance(60_000);
    return (await server.restart()).player({ device: player.device });
  }

  describe(`in the ${name} game`, { skip: !fs.existsSync(folder) && `${folder} is absent` }, () => {
    test('a stat does not drift, however often gear and effects come and go', async (t) => {
      const { server, player } = await stage(t, give('vigor_ring'), give('titan_charm'));
      const putOn = () => ['vigor_ring', 'titan_charm'].map((item) => player.ok('equip', { item }));
      const takeOff = () => ['ring_left', 'accessory'].map((slot) => player.ok('unequip', { slot }));
      for (let batch = 0; batch < 100; batch++) {
        const isFortified = batch % 2 === 0;
        if (isFortified) await server.run(player.id, { do: 'apply', effect: 'fortify' });
        await Promise.all([...Array.from({ length: 99 }, () => [...putOn(), ...takeOff()]).flat(), ...putOn()]);
        assert.equal(player.me.stats.max_hp, isFortified ? 288 : 264); // 200 x 1.2 x 1.2, or 200 x 1.1 x 1.2
        await server.advance(6000);
        await Promise.all(takeOff());
      }
      assert.deepEqual([player.me.stats.max_hp, await server.eval(player.id, 'max_hp')], [200, 200]);
    });

    for (const stepMs of [8000, 49, 1]) {
      test(`poison deals its last tick when time moves in steps of ${stepMs} ms`, async (t) => {
        const { server, player } = await stage(t, POISON);
        await advanceInSteps(server, 8000, stepMs);
        assert.equal((await player.request('ping')).t, 8000);
        assert.deepEqual(damageTaken(player), Array(8).fill(5));
        assert.deepEqual([player.me.pools.hp, await server.eval(player.id, "effect('poison')")], [160, 0]);
      });
    }

    test('logging out does not cure poison', async (t) => {
      const { server, player } = await stage(t, POISON);
      await server.advance(3000);
      const again = await relog(server, player);
      assert.equal(again.me.pools.hp, 185);
      await server.advance(60_000);
      await again.sync();
      assert.deepEqual([damageTaken(again), again.me.pools.hp], [[5, 5, 5, 5, 5], 160]);
    });

    test('logging out does not reset a cooldown', async (t) => {
      const { server, player } = await stage(t);
      await player.ok('cast', { ability: 'guard' });
      await server.advance(10_000);
      const again = await relog(server, player);
      assert.equal(again.me.cooldowns.guard, 20_000);
      await server.advance(19_999);
      await again.refused('on_cooldown', 'cast', { ability: 'guard' });
      await server.advance(1);
      await again.ok('cast', { ability: 'guard' });
    });

    test('entering right after a dropped connection does not load what a slow disk still holds', async (t) => {
      const { server, disk } = await Disk.serve(t, settings);
      const player = await server.player();
      await server.run(player.id, give('iron_helm'));
      disk.slow('sync', 1000);
      player.request('equip', { item: 'iron_helm' }).catch(() => {}); // the reply may never come
      await disk.met();
      player.socket.terminate();
      const again = await server.connect();
      await again.ok('auth.resume', { session: player.session });
      await again.ok('character.enter', { character: player.id });
      assert.deepEqual(places(again, 'iron_helm'), ['equipped']);
      assert.equal(again.state.actors[player.id].stats.max_hp, 250);
    });

    test('a character entered twice is one actor, and the first connection is closed', async (t) => {
      const { server, player } = await stage(t, give('iron_helm'));
      const second = await server.player({ device: player.device });
      assert.equal(await player.closed, 4001);
      const witness = await server.player();
      const heroes = Object.keys(witness.state.actors).filter((id) => witness.state.actors[id].def === 'hero');
      assert.deepEqual(heroes.sort(), [player.id, witness.id].sort());
      await second.ok('equip', { item: 'iron_helm' });
      assert.deepEqual(places(second, 'iron_helm'), ['equipped']);
    });

    test('a kill counts for all who struck, not for the last alone', async (t) => {
      const { server, player } = await stage(t);
      const hunters = [player, await server.player()];
      for (const hunter of hunters) await hunter.ok('quest.accept', QUEST);
      for (const hunter of hunters) await hunter.ok('cast', { ability: 'strike', target: hunter.find('rat') });
      for (const hunter of hunters) {
        await hunter.sync();
        assert.deepEqual([hunter.state.quests.rat_problem.progress.rats, hunter.me.xp], [1, 10]);
      }
    });

    test('items held before a quest is accepted count for it', async (t) => {
      const { player } = await stage(t, give('rat_tail', 2));
      await player.ok('quest.accept', QUEST);
      assert.equal(player.state.quests.rat_problem.progress.tails, 2);
    });

    test('two turn-ins sent together reward once', async (t) => {
      const { server, player } = await stage(t);
      await huntRats(server, player, 4);
      const replies = await Promise.all([1, 2].map(() => player.request('quest.turn_in', QUEST)));
      assert.deepEqual(replies.map((reply) => reply.ok), [true, false]);
      assert.deepEqual([player.state.wallet.gold, places(player, 'iron_helm')], [50, ['bag']]);
      assert.equal(player.items('rat_tail')[0].count, 2);
    });

    test('a reward that would not fit refuses the turn-in, unless taking the items makes room', async (t) => {
      const { server, player } = await stage(t, give('iron_sword', 7));
      await huntRats(server, player, 3);
      await assertRefusedWithoutChange(player, 'bag_full', 'quest.turn_in', QUEST);
      await player.ok('item.destroy', { item: 'rat_tail' });
      await player.ok('quest.turn_in', QUEST);
      assert.deepEqual([places(player, 'iron_helm'), places(player, 'rat_tail')], [['bag'], []]);
    });

    test("a currency's cap refuses the turn-in before any of it happens", async (t) => {
      const { server, player } = await stage(t, { do: 'give', currency: 'gold', count: 999_980 });
      await huntRats(server, player, 2);
      await assertRefusedWithoutChange(player, 'limit_reached', 'quest.turn_in', QUEST);
    });

    test('a swap with a full bag loses nothing', async (t) => {
      const { server, player } = await stage(t, give('iron_sword'));
      await player.ok('equip', { item: 'iron_sword' });
      const worn = player.me.equipment.weapon.item;
      await server.run(player.id, give('iron_sword', 8));
      await player.ok('equip', { item: 'iron_sword' });
      assert.equal(player.state.items[worn].place, 'bag');
      assert.deepEqual(places(player, 'iron_sword'), [...Array(8).fill('bag'), 'equipped']);
      await assertRefusedWithoutChange(player, 'bag_full', 'unequip', { slot: 'weapon' });
    });

    test('two who each hurt whoever hurts them do so once each', async (t) => {
      const hooks = [{ event: 'damage_taken', actions: [{ do: 'damage', type: 'poison', amount: 7, on: 'source' }] }];
      const { server, player } = await stageWith(t, { 'spite.json': { effects: { spite: { hooks } } } });
      const dummy = player.find('dummy');
      for (const actor of [player.id, dummy]) await server.run(actor, { do: 'apply', effect: 'spite' });
      await player.ok('cast', { ability: 'strike', target: dummy });
      await server.advance(1000);
      await player.sync();
      assert.deepEqual(damageTaken(player), [22, 7, 7]);
      assert.deepEqual([player.state.actors[dummy].pools.hp, player.me.pools.hp], [10_000 - 29, 200 - 7]);
    });

    test('an offer that is emptied after the other side accepted makes no trade', async (t) => {
      const { server, player: honest } = await stage(t, give('iron_helm'));
      const cheat = await server.player();
      await server.run(cheat.id, give('iron_sword'));
      const agreed = await propose(honest, cheat, { items: ['iron_helm'] }, { items: ['iron_sword'] });
      const { revision } = await cheat.ok('trade.offer', { items: [] });
      await assertRefusedWithoutChange(cheat, 'wrong_state', 'trade.accept', agreed);
      await cheat.ok('trade.accept', { revision });
      await assertRefusedWithoutChange(honest, 'wrong_state', 'trade.accept', agreed);

      await server.restart();
      const held = async ({ device }) => Object.values((await server.player({ device })).state.items).map((item) => item.def);
      assert.deepEqual([await held(honest), await held(cheat)], [['iron_helm'], ['iron_sword']]);
    });

    // The top four bits of a tile's id say how it is flipped or turned.
    const ROW = [0, 1, 0x80000001, 0x40000001, 0x20000001, 0x10000001, 0xf0000001, 0];
    const size = { orientation: 'orthogonal', width: ROW.length, height: 2, tilewidth: 16, tileheight: 16 };
    const tiles = [...ROW, ...ROW.map(() => 0)];
    const MAPS = {
      'maps/row.tmj': {
        ...size,
        tilesets: [{ firstgid: 1, name: 'stone', tilewidth: 16, tileheight: 16, tilecount: 1 }],
        layers: [{ type: 'tilelayer', name: 'walls', width: ROW.length, height: 2, data: tiles }],
      },
      'maps/row.tmx': `<map ${Object.entries(size).map(([key, value]) => `${key}="${value}"`).join(' ')}>
        <tileset firstgid="1" name="stone" tilewidth="16" tileheight="16" tilecount="1"/>
        <layer name="walls" width="${ROW.length}" height="2"><data encoding="csv">${tiles}</data></layer>
      </map>`,
    };
    for (const [map, content] of Object.entries(MAPS)) {
      test(`a flipped tile blocks as the plain one does, in ${map}`, async (t) => {
        const { server, player } = await stageWith(t, { [map]: content, 'row.json': { zones: { row: { map, solid: ['walls'] } } } });
        await server.run(player.id, { do: 'teleport', zone: 'row', pos: [0.5, 1.5] });
        const outcomes = [];
        for (const x of ROW.keys()) outcomes.push((await player.request('move', { to: [x + 0.5, 0.5] })).error?.details.reason ?? 'walks');
        assert.deepEqual(outcomes, ['walks', ...Array(6).fill('blocked'), 'walks']);
      });
    }

    test('a backup that is taken under load and copied alone has all that was acknowledged before the call', async (t) => {
      const server = await Server.start(t, settings);
      const players = await Promise.all([1, 2, 3, 4].map(() => server.player()));
      const acknowledged = players.map(() => 0);
      let isLoaded = true;
      const load = Promise.all(players.map(async ({ id }, i) => {
        for (; isLoaded; acknowledged[i]++) await server.run(id, { do: 'give', currency: 'gold', count: 1 });
      }));
      t.after(() => (isLoaded = false));
      await eventually(() => Math.min(...acknowledged) >= 20);

      const before = [...acknowledged];
      const copy = path.join(scratch(), 'copy.db');
      fs.copyFileSync((await server.ok('backup')).path, copy);
      isLoaded = false;
      await load;
      verify(copy);
      await server.restart({ 'store.path': copy });
      for (const [i, { device }] of players.entries()) {
        const { gold } = (await server.player({ device })).state.wallet;
        assert.ok(before[i] <= gold && gold <= acknowledged[i], `${gold} gold is not in ${before[i]}..${acknowledged[i]}`);
      }
    });

    test('a full disk acknowledges nothing, and play goes on once it has room', async (t) => {
      const { server, disk } = await Disk.serve(t, settings);
      const player = await server.player();
      await server.run(player.id, give('iron_helm'), give('iron_sword'));
      await player.sync();
      disk.fail('write', 'ENOSPC');
      const equip = player.ok('equip', { item: 'iron_helm' });
      await untilStalled(server);
      assert.deepEqual(places(player, 'iron_helm'), ['bag']);

      disk.mend();
      await Promise.all([equip, untilHealthy(server)]);
      assert.match(server.log, /disk is full/);
      await player.ok('equip', { item: 'iron_sword' });
      await server.stop('SIGKILL');
      await assertIntact(disk.database);
      const again = await (await server.boot()).player({ device: player.device });
      assert.deepEqual([places(again, 'iron_helm'), places(again, 'iron_sword')], [['equipped'], ['equipped']]);
    });
  });
}
