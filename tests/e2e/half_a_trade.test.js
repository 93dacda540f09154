// An item that changes hands is saved with one owner, whenever the server dies.
'use strict';
const assert = require('node:assert/strict');
const { describe, test } = require('node:test');
const { bazaar, buySword, propose } = require('./support/bazaar');
const { Disk } = require('./support/disk');
const { verify } = require('./support/server');

async function stage(t) {
  const { server, disk } = await Disk.serve(t, bazaar());
  const [ann, bob] = [await server.player(), await server.player()];
  const sword = await buySword(ann);
  await bob.ok('shop.buy', { shop: 'stall', offer: 'ore', count: 5 });

  /** Resolves to what each has after kill -9. */
  async function crash() {
    await server.stop('SIGKILL');
    disk.mend();
    verify(server.database);
    await server.boot();
    const players = [await server.player({ device: ann.device }), await server.player({ device: bob.device })];
    return players.map(({ state }) => [state.wallet.gold, ...Object.values(state.items).map(({ def, count }) => `${count} ${def}`)]);
  }
  return { server, disk, ann, bob, sword, crash };
}

describe('kill -9 around the second trade.accept', () => {
  const NEITHER = [[80, '1 sword'], [90, '5 ore']];
  const BOTH = [[110, '5 ore'], [60, '1 sword']];

  async function stageTrade(t) {
    const staged = await stage(t);
    const acceptance = await propose(staged.ann, staged.bob, { items: ['sword'] }, { items: ['ore'], wallet: { gold: 30 } });
    // An offer makes a save of drift due, which a fault would meet in place of the trade's commit. An empty run saves it now.
    for (const { id } of [staged.ann, staged.bob]) await staged.server.run(id);
    return { ...staged, accept: () => staged.bob.ok('trade.accept', acceptance) };
  }

  test('before it, neither side has moved', async (t) => {
    assert.deepEqual(await (await stageTrade(t)).crash(), NEITHER);
  });

  // Only the process dies, so what it has written survives without a sync.
  for (const [call, expected] of [['write', NEITHER], ['sync', BOTH]]) {
    test(`while its commit waits to ${call}, nobody was told, and ${expected === BOTH ? 'both' : 'neither'} moved`, async (t) => {
      const { disk, ann, accept, crash } = await stageTrade(t);
      disk.hold(call);
      const unanswered = assert.rejects(accept(), /closed/);
      await disk.met();
      assert.deepEqual(await crash(), expected);
      await unanswered;
      assert.deepEqual(ann.items('ore'), []);
    });
  }

  test('after its reply, both sides have moved', async (t) => {
    const { accept, crash } = await stageTrade(t);
    await accept();
    assert.deepEqual(await crash(), BOTH);
  });
});

describe('in one commit', () => {
  /** Holds a commit, so that all that `steps` do goes into the next. Each is [player, op, fields]. */
  async function together({ server, disk, ann }, steps) {
    disk.hold('sync');
    const replies = [ann.ok('item.move', { item: 'sword', cell: 7 })];
    await disk.met();
    for (const [player, op, fields] of steps) {
      replies.push(player.ok(op, fields));
      await fetch(`${server.adminUrl}/healthz`); // by then the request has been read
    }
    disk.mend();
    await Promise.all(replies);
  }

  test('an item goes to an account that was due to be saved earlier, and into its stash', async (t) => {
    const staged = await stage(t);
    const { ann, bob, sword } = staged;
    await ann.ok('trade.open', { actor: bob.id });
    await bob.ok('trade.open', { actor: ann.id });
    const { revision } = await ann.ok('trade.offer', { items: [sword] });
    await together(staged, [
      [bob, 'item.move', { item: 'ore', cell: 3 }],
      [ann, 'trade.accept', { revision }],
      [bob, 'trade.accept', { revision }],
      [bob, 'item.move', { item: sword, to: 'stash' }],
    ]);
    assert.deepEqual(await staged.crash(), [[80], [90, '1 sword', '5 ore']]);
  });
});
