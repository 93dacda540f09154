// Gives a PostgreSQL to the suites in tests/unit that can use one.
'use strict';
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { Postgres } = require('./support/postgres');
const { QUESTD } = require('./support/server');

const UNIT = path.join(path.dirname(QUESTD), 'tests/unit/unit');

for (const suite of ['store', 'shared_store', 'steward']) {
  test(`the suite '${suite}' passes on PostgreSQL`, async () => {
    const env = { ...process.env, QUESTD_TEST_POSTGRES: (await Postgres.shared()).createDatabase() };
    const { code, stdout, stderr } = await promisify(execFile)(UNIT, [suite], { env }).catch((failure) => failure);
    assert.ok(!code, stdout + stderr);
    assert.match(stdout, /100%: Checks: [1-9]/);
  });
}
