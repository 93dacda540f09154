// Waits for what a client or a server does unasked.
'use strict';
const { once } = require('node:events');

/** Resolves once `holds()` is true of a client's copy. It sends nothing, and rejects if the connection closes. */
async function until(client, holds) {
  const closed = client.closed.then((code) => Promise.reject(new Error(`closed with ${code}`)));
  closed.catch(() => {});
  while (!holds()) await Promise.race([once(client, 'frame'), closed]);
}

/** Sends SIGHUP, and resolves to what the server logs of it. */
async function hangUp(server) {
  const start = server.log.length;
  server.process.kill('SIGHUP');
  while (!/(reloaded|kept) the settings.*\n/.test(server.log.slice(start))) await once(server.process.stderr, 'data');
  return server.log.slice(start);
}

module.exports = { hangUp, until };
