export { Client } from './client.js';
export { QuestdError } from './errors.js';
export { positionAt, projectileAt } from './motion.js';
export { StateCopy } from './state.js';
export * from './protocol.js';

/** @import { AnyGame } from './protocol.js' */
/**
 * @template {AnyGame} [Game=AnyGame]
 * @typedef {import('./state-types.js').State<Game>} State
 */
/**
 * @template {AnyGame} [Game=AnyGame]
 * @typedef {import('./state-types.js').Actor<Game>} Actor
 */
/**
 * @template {AnyGame} [Game=AnyGame]
 * @typedef {import('./state-types.js').Item<Game>} Item
 */
/** @typedef {import('./catalog.js').Catalog} Catalog */
/** @typedef {import('./patch.js').Change} Change */
/** @typedef {import('./client.js').ClientOptions} ClientOptions */
/** @typedef {import('./calls.js').RequestOptions} RequestOptions */
/** @typedef {import('./client.js').Status} Status */
