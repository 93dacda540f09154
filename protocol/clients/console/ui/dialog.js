// Asks before an action, and keeps the question open until the server has agreed.
import { render } from '../../playground/ui/dom.js';
import { button, h } from './parts.js';
import { refresh, toast } from './screen.js';

/** @typedef {import('../../playground/ui/dom.js').Content} Content */
/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {'text' | 'number' | 'checkbox' | 'file' | 'password' | 'lines'} [type]
 * @property {[string | number, string][]} [options] Values and their texts.
 * @property {string} [hint]
 * @property {Record<string, any>} [input] Attributes.
 */
/**
 * @typedef {object} Question
 * @property {string} title
 * @property {Content} [body]
 * @property {(Field | false)[]} [fields]
 * @property {string} [verb] Without one, there is only something to read.
 * @property {boolean} [danger]
 * @property {(values: Record<string, any>) => Promise<string | Question>} [submit] Gets the fields that were filled in.
 *   Resolves to what to tell, or to the next question.
 */

const dialog = /** @type {HTMLDialogElement} */ (document.querySelector('dialog'));
/** @type {Question | undefined} */
let current;

/** @param {Field} field */
function control({ name, type = 'text', options, input }) {
  const props = { name, autocomplete: 'off', ...input };
  if (options) return h('select', props, options.map(([value, text]) => h('option', { value }, text)));
  return type === 'lines' ? h('textarea', { rows: 3, ...props }) : h('input', { type, ...props });
}

/** @param {Field} field */
export const labelled = (field) => h('div.field', { class: field.type }, h('label', {}, h('span', {}, field.label), control(field)), field.hint && h('small', {}, field.hint));

/** @param {HTMLFormElement} form @param {Field[]} fields */
export function valuesOf(form, fields) {
  const given = new FormData(form);
  return Object.fromEntries(fields.filter(({ name }) => given.get(name)).map(({ name, type }) => {
    return [name, type === 'checkbox' || (type === 'number' ? Number(given.get(name)) : given.get(name))];
  }));
}

/** @param {Question} question @param {{isBusy?: boolean, problem?: string}} state */
function draw(question, { isBusy = false, problem = '' } = {}) {
  const fields = (question.fields ?? []).flatMap((field) => field || []);
  const onsubmit = (/** @type {any} */ event) => {
    event.preventDefault();
    if (!isBusy) answer(question, valuesOf(event.target, fields));
  };
  render(dialog, h('form', { onsubmit },
    h('h2', { id: 'dialog-title' }, question.title),
    question.body && h('div.body', {}, question.body),
    fields.map(labelled),
    problem && h('p.problem', { role: 'alert' }, problem),
    h('footer', {},
      button(question.verb ? 'Cancel' : 'Close', () => dialog.close()),
      question.verb && h('button', { class: question.danger ? 'danger solid' : 'primary', disabled: isBusy }, question.verb))));
}

/** The dialog may be closed meanwhile, and the outcome is told all the same. @param {Question} question @param {Record<string, any>} values */
async function answer(question, values) {
  const isShown = () => dialog.open && current === question;
  draw(question, { isBusy: true });
  try {
    const outcome = (await question.submit?.(values)) ?? '';
    if (isShown()) dialog.close();
    if (typeof outcome === 'string') toast(outcome);
    else ask(outcome);
  } catch (error) {
    const problem = /** @type {Error} */ (error).message;
    if (isShown()) draw(question, { problem });
    else toast(problem, true);
  }
  refresh();
}

/** @param {Question} question */
export function ask(question) {
  current = question;
  dialog.close();
  render(dialog, null);
  draw(question);
  dialog.showModal();
}

// What it held may be a password.
dialog.addEventListener('close', () => dialog.open || render(dialog, null));
