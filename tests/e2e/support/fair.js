// A small game with one of everything that the playground has a window for. It gives no colours, and nothing is random.
'use strict';

/** `text` is used for every name and description that a player reads first. */
const fair = (text) => ({
  game: {
    name: text ?? 'Fair', start: { class: 'guest', zone: 'field', pos: [5, 5] }, speed: 10,
    bag: { grid: [5, 3] }, stash: { slots: 5, keeper: 'locker' }, loot: { sharing: 'personal' },
    levels: { max: 5, xp_to_next: 10, attribute_points: 2, skill_points: 2 },
  },
  stats: { might: { name: text, base: 10, allocatable: true }, max_hp: { base: '5 * might', visible: 'public' } },
  pools: { hp: { max: 'max_hp', vital: true, visible: 'public' } },
  currencies: { gold: {} },
  slots: { hand: {} },
  damage_types: { plain: {} },
  factions: { folk: { enemies: ['pests'] }, pests: { enemies: ['folk'] } },
  items: {
    club: { name: text, description: text, slot: 'hand', size: [1, 2], modifiers: [{ stat: 'might', flat: 3 }], meta: { color: text, icon: text } },
    plank: { stack: 9 },
    stool: {},
  },
  loot: { scraps: { entries: [{ item: 'plank' }] } },
  recipes: { make_stool: { takes: { plank: 2 }, gives: { stool: 1 } } },
  skill_trees: { brawn: {} },
  skills: {
    lifting: { tree: 'brawn', modifiers: [{ stat: 'might', flat: 5 }] },
    heaving: { tree: 'brawn', needs: { lifting: 1 }, modifiers: [{ stat: 'might', more: 1 }] },
  },
  abilities: {
    swat: { target: 'enemy', range: 2, cooldown: 30, actions: [{ do: 'damage', type: 'plain', amount: 20 }] },
    // A player is asked to respond only if it could.
    duck: { timing: 'response', actions: [{ do: 'cue', name: 'duck' }] },
  },
  ops: { wish: { args: { coins: { type: 'whole', max: 9 } }, actions: [{ do: 'give', currency: 'gold', count: "arg('coins')" }] } },
  battles: { bout: { zone: 'ring', duel: true, stack: true } },
  dialogues: { crier: { nodes: { hello: { text: text ?? 'Hear ye.', choices: { bye: { text: text ?? 'Bye.' } } } } } },
  quests: { errand: { giver: 'warden', turn_in: 'warden', objectives: { moths: { kill: 'moth' } }, rewards: [{ do: 'give', currency: 'gold', count: 7 }] } },
  actors: {
    guest: { description: text, playable: true, faction: 'folk', abilities: ['swat', 'duck'], items: { club: 1 } },
    crier: { name: text, faction: 'folk', dialogue: 'crier' },
    warden: { faction: 'folk' },
    locker: {},
    crate: { use: { actions: [{ do: 'give', on: 'source', item: 'plank' }] } },
    moth: { faction: 'pests', stats: { max_hp: 20 }, xp: 10, loot: 'scraps' },
  },
  zones: {
    field: {
      name: text, size: [12, 9],
      spawns: Object.fromEntries(Object.entries({ crier: [4, 3], warden: [6, 3], locker: [4, 7], crate: [6, 7], moth: [9, 5] }).map(([actor, pos]) => [actor, { actor, pos }])),
    },
    ring: { size: [2, 2], instanced: true },
  },
});

module.exports = { fair };
