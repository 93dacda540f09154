// What a game master does to the whole server.
import { call } from '../model/api.js';
import { live } from '../model/live.js';
import { ask } from '../ui/dialog.js';
import { plural } from '../ui/format.js';
import { facts } from '../ui/parts.js';
import { attempt } from '../ui/screen.js';

export const broadcast = () => ask({
  title: 'Broadcast',
  fields: [{ name: 'text', label: 'Message to everyone', type: 'lines', input: { required: true, maxlength: 500 } }],
  verb: 'Send',
  submit: async (values) => `Sent to ${plural((await call('broadcast', values)).told, 'player')}.`,
});

export const startMaintenance = () => ask({
  title: 'Start maintenance?',
  body: 'Only staff can enter until you end it, even after a restart. Those in the world stay; a drain sends them away.',
  fields: [{ name: 'message', label: 'Message', input: { maxlength: 120, placeholder: 'closed for maintenance' } }],
  verb: 'Start maintenance',
  danger: true,
  submit: (values) => call('maintenance', { on: true, ...values }).then(() => 'Maintenance is on.'),
});

export const endMaintenance = () => ask({
  title: 'End maintenance?',
  body: 'Players can enter again.',
  verb: 'End maintenance',
  submit: () => call('maintenance', { on: false }).then(() => 'Maintenance is over.'),
});

export const drain = () => ask({
  title: live.status.node ? 'Drain this node?' : 'Drain the server?',
  body: live.status.node
    ? 'Its players see a countdown, and then move to other nodes with its zones. If there is no other, they are disconnected.'
    : 'Players see a countdown, and are then disconnected. Only staff can enter from now until a restart.',
  fields: [
    { name: 'seconds', label: 'Countdown in seconds', type: 'number', input: { value: 300, min: 0, max: 86400, required: true } },
    { name: 'message', label: 'Message', input: { maxlength: 500 } },
  ],
  verb: 'Drain',
  danger: true,
  submit: (values) => call('drain', values).then(() => 'The drain has begun.'),
});

export const cancelDrain = () => attempt(() => call('drain.cancel').then(() => 'The drain is cancelled.'));

export const setPlayerCap = () => ask({
  title: 'Player cap',
  body: 'With this many in the world, only staff can enter. Nobody is sent away.',
  fields: [{ name: 'max', label: 'Most players', type: 'number', input: { value: live.status.player_cap, min: 0, placeholder: 'No cap' } }],
  verb: 'Save',
  submit: ({ max = 0 }) => call('player_cap', { max }).then(() => 'Saved.'),
});

export const setLowestBuild = () => ask({
  title: 'Lowest client build',
  body: 'Older clients, and those that give no build, are turned away when they next log in or enter.',
  fields: [{ name: 'build', label: 'Build', hint: 'Such as 412 or 1.4.2.', input: { value: live.status.lowest_build, placeholder: 'Any' } }],
  verb: 'Save',
  submit: ({ build = 0 }) => call('lowest_build', { build }).then(() => 'Saved.'),
});

export const reload = () => ask({
  title: 'Reload the game',
  body: 'The game\'s files are checked first, and you see what would change.',
  verb: 'Check',
  submit: async () => {
    const plan = await call('reload', { dry_run: true });
    const lists = ['Added', 'Changed', 'Renamed', 'Removed'].map((name) => [name, plan[name.toLowerCase()].join(', ')]).filter(([, ids]) => ids);
    return {
      title: `Reload, with ${plural(plan.differences, 'difference')}?`,
      body: facts([...lists, ['Battles made void', plan.battles], ['Characters that hold something removed', plan.characters_affected ?? 0]]),
      verb: 'Reload',
      danger: true,
      submit: async () => ((await call('reload')).reloaded ? 'The game is reloaded.' : 'No file has changed.'),
    };
  },
});
