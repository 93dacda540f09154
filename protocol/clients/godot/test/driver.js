// Starts driver.gd in the engine, and passes the harness's lines to it and back.
'use strict';
const { once } = require('node:events');
const readline = require('node:readline');
const { WebSocketServer } = require('ws');
const { runScene } = require('./engine');

const START_MS_MAX = 120_000;

async function main() {
  const relay = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(relay, 'listening');
  const connected = once(relay, 'connection', { signal: AbortSignal.timeout(START_MS_MAX) });
  const engine = await runScene('test/driver.tscn', [`ws://127.0.0.1:${relay.address().port}`], (line) => {
    if (line.includes('SCRIPT ERROR')) process.exitCode = 1;
    console.error(line);
  });
  try {
    const [socket] = await connected;
    socket.on('message', (data) => console.log(String(data))).on('error', () => {});
    for await (const line of readline.createInterface(process.stdin)) {
      if (JSON.parse(line).do === 'quit') break;
      socket.send(line);
    }
  } finally {
    await engine.stop();
    relay.close();
  }
}

main();
