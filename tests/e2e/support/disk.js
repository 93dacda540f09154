// The disk under a server: faults to order (see disk_faults.c), and a look into what it holds.
'use strict';
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const { errno } = require('node:os').constants;
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { ROOT, Server, scratch } = require('./server');

const LIBRARY = path.resolve(process.env.QUESTD_DISK_FAULTS ?? path.join(ROOT, 'build/tests/libdisk_faults.so'));
const PATIENCE_MS = 60_000;

/** Resolves to the first true value of `probe`. For what has no event to wait on. */
async function eventually(probe, everyMs = 20) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(everyMs)) {
    const value = await probe();
    if (value) return value;
  }
  assert.fail(`it never came true: ${probe}`);
}

/** Runs commands in the sqlite3 shell, and resolves to what it prints. */
async function sqlite(database, ...commands) {
  return (await promisify(execFile)('sqlite3', ['-json', '-cmd', '.timeout 10000', database, ...commands], { maxBuffer: 1 << 26 })).stdout;
}

/** Resolves to the rows of one statement. */
async function sql(database, statement) {
  return JSON.parse((await sqlite(database, statement)) || '[]');
}

/** Checks a copy, so that recovering the log after a crash is still left to the server. */
async function assertIntact(database) {
  const copy = path.join(scratch(), 'copy.db');
  for (const suffix of ['', '-wal'].filter((suffix) => fs.existsSync(database + suffix))) {
    fs.copyFileSync(database + suffix, copy + suffix);
  }
  assert.deepEqual(await sql(copy, 'PRAGMA integrity_check'), [{ integrity_check: 'ok' }]);
}

/** In its methods, `call` is 'write', 'sync' or 'rename'. One fault holds at a time. */
class Disk {
  #folder = fs.realpathSync(scratch());
  #control = path.join(this.#folder, 'control');
  #met = path.join(this.#folder, 'met');
  database = path.join(this.#folder, 'world.db');

  /** As Server.start, and resolves to { server, disk }. The disk is mended when the test ends. */
  static async serve(t, settings = {}) {
    assert.ok(fs.existsSync(LIBRARY), `${LIBRARY} is not built; QUESTD_DISK_FAULTS can name another`);
    const disk = new Disk();
    t.after(() => disk.mend());
    const env = {
      LD_PRELOAD: LIBRARY,
      ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:verify_asan_link_order=0`,
      DISK_FAULTS_DATABASE: disk.database,
      DISK_FAULTS_CONTROL: disk.#control,
      DISK_FAULTS_MET: disk.#met,
    };
    return { disk, server: await Server.start(t, { 'store.path': disk.database, ...settings }, { env }) };
  }

  #set(fault) {
    fs.rmSync(this.#met, { force: true });
    fs.writeFileSync(`${this.#control}.next`, fault);
    fs.renameSync(`${this.#control}.next`, this.#control);
  }

  slow(call, ms) {
    this.#set(`${call} slow ${ms}`);
  }

  hold(call) {
    this.#set(`${call} hold 0`);
  }

  /** `code` is a name such as 'ENOSPC'. */
  fail(call, code) {
    this.#set(`${call} fail ${errno[code]}`);
  }

  /** The server gets SIGKILL in place of its `nth` such call from now. */
  kill(call, nth) {
    this.#set(`${call} kill ${nth}`);
  }

  mend() {
    fs.rmSync(this.#control, { force: true });
  }

  /** Resolves once the server has run into the fault. */
  met() {
    return eventually(() => fs.existsSync(this.#met), 5);
  }
}

/** Resolves to the HTTP status of /healthz. */
async function health(server) {
  const response = await fetch(`${server.adminUrl}/healthz`);
  await response.arrayBuffer();
  return response.status;
}

const untilStalled = (server) => eventually(async () => (await health(server)) === 503);
const untilHealthy = (server) => eventually(async () => (await health(server)) === 200);

module.exports = { Disk, assertIntact, eventually, health, sql, sqlite, untilHealthy, untilStalled };
