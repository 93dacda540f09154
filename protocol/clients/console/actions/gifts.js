// Giving to one character, or to everyone.
import { call, newKey } from '../model/api.js';
import { live, nameOf } from '../model/live.js';
import { ask } from '../ui/dialog.js';
import { number } from '../ui/format.js';
import { h } from '../ui/parts.js';

/** @typedef {import('../model/api.js').Data} Data */
/** @typedef {import('../ui/dialog.js').Field} Field */

/** Each kind of the catalogue, by the key that names one in an action. */
const KINDS = { currency: 'currencies', item: 'items' };

/** @param {string} verb @returns {Field[]} */
function giftFields(verb) {
  /** @type {[string, string][]} */
  const things = Object.entries(KINDS).flatMap(([key, kind]) => Object.keys(live.catalog[kind] ?? {})
    .map((id) => /** @type {[string, string]} */ ([`${key}:${id}`, nameOf(kind, id)]))
    .sort((a, b) => a[1].localeCompare(b[1])));
  return [
    { name: 'thing', label: `What to ${verb}`, options: [['', 'Choose…'], ...things] },
    { name: 'count', label: 'How many', type: 'number', input: { value: 1, min: 1, required: true } },
    { name: 'more', label: 'Other actions', type: 'lines', input: { placeholder: '[{"do": "xp", "amount": 100}]', spellcheck: 'false' }, hint: 'Optional. JSON, as in the game\'s files.' },
  ];
}

/** @param {string} verb @param {Data} values @returns {Data[]} */
function actionsOf(verb, { thing, count, more }) {
  if (!thing && !more) throw new Error(`Choose what to ${verb}, or write an action.`);
  const [, key, id] = thing?.match(/^(\w+):(.*)$/) ?? [];
  try {
    return [thing ? { do: verb, [key]: id, count } : [], JSON.parse(more ?? '[]')].flat();
  } catch (error) {
    throw new Error(`The other actions are not JSON: ${/** @type {Error} */ (error).message}`, { cause: error });
  }
}

/** @param {Data | Data[]} actions */
export function describeActions(actions) {
  return [actions].flat().map((action) => {
    const [key, kind] = Object.entries(KINDS).find(([each]) => action[each]) ?? [];
    const isPlain = action.do === 'give' && Object.keys(action).every((each) => ['do', 'count', key].includes(each)) && typeof action.count !== 'string';
    return h('div', {}, key && kind && isPlain ? `${number(action.count ?? 1)} × ${nameOf(kind, action[key])}` : h('code', {}, JSON.stringify(action)));
  });
}

/** @param {'give' | 'take'} verb @param {Data} who */
export function giveOrTake(verb, { character, name }) {
  const key = newKey();
  ask({
    title: verb === 'give' ? `Give to ${name}` : `Take from ${name}`,
    fields: giftFields(verb),
    verb: verb === 'give' ? 'Give' : 'Take',
    danger: verb === 'take',
    submit: (values) => call('run', { actor: character, actions: actionsOf(verb, values), key }).then(() => 'Done.'),
  });
}

export function grant() {
  const key = newKey();
  ask({
    title: 'Grant to everyone',
    body: 'Those in the world have it at once, and the others when they next enter. It waits for those who are dead or in a battle.',
    fields: [
      ...giftFields('give'),
      { name: 'per', label: 'Once for each', options: [['character', 'Character'], ['account', 'Account']] },
      { name: 'days', label: 'Days to collect it', type: 'number', input: { min: 1, placeholder: 'Until it is cancelled' } },
      { name: 'message', label: 'Message', input: { maxlength: 500 } },
    ],
    verb: 'Review',
    submit: async ({ per, days, message, ...gift }) => {
      const actions = actionsOf('give', gift);
      return {
        title: `Give this to every ${per}?`,
        body: [h('div.callout', {}, describeActions(actions)), 'What has been given cannot be called back.'],
        verb: 'Grant',
        danger: true,
        submit: async () => `Grant ${(await call('grant', { actions, per, days, message, key })).grant} is open.`,
      };
    },
  });
}

/** @param {number} which */
export const cancelGrant = (which) => ask({
  title: `End grant ${which}?`,
  body: 'Those who have had it keep it. The others will not get it.',
  verb: 'End it',
  danger: true,
  submit: () => call('grant.cancel', { grant: which }).then(() => `Grant ${which} has ended.`),
});
