// Ports for what stops listening and comes back at the same address.
'use strict';
const crypto = require('node:crypto');
const net = require('node:net');

// The kernel hands out ports from 32768 up, so it gives none of these to another test meanwhile.
const [FIRST, LAST] = [10_000, 32_767];

const given = new Set();

function isFree(port) {
  const probe = net.createServer();
  return new Promise((resolve, reject) => {
    probe.on('error', (error) => (error.code === 'EADDRINUSE' ? resolve(false) : reject(error)));
    probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
  });
}

/** Resolves to a port that is free on 127.0.0.1, and that this test file has not had before. */
async function lastingPort() {
  for (;;) {
    const port = crypto.randomInt(FIRST, LAST + 1);
    if (given.has(port)) continue;
    given.add(port);
    if (await isFree(port)) return port;
  }
}

module.exports = { lastingPort };
