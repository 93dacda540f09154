// Plays the starter game as a beginner would: fights what it meets with a few skills, and never dodges.
// Nobody may die.
'use strict';
const assert = require('node:assert/strict');

const STEP_MS = 500;
const STEPS_MAX = 800;
const FIGHT_RANGE = 6;
const FOES = new Set(['wolf', 'lurker', 'robber', 'slinger', 'skeleton', 'skeleton_archer', 'risen', 'barrow_king']);
const CLASSES = {
  warrior: { gear: ['short_sword', 'iron_helm'], attribute: 'strength', skills: ['attack', 'slash'], range: 2 },
  mage: { gear: ['ash_staff'], attribute: 'intellect', skills: ['firebolt'], range: 8 },
  ranger: { gear: ['hunting_bow'], attribute: 'agility', skills: ['shoot', 'poison_dart', 'call_hound'], range: 8 },
};

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Where an actor is as of the hero's latest frame. */
function position(hero, id = hero.id) {
  const { pos, motion } = hero.state.actors[id];
  if (!motion) return pos;
  const share = Math.min(1, (motion.speed * (hero.frames.at(-1).t - motion.start)) / 1000 / distance(pos, motion.to) || 0);
  return pos.map((from, axis) => from + (motion.to[axis] - from) * share);
}

const away = (hero, id) => distance(position(hero), position(hero, id));

function nearestFirst(hero, wanted) {
  return Object.keys(hero.state.actors).filter((id) => wanted(hero.state.actors[id])).sort((a, b) => away(hero, a) - away(hero, b));
}

/** False if there is nothing to fight. Refusals are part of play: a skill is not ready, or a wall is in the way. */
async function fight(hero) {
  const [target] = nearestFirst(hero, ({ def, dead }) => FOES.has(def) && !dead);
  const { skills, range } = CLASSES[hero.me.def];
  if (!target || away(hero, target) > Math.max(FIGHT_RANGE, hero.me.attacking ? range : 0)) return false;
  if (hero.me.pools.hp < hero.me.stats.max_hp / 2) await hero.request('item.use', { item: 'health_potion' });
  if (hero.me.casting) return true;
  const refusals = new Set();
  const cast = async (ability) => refusals.add((await hero.request('cast', { ability, target })).error?.code);
  for (const ability of skills) await cast(ability);
  if (refusals.has('not_enough') && !(await hero.request('item.use', { item: 'mana_potion' })).ok) await cast('attack');
  const mustClose = refusals.has('out_of_range') || (hero.me.attacking && away(hero, target) > range);
  await hero.request('move', mustClose ? { to: position(hero, target) } : { direction: [0, 0] });
  return true;
}

class Party {
  /** Makes a new character of each class, puts its gear on, and has the first lead the rest. */
  static async form(server, classes) {
    const party = Object.assign(new Party(), { server, heroes: [] });
    for (const name of classes) party.heroes.push(await server.player({ name, class: name }));
    [party.leader] = party.heroes;
    await party.all(async (hero) => {
      for (const item of CLASSES[hero.me.def].gear) await hero.ok('equip', { item });
      if (hero === party.leader) return;
      await party.leader.ok('party.invite', { actor: hero.id });
      await hero.ok('party.accept', { actor: party.leader.id });
    });
    return party;
  }

  async all(act) {
    for (const hero of this.heroes) await act(hero);
  }

  nearest(hero, def) {
    return nearestFirst(hero, (actor) => actor.def === def)[0];
  }

  /** Each talks to the speaker, and gives these answers in turn. */
  talk(speaker, ...choices) {
    return this.all(async (hero) => {
      await hero.ok('talk', { actor: hero.find(speaker) });
      for (const choice of choices) await hero.ok('dialogue.choose', { choice });
    });
  }

  /** Lets time pass until each hero `isDone` and has nothing to fight; `act` is for one that is not done. */
  async #until(goal, isDone, act, stepMs = STEP_MS) {
    for (let step = 0; step < STEPS_MAX; step++) {
      let isBusy = false;
      await this.all(async (hero) => {
        await hero.sync();
        const { dead, def, attribute_points: points } = hero.me;
        assert.ok(!dead, `the ${def} died, on the way to ${goal}`);
        if (points) await hero.ok('allocate', { stat: CLASSES[def].attribute, points });
        const isFighting = await fight(hero);
        if (!isFighting && !isDone(hero)) await act(hero);
        isBusy ||= isFighting || !isDone(hero);
      });
      if (!isBusy) return;
      await this.server.advance(stepMs);
    }
    assert.fail(`stuck on the way to ${goal}, at ${this.heroes.map((hero) => position(hero)).join(' and ')}`);
  }

  walk(to) {
    return this.#until(to, (hero) => distance(position(hero), to) < 0.1, (hero) => hero.ok('move', { to }));
  }

  /** Walks into the portal at `to`. */
  travel(to, zone) {
    return this.#until(zone, (hero) => hero.me.zone === zone, (hero) => hero.ok('move', { to }));
  }

  rest() {
    const isRested = ({ me: { pools, stats } }) => pools.hp === stats.max_hp && pools.mana === stats.max_mana;
    return this.#until('full health', isRested, () => {}, 10 * STEP_MS);
  }
}

module.exports = { Party };
