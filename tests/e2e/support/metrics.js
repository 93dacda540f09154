// Reads a server's metrics, and runs the promtool that is on PATH or that ./dev has unpacked.
'use strict';
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { ROOT } = require('./server');

/** Resolves to each sample's value by its name and labels as written, such as `questd_closes_total{code="4001"}`. */
async function scrape(server) {
  const text = await (await fetch(`${server.adminUrl}/metrics`)).text();
  return Object.fromEntries([...text.matchAll(/^([^#\n].*) (\S+)$/gm)].map(([, series, value]) => [series, Number(value)]));
}

/** Fails unless it exits 0. */
function promtool(args, input) {
  const PATH = process.env.PATH + path.delimiter + path.join(ROOT, 'build-promtool/usr/bin');
  const { status, stdout, stderr, error } = spawnSync('promtool', args, { input, encoding: 'utf8', env: { ...process.env, PATH } });
  assert.equal(status, 0, error ? 'there is no promtool; ./dev test fetches it' : stdout + stderr);
}

module.exports = { promtool, scrape };
