// Several nodes of the real binary on one PostgreSQL database, and a small game to spread over them.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const { Client, mergePatch } = require('./client');
const { lastingPort } = require('./ports');
const { Postgres, execute, query } = require('./postgres');
const { Server, verify, writeGame } = require('./server');

const WAIT_MS_MAX = 60_000;
const HOPS_MAX = 8;
const CUT_LEASE_MS = 1000;

const travel = (zone) => ({ actions: [{ do: 'take', currency: 'gold', count: 1 }, { do: 'teleport', zone, pos: [5, 5] }] });
const count = (variable) => [{ do: 'set', variable, to: `var('${variable}') + 1` }];

// Each game.go_ZONE costs 1 gold.
const ISLES = {
  game: {
    name: 'Isles', speed: 5, bag: { slots: 8 }, start: { zone: 'town', pos: [5, 5] },
  },
  stats: { might: { base: 10 } },
  currencies: { gold: {} },
  slots: { hand: {} },
  items: { sword: { slot: 'hand', modifiers: [{ stat: 'might', flat: 5 }] }, ore: { stack: 10 } },
  variables: {
    bells: { scope: 'zone', visible: 'owner' },
    logins: { scope: 'character', visible: 'owner' },
    arrivals: { scope: 'character', visible: 'owner' },
  },
  actors: {
    hero: {
      playable: true, wallet: { gold: 1000 }, items: { sword: 1 },
      hooks: [{ event: 'entered', actions: count('logins') }, { event: 'zone_entered', actions: count('arrivals') }],
    },
    bat: {},
    ghoul: {},
  },
  zones: {
    town: { size: [20, 20], regions: { stairs: { pos: [8, 4], size: [2, 2], to: { zone: 'cave', pos: [5, 5] } } } },
    cave: { size: [20, 20], spawns: { bat: { actor: 'bat', pos: [6, 6] } } },
    moor: { size: [20, 20] },
    crypt: { size: [20, 20], instanced: true, return_to: { zone: 'town', pos: [2, 2] }, spawns: { ghoul: { actor: 'ghoul', pos: [6, 6] } } },
  },
  ops: {
    go_town: travel('town'), go_cave: travel('cave'), go_moor: travel('moor'), go_crypt: travel('crypt'),
    ring: { actions: count('bells') },
  },
};

/** The settings that serve it, changed by the merge `patch`. */
const isles = (patch = {}) => ({ 'game.dir': writeGame({ 'game.json': mergePatch(structuredClone(ISLES), patch) }) });

/** Resolves to the first truthy result of `look`. */
async function eventually(look, what = look.toString()) {
  for (const end = Date.now() + WAIT_MS_MAX; Date.now() < end; await sleep(25)) {
    const found = await look();
    if (found) return found;
  }
  assert.fail(`never happened: ${what}`);
}

class Cluster {
  nodes = [];

  /**
   * Starts a node for each of `preferences`, its node.zones, in order: on the game above unless
   * `settings` name another. They are stopped, and the database verified, when the test `t` ends.
   */
  static async start(t, preferences = ['town', 'cave'], settings = {}, postgres = undefined) {
    const cluster = Object.assign(new Cluster(), { t, postgres: postgres ?? (await Postgres.shared()) });
    cluster.url = cluster.postgres.createDatabase();
    cluster.settings = { ...isles(), 'store.path': null, 'store.url': cluster.url, ...settings };
    t.after(() => cluster.#end());
    for (const zones of preferences) await cluster.add({ 'node.zones': zones || null });
    return cluster;
  }

  async #end() {
    const { running } = this;
    for (const node of running) node.process.kill('SIGCONT');
    const statuses = await Promise.all(running.map((node) => node.stop()));
    running.forEach((node, i) => assert.equal(statuses[i], 0, node.log));
    if (this.nodes.length) verify(this.url);
  }

  /** Resolves to one more node, once it has its zones. It keeps its ports through a restart. `options` are those of Server.start. */
  async add(settings = {}, options = {}) {
    const ports = { 'server.listen': `127.0.0.1:${await lastingPort()}`, 'admin.listen': `127.0.0.1:${await lastingPort()}` };
    this.nodes.push(await Server.start(this.t, { ...ports, ...this.settings, ...settings }, options));
    return this.nodes.at(-1);
  }

  /** Leaves a silent node a second of its lease. So a lease can be too long for a busy machine to miss, and yet be no long wait. */
  cutLease(node) {
    execute(this.url, `UPDATE nodes SET lease_ms = ${CUT_LEASE_MS}, expires = now() + interval '${CUT_LEASE_MS} ms' WHERE url = '${node.gameUrl}'`);
  }

  /** kill -9, with its lease cut short. */
  async kill(node) {
    await node.stop('SIGKILL');
    this.cutLease(node);
  }

  get running() {
    return this.nodes.filter((node) => node.isRunning);
  }

  /** The node that a client is connected to. */
  nodeOf(client) {
    return this.nodes.findLast((node) => node.gameUrl === client.socket.url.replace(/\/$/, ''));
  }

  /** By zone, the index of the node whose lease it is. */
  owners() {
    const leases = query(this.url, 'SELECT zone, url FROM zone_leases JOIN nodes USING (epoch)');
    return Object.fromEntries(leases.map(({ zone, url }) => [zone, this.nodes.findLastIndex((node) => node.gameUrl === url)]));
  }

  /** The index of the node that has the account, or -1. */
  holderOf(account) {
    const [lease] = query(this.url, `SELECT url FROM account_leases JOIN nodes USING (epoch) WHERE account = ${account}`);
    return this.nodes.findLastIndex((node) => node.gameUrl === lease?.url);
  }

  /** A new client of `who`'s session, logged in at `url`, and not in the world. */
  async resume({ device, account, session, id }, url = this.running[0].gameUrl) {
    const client = Object.assign(await Client.connect(url), { device, account, session, id });
    await client.ok('auth.resume', { session });
    return client;
  }

  /** A new client that plays `who`'s character. It starts at `url`, and follows redirects. */
  async enter(who, url = this.running[0].gameUrl) {
    for (let hop = 0; hop < HOPS_MAX; hop++) {
      const client = await this.resume(who, url);
      const reply = await client.request('character.enter', { character: who.id });
      if (reply.ok) return client;
      await client.close();
      assert.equal(reply.error.code, 'redirect', JSON.stringify(reply));
      url = reply.error.details.url;
    }
    assert.fail('redirected in circles');
  }

  /** The same after a fault: it starts again whenever it is sent to a node that is gone, or turned away. */
  recover(who, url = this.running[0].gameUrl) {
    return eventually(() => this.enter(who, url).catch((error) => {
      if (error instanceof assert.AssertionError && !error.message.includes('storage_unavailable')) throw error;
    }), 'entering again');
  }

  /** A new guest, made at `node`, in the world wherever that takes it. */
  async player({ node = this.running[0], device = crypto.randomUUID(), name = `P${crypto.randomBytes(6).toString('hex')}` } = {}) {
    const client = await node.connect();
    const { account, session } = await client.ok('auth.guest', { device });
    const { character } = await client.ok('character.create', { name });
    await client.close();
    return this.enter({ device, account, session, id: character }, node.gameUrl);
  }

  /** Waits for the client to be handed over, and resolves to the one that plays on. */
  async follow(client) {
    assert.equal(await client.closed, 4004);
    const { ev, url } = client.events.at(-1);
    assert.equal(ev, 'redirect');
    return this.enter(client, url);
  }

  /** Sends game.go_ZONE, and resolves to the client that is there: the same one, unless it was handed over. */
  async go(client, zone) {
    await client.ok(`game.go_${zone}`);
    return client.sync().then(() => client, () => this.follow(client));
  }
}

module.exports = { Cluster, ISLES, eventually, isles };
