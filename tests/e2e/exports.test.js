// character.export, character.import and account.export, in the bazaar.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { bazaar, buySword, openBazaar } = require('./support/bazaar');
const { give, holdings, openRecorded, refusal, tally } = require('./support/custody');
const { sql } = require('./support/disk');
const { Server, TOKEN, questd, scratch } = require('./support/server');

/** The same value, with the members of each object in the order that `compare` gives. */
const reordered = (value, compare) => JSON.parse(JSON.stringify(value), (_, part) => (
  part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => compare(a, b))) : part));
const ascending = (a, b) => (a < b ? -1 : 1);

test('questd ctl exports to a file and imports from it, however it is laid out', async (t) => {
  const [server, ann] = await openRecorded(t, 1);
  const ctl = (...args) => questd(['ctl', '--set', `admin.listen=${new URL(server.adminUrl).host}`, '--set', `admin.token=${TOKEN}`, ...args]);
  const sword = await buySword(ann);
  const file = path.join(scratch(), 'ann.json');
  const { stdout } = ctl('character.export', JSON.stringify({ character: ann.id }));
  const target = JSON.stringify({ account: ann.account });
  const laidOut = JSON.stringify(reordered(JSON.parse(stdout).result, (a, b) => ascending(b, a)), null, '\t');
  for (const text of [stdout, laidOut.replace('"version": 1', '"version": 1.0')]) {
    await server.run(ann.id, { do: 'take', item: 'sword' });
    fs.writeFileSync(file, text);
    const { status, stdout: reply, stderr } = ctl('character.import', target, `export=@${file}`);
    assert.equal(status, 0, stderr);
    assert.deepEqual(JSON.parse(reply).result.holdings, [{ item: 'sword', from: 0, to: 1, saved: 1, returned: [sword] }]);
  }
  assert.equal(fs.statSync(`${server.database}.export-key`).mode & 0o777, 0o600);
  assert.match(ctl('character.import', target, 'export=@missing.json').stderr, /missing\.json/);
  assert.match(ctl('character.import', target, file).stderr, /is not FIELD=@FILE/);
});

test('an export that is edited anywhere, is another account\'s or is newer is refused', async (t) => {
  const [server, ann, bob] = await openBazaar(t, 2);
  await buySword(ann);
  const good = await server.ok('character.export', { character: ann.id });
  const reason = async (code, document, account = ann.account) => (
    await refusal(server, code, 'character.import', { account, export: document })).details.reason;
  const edited = (change) => {
    const copy = structuredClone(good);
    change(copy);
    return copy;
  };
  for (const change of [
    (copy) => copy.save.wallets[0].amount++,
    (copy) => copy.save.items.push(copy.save.items[0]),
    (copy) => (copy.save.items[0].roll = copy.save.items[0].roll.replace('3', '9')),
    (copy) => copy.save.characters[0].level++,
    (copy) => copy.save.ledger_entry++,
    (copy) => (copy.character = bob.id),
    (copy) => (copy.version = 0),
    (copy) => (copy.note = 'harmless'),
    (copy) => delete copy.save,
    (copy) => delete copy.signature,
    (copy) => (copy.signature = copy.signature.slice(1)),
  ]) assert.equal(await reason('forbidden', edited(change)), 'signature', String(change));
  assert.equal(await reason('forbidden', good, bob.account), 'account');
  assert.equal(await reason('forbidden', { ...good, account: bob.account }, bob.account), 'signature');
  assert.equal(await reason('bad_request', { ...good, version: 2 }), 'version');
  for (const other of [7, 'text', [], {}]) assert.equal(await reason('bad_request', other), 'format');
  await ann.sync();

  await server.restart();
  await server.ok('character.import', { account: ann.account, export: good });
  const keyFile = path.join(scratch(), 'key');
  fs.writeFileSync(keyFile, 'the secret of the studio\n');
  await server.restart({ 'export.key_file': keyFile });
  assert.equal(await reason('forbidden', good), 'signature');

  const { signature, ...members } = await server.ok('character.export', { character: ann.id });
  const message = JSON.stringify({ ...members, save: reordered(members.save, ascending) }).slice(1, -1);
  assert.equal(signature, crypto.createHmac('sha256', 'the secret of the studio').update(message).digest('hex'));
  fs.writeFileSync(keyFile, 'short');
  await assert.rejects(server.restart(), /export\.key_file: .* at least 16 characters/);
});

test('importing again and again doubles nothing, nor pays twice for what was handed on', async (t) => {
  const [server, first, bob] = await openRecorded(t, 2);
  let ann = first;
  const body = { account: ann.account, export: await server.ok('character.export', { character: ann.id }) };
  for (const left of [70, 40]) {
    await give(ann, bob, { wallet: { gold: 30 } });
    await server.ok('character.import', body);
    ann = await server.player({ device: ann.device });
    assert.equal(ann.state.wallet.gold, left);
  }
  await give(ann, bob, { items: [await buySword(ann)] });
  assert.deepEqual((await refusal(server, 'wrong_state', 'character.import', body)).details, { reason: 'shortfall', def: 'sword', count: 1 });
  assert.equal((await server.ok('character.import', { ...body, dry_run: true })).holdings[1].shortfall, 1);
  await ann.sync();
  await server.ok('character.import', { ...body, allow_shortfall: true });
  assert.deepEqual([await holdings(server, ann), await holdings(server, bob)], [{ gold: 40 }, { gold: 160, sword: 1 }]);
});

test('a character with a roster, effects and a place comes back as it was exported', async (t) => {
  const [server, ann] = await openRecorded(t, 1, {
    game: { roster: { active: 1 } },
    effects: { blessed: { duration: 100, modifiers: [{ stat: 'might', flat: 5 }] } },
    actors: { mule: {} },
  });
  await server.run(ann.id, { do: 'recruit', actor: 'mule' }, { do: 'apply', effect: 'blessed' }, { do: 'teleport', pos: [7.25, 9] });
  await ann.sync();
  const mule = ann.find('mule');
  await ann.ok('equip', { item: await buySword(ann), unit: mule });
  const before = structuredClone(ann.state);
  const document = await server.ok('character.export', { character: ann.id });
  await server.run(ann.id, { do: 'recruit', actor: 'mule' }, { do: 'remove', effect: 'blessed' }, { do: 'teleport', pos: [1, 1] });
  await server.ok('character.import', { account: ann.account, export: document });
  const { me, state } = await server.player({ device: ann.device });
  assert.deepEqual([me.pos, me.stats.might, state.actors[mule].stats.might], [[7.25, 9], 15, 13.25]);
  assert.deepEqual([state.roster, state.items], [before.roster, before.items]);
});

test('an account\'s export has its data and no secret; the player\'s comes in parts, without what is hidden', async (t) => {
  const variables = { fame: { scope: 'character', visible: 'owner' }, luck: { scope: 'character', visible: 'server' } };
  const server = await Server.start(t, bazaar({ variables }));
  const ann = await server.player({ name: 'Åsa 日本' });
  await ann.ok('auth.register', { name: 'Ann "the" Great', password: 'correct horse' });
  await ann.ok('item.move', { item: await buySword(ann), to: 'stash' });
  await server.run(ann.id, { do: 'give', item: 'sword', count: 1500 }, ...['fame', 'luck'].map((variable) => ({ do: 'set', variable, to: 3 })));

  const parts = [await ann.ok('account.export')];
  const insideName = Buffer.from(parts[0].text).indexOf('日') + 1;
  await ann.refused('wrong_state', 'account.export', { next: parts[0].next - Buffer.byteLength(parts[0].text) + insideName });
  await server.run(ann.id, { do: 'give', item: 'ore' });
  while (parts.at(-1).next) parts.push(await ann.ok('account.export', { next: parts.at(-1).next }));
  assert.ok(parts.length > 3);
  await ann.refused('wrong_state', 'account.export', { next: parts[0].next });
  await ann.close();
  const own = JSON.parse(parts.map(({ text }) => text).join(''));
  const whole = await server.ok('account.export', { character: ann.id });

  const [secrets] = await sql(server.database, 'SELECT password_hash, device_hash, token_hash FROM accounts JOIN sessions USING (account)');
  for (const [data, ore, names] of [[own, {}, ['fame']], [whole, { ore: 1 }, ['fame', 'luck']]]) {
    const [{ name, items, wallet, state, variables: saved }] = data.characters;
    assert.deepEqual([data.account, data.login.name, name, state.pos], [ann.account, 'Ann "the" Great', 'Åsa 日本', [5, 5]]);
    assert.deepEqual([tally(items, wallet), tally(data.stash)], [{ sword: 1500, gold: 80, ...ore }, { sword: 1 }]);
    assert.deepEqual(saved.map((variable) => variable.name).sort(), names);
    for (const secret of Object.values(secrets)) assert.ok(!JSON.stringify(data).includes(secret));
  }
});
