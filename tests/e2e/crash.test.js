// kill -9 under mixed load, over and over on one database. KILLS says how often, and SEED picks other moments.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const { test } = require('node:test');
const { Disk } = require('./support/disk');
const { verify } = require('./support/server');
const { Pair, all, workshop } = require('./support/workshop');

const SEED = process.env.SEED ?? '1';
const KILLS = Number(process.env.KILLS ?? 100);
const REPLIES_BEFORE_MAX = 50;
const WRITES_BEFORE_MAX = 24;
const KILLS_PER_REPORT = 500;
// These keep the database small: time jumps now and then, so that the server sweeps and folds what is old.
const NEWCOMERS_MAX = 100;
const KILLS_PER_JUMP = 10;
const JUMP_MS = 25 * 60 * 60 * 1000;
const FORGETFUL = { 'ledger.keep_days': 1, 'auth.session_days': 1, 'audit.keep_days': 1 };

const PRIZE = [{ do: 'give', currency: 'medals', count: 1 }, { do: 'take', item: 'charm' }, { do: 'give', item: 'charm' }];

const draw = (name, below) => crypto.createHash('sha256').update(`${SEED} ${name}`).digest().readUInt32BE() % below;

/** An operator's keyed prizes for a character that is offline. */
class Prizes {
  #given = 0;
  #isUnanswered = false;

  constructor(server, character) {
    Object.assign(this, { server, character });
  }

  async give() {
    this.#isUnanswered = true;
    await this.server.ok('run', { actor: this.character, actions: PRIZE, key: `${this.#given}` });
    this.#isUnanswered = false;
    this.#given++;
  }

  async resume() {
    const held = () => this.server.eval(this.character, "currency('medals') * count('charm')");
    const found = await held();
    assert.ok(found === this.#given || (this.#isUnanswered && found === this.#given + 1), `${found} of ${this.#given} prizes`);
    if (!this.#isUnanswered) return;
    await this.give();
    assert.equal(await held(), this.#given);
  }
}

/** Ids rise, so one that is new in this boot must be above all that were seen before it. */
class Ids {
  #highest = 0n;
  #floor = 0n;
  checked = 0;

  nextBoot() {
    this.#floor = this.#highest;
  }

  noteNew(id) {
    assert.ok(BigInt(id) > this.#floor, `the id ${id} is not above ${this.#floor}, of an earlier boot`);
    if (BigInt(id) > this.#highest) this.#highest = BigInt(id);
    this.checked++;
  }

  /** Call it once the client is gone. */
  noteSeenBy(client) {
    this.noteNew(client.find('cat'));
    const entered = client.frames.findIndex((frame) => frame.reset);
    for (const { state } of client.frames.slice(entered + 1)) {
      for (const [id, item] of Object.entries(state?.items ?? {})) if (item?.def === 'pelt') this.noteNew(id);
    }
  }
}

/** Repeats each of the `loops` until the server is dead. Each is given a function to call at a reply. */
async function crashDuring(server, loops, replies, strike) {
  const onReply = () => {
    if (replies-- !== 0) return;
    server.isRunning = false;
    strike();
  };
  await Promise.all(loops.map(async (loop) => {
    try {
      while ((await loop(onReply)) !== 'done');
    } catch (error) {
      if (server.isRunning || error instanceof assert.AssertionError) throw error;
    }
  }));
  assert.equal(await server.exited, 'SIGKILL');
}

test(`${KILLS} kills lose nothing acknowledged, double nothing, halve no trade and reuse no id (SEED=${SEED})`, async (t) => {
  const { server, disk } = await Disk.serve(t, { ...workshop(), ...FORGETFUL });
  const pairs = [await Pair.join(server), await Pair.join(server)];
  const absentee = await server.player();
  await absentee.close();
  const prizes = new Prizes(server, absentee.id);
  await prizes.resume(); // Node's first fetch never settles if its peer dies as it connects, so no kill may race that one
  const ids = new Ids();
  const strikes = [
    () => server.process.kill('SIGKILL'),
    (kill) => disk.kill('write', 1 + draw(`write ${kill}`, WRITES_BEFORE_MAX)),
    (kill) => setTimeout(() => server.process.kill('SIGKILL'), draw(`delay ${kill}`, 4)),
    () => disk.kill('sync', 1),
  ];
  const startedAt = performance.now();
  let largest = 0;

  for (let kill = 1; kill <= KILLS; kill++) {
    let newcomer;
    const loops = [
      ...pairs.map((pair) => (onReply) => pair.takeTurn(onReply)),
      (onReply) => prizes.give().then(onReply),
      async () => {
        if (kill <= NEWCOMERS_MAX) newcomer = await server.player();
        return 'done';
      },
    ];
    await crashDuring(server, loops, draw(`replies ${kill}`, REPLIES_BEFORE_MAX), () => strikes[kill % strikes.length](kill));
    disk.mend();
    for (const player of pairs.flatMap((pair) => pair.players)) ids.noteSeenBy(player);
    if (newcomer) [newcomer.account, newcomer.id].forEach((id) => ids.noteNew(id));
    ids.nextBoot();

    verify(disk.database);
    largest = Math.max(largest, fs.statSync(disk.database).size);
    assert.doesNotMatch(server.log, /runtime error:|Sanitizer/);
    server.log = '';
    await server.boot();
    await all([...pairs.map((pair) => pair.resume(server)), prizes.resume()]);
    if (newcomer) {
      const again = await server.player({ device: newcomer.device });
      assert.deepEqual([again.account, again.id], [newcomer.account, newcomer.id]);
    }
    if (kill % KILLS_PER_JUMP === 0) await server.advance(JUMP_MS);
    if (kill % KILLS_PER_REPORT === 0) console.error(`${kill} of ${KILLS} kills`);
  }

  const { answered, trades, saved, unsaved, tradesSaved, tradesUnsaved } = Pair.counts;
  t.diagnostic(`${KILLS} kills in ${Math.round((performance.now() - startedAt) / 1000)} s, and db verify passed after each`);
  t.diagnostic(`answered: ${answered} requests and ${trades} trades; none was lost or doubled`);
  t.diagnostic(`requests cut off: ${saved} had been saved and ${unsaved} had not; each retry applied once`);
  t.diagnostic(`trades cut off: ${tradesSaved} were whole and ${tradesUnsaved} absent`);
  t.diagnostic(`new ids: ${ids.checked}, none reused; largest database: ${largest} bytes`);
  if (KILLS >= 100) assert.ok(saved && unsaved && tradesSaved + tradesUnsaved, 'kills landed on both sides of a commit');
});
