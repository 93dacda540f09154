// One account. Its cards are also on the page of each of its characters.
import * as actions from '../actions/players.js';
import { exportFile, importCharacter } from '../actions/saves.js';
import { call } from '../model/api.js';
import { moment, number } from '../ui/format.js';
import { badge, button, card, columns, dim, facts, h, heading, link, table } from '../ui/parts.js';
import { auditTable } from './audit.js';
import { characterCells } from './players.js';

/** @typedef {import('../model/api.js').Data} Data */

const ENTRIES_SHOWN = 8;

/** @param {Data} holder An `account` or a `character`. */
export async function loadAccount(holder) {
  const account = await call('inspect', holder);
  return { ...account, audit: (await call('audit', { account: account.account })).entries };
}

/** One that is not would have to be read from the disk at each poll. @param {Data} account */
export const isConnected = (account) => account.connections.length > 0;

/** @param {Data} account */
export const standingBadges = ({ ban, mute, staff }) => [ban && badge('banned', 'bad'), mute && badge('muted', 'warn'), staff && badge('staff')];

/** @param {Data} account @param {Data} who */
export const sanctionButtons = ({ ban, mute, connections }, who) => [
  connections.length > 0 && [button('Message', () => actions.tell(who)), button('Kick', () => actions.kick(who))],
  mute ? button('Unmute', () => actions.lift('mute', who)) : button('Mute', () => actions.mute(who)),
  ban ? button('Unban', () => actions.lift('ban', who)) : button('Ban', () => actions.ban(who), 'danger'),
];

/** @param {Data} sanction */
const term = ({ until, reason }) => [until ? `until ${moment(until)}` : 'until it is lifted', reason && h('div', {}, h('q', {}, h('bdi', {}, reason)))];

/** @param {Data} account @param {Data} who */
export function accountCard(account, who) {
  const connection = (/** @type {Data} */ { address, build }) => h('div', {}, address, build && dim([', build ', h('bdi', {}, build)]));
  return card('Account', [
    facts([
      ['Id', link('account', account.account)],
      account.ban && ['Banned', term(account.ban)],
      account.mute && ['Muted', term(account.mute)],
      ['Created', moment(account.created)],
      account.name ? ['Login', h('bdi', {}, account.name), button('Reset password', () => actions.resetPassword(who))] : ['Login', dim('not registered')],
      account.subject && ['Token subject', h('bdi', {}, account.subject)],
      ['Guest device', account.device ? 'yes' : dim('none')],
      ['Sessions', number(account.sessions), button('Revoke', () => actions.revoke(who))],
      ['Connected from', account.connections.length ? account.connections.map(connection) : dim('nowhere')],
      ['Staff', account.staff ? 'yes' : dim('no'), button(account.staff ? 'Remove' : 'Make staff', () => actions.setStaff(who, !account.staff))],
    ]),
    h('footer.tools', {},
      button('Export its data', () => exportFile('account', account.account)),
      button('Delete account', () => actions.deleteAccount(who, Boolean(account.ban ?? account.mute)), 'danger')),
  ]);
}

/** @param {Data} account */
export const charactersCard = (account) => card('Characters', table(['Name', 'Class', '>Level', 'Status'], account.characters.map(characterCells), 'It has none.'), button('Import', () => importCharacter(account)));

/** @param {Data} account */
export const recordCard = ({ account, audit }) => card('What operators did to it', auditTable(audit.slice(0, ENTRIES_SHOWN), false), audit.length > ENTRIES_SHOWN && link('audit', account, 'See all'));

/** @type {import('../main.js').Page} */
export const account = {
  section: 'players',
  load: (id) => loadAccount({ account: id }),
  isLive: isConnected,
  view(data) {
    const who = { account: data.account, name: data.name ?? `guest #${data.account}` };
    return [heading([h('bdi', {}, who.name), standingBadges(data)], sanctionButtons(data, who)), columns(accountCard(data, who), charactersCard(data)), recordCard(data)];
  },
};
