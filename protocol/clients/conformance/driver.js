// The harness's end of the driver protocol.
'use strict';
const { spawn } = require('node:child_process');
const readline = require('node:readline');
const { Inbox } = require('./inbox');

/** A driver may have a game engine to start before its first answer, and to stop at the end. */
const ENGINE_MS_MAX = 120_000;

class Driver {
  #answers = new Map();
  #lastNumber = 0;
  #ended;

  constructor([program, ...args]) {
    this.forgetNotices();
    this.process = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.process.stdin.on('error', () => {});
    readline.createInterface(this.process.stdout).on('line', (line) => this.#read(line));
    this.exited = new Promise((resolve) => this.process.on('close', resolve).on('error', resolve)).then((status) => {
      this.#ended = `the driver ended (${status})`;
      for (const inbox of [...this.#answers.values(), ...Object.values(this.notices)]) inbox.fail(this.#ended);
      return status;
    });
  }

  forgetNotices() {
    this.notices = { status: new Inbox(), change: new Inbox(), event: new Inbox() };
  }

  #read(line) {
    if (!line.startsWith('{')) return;
    const message = JSON.parse(line);
    (message.notice ? this.notices[message.notice] : this.#answers.get(message.n))?.add(message);
  }

  /** Returns the inbox to which the answer will come. */
  send(command) {
    const inbox = new Inbox();
    if (this.#ended) inbox.fail(this.#ended);
    this.#answers.set(++this.#lastNumber, inbox);
    this.process.stdin.write(`${JSON.stringify({ n: this.#lastNumber, ...command })}\n`);
    return inbox;
  }

  ask(command) {
    const patienceMs = this.#lastNumber ? undefined : ENGINE_MS_MAX;
    return this.send(command).take(`the answer to ${command.do}`, undefined, patienceMs);
  }

  /** Resolves to its exit status. */
  async quit() {
    this.send({ do: 'quit' });
    this.process.stdin.end();
    const timer = setTimeout(() => this.process.kill('SIGKILL'), ENGINE_MS_MAX);
    return this.exited.finally(() => clearTimeout(timer));
  }
}

module.exports = { Driver };
