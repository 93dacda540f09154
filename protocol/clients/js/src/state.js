import { notify } from './listeners.js';
import { isTree, member, merge, replace, same } from './patch.js';

/** @import { Change, Tree } from './patch.js' */
/** @typedef {(value: any, previous: any, path: string[]) => void} Watcher */
/** @typedef {{watchers: Set<Watcher>, below: Map<string, Branch>}} Branch */

/** @returns {Branch} */
const newBranch = () => ({ watchers: new Set(), below: new Map() });

/** The client's copy of what it may see. Watchers are kept in a tree of paths, so a change finds its own directly. */
export class StateCopy {
  /** @type {Tree} */
  root = {};
  #watched = newBranch();

  /**
   * Applies the parts of one message, and then tells the watchers.
   * @param {Tree[]} patches
   * @param {boolean} [reset] They are the whole state.
   * @returns {Change[]}
   */
  apply(patches, reset = false) {
    /** @type {Change[]} */
    const changes = [];
    if (reset) replace(this.root, patches.reduce((whole, patch) => merge(whole, patch), {}), changes);
    else for (const patch of patches) merge(this.root, patch, changes);

    /** @type {Map<Branch, Set<unknown>>} */
    const told = new Map();
    for (const change of changes) this.#tellAbove(this.#watched, change, 0, this.root, told);
    return changes;
  }

  /**
   * @param {string | string[]} pattern Keys, as a list or joined by dots. `*` stands for any one.
   * @param {Watcher} watcher For a change inside an object, `previous` is that same object.
   * @returns {() => void} Stops watching.
   */
  watch(pattern, watcher) {
    const keys = typeof pattern === 'string' ? pattern.split('.') : [...pattern];
    const trail = [this.#watched];
    for (const [depth, key] of keys.entries()) {
      trail.push(trail[depth].below.get(key) ?? newBranch());
      trail[depth].below.set(key, trail[depth + 1]);
    }
    trail[keys.length].watchers.add(watcher);
    return () => {
      if (!trail[keys.length].watchers.delete(watcher)) return;
      for (let depth = keys.length; depth && !trail[depth].watchers.size && !trail[depth].below.size; depth--)
        trail[depth - 1].below.delete(keys[depth - 1]);
    };
  }

  /**
   * Follows a change's path down. Each object on the way is reported once for each message.
   * @param {Branch} branch
   * @param {Change} change
   * @param {number} depth
   * @param {unknown} value What is at that depth.
   * @param {Map<Branch, Set<unknown>>} told
   */
  #tellAbove(branch, change, depth, value, told) {
    if (depth === change.path.length) return this.#tellBelow(branch, change.value, change.previous, change.path);
    if (branch.watchers.size && !told.get(branch)?.has(value)) {
      told.set(branch, (told.get(branch) ?? new Set()).add(value));
      for (const watcher of [...branch.watchers]) notify(watcher, value, value, change.path.slice(0, depth));
    }
    const key = change.path[depth];
    for (const next of [branch.below.get(key), key === '*' ? undefined : branch.below.get('*')])
      if (next) this.#tellAbove(next, change, depth + 1, member(value, key), told);
  }

  /**
   * @param {Branch} branch
   * @param {unknown} value
   * @param {unknown} previous
   * @param {string[]} path
   */
  #tellBelow(branch, value, previous, path) {
    if (same(value, previous)) return;
    for (const watcher of [...branch.watchers]) notify(watcher, value, previous, path);
    if (!branch.below.size) return;
    for (const key of new Set([value, previous].filter(isTree).flatMap(tree => Object.keys(tree)))) {
      for (const next of [branch.below.get(key), key === '*' ? undefined : branch.below.get('*')])
        if (next) this.#tellBelow(next, member(value, key), member(previous, key), [...path, key]);
    }
  }
}
