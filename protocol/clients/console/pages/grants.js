// The gifts that wait for players.
import { cancelGrant, describeActions, grant } from '../actions/gifts.js';
import { call } from '../model/api.js';
import { moment } from '../ui/format.js';
import { button, card, dim, heading, table } from '../ui/parts.js';

/** @param {import('../model/api.js').Data} each */
const row = (each) => [each.grant, describeActions(each.actions), each.per, each.message, each.until ? moment(each.until) : dim('it is ended'), button('End', () => cancelGrant(each.grant))];

/** @type {import('../main.js').Page} */
export const grants = {
  load: () => call('grant.list'),
  top: () => heading('Grants', button('Grant to everyone', grant, 'primary')),
  view: (data) => card('Open grants', table(['Number', 'Gift', 'Once for each', 'Message', 'Until', '>'], data.grants.map(row), 'None is open.')),
};
