'use strict';
const { EventEmitter, once } = require('node:events');

const PATIENCE_MS = 60_000;

/** What has arrived and is yet to be looked at. */
class Inbox extends EventEmitter {
  items = [];
  #failure;

  add(item) {
    this.items.push(item);
    this.emit('news');
  }

  /** Nothing more will come. */
  fail(why) {
    this.#failure = why;
    this.emit('news');
  }

  /** Resolves to the first item that is `wanted`, and drops it and all before it. */
  async take(what, wanted = () => true, patienceMs = PATIENCE_MS) {
    const signal = AbortSignal.timeout(patienceMs);
    for (;;) {
      const place = this.items.findIndex(wanted);
      if (place >= 0) return this.items.splice(0, place + 1).pop();
      if (this.#failure || signal.aborted) {
        throw new Error(`${this.#failure ?? 'time ran out'} while waiting for ${what}; there was ${JSON.stringify(this.items)}`);
      }
      await once(this, 'news', { signal }).catch(() => {});
    }
  }
}

module.exports = { Inbox };
