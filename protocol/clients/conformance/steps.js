// What each step of a case does. README.md describes them.
'use strict';
const assert = require('node:assert/strict');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');
const { fill, matches } = require('./patterns');

function expect(run, actual, pattern) {
  const wanted = JSON.stringify(fill(pattern, run.variables));
  assert.ok(matches(actual, pattern, run.variables), `wanted ${wanted}\n   got ${JSON.stringify(actual)}`);
}

async function checkAnswer(run, inbox, step) {
  const answer = await inbox.take('an answer');
  expect(run, answer, step.fails ? { ok: false, error: step.fails } : { ok: true });
  if ('gives' in step) expect(run, answer.value, step.gives);
  if ('state' in step) expect(run, answer.state, step.state);
}

const noticed = (kind) => (run, pattern) =>
  run.driver.notices[kind].take(`the ${kind} ${JSON.stringify(pattern)}`, (notice) => matches(notice, pattern, run.variables));

const byPath = (changes) => changes.map(({ path, value }) => [path.join('.'), value ?? null]).sort(([a], [b]) => a.localeCompare(b));

/** A step's first key names it. Each takes the run, that key's value, and the whole step. */
const STEPS = {
  async driver(run, command, step) {
    const inbox = run.driver.send(fill(command, run.variables));
    if (step.as) run.started.set(step.as, inbox);
    else await checkAnswer(run, inbox, step);
  },
  await: (run, name, step) => checkAnswer(run, run.started.get(name), step),
  status: noticed('status'),
  change: noticed('change'),
  event: (run, event) => noticed('event')(run, { event }),
  changes(run, expected) {
    const seen = run.driver.notices.change.items.splice(0);
    if (expected !== 'any') assert.deepEqual(byPath(seen), byPath(Object.entries(expected).map(([path, value]) => ({ path: [path], value }))));
  },
  vary(run, names) {
    assert.ok(new Set(fill(names, run.variables)).size > 1, `all were ${fill(names[0], run.variables)}`);
  },
  async include(run, name) {
    for (const step of run.fragments[name]) await runStep(run, step);
  },

  async accept(run, node, { notBeforeMs = 0 }) {
    run.connection = await run.nodes[node].connections.take(`a connection to ${node}`);
    const waited = run.connection.openedAt - (run.closedAt ?? 0);
    assert.ok(waited >= notBeforeMs, `it came back after only ${waited} ms`);
  },
  async connect(run, node) {
    let answer;
    const answered = run.driver.ask({ do: 'connect' }).then((given) => (answer = given));
    const greet = async () => {
      while (!answer) {
        await STEPS.accept(run, node, {});
        const { requests, closed } = run.connection;
        if (!requests.items.length) await Promise.race([once(requests, 'news'), closed]);
        if (requests.items.length) await STEPS.include(run, 'hello');
        await Promise.race([answered, closed]);
      }
    };
    await Promise.all([answered, greet()]);
    expect(run, answer, { ok: true });
  },
  receive: async (run, pattern) => expect(run, await run.connection.next(pattern.op), pattern),
  reply: (run, frame) => run.connection.reply(fill(frame, run.variables)),
  send: (run, frame) => run.connection.send(fill(frame, run.variables)),
  skip: (run, frames) => (run.connection.seq += frames),
  close(run, code) {
    run.closedAt = performance.now();
    if (code === 'cut') run.connection.socket.terminate();
    else run.connection.socket.close(code);
  },
  down: (run, node) => run.nodes[node].stop(),
  async quiet(run, ms) {
    await sleep(ms);
    assert.deepEqual(Object.values(run.nodes).flatMap((node) => node.connections.items).length, 0, 'it connected');
    assert.deepEqual(run.connection.requests.items.filter(({ op }) => op !== 'ping'), []);
  },
  catalog: (run, catalog) => (run.nodes.home.catalog = catalog),
  fetches: (run, count) => assert.equal(run.nodes.home.fetches, count),

  trap: (run, trap) => (run.proxy.trap = trap),
  sprung: async (run, pattern) => expect(run, await run.proxy.sprung.take('the trap'), pattern),
  server: (run, deed) => (deed === 'boot' ? run.server.boot() : run.server.stop({ kill: 'SIGKILL', stop: 'SIGTERM' }[deed])),
  admin: async (run, op, { body, gives = {} }) => expect(run, await run.server.ok(op, fill(body, run.variables)), gives),
  rival: (run, device) => run.server.player({ device }),
};

async function runStep(run, step) {
  const [name] = Object.keys(step);
  try {
    await STEPS[name](run, step[name], step);
  } catch (error) {
    throw new Error(`at ${JSON.stringify(step)}\n${error.message}`, { cause: error });
  }
}

module.exports = { runStep };
