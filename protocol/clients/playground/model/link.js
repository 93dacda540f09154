// The page's one client, which talks to the server that the page came from.
import { Client } from '../../js/src/index.js';

export { projectileAt } from '../../js/src/index.js';

/** @typedef {import('./game.js').Data} Data */

/** `?guest=2` is another account, so that one browser can be several players. */
export const guest = new URLSearchParams(location.search).get('guest') ?? '';

/** A browser that forbids storage still plays, as a new guest each time. @param {() => Storage} open */
function keeping(open) {
  /** @param {string} key */
  const own = (key) => (key === 'questd.catalog' ? key : key + guest);
  /** @type {Map<string, string>} */
  const spare = new Map();
  return {
    /** @param {string} key */
    getItem(key) {
      try {
        return open().getItem(own(key));
      } catch {
        return spare.get(key) ?? null;
      }
    },
    /** @param {string} key @param {string} value */
    setItem(key, value) {
      try {
        open().setItem(own(key), value);
      } catch {
        spare.set(key, value);
      }
    },
  };
}

export const forBrowser = keeping(() => localStorage);
export const forTab = keeping(() => sessionStorage);

export const client = new Client(new URL('.', location.href).href.replace(/^http/, 'ws'), { storage: forBrowser, backoff: { maxMs: 3000 } });

/** The page serves any game, so its ops are not known to the type checker. @type {(op: string, fields?: Data) => Promise<Data>} */
export const request = /** @type {any} */ (client.request.bind(client));

export const now = () => client.now();

/** @param {Data} thing An actor or a drop. @returns {number[]} */
export const positionOf = (thing) => client.position(/** @type {any} */ (thing)) ?? [0, 0];
