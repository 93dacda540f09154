// What a game master does to one player. `who` has an `account` and a `name`, and may have a `character`.
import { call, newKey } from '../model/api.js';
import { ask } from '../ui/dialog.js';
import { plural } from '../ui/format.js';
import { h, hashOf } from '../ui/parts.js';
import { attempt } from '../ui/screen.js';

/** @typedef {import('../model/api.js').Data} Data */
/** @typedef {import('../ui/dialog.js').Field} Field */

/** @type {Field} */
const REASON = { name: 'reason', label: 'Reason', hint: 'The player is told it.', input: { maxlength: 120 } };
/** @type {Field} */
const TERM = {
  name: 'seconds',
  label: 'For how long',
  type: 'number',
  options: [[3600, '1 hour'], [86400, '1 day'], [3 * 86400, '3 days'], [7 * 86400, '1 week'], [30 * 86400, '30 days'], ['', 'Until it is lifted']],
};
/** @type {Field} */
const DEVICE = { name: 'device', label: 'Also shut out its guest device', type: 'checkbox', hint: 'For a stolen phone.' };
/** @type {Field} */
const SUBJECT = { name: 'subject', label: 'Also unlink its token subject', type: 'checkbox', hint: 'If someone else has linked their own.' };

/** @param {Data} who */
export const tell = ({ account, name }) => ask({
  title: `Message to ${name}`,
  fields: [{ name: 'text', label: 'Message', type: 'lines', input: { required: true, maxlength: 500 } }],
  verb: 'Send',
  submit: async ({ text }) => ((await call('tell', { account, text })).told ? 'Sent.' : `${name} is not logged in, so nothing was sent.`),
});

/** @param {Data} who */
export const kick = ({ account, name }) => ask({
  title: `Kick ${name}?`,
  body: 'The account is disconnected, and may log in again.',
  fields: [REASON],
  verb: 'Kick',
  danger: true,
  submit: async (values) => `Closed ${plural((await call('kick', { account, ...values })).closed, 'connection')}.`,
});

/** @param {Data} who */
export const ban = ({ account, name }) => ask({
  title: `Ban ${name}?`,
  body: 'The whole account is disconnected, and cannot log in.',
  fields: [TERM, REASON],
  verb: 'Ban',
  danger: true,
  submit: (values) => call('ban', { account, ...values }).then(() => `${name} is banned.`),
});

/** @param {Data} who */
export const mute = ({ account, name }) => ask({
  title: `Mute ${name}?`,
  body: 'None of the account\'s characters can chat.',
  fields: [TERM, REASON],
  verb: 'Mute',
  danger: true,
  submit: (values) => call('mute', { account, ...values }).then(() => `${name} is muted.`),
});

/** @param {'ban' | 'mute'} sanction @param {Data} who */
export const lift = (sanction, { account }) => attempt(() => call(`un${sanction}`, { account }).then(() => `The ${sanction} is lifted.`));

/** @param {Data} who @param {boolean} on */
export const setStaff = ({ account, name }, on) => ask({
  title: on ? `Make ${name} staff?` : `Take ${name} off the staff?`,
  body: 'Staff get past maintenance, a drain and the player cap.',
  verb: on ? 'Make staff' : 'Remove',
  submit: () => call('staff', { account, on }).then(() => 'Done.'),
});

/** @param {Data} who */
export function rename({ character, name }) {
  const key = newKey();
  ask({
    title: `Rename ${name}`,
    fields: [{ name: 'name', label: 'New name', input: { required: true } }],
    verb: 'Rename',
    submit: (values) => call('character.rename', { character, key, ...values }).then(() => `${name} is now ${values.name}.`),
  });
}

/** @param {Data} who */
export const resetPassword = ({ account, name }) => ask({
  title: `Reset the password of ${name}?`,
  body: 'The account gets a random password, and is logged out everywhere.',
  fields: [DEVICE, SUBJECT],
  verb: 'Reset',
  danger: true,
  submit: async (values) => {
    const login = await call('account.password', { account, ...values });
    return { title: `The new password of ${login.name}`, body: [h('code.callout.secret', {}, login.password), 'Pass it on now. It is not shown again.'] };
  },
});

/** @param {Data} who */
export const revoke = ({ account, name }) => ask({
  title: `Log ${name} out everywhere?`,
  body: 'The account\'s sessions end, and its connections are closed.',
  fields: [DEVICE, SUBJECT],
  verb: 'Revoke',
  danger: true,
  submit: (values) => call('account.revoke', { account, ...values }).then(() => 'Its sessions are revoked.'),
});

/** @param {string} id @returns {Field} */
const typeToConfirm = (id) => ({ name: 'id', label: `To confirm, type its id: ${id}`, input: { required: true, pattern: id } });

/** @param {Data} who */
export const deleteCharacter = ({ account, character, name }) => ask({
  title: `Delete the character ${name}?`,
  body: 'All that it holds goes with it. Only a backup or an export can bring it back.',
  fields: [typeToConfirm(character)],
  verb: 'Delete',
  danger: true,
  submit: async () => {
    await call('character.delete', { character });
    location.hash = hashOf('account', account);
    return `${name} is deleted.`;
  },
});

/** @param {Data} who @param {boolean} isSanctioned */
export const deleteAccount = ({ account, name }, isSanctioned) => ask({
  title: `Delete the account of ${name}?`,
  body: 'Its characters and its stash go with it, for good.',
  fields: [typeToConfirm(account), isSanctioned && { name: 'force', label: 'Even though that ends its ban or mute', type: 'checkbox' }],
  verb: 'Delete',
  danger: true,
  submit: async ({ force }) => {
    const { characters } = await call('account.delete', { account, force });
    location.hash = hashOf('players');
    return `Deleted the account and ${plural(characters, 'character')}.`;
  },
});
