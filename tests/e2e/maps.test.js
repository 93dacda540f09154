// What `questd check` says of maps: good ones that others made, and damaged ones.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');
const { test } = require('node:test');
const { ROOT, questd, writeGame } = require('./support/server');

const SAMPLES = process.env.QUESTD_SAMPLE_MAPS ?? path.join(ROOT, '../shared/tiled-maps');

const gameWith = (zone) => ({
  game: { start: { class: 'hero', zone: 'lobby' } },
  actors: { hero: { playable: true } },
  zones: { lobby: { size: [5, 5] }, place: zone },
});

const TILE_LAYER = { type: 'tilelayer', name: 'walls', width: 2, height: 2, data: [1, 0, 0, 0] };
const mapWith = (fields) => ({
  orientation: 'orthogonal', width: 2, height: 2, tilewidth: 16, tileheight: 16,
  tilesets: [{ firstgid: 1, name: 'stone', tilewidth: 16, tileheight: 16, tilecount: 1 }],
  layers: [TILE_LAYER], ...fields,
});
const withLayer = (fields) => mapWith({ layers: [{ ...TILE_LAYER, ...fields }] });
const packed = (bytes) => withLayer({ encoding: 'base64', compression: 'zlib', data: zlib.deflateSync(bytes).toString('base64') });

function withObject(object, properties = {}) {
  const list = Object.entries(properties).map(([name, value]) => ({ name, type: 'string', value }));
  const objects = [{ id: 7, name: 'thing', x: 24, y: 24, point: true, properties: list, ...object }];
  return mapWith({ layers: [TILE_LAYER, { type: 'objectgroup', name: 'objects', objects }] });
}

const write = (map, zone = {}, name = 'maps/a.tmj') =>
  writeGame({ 'game.json': gameWith({ map: name, solid: ['walls'], ...zone }), [name]: map });

test('the map that the faults below start from is good', () => {
  for (const map of [mapWith({}), packed(Buffer.alloc(16)), withObject({ type: 'spawn' }, { actor: 'hero' })])
    assert.equal(questd(['check', write(map)]).status, 0);
});

const FAULTS = {
  'is missing': [/maps\/b\.tmj.*No such file/, mapWith({}), { map: 'maps/b.tmj' }],
  'is empty': [/a\.tmj/, ''],
  'is cut short': [/a\.tmj:1/, JSON.stringify(mapWith({})).slice(0, 90)],
  'is damaged XML': [/a\.tmx:2.*mismatched tag/, '<map>\n<layer></map>', {}, 'maps/a.tmx'],
  'is no map': [/a\.tmj.*is this a Tiled map/, {}],
  'is isometric': [/a\.tmj.*'isometric' is not supported/, mapWith({ orientation: 'isometric' })],
  'lacks its tileset': [/a\.tmj.*gone\.tsx/, mapWith({ tilesets: [{ firstgid: 1, source: 'gone.tsx' }] })],
  'lacks a template': [/a\.tmj.*gone\.tx/, withObject({ template: 'gone.tx' })],
  'lacks the solid layer': [/game\.json:\d+.*a\.tmj has no layer 'wals'; did you mean 'walls'/, mapWith({}), { solid: ['wals'] }],
  'has too few tiles': [/a\.tmj.*walls/, withLayer({ data: [1, 0, 0] })],
  'is too large': [/a\.tmj.*over the limit of 4096/, mapWith({ width: 2e9, height: 2e9 })],
  'inflates past its size': [/a\.tmj.*walls/, packed(Buffer.alloc(64 << 20))],
  'has damaged base64': [/a\.tmj.*base64/, withLayer({ encoding: 'base64', data: '!!!' })],
  'spawns an unknown actor': [/a\.tmj.*thing.*'her'; did you mean 'hero'/, withObject({ type: 'spawn' }, { actor: 'her' })],
  'spawns in a wall': [/a\.tmj.*thing.*inside a wall/, withObject({ type: 'spawn', x: 8, y: 8 }, { actor: 'hero' })],
  'has a door that is only a line': [
    /a\.tmj.*thing.*3 to 1024 corners/, withObject({ class: 'door', point: false, polyline: [{ x: 0, y: 0 }, { x: 4, y: 0 }] }),
  ],
  'has a portal with no other end': [/a\.tmj.*thing.*a portal needs/, withObject({ class: 'portal' })],
  'has a portal to an unknown region': [
    /a\.tmj.*thing.*'lobby' has no region 'desk'/, withObject({ class: 'portal' }, { to: 'lobby', to_region: 'desk' }),
  ],
};
for (const [what, [expected, ...game]] of Object.entries(FAULTS)) {
  test(`a map that ${what} is one error, with its file and cause`, () => {
    const { status, stderr } = questd(['check', write(...game)]);
    assert.equal(status, 1);
    assert.match(stderr, expected);
    assert.equal(stderr.match(/error:/g).length, 1, stderr);
  });
}

const GOOD_SAMPLES = [
  ...['all_layer_types', 'b64_zlib', 'b64_gzip', 'b64_zstd', 'infinite_map_b64'].map((name) => `pytiled_parser/layer_tests/${name}/map.json`),
  'tileson/ultimate_test_v1.5.tmj',
  'tileson/infinite.json',
  'rs-tiled/tiled_flipped.tmx',
  'rs-tiled/tiled_base64_zlib_infinite.tmx',
  'libtiled-java/orthogonal-outside/orthogonal-outside.tmx',
];
const OTHER_ORIENTATIONS = {
  'pytiled_parser/map_tests/hexagonal/map.json': 'hexagonal',
  'libtiled-java/isometric_grass_and_water/isometric_grass_and_water.tmx': 'isometric',
};

function checkSample(name) {
  const text = fs.readFileSync(path.join(SAMPLES, name), 'utf8');
  const solid = name.endsWith('.tmx')
    ? [...text.matchAll(/<(?:layer|objectgroup) [^>]*name="([^"]*)"/g)].map((match) => match[1])
    : JSON.parse(text).layers.filter(({ type }) => type !== 'imagelayer').map((layer) => layer.name);
  const game = writeGame({ 'game.json': gameWith({ map: `maps/${name}`, solid }) });
  fs.symlinkSync(SAMPLES, path.join(game, 'maps'));
  return questd(['check', game]);
}

const skip = !fs.existsSync(SAMPLES) && 'the sample maps are absent; QUESTD_SAMPLE_MAPS names their folder';
for (const name of GOOD_SAMPLES) {
  test(`${name} loads as a zone`, { skip }, () => {
    const { status, stderr } = checkSample(name);
    assert.equal(status, 0, stderr);
  });
}
for (const [name, orientation] of Object.entries(OTHER_ORIENTATIONS)) {
  test(`${name} is refused by its orientation`, { skip }, () => {
    const { status, stderr } = checkSample(name);
    assert.equal(status, 1);
    assert.match(stderr, new RegExp(`'${orientation}' is not supported`));
  });
}
