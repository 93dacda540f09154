// kill -9 at random moments under load, several times over on one database. SEED picks other moments.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { assertIntact } = require('./support/disk');
const { DRILL, Server, writeGame } = require('./support/server');

const SEED = process.env.SEED ?? '1';
const ROUNDS = 8;
const PLAYERS = 4;
const REQUESTS_IN_FLIGHT = 3;
const VOUCHERS = 100_000;

// Each kind of load changes two tables at once, so half a commit would show.
const GAME = {
  currencies: { gems: {} },
  items: { voucher: { stack: VOUCHERS, on_use: [{ do: 'give', currency: 'gold', count: 1 }] } },
};
const KIT = [{ do: 'give', item: 'voucher', count: VOUCHERS }, { do: 'give', item: 'iron_sword' }];
const PRIZE = [
  { do: 'give', currency: 'gems', count: 1 },
  { do: 'take', item: 'iron_sword' },
  { do: 'give', item: 'iron_sword' },
];

const draw = (name, below) => crypto.createHash('sha256').update(`${SEED} ${name}`).digest().readUInt32BE() % below;

/** Keyed requests that each add 1 to one currency of one character. */
class Tally {
  sent = 0;
  acknowledged = 0;
  #recentKeys = [];

  constructor(character, currency, send) {
    Object.assign(this, { character, currency, send });
  }

  async sendNext() {
    const key = `${this.currency} ${++this.sent}`;
    this.#recentKeys.push(key);
    await this.send(key);
    this.acknowledged++;
  }

  /** Checks what survived, then sends each request of the last round again, answered or not. */
  async settle(server) {
    const held = () => server.eval(this.character, `currency('${this.currency}')`);
    const survived = await held();
    const bounds = `${survived} ${this.currency}, with ${this.acknowledged} acknowledged of ${this.sent}`;
    assert.ok(this.acknowledged <= survived && survived <= this.sent, bounds);
    await Promise.all(this.#recentKeys.splice(0).map(this.send));
    assert.equal(await held(), this.sent);
    this.acknowledged = this.sent;
  }
}

/** Remembers what each id stood for, and complains if it comes to stand for anything else. */
class Registry {
  #meanings = new Map();
  reused = [];

  note(id, meaning) {
    if ((this.#meanings.get(id) ?? meaning) !== meaning) this.reused.push([id, this.#meanings.get(id), meaning]);
    this.#meanings.set(id, meaning);
  }

  follow(client, boot) {
    const read = ({ state }) => {
      for (const [id, item] of Object.entries(state?.items ?? {})) {
        if (item === null) this.#meanings.set(id, 'an item that is gone');
        else if (item.def) this.note(id, `${item.def} of ${client.id}`);
      }
      for (const [id, actor] of Object.entries(state?.actors ?? {})) {
        if (actor?.def && actor.def !== 'hero') this.note(id, `${actor.def} of boot ${boot}`);
      }
    };
    client.frames.forEach(read);
    client.on('frame', read);
  }

  count(pattern) {
    return [...this.#meanings.values()].filter((meaning) => pattern.test(meaning)).length;
  }
}

/** Repeats all the `steps` side by side, and kills the server soon after `count` of them are done. */
async function crashDuring(server, steps, count, delayMs) {
  let enough;
  const isEnough = new Promise((resolve) => (enough = resolve));
  const loops = Promise.all(steps.map(async (step) => {
    try {
      for (;;) {
        await step();
        if (--count <= 0) enough();
      }
    } catch (error) {
      if (server.isRunning || error instanceof assert.AssertionError) throw error;
    }
  }));
  await Promise.race([isEnough, loops]);
  await sleep(delayMs);
  assert.equal(await server.stop('SIGKILL'), 'SIGKILL');
  await loops;
}

test(`nothing acknowledged is lost, a retry applies once, and no id is reused (SEED=${SEED})`, async (t) => {
  const server = await Server.start(t, { 'game.dir': writeGame({ 'load.json': GAME }, DRILL) });
  const ids = new Registry();
  const players = [];
  const uses = [];
  const prizes = [];
  const newcomers = [];

  for (let i = 0; i <= PLAYERS; i++) {
    const player = await server.player();
    await server.run(player.id, ...KIT);
    prizes.push(new Tally(player.id, 'gems', async (key) => {
      assert.equal((await server.admin('run', { actor: player.id, actions: PRIZE, key })).error, undefined);
    }));
    if (i === PLAYERS) {
      await player.close(); // its prizes find it offline
    } else {
      players.push(player);
      uses.push(new Tally(player.id, 'gold', (key) => players[i].ok('item.use', { item: 'voucher', key })));
    }
  }

  async function join() {
    const { device, account, id, socket } = await server.player();
    newcomers.push({ device, account, id });
    ids.note(account, `the account of ${device}`);
    ids.note(id, `the character of ${device}`);
    socket.terminate();
  }

  async function replaceRat() {
    await players[0].sync();
    await server.run(players[0].find('rat'), { do: 'damage', type: 'poison', amount: 40 });
    await server.advance(5000);
  }

  for (let round = 0; round < ROUNDS; round++) {
    players.forEach((player) => ids.follow(player, round));
    const tallies = [...uses.flatMap((tally) => Array(REQUESTS_IN_FLIGHT).fill(tally)), ...prizes];
    const steps = [...tallies.map((tally) => () => tally.sendNext()), join, replaceRat];
    await crashDuring(server, steps, 20 + draw(`count ${round}`, 400), draw(`delay ${round}`, 10));

    await assertIntact(server.settings['store.path']);
    await server.boot();
    for (const [i, { device }] of players.entries()) {
      const player = (players[i] = await server.player({ device }));
      assert.equal(player.items('voucher')[0].count + (player.state.wallet?.gold ?? 0), VOUCHERS);
      assert.equal(player.items('iron_sword').length, 1);
    }
    for (const tally of [...uses, ...prizes]) await tally.settle(server);
    for (const { device, account, id } of newcomers.splice(0)) {
      const again = await server.player({ device });
      assert.deepEqual([again.account, again.id], [account, id]);
      await again.close();
    }
  }
  assert.deepEqual(ids.reused, []);
  assert.ok(ids.count(/^rat /) > ROUNDS && ids.count(/gone/) > ROUNDS, 'monsters and items came and went');
});
