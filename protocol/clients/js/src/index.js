export { Client } from './client.js';
export { QuestdError } from './errors.js';
export { positionAt, projectileAt } from './motion.js';
export { StateCopy } from './state.js';
export * from './protocol.js';
