import { Call, randomText } from './calls.js';
import { CatalogCache } from './catalog.js';
import { ServerClock } from './clock.js';
import { QuestdError, isPassing } from './errors.js';
import { CLOSE_ABNORMAL, Link } from './link.js';
import { Listeners } from './listeners.js';
import { positionAt } from './motion.js';
import { member } from './patch.js';
import { FINAL_CLOSE_CODES, PROTOCOL_VERSION } from './protocol.js';
import { StateCopy } from './state.js';

/** @import { AnyGame, Events, Ops } from './protocol.js' */
/** @import { Actor, State } from './state-types.js' */
/** @import { Change, Tree } from './patch.js' */
/** @import { RequestOptions } from './calls.js' */

/**
 * @typedef {object} ClientOptions
 * @property {import('./link.js').SocketClass} [WebSocket] By default the global one. Before Node 22, pass `ws`.
 * @property {import('./catalog.js').Fetch} [fetch]
 * @property {import('./catalog.js').Storage} [storage] Such as `localStorage`, for the catalogue and a guest's device.
 * @property {number | string} [build] Your client's version, for `hello`.
 * @property {{firstMs?: number, maxMs?: number}} [backoff] The pause before reconnecting: 250, doubling up to 10000.
 * @property {number} [heartbeatMs] A silent server is pinged after this long, and left after as long again: 15000.
 */
/** @typedef {'connecting' | 'online' | 'reconnecting' | 'closed'} Status */
/**
 * @typedef {object} Notices
 * @property {{status: Status, code?: number, error?: QuestdError, retryInMs?: number}} status `code` is a close code.
 * @property {Change[]} change What one message changed.
 * @property {{ev: string, [field: string]: any}} event
 * @property {{direction: 'in' | 'out', text: string}} frame
 * @property {string} catalog The new hash, when the server's content has changed.
 */

const CALLS_MAX = 1024;
/** In a row, with no entry into the world between them. */
const REDIRECTS_MAX = 8;
/** A connection that lasted this long starts the backoff anew. */
const STEADY_MS = 5000;
const DEVICE_KEY = 'questd.device';

/**
 * A player's connection to questd, which outlives any one socket.
 * @template {AnyGame} [Game=AnyGame] The ids and ops that `questd types` writes.
 */
export class Client {
  /** @type {Status} */
  status = 'closed';
  /** @type {string | null} */
  account = null;
  /** @type {string | null} A secret to keep for `auth.resume`. */
  session = null;
  /** @type {string | null} The id of the character that is in the world. */
  actor = null;

  #home;
  #options;
  #Socket;
  #catalogs;
  #catalogHash = '';
  #copy = new StateCopy();
  #clock = new ServerClock();
  #notices = new Listeners();
  #events = new Listeners();
  /** @type {Set<string>} */
  #subscriptions = new Set();

  /** @type {Link | null} */
  #link = null;
  /** @type {Set<Call>} The caller's unsettled requests, oldest first. */
  #calls = new Set();
  /** @type {Call[]} All that await a reply on this link, the SDK's own too, in the order sent. */
  #sent = [];
  #lastId = 0;
  /** Patches are of no use between a gap and the next reset. */
  #stale = false;
  #failures = 0;
  #redirects = 0;
  #onlineAt = Infinity;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {{resolve(value: void): void, reject(error: unknown): void}[]} */
  #connecting = [];

  /**
   * @param {string} url Such as `ws://127.0.0.1:7350`.
   * @param {ClientOptions} [options]
   */
  constructor(url, options = {}) {
    if (!isSocketUrl(url)) throw new TypeError(`'${url}' is not a ws:// or wss:// address`);
    this.#Socket = options.WebSocket ?? globalThis.WebSocket;
    if (!this.#Socket) throw new TypeError('there is no global WebSocket: pass one, such as that of the ws package');
    /** The node that it is at, or is trying. */
    this.url = this.#home = url;
    this.#options = options;
    this.#catalogs = new CatalogCache(options.fetch ?? (address => fetch(address)), options.storage);
  }

  /** The copy of what the player may see. It is changed in place, and is kept while reconnecting. */
  get state() {
    return /** @type {State<Game>} */ (this.#copy.root);
  }

  /** @returns {Actor<Game> | undefined} */
  get me() {
    return this.actor === null ? undefined : this.state.actors?.[this.actor];
  }

  /**
   * Resolves once online, however many tries that takes. After a close, it resumes and enters again.
   * @returns {Promise<void>}
   */
  connect() {
    if (this.status === 'online') return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#connecting.push({ resolve, reject });
      if (this.status !== 'closed') return;
      this.#failures = this.#redirects = 0;
      this.status = 'connecting';
      this.#open();
      if (this.status === 'connecting') this.#setStatus({ status: 'connecting' });
    });
  }

  close() {
    if (this.status !== 'closed') this.#finish(new QuestdError('closed', 'the client was closed'));
  }

  /**
   * Resolves with the result, by when the state is current, or rejects with a QuestdError. A request with a key is
   * sent again after a lost connection, and runs once. Each op that takes a key gets one, but for `move` and `cast`.
   * @template {keyof Ops<Game> | keyof Game['ops']} Op
   * @param {Op} op
   * @param {import('./request-types.js').Arguments<Game, Op, RequestOptions>} rest
   * @returns {Promise<import('./request-types.js').Result<Game, Op>>}
   */
  request(op, ...rest) {
    const [fields = {}, options = {}] = /** @type {[Tree?, RequestOptions?]} */ (rest);
    return this.#request(String(op), fields, options);
  }

  /** @param {string} [device] A secret of 16 or more characters. By default, one is made and kept in `storage`. */
  async loginAsGuest(device) {
    const { storage } = this.#options;
    device ??= storage?.getItem(DEVICE_KEY) ?? undefined;
    if (device === undefined) {
      if (!globalThis.crypto) throw new TypeError('there is no global crypto to make a device with: pass one');
      device = randomText();
      storage?.setItem(DEVICE_KEY, device);
    }
    return /** @type {Ops['auth.guest']['result']} */ (await this.#request('auth.guest', { device }));
  }

  /**
   * @param {string} character
   * @returns {Promise<Ops['character.enter']['result']>}
   */
  enter(character) {
    return this.#request('character.enter', { character });
  }

  /** What clients may know of the game. It is fetched only when no copy has the server's hash. */
  async catalog() {
    if (!this.#catalogHash) await this.connect();
    return this.#catalogs.get(this.url, this.#catalogHash);
  }

  /** The server's game time, as estimated, in milliseconds. */
  now() {
    return this.#clock.at(performance.now());
  }

  /**
   * Where an actor is now, or undefined if it is not in view.
   * @param {string | Parameters<typeof positionAt>[0]} actor
   */
  position(actor) {
    const found = typeof actor === 'string' ? member(this.#copy.root.actors, actor) : actor;
    return found?.pos ? positionAt(found, this.now()) : undefined;
  }

  /**
   * @template {keyof Notices} Name
   * @param {Name} name
   * @param {(notice: Notices[Name]) => void} listener
   * @returns {() => void} Removes it.
   */
  on(name, listener) {
    return this.#notices.add(name, listener);
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(event: Events[Name]) => void} listener
   * @returns {() => void} Removes it.
   */
  onEvent(name, listener) {
    return this.#events.add(name, listener);
  }

  /**
   * Reports changes at, above or below a path, such as `actors.*.pools.hp`.
   * @param {string | string[]} pattern
   * @param {import('./state.js').Watcher} watcher
   * @returns {() => void} Stops watching.
   */
  watch(pattern, watcher) {
    return this.#copy.watch(pattern, watcher);
  }

  /**
   * @param {string} op
   * @param {Tree} fields
   * @param {RequestOptions} [options]
   * @returns {Promise<any>}
   */
  #request(op, fields, { key, signal } = {}) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => this.#settle(call, signal?.reason);
      const call = new Call(op, fields, key, (error, result) => {
        signal?.removeEventListener('abort', abort);
        if (error) reject(error);
        else resolve(result);
      });
      if (this.status === 'closed') throw new QuestdError('closed', `${op} needs a connection: call connect()`);
      if (this.status === 'reconnecting' && !call.repeatable)
        throw new QuestdError('disconnected', `${op} was not sent, since the connection is down`);
      if (this.#calls.size >= CALLS_MAX)
        throw new QuestdError('limit_reached', `${CALLS_MAX} requests are already waiting for replies`);
      signal?.addEventListener('abort', abort);
      this.#calls.add(call);
      if (this.status === 'online') this.#send(call);
    });
  }

  /** @param {Call} call */
  #send(call) {
    call.id = ++this.#lastId;
    call.sentAt = performance.now();
    this.#sent.push(call);
    this.#link?.send(call.text);
  }

  /**
   * Sends a request of the SDK's own. `done` is not called if the link ends first.
   * @param {string} op
   * @param {Tree} [fields]
   * @param {(error: any, result?: any) => void} [done]
   */
  #ask(op, fields = {}, done = () => {}) {
    this.#send(new Call(op, fields, false, done));
  }

  /**
   * @param {Call} call
   * @param {unknown} error
   * @param {unknown} [result]
   */
  #settle(call, error, result) {
    if (call.settled) return;
    call.settled = true;
    this.#calls.delete(call);
    call.done(error, result);
  }

  /** @param {Call} call One whose reply will not come. */
  #unanswered(call) {
    call.id = 0;
    call.inDoubt = true;
    if (!call.repeatable || !this.#calls.has(call))
      this.#settle(call, new QuestdError('disconnected', `no reply came to ${call.op}, which may or may not have run`));
  }

  #sendWaiting() {
    for (const call of [...this.#calls]) {
      if (this.status !== 'online') return;
      if (call.id || call.settled) continue;
      if (call.tooOld) this.#settle(call, new QuestdError('disconnected', `${call.op} has waited too long to retry`));
      else this.#send(call);
    }
  }

  #open() {
    this.#clock.forget();
    this.#stale = false;
    try {
      this.#link = new Link(this.#Socket, this.url, this.#options.heartbeatMs ?? 15000, {
        opened: () => this.#greet(),
        frame: (direction, text) => this.#notices.emit('frame', { direction, text }),
        message: message => this.#handle(message),
        gap: () => this.#resync(),
        quiet: () => this.#ask('ping'),
        closed: code => this.#lost(code),
      });
    } catch (error) {
      this.#finish(new QuestdError('closed', `cannot connect to ${this.url}: ${error}`));
    }
  }

  /** Takes a new link to where the last one was: `hello`, the session, the character. */
  #greet() {
    /** @type {[string, Tree][]} */
    const steps = [['hello', { protocol: PROTOCOL_VERSION, build: this.#options.build }]];
    if (this.session) steps.push(['auth.resume', { session: this.session }]);
    if (this.session && this.actor) steps.push(['character.enter', { character: this.actor }]);
    const next = () => {
      const step = steps.shift();
      if (step) this.#ask(...step, error => error ? this.#turnedAway(step[0], error) : next());
      else this.#arrive();
    };
    next();
  }

  /**
   * @param {string} op
   * @param {QuestdError} error
   */
  #turnedAway(op, error) {
    if (isPassing(error) || error.code === 'disconnected' || error.code === 'redirect') return this.#lost(CLOSE_ABNORMAL);
    if (op === 'auth.resume') this.session = this.account = null;
    if (op !== 'hello') this.#leaveWorld();
    this.#finish(error);
  }

  #arrive() {
    this.#onlineAt = performance.now();
    this.status = 'online';
    this.#sendWaiting();
    for (const actor of [...this.#subscriptions])
      this.#ask('subscribe', { actor }, error => { if (error?.code === 'not_found') this.#subscriptions.delete(actor); });
    for (const { resolve } of this.#connecting.splice(0)) resolve();
    if (this.status === 'online') this.#setStatus({ status: 'online' });
  }

  #resync() {
    // Whether it got in cannot be known.
    if (this.status !== 'online' || this.#sent.some(call => call.op === 'character.enter'))
      return this.#lost(CLOSE_ABNORMAL);
    this.#stale = this.actor !== null;
    // Any reply shows which earlier ones were lost.
    this.#ask(this.#stale ? 'resync' : 'ping', {}, error => {
      if (error && error.code !== 'disconnected' && this.#stale) this.#lost(CLOSE_ABNORMAL);
    });
  }

  /** @param {import('./link.js').Message} message */
  #handle({ reset, patches, events, last }) {
    const link = this.#link;
    const receivedAt = performance.now();
    // Replies come in order, so one whose id could not be read is to the oldest request.
    const place = !('ok' in last) ? -1 : this.#sent.findIndex(call => last.id === null || call.id === last.id);
    const call = this.#sent[place];
    if (typeof last.t === 'number') {
      if (call) this.#clock.sample(last.t, call.sentAt, receivedAt);
      this.#clock.observe(last.t, receivedAt);
    }
    // Listeners see `actor` and `me` with the state that brings them.
    if (call && last.ok) this.#remember(call, last.result ?? {});

    if (reset) this.#stale = false;
    if (!this.#stale) this.#apply(patches, reset);
    for (const event of events) {
      if (event.ev === 'reloaded') this.#noteCatalog(event.catalog);
      this.#notices.emit('event', event);
      this.#events.emit(event.ev, event);
    }
    if (call && link === this.#link) this.#reply(place, last);
    const redirect = events.find(event => event.ev === 'redirect' && isSocketUrl(event.url));
    if (redirect && link === this.#link) this.#follow(redirect.url);
  }

  /**
   * @param {Tree[]} patches
   * @param {boolean} reset
   */
  #apply(patches, reset) {
    const changes = this.#copy.apply(patches, reset);
    if (changes.length) this.#notices.emit('change', changes);
  }

  /**
   * Notes what a new link must be brought back to.
   * @param {Call} call
   * @param {Tree} result
   */
  #remember({ op, fields }, result) {
    if (op === 'hello') {
      this.#noteCatalog(result.catalog);
    } else if (op.startsWith('auth.') && result.session) {
      this.account = result.account;
      this.session = result.session;
    } else if (op === 'character.enter') {
      this.actor = result.actor;
      this.#redirects = 0;
    } else if (op === 'character.leave') {
      this.actor = null;
      this.#subscriptions.clear();
    } else if (op === 'subscribe') {
      this.#subscriptions.add(String(fields.actor));
    } else if (op === 'unsubscribe') {
      this.#subscriptions.delete(String(fields.actor));
    }
  }

  /** @param {string} hash */
  #noteCatalog(hash) {
    const before = this.#catalogHash;
    this.#catalogHash = hash;
    if (before && before !== hash) this.#notices.emit('catalog', hash);
  }

  #leaveWorld() {
    this.actor = null;
    this.#subscriptions.clear();
    this.#apply([], true);
  }

  /**
   * @param {number} place In `#sent`.
   * @param {Tree} reply
   */
  #reply(place, { ok, result, error: refusal }) {
    const link = this.#link;
    const skipped = this.#sent.splice(0, place + 1);
    const call = /** @type {Call} */ (skipped.pop());
    for (const lost of skipped) this.#unanswered(lost);
    const error = ok ? null : new QuestdError(refusal?.code, refusal?.message, refusal?.details);

    if (error?.code === 'redirect' && isSocketUrl(error.details.url) && this.#redirects < REDIRECTS_MAX) {
      call.id = 0;
      this.#follow(error.details.url);
    } else if (error && call.inDoubt && isPassing(error)) {
      // To pass this refusal on would say that nothing happened, though the first sending may have run.
      call.id = 0;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#sendWaiting(), this.#pause());
    } else {
      if (error?.code === 'redirect') this.#redirects = 0;
      this.#settle(call, error, result ?? {});
    }
    if (skipped.length && link === this.#link) this.#sendWaiting();
  }

  /** @param {string} url */
  #follow(url) {
    this.#redirects++;
    this.#endLink();
    this.url = url;
    this.#reconnect(0);
  }

  #endLink() {
    clearTimeout(this.#timer);
    this.#link?.end();
    this.#link = null;
    for (const call of this.#sent.splice(0)) if (this.#calls.has(call)) this.#unanswered(call);
  }

  /** @param {number} code */
  #lost(code) {
    if (FINAL_CLOSE_CODES.has(code))
      return this.#finish(new QuestdError('closed', `the server closed the connection with ${code}`, { code }), code);
    // A node that cannot be reached may be gone for good, and the first one knows who has its zones now.
    if (this.status !== 'online') this.url = this.#home;
    if (performance.now() - this.#onlineAt >= STEADY_MS) this.#failures = 0;
    this.#redirects = 0;
    this.#endLink();
    this.#reconnect(this.#pause(), code);
  }

  /** From half to all of a doubling limit, so that a server's clients do not all come back at once. */
  #pause() {
    const { firstMs = 250, maxMs = 10000 } = this.#options.backoff ?? {};
    return Math.round(Math.min(maxMs, firstMs * 2 ** this.#failures++) * (1 + Math.random()) / 2);
  }

  /**
   * @param {number} retryInMs
   * @param {number} [code]
   */
  #reconnect(retryInMs, code) {
    this.#onlineAt = Infinity;
    this.#timer = setTimeout(() => this.#open(), retryInMs);
    this.#setStatus({ status: this.status === 'connecting' ? 'connecting' : 'reconnecting', code, retryInMs });
  }

  /**
   * @param {QuestdError} error
   * @param {number} [code]
   */
  #finish(error, code) {
    const closed = error.code === 'closed' ? error : new QuestdError('closed', error.message, { cause: error.code });
    for (const call of [...this.#calls]) this.#settle(call, closed);
    this.#endLink();
    this.url = this.#home;
    for (const { reject } of this.#connecting.splice(0)) reject(error);
    this.#setStatus({ status: 'closed', code, error });
  }

  /** @param {Notices['status']} notice */
  #setStatus(notice) {
    this.status = notice.status;
    this.#notices.emit('status', notice);
  }
}

/** @param {unknown} url */
function isSocketUrl(url) {
  return typeof url === 'string' && /^wss?:\/\/[^/]/i.test(url);
}
