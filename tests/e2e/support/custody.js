// What the tests of rollbacks, imports and deletions share. They play the bazaar.
'use strict';
const assert = require('node:assert/strict');
const path = require('node:path');
const { bazaar, openBazaar, propose } = require('./bazaar');
const { questd, scratch } = require('./server');

/** As openBazaar, changed by the merge `patch`. When the test ends, its journal must replay. */
async function openRecorded(t, count, patch = {}, settings = {}) {
  const journal = path.join(scratch(), 'play.journal');
  const game = bazaar(patch);
  const [server, ...players] = await openBazaar(t, count, { ...game, 'journal.path': journal, ...settings });
  t.after(() => {
    const { status, stdout, stderr } = questd(['replay', '--json', journal, game['game.dir']]);
    assert.equal(status, 0, stdout + stderr);
    const { ending, hashes_matched: matched } = JSON.parse(stdout);
    assert.deepEqual([ending, matched > 0], ['stopped', true]);
  });
  return [server, ...players];
}

/** How many of each thing a list of exported items holds, with a wallet if there is one. */
function tally(items, wallet = []) {
  const counts = {};
  for (const { def, count } of items) counts[def] = (counts[def] ?? 0) + count;
  for (const { currency, amount } of wallet) counts[currency] = amount;
  return counts;
}

/** Resolves to how many of each thing the player's character holds. */
async function holdings(server, player) {
  const { characters } = await server.ok('account.export', { account: player.account });
  const { items, wallet } = characters.find(({ character }) => character === player.id);
  return tally(items, wallet);
}

async function give(from, to, offer) {
  await to.ok('trade.accept', await propose(from, to, { items: [], ...offer }, { items: [] }));
}

/** Resolves to the error of an admin op that must be refused with `code`. */
async function refusal(server, code, op, body) {
  const reply = await server.admin(op, body);
  assert.equal(reply.error?.code, code, JSON.stringify(reply));
  return reply.error;
}

module.exports = { give, holdings, openRecorded, refusal, tally };
