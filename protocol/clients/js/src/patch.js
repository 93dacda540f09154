/**
 * Something that was added, removed or replaced, at the highest path where that is so. `undefined` means absent.
 * @typedef {{path: string[], value: any, previous: any}} Change
 */
/** @typedef {Record<string, any>} Tree */

/**
 * @param {unknown} value
 * @returns {value is Tree}
 */
export const isTree = value => typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * Own members only, since a game may have an item named `constructor`.
 * @param {unknown} tree
 * @param {string} key
 */
export const member = (tree, key) => isTree(tree) && Object.hasOwn(tree, key) ? tree[key] : undefined;

/**
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
export function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== 'object' || typeof b !== 'object' || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every(key => same(a[key], b[key]));
}

/**
 * @param {Tree} tree
 * @param {string} key
 * @param {unknown} value
 */
function put(tree, key, value) {
  if (value === undefined) delete tree[key];
  else if (key !== '__proto__') tree[key] = value;
  else Object.defineProperty(tree, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * Applies a JSON Merge Patch (RFC 7396) in place. It visits only what the patch names.
 * @param {Tree} tree
 * @param {Tree} patch
 * @param {Change[]} [changes] Takes what changed.
 * @param {string[]} [path] Where `tree` is.
 */
export function merge(tree, patch, changes, path = []) {
  for (const key of Object.keys(patch)) {
    const previous = member(tree, key);
    const given = patch[key];
    if (isTree(given) && isTree(previous)) {
      merge(previous, given, changes, changes && [...path, key]);
      continue;
    }
    const value = isTree(given) ? merge({}, given) : given ?? undefined;
    if (same(value, previous)) continue;
    put(tree, key, value);
    changes?.push({ path: [...path, key], value, previous });
  }
  return tree;
}

/**
 * Makes `tree` equal to `wanted` in place, so that a reset is reported as its differences.
 * @param {Tree} tree
 * @param {Tree} wanted
 * @param {Change[]} changes
 * @param {string[]} [path]
 */
export function replace(tree, wanted, changes, path = []) {
  for (const key of new Set([...Object.keys(tree), ...Object.keys(wanted)])) {
    const previous = member(tree, key);
    const value = member(wanted, key);
    if (isTree(value) && isTree(previous)) {
      replace(previous, value, changes, [...path, key]);
    } else if (!same(value, previous)) {
      put(tree, key, value);
      changes.push({ path: [...path, key], value, previous });
    }
  }
}
