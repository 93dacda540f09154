// Line drawings on a 24 by 24 square, for the panels and the map alike.
import { def } from './game.js';

/** Each has its outline and the words of an id that suggest it. The first that fits is taken. @type {Record<string, string[]>} */
const GLYPHS = {
  ring: ['M12 9a6 6 0 1 0 .01 0zM9 5l1.5-2h3L15 5l-3 4z', 'ring signet band'],
  helm: ['M5 20v-8a7 7 0 0 1 14 0v8h-4v-6H9v6zM12 5v6', 'helm helmet hat hood head'],
  crown: ['M4 18 3 7l5 4 4-6 4 6 5-4-1 11zM5 21h14', 'crown king'],
  shield: ['M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM12 7v10', 'shield defense guard ward block off armored bulwark protect'],
  axe: ['M4 21 16 5M11 5l3-2c0 3 3 6 7 6-1 3-3 5-6 6 0-4-1-7-4-10z', 'axe cleave cull'],
  bow: ['M6 3c9 1 14 6 15 15zM4 20 17 7M4 16v4h4', 'bow shoot archer volley'],
  staff: ['M4 21 14 10M17 3a4 4 0 1 0 .01 0z', 'staff wand rod mage'],
  flask: ['M9 3h6M10 3v6l-5 8c-1 2 0 4 2 4h10c2 0 3-2 2-4l-5-8V3zM7 15h10', 'potion draught oil elixir flask tonic'],
  vest: ['M8 3 3 7l2 4 2-1v11h10V10l2 1 2-4-5-4c-1 3-7 3-8 0z', 'vest armor armour mail robe plate body'],
  boot: ['M7 3h7v9l6 4v5H6zM6 17h6', 'boots boot movement fleet speed sprint feet haste'],
  chest: ['M3 20V10c0-3 2-5 5-5h8c3 0 5 2 5 5v10zM3 12h18M12 10v5', 'chest cache strongbox box crate stash'],
  flame: ['M12 2c1 5 7 7 7 13a7 7 0 0 1-14 0c0-3 2-4 3-7l2 3c2-2 2-5 2-9zM12 15v3', 'fire firebolt fireball flame flames burn burning brazier campfire ember alight'],
  snow: ['M12 2v20M3 7l18 10M3 17 21 7M9 4l3 3 3-3M9 20l3-3 3 3', 'frost cold ice chilled freeze'],
  bolt: ['M14 2 5 14h6l-1 8 9-12h-6z', 'lightning thunderstorm storm shock spark thunder'],
  drop: ['M12 3c3 5 7 8 7 12a7 6 0 0 1-14 0c0-4 4-7 7-12z', 'poison poisoned venom water tide blood'],
  cross: ['M9 4h6v5h5v6h-5v5H9v-5H4V9h5z', 'heal mend mending cleric hp vitality aid cure revive regeneration'],
  leaf: ['M5 19C3 9 10 4 20 4c0 10-5 17-15 15zM3 21 14 10', 'thorns thorny herb bitterroot root leaf'],
  tree: ['M12 2l6 8h-3l5 7H4l5-7H6zM12 17v5', 'oak tree'],
  paw: ['M12 12c3 0 6 4 5 7s-4 1-5 1-4 2-5-1 2-7 5-7zM4 9v2M9 4v3M15 4v3M20 9v2', 'hound wolf pelt bite maul tail claw'],
  horn: ['M3 10v4h4l8 5V5l-8 5zM18 9c2 2 2 4 0 6M20 6c3 4 3 8 0 12', 'cry shout taunt roar'],
  flag: ['M5 22V3M5 4h14l-3 4 3 4H5z', 'rally banner run'],
  dash: ['M4 6l6 6-6 6M13 6l6 6-6 6', 'charge dash blink leap rush'],
  eye: ['M2 12c5-8 15-8 20 0-5 8-15 8-20 0zM12 9a3 3 0 1 0 .01 0z', 'vanish shadowed mark stealth'],
  swoop: ['M3 20C5 10 11 4 21 3 13 7 8 12 3 20zM10 21c3-5 6-8 11-11', 'slash backswing sweep'],
  turn: ['M9 4 4 9l5 5M4 9h10a6 6 0 0 1 0 12h-3', 'riposte counter undo parry'],
  arrow: ['M4 20 16 8M21 3l-8 2 6 6zM3 17h4v4M6 14h4v4', 'shot dart arrow missile'],
  bowl: ['M3 12h18c0 5-4 8-9 8s-9-3-9-8zM9 4v4M15 4v4', 'stew food fed bread'],
  key: ['M8 12a4 4 0 1 0 .01 0zM11 13l9-9M16 8l3 3', 'key'],
  lever: ['M4 21v-4h16v4zM11 17l5-10M17 3a2 2 0 1 0 .01 0z', 'lever switch'],
  sword: ['M20 3h-4L8 13l3 3 10-8V3zM5 12l7 7M8 16l-5 5', 'sword blade attack strike weapon dagger knight rogue lance dragoon damage power strength'],
  gem: ['M7 4h10l4 6-9 11L3 10zM3 10h18M9 10l3 11 3-11', 'stone hearthstone gem charm accessory aspect'],
  star: ['M12 2l3 7 7 3-7 3-3 7-3-7-7-3 7-3z', 'star arcane'],
  aim: ['M12 5a7 7 0 1 0 .01 0zM12 2v6M12 16v6M2 12h6M16 12h6', 'snare trap'],
  bag: ['M9 3h6l-1 4c4 2 6 6 6 9 0 4-3 5-8 5s-8-1-8-5c0-3 2-7 6-9zM9 7h6', ''],
  coin: ['M12 3a9 9 0 1 0 .01 0zM12 8v8', ''],
  person: ['M12 3a4 4 0 1 0 .01 0zM4 21c0-9 16-9 16 0z', ''],
  people: ['M9 4a3 3 0 1 0 .01 0zM2 20c0-9 14-9 14 0zM16 4c4 1 4 5 0 6M19 14c2 1 3 3 3 6', ''],
  scroll: ['M5 3h14v18H5zM9 8h6M9 12h6M9 16h3', ''],
  code: ['M8 7l-5 5 5 5M16 7l5 5-5 5M13 5l-2 14', ''],
  help: ['M8 8c0-5 8-5 8 0 0 3-4 3-4 7M12 19v1', ''],
};

/** @type {Record<string, string>} */
const BY_TARGET = { enemy: 'sword', ally: 'cross', point: 'aim', direction: 'arrow' };

/** @param {string} name */
export const outline = (name) => GLYPHS[name][0];

/** @param {string} text */
function suggestedBy(text) {
  const parts = text.toLowerCase().split(/[^a-z]+/).filter(Boolean);
  return Object.keys(GLYPHS).find((name) => GLYPHS[name][1].split(' ').some((word) => parts.includes(word)));
}

/** By `meta.icon`, then by the id's words, then by what kind of thing it is. @param {string} kind @param {string} id */
export function glyphOf(kind, id) {
  const { meta, slot, on_use: isUsable, target, tags, abilities, modifiers } = def(kind, id);
  if (typeof meta?.icon === 'string' && Object.hasOwn(GLYPHS, meta.icon)) return /** @type {string} */ (meta.icon);
  const suggested = suggestedBy(String(id)) ?? suggestedBy(`${slot} ${tags} ${kind === 'items' ? '' : [abilities, modifiers?.[0]?.stat, modifiers?.[0]?.ability]}`);
  if (suggested === 'chest' && (slot || kind === 'slots')) return 'vest';
  if (suggested) return suggested;
  if (kind === 'items') return slot ? 'gem' : isUsable ? 'flask' : 'bag';
  return kind === 'currencies' ? 'coin' : (BY_TARGET[target] ?? 'star');
}
