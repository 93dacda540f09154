// Worlds in PostgreSQL, for the tests of what reads a database directly. They play the bazaar.
'use strict';
const assert = require('node:assert/strict');
const { PASSWORD, Postgres } = require('./postgres');
const { questd } = require('./server');

const emptyDatabase = async () => (await Postgres.shared()).createDatabase();

/** The settings that serve the database at `url`. */
const storedAt = (url) => ({ 'store.path': null, 'store.url': url });

/** Runs `questd db`, which must not print the password. */
function db(...args) {
  const outcome = questd(['db', ...args]);
  assert.ok(!(outcome.stdout + outcome.stderr).includes(PASSWORD), outcome.stdout + outcome.stderr);
  return outcome;
}

/** The JSON of a job that must succeed. */
function dbOk(...args) {
  const { status, stdout, stderr } = db('--json', ...args);
  assert.equal(status, 0, stdout + stderr);
  return JSON.parse(stdout);
}

function dbRefused(cause, ...args) {
  const { status, stdout, stderr } = db(...args);
  assert.deepEqual([status, stdout], [1, ''], stderr);
  assert.match(stderr, cause);
}

module.exports = { db, dbOk, dbRefused, emptyDatabase, storedAt };
