// Changes a game's files under a running server.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');

/** Replaces the one place where `from` stands in a file of the game. */
function edit(game, file, from, to) {
  const parts = fs.readFileSync(path.join(game, file), 'utf8').split(from);
  assert.equal(parts.length, 2, `${file} has ${from} ${parts.length - 1} times`);
  fs.writeFileSync(path.join(game, file), parts.join(to));
}

/** Writes a content file, or with null removes it. */
function put(game, file, value) {
  if (value === null) fs.rmSync(path.join(game, file));
  else fs.writeFileSync(path.join(game, file), typeof value === 'string' ? value : JSON.stringify(value));
}

/** Fails unless the client's copy is what a resync gives. */
async function assertCurrent(client) {
  await client.sync();
  const copy = client.state;
  assert.equal((await client.request('resync')).reset, true);
  assert.deepEqual(copy, client.state);
}

module.exports = { assertCurrent, edit, put };
