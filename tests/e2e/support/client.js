// A player's client: it keeps its copy of the state as the protocol says, and checks every frame.
'use strict';
const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { EventEmitter, once } = require('node:events');
const WebSocket = require('ws');

const FRAME_BYTES_MAX = 60 * 1024;

/** RFC 7396. */
function mergePatch(target, patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete target[key];
    else if (typeof value !== 'object' || Array.isArray(value)) target[key] = value;
    else target[key] = mergePatch(typeof target[key] === 'object' ? target[key] : {}, value);
  }
  return target;
}

class Client extends EventEmitter {
  state = {};
  events = [];
  frames = [];
  #waiting = new Map();
  #lastId = 0;
  #lastSeq = 0;

  static async connect(url, ...options) {
    const client = new Client(new WebSocket(url, ...options));
    await once(client.socket, 'open');
    return client;
  }

  constructor(socket) {
    super();
    this.socket = socket;
    socket.on('message', (data, isBinary) => this.#receive(data, isBinary));
    socket.on('error', () => {}); // the close that follows says enough
    /** Resolves to the close code. */
    this.closed = new Promise((resolve) => {
      socket.on('close', (code) => {
        for (const { reject } of this.#waiting.values()) reject(Object.assign(new Error(`closed with ${code}`), { code }));
        this.#waiting.clear();
        resolve(code);
      });
    });
  }

  #receive(data, isBinary) {
    assert.ok(!isBinary && data.length <= FRAME_BYTES_MAX, `a frame of ${data.length} bytes`);
    const frame = JSON.parse(data);
    assert.equal(frame.seq, ++this.#lastSeq);
    if (frame.reset) this.state = {};
    if (frame.state) mergePatch(this.state, frame.state);
    this.events.push(...(frame.events ?? []));
    this.frames.push(frame);
    this.emit('frame', frame);
    this.#waiting.get(frame.id)?.resolve(frame);
    this.#waiting.delete(frame.id);
  }

  /** Resolves to the frame that holds the reply; rejects if the connection closes first. */
  request(op, fields = {}) {
    const id = ++this.#lastId;
    if (this.socket.readyState !== WebSocket.OPEN) return Promise.reject(new Error('not connected'));
    this.socket.send(JSON.stringify({ id, op, ...fields }));
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Resolves to the result of a request that must succeed. */
  async ok(op, fields) {
    const reply = await this.request(op, fields);
    assert.ok(reply.ok, `${op}: ${JSON.stringify(reply.error)}`);
    return reply.result;
  }

  /** Resolves to the error of a request that must be refused with `code`. */
  async refused(code, op, fields) {
    const reply = await this.request(op, fields);
    assert.equal(reply.error?.code, code, `${op}: ${JSON.stringify(reply)}`);
    return reply.error;
  }

  /** Brings the copy up to date. */
  sync() {
    return this.ok('ping');
  }

  /** Logs in as a guest and enters with its first character, making one if need be. */
  async play({ device = crypto.randomUUID(), name = `P${crypto.randomBytes(6).toString('hex')}`, ...fields } = {}) {
    const { account, session } = await this.ok('auth.guest', { device });
    const { characters } = await this.ok('character.list');
    const { character } = characters[0] ?? (await this.ok('character.create', { name, ...fields }));
    await this.ok('character.enter', { character });
    return Object.assign(this, { device, account, session, id: character });
  }

  get me() {
    return this.state.actors[this.id];
  }

  /** The id of the first actor in view with that definition. */
  find(def) {
    return Object.keys(this.state.actors).find((id) => this.state.actors[id].def === def);
  }

  items(def) {
    return Object.entries(this.state.items).map(([id, item]) => ({ id, ...item })).filter((item) => item.def === def);
  }

  close() {
    this.socket.close();
    return this.closed;
  }
}

module.exports = { Client, mergePatch };
