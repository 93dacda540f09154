// Starts the real binary, which QUESTD names, on loopback and in a folder of its own.
'use strict';
const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { Client } = require('./client');

const ROOT = path.resolve(__dirname, '../../..');
const QUESTD = path.resolve(process.env.QUESTD ?? path.join(ROOT, 'build/questd'));
const DRILL = path.join(ROOT, 'tests/games/drill');
const TOKEN = 'a-token-for-tests';
const SANITIZER_REPORT = /runtime error:|Sanitizer/;

const folders = [];
process.on('exit', () => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A folder that lasts until the tests end. */
function scratch() {
  folders.push(fs.mkdtempSync(path.join(os.tmpdir(), 'questd-test-')));
  return folders.at(-1);
}

/** Writes a game folder: a copy of `from`, if given, and `files`, each text or a value for JSON. */
function writeGame(files, from) {
  const folder = scratch();
  if (from) fs.cpSync(from, folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    const isText = typeof content === 'string' || Buffer.isBuffer(content);
    fs.writeFileSync(path.join(folder, name), isText ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

/** Runs a command to its end: { status, stdout, stderr }. */
function questd(args, options = {}) {
  const outcome = spawnSync(QUESTD, args, { encoding: 'utf8', timeout: 120_000, cwd: scratch(), ...options });
  assert.doesNotMatch(outcome.stderr, SANITIZER_REPORT);
  return outcome;
}

/** Fails unless `questd db verify` passes on that file or PostgreSQL URL, and returns its verdict. */
function verify(database) {
  const { status, stdout, stderr } = questd(['db', 'verify', '--json', database]);
  assert.equal(status, 0, stdout + stderr);
  return JSON.parse(stdout);
}

class Server {
  log = '';

  /**
   * Serves the drill game on a manual clock with no limits, unless `settings` say otherwise; a null
   * leaves a setting at its default. It is stopped when the test `t` ends, and must then exit cleanly.
   * However it stopped, the database that it last served must then pass `db verify`.
   * A `wrapper` is a command that runs the server in its own process.
   */
  static async start(t, settings = {}, { env = {}, args = [], wrapper = [] } = {}) {
    const server = Object.assign(new Server(), { folder: scratch(), env, args, wrapper });
    server.settings = {
      'server.listen': '127.0.0.1:0',
      'admin.listen': '127.0.0.1:0',
      'admin.token': TOKEN,
      'server.clock': 'manual',
      'game.dir': DRILL,
      'game.seed': 1,
      'store.path': path.join(server.folder, 'world.db'),
      'limits.requests_per_second': 0,
      'limits.connections_per_address': 0,
      'limits.logins_per_minute': 0,
      ...settings,
    };
    t.after(async () => {
      if (server.isRunning) assert.equal(await server.stop(), 0, server.log);
      assert.doesNotMatch(server.log, SANITIZER_REPORT);
      if (server.database) verify(server.database);
    });
    return server.boot();
  }

  /** Starts it again on the same database. */
  async boot(settings = {}) {
    Object.assign(this.settings, settings);
    const given = Object.entries(this.settings).filter(([, value]) => value !== null);
    const args = ['serve', ...this.args, ...given.flatMap(([key, value]) => ['--set', `${key}=${value}`])];
    const [program, ...rest] = [...this.wrapper, QUESTD, ...args];
    this.process = spawn(program, rest, { cwd: this.folder, env: { ...process.env, ...this.env } });
    this.isRunning = true;
    this.process.stderr.setEncoding('utf8').on('data', (text) => (this.log += text));
    /** Resolves to the exit status, or the signal's name. */
    this.exited = new Promise((resolve) => this.process.on('close', (status, signal) => resolve(status ?? signal)));
    this.readyLine = await new Promise((resolve, reject) => {
      this.process.stdout.setEncoding('utf8').once('data', resolve);
      this.exited.then((status) => reject(new Error(`questd ended with ${status}:\n${this.log}`)));
    }).catch((error) => {
      this.isRunning = false;
      throw error;
    });
    [, this.gameUrl, this.adminUrl] = this.readyLine.match(/^questd ready game=(\S+) admin=(\S+)\n$/);
    const database = this.settings['store.path'];
    this.database = database && path.resolve(this.folder, database);
    return this;
  }

  stop(signal = 'SIGTERM') {
    this.isRunning = false;
    this.process.kill(signal);
    return this.exited;
  }

  async restart(settings) {
    assert.equal(await this.stop(), 0, this.log);
    return this.boot(settings);
  }

  connect(...options) {
    return Client.connect(this.gameUrl, ...options);
  }

  /** A client that has entered the world. Pass another's `device` to play the same character. */
  async player(options) {
    return (await this.connect()).play(options);
  }

  /** Resolves to the reply's body, with its HTTP `status`. */
  async admin(op, body = {}) {
    const headers = { authorization: `Bearer ${TOKEN}` };
    const response = await fetch(`${this.adminUrl}/v1/${op}`, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, ...(await response.json()) };
  }

  /** Resolves to the result of an admin op that must succeed. */
  async ok(op, body) {
    const reply = await this.admin(op, body);
    assert.ok(reply.ok, `${op}: ${JSON.stringify(reply.error)}`);
    return reply.result;
  }

  run(actor, ...actions) {
    return this.ok('run', { actor, actions });
  }

  advance(ms) {
    return this.ok('advance', { ms });
  }

  async eval(actor, formula) {
    return (await this.ok('eval', { actor, formula })).value;
  }
}

module.exports = { DRILL, QUESTD, ROOT, Server, TOKEN, questd, scratch, verify, writeGame };
