/**
 * Calls a listener. What it throws becomes an uncaught error, so that it cannot leave a frame half handled.
 * @param {Function} listener
 * @param {...unknown} values
 */
export function notify(listener, ...values) {
  try {
    listener(...values);
  } catch (error) {
    queueMicrotask(() => { throw error; });
  }
}

/** Listeners by name. */
export class Listeners {
  /** @type {Map<string, Set<Function>>} */
  #byName = new Map();

  /**
   * @param {string} name
   * @param {Function} listener
   * @returns {() => void} Removes it.
   */
  add(name, listener) {
    const listeners = this.#byName.get(name) ?? new Set();
    this.#byName.set(name, listeners.add(listener));
    return () => { listeners.delete(listener); };
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  emit(name, value) {
    for (const listener of [...this.#byName.get(name) ?? []]) notify(listener, value);
  }
}
