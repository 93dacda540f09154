import { QuestdError } from './errors.js';
import { KEYED_OPS } from './protocol.js';

/**
 * @typedef {object} RequestOptions
 * @property {string | boolean} [key] A key of your own, true to have one made, or false for none.
 * @property {AbortSignal} [signal] Stops waiting and retrying. What was sent may still run.
 */

const MESSAGE_BYTES_MAX = 64 << 10;
const ID_BYTES_MAX = 32;
/** Half the time for which the server keeps a key. */
const RETRY_MS_MAX = 12 * 3600 * 1000;
/** A keyed request waits for the disk, and these are stale by the time that a connection is back. */
const HASTY_OPS = new Set(['move', 'cast']);

/** 128 random bits, in hex. Node 18 has no global `crypto`; what stands in for it is unique, but no secret. */
export function randomText() {
  const words = globalThis.crypto?.getRandomValues(new Uint32Array(4)) ??
    Uint32Array.from({ length: 4 }, () => Math.random() * 2 ** 32);
  return Array.from(words, word => word.toString(16).padStart(8, '0')).join('');
}

/** One request, through however many sendings. */
export class Call {
  /** Its id on the present connection, or 0 while it waits to be sent. */
  id = 0;
  sentAt = 0;
  /** An earlier sending went unanswered, so it may have run. */
  inDoubt = false;
  settled = false;
  #madeAt = Date.now();
  #body;

  /**
   * @param {string} op
   * @param {Record<string, any>} fields
   * @param {RequestOptions['key']} key
   * @param {(error: unknown, result?: any) => void} done
   */
  constructor(op, fields, key, done) {
    key ??= fields.key ?? ((KEYED_OPS.has(op) || op.startsWith('game.')) && !HASTY_OPS.has(op));
    this.op = op;
    this.fields = { ...fields };
    this.done = done;
    this.repeatable = Boolean(key) || op === 'character.enter';
    this.#body = JSON.stringify({ ...fields, id: undefined, op, key: key === true ? randomText() : key || undefined });
    // The server would close the connection, and a retry would close the next one.
    if (this.#body.length * 3 > MESSAGE_BYTES_MAX - ID_BYTES_MAX &&
        new TextEncoder().encode(this.#body).length > MESSAGE_BYTES_MAX - ID_BYTES_MAX)
      throw new QuestdError('bad_request', `${op} is over the ${MESSAGE_BYTES_MAX} bytes that a message may have`);
  }

  get tooOld() {
    return Date.now() - this.#madeAt > RETRY_MS_MAX;
  }

  get text() {
    return `{"id":${this.id},${this.#body.slice(1)}`;
  }
}
