// Servers on the VFS of vfs_faults.c.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, Server, scratch } = require('../e2e/support/server');

const LIBRARY = path.resolve(process.env.QUESTD_VFS_FAULTS ?? path.join(ROOT, 'build/tests/faults/libvfs_faults.so'));
const STRIDE = Number(process.env.STRIDE ?? 1);
// Most of a failure is the wait for its retry.
const BENCHES = 4;

/** `faults` are the shim's variables, without their prefix. */
function shimEnv(faults) {
  assert.ok(fs.existsSync(LIBRARY), `${LIBRARY} is not built; QUESTD_VFS_FAULTS can name another`);
  return {
    LD_PRELOAD: LIBRARY,
    ASAN_OPTIONS: `${process.env.ASAN_OPTIONS ?? ''}:verify_asan_link_order=0`,
    ...Object.fromEntries(Object.entries(faults).map(([name, value]) => [`VFS_FAULTS_${name}`, String(value)])),
  };
}

/** A server, and a folder that is laid out anew for each try. */
class Bench {
  #folder = fs.realpathSync(scratch());
  database = path.join(this.#folder, 'world.db');
  trace = path.join(this.#folder, 'trace');

  static async open(t, settings) {
    const bench = new Bench();
    bench.server = await Server.start(t, { ...settings, 'store.path': bench.database }, { env: shimEnv({}) });
    await bench.server.stop('SIGKILL');
    return bench;
  }

  /** `files` are contents by name. */
  layOut(files) {
    fs.rmSync(this.#folder, { recursive: true });
    fs.mkdirSync(this.#folder);
    for (const [name, bytes] of Object.entries({ trace: '', ...files })) fs.writeFileSync(path.join(this.#folder, name), bytes);
  }

  /** Resolves to whether it came up. If not, it must have said why and exited 1, or been killed. */
  async boot(faults = {}) {
    this.server.env = shimEnv({ TRACE: this.trace, ...faults });
    try {
      await this.server.boot();
      return true;
    } catch (error) {
      if (!faults.FAIL && !faults.KILL) throw error;
      assert.equal(await this.server.exited, faults.KILL ? 'SIGKILL' : 1, this.server.log);
      return false;
    }
  }
}

/** Calls `attempt(bench, n)` for n from 1 until one resolves to false. Resolves to how many did not. */
async function forEveryN(t, settings, attempt) {
  let [next, done, isOver] = [1, 0, false];
  const outcomes = await Promise.allSettled(Array.from({ length: BENCHES }, async () => {
    const bench = await Bench.open(t, settings);
    while (!isOver) {
      const n = next;
      next += STRIDE;
      try {
        if (await attempt(bench, n)) done++;
        else isOver = true;
      } catch (error) {
        isOver = true;
        throw new Error(`with N = ${n}: ${error.message}`, { cause: error });
      }
    }
  }));
  for (const { reason } of outcomes) if (reason) throw reason;
  return done;
}

module.exports = { Bench, STRIDE, forEveryN, shimEnv };
