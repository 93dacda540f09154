// The admin API. The token is kept for this tab only, and is sent nowhere but in a header.

/** @typedef {Record<string, any>} Data JSON from the server. */

/** Longer than the server waits for its disk. A backup or a rollback has no such bound. */
const LOOK_TIMEOUT_MS = 12_000;

export const session = {
  token: sessionStorage.getItem('token') ?? '',
  operator: localStorage.getItem('operator') ?? '',
};

/** @param {string} token Empty to sign out. */
export function keepSession(token, operator = session.operator) {
  Object.assign(session, { token, operator });
  sessionStorage.setItem('token', token);
  localStorage.setItem('operator', operator);
}

export class Refusal extends Error {
  /** @param {Data} error */
  constructor({ code, message, errors = [] }) {
    const places = errors.map((/** @type {Data} */ each) => `${each.file}:${each.line}: ${each.message}`);
    super([message, ...places].join('\n'));
    this.code = code;
  }
}

/** A header holds bytes, one in each character. @param {string} text */
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

/** Resolves to the result, or rejects with a Refusal. @param {string} op @param {Data} fields @returns {Promise<Data>} */
export async function call(op, fields = {}, { token, operator } = session) {
  const headers = { 'Authorization': `Bearer ${asBytes(token)}`, 'X-Operator': asBytes(operator), 'Content-Type': 'application/json' };
  const reply = await fetch(`v1/${op}`, { method: 'POST', headers, body: JSON.stringify(fields) })
    .then((response) => response.json())
    .catch(() => ({ error: { code: 'no_answer', message: 'The server did not answer. If you asked for a change, it may still have been made.' } }));
  if (!reply.ok) throw new Refusal(reply.error);
  return reply.result;
}

/** The text of a route that needs no token. @param {string} route */
export async function get(route) {
  const response = await fetch(route, { signal: AbortSignal.timeout(LOOK_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${route}: status ${response.status}`);
  return response.text();
}

/** With one, a change that is sent twice is made once. */
export const newKey = () => `console-${crypto.getRandomValues(new BigUint64Array(1))[0].toString(36)}`;
