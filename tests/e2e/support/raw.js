// Sockets with no client library in between, for what `ws` and `fetch` would never send.
'use strict';
const { once } = require('node:events');
const net = require('node:net');
const tls = require('node:tls');

const OPCODE = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };

/** A client's websocket frame. Its mask is all zeros, which leaves the payload as it is. */
function frame(opcode, payload, { isLast = true } = {}) {
  const bytes = Buffer.from(payload);
  const length = bytes.length < 126 ? [0x80 | bytes.length] : [0x80 | 126, bytes.length >> 8, bytes.length & 0xff];
  return Buffer.concat([Buffer.from([(isLast ? 0x80 : 0) | opcode, ...length, 0, 0, 0, 0]), bytes]);
}

/** The text of an HTTP request. A body brings its Content-Length, unless it is chunked. */
function httpRequest(method, path, headers = {}, body) {
  const length = body === undefined || headers['Transfer-Encoding'] ? {} : { 'Content-Length': Buffer.byteLength(body) };
  const lines = Object.entries({ Host: 'questd', ...length, ...headers }).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n${body ?? ''}`;
}

const UPGRADE = {
  Connection: 'Upgrade',
  Upgrade: 'websocket',
  'Sec-WebSocket-Version': 13,
  'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64'),
};

class RawSocket {
  #unread = Buffer.alloc(0);
  #isClosed = false;
  #wake = () => {};

  /** It is destroyed when the test `t` ends. With a `ca` among the options, it speaks TLS. */
  static async connect(t, url, options = {}) {
    const { hostname, port } = new URL(url);
    const raw = new RawSocket((options.ca ? tls : net).connect({ host: hostname, port, noDelay: true, ...options }));
    t.after(() => raw.socket.destroy());
    await once(raw.socket, options.ca ? 'secureConnect' : 'connect');
    return raw;
  }

  /** One that is past the websocket handshake. */
  static async upgraded(t, url, options = {}) {
    const raw = await RawSocket.connect(t, url, options);
    await raw.write(httpRequest('GET', '/', UPGRADE));
    const { status } = await raw.readResponse();
    if (status !== 101) throw new Error(`the handshake got ${status}`);
    return raw;
  }

  constructor(socket) {
    this.socket = socket;
    socket.on('error', () => {}); // the close that follows says enough
    socket.on('data', (bytes) => {
      this.#unread = Buffer.concat([this.#unread, bytes]);
      this.#wake();
    });
    /** Resolves to the text that was never read. */
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        this.#isClosed = true;
        this.#wake();
        resolve(this.#unread.toString());
      });
    });
  }

  write(bytes) {
    return new Promise((resolve) => this.socket.write(bytes, resolve));
  }

  async #fill(isEnough) {
    while (!isEnough()) {
      if (this.#isClosed) throw new Error(`closed, with ${JSON.stringify(this.#unread.toString())} unread`);
      await new Promise((resolve) => (this.#wake = resolve));
    }
  }

  async #take(length) {
    await this.#fill(() => this.#unread.length >= length);
    const taken = this.#unread.subarray(0, length);
    this.#unread = this.#unread.subarray(length);
    return taken;
  }

  /** Resolves to { status, headers, body }, with the headers' names in lower case. */
  async readResponse({ hasBody = true } = {}) {
    await this.#fill(() => this.#unread.includes('\r\n\r\n'));
    const [first, ...lines] = (await this.#take(this.#unread.indexOf('\r\n\r\n') + 4)).toString().trim().split('\r\n');
    const pairs = lines.map((line) => line.match(/^(.*?): *(.*)$/)).map(([, name, value]) => [name.toLowerCase(), value]);
    const headers = Object.fromEntries(pairs);
    const body = await this.#take(hasBody ? Number(headers['content-length'] ?? 0) : 0);
    return { status: Number(first.match(/^HTTP\/1\.[01] (\d{3})/)[1]), headers, body: body.toString() };
  }

  /** Resolves to { opcode, payload }. The server's frames are all under 64 KiB. */
  async readFrame() {
    const [first, second] = await this.#take(2);
    const length = second === 126 ? (await this.#take(2)).readUInt16BE() : second;
    return { opcode: first & 0x0f, payload: await this.#take(length) };
  }

  async readJson() {
    return JSON.parse((await this.readFrame()).payload);
  }
}

module.exports = { OPCODE, RawSocket, UPGRADE, frame, httpRequest };
