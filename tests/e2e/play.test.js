// The main job over a socket: equip, cast, quest, move and ask.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { describe, it } = require('node:test');
const { DRILL, ROOT, Server } = require('./support/server');
const { until } = require('./support/waiting');

const YARD = path.join(ROOT, '../shared/yard');
const give = (item, count = 1) => ({ do: 'give', item, count });
const eventsOf = (client, name) => client.events.filter(({ ev }) => ev === name);

function playsByTheRules(game) {
  async function start(t, settings) {
    const server = await Server.start(t, { 'game.dir': game, ...settings });
    const hero = await server.player();
    const wait = async (ms) => {
      await server.advance(ms);
      await hero.sync();
    };
    const receive = async (...actions) => {
      await server.run(hero.id, ...actions);
      await hero.sync();
    };
    return { server, hero, wait, receive, dummy: hero.find('dummy') };
  }

  it('entering brings the whole state', async (t) => {
    const { hero, dummy } = await start(t);
    const { reset, result } = hero.frames.at(-1);
    assert.deepEqual({ reset, result }, { reset: true, result: { actor: hero.id } });
    assert.deepEqual(Object.values(hero.state.actors).map(({ def }) => def).sort(), ['dummy', 'hero', 'rat', 'warden']);
    const { level, pos, pools, xp, xp_to_next, abilities } = hero.me;
    assert.deepEqual([level, pos, pools, xp, xp_to_next], [1, [5, 5], { hp: 200, mp: 100 }, 0, 183]);
    assert.deepEqual(abilities, { strike: true, fireball: true, venom: true, guard: true });
    assert.deepEqual(hero.state.actors[dummy].pools, { hp: 10000 });
    assert.deepEqual([hero.state.items, hero.state.wallet, hero.state.quests], [{}, { gold: 0 }, {}]);
  });

  it('the replies to equip and unequip hold only what changed', async (t) => {
    const { hero, receive } = await start(t);
    await receive(give('iron_helm'));
    const [{ id: helm }] = hero.items('iron_helm');

    assert.deepEqual((await hero.request('equip', { item: 'iron_helm' })).state, {
      actors: {
        [hero.id]: {
          stats: { sta: 15, max_hp: 250, defense: 10 },
          equipment: { helmet: { item: helm, def: 'iron_helm' } },
        },
      },
      items: { [helm]: { place: 'equipped', slot: 'helmet', cell: null } },
    });
    assert.deepEqual((await hero.request('unequip', { slot: 'helmet' })).state, {
      actors: { [hero.id]: { stats: { sta: 10, max_hp: 200, defense: 0 }, equipment: { helmet: null } } },
      items: { [helm]: { place: 'bag', slot: null, cell: 0 } },
    });
    assert.deepEqual(Object.keys(await hero.request('ping')), ['seq', 't', 'id', 'ok', 'result']);
  });

  it('an axe waits for its level and its strength', async (t) => {
    const { hero, receive } = await start(t);
    await receive(give('war_axe'), { do: 'xp', amount: 183 });
    await hero.refused('requirement_not_met', 'equip', { item: 'war_axe' });
    await hero.ok('allocate', { stat: 'str', points: 2 });
    await hero.ok('equip', { item: 'war_axe' });
    assert.deepEqual([hero.me.stats.str, hero.me.stats.attack_speed, hero.me.attribute_points], [24, 54, 3]);
  });

  it('an instant cast lands with its reply, and then cools down', async (t) => {
    const { hero, wait, dummy } = await start(t);
    const reply = await hero.request('cast', { ability: 'strike', target: dummy });
    assert.deepEqual(reply.result, { queued: false });
    assert.deepEqual(reply.state.actors[dummy], { pools: { hp: 10000 - 22 } });
    assert.deepEqual(reply.events, [
      { ev: 'damage', source: hero.id, target: dummy, amount: 22, type: 'physical', ability: 'strike' },
    ]);
    assert.deepEqual(hero.me.cooldowns, { strike: 1000 });
    await wait(999);
    await hero.refused('on_cooldown', 'cast', { ability: 'strike', target: dummy });
    await wait(1);
    assert.deepEqual(hero.me.cooldowns, {});
    await hero.ok('cast', { ability: 'strike', target: dummy });
  });

  it('a wind-up is paid for at its start and lands at its end', async (t) => {
    const { hero, wait, dummy } = await start(t);
    await hero.ok('cast', { ability: 'fireball', target: dummy });
    assert.deepEqual(hero.me.casting, { ability: 'fireball', ends: 1500 });
    assert.deepEqual([hero.me.pools.mp, hero.me.cooldowns], [80, { fireball: 4000 }]);
    await wait(1499);
    assert.deepEqual(hero.events, []);
    await wait(1);
    assert.deepEqual(hero.events.map(({ ev, name, amount }) => [ev, name ?? amount]), [
      ['cue', 'fireball_hit'],
      ['damage', 44],
    ]);
    assert.equal(hero.me.casting, undefined);
    assert.equal(hero.state.actors[dummy].pools.hp, 10000 - 44);
  });

  it('of the casts queued in a wind-up, the latest follows it', async (t) => {
    const { hero, wait, dummy } = await start(t);
    await hero.ok('cast', { ability: 'fireball', target: dummy });
    assert.deepEqual(await hero.ok('cast', { ability: 'guard' }), { queued: true });
    assert.deepEqual(await hero.ok('cast', { ability: 'strike', target: dummy }), { queued: true });
    await wait(1500);
    assert.deepEqual(eventsOf(hero, 'damage').map(({ amount }) => amount), [44, 22]);
    assert.deepEqual([hero.me.effects, hero.me.pools.mp], [{}, 80]);
  });

  it('a queued cast that cannot start is an event', async (t) => {
    const { hero, wait } = await start(t);
    await hero.ok('cast', { ability: 'fireball', target: hero.find('rat') });
    await hero.ok('cast', { ability: 'strike', target: hero.find('rat') });
    await wait(1500);
    const failures = eventsOf(hero, 'cast_failed').map(({ ability, code }) => [ability, code]);
    assert.deepEqual(failures, [['strike', 'wrong_state']]);
  });

  it('a cast that cannot be paid for says what it needs', async (t) => {
    const { hero, dummy } = await start(t);
    for (let casts = 0; casts < 17; casts++) await hero.ok('cast', { ability: 'venom', target: dummy });
    const { error, state } = await hero.request('cast', { ability: 'fireball', target: dummy });
    assert.deepEqual(error, {
      code: 'not_enough',
      message: 'fireball needs 20 mp; you have 15',
      details: { pool: 'mp', need: 20, have: 15 },
    });
    assert.equal(state, undefined);
  });

  it('an effect shows until its last tick', async (t) => {
    const { hero, wait, dummy } = await start(t);
    await hero.ok('cast', { ability: 'venom', target: dummy });
    assert.deepEqual(Object.values(hero.state.actors[dummy].effects), [{ def: 'poison', stacks: 1, ends: 8000 }]);
    await wait(8000);
    assert.deepEqual(eventsOf(hero, 'damage').map(({ amount }) => amount), Array(8).fill(5));
    assert.deepEqual(hero.state.actors[dummy].effects, {});
  });

  it('two quests are played from start to end', async (t) => {
    const { hero, wait, receive } = await start(t);
    await hero.refused('requirement_not_met', 'quest.accept', { quest: 'report_back' });
    await hero.ok('quest.accept', { quest: 'rat_problem' });
    assert.deepEqual(hero.state.quests, { rat_problem: { status: 'active', progress: { rats: 0, tails: 0 } } });

    for (const kills of [1, 2]) {
      const rat = hero.find('rat');
      await hero.ok('cast', { ability: 'strike', target: rat });
      await wait(1000);
      const { state } = await hero.request('cast', { ability: 'strike', target: rat });
      assert.deepEqual(state.quests, { rat_problem: { progress: { rats: kills } } });
      assert.deepEqual([hero.state.actors[rat].dead, hero.me.xp], [true, 10 * kills]);
      await wait(5000);
      assert.equal(hero.state.actors[rat], undefined);
    }
    await hero.refused('wrong_state', 'quest.turn_in', { quest: 'rat_problem' });
    await receive(give('rat_tail', 3));
    assert.equal(hero.state.quests.rat_problem.status, 'ready');

    await hero.ok('quest.turn_in', { quest: 'rat_problem' });
    assert.equal(hero.state.quests.rat_problem.status, 'done');
    assert.deepEqual([hero.me.level, hero.me.xp, hero.me.xp_to_next], [2, 20 + 200 - 183, 237]);
    assert.deepEqual(eventsOf(hero, 'level_up'), [{ ev: 'level_up', actor: hero.id, level: 2 }]);
    assert.deepEqual([hero.state.wallet.gold, hero.items('iron_helm').length], [50, 1]);
    assert.equal(hero.items('rat_tail')[0].count, 1);

    await hero.ok('quest.accept', { quest: 'report_back' });
    await hero.ok('talk', { actor: hero.find('warden') });
    assert.deepEqual([hero.state.quests.report_back.status, hero.items('potion')[0].count], ['done', 3]);

    const patched = structuredClone(hero.state);
    await hero.ok('resync');
    assert.deepEqual(hero.state, patched);
  });

  it('steady movement sends nothing until it ends', async (t) => {
    const { server, hero, wait, dummy } = await start(t);
    await wait(100);
    await hero.ok('move', { to: [15, 5] });
    assert.deepEqual([hero.me.pos, hero.me.motion], [[5, 5], { to: [15, 5], speed: 5, start: 100 }]);
    const seen = hero.frames.length;
    await server.advance(1000);
    const { details } = await hero.refused('out_of_range', 'cast', { ability: 'strike', target: dummy });
    assert.equal(details.distance, 6);
    assert.deepEqual(hero.frames.slice(seen).map(({ state }) => state), [undefined]);
    await wait(1000);
    assert.deepEqual([hero.me.pos, hero.me.motion], [[15, 5], undefined]);
    await hero.refused('out_of_range', 'move', { to: [41, 5] });
  });

  it('a change of speed starts the motion anew from where the actor is', async (t) => {
    const { hero, wait, receive } = await start(t);
    await hero.ok('move', { to: [35, 5] });
    await wait(1000);
    await receive({ do: 'apply', effect: 'slow' });
    assert.deepEqual([hero.me.pos, hero.me.motion], [[10, 5], { to: [35, 5], speed: 3.5, start: 1000 }]);
  });

  it('explain names each modifier and its source', async (t) => {
    const { hero, receive } = await start(t);
    await receive(give('vigor_ring'), give('titan_charm'), { do: 'apply', effect: 'fortify' });
    await hero.ok('equip', { item: 'vigor_ring' });
    await hero.ok('equip', { item: 'titan_charm' });
    const { value, base, modifiers, steps } = await hero.ok('explain', { stat: 'max_hp' });
    assert.deepEqual([base, value], [200, 288]);
    assert.deepEqual(modifiers.map((modifier) => [modifier.source, modifier.kind, modifier.value]).sort(), [
      ['fortify', 'increased', 0.1],
      ['titan_charm', 'more', 0.2],
      ['vigor_ring', 'increased', 0.1],
    ]);
    assert.deepEqual(steps.map(({ step, change }) => [step, change]), [['base', 200], ['increased', 40], ['more', 48]]);
  });

  it('preview compares an item with the one that is worn, and changes nothing', async (t) => {
    const { hero, receive } = await start(t);
    await receive(give('iron_sword'), give('war_axe'));
    await hero.ok('equip', { item: 'iron_sword' });
    const { result, state } = await hero.request('preview', { item: 'war_axe' });
    assert.deepEqual(result.stats, {
      str: { from: 15, to: 22 },
      phy_amp: { from: 1.15, to: 1.22 },
      attack_speed: { from: 60, to: 54 },
    });
    assert.deepEqual([result.unmet.map(({ code }) => code), state], [['requirement_not_met'], undefined]);
  });

  it('describe gives the numbers as they are for this character', async (t) => {
    const { hero, receive } = await start(t);
    await receive(give('iron_sword'), give('rat_tail'));
    await hero.ok('equip', { item: 'iron_sword' });
    await hero.ok('quest.accept', { quest: 'rat_problem' });
    assert.equal((await hero.ok('describe', { ability: 'strike' })).actions[0].amount, 23);
    const { cost, range, windup_ms, cooldown_ms, unmet } = await hero.ok('describe', { ability: 'fireball' });
    assert.deepEqual([cost, range, windup_ms, cooldown_ms, unmet], [{ mp: 20 }, 10, 1500, 4000, []]);
    const { modifiers } = await hero.ok('describe', { item: 'iron_helm' });
    assert.deepEqual(modifiers, [{ stat: 'sta', flat: 5 }, { stat: 'defense', flat: 10 }]);
    const { objectives } = await hero.ok('describe', { quest: 'rat_problem' });
    assert.deepEqual(objectives.tails, { collect: 'rat_tail', count: 2, progress: 1 });
    await hero.refused('bad_request', 'describe', { item: 'iron_helm', ability: 'strike' });
  });

  it('on the real clock, a wind-up lands unasked, for the caster and for a bystander', async (t) => {
    const { server, hero, dummy } = await start(t, { 'server.clock': 'real' });
    const bystander = await server.player();
    const { t: castAt, state } = await hero.request('cast', { ability: 'fireball', target: dummy });
    assert.equal(state.actors[hero.id].casting.ends, castAt + 1500);
    for (const client of [hero, bystander]) {
      await until(client, () => client.state.actors[dummy].pools.hp === 10000 - 44);
      assert.ok(client.frames.find(({ events }) => events).t >= castAt + 1500);
    }
  });
}

describe('the drill game', () => playsByTheRules(DRILL));
describe('the yard game', { skip: !fs.existsSync(YARD) && '../shared/yard is absent' }, () => playsByTheRules(YARD));
