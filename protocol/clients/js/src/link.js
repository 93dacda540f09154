import { isTree } from './patch.js';

/** @import { Tree } from './patch.js' */
/**
 * What the SDK uses of the standard WebSocket, which the `ws` package also has.
 * @typedef {new (url: string, protocol: string) => {
 *   readyState?: number, send(text: string): void, close(code?: number): void, terminate?(): void,
 *   addEventListener(type: any, listener: (event: any) => void): void }} SocketClass
 */
/**
 * The frames of one message, joined. `last` has its time and any reply.
 * @typedef {{reset: boolean, patches: Tree[], events: Tree[], last: Tree}} Message
 */
/**
 * @typedef {object} LinkHandlers
 * @property {() => void} opened
 * @property {(direction: 'in' | 'out', text: string) => void} frame
 * @property {(message: Message) => void} message
 * @property {() => void} gap A frame was lost.
 * @property {() => void} quiet Nothing has come for a while; a request would show whether the server is there.
 * @property {(code: number) => void} closed
 */

/** The standard's code for a connection that ended with no close frame. */
export const CLOSE_ABNORMAL = 1006;
const STATE_CLOSING = 2;
const MESSAGE_PARTS_MAX = 4096;

/** One websocket connection: it counts frames, joins the parts of a message, and notices silence. */
export class Link {
  #socket;
  #handlers;
  #heartbeat;
  #ended = false;
  #opened = false;
  #heard = false;
  #asked = false;
  #seq = 0;
  /** @type {Tree[]} */
  #parts = [];

  /**
   * @param {SocketClass} Socket
   * @param {string} url
   * @param {number} heartbeatMs
   * @param {LinkHandlers} handlers
   */
  constructor(Socket, url, heartbeatMs, handlers) {
    this.#handlers = handlers;
    this.#socket = new Socket(url, 'questd.v1');
    this.#socket.addEventListener('open', () => {
      this.#opened = this.#heard = true;
      if (!this.#ended) handlers.opened();
    });
    this.#socket.addEventListener('message', event => this.#receive(event.data));
    this.#socket.addEventListener('close', event => this.#lose(event.code));
    // Node's own WebSocket sends no `close` after a failure to connect.
    this.#socket.addEventListener('error', () => { if (!this.#opened) this.#lose(CLOSE_ABNORMAL); });
    this.#heartbeat = setInterval(() => this.#beat(), heartbeatMs);
  }

  /**
   * A closing socket would drop the text, and a browser would log an error. `closed` follows either way.
   * @param {string} text
   */
  send(text) {
    if ((this.#socket.readyState ?? 0) >= STATE_CLOSING) return;
    this.#socket.send(text);
    this.#handlers.frame('out', text);
  }

  /** No handler is called after this. */
  end() {
    if (this.#ended) return;
    this.#ended = true;
    clearInterval(this.#heartbeat);
    if (this.#asked && this.#socket.terminate) this.#socket.terminate();
    else this.#socket.close(1000);
  }

  /** @param {number} code */
  #lose(code) {
    if (this.#ended) return;
    this.end();
    this.#handlers.closed(code);
  }

  /** It counts beats and not time, so a background tab, whose timers are slowed, stays connected. */
  #beat() {
    if (this.#heard) {
      this.#heard = false;
    } else if (this.#asked || !this.#opened) {
      this.#lose(CLOSE_ABNORMAL);
    } else {
      this.#asked = true;
      this.#handlers.quiet();
    }
  }

  /** @param {unknown} data */
  #receive(data) {
    if (this.#ended || typeof data !== 'string') return;
    this.#heard = true;
    this.#asked = false;
    this.#handlers.frame('in', data);
    let frame;
    try {
      frame = JSON.parse(data);
    } catch { /* It is as good as lost, and the next frame shows the gap. */ }
    if (this.#ended || !isTree(frame) || typeof frame.seq !== 'number') return;

    const lost = frame.seq !== this.#seq + 1;
    this.#seq = frame.seq;
    if (lost || frame.reset) this.#parts = this.#parts.map(({ events }) => ({ events }));
    if (lost) this.#handlers.gap();
    if (this.#parts.push(frame) > MESSAGE_PARTS_MAX) this.#lose(CLOSE_ABNORMAL);
    if (this.#ended || frame.more) return;

    const parts = this.#parts.splice(0);
    this.#handlers.message({
      reset: parts.some(part => part.reset),
      patches: parts.map(part => part.state).filter(isTree),
      events: parts.flatMap(part => part.events).filter(isTree),
      last: frame,
    });
  }
}
