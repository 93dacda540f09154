// Backups, exports, and taking a character back to one. What would change is always shown first.
import { call, newKey } from '../model/api.js';
import { nameOf } from '../model/live.js';
import { ask } from '../ui/dialog.js';
import { bytes, moment, number } from '../ui/format.js';
import { badge, facts, h, hashOf, table } from '../ui/parts.js';
import { attempt, download, toast } from '../ui/screen.js';

/** @typedef {import('../model/api.js').Data} Data */
/** @typedef {import('../ui/dialog.js').Field} Field */

/** @type {Field} */
const KEEP_HOLDINGS = { name: 'keep_holdings', label: 'Leave its items and currency as they are', type: 'checkbox' };
/** @type {Field} */
const OTHER_NAME = { name: 'name', label: 'Another name', hint: 'Only if it was deleted, and its name has been taken since.' };

export const takeBackup = () => attempt(async () => {
  toast('Backing up…');
  const backup = await call('backup');
  if (backup.mismatch_count) throw new Error(`Backed up, but ${number(backup.mismatch_count)} holdings differ from the ledger. Run questd db verify.`);
  return `Backed up ${bytes(backup.bytes)}.`;
});

/** @param {'character' | 'account'} kind @param {string} id */
export const exportFile = (kind, id) => attempt(async () => {
  download(`${kind}-${id}.json`, await call(`${kind}.export`, { [kind]: id }));
  return `Exported ${kind}-${id}.json.`;
});

/** @param {Data} holding */
const remarksOn = ({ transferred, shortfall, lost }) => [
  transferred ? badge(`${number(Math.abs(transferred))} ${transferred > 0 ? 'received' : 'passed on'} since`) : '',
  shortfall ? badge(`${number(shortfall)} beyond recall`, 'warn') : '',
  lost ? badge(`${number(lost)} not remade`, 'warn') : '',
];

/** @param {Data} report */
function describeReport({ saved, undeleted, level, xp, holdings }) {
  const change = (/** @type {Data} */ { from, to }) => (from === to ? number(to) : `${number(from)} → ${number(to)}`);
  const row = (/** @type {Data} */ each) => [each.item ? nameOf('items', each.item) : nameOf('currencies', each.currency), number(each.from), number(each.to), remarksOn(each)];
  return [
    h('p', {}, undeleted ? 'It has been deleted, and will come back.' : 'Its player is disconnected, and its progress since then is lost.'),
    facts([['Saved', moment(saved)], ['Level', change(level)], ['Experience', change(xp)]]),
    table(['Holding', '>Now', '>After', ''], holdings.map(row), 'Its items and currency do not change.'),
  ];
}

/** @param {string} op @param {Data} fields @param {string} verb @returns {Promise<import('../ui/dialog.js').Question>} */
async function preview(op, fields, verb) {
  const report = await call(op, { ...fields, dry_run: true });
  const isShort = report.holdings.some((/** @type {Data} */ each) => each.shortfall);
  const key = newKey();
  return {
    title: `${verb} character #${report.character}?`,
    body: describeReport(report),
    fields: [isShort && { name: 'allow_shortfall', label: 'Go ahead, though some of it is beyond recall', type: 'checkbox', input: { required: true } }],
    verb,
    danger: true,
    submit: async (values) => {
      await call(op, { ...fields, ...values, key });
      location.hash = hashOf('character', report.character);
      return `It is as it was at ${moment(report.saved)}.`;
    },
  };
}

/** @param {Data} who Without a `character`, it asks for one, which may have been deleted. */
export const rollBack = ({ character, name }) => attempt(async () => {
  const { backups } = await call('backup.list');
  if (!backups.length) throw new Error('There is no backup to go back to.');
  ask({
    title: `Roll ${name ?? 'a character'} back`,
    fields: [
      !character && { name: 'character', label: 'Character id', hint: 'The audit log has the ids of those that an operator deleted.', input: { required: true, pattern: '\\d+' } },
      { name: 'backup', label: 'To the backup of', options: backups.map((/** @type {Data} */ each) => [each.name, moment(each.time)]) },
      !character && OTHER_NAME,
      KEEP_HOLDINGS,
    ],
    verb: 'Preview',
    submit: (values) => preview('character.rollback', { character, ...values }, 'Roll back'),
  });
  return '';
});

/** @param {File} file */
async function readExport(file) {
  try {
    return JSON.parse(await file.text());
  } catch (error) {
    throw new Error(`${file.name} is not an exported character.`, { cause: error });
  }
}

/** @param {Data} who */
export const importCharacter = ({ account }) => ask({
  title: 'Import a character',
  body: 'The file must have been exported from this account, and not edited.',
  fields: [{ name: 'file', label: 'File', type: 'file', input: { required: true, accept: '.json' } }, OTHER_NAME, KEEP_HOLDINGS],
  verb: 'Preview',
  submit: async ({ file, ...values }) => preview('character.import', { account, export: await readExport(file), ...values }, 'Import'),
});
