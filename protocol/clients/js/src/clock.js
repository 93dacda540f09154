const SAMPLES_MAX = 8;

/** Estimates game time, from the quickest of the latest round trips. All times are in milliseconds. */
export class ServerClock {
  /** @type {{offset: number, roundTrip: number}[]} */
  #samples = [];
  #offset = 0;

  /** Game time starts anew at each boot, and differs between nodes. The estimate stands until the next reply. */
  forget() {
    this.#samples = [];
  }

  /**
   * @param {number} t A reply's.
   * @param {number} sentAt
   * @param {number} receivedAt
   */
  sample(t, sentAt, receivedAt) {
    const roundTrip = receivedAt - sentAt;
    const offset = t - (sentAt + receivedAt) / 2;
    // Each sample is right to within half its round trip, so one that this contradicts is out of date.
    this.#samples = this.#samples
      .filter(old => Math.abs(old.offset - offset) <= (old.roundTrip + roundTrip) / 2 + 1)
      .slice(1 - SAMPLES_MAX);
    this.#samples.push({ offset, roundTrip });
    this.#offset = this.#samples.reduce((a, b) => b.roundTrip <= a.roundTrip ? b : a).offset;
  }

  /**
   * It cannot be earlier than a frame that has arrived.
   * @param {number} t
   * @param {number} receivedAt
   */
  observe(t, receivedAt) {
    this.#offset = Math.max(this.#offset, t - receivedAt);
  }

  /** @param {number} local */
  at(local) {
    return local + this.#offset;
  }
}
