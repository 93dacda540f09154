// Chat, parties, variables and schedules across nodes. Node 0 has the town, 1 the cave and 2 the moor.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Cluster, eventually, isles } = require('./support/cluster');
const { query } = require('./support/postgres');
const { questd, scratch } = require('./support/server');
const { until } = require('./support/waiting');

const GAME = {
  game: {
    chat: { burst: 1000 },
    hooks: [{
      event: 'schedule', every: 60,
      actions: [
        { do: 'set', variable: 'days', add: 1 },
        { do: 'each', shape: 'world', side: 'any', actions: [{ do: 'cue', name: 'dawn' }] },
      ],
    }],
  },
  variables: { shrine: { scope: 'world', visible: 'public', start: 100 }, days: { scope: 'world', visible: 'public' } },
  effects: {
    banner: { modifiers: [{ stat: 'might', flat: 3 }] },
    festival: { duration: 500, modifiers: [{ stat: 'might', flat: 20 }], on_apply: [{ do: 'cue', name: 'bells' }] },
  },
  ops: {
    donate: { actions: [{ do: 'take', currency: 'gold', count: 1 }, { do: 'set', variable: 'shrine', add: 1 }] },
    rally: { actions: [{ do: 'apply', effect: 'banner', group: 'party' }] },
  },
};

const start = (t, zones) => Cluster.start(t, zones, isles(GAME));
const said = (client) => client.events.filter(({ ev }) => ev === 'chat').map(({ channel, name, text }) => `${channel} ${name}: ${text}`);
const cues = (client, name) => client.events.filter((event) => event.ev === 'cue' && event.name === name && event.target === client.id).length;
const whisper = (name, text) => ({ channel: 'whisper', name, text });
const stored = (cluster, name) => Number(query(cluster.url, `SELECT value FROM variables WHERE name = '${name}'`)[0].value);

async function playerIn(cluster, zone, name) {
  const player = await cluster.player({ name });
  return zone === 'town' ? player : cluster.go(player, zone);
}

async function join(host, guest) {
  await eventually(async () => (await host.request('party.invite', { actor: guest.id })).ok);
  await until(guest, () => guest.state.invitations?.includes(host.id));
  await guest.ok('party.accept', { actor: host.id });
  for (const each of [host, guest]) await until(each, () => each.state.party?.members.includes(guest.id));
}

async function untilParty(leader, ...members) {
  const wanted = members.map(({ id }) => id).join();
  for (const each of members) await until(each, () => each.state.party?.leader === leader.id && each.state.party.members.join() === wanted);
}

test('a whisper crosses nodes, unless it is blocked, muted or for nobody', async (t) => {
  const cluster = await start(t, ['town', 'cave']);
  const ann = await playerIn(cluster, 'town', 'Ann');
  const dee = await playerIn(cluster, 'town', 'Dee');
  const bob = await playerIn(cluster, 'cave', 'Bob');

  await ann.ok('chat', whisper('Bob', 'a "quoted" <b>é</b>'));
  await until(bob, () => said(bob).length);
  assert.deepEqual(bob.events.find(({ ev }) => ev === 'chat'), ann.events.find(({ ev }) => ev === 'chat'));
  assert.deepEqual(said(bob), ['whisper Ann: a "quoted" <b>é</b>']);
  await bob.ok('chat', { channel: 'whisper', actor: ann.id, text: 'back' });
  await until(ann, () => said(ann).includes('whisper Bob: back'));

  await ann.refused('not_found', 'chat', whisper('Nobody', 'hello?'));
  await ann.refused('bad_request', 'chat', whisper('Bob', 'two\nlines'));
  await bob.ok('chat.block', { actor: ann.id });
  await ann.ok('chat', whisper('Bob', 'blocked'));
  await cluster.nodes[0].run(ann.id, { do: 'mute', seconds: 60 });
  await ann.refused('forbidden', 'chat', whisper('Bob', 'muted'));
  await dee.ok('chat', whisper('Bob', 'last'));
  await until(bob, () => said(bob).length > 2);
  assert.deepEqual(said(bob).slice(2), ['whisper Dee: last']);

  await bob.ok('character.leave');
  await eventually(async () => (await dee.request('chat', whisper('Bob', 'gone?'))).error?.code === 'not_found');
});

test('a party forms, talks, changes its leader and ends over three nodes', async (t) => {
  const cluster = await start(t, ['town', 'cave', 'moor']);
  const ann = await playerIn(cluster, 'town', 'Ann');
  const bob = await playerIn(cluster, 'cave', 'Bob');
  const cy = await playerIn(cluster, 'moor', 'Cyd');
  await join(ann, bob);
  await ann.ok('game.rally');
  await join(ann, cy);
  await untilParty(ann, ann, bob, cy);
  assert.deepEqual(bob.state.party.elsewhere, [
    { actor: ann.id, name: 'Ann', zone: 'town', level: 1 },
    { actor: cy.id, name: 'Cyd', zone: 'moor', level: 1 },
  ]);
  for (const each of [bob, cy]) await until(each, () => each.me.stats.might === 13);

  await cy.ok('chat', { channel: 'party', text: 'here' });
  for (const each of [ann, bob, cy]) await until(each, () => said(each).includes('party Cyd: here'));
  await bob.refused('forbidden', 'party.kick', { actor: cy.id });
  await ann.ok('party.promote', { actor: cy.id });
  await untilParty(cy, ann, bob, cy);
  await cy.ok('party.kick', { actor: ann.id });
  await untilParty(cy, bob, cy);
  await until(ann, () => !ann.state.party && ann.me.stats.might === 10);
  await cy.ok('party.leave');
  await until(bob, () => !bob.state.party);
});

test('a party outlasts handovers, a reload and a rolling restart, and enters one copy', async (t) => {
  const cluster = await start(t, ['town', 'cave']);
  let ann = await playerIn(cluster, 'town', 'Ann');
  let bob = await playerIn(cluster, 'town', 'Bob');
  await join(ann, bob);
  await ann.ok('game.rally');

  bob = await cluster.go(bob, 'cave');
  await untilParty(ann, ann, bob);
  await until(ann, () => ann.state.party.elsewhere?.[0].zone === 'cave');
  await until(bob, () => bob.me.stats.might === 13);
  await cluster.nodes[0].ok('reload');
  await ann.ok('chat', { channel: 'party', text: 'still here' });
  await until(bob, () => said(bob).includes('party Ann: still here'));

  const stopped = cluster.nodes[0].stop();
  ann = await cluster.follow(ann);
  assert.equal(await stopped, 0);
  await untilParty(ann, ann, bob);
  await until(bob, () => !bob.state.party.elsewhere && bob.state.actors[ann.id]);

  await cluster.nodes[0].boot();
  ann = await cluster.follow(ann);
  await untilParty(ann, ann, bob);
  [ann, bob] = await Promise.all([cluster.go(ann, 'crypt'), cluster.go(bob, 'crypt')]);
  await untilParty(ann, ann, bob);
  assert.ok(ann.find('ghoul'));
  assert.equal(bob.find('ghoul'), ann.find('ghoul'));
});

test('when the leader\'s node dies the next member leads, and each journal replays', async (t) => {
  const settings = isles(GAME);
  const cluster = await Cluster.start(t, ['town'], settings);
  const journals = ['cave', 'moor'].map((zone) => path.join(scratch(), zone));
  for (const journal of journals) await cluster.add({ 'node.zones': path.basename(journal), 'journal.path': journal });
  const ann = await playerIn(cluster, 'town', 'Ann');
  const bob = await playerIn(cluster, 'cave', 'Bob');
  const cy = await playerIn(cluster, 'moor', 'Cyd');
  await join(ann, bob);
  await join(ann, cy);
  await ann.ok('game.rally');
  await ann.ok('game.donate');
  await cluster.nodes[0].advance(60_000);
  await ann.ok('chat', { channel: 'party', text: 'a secret' });
  for (const each of [bob, cy]) await until(each, () => said(each).length && each.state.vars.shrine === 101);
  await cluster.nodes[1].ok('reload');

  await cluster.kill(cluster.nodes[0]);
  await untilParty(bob, bob, cy);
  await bob.refused('not_found', 'chat', whisper('Ann', 'hello?'));
  await join(bob, await cluster.enter(ann));

  for (const node of cluster.running) await node.ok('hash');
  for (const node of cluster.running) assert.equal(await node.stop(), 0);
  for (const journal of journals) {
    const { status, stdout } = questd(['replay', '--json', journal, settings['game.dir']]);
    assert.deepEqual([status, JSON.parse(stdout).ending], [0, 'stopped'], stdout);
    assert.ok(JSON.parse(stdout).hashes_matched > 0);
    assert.match(fs.readFileSync(journal, 'utf8'), /party_chat/);
    assert.doesNotMatch(fs.readFileSync(journal, 'utf8'), /a secret/);
  }
});

test('adds on two nodes at once all count, once each, also when one is killed', async (t) => {
  const cluster = await start(t, ['town', 'cave']);
  const ann = await playerIn(cluster, 'town', 'Ann');
  const bob = await playerIn(cluster, 'cave', 'Bob');
  const donate = async (player, times) => {
    for (let i = 0; i < times; i++) await player.ok('game.donate');
  };
  await Promise.all([donate(ann, 50), donate(bob, 50)]);
  assert.equal(stored(cluster, 'shrine'), 200);
  for (const each of [ann, bob]) await until(each, () => each.state.vars.shrine === 200);

  const doomed = Promise.allSettled([donate(bob, 900)]);
  await donate(ann, 20);
  await cluster.kill(cluster.nodes[1]);
  await Promise.all([doomed, donate(ann, 30)]);
  await eventually(() => cluster.owners().cave === 0);
  const back = await cluster.enter(bob);
  const given = 999 - back.state.wallet.gold;
  assert.ok([0, 1].includes(bob.state.wallet.gold - back.state.wallet.gold), 'only the last can be unanswered');
  assert.equal(stored(cluster, 'shrine'), 100 + 100 + given);
  await until(ann, () => ann.state.vars.shrine === 200 + given);

  const late = await cluster.add({ 'node.zones': 'moor' });
  const cy = await playerIn(cluster, 'moor', 'Cyd');
  assert.equal(cy.state.vars.shrine, 200 + given);
  await late.run(cy.id, { do: 'set', variable: 'shrine', to: 0.5 });
  await until(ann, () => ann.state.vars.shrine === 0.5);
  await late.run(cy.id, { do: 'set', variable: 'shrine', add: -1e300 });
  await until(ann, () => ann.state.vars.shrine === -1e300);
});

test('the world\'s schedules and effects reach every node once', async (t) => {
  const cluster = await start(t, ['town', 'cave']);
  const ann = await playerIn(cluster, 'town', 'Ann');
  const bob = await playerIn(cluster, 'cave', 'Bob');
  // A firing is told only to the nodes that the eldest has met, as is a whisper.
  await ann.ok('chat', whisper('Bob', 'ready?'));
  await until(bob, () => said(bob).length);
  await cluster.nodes[1].advance(120_000);
  await cluster.nodes[0].advance(120_000);
  await cluster.nodes[0].run(ann.id, { do: 'apply', effect: 'festival', group: 'world' });
  for (const each of [ann, bob]) {
    await until(each, () => cues(each, 'bells') && each.state.vars.days === 2);
    assert.deepEqual([cues(each, 'dawn'), cues(each, 'bells'), each.me.stats.might], [2, 1, 30]);
  }
  assert.equal(stored(cluster, 'days'), 2);

  const late = await cluster.add({ 'node.zones': 'moor' });
  const cy = await playerIn(cluster, 'moor', 'Cyd');
  await until(cy, () => cy.me.stats.might === 30);
  await late.run(cy.id, { do: 'remove', effect: 'festival', group: 'world' });
  for (const each of [ann, bob]) await until(each, () => each.me.stats.might === 10);
});
