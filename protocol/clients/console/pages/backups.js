// The backups that are kept.
import { rollBack, takeBackup } from '../actions/saves.js';
import { call } from '../model/api.js';
import { live } from '../model/live.js';
import { bytes, duration, moment } from '../ui/format.js';
import { button, card, h, heading, table } from '../ui/parts.js';

/** @param {import('../model/api.js').Data} each */
const row = (each) => [h('time', {}, moment(each.time)), h('time', {}, duration(live.status.time - each.time)), bytes(each.bytes), h('code.path', {}, each.path)];

/** @type {import('../main.js').Page} */
export const backups = {
  load: () => call('backup.list'),
  top: () => heading('Backups', button('Roll a character back', () => rollBack({})), button('Back up now', takeBackup, 'primary')),
  view: (data) => [
    card('Newest first', table(['Taken', 'Age', '>Size', 'File'], data.backups.map(row), 'There is none yet.')),
    h('p.empty', {}, 'A new backup pushes out the oldest, once there are as many as backup.keep. To take the whole world back, stop the server and run questd db restore.'),
  ],
};
