// Skill trees, laid out in rows by how far each skill is from the start.
import { act } from '../control/orders.js';
import { actor, all, asUnit, def, entries, game, shownId } from '../model/game.js';
import { colorOf, nameOf } from '../model/looks.js';
import { ask } from '../model/queries.js';
import { h } from '../ui/dom.js';
import { button, heading, hint, icon, money, pair } from '../ui/parts.js';
import { plainTip } from '../ui/tips.js';
import { unitTabs } from './character.js';

/** @typedef {import('../model/game.js').Data} Data */

const ROW_PIXELS = 68;
const CELL_PIXELS = 52;
const WIDTH_MIN = 300;

/** @param {'skills' | 'attributes'} points */
export function respecButton(points) {
  const { policy = 'off' } = game.catalog.game.respec ?? {};
  const quote = policy === 'off' ? undefined : ask('respec.price', { points, ...asUnit() });
  if (!quote || !(quote.skill_points + quote.attribute_points)) return false;
  return button(['Take points back', quote.price > 0 && money(quote.currency, quote.price)], () => act('respec', { points, ...asUnit() }));
}

/** Each pair is a skill and one that it leads to. @param {[string, Data][]} skills @returns {string[][]} */
const edgesOf = (skills) =>
  skills.flatMap(([id, skill]) => [
    ...Object.keys(skill.needs ?? {}).map((need) => [need, id]),
    ...(skill.links ?? []).flatMap((/** @type {string} */ other) => [[id, other], [other, id]]),
  ]);

/** @param {[string, Data][]} skills @param {string[][]} edges @param {string} kind The learner's class. */
function rowsOf(skills, edges, kind) {
  let left = skills.map(([id]) => id);
  let row = left.filter((id) => def('skills', id).start_for?.includes(kind) || !edges.some(([, to]) => to === id));
  const rows = [];
  while (left.length) {
    const placed = row.length ? row : [left[0]];
    rows.push(placed);
    left = left.filter((id) => !placed.includes(id));
    const reached = new Set(placed.flatMap((id) => edges.filter(([from]) => from === id).map(([, to]) => to)));
    const waiting = new Set(left);
    row = [...reached].filter((id) => waiting.has(id) && !Object.keys(def('skills', id).needs ?? {}).some((need) => waiting.has(need)));
  }
  return rows;
}

/** @param {string} id */
function skillTip(id) {
  const { cost, level, needs } = def('skills', id);
  return [plainTip('skills', id), pair('Points for a rank', cost ?? 0), level > 1 && pair('Level', level), entries(needs).map(([need, rank]) => pair(`Needs ${nameOf('skills', need)}`, rank))];
}

/** @param {string} tree @param {Data} who @param {string[]} learnable */
function treePicture(tree, who, learnable) {
  const skills = all('skills').filter(([, skill]) => skill.tree === tree);
  const edges = edgesOf(skills);
  const rows = rowsOf(skills, edges, who.def);
  const [width, height] = [Math.max(WIDTH_MIN, ...rows.map((row) => row.length * CELL_PIXELS)), rows.length * ROW_PIXELS];
  const places = new Map(rows.flatMap((row, y) => row.map((id, x) => [id, [((x + 0.5) * width) / row.length, (y + 0.5) * ROW_PIXELS]])));
  const lines = edges.filter((ends) => ends.every((id) => places.has(id))).map(([from, to]) => `M${places.get(from)}L${places.get(to)}`);
  return h('div.tree', { style: { width: `${width}px`, height: `${height}px` } },
    h('svg', { width, height }, h('path', { d: lines.join('') })),
    [...places].map(([id, [x, y]]) =>
      button([icon('skills', id), h('em', {}, `${who.skills?.[id] ?? 0}/${def('skills', id).max_rank}`)], () => act('skill.learn', { skill: id, ...asUnit() }), {
        class: `cell ${learnable.includes(id) ? 'on' : who.skills?.[id] ? '' : 'barred'}`, 'aria-label': nameOf('skills', id), tip: () => skillTip(id),
        style: { left: `${x}px`, top: `${y}px`, '--color': colorOf('skills', id) },
      })));
}

export function skillsWindow() {
  const who = actor(shownId()) ?? {};
  const learnable = ask('skill.options', asUnit())?.skills ?? [];
  const trees = all('skill_trees').filter(([, tree]) => !tree.classes || tree.classes.includes(who.def));
  return [
    unitTabs(),
    pair('Points to spend', who.skill_points ?? 0),
    trees.map(([id]) => [heading(nameOf('skill_trees', id)), treePicture(id, who, learnable)]),
    !trees.length && hint('This class has no skill tree.'),
    respecButton('skills'),
  ];
}
