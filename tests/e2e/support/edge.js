// For tests of the ports themselves: certificates, a server with TLS, and what its process is using.
'use strict';
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const https = require('node:https');
const path = require('node:path');
const { buffer } = require('node:stream/consumers');
const { eventually } = require('./disk');
const { Server, scratch } = require('./server');

const EC_KEY = ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];

const openssl = (...args) => execFileSync('openssl', args, { stdio: 'pipe' });

/** Makes the files { cert, key }. With `days` below 0 it has expired; without an `issuer` it signs itself. */
function certificate(name, { issuer, type = EC_KEY, days = 30 } = {}) {
  const folder = scratch();
  const [cert, key, request] = ['cert.pem', 'key.pem', 'request.pem'].map((file) => path.join(folder, file));
  const extensions = ['subjectAltName=DNS:localhost,IP:127.0.0.1', 'basicConstraints=CA:TRUE'].flatMap((text) => ['-addext', text]);
  openssl('req', '-newkey', ...type, '-noenc', '-subj', `/CN=${name}`, ...extensions, '-keyout', key, '-out', request);
  const signer = issuer ? ['-CA', issuer.cert, '-CAkey', issuer.key] : ['-key', key];
  openssl('x509', '-req', '-in', request, ...signer, '-days', String(days), '-copy_extensions', 'copy', '-out', cert);
  if (issuer?.issuer) fs.appendFileSync(cert, fs.readFileSync(issuer.cert));
  return { cert, key, issuer };
}

let authority;

/** Clients trust only the root, so a server must send the intermediate that is in each `cert`. */
function issue(name, options) {
  authority ??= certificate('intermediate', { issuer: certificate('root') });
  return { ...certificate(name, { issuer: authority, ...options }), ca: fs.readFileSync(authority.issuer.cert) };
}

/** As Server.start. Its `connect` and `player` trust its `pair`. */
async function serveTls(t, settings = {}, options = {}) {
  const pair = issue('first');
  const server = await Server.start(t, { 'tls.cert_file': pair.cert, 'tls.key_file': pair.key, ...settings }, options);
  const connect = server.connect.bind(server);
  return Object.assign(server, { pair, connect: (more) => connect({ ca: pair.ca, ...more }) });
}

/** Resolves to { status, headers, body }. */
function getSecurely(url, options) {
  return new Promise((resolve, reject) => {
    const read = (response) => buffer(response).then((body) => resolve({ status: response.statusCode, headers: response.headers, body }), reject);
    https.get(url.replace('wss', 'https'), { agent: false, ...options }, read).on('error', reject);
  });
}

/** Resolves to 'served', to a close code, or to the HTTP status with which the handshake was refused. */
async function fateOf(connecting) {
  try {
    const client = await connecting;
    return await client.sync().then(() => 'served', () => client.closed);
  } catch (error) {
    return Number(error.message.match(/Unexpected server response: (\d+)/)?.[1] ?? assert.fail(error));
  }
}

/** Logs a client in, and resolves to the address that game masters see for it. */
async function addressOf(server, client) {
  const { account } = await client.play();
  return (await server.ok('inspect', { account })).connections[0].address;
}

/** Fails unless a player can still be given a coin, which is saved, and be told of it. */
async function playOn(server, player) {
  const before = player.state.wallet.gold ?? 0;
  await server.run(player.id, { do: 'give', currency: 'gold', count: 1 });
  await player.sync();
  assert.equal(player.state.wallet.gold, before + 1);
}

function statusOf(server, field) {
  return Number(fs.readFileSync(`/proc/${server.process.pid}/status`, 'utf8').match(`\n${field}:\\s*(\\d+)`)[1]);
}

/** Options for a server whose memory is watched. AddressSanitizer would hold on to 256 MiB of what is freed. */
const MEASURED = { env: { ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:quarantine_size_mb=1` } };

/** Returns a check that the server's memory has never since been over `mib` more than it is now. */
function watchMemory(server) {
  const before = statusOf(server, 'VmRSS');
  return (mib) => {
    const grown = (statusOf(server, 'VmHWM') - before) / 1024;
    assert.ok(grown < mib, `the server grew by ${grown} MiB`);
  };
}

const openFiles = (server, below = Infinity) => fs.readdirSync(`/proc/${server.process.pid}/fd`).filter((number) => number < below).length;

/** Resolves once the loop has gone to sleep 20 times, which one that spins never does. */
function untilRested(server) {
  const before = statusOf(server, 'voluntary_ctxt_switches');
  return eventually(() => statusOf(server, 'voluntary_ctxt_switches') >= before + 20);
}

module.exports = { MEASURED, addressOf, fateOf, getSecurely, issue, openFiles, openssl, playOn, serveTls, untilRested, watchMemory };
