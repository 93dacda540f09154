// What becomes of a quest under way when its stages or its repetition are edited.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Server, questd, writeGame } = require('./support/server');

const gameWith = (errand) => writeGame({
  'game.json': {
    currencies: { gold: {} },
    actors: { hero: { playable: true } },
    zones: { yard: { size: [10, 10], regions: { middle: { pos: [5, 5] } } } },
    quests: { errand: { rewards: [{ do: 'give', currency: 'gold', count: 5 }], ...errand } },
  },
});

/** A player who has rung twice for `errand`. `edit` restarts with another, and resolves to the player. */
async function stage(t, errand) {
  const server = await Server.start(t, { 'game.dir': gameWith(errand) });
  const first = await server.player();
  await first.ok('quest.accept', { quest: 'errand' });
  await server.run(first.id, { do: 'signal', name: 'rang', amount: 2 });
  const edit = async (next) => {
    const player = await (await server.restart({ 'game.dir': gameWith(next) })).player({ device: first.device });
    await player.sync();
    return player;
  };
  return { server, edit };
}

const ring = (count, inStage = 1) => ({ signal: 'rang', count, stage: inStage });

test('a new first stage comes first, and what was done of the later one is kept', async (t) => {
  const { server, edit } = await stage(t, { objectives: { ring: ring(3) } });
  const player = await edit({ objectives: { bow: { signal: 'bowed' }, ring: ring(3, 2) } });
  await server.run(player.id, { do: 'signal', name: 'rang' });
  await player.sync();
  assert.deepEqual(player.state.quests.errand, { status: 'active', stage: 1, progress: { bow: 0, ring: 2 } });
});

test('an edit that leaves nothing to do completes it on entering, once', async (t) => {
  const { server, edit } = await stage(t, { objectives: { ring: ring(3) } });
  const easier = { objectives: { ring: ring(1), stand: { reach: 'middle', stage: 2 } } };
  assert.equal((await edit(easier)).state.quests.errand.status, 'done');
  assert.equal(await server.eval((await edit(easier)).id, "currency('gold')"), 5);
});

test('a quest that is done stays done under new objectives, and can be made repeatable', async (t) => {
  const { edit } = await stage(t, { objectives: { ring: ring(2) } });
  await (await edit({ objectives: { ring: ring(9) } })).refused('wrong_state', 'quest.accept', { quest: 'errand' });
  const player = await edit({ repeat: 'always', objectives: { ring: ring(9) } });
  await player.ok('quest.accept', { quest: 'errand' });
  assert.deepEqual(player.state.quests.errand, { status: 'active', times: 1, progress: { ring: 0 } });
});

test('a place with a count does not load', () => {
  const { status, stdout, stderr } = questd(['check', gameWith({ objectives: { laps: { reach: 'middle', count: 3 } } })]);
  assert.equal(status, 1);
  assert.match(stdout + stderr, /a place is reached once/);
});
