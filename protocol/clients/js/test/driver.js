// This SDK's driver for the conformance cases; ../../conformance/README.md has the protocol.
import { createRequire } from 'node:module';
import readline from 'node:readline';
import { Client, QuestdError, positionAt } from '../src/index.js';

const WebSocket = createRequire(import.meta.url)('ws');
const say = message => console.log(JSON.stringify(message));
let client;

const commands = {
  new({ url, firstMs, maxMs, heartbeatMs }) {
    client?.close();
    client = new Client(url, { WebSocket, backoff: { firstMs, maxMs }, heartbeatMs });
    client.on('status', ({ status, code, retryInMs }) => say({ notice: 'status', status, code, retryInMs }));
    client.on('change', changes => changes.forEach(({ path, value }) => say({ notice: 'change', path, value })));
    client.on('event', event => say({ notice: 'event', event }));
  },
  connect: () => client.connect(),
  close: () => client.close(),
  request: ({ op, fields, key }) => client.request(op, fields, { key }),
  state: () => client.state,
  now: () => client.now(),
  position: ({ actor, t }) => t === undefined ? client.position(actor) : positionAt(client.state.actors[actor], t),
  catalog: () => client.catalog(),
  quit: () => client?.close(),
};

readline.createInterface(process.stdin).on('line', async line => {
  const { n, ...command } = JSON.parse(line);
  try {
    const value = await commands[command.do](command);
    say({ n, ok: true, value, state: command.do === 'request' ? client.state : undefined });
  } catch (error) {
    if (!(error instanceof QuestdError)) throw error;
    say({ n, ok: false, error: { code: error.code, message: error.message, details: error.details } });
  }
});
