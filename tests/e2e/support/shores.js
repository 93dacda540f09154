// A world of two zones, each on a node of its own, and the crossing between them.
'use strict';
const assert = require('node:assert/strict');
const { Cluster, eventually } = require('./cluster');
const { writeGame } = require('./server');

const GAME = {
  game: { name: 'Shores', start: { class: 'sailor', zone: 'west', pos: [5, 5] } },
  stats: { wit: { base: 3 } },
  currencies: { gold: {} },
  actors: { sailor: { playable: true }, gull: {} },
  zones: {
    west: { name: 'West shore', size: [20, 20], spawns: { gull: { actor: 'gull', pos: [6, 5] } } },
    east: { name: 'East shore', size: [20, 20] },
  },
};

/** Starts a node for each zone, with that entry's own settings, and resolves once each has its `zone`. */
async function nodePerZone(t, settings, byZone) {
  const cluster = await Cluster.start(t, [], settings);
  const nodes = [];
  for (const [zone, own] of Object.entries(byZone)) nodes.push(Object.assign(await cluster.add({ 'node.zones': zone, ...own }), { zone }));
  for (const asked of nodes) {
    await eventually(async () => {
      const roll = await asked.ok('nodes');
      const ownerOf = (id) => roll.nodes.find(({ epoch }) => epoch === roll.zones.find(({ zone }) => zone === id).node);
      return nodes.every(({ zone, gameUrl }) => ownerOf(zone)?.url === gameUrl);
    });
  }
  return { cluster, nodes };
}

/** Players start in the west. */
async function twoShores(t, settings = {}, eastSettings = {}) {
  const shared = { 'game.dir': writeGame({ 'game.json': GAME }), 'server.clock': 'real', ...settings };
  const { cluster, nodes: [west, east] } = await nodePerZone(t, shared, { west: {}, east: eastSettings });
  return { cluster, west, east };
}

/** Resolves to a new client that has entered at that node with the player's session and character. */
async function arrive({ account, session, id }, node) {
  const client = await node.connect();
  await client.ok('auth.resume', { session });
  await client.ok('character.enter', { character: id });
  return Object.assign(client, { account, session, id });
}

/** Teleports the player to that node's zone by an op at `asked`, and resolves to its client there. */
async function cross(player, node, asked = node) {
  await asked.run(player.id, { do: 'teleport', zone: node.zone, pos: [5, 5] });
  assert.equal(await player.closed, 4004);
  return arrive(player, node);
}

module.exports = { GAME, arrive, cross, nodePerZone, twoShores };
