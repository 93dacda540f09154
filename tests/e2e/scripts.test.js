// Logic that is wrong: what is caught at load, what a script may not do, and what the log then says.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { describe, test } = require('node:test');
const { eventually } = require('./support/disk');
const { ROOT, Server, questd, writeGame } = require('./support/server');

const LOGIC = path.join(ROOT, 'tests/games/logic');
const RUN_TRIAL = { do: 'script', file: 'scripts/trial.lua' };

/** The logic game, in which every player has an ability `trial` that runs `lua`. */
const gameWith = (lua, actions = [RUN_TRIAL]) => writeGame({
  'scripts/trial.lua': lua,
  'trial.json': { game: { abilities: ['trial'] }, abilities: { trial: { actions } } },
}, LOGIC);

/** Casts `trial` in a scenario, whose checks must pass. Returns the log. */
function play(game, checks, ...options) {
  const scenario = path.join(writeGame({ 'a.scenario': `scenario Trial\ndo cast ability=trial\n${checks}\n` }), 'a.scenario');
  const { status, stdout, stderr } = questd(['test', game, scenario, ...options]);
  assert.equal(status, 0, stdout + stderr);
  return stderr;
}

const cast = (lua, ...rest) => play(gameWith(lua), ...rest);

function loadErrors(game) {
  const { status, stderr } = questd(['check', game]);
  assert.equal(status, 1, stderr);
  return stderr;
}

describe('at load', () => {
  test('a Lua syntax error has its file and line', () => {
    assert.match(loadErrors(gameWith('local a = 1\n\nlocal = 2\n')), /scripts\/trial\.lua:3:.*<name> expected/);
  });

  test('compiled Lua is not accepted', () => {
    assert.match(loadErrors(gameWith('\x1bLuaT')), /scripts\/trial\.lua.*binary chunk/);
  });

  const hook = (fields) => ({ effects: { odd: { hooks: [{ actions: [], ...fields }] } } });
  const action = (fields) => ({ abilities: { odd: { actions: [fields] } } });
  const op = (argument, actions = []) => ({ ops: { odd: { args: { size: argument }, actions } } });
  const faults = {
    'a missing script': [action({ do: 'script', file: 'scripts/none.lua' }), /none\.lua/],
    'a script outside scripts/': [action({ do: 'script', file: 'scripts/../game.json' }), /in the game's folder scripts/],
    'a repeat with no end': [action({ do: 'repeat', actions: [] }), /a loop with no end/],
    'an await for nothing': [action({ do: 'await' }), /needs an 'event'/],
    'an await that picks from no event': [action({ do: 'await', until: 'hp < 5', pick: true }), /pick: needs an 'event'/],
    'a transition that picks from no event': [{ graphs: { odd: { states: { a: { transitions: [{ to: 'a', after: 1, pick: true }] } } } } }, /pick: needs an 'event'/],
    "stacks taken from a group's effect": [action({ do: 'remove', effect: 'thorns', group: 'party', stacks: 1 }), /removed whole/],
    'a tree that runs itself': [{ trees: { odd: { root: { do: 'tree', tree: 'odd' } } } }, /would run itself/],
    'a graph that runs itself': [{ graphs: { odd: { states: { a: { on_enter: [{ do: 'graph', graph: 'odd' }] } } } } }, /would run itself/],
    'states in a ring': [{ graphs: { odd: { states: { a: { transitions: [{ to: 'b' }] }, b: { transitions: [{ to: 'a' }] } } } } }, /leads back to itself/],
    'a misspelt state': [{ graphs: { odd: { states: { idle: { transitions: [{ to: 'idel', after: 1 }] } } } } }, /did you mean 'idle'/],
    'a misspelt moment': [hook({ event: 'damage_takn' }), /damage_taken/],
    'a moment narrowed by what it lacks': [hook({ event: 'level_up', item: 'charm' }), /has no 'item'/],
    'a chance in percent': [hook({ event: 'hit', chance: 25 }), /write 0\.25/],
    'a schedule with no period': [hook({ event: 'schedule' }), /'every'/],
    'a script that waits, among rewards': [{ quests: { odd: { rewards: [{ do: 'script', file: 'scripts/flurry.lua' }] } } }, /'wait' cannot stand among rewards/],
    'an argument that the op lacks': [op({ type: 'whole' }, [{ do: 'xp', amount: "arg('sise')" }]), /did you mean 'size'/],
    'a default out of range': [op({ type: 'whole', max: 3, default: 4 }), /not a value that the argument takes/],
  };
  for (const [name, [content, message]] of Object.entries(faults)) {
    test(`${name} has its file and line`, () => {
      const errors = loadErrors(writeGame({ 'odd.json': `\n\n${JSON.stringify(content)}` }, LOGIC));
      assert.match(errors, new RegExp(`odd\\.json:3:.*${message.source}`));
    });
  }
});

describe('a script is ended, with its file and line in the log, by', () => {
  const mistakes = {
    'its own error': ['error("5 apples are too many")', /5 apples are too many/],
    'arithmetic on nil': ['local a; local b = a + 1', /attempt to perform arithmetic/],
    'a misspelt action': ['damag {}', /unknown name 'damag'; did you mean 'damage'/],
    'a wrong field': ['damage { type = "poisn", amount = 1 }', /.*did you mean 'poison'/],
    'a wrong formula': ['value("powr")', /.*did you mean 'power'/],
    'a number that is not finite': ['heal { amount = 0 / 0 }', /.*finite numbers/],
    'a table that holds itself': ['local t = {}; t.t = t; heal(t)', /.*named fields/],
    'an action in a comparison': ['table.sort({ 1, 2 }, function() wait(1) end)', /an action cannot run inside a comparison/],
    'asking for an address': ['string.format("%p", "text")', /.*no addresses/],
    'printing a table': ['tostring({})', /.*has no text/],
    'keys with no order': ['pairs({ [{}] = 1 })', /.*to have an order/],
    'a draw from every integer': ['math.random(1 << 63, ~(1 << 63))', /.*too wide/],
  };
  for (const name of ['io', 'os', 'require', 'package', 'load', 'loadfile', 'dofile', 'debug', 'print', 'pcall', 'coroutine',
    'collectgarbage', 'getmetatable', 'setmetatable', 'next', '_G']) {
    mistakes[`naming ${name}`] = [`local _ = ${name}`, new RegExp(`unknown name '${name}'`)];
  }
  const excesses = {
    'a loop': ['while true do end', /it has used up its instructions/],
    'endless tail calls': ['local function f() return f() end f()', /it has used up its instructions/],
    'a loop of library calls': ['local t = {} for i = 1, 9999 do t[i] = "" end while true do table.concat(t) end', /it has used up its instructions/],
    'a loop of formulas': ['while true do value("hp") end', /it has used up its instructions/],
    'a loop of actions': ['while true do set { variable = "count", add = 1 } end', /it (has used up its instructions|was ended in this call)/],
    'endless recursion': ['local function f() return 1 + f() end f()', /it has used up its memory/],
    'a table over a megabyte': ['local t = {} for i = 1, 70000 do t[i] = i end', /it has used up its memory/],
    'a text that keeps doubling': ['local s = "a" while true do s = s .. s end', /.*too long a text/],
  };
  for (const [code, cases] of Object.entries({ wrong_state: mistakes, limit_reached: excesses })) {
    for (const [name, [line, message]] of Object.entries(cases)) {
      test(name, () => {
        const log = cast(`set { variable = "trace", to = 1 }\n${line}\nset { variable = "trace", to = 2 }\n`,
          `expect event cast_failed ability=trial code=${code}\nexpect var('trace') == 1`);
        assert.match(log, new RegExp(`scripts/trial\\.lua:2: ${message.source}`));
      });
    }
  }
});

describe('a script', () => {
  const passes = (lua) => cast(`${lua}\nset { variable = "trace", to = 1 }`, "expect var('trace') == 1");

  test('goes through keys in a fixed order', () => {
    passes(`local seen = {}
      for _, v in pairs { pear = "h", [true] = "j", [2] = "c", ["a\\0z"] = "f", ["a\\0b"] = "e", ["a\\0a"] = "d", fig = "g",
                          [false] = "i", [-1] = "a", [1.5] = "b" } do seen[#seen + 1] = v end
      assert(table.concat(seen) == "abcdefghij")`);
  });

  test('sorts stably', () => {
    passes(`local words = { "bb", "c", "aa", "a", "cc", "b" }
      table.sort(words, function(a, b) return #a < #b end)
      assert(table.concat(words, " ") == "c a b bb aa cc")`);
  });

  test('can build and empty a long list', () => {
    passes('local t = {} for i = 1, 10000 do table.insert(t, i) end for i = 10000, 1, -1 do assert(table.remove(t) == i) end');
  });

  test('has none of the library that could work without end', () => {
    passes('assert(not (string.rep or string.find or ("").gsub or ("").dump or table.move or math.randomseed))');
  });

  test('gets new instructions with each wait', () => {
    cast('for _ = 1, 5 do for _ = 1, 600000 do end wait(1) end set { variable = "trace", to = 1 }', "wait 5\nexpect var('trace') == 1");
  });

  test('keeps no global from one run to the next', () => {
    cast('assert(not math.mark) math.mark = true set { variable = "count", add = 1 }', "do cast ability=trial\nexpect var('count') == 2");
  });

  test("draws from the game's generator", () => {
    const draw = (expression, seed) => cast(`error("drew " .. ${expression})`, 'expect event cast_failed', '--seed', seed).match(/drew (\S+)/)[1];
    assert.equal(draw('math.random()', '7'), draw('value("random()")', '7'));
    assert.notEqual(draw('math.random()', '7'), draw('math.random()', '8'));
  });
});

describe('the log names the budget that ends', () => {
  const tick = { do: 'wait', seconds: 0.001 };
  const loops = {
    'a loop with no wait': ['work', { do: 'repeat', while: 'true', actions: [] }],
    'a cast of itself': ['depth', { do: 'cast', ability: 'trial', free: true }],
    'a script that runs itself': ['depth', RUN_TRIAL],
    'a busy loop that waits': ['lifetime', { do: 'repeat', actions: [{ do: 'repeat', times: 50000, actions: [] }, tick] }],
  };
  for (const [name, [budget, action]] of Object.entries(loops)) {
    test(name, () => {
      const game = gameWith('script { file = "scripts/trial.lua" }', [action]);
      const log = play(game, `${budget === 'lifetime' ? 'wait 1' : ''}\nexpect event cast_failed code=limit_reached`);
      assert.match(log, new RegExp(`'trial' was cut off at the ${budget} budget`));
    });
  }
});

test('a server logs a failing script, and tells the player nothing of its source', async (t) => {
  const server = await Server.start(t, { 'game.dir': gameWith('wait(1)\nerror("a secret")') });
  const player = await server.player();
  await player.ok('cast', { ability: 'trial' });
  await server.advance(1000);
  await player.sync();
  assert.match(JSON.stringify(player.events), /cast_failed/);
  assert.doesNotMatch(JSON.stringify(player.frames), /secret|trial\.lua/);
  await eventually(() => server.log.includes('scripts/trial.lua:2: a secret'));
});

test('a loop that keeps sending cues drops neither its caster nor a bystander', async (t) => {
  const loop = { do: 'repeat', while: 'true', actions: [{ do: 'cue', name: 'spark' }] };
  const server = await Server.start(t, { 'game.dir': gameWith('', [loop]) });
  const [caster, bystander] = [await server.player(), await server.player()];
  await caster.ok('cast', { ability: 'trial' });
  await bystander.ok('cast', { ability: 'strike', target: bystander.find('dummy') });
  await caster.sync();
  assert.equal(caster.state.actors[caster.find('dummy')].pools.hp, 78);
});
