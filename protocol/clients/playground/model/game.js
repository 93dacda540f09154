// What every part of the page reads: the server's word, and what the player has chosen to look at.

/** @typedef {Record<string, any>} Data JSON from the server. Its keys depend on the game. */
/** @typedef {number[]} Point */

export const game = {
  /** @type {Data} */
  catalog: { game: {} },
  /** @type {Data} */
  state: {},
  /** The player's character, or '' outside the world. */
  self: '',
  /** Goes up whenever the answer to a query may have changed. */
  revision: 0,
  /** The panels need drawing again. */
  dirty: true,
};

export const chosen = {
  target: '',
  /** One of the roster, which the panels show in the character's place. */
  unit: '',
  /** An ability that waits for a click on the map. */
  aiming: '',
  window: '',
  /** The actor whose shop, recipes or stash are open. */
  counter: '',
  /** A shop that the menu opened. */
  shop: '',
  item: '',
};

/** @param {Partial<typeof chosen>} change */
export function choose(change) {
  Object.assign(chosen, change);
  game.dirty = true;
}

/** @param {Data | undefined} map @returns {[string, any][]} */
export const entries = (map) => Object.entries(map ?? {});

/** @param {string} kind */
export const all = (kind) => entries(game.catalog[kind]);

/** An unknown definition is an empty one. @param {string} kind @param {string} id @returns {Data} */
export const def = (kind, id) => (Object.hasOwn(game.catalog[kind] ?? {}, id) ? game.catalog[kind][id] : {});

/** @param {string | undefined} id @returns {Data | undefined} */
export const actor = (id) => (id ? game.state.actors?.[id] : undefined);

/** @returns {Data} */
export const me = () => actor(game.self) ?? {};

export const zone = () => def('zones', me().zone);

/** What is known of a party member who is on another node. @param {string} id @returns {Data | undefined} */
export const memberElsewhere = (id) => game.state.party?.elsewhere?.find((/** @type {Data} */ each) => each.actor === id);

/** Those who can be drawn: a party member may be in another zone. */
export function actorsHere() {
  const { zone: here } = me();
  const fighters = game.state.battle?.fighters.map((/** @type {Data} */ each) => each.actor);
  const isAway = (/** @type {string} */ id) => (fighters ? !fighters.includes(id) : game.state.roster?.reserve?.includes(id));
  return entries(game.state.actors).filter(([id, each]) => each.zone === here && each.pos && !isAway(id));
}

/** Whose gear, stats and skills the panels show. */
export const shownId = () => (actor(chosen.unit) ? chosen.unit : game.self);

/** The field that makes a request act for a unit. @param {string} id */
export const asUnit = (id = shownId()) => (id === game.self ? {} : { unit: id });

/** @param {string} place */
export const itemsIn = (place) => entries(game.state.items).filter(([, item]) => item.place === place);

/** How many of an item are carried. @param {string} id */
export const countOf = (id) =>
  [...itemsIn('bag'), ...itemsIn('keys')].reduce((sum, [, item]) => sum + (item.def === id ? item.count : 0), 0);

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
