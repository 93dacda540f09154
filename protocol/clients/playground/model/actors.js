// What an actor is to the player, worked out from the catalogue and the state.
import { actor, all, def, entries, game, me, zone } from './game.js';
import { glyphOf } from './glyphs.js';

/** @typedef {import('./game.js').Data} Data */

/** @param {string} id */
export const isPlayer = (id) => Boolean(def('actors', actor(id)?.def).playable) && !actor(id)?.master;

/** @param {string} id */
export const isMine = (id) => id === game.self || actor(id)?.master === game.self;

/** @param {string} id */
export function isEnemy(id) {
  const other = actor(id);
  const { battle, party } = game.state;
  if (!other || isMine(id)) return false;
  if (battle) return battle.fighters.some((/** @type {Data} */ each) => each.actor === id && each.side !== battle.side);
  const commander = other.master ?? id;
  if (party?.members.includes(commander)) return false;
  if (isPlayer(commander) && zone().pvp !== 'factions') return zone().pvp === 'all';
  const theirs = def('actors', actor(commander)?.def ?? other.def).faction;
  return Boolean(def('factions', def('actors', me().def).faction).enemies?.includes(theirs));
}

/** The shops, recipes and stash that are to be had near an actor. @param {string} id */
export function servicesOf(id) {
  const kind = actor(id)?.def;
  const having = (/** @type {string} */ list, /** @type {string} */ key) =>
    all(list).filter(([, each]) => kind && each[key] === kind).map(([name]) => name);
  const shops = having('shops', 'keeper');
  const recipes = having('recipes', 'station');
  const stash = Boolean(kind) && game.catalog.game.stash?.keeper === kind;
  return { shops, recipes, stash, any: stash || shops.length + recipes.length > 0 };
}

/** Whether it is drawn as a thing, and not as a creature. @param {string} id */
export function isProp(id) {
  const who = actor(id) ?? {};
  const kind = def('actors', who.def);
  const isInvolved = game.state.battle || who.master || kind.playable || kind.dialogue || kind.faction;
  if (kind.meta?.figure) return kind.meta.figure === 'thing';
  if (!kind.faction && !kind.playable && glyphOf('actors', who.def) === 'flame') return !game.state.battle;
  return Boolean(kind.use) || !(isInvolved || all('quests').some(([, quest]) => quest.giver === who.def));
}

/** The pools that it has any room in, the vital one first. `max` is absent if it cannot be known. @param {Data} who */
export function poolsOf(who) {
  return entries(who.pools)
    .map(([id, value]) => {
      const { max, vital } = def('pools', id);
      return { id, value, vital: Boolean(vital), max: typeof max === 'number' ? max : who.stats?.[max] };
    })
    .filter((pool) => pool.max !== 0)
    .sort((a, b) => Number(b.vital) - Number(a.vital));
}

/** From 0 to 1, or undefined if it is not public. @param {Data} who */
export function healthOf(who) {
  const pool = poolsOf(who)[0];
  return pool?.vital && pool.max ? Math.min(1, pool.value / pool.max) : undefined;
}

/** Whose abilities the hotbar has: in a battle, the player's fighter that may act. */
export function doerId() {
  const { battle } = game.state;
  if (!battle) return game.self;
  const mine = battle.fighters.map((/** @type {Data} */ each) => each.actor).filter(isMine);
  return /** @type {string} */ ([battle.actor, ...battle.next].find((id) => mine.includes(id)) ?? mine[0] ?? game.self);
}

/** A cost that is a formula is left for the server to judge. @param {Data} who @param {string} ability */
export const canPay = (who, ability) => !entries(def('abilities', ability).cost).some(([pool, need]) => who.pools?.[pool] < need);

/** What can be cast, with the auto-attack first. A combo's later steps share the first one's button. @param {Data} who */
export function castableBy(who) {
  const weight = (/** @type {string} */ id) => (def('abilities', id).auto ? 0 : def('abilities', id).target === 'enemy' ? 1 : 2);
  const cooldown = (/** @type {string} */ id) => Number(def('abilities', id).cooldown) || 0;
  return Object.keys(who.abilities ?? {})
    .filter((id) => !def('abilities', id).passive && !def('abilities', id).combo?.replaces)
    .sort((a, b) => weight(a) - weight(b) || cooldown(a) - cooldown(b));
}
