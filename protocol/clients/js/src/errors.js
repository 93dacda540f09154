/**
 * The server's codes, and two of the SDK's own. With those, a request that was sent may or may not have run.
 * @typedef {import('./protocol.js').ErrorCode | 'disconnected' | 'closed' | (string & {})} Code
 */

/** A refusal. Branch on `code`, show `message`, and translate from `details`. */
export class QuestdError extends Error {
  /**
   * @param {Code} code
   * @param {string} message
   * @param {Record<string, any>} [details]
   */
  constructor(code, message, details = {}) {
    super(message);
    this.name = 'QuestdError';
    this.code = code;
    this.details = details;
  }
}

/**
 * Whether the server declined to look at the request, so that the same one may succeed later.
 * @param {QuestdError} error
 */
export const isPassing = error => error.code === 'rate_limited' || error.code === 'storage_unavailable';
