// Who is told what: visibility, the view's radius and limit, and subscriptions.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { OPCODE, RawSocket, frame } = require('./support/raw');
const { DRILL, Server, writeGame } = require('./support/server');
const { until } = require('./support/waiting');

// Each id says who may know of it: open_ everyone, own_ the owner, secret_ the server alone.
const VEILED = {
  stats: {
    open_size: { base: 1, visible: 'public' },
    own_wit: { base: 2 },
    secret_luck: { base: 3, visible: 'server' },
  },
  pools: {
    open_fame: { max: 100, start: 50, visible: 'public' },
    own_zeal: { max: 100, start: 50 },
    secret_doom: { max: 100, start: 50, visible: 'server' },
  },
  tags: { open_mark: {}, own_mark: { visible: 'owner' }, secret_mark: { visible: 'server' } },
  damage_types: { doubt: { pool: 'own_zeal' }, fate: { pool: 'secret_doom' } },
  effects: {
    open_glow: { duration: 3, tags: ['open_mark', 'own_mark', 'secret_mark'] },
    own_hunch: { visible: 'owner', duration: 3, period: 1, on_tick: [{ do: 'heal', amount: 1 }] },
    secret_curse: {
      visible: 'server', duration: 3, period: 1,
      modifiers: [{ stat: 'own_wit', flat: -1 }],
      on_tick: [{ do: 'damage', type: 'poison', amount: 1 }],
    },
  },
  items: {
    idol: {
      slot: 'accessory',
      abilities: ['hex', 'wager', 'gamble'],
      modifiers: ['open_size', 'own_wit', 'secret_luck'].map((stat) => ({ stat, flat: 1 })),
    },
    lucky_hat: { slot: 'helmet', requires: 'secret_luck >= 77' },
  },
  abilities: {
    hex: {
      cost: { secret_doom: 30 },
      actions: [{ do: 'apply', effect: 'secret_curse' }, { do: 'heal', pool: 'secret_doom', amount: 1 }],
    },
    wager: { requires: 'secret_luck >= 77' },
    gamble: { requires: "tag('secret_mark')" },
  },
  quests: { omen: { requires: 'secret_doom >= 77', objectives: { word: { talk: 'warden' } } } },
};

const teleport = (x, y) => ({ do: 'teleport', pos: [x, y] });
const idsInView = (client) => Object.keys(client.state.actors).filter((id) => id !== client.id).sort();
const transcript = (client) => JSON.stringify(client.frames);
const syncAll = (...clients) => Promise.all(clients.map((client) => client.sync()));

/** The drill game with more settings for its zone and for the game, and a server for it. */
function startWith(t, { zone = {}, game = {} }) {
  const add = (file, before, more) => {
    const text = fs.readFileSync(path.join(DRILL, file), 'utf8');
    assert.ok(text.includes(before));
    const members = Object.entries(more).map(([key, value]) => `"${key}": ${value}, `);
    return text.replace(before, members.join('') + before);
  };
  const files = { 'ground.json': add('ground.json', '"size"', zone), 'hero.json': add('hero.json', '"bag"', game) };
  return Server.start(t, { 'game.dir': writeGame(files, DRILL) });
}

async function startVeiled(t) {
  const server = await Server.start(t, { 'game.dir': writeGame({ 'veiled.json': VEILED }, DRILL) });
  const [owner, other] = [await server.player(), await server.player()];
  await server.run(owner.id, { do: 'give', item: 'idol' }, { do: 'give', item: 'lucky_hat' });
  return { server, owner, other };
}

/** A player whose requests go out in one write, so that no tick of the server falls between them. */
async function burstingPlayer(t, server, { session, id }) {
  const raw = await RawSocket.upgraded(t, server.gameUrl);
  const burst = async (...requests) => {
    await raw.write(Buffer.concat(requests.map((request, i) => frame(OPCODE.text, JSON.stringify({ id: i, ...request })))));
    for (let reply = {}; reply.id !== requests.length - 1; ) {
      reply = await raw.readJson();
      assert.equal(reply.error, undefined);
    }
  };
  await burst({ op: 'auth.resume', session }, { op: 'character.enter', character: id });
  return burst;
}

test('stats, pools, effects and tags reach only those whom they are visible to', async (t) => {
  const { server, owner, other } = await startVeiled(t);
  await owner.ok('equip', { item: 'idol' });
  await server.run(owner.id, ...Object.keys(VEILED.effects).map((effect) => ({ do: 'apply', effect })));
  const latecomer = await server.player();
  await syncAll(owner, other);

  const veiledIn = ({ stats, pools, effects, tags }) =>
    [...[stats, pools, tags].flatMap(Object.keys), ...Object.values(effects).map(({ def }) => def)]
      .filter((id) => /^(open|own|secret)_/.test(id))
      .sort();
  const open = ['open_fame', 'open_glow', 'open_mark', 'open_size'];
  assert.deepEqual(veiledIn(owner.me), [...open, 'own_hunch', 'own_mark', 'own_wit', 'own_zeal']);
  assert.deepEqual(veiledIn(other.state.actors[owner.id]), open);
  assert.deepEqual(latecomer.state.actors[owner.id], other.state.actors[owner.id]);

  await server.run(owner.id, ...Object.keys(VEILED.pools).map((pool) => ({ do: 'heal', pool, amount: 1 })));
  await server.advance(3000);
  await syncAll(owner, other);
  assert.doesNotMatch(transcript(owner), /secret_/);
  const aboutOwner = other.frames.map(({ state, events }) => [state?.actors?.[owner.id], events]);
  assert.doesNotMatch(JSON.stringify(aboutOwner), /secret_|own_/);
  assert.equal(other.events.filter(({ ev }) => ev === 'damage').length, 3, 'the hits of a hidden effect still show');
});

test('damage to a pool is told only to those who see the pool', async (t) => {
  const { server, owner, other } = await startVeiled(t);
  await server.run(owner.id, ...['poison', 'doubt', 'fate'].map((type) => ({ do: 'damage', type, amount: 1 })));
  await syncAll(owner, other);
  assert.deepEqual(owner.events.map(({ type }) => type), ['poison', 'doubt']);
  assert.deepEqual(other.events.map(({ type }) => type), ['poison']);
});

test("a player's bag, wallet, quests, experience and cooldowns are its own", async (t) => {
  const server = await Server.start(t);
  const [owner, other] = [await server.player(), await server.player()];
  await server.run(owner.id, { do: 'give', item: 'potion' }, { do: 'give', currency: 'gold' }, { do: 'xp', amount: 5 });
  await owner.ok('quest.accept', { quest: 'rat_problem' });
  await owner.ok('cast', { ability: 'guard' });
  for (const op of ['ping', 'resync']) {
    await other.ok(op);
    assert.deepEqual([other.state.items, other.state.wallet, other.state.quests], [{}, { gold: 0 }, {}]);
    assert.deepEqual(Object.keys(other.state.actors[owner.id]).sort(), [
      'def', 'effects', 'equipment', 'facing', 'level', 'name', 'pools', 'pos', 'stats', 'tags', 'zone',
    ]);
  }
});

test('explain, preview and describe name nothing that is hidden', async (t) => {
  const { owner } = await startVeiled(t);
  assert.deepEqual(Object.keys((await owner.ok('preview', { item: 'idol' })).stats), ['open_size', 'own_wit']);
  await owner.ok('describe', { item: 'idol' });
  await owner.ok('equip', { item: 'idol' });
  await owner.ok('describe', { ability: 'hex' });
  await owner.ok('cast', { ability: 'hex' });
  await owner.refused('not_enough', 'cast', { ability: 'hex' });
  await owner.ok('describe', { ability: 'hex' });
  const { value, modifiers } = await owner.ok('explain', { stat: 'own_wit' });
  assert.deepEqual([value, modifiers.map(({ source }) => source).sort()], [2, ['hidden', 'idol']]);
  assert.doesNotMatch(transcript(owner), /secret_/);
});

test('a hidden stat is refused like one that does not exist', async (t) => {
  const { owner } = await startVeiled(t);
  const hidden = await owner.refused('not_found', 'explain', { stat: 'secret_luck' });
  const absent = await owner.refused('not_found', 'explain', { stat: 'secret_lack' });
  assert.equal(JSON.stringify(hidden).replaceAll('luck', 'lack'), JSON.stringify(absent));
});

test('an unmet requirement does not quote what is hidden', async (t) => {
  const { owner } = await startVeiled(t);
  await owner.ok('equip', { item: 'idol' });
  const errors = [
    await owner.refused('requirement_not_met', 'equip', { item: 'lucky_hat' }),
    await owner.refused('requirement_not_met', 'cast', { ability: 'wager' }),
    await owner.refused('requirement_not_met', 'cast', { ability: 'gamble' }),
    await owner.refused('requirement_not_met', 'quest.accept', { quest: 'omen' }),
    ...(await owner.ok('preview', { item: 'lucky_hat' })).unmet,
    ...(await owner.ok('describe', { ability: 'wager' })).unmet,
  ];
  assert.equal(errors.length, 6);
  assert.doesNotMatch(JSON.stringify(errors), /secret_/);
});

test('an actor arrives whole at the view radius, and leaves as null beyond it', async (t) => {
  const server = await startWith(t, { zone: { view_radius: 10 } });
  const [watcher, walker] = [await server.player(), await server.player()];
  await server.run(walker.id, teleport(15.01, 5));
  await watcher.sync();
  assert.equal(watcher.state.actors[walker.id], undefined);

  const seen = watcher.frames.length;
  await server.run(walker.id, { do: 'give', item: 'iron_helm' }, { do: 'damage', type: 'poison', amount: 30 });
  await walker.ok('equip', { item: 'iron_helm' });
  await watcher.sync();
  assert.deepEqual(watcher.frames.slice(seen).filter(({ state, events }) => state || events), []);

  await walker.ok('move', { to: [15, 5] });
  await server.advance(100);
  await watcher.sync();
  const { name, pos, pools, stats, equipment } = watcher.state.actors[walker.id];
  assert.deepEqual([name, pos, pools], [walker.me.name, [15, 5], { hp: 170 }]);
  assert.deepEqual([stats, equipment.helmet.def], [{ max_hp: 250, move_speed: 5 }, 'iron_helm']);

  await walker.ok('move', { to: [35, 5] });
  await server.advance(100);
  await until(watcher, () => !watcher.state.actors[walker.id]);
  assert.deepEqual(watcher.frames.at(-1).state, { actors: { [walker.id]: null } });
});

test('a full view holds NPCs first, and then the nearest players', async (t) => {
  const server = await startWith(t, { zone: { view_limit: 4 } });
  const [watcher, near, far] = [await server.player(), await server.player(), await server.player()];
  const npcs = ['warden', 'rat', 'dummy'].map((def) => watcher.find(def));
  await server.run(watcher.id, teleport(20, 5));
  await server.run(near.id, teleport(21, 5));
  await server.run(far.id, teleport(22, 5));
  await watcher.sync();
  assert.deepEqual(idsInView(watcher), [...npcs, near.id].sort());
  await near.ok('character.leave');
  await watcher.sync();
  assert.deepEqual(idsInView(watcher), [...npcs, far.id].sort());
});

test('a subscriber follows public state at any distance, until it unsubscribes', async (t) => {
  const server = await Server.start(t);
  const [fan, star] = [await server.player(), await server.player()];
  await server.run(star.id, teleport(40, 40));
  await fan.sync();
  assert.equal(fan.state.actors[star.id], undefined);
  await fan.ok('subscribe', { actor: star.id });
  await fan.ok('subscribe', { actor: star.id });
  await server.run(star.id, { do: 'damage', type: 'poison', amount: 30 });
  await fan.sync();
  assert.deepEqual([fan.state.actors[star.id].pools, fan.events.length], [{ hp: 170 }, 1]);
  await fan.ok('unsubscribe', { actor: star.id });
  assert.equal(fan.state.actors[star.id], undefined);

  await fan.ok('subscribe', { actor: star.id });
  await star.ok('character.leave');
  await fan.refused('not_found', 'subscribe', { actor: star.id });
  assert.equal(fan.state.actors[star.id], undefined);
});

test('unsubscribing from oneself, or from an actor in view, loses nothing', async (t) => {
  const client = await (await Server.start(t)).player();
  const before = structuredClone(client.state);
  for (const op of ['subscribe', 'unsubscribe'])
    for (const actor of [client.id, client.find('rat')]) await client.ok(op, { actor });
  assert.deepEqual(client.state, before);
});

test('a game may forbid subscribing', async (t) => {
  const client = await (await startWith(t, { game: { subscribe: false } })).player();
  await client.refused('forbidden', 'subscribe', { actor: client.find('rat') });
});

test('where subscribing is forbidden, a refusal tells nothing of an actor out of view', async (t) => {
  const server = await startWith(t, { game: { subscribe: false }, zone: { view_radius: 10 } });
  const [seeker, hider] = [await server.player(), await server.player({ name: 'Hider' })];
  const dummy = seeker.find('dummy');
  await server.run(hider.id, teleport(5, 38.25));
  await server.run(dummy, teleport(38.25, 5));
  const replies = [
    await seeker.request('cast', { ability: 'strike', target: hider.id }),
    await seeker.request('cast', { ability: 'strike', target: dummy }),
    await seeker.request('talk', { actor: hider.id }),
  ];
  assert.deepEqual(replies.map(({ ok }) => ok), [false, false, false]);
  assert.doesNotMatch(JSON.stringify(replies.map(({ error }) => error)), /Hider|33\.25/);
});

test('a value that goes and returns within a tick reaches a client that was told in between', async (t) => {
  const server = await Server.start(t);
  const [player, watcher] = [await server.player(), await server.player()];
  await server.run(player.id, { do: 'give', item: 'iron_helm' });
  // Many rounds, since a tick may fall within any one of them.
  for (let round = 0; round < 20; round++) {
    for (const [maxHp, op, fields] of [[250, 'equip', { item: 'iron_helm' }], [200, 'unequip', { slot: 'helmet' }]]) {
      await player.ok(op, fields);
      await watcher.sync();
      assert.deepEqual([player.me.stats.max_hp, watcher.state.actors[player.id].stats.max_hp], [maxHp, maxHp]);
    }
  }
});

test('an actor that leaves and enters again within a tick keeps nothing stale', async (t) => {
  const server = await Server.start(t);
  const [player, watcher] = [await server.player(), await server.player()];
  const burst = await burstingPlayer(t, server, player);
  await burst({ op: 'move', to: [30, 5] });
  await watcher.sync();
  assert.deepEqual(watcher.state.actors[player.id].motion.to, [30, 5]);

  await burst({ op: 'character.leave' }, { op: 'character.enter', character: player.id });
  await watcher.sync();
  const patched = watcher.state;
  assert.deepEqual([patched.actors[player.id].pos, patched.actors[player.id].motion], [[5, 5], undefined]);
  await watcher.ok('resync');
  assert.deepEqual(patched, watcher.state);
});

test("nobody can act as another's character, or with another's items", async (t) => {
  const server = await Server.start(t);
  const [owner, thief] = [await server.player(), await server.player()];
  await server.run(owner.id, { do: 'give', item: 'iron_helm' }, { do: 'give', item: 'potion' });
  await owner.ok('equip', { item: 'iron_helm' });
  const before = structuredClone(owner.state);
  for (const item of Object.keys(before.items))
    for (const op of ['equip', 'item.use', 'item.destroy', 'item.claim', 'preview', 'describe'])
      await thief.refused('not_found', op, { item });
  await thief.refused('bad_request', 'move', { actor: owner.id, to: [1, 1] });
  await thief.refused('bad_request', 'explain', { actor: owner.id, stat: 'str' });
  await thief.refused('not_found', 'character.enter', { character: owner.id });
  await thief.refused('not_found', 'character.enter', { character: thief.find('warden') });
  await owner.ok('resync');
  assert.deepEqual(owner.state, before);
});
