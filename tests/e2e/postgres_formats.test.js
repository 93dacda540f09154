// A PostgreSQL database of each format opens whole. tests/fixtures/README.md says what each holds.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { bazaar } = require('./support/bazaar');
const { Postgres, execute, program, query } = require('./support/postgres');
const { ROOT, Server, verify } = require('./support/server');

const FIXTURES = path.join(ROOT, 'tests/fixtures');
const FORMATS = fs.readdirSync(FIXTURES).flatMap((name) => name.match(/^postgres-(\d+)\.sql$/)?.[1] ?? []).map(Number);
// A running node leaves these as they are while nobody plays.
const LASTING = ['accounts', 'characters', 'items', 'wallets', 'quests', 'variables', 'identities', 'standings', 'receipts',
  'grants', 'controls', 'ledger', 'balances', 'flows', 'audit'];

const variable = (scope) => ({ scope, visible: 'owner' });
const GAME = bazaar({
  variables: { deeds: variable('character'), renown: variable('account'), era: variable('world') },
  quests: { errand: { objectives: { ore: { collect: 'ore', count: 9 } } } },
});

const serve = (t, url) => Server.start(t, { ...GAME, 'store.path': null, 'store.url': url, 'ledger.keep_days': 0, 'audit.keep_days': 0 });
const rowsOf = (url) => JSON.parse(execute(url,
  `SELECT json_build_object(${LASTING.map((table) => `'${table}', (SELECT json_agg(t ORDER BY t::text) FROM ${table} t)`)})`));
// pg_dump's own commands hold a random key.
const schemaOf = (url) => execFileSync(program('pg_dump'), ['--schema-only', url], { encoding: 'utf8' }).replace(/^\\.*/gm, '');

for (const format of FORMATS) {
  test(`format ${format} keeps every row, ends with the schema of a new database, and gives a player all that it had`, async (t) => {
    const postgres = await Postgres.shared();
    const [url, fresh] = [postgres.createDatabase(), postgres.createDatabase()];
    execute(url, fs.readFileSync(path.join(FIXTURES, `postgres-${format}.sql`)));
    const rows = rowsOf(url);
    for (const table of LASTING) assert.ok(rows[table], table);
    const [server] = await Promise.all([serve(t, url), serve(t, fresh)]);
    assert.deepEqual(query(fresh, 'SELECT format FROM questd'), [{ format: FORMATS.length }], 'there is a fixture of each format');
    assert.equal(schemaOf(url), schemaOf(fresh));
    assert.deepEqual(rowsOf(url), rows);

    // Its account and its zone were a dead node's.
    const guest = await server.player({ device: 'the device of the fixture guest' });
    const items = Object.values(guest.state.items).map(({ def, count, place }) => `${count} ${def} ${place}`).sort();
    assert.deepEqual([items, guest.state.wallet], [['1 sword equipped', '5 ore stash'], { gold: 60, gems: 5 }]);
    assert.deepEqual([guest.me.stats.might, guest.state.quests.errand.status], [13.25, 'active']);
    assert.equal(await server.eval(guest.id, "var('deeds') + var('renown') + var('era')"), 432);
    const { entries } = await server.ok('ledger.item', { item: guest.items('sword')[0].id });
    assert.deepEqual(entries.map(({ cause, change }) => [cause, change]), [['folded', 1], ['trade', -1], ['trade', 1]]);
    await guest.ok('shop.buy', { shop: 'stall', offer: 'ore' });
    verify(url);
  });
}
