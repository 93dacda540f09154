// Signing in.
import { Refusal, call, keepSession, session } from '../model/api.js';
import { labelled, valuesOf } from '../ui/dialog.js';
import { h } from '../ui/parts.js';
import { redraw, refresh } from '../ui/screen.js';

let problem = '';

/** @returns {import('../ui/dialog.js').Field[]} */
const fields = () => [
  { name: 'operator', label: 'Your name', hint: 'For the audit log.', input: { value: session.operator, required: true, autocomplete: 'username' } },
  { name: 'token', label: 'Admin token', type: 'password', hint: 'Unless the config sets it, it is in the .token file beside the database.', input: { required: true, autocomplete: 'current-password' } },
];

export function signOut(why = '') {
  keepSession('');
  problem = why;
  redraw();
}

/** @param {any} event */
async function signIn(event) {
  event.preventDefault();
  const values = valuesOf(event.target, fields());
  const [token, operator] = [String(values.token).trim(), String(values.operator).trim()];
  try {
    await call('status', {}, { token, operator });
    keepSession(token, operator);
    refresh();
  } catch (error) {
    signOut(error instanceof Refusal && error.code === 'not_authenticated' ? 'That is not the admin token.' : /** @type {Error} */ (error).message);
  }
}

export const entrance = () => h('form.card.entrance', { method: 'post', onsubmit: signIn },
  h('div.brand', {}, h('img', { src: 'playground/icon.svg', alt: '' }), h('h1', {}, 'questd console')),
  fields().map(labelled),
  problem && h('p.problem', { role: 'alert' }, problem),
  h('button.primary', {}, 'Sign in'));
