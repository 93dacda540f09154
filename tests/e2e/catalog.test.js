// What `questd catalog` and GET /catalog tell, and what they keep back.
'use strict';
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Server, questd, writeGame } = require('./support/server');

const MAP = `<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="stone" tilewidth="16" tileheight="16" columns="4" spacing="1">
  <image source="stone.png" width="67" height="16"/><tile id="1" type="brick"/>
 </tileset>
 <layer name="rock" width="3" height="2"><data encoding="csv">0,0,2,0,0,2147483649</data></layer>
 <objectgroup name="things">
  <object id="1" type="wall" x="0" y="16"><polyline points="0,0 8,0"/></object>
  <object id="2" type="rat" name="SECRET_spawn" x="24" y="24"><point/></object>
 </objectgroup>
</map>`;

const game = () => ({
  game: { name: 'Vale', meta: { music: 'reel' }, start: { zone: 'field' } },
  stats: { might: { name: 'Might', base: '1234 + level' }, SECRET_luck: { visible: 'server' } },
  pools: { mana: { max: 'might' } },
  currencies: { gold: {} },
  slots: { hand: {} },
  tags: { SECRET_mark: { visible: 'server' } },
  effects: { SECRET_curse: { visible: 'server' } },
  loot: { SECRET_hoard: { entries: [{ item: 'wand' }] } },
  items: {
    wand: {
      name: 'A "wand"', slot: 'hand', meta: { icon: 7 }, requires: 'SECRET_luck > 1', tags: ['SECRET_mark'],
      modifiers: [{ stat: 'might', flat: 2 }, { stat: 'SECRET_luck', flat: 1 }, { stat: 'might', flat: 'SECRET_luck' }],
      on_use: [{ do: 'cue', name: 'SECRET_cue' }],
    },
    rod: { extends: 'wand', name: 'Rod' },
  },
  abilities: { zap: { target: 'enemy', range: 6, cost: { mana: '2 * level' }, toggle: 'SECRET_curse' } },
  actors: {
    mage: { playable: true },
    rat: { loot: 'SECRET_hoard', xp: 4321, modifiers: [{ stat: 'might', flat: 5678 }], dialogue: 'squeak' },
  },
  dialogues: { squeak: { nodes: { hi: { text: 'Eek', choices: { bye: { text: 'Bye', when: 'might > 8765' } } } } } },
  quests: { hunt: { title: 'Hunt', objectives: { rats: { kill: 'rat', count: 3 } }, rewards: [{ do: 'xp', amount: 4321 }] } },
  recipes: { carve: { takes: { wand: 2 }, costs: { gold: 5 }, gives: { rod: 1 } } },
  zones: {
    cave: { map: 'maps/cave.tmx', solid: ['rock'] },
    field: {
      size: [9, 9],
      walls: [{ pos: [0, 0], size: [2, 1] }],
      doors: { gate: { pos: [2, 0], size: [1, 1], open: true } },
      regions: { hole: { pos: [8, 8], to: { zone: 'cave', pos: [0.5, 0.5] } } },
    },
  },
});

const write = (content = game()) => writeGame({ 'game.json': content, 'maps/cave.tmx': MAP });

function catalogOf(folder) {
  const { status, stdout, stderr } = questd(['catalog', folder]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

test('definitions come resolved, with their defaults', () => {
  const catalog = catalogOf(write());
  assert.deepEqual(catalog.game.meta, { music: 'reel' });
  assert.deepEqual(catalog.game.start, { class: 'mage', zone: 'field', pos: [4.5, 4.5] });
  assert.deepEqual(catalog.stats, { might: { name: 'Might', decimals: 2, visible: 'owner' } });
  assert.equal(catalog.items.wand.name, 'A "wand"');
  assert.deepEqual(catalog.items.rod, {
    name: 'Rod', meta: { icon: 7 }, slot: 'hand', stack: 1, requires: null, size: [1, 1], binds: 'never',
    modifiers: [{ stat: 'might', flat: 2 }], on_use: true, consumed: true,
  });
  assert.deepEqual(catalog.abilities.zap, {
    target: 'enemy', max_rank: 1, range: 6, cost: { mana: '2 * level' }, turn_cost: 1, timing: 'turn',
  });
  assert.deepEqual(catalog.quests.hunt, { name: 'Hunt', repeat: 'never', objectives: { rats: { kill: 'rat', count: 3, stage: 1 } } });
  assert.deepEqual(catalog.recipes.carve, { takes: { wand: 2 }, costs: { gold: 5 }, gives: { rod: 1 } });
  assert.deepEqual(catalog.dialogues.squeak.nodes.hi, {
    text: 'Eek', key: 'dialogues.squeak.hi', choices: { bye: { text: 'Bye', key: 'dialogues.squeak.hi.bye' } },
  });
});

test('a zone has its tiles, and all that blocks', () => {
  const { cave, field } = catalogOf(write()).zones;
  assert.deepEqual(cave.size, [3, 2]);
  assert.deepEqual(cave.solid, [{ offset: [0, 0], rows: ['..#', '..#'] }]);
  assert.deepEqual(cave.walls, [{ points: [[0, 1], [0.5, 1]], line: true }]);
  assert.deepEqual(cave.map.layers, [{ name: 'rock', offset: [0, 0], tiles: [0, 0, 2, 0, 0, 1], flips: [0, 0, 0, 0, 0, 8] }]);
  assert.deepEqual(cave.map.tilesets, [
    { first_id: 1, name: 'stone', image: 'stone.png', tile_pixels: [16, 16], columns: 4, margin: 0, spacing: 1, classes: { 2: 'brick' } },
  ]);
  assert.deepEqual(field.walls, [{ points: [[0, 0], [2, 0], [2, 1], [0, 1]] }]);
  assert.deepEqual(field.doors, { gate: { open: true, points: [[2, 0], [3, 0], [3, 1], [2, 1]] } });
  assert.deepEqual(field.regions.hole, { to: { zone: 'cave' }, points: [[7.5, 7.5], [8.5, 7.5], [8.5, 8.5], [7.5, 8.5]] });
});

test('secrets are left out, and only what is told moves the hash', () => {
  const { hash, ...told } = catalogOf(write());
  assert.doesNotMatch(JSON.stringify(told), /SECRET|1234|4321|5678|8765/);
  const changed = game();
  changed.actors.rat.xp = 1;
  assert.equal(catalogOf(write(changed)).hash, hash);
  changed.actors.rat.name = 'Rat';
  assert.notEqual(catalogOf(write(changed)).hash, hash);
});

test('the game port serves it to any origin, and not again to one that has it', async (t) => {
  const large = game();
  for (let i = 0; i < 3000; i++) large.items[`stone${i}`] = { description: 'x'.repeat(2000) };
  const folder = write(large);
  const expected = JSON.parse(questd(['catalog', folder], { maxBuffer: 1 << 24 }).stdout);
  const server = await Server.start(t, { 'game.dir': folder });
  const url = `${server.gameUrl.replace('ws', 'http')}/catalog`;
  const response = await fetch(`${url}?v=1`);
  assert.deepEqual(await response.json(), expected);
  assert.equal(response.headers.get('etag'), `"${expected.hash}"`);
  assert.equal(response.headers.get('access-control-allow-origin'), '*');
  assert.equal((await (await server.connect()).ok('hello', { protocol: 1 })).catalog, expected.hash);

  const status = async (options, at = url) => (await fetch(at, options)).status;
  assert.equal(await status({ headers: { 'if-none-match': `"old", W/"${expected.hash}"` } }), 304);
  assert.equal(await status({ method: 'HEAD', headers: { 'if-none-match': '"old"' } }), 200);
  const preflight = await fetch(url, { method: 'OPTIONS' });
  assert.equal(preflight.status, 204);
  assert.match(preflight.headers.get('access-control-allow-headers'), /If-None-Match/);
  assert.equal(await status({ method: 'POST', body: '{}' }), 405);
  assert.equal(await status({}, `${url}ue`), 404);
  const abandoned = await fetch(url);
  await abandoned.body.cancel();
});
