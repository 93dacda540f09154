// The windows that the menu opens, one at a time. Each is offered only if the game has a use for it.
import { all, choose, chosen, game, me } from '../model/game.js';
import { windowFrame } from '../ui/parts.js';
import { characterWindow } from './character.js';
import { craftingWindow } from './crafting.js';
import { helpWindow } from './help.js';
import { opsWindow } from './ops.js';
import { partyWindow } from './party.js';
import { questsWindow } from './quests.js';
import { rosterWindow } from './roster.js';
import { runsWindow } from './runs.js';
import { skillsWindow } from './skills.js';

/**
 * @typedef {object} Window
 * @property {string} id
 * @property {string} name
 * @property {string} picture
 * @property {string[]} keys
 * @property {() => import('../ui/dom.js').Content} body
 * @property {string[]} [needs] The game must have one of these kinds of definition.
 * @property {() => unknown} [wantsAttention]
 */

/** @type {Window[]} */
const WINDOWS = [
  { id: 'character', name: 'Character', picture: 'bag', keys: ['C', 'B', 'I'], body: characterWindow, wantsAttention: () => me().attribute_points },
  { id: 'roster', name: 'Roster', picture: 'shield', keys: ['U'], body: rosterWindow },
  { id: 'runs', name: 'Runs', picture: 'flag', keys: ['R'], body: runsWindow, needs: ['runs', 'unlocks', 'achievements'] },
  { id: 'skills', name: 'Skills', picture: 'star', keys: ['K'], body: skillsWindow, needs: ['skills'], wantsAttention: () => me().skill_points },
  { id: 'quests', name: 'Quests', picture: 'scroll', keys: ['L'], body: questsWindow, needs: ['quests'] },
  { id: 'crafting', name: 'Goods', picture: 'flask', keys: ['O'], body: craftingWindow, needs: ['recipes', 'shops'] },
  { id: 'party', name: 'Party', picture: 'people', keys: ['P'], body: partyWindow },
  { id: 'ops', name: 'Actions', picture: 'bolt', keys: ['G'], body: opsWindow, needs: ['ops'] },
  { id: 'help', name: 'Help', picture: 'help', keys: ['H'], body: helpWindow },
];

export const windowsOnOffer = () =>
  WINDOWS.filter(({ id, needs }) => (id === 'roster' ? game.state.roster?.active?.length || game.state.roster?.reserve?.length : !needs || needs.some((kind) => all(kind).length)));

/** @param {string} id */
export const toggleWindow = (id) => choose({ window: chosen.window === id ? '' : id });

export function windowPanel() {
  const open = WINDOWS.find(({ id }) => id === chosen.window);
  return open && windowFrame(open.name, () => choose({ window: '' }), open.body(), open.id);
}
