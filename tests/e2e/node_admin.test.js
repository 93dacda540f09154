// A game master's work on a world of two nodes: each op is asked of the node that does not have its player.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { isDeepStrictEqual } = require('node:util');
const { Cluster } = require('./support/cluster');
const { eventually } = require('./support/disk');
const { scrape } = require('./support/metrics');
const { execute, query } = require('./support/postgres');
const { TOKEN, scratch, writeGame } = require('./support/server');
const { GAME, arrive, cross, twoShores } = require('./support/shores');
const { until } = require('./support/waiting');

const gold = (count) => [{ do: 'give', currency: 'gold', count }];
const noticed = (player, kind) => until(player, () => player.events.some((event) => event.ev === 'notice' && event.kind === kind));
const names = ({ characters }) => characters.map(({ name }) => name).sort();

async function guest(server) {
  const client = await server.connect();
  const { account, session } = await client.ok('auth.guest', { device: `device-${Math.random()}`.padEnd(20, '0') });
  const { character } = await client.ok('character.create', { name: `G${account}` });
  return Object.assign(client, { account, session, id: character });
}

test('ops on one account', async (t) => {
  const { west, east } = await twoShores(t, {}, { 'backup.dir': scratch() });

  await t.test('a keyed change is made and audited once, whichever nodes are asked', async () => {
    const ada = await west.player();
    const body = { actor: ada.id, actions: gold(7), key: 'ticket-1' };
    const headers = { 'authorization': `Bearer ${TOKEN}`, 'x-operator': 'Zoe' };
    assert.equal((await fetch(`${east.adminUrl}/v1/run`, { method: 'POST', headers, body: JSON.stringify(body) })).status, 200);
    await Promise.all([east.ok('run', body), west.ok('run', body), east.ok('run', body)]);
    await ada.sync();
    assert.equal(ada.state.wallet.gold, 7);
    const { entries } = await east.ok('audit', { account: ada.account });
    assert.deepEqual(entries.map(({ op, operator, address, arguments: { key } }) => [op, operator, address, key]), [['run', 'Zoe', '127.0.0.1', 'ticket-1']]);
  });

  await t.test('a refusal comes back as the holder gives it', async () => {
    const ada = await west.player();
    const body = { actor: ada.id, actions: [{ do: 'take', currency: 'gold', count: 3 }] };
    const refusal = await east.admin('run', body);
    assert.equal(refusal.error.code, 'not_enough');
    assert.deepEqual(refusal, await west.admin('run', body));
    assert.equal((await east.admin('run', { actor: '999999999999', actions: gold(1) })).error.code, 'not_found');
  });

  await t.test('a monster is found on its own node', async () => {
    const ada = await west.player();
    assert.equal(await east.eval(ada.find('gull'), 'wit'), 3);
  });

  await t.test('tell, mute, rename, inspect, ban and unban', async () => {
    const ada = await west.player();
    const character = ada.id;
    assert.deepEqual(await east.ok('tell', { character, text: 'Hello' }), { told: 1 });
    await noticed(ada, 'message');
    await east.ok('mute', { character });
    assert.equal((await ada.refused('forbidden', 'chat', { text: 'Hi' })).details.reason, 'muted');
    await east.ok('character.rename', { character, name: 'Adelaide' });
    await until(ada, () => ada.me.name === 'Adelaide');
    assert.deepEqual(names(await east.ok('inspect', { character })), ['Adelaide']);
    assert.deepEqual(await east.ok('ban', { character }), { closed: 1 });
    assert.equal(await ada.closed, 4002);
    for (const node of [west, east]) await (await node.connect()).refused('forbidden', 'auth.guest', { device: ada.device });
    await west.ok('unban', { character });
    await (await east.connect()).ok('auth.guest', { device: ada.device });
  });

  await t.test('a made password works, and is told only to the caller', async () => {
    const owner = await west.connect();
    const { account } = await owner.ok('auth.register', { name: 'owner', password: 'the-first-password' });
    const { password } = await east.ok('account.password', { account });
    assert.equal(await owner.closed, 4002);
    assert.equal((await (await west.connect()).ok('auth.login', { name: 'owner', password })).account, account);
    assert.ok(!JSON.stringify(await west.ok('audit', { account })).includes(password));
  });

  await t.test('an export from one node is imported through the other', async () => {
    const ada = await west.player();
    await east.run(ada.id, ...gold(5));
    const saved = await east.ok('character.export', { character: ada.id });
    await east.run(ada.id, ...gold(10));
    await east.ok('character.import', { account: ada.account, export: saved });
    assert.equal(await ada.closed, 4002);
    assert.equal((await west.player({ device: ada.device })).state.wallet.gold, 5);
  });

  await t.test('a rollback uses the backups of the holder, and is done once for its key', async () => {
    const bo = await cross(await west.player(), east);
    await west.run(bo.id, ...gold(5));
    await east.ok('backup');
    await west.run(bo.id, ...gold(10));
    const body = { character: bo.id, key: 'ticket-2' };
    const report = await west.ok('character.rollback', body);
    assert.deepEqual(report.holdings, [{ currency: 'gold', from: 15, to: 5, saved: 5 }]);
    assert.equal(await bo.closed, 4002);
    const again = await arrive(bo, east);
    await west.run(bo.id, ...gold(1));
    assert.deepEqual(await west.ok('character.rollback', body), report);
    await again.sync();
    assert.equal(again.state.wallet.gold, 6);
    await again.close();
  });

  for (const op of ['kick', 'ban', 'account.revoke', 'account.delete']) {
    await t.test(`${op} also closes a connection that is logged in at another node`, async () => {
      const ada = await west.player();
      const visitor = await east.connect();
      await visitor.ok('auth.resume', { session: ada.session });
      await west.ok(op, { account: ada.account });
      assert.deepEqual([await ada.closed, await visitor.closed], [4002, 4002]);
    });
  }

  await t.test('gifts to a character that keeps changing nodes each arrive once', async () => {
    let ada = await west.player();
    let given = 0;
    let isTravelling = true;
    const giving = Promise.all([west, east].map(async (node) => {
      while (isTravelling) {
        await node.run(ada.id, ...gold(1));
        given++;
      }
    }));
    for (const node of [east, west, east, west]) ada = await cross(ada, node, west);
    isTravelling = false;
    await giving;
    await ada.sync();
    assert.equal(ada.state.wallet.gold, given);
  });
});

test('ops on the whole world', async (t) => {
  const { west, east } = await twoShores(t);
  const ada = await west.player({ name: 'Ada' });
  let bo = await cross(await west.player({ name: 'Bo' }), east);

  await t.test('find and status cover both nodes', async () => {
    for (const node of [west, east]) {
      assert.deepEqual(names(await node.ok('find')), ['Ada', 'Bo']);
      for (const name of ['ad', 'bo']) assert.equal((await node.ok('find', { name })).characters[0].online, true);
      await eventually(async () => (await node.ok('status')).world_players === 2);
    }
  });

  await t.test('a broadcast reaches both', async () => {
    assert.deepEqual(await east.ok('broadcast', { text: 'Hear ye' }), { told: 2 });
    await Promise.all([noticed(ada, 'broadcast'), noticed(bo, 'broadcast')]);
  });

  await t.test('a grant is made once, and reaches only those who are older than it, once', async () => {
    const offline = await guest(east);
    await offline.close();
    const grant = { actions: gold(100), key: 'outage' };
    const answers = await Promise.all([east.ok('grant', grant), west.ok('grant', grant)]);
    assert.deepEqual(answers, [{ grant: 1 }, { grant: 1 }]);
    await Promise.all([noticed(ada, 'gift'), noticed(bo, 'gift')]);
    bo = await cross(await cross(bo, west), east);
    const newcomers = await Promise.all([west, east].map(guest));
    await Promise.all(newcomers.map((each) => each.close()));
    const entered = await Promise.all([offline, ...newcomers].map((each) => arrive(each, west)));
    await Promise.all([ada, bo, ...entered].map((each) => each.sync()));
    assert.deepEqual([ada, bo, ...entered].map(({ state }) => state.wallet.gold ?? 0), [100, 100, 100, 0, 0]);
    await Promise.all(entered.map((each) => each.close()));
    await east.ok('grant.cancel', { grant: 1 });
    assert.deepEqual(await west.ok('grant.list'), { grants: [] });
  });

  await t.test('maintenance and the cap hold at once on each node, but not for one who is changing nodes', async () => {
    const late = await guest(west);
    await east.ok('maintenance', { on: true, message: 'Back soon' });
    assert.equal((await late.refused('forbidden', 'character.enter', { character: late.id })).message, 'Back soon');
    bo = await cross(bo, west);
    await west.ok('maintenance', { on: false });
    assert.equal((await east.ok('status')).maintenance, undefined);
    bo = await cross(bo, east);
    await east.ok('player_cap', { max: 1 });
    await late.refused('limit_reached', 'character.enter', { character: late.id });
    bo = await cross(bo, west);
    await east.ok('player_cap', { max: 0 });
    await late.close();
  });

  await t.test('a drain hands its own node\'s players over, and the last node sends them away', async () => {
    await west.ok('drain', { seconds: 600 });
    await (await west.player()).close();
    await west.ok('drain', { seconds: 0 });
    assert.deepEqual([await ada.closed, await bo.closed], [4004, 4004]);
    assert.equal((await east.ok('status')).drain_left, undefined);
    const moved = await arrive(ada, east);
    assert.equal(moved.me.zone, 'west');
    await east.ok('drain', { seconds: 0 });
    assert.equal(await moved.closed, 1012);
  });
});

test('ops on a dead node\'s player wait for its lease to end, and are done once, with a key or without', async (t) => {
  const { cluster, west, east } = await twoShores(t);
  const bo = await cross(await west.player(), east);
  await cluster.kill(east);
  const give = (count, key) => west.ok('run', { actor: bo.id, actions: gold(count), key });
  const [heard] = await Promise.all([west.ok('broadcast', { text: 'Sorry' }), give(9, 'ticket'), give(20)]);
  assert.equal(heard.told, 0);
  assert.equal((await arrive(bo, west)).state.wallet.gold, 29);
  assert.equal((await west.ok('audit', { account: bo.account })).entries.length, 3); // with the teleport
});

test('an op is not done again if the last answer of a dead node waits behind much mail', async (t) => {
  const { cluster: { url }, west, east } = await twoShores(t, { 'node.lease': 60 });
  const bo = await cross(await west.player(), east);
  const [asker, holder] = (await west.ok('nodes')).nodes.map(({ epoch }) => epoch);
  const hasLetter = (to, kind) => query(url, `SELECT entry FROM outbox WHERE recipient = ${to} AND kind = '${kind}'`).length;
  await eventually(() => !hasLetter(holder, 'admin.call') && !hasLetter(asker, 'answer'));
  east.process.kill('SIGSTOP');
  const giving = west.run(bo.id, ...gold(7));
  await eventually(() => hasLetter(holder, 'admin.call'));
  west.process.kill('SIGSTOP');
  // Each is as much as a node reads at once.
  execute(url, `INSERT INTO outbox (recipient, sender, kind, body) SELECT ${asker}, ${holder}, 'filler', repeat('!', 16 << 20) FROM generate_series(1, 3)`);
  east.process.kill('SIGCONT');
  await eventually(() => hasLetter(asker, 'answer'));
  await east.stop('SIGKILL');
  execute(url, `DELETE FROM nodes WHERE epoch = ${holder}`);
  west.process.kill('SIGCONT');
  await giving;
  assert.equal((await arrive(bo, west)).state.wallet.gold, 7);
});

test('the op nodes, the metrics and the log show zones, leases and a node whose content differs', async (t) => {
  const folder = writeGame({ 'game.json': GAME, 'more.json': { items: { shell: {} } } });
  const { west, east } = await twoShores(t, {}, { 'game.dir': folder });
  await west.player();
  const roll = await west.ok('nodes');
  const [first, second] = roll.nodes;
  assert.equal(roll.node, first.epoch);
  assert.deepEqual(roll.nodes.map(({ url, players, differs }) => [url, players, differs]), [[west.gameUrl, 1, []], [east.gameUrl, 0, ['content']]]);
  assert.ok(roll.nodes.every(({ lease, lease_left: left }) => left > 0 && left <= lease));
  assert.deepEqual(roll.zones, [{ zone: 'east', node: second.epoch }, { zone: 'west', node: first.epoch }]);
  const series = ['questd_nodes', 'questd_node_differs{in="content"}', 'questd_node_differs{in="version"}', 'questd_zones{owner="this"}', 'questd_zones{owner="other"}', 'questd_zones{owner="none"}'];
  const read = async (node) => scrape(node).then((samples) => series.map((name) => samples[name]));
  assert.deepEqual([await read(west), await read(east)], [[2, 0, 0, 1, 1, 0], [2, 1, 0, 1, 1, 0]]);
  await eventually(() => west.log.includes(`node ${second.epoch} at ${east.gameUrl} differs in its content`));

  fs.rmSync(path.join(folder, 'more.json'));
  await east.ok('reload');
  await eventually(() => west.log.includes('no node differs any longer'));
});

test('a version that is not that of most nodes, and a schema that is not the database\'s, are reported', async (t) => {
  const { url, nodes: [node] } = await Cluster.start(t, ['']);
  const { node: own } = await node.ok('nodes');
  const reports = async (differences, metrics) => {
    await eventually(async () => isDeepStrictEqual((await node.ok('nodes')).nodes.map(({ differs }) => differs), differences));
    const samples = await scrape(node);
    assert.deepEqual(['content', 'version', 'schema'].map((trait) => samples[`questd_node_differs{in="${trait}"}`]), metrics);
  };
  const addNewerNode = (epoch) => execute(url, `INSERT INTO nodes (epoch, format, lease_ms, expires, url, version, content_hash, is_draining)
    SELECT ${epoch}, format + 1, lease_ms, now() + interval '1 hour', 'ws://newer', '99.0', content_hash, true FROM nodes WHERE epoch = ${own}`);

  addNewerNode(own + 1);
  await reports([[], ['version', 'schema']], [0, 0, 0]);
  // It looks renewed in the future, as does one that renews just as the roll is begun.
  assert.equal((await node.ok('nodes')).nodes[1].lease_left, 10_000);
  await eventually(() => node.log.includes(`node ${own + 1} at ws://newer differs in its version`));

  addNewerNode(own + 2);
  execute(url, 'UPDATE questd SET format = format + 1');
  await reports([['version', 'schema'], [], []], [0, 1, 1]);
  await eventually(() => node.log.includes(`node ${own} at ${node.gameUrl} differs in its schema`));

  execute(url, `UPDATE questd SET format = format - 1; DELETE FROM nodes WHERE epoch != ${own}`);
  await reports([[]], [0, 0, 0]);
});
