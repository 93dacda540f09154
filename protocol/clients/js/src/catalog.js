/** @typedef {{getItem(key: string): string | null, setItem(key: string, value: string): void}} Storage */
/** @typedef {{format: number, hash: string, game: Record<string, any>, [kind: string]: any}} Catalog */
/** @typedef {(url: string) => Promise<{ok: boolean, status: number, text(): Promise<string>}>} Fetch */

const STORAGE_KEY = 'questd.catalog';

/** Keeps the latest catalogue, in memory and in the caller's storage. */
export class CatalogCache {
  /** @type {{hash: string, catalog: Promise<Catalog>} | null} */
  #latest = null;
  #fetch;
  #storage;

  /**
   * @param {Fetch} fetch
   * @param {Storage} [storage]
   */
  constructor(fetch, storage) {
    this.#fetch = fetch;
    this.#storage = storage;
  }

  /**
   * @param {string} socketUrl
   * @param {string} hash
   */
  get(socketUrl, hash) {
    if (this.#latest?.hash === hash) return this.#latest.catalog;
    const entry = { hash, catalog: this.#load(socketUrl, hash) };
    entry.catalog.catch(() => { if (this.#latest === entry) this.#latest = null; });
    this.#latest = entry;
    return entry.catalog;
  }

  /**
   * @param {string} socketUrl
   * @param {string} hash
   * @returns {Promise<Catalog>}
   */
  async #load(socketUrl, hash) {
    try {
      const stored = JSON.parse(this.#storage?.getItem(STORAGE_KEY) ?? 'null');
      if (stored?.hash === hash) return stored;
    } catch { /* A damaged copy is fetched again. */ }

    const url = new URL(socketUrl.replace(/^ws/i, 'http'));
    url.pathname = url.pathname.replace(/\/?$/, '/catalog');
    const response = await this.#fetch(url.href);
    if (!response.ok) throw new Error(`GET ${url.href} gave status ${response.status}`);
    const text = await response.text();
    const catalog = JSON.parse(text);
    try {
      this.#storage?.setItem(STORAGE_KEY, text);
    } catch { /* Storage that is full costs only a fetch next time. */ }
    return catalog;
  }
}
