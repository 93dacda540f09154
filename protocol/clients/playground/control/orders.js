// Turns what the player means into requests, walking into range first where that is needed.
import { canPay, castableBy, doerId, isEnemy, isMine, isPlayer, servicesOf } from '../model/actors.js';
import { actor, actorsHere, asUnit, choose, chosen, def, distance, entries, game, me } from '../model/game.js';
import { notify } from '../model/journal.js';
import { positionOf, request } from '../model/link.js';
import { nameOf } from '../model/looks.js';
import { battleOptions } from '../model/queries.js';

/** @typedef {import('../model/game.js').Data} Data */
/** @typedef {import('../model/game.js').Point} Point */
/** @typedef {{place: () => Point | undefined, range: number, run: () => Promise<unknown>, tries: number, heading?: Point}} Errand */

const TRIES_MAX = 3;
/** How far a quarry may stray from where the character is heading. */
const STRAY = 0.8;
const RANGE_USED = 0.85;
const MELEE = 3;

/** @type {Errand | undefined} */
let errand;

/** @param {Error} error */
const complain = (error) => notify(error.message, 'error');

/** Sends a request and shows a refusal. @param {string} op @param {Data} [fields] @returns {Promise<Data | undefined>} */
export const act = (op, fields) => request(op, fields).catch((error) => void complain(error));

export function dropErrand() {
  errand = undefined;
}

/** @param {Errand['place']} place @param {number} range @param {Errand['run']} run */
function approach(place, range, run) {
  errand = { place, range, run, tries: 1 };
  runErrand();
}

/** @param {string} id */
const placeOf = (id) => () => {
  const who = actor(id);
  return who && who.zone === me().zone ? positionOf(who) : undefined;
};

/** Called for each frame that is drawn. */
export function runErrand() {
  const now = errand;
  const place = now?.place();
  if (!now || !place || me().dead) return dropErrand();
  if (game.state.battle || distance(positionOf(me()), place) <= now.range * (now.heading ? RANGE_USED : 1)) {
    dropErrand();
    if (now.heading) act('move', { direction: [0, 0] });
    now.run().catch((error) => {
      // A wall may be in the way, or the range may be less than it seemed.
      if (error.code !== 'out_of_range' || now.tries >= TRIES_MAX || game.state.battle) return complain(error);
      const range = Math.min(now.range, distance(positionOf(me()), place)) / 2;
      errand ??= { ...now, range, tries: now.tries + 1, heading: undefined };
    });
  } else if (!now.heading || distance(now.heading, place) > STRAY) {
    now.heading = place;
    request('move', { to: rounded(place) }).catch((error) => {
      if (errand === now) dropErrand();
      complain(error);
    });
  }
}

/** @param {Point} point */
const rounded = (point) => point.slice(0, 2).map((each) => Math.round(each * 100) / 100);

/** @param {Point} to */
export function walk(to) {
  dropErrand();
  return act('move', { to: rounded(to), ...asUnit(doerId()) });
}

/** Living enemies, the nearest first. */
export function enemiesNear() {
  const here = positionOf(actor(doerId()) ?? me());
  return actorsHere()
    .filter(([id, who]) => !who.dead && isEnemy(id))
    .sort(([, a], [, b]) => distance(here, positionOf(a)) - distance(here, positionOf(b)))
    .map(([id]) => id);
}

/** @param {string} ability @param {{target?: string, pos?: Point}} aim */
export function cast(ability, { target, pos }) {
  const { range, target: aimedAt } = def('abilities', ability);
  const run = () => request('cast', { ability, ...(target ? { target } : pos ? { pos: rounded(pos) } : {}), ...asUnit(doerId()) });
  choose({ aiming: '' });
  if (!(target || pos) || aimedAt === 'direction') return void run().catch(complain);
  approach(target ? placeOf(target) : () => pos, typeof range === 'number' ? range : Infinity, run);
}

/** A hotbar button. `pointer` is where the mouse is, if it is over the map. @param {string} ability @param {Point} [pointer] */
export function useAbility(ability, pointer) {
  const { target: aimedAt = 'self' } = def('abilities', ability);
  const unmet = battleOptions()?.abilities[ability]?.unmet;
  const needsPlace = aimedAt === 'point' || aimedAt === 'direction';
  if (aimedAt === 'self') return cast(ability, {});
  if (unmet && !needsPlace) return notify(unmet.message, 'error');
  if (game.state.battle || (needsPlace && !pointer)) return choose({ aiming: chosen.aiming === ability ? '' : ability });
  if (needsPlace) return cast(ability, { pos: pointer });
  const held = actor(chosen.target);
  if (aimedAt !== 'enemy') return cast(ability, { target: held && (aimedAt === 'any' || !isEnemy(chosen.target)) ? chosen.target : game.self });
  const target = held && !held.dead && isEnemy(chosen.target) ? chosen.target : enemiesNear()[0];
  if (!target) return notify(`${nameOf('abilities', ability)} needs an enemy, and none is in sight`, 'error');
  choose({ target });
  cast(ability, { target });
}

/** The ability that a click on an enemy uses. @param {string} id */
export function attackFor(id) {
  const known = castableBy(actor(doerId()) ?? {}).filter((each) => def('abilities', each).target === 'enemy');
  if (game.state.battle) return known.find((each) => battleOptions()?.abilities[each]?.targets.includes(id));
  const reach = (/** @type {string} */ each) => Number(def('abilities', each).range) || 0;
  const [automatic] = known.filter((each) => def('abilities', each).auto).sort((a, b) => reach(b) - reach(a));
  const ready = known.filter((each) => !me().cooldowns?.[each] && canPay(me(), each));
  // Someone with a spell that is always ready would not rather walk up and swing.
  const spell = ready.find((each) => reach(each) > MELEE && !def('abilities', each).cooldown && entries(def('abilities', each).cost).length);
  return (automatic && reach(automatic) <= MELEE && spell) || (automatic ?? ready[0] ?? known[0]);
}

/** Targets an actor, and does the obvious thing with it. @param {string} id */
export function interact(id) {
  const who = actor(id);
  choose({ target: id });
  if (!who || who.dead || isMine(id)) return;
  if (isEnemy(id)) {
    const ability = attackFor(id);
    if (ability) cast(ability, { target: id });
    else if (game.state.battle?.awaited) notify('No attack reaches it from here', 'error');
  } else if (!game.state.battle && !isPlayer(id)) {
    const isUsable = def('actors', who.def).use;
    approach(placeOf(id), game.catalog.game.talk_range, async () => {
      await request(isUsable ? 'use' : 'talk', { actor: id });
      choose({ counter: !game.state.dialogue && (!isUsable || servicesOf(id).any) ? id : '', shop: '' });
      if (servicesOf(id).stash) choose({ window: 'character' });
    });
  }
}

/** @param {string} drop */
export function pickUp(drop) {
  approach(() => game.state.drops?.[drop]?.pos, game.catalog.game.loot?.range ?? Infinity, () => request('item.pick_up', { drop }));
}

/** Loot first, then people and things. */
export function useNearest() {
  const here = positionOf(me());
  const nearest = (/** @type {[string, any][]} */ list) =>
    list.map(([id, each]) => ({ id, far: distance(here, positionOf(each)) })).sort((a, b) => a.far - b.far).find(({ far }) => far < 6)?.id;
  const drop = nearest(entries(game.state.drops));
  const other = nearest(actorsHere().filter(([id, who]) => !who.dead && !isMine(id) && !isEnemy(id) && !isPlayer(id)));
  if (drop) pickUp(drop);
  else if (other) interact(other);
}

/** Sends a request once the character is near an actor. @param {string} id @param {number} range @param {() => Promise<unknown>} run */
export const whenNear = (id, range, run) => approach(placeOf(id), range, run);
