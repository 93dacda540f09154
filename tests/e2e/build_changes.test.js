// Skills, aspects, units, runs and honors: what the loader refuses, and saves under changed content.
'use strict';
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { switchTo } = require('./support/bazaar');
const { mergePatch } = require('./support/client');
const { Server, questd, verify, writeGame } = require('./support/server');

const GUILD = {
  game: {
    start: { class: 'knight', zone: 'hall', pos: [5, 5] },
    bag: { slots: 8 },
    levels: { max: 10, xp_to_next: 100, attribute_points: 1 },
    respec: { policy: 'free' },
    roster: { active: 2, max: 3 },
  },
  zones: { hall: { size: [20, 20] } },
  stats: { might: { base: 10, allocatable: true } },
  pools: { hp: { max: 100, vital: true } },
  currencies: { gold: {}, shards: { run: true } },
  slots: { hand: {}, key: { aspect: 'key' }, left: { aspect: 'other', takes: 'art' }, right: { aspect: 'other', takes: 'art' } },
  items: {
    sword: { slot: 'hand', modifiers: [{ stat: 'might', flat: 100 }] },
    bear: { slot: 'key', stats: { might: 20 } },
    ember: { slot: 'art', tiers: [{}, { xp: 5, modifiers: [{ stat: 'might', flat: 1000 }] }] },
    gale: { slot: 'art' },
  },
  actors: { knight: { playable: true }, squire: {} },
  skill_trees: { arms: {} },
  skills: {
    brawn: { tree: 'arms', max_rank: 3, modifiers: [{ stat: 'might', flat: 1 }] },
    cleave: { tree: 'arms', needs: { brawn: 2 } },
  },
  runs: { delve: { stages: { mouth: {}, depths: {}, heart: {} }, on_win: [{ do: 'give', currency: 'gold', count: 50 }] } },
  unlocks: { deep_roads: { rewards: [{ do: 'give', currency: 'gold', count: 7 }] } },
};

const guild = (patch = {}) => writeGame({ 'game.json': mergePatch(structuredClone(GUILD), patch) });
const renamed = (kind, old) => ({ [kind]: { [old]: null, renamed: { ...GUILD[kind][old], renamed_from: [old] } } });
const build = ({ skills, skill_points, stats }) => [skills, skill_points, stats.might];
const places = (player, def) => player.items(def).map(({ place }) => place).sort();
const recruit = (wears = []) => ({ do: 'recruit', actor: 'squire', wears });
const firstUnit = ({ state }) => state.actors[[...state.roster.active, ...state.roster.reserve][0]];

/** A player on which `actions` have run. `change(patch)` restarts with that content, and resolves to the player again. */
async function stage(t, actions, patch) {
  const server = await Server.start(t, { 'game.dir': guild(patch) });
  const player = await server.player();
  await server.run(player.id, ...actions);
  await player.sync();
  async function change(next) {
    assert.equal(await server.stop(), 0);
    verify(server.database);
    return (await server.boot({ 'game.dir': guild(next) })).player({ device: player.device });
  }
  return { server, player, change };
}

describe('the loader refuses', () => {
  const cases = {
    'a cycle in a tree': [{ skills: { brawn: { needs: { cleave: 1 } } } }, /skills.brawn.needs: a cycle.*brawn -> cleave -> brawn/],
    'a skill that needs itself': [{ skills: { brawn: { needs: { brawn: 1 } } } }, /a cycle.*brawn -> brawn/],
    'a rank that cannot be reached': [{ skills: { cleave: { needs: { brawn: 4 } } } }, /cleave.needs: .*'brawn'.* from 1 to 3/],
    'an unknown prerequisite': [{ skills: { cleave: { needs: { brawm: 1 } } } }, /brawm.*brawn/],
    'a link to itself': [{ skills: { brawn: { links: ['brawn'] } } }, /brawn.links: .*itself/],
    'skill points that read a stat': [{ game: { levels: { skill_points: 'might' } } }, /skill_points: may read only 'level'/],
    'a priced respec with no price': [{ game: { respec: { policy: 'priced', currency: 'gold' } } }, /respec: .*go together/],
    'stats on an aspect that is not a key': [{ items: { gale: { stats: { might: 1 } } } }, /gale.stats: only a key aspect/],
    'two key slots': [{ slots: { hand: { aspect: 'key' } } }, /already the slot for the key aspect/],
    'a fifth tier': [{ items: { gale: { tiers: [{}, {}, {}, {}, {}] } } }, /gale.tiers: .*0 to 3/],
    'a price on tier 0': [{ items: { gale: { tiers: [{ xp: 1 }] } } }, /gale.tiers: the first is tier 0/],
    'tiers on plain gear': [{ items: { sword: { tiers: [{}] } } }, /sword.tiers: only an aspect/],
    'a synergy with plain gear': [{ synergies: { odd: { pair: ['ember', 'sword'] } } }, /'sword' is not an aspect/],
    'a synergy of one aspect with itself': [{ synergies: { odd: { pair: ['ember', 'ember'] } } }, /odd.pair/],
    'duplicates that become no named currency': [{ game: { aspects: { duplicate: 'currency' } } }, /aspects: .*go together/],
    'a relic that is worn': [{ items: { sword: { relic: true } } }, /carried, not worn/],
    'more active units than units': [{ game: { roster: { active: 4 } } }, /roster.active: .*'max' of 3/],
    'too short a formation': [{ game: { roster: { formation: [[-1, 0]] } } }, /formation: .*each of the 2/],
    'a wait among the rewards of a run': [{ runs: { delve: { on_win: [{ do: 'wait', seconds: 1 }] } } }, /on_win.*wait/],
    'an achievement that watches a pool': [{ achievements: { close: { when: 'hp < 5' } } }, /close.when: cannot watch the pool 'hp'/],
    'an achievement that watches the clock': [{ achievements: { old: { when: 'play_time() > 5' } } }, /old.when: .*play_time/],
  };
  for (const [name, [patch, message]] of Object.entries(cases)) {
    test(name, () => {
      const { status, stdout, stderr } = questd(['check', guild(patch)]);
      assert.match(stdout + stderr, message);
      assert.equal(status, 1);
    });
  }
});

test('a graph that no class can enter is warned of', () => {
  const { status, stdout, stderr } = questd(['check', guild({ skills: { brawn: { links: ['cleave'] } } })]);
  assert.match(stdout + stderr, /warning: skills.brawn: .*nobody can learn it/);
  assert.equal(status, 0);
});

describe('a changed tree', () => {
  /** Level 6, with 4 of its 5 points spent. */
  async function trained(t) {
    const staged = await stage(t, [{ do: 'xp', amount: 500 }]);
    for (const skill of ['brawn', 'brawn', 'brawn', 'cleave']) await staged.player.ok('skill.learn', { skill });
    return staged;
  }
  const cases = {
    'a removed skill': [{ skills: { cleave: null } }, [{ brawn: 3 }, 2, 13]],
    'a lower highest rank': [{ skills: { brawn: { max_rank: 2 } } }, [{ brawn: 2, cleave: 1 }, 2, 12]],
    'a new prerequisite, and all that hangs on it': [{ skills: { root: { tree: 'arms' }, brawn: { needs: { root: 1 } } } }, [{}, 5, 10]],
    'a higher level': [{ skills: { cleave: { level: 7 } } }, [{ brawn: 3 }, 2, 13]],
    "a tree that is now another class's": [{ skill_trees: { arms: { classes: ['squire'] } } }, [{}, 5, 10]],
    'a cost that the points no longer cover': [{ skills: { cleave: { cost: 3 } } }, [{ brawn: 3 }, 2, 13]],
  };
  for (const [name, [patch, expected]] of Object.entries(cases)) {
    test(`refunds ${name}, once`, async (t) => {
      const { server, change } = await trained(t);
      assert.deepEqual(build((await change(patch)).me), expected);
      assert.match(server.log, /skill '(brawn|cleave)'.*refunded/);
      assert.deepEqual(build((await change({})).me), expected);
    });
  }

  test("charges today's cost for what still fits", async (t) => {
    const { change } = await trained(t);
    assert.deepEqual(build((await change({ skills: { cleave: { cost: 2 } } })).me), [{ brawn: 3, cleave: 1 }, 0, 13]);
    assert.deepEqual(build((await change({ skills: { brawn: { cost: 0 } } })).me), [{ brawn: 3, cleave: 1 }, 4, 13]);
  });

  test('keeps a renamed skill, and saves it under its new id', async (t) => {
    const { change } = await trained(t);
    const patch = renamed('skills', 'cleave');
    assert.deepEqual(build((await change(patch)).me), [{ brawn: 3, renamed: 1 }, 1, 13]);
    delete patch.skills.renamed.renamed_from;
    assert.deepEqual(build((await change(patch)).me), [{ brawn: 3, renamed: 1 }, 1, 13]);
  });

  test("refunds a unit's skills too", async (t) => {
    const { player, change } = await stage(t, [{ ...recruit(), level: 4 }]);
    for (let rank = 0; rank < 3; rank++) await player.ok('skill.learn', { skill: 'brawn', unit: player.state.roster.active[0] });
    assert.deepEqual(build(firstUnit(await change({ skills: { brawn: { max_rank: 2 } } }))), [{ brawn: 2 }, 1, 12]);
  });

  test('gives points for past levels to a game that had no skills', async (t) => {
    const { change } = await stage(t, [{ do: 'xp', amount: 300 }], { skills: null });
    assert.equal((await change({})).me.skill_points, 3);
  });
});

test('a changed curve takes no level away, and gives those that are due', async (t) => {
  const { change } = await stage(t, [{ do: 'xp', amount: 450 }]);
  const levels = async (patch) => {
    const { me } = await change({ game: { levels: patch } });
    return [me.level, me.xp, me.skill_points, me.attribute_points];
  };
  assert.deepEqual(await levels({ xp_to_next: 1000 }), [5, 50, 4, 4]);
  assert.deepEqual(await levels({ max: 3 }), [5, 50, 4, 4]);
  assert.deepEqual(await levels({ xp_to_next: 20 }), [7, 10, 6, 6]);
  assert.deepEqual(await levels({}), [7, 10, 6, 6]);
});

for (const [name, respec] of [['turns it off', { policy: 'off' }], ['does not mention it', null]]) {
  test(`there is no respec in a game that ${name}`, async (t) => {
    const { player } = await stage(t, [{ do: 'xp', amount: 100 }], { game: { respec } });
    await player.ok('skill.learn', { skill: 'brawn' });
    for (const op of ['respec', 'respec.price']) await player.refused('forbidden', op);
    assert.deepEqual(build(player.me), [{ brawn: 1 }, 0, 11]);
  });
}

describe('aspects', () => {
  const embers = [{ do: 'give', item: 'ember', count: 3 }];
  test('by default a duplicate is kept', async (t) => {
    assert.equal((await stage(t, embers)).player.items('ember').length, 3);
  });

  test('a duplicate may become experience', async (t) => {
    const { change } = await stage(t, embers, { game: { aspects: { duplicate: 'experience', amount: 4 } } });
    const again = await change({});
    assert.deepEqual([again.items('ember').length, again.state.aspects], [1, { ember: { tier: 0, xp: 8 } }]);
  });

  test('one that is removed lies dormant with its tier, and returns to its unit', async (t) => {
    const { player, change } = await stage(t, [recruit(['bear', 'ember']), { do: 'aspect_xp', aspect: 'ember', amount: 6 }]);
    await player.ok('aspect.upgrade', { aspect: 'ember' });
    assert.equal(firstUnit(await change({ items: { ember: null, bear: null } })).stats.might, 10);
    assert.equal(firstUnit(await change({ items: { ember: { tiers: [{}] } } })).stats.might, 20);
    assert.equal(firstUnit(await change({})).stats.might, 1020);
    assert.deepEqual((await change(renamed('items', 'ember'))).state.aspects, { renamed: { tier: 1, xp: 1 } });
  });

  test('two that a rename makes one are not both worn', async (t) => {
    const { change } = await stage(t, [recruit(['ember', 'gale'])]);
    const again = await change({ items: { gale: null, ember: { renamed_from: ['gale'] } } });
    assert.deepEqual(places(again, 'ember'), ['bag', 'equipped']);
  });
});

describe('a roster', () => {
  const sizes = ({ state: { roster } }) => [roster.active.length, roster.reserve.length];
  test('that shrinks benches units, and loses none', async (t) => {
    const { server, player, change } = await stage(t, [recruit(), recruit(), recruit()]);
    assert.deepEqual(sizes(await change({ game: { roster: { active: 1, max: 1 } } })), [1, 2]);
    assert.equal((await server.admin('run', { actor: player.id, actions: [recruit()] })).error.code, 'limit_reached');
    assert.deepEqual(sizes(await change({ game: { roster: null } })), [0, 3]);
  });

  test("keeps a unit whose definition is gone, in its leader's class until that returns", async (t) => {
    const { change } = await stage(t, [recruit(['sword'])]);
    const seen = async (patch) => (({ def, stats }) => [def, stats.might])(firstUnit(await change(patch)));
    assert.deepEqual(await seen({ actors: { squire: null } }), ['knight', 110]);
    assert.deepEqual(await seen({}), ['squire', 110]);
    assert.deepEqual(await seen(renamed('actors', 'squire')), ['renamed', 110]);
  });

  test('finds in the bag what a unit wore in a slot that is gone', async (t) => {
    const { change } = await stage(t, [recruit(['sword'])]);
    const again = await change({ slots: { hand: null }, items: { sword: { slot: null, modifiers: null } } });
    assert.deepEqual([places(again, 'sword'), firstUnit(again).equipment], [['bag'], {}]);
  });
});

describe('a run', () => {
  async function atTheDepths(t) {
    const staged = await stage(t, [{ do: 'give', currency: 'shards', count: 3 }]);
    await staged.player.ok('run.start', { run: 'delve' });
    await staged.player.ok('run.next');
    return staged;
  }
  const stages = (...ids) => ({ runs: { delve: { stages: { mouth: null, depths: null, heart: null, ...Object.fromEntries(ids.map((id) => [id, {}])) } } } });

  test('stays at its stage when one before it goes, or else at that place', async (t) => {
    const { change } = await atTheDepths(t);
    assert.equal((await change(stages('mouth', 'heart'))).state.run.stage, 'heart');
    assert.deepEqual((await change({})).state.run, { def: 'delve', cleared: 2, stages: 3, stage: 'heart' });
  });

  test('that has no stage left is won by the next step', async (t) => {
    const again = await (await atTheDepths(t)).change(stages('mouth'));
    await again.ok('run.next');
    assert.deepEqual([again.state.run, again.state.wallet.gold, again.state.wallet.shards ?? 0], [undefined, 50, 0]);
  });

  test('lies dormant while it is removed, and follows a rename', async (t) => {
    const { change } = await atTheDepths(t);
    assert.equal((await change({ runs: null })).state.run, undefined);
    assert.deepEqual((await change(renamed('runs', 'delve'))).state.run, { def: 'renamed', cleared: 1, stages: 3, stage: 'depths' });
  });
});

describe('an account', () => {
  const unlock = { do: 'unlock', unlock: 'deep_roads' };
  test('keeps an unlock through its removal and its rename', async (t) => {
    const { player, change } = await stage(t, [unlock]);
    const earned = player.state.unlocks.deep_roads;
    assert.deepEqual((await change({ unlocks: null })).state.unlocks ?? {}, {});
    for (const patch of [renamed('unlocks', 'deep_roads'), { unlocks: { deep_roads: null, renamed: {} } }])
      assert.deepEqual((await change(patch)).state.unlocks, { renamed: earned });
  });

  test('earns on entering a new achievement that it already deserves', async (t) => {
    const { change } = await stage(t, [{ do: 'xp', amount: 100 }]);
    const again = await change({ achievements: { grown: { when: 'level >= 2' } } });
    await again.sync();
    assert.deepEqual(Object.keys(again.state.achievements), ['grown']);
  });

  test('shares unlocks and play time between its characters, and pays the reward once', async (t) => {
    const { server, player, change } = await stage(t, [unlock]);
    await server.advance(3000);
    await player.ok('character.leave');
    const { character } = await player.ok('character.create', { name: 'Second' });
    await player.ok('character.enter', { character });
    await server.run(character, unlock);
    await server.advance(500);
    assert.deepEqual(await player.ok('play_time'), { account: 3500, character: 500 });
    assert.deepEqual([Object.keys(player.state.unlocks), player.state.wallet.gold ?? 0], [['deep_roads'], 0]);
    const again = await change({});
    await switchTo(again, player.id);
    assert.deepEqual(await again.ok('play_time'), { account: 3500, character: 3000 });
  });
});

describe('once it is answered, a kill loses nothing of', () => {
  const ops = {
    'skill.learn': (unit) => ({ skill: 'brawn', unit }),
    allocate: (unit) => ({ stat: 'might', points: 1, unit }),
    unequip: (unit) => ({ slot: 'hand', unit }),
    'aspect.upgrade': () => ({ aspect: 'ember' }),
    'roster.bench': (unit) => ({ unit }),
    'roster.release': (unit) => ({ unit }),
    'run.start': () => ({ run: 'delve' }),
  };
  const held = ({ state: { actors, items, roster, run, aspects } }) => [Object.values(actors).map(build), items, roster, run, aspects];
  for (const [op, fields] of Object.entries(ops)) {
    test(op, async (t) => {
      const { server, player } = await stage(t, [{ ...recruit(['sword', 'ember']), level: 2 }, { do: 'aspect_xp', aspect: 'ember', amount: 5 }]);
      await player.ok(op, fields(player.state.roster.active[0]));
      await server.stop('SIGKILL');
      assert.deepEqual(held(await (await server.boot()).player({ device: player.device })), held(player));
    });
  }
});
