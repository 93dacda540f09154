// Players trade, stash, split, drop and destroy at random, while an operator rolls them back and
// imports them. Nothing is ever made, so all that is anywhere can never be more than there was.
// SEED picks other steps.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { buySword, switchTo } = require('./support/bazaar');
const { give, openRecorded, tally } = require('./support/custody');

const SEED = process.env.SEED ?? '1';
const STEPS = Number(process.env.STEPS ?? 150);
const PLAYERS = 3;
/* Each of the two characters of a player buys two swords and 15 ore. */
const TOTALS = { gold: 2 * PLAYERS * 30, ore: 2 * PLAYERS * 15, sword: 2 * PLAYERS * 2 };

let draws = 0;
const draw = (below) => crypto.createHash('sha256').update(`${SEED} ${draws++}`).digest().readUInt32BE() % below;
const pick = (list) => list[draw(list.length || 1)];
const itemsIn = (player, ...places) => Object.entries(player.state.items ?? {})
  .map(([id, item]) => ({ id, ...item })).filter(({ place }) => places.includes(place));

class Crowd {
  /** By character: what it has destroyed, and not had back. */
  destroyed = {};
  saves = [];

  constructor(server, players) {
    Object.assign(this, { server, players });
  }

  async ask(player, op, fields) {
    const { ok, error } = await player.request(op, fields);
    assert.ok(ok || ['bag_full', 'not_found', 'bad_request'].includes(error.code), `${op}: ${JSON.stringify(error)}`);
    return ok;
  }

  async trade(player) {
    const items = itemsIn(player, 'bag').filter(() => !draw(3)).map(({ id }) => id);
    const other = pick(this.players.filter((each) => each !== player));
    await give(player, other, { items, wallet: { gold: draw((player.state.wallet?.gold ?? 0) + 1) } });
    return true;
  }

  move(player) {
    const item = pick(itemsIn(player, 'bag', 'stash'));
    return item && this.ask(player, 'item.move', { item: item.id, to: pick(['bag', 'stash']), cell: draw(2) ? draw(8) : undefined });
  }

  split(player) {
    const item = pick(itemsIn(player, 'bag', 'stash').filter(({ count }) => count > 1));
    return item && this.ask(player, 'item.split', { item: item.id, count: 1 + draw(item.count - 1), to: pick(['bag', 'stash']) });
  }

  drop(player) {
    const item = pick(itemsIn(player, 'bag'));
    return item && this.ask(player, 'item.drop', { item: item.id, count: 1 + draw(item.count) });
  }

  pickUp(player) {
    return this.ask(player, 'item.pick_up');
  }

  async destroy(player) {
    const item = pick(itemsIn(player, 'bag').filter(({ def }) => def === 'ore'));
    if (!item) return false;
    await player.ok('item.destroy', { item: item.id });
    this.destroyed[player.id]++;
    return true;
  }

  async change(player) {
    await switchTo(player, pick(player.characters));
    return true;
  }

  async save(player) {
    const destroyed = { ...this.destroyed };
    if (draw(2)) this.saves.push({ destroyed, backup: (await this.server.ok('backup')).path });
    else this.saves.push({ destroyed, export: await this.server.ok('character.export', { character: pick(player.characters) }) });
    return true;
  }

  async restore(op, save, character, body) {
    /* A save may owe ore that an earlier one gave back, and that has been passed on since. */
    const { holdings } = await this.server.ok(op, { ...body, dry_run: true });
    const owed = holdings.filter(({ shortfall }) => shortfall);
    assert.ok(owed.every(({ item, shortfall }) => item === 'ore' && shortfall <= save.destroyed[character]));
    if (owed.length) return false;
    await this.server.ok(op, body);
    this.destroyed[character] = save.destroyed[character];
    const index = this.players.findIndex(({ id }) => id === character);
    const old = this.players[index];
    if (old) this.players[index] = Object.assign(await this.server.player({ device: old.device }), { characters: old.characters });
    return true;
  }

  rollBack(player) {
    const save = pick(this.saves.filter(({ backup }) => backup));
    const character = pick(player.characters);
    return save && this.restore('character.rollback', save, character, { character, backup: save.backup });
  }

  import() {
    const save = pick(this.saves.filter((each) => each.export));
    return save && this.restore('character.import', save, save.export.character, { account: save.export.account, export: save.export });
  }

  async check() {
    const accounts = await Promise.all(this.players.map(({ account }) => this.server.ok('account.export', { account })));
    await Promise.all(this.players.map((player) => player.sync()));
    const characters = accounts.flatMap((account) => account.characters);
    const items = [...characters.flatMap((character) => character.items), ...accounts.flatMap(({ stash }) => stash)];
    const counts = tally([...items, ...Object.values(this.players[0].state.drops ?? {})]);
    counts.gold = characters.reduce((sum, { wallet }) => sum + (wallet[0]?.amount ?? 0), 0);
    counts.ore += Object.values(this.destroyed).reduce((sum, count) => sum + count);
    assert.deepEqual(counts, TOTALS);
    assert.equal(new Set(items.map(({ item }) => item)).size, items.length);
  }
}

test(`no item or coin is doubled, or lost, in ${STEPS} random steps from seed ${SEED}`, async (t) => {
  const roomy = { game: { bag: { slots: 64 }, stash: { slots: 8 } } };
  const [server, ...players] = await openRecorded(t, PLAYERS, roomy, { 'backup.keep': 1000 });
  const crowd = new Crowd(server, players);
  for (const player of players) {
    player.characters = [player.id, (await player.ok('character.create', { name: `Second ${player.id}` })).character];
    for (const character of player.characters) {
      await switchTo(player, character);
      await buySword(player);
      await buySword(player);
      await player.ok('shop.buy', { shop: 'stall', offer: 'ore', count: 15 });
      crowd.destroyed[character] = 0;
    }
  }
  const moves = ['trade', 'trade', 'move', 'move', 'split', 'drop', 'pickUp', 'destroy', 'change', 'save', 'rollBack', 'import'];
  const done = new Set();
  for (let step = 0; step < STEPS; step++) {
    const move = pick(moves);
    if (await crowd[move](pick(crowd.players))) done.add(move);
    await crowd.check();
  }
  assert.deepEqual(done, new Set(moves));
});
