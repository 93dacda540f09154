// A private PostgreSQL cluster on loopback, which lasts until the tests end.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { lastingPort } = require('./ports');

const USER = 'questd';
const PASSWORD = 'a-password-for-tests';
const START_ATTEMPTS = 5;
const NOBODY = 65534;
// PostgreSQL refuses to run as root.
const OWNER = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
// No test cuts the power, so nothing needs to reach the disk.
const SETTINGS = {
  listen_addresses: '127.0.0.1', unix_socket_directories: '', fsync: 'off', shared_buffers: '16MB',
  dynamic_shared_memory_type: 'mmap', autovacuum: 'off',
};

/** The path of one of PostgreSQL's programs: Debian's newest, or else whichever is on the PATH. */
function program(name) {
  const root = '/usr/lib/postgresql';
  const versions = fs.existsSync(root) ? fs.readdirSync(root).sort((a, b) => b - a) : [];
  const folder = versions.map((version) => path.join(root, version, 'bin')).find((bin) => fs.existsSync(`${bin}/initdb`));
  return folder ? path.join(folder, name) : name;
}

function run(name, args, options = {}) {
  const outcome = spawnSync(program(name), args, { encoding: 'utf8', cwd: '/', maxBuffer: 1 << 28, ...options });
  assert.equal(outcome.status, 0, `${name}: ${outcome.error ?? outcome.stderr}`);
  return outcome.stdout;
}

/** Runs statements in the database at `url`, and returns what psql prints of their rows. */
function execute(url, statements) {
  return run('psql', ['-XqAt', '-v', 'ON_ERROR_STOP=1', url], { input: statements }).trim();
}

/** The rows of one SELECT, as objects. */
function query(url, select) {
  return JSON.parse(execute(url, `SELECT coalesce(json_agg(found), '[]') FROM (${select}) AS found`));
}

let shared;

class Postgres {
  log = '';
  databases = 0;

  /** The one cluster of this test file. A test that stops it must start it again. */
  static shared() {
    return (shared ??= Postgres.start());
  }

  /** A cluster of its own, with `settings` as in postgresql.conf. */
  static async start(settings = {}) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'questd-postgres-'));
    const cluster = Object.assign(new Postgres(), { data: path.join(folder, 'data'), settings: { ...SETTINGS, ...settings } });
    process.on('exit', () => {
      if (cluster.isRunning) spawnSync(program('pg_ctl'), ['stop', '-m', 'immediate', '-D', cluster.data], { cwd: '/', ...OWNER });
      fs.rmSync(folder, { recursive: true, force: true });
    });
    fs.writeFileSync(path.join(folder, 'password'), PASSWORD, { mode: 0o644 });
    if (OWNER.uid) fs.chownSync(folder, OWNER.uid, OWNER.gid);
    run('initdb', ['-D', cluster.data, '-U', USER, '--pwfile', path.join(folder, 'password'), '-A', 'md5',
      '-E', 'UTF8', '--locale=C', '--no-sync', '--wal-segsize=1'], OWNER);
    // Another process may take the port first.
    for (let attempt = 1; ; attempt++) {
      cluster.port = await lastingPort();
      try {
        return await cluster.boot();
      } catch (error) {
        if (attempt === START_ATTEMPTS) throw error;
      }
    }
  }

  /** Starts it again on the same port, and resolves once it takes connections. */
  async boot() {
    const args = Object.entries({ ...this.settings, port: this.port }).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
    const from = this.log.length;
    // setpriv ends it even if the tests are killed.
    this.process = spawn('setpriv', ['--pdeathsig', 'QUIT', program('postgres'), '-D', this.data, ...args],
      { cwd: '/', stdio: ['ignore', 'ignore', 'pipe'], ...OWNER });
    this.isRunning = true;
    this.process.on('exit', () => (this.isRunning = false)).unref();
    this.process.stderr.setEncoding('utf8').on('data', (text) => (this.log += text)).unref();
    while (!this.log.includes('ready to accept connections', from)) {
      assert.ok(this.isRunning, `PostgreSQL did not start:\n${this.log}`);
      await sleep(10);
    }
    return this;
  }

  /** A 'fast' stop is clean; an 'immediate' one is a crash. */
  async stop(mode = 'fast') {
    this.process.kill({ fast: 'SIGINT', immediate: 'SIGQUIT' }[mode]);
    while (this.isRunning) await sleep(10);
  }

  async restart(mode) {
    await this.stop(mode);
    return this.boot();
  }

  url(database = 'postgres') {
    return `postgresql://${USER}:${PASSWORD}@127.0.0.1:${this.port}/${database}`;
  }

  /** The URL of an empty database. */
  createDatabase() {
    const name = `world_${++this.databases}`;
    execute(this.url(), `CREATE DATABASE ${name}`);
    return this.url(name);
  }
}

module.exports = { PASSWORD, Postgres, execute, program, query };
