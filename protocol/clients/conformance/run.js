// node run.js [--only TEXT] DRIVER [ARGUMENT...]: runs the cases against one SDK. See README.md.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Server } = require('../../../tests/e2e/support/server');
const { nodePerZone } = require('../../../tests/e2e/support/shores');
const { Driver } = require('./driver');
const { Mock } = require('./mock');
const { Proxy } = require('./proxy');
const { runStep } = require('./steps');

const OPTIONS = { firstMs: 20, maxMs: 100, heartbeatMs: 60_000 };
const read = (...names) => JSON.parse(fs.readFileSync(path.join(__dirname, ...names), 'utf8'));

async function stage(t, against) {
  if (against === 'mock') return { nodes: { home: await new Mock().listen(t), away: await new Mock().listen(t) } };
  const settings = { 'game.dir': path.join(__dirname, 'game'), 'server.clock': 'real' };
  if (against === 'nodes') {
    const { nodes: [home, away] } = await nodePerZone(t, settings, { square: {}, harbour: {} });
    return { server: home, nodes: { home: { url: home.gameUrl }, away: { url: away.gameUrl, stop: () => away.stop('SIGKILL') } } };
  }
  const server = await Server.start(t, settings);
  return { server, proxy: await new Proxy(server).listen(t) };
}

async function runCase(t, driver, { against, options, steps }) {
  const run = { ...(await stage(t, against)), driver, fragments: read('fragments.json'), started: new Map() };
  const { url } = run.proxy ?? run.nodes.home;
  run.variables = new Map([['$home', url], ['$away', run.nodes?.away.url]]);
  assert.ok((await driver.ask({ do: 'new', url, ...OPTIONS, ...options })).ok);
  driver.forgetNotices();
  try {
    for (const step of steps) await runStep(run, step);
  } finally {
    await driver.ask({ do: 'close' });
  }
}

/** Declares the tests. `command` is the driver and its arguments. */
function conform(command, only = '') {
  const cases = fs.readdirSync(path.join(__dirname, 'cases')).sort().flatMap((file) => read('cases', file))
    .filter(({ name }) => name.includes(only));
  assert.ok(cases.length, `no case has '${only}' in its name`);
  const driver = new Driver(command);
  for (const each of cases) test(each.name, (t) => runCase(t, driver, each));
  test('the driver ends cleanly', async () => assert.equal(await driver.quit(), 0));
}

if (require.main === module) {
  const command = process.argv.slice(2);
  const only = command[0] === '--only' ? command.splice(0, 2)[1] : '';
  if (!command.length) {
    console.error('usage: node run.js [--only TEXT] DRIVER [ARGUMENT...]');
    process.exit(2);
  }
  conform(command, only);
}

module.exports = { conform };
