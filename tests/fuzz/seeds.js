// Seeds and dictionaries, cut from the project's games and sources so that they follow them.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const zlib = require('node:zlib');

const ROOT = path.join(__dirname, '../..');
const SLICE_BYTES_MAX = 5000;
const MAP_BYTES_MAX = 8000;

function filesIn(place, pattern) {
  const full = path.resolve(ROOT, place);
  if (!fs.statSync(full).isDirectory()) return pattern.test(full) ? [full] : [];
  return fs.readdirSync(full).sort().flatMap((name) => filesIn(path.join(full, name), pattern));
}
const read = (file) => fs.readFileSync(path.resolve(ROOT, file), 'utf8');
const unique = (list) => [...new Set(list)];
const isObject = (value) => typeof value === 'object' && value !== null;

// Content may have comments and trailing commas.
const withoutMatches = (text, pattern) => text.replace(new RegExp(`("(?:\\\\.|[^"\\\\])*")|${pattern}`, 'g'), '$1');
const parseContent = (text) => JSON.parse(withoutMatches(withoutMatches(text, '//.*|/\\*[^]*?\\*/'), ',(?=\\s*[\\]}])'));

function games() {
  const tested = ['config/games', 'tests/games'].flatMap((place) => filesIn(place, /\.scenario$/));
  return unique(['tests/unit/game', ...tested.map((file) => file.slice(0, file.lastIndexOf('/tests/')))]).map((folder) => {
    const game = {};
    for (const file of filesIn(folder, /\.json$/))
      for (const [kind, section] of Object.entries(parseContent(read(file))))
        if (isObject(section)) game[kind] = { ...game[kind], ...section };
    return game;
  });
}

const definitionsOf = (game) =>
  Object.entries(game)
    .filter(([kind]) => kind !== 'game')
    .flatMap(([kind, section]) => Object.entries(section).map(([id, body]) => ({ kind, id, body })));

// One definition, with all that it names, in a game that can be played. Small games run faster than whole ones.
function slice(all, first, settings) {
  const game = { game: settings };
  const wanted = new Set(first ? [first] : []);
  const wantNamesIn = (value) => {
    const words = new Set(JSON.stringify(value).match(/\w+/g));
    all.filter(({ id }) => words.has(id)).forEach((definition) => wanted.add(definition));
  };
  wantNamesIn(settings);
  for (const { kind, id, body } of wanted) {
    game[kind] = { ...game[kind], [id]: body };
    wantNamesIn(body);
  }
  game.pools ??= { life: { max: 50, vital: true } };
  game.zones ??= { yard: { size: [9, 9] } };
  game.actors = { tester: { playable: true, abilities: Object.keys(game.abilities ?? {}) }, ...game.actors };
  const text = JSON.stringify(game).replace(/"scripts\/\w+\.lua"/g, '"scripts/storm.lua"');
  return text.includes('storm.lua') ? `${text}\f\f${read('tests/unit/game/scripts/storm.lua')}` : text;
}

function contentSeeds() {
  const slices = games().flatMap((game) => {
    const all = definitionsOf(game);
    const settings = Object.entries(game.game ?? {}).map(([key, value]) => slice(all, null, { [key]: value }));
    return [...settings, ...all.map((definition) => slice(all, definition, {}))];
  });
  const numbers = read('tests/unit/game/numbers.json');
  return [...slices.filter((text) => text.length <= SLICE_BYTES_MAX), `${numbers}\f${numbers}`, '/* a */ {"stats": {"a": {}, "a": {},}}'];
}

// Each plain value in it, with its path.
const leaves = (value, steps = []) =>
  isObject(value) ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...steps, key])) : [[steps.join('.'), value]];

function formulaSeeds() {
  const written = games().flatMap((game) => leaves(game).map(([, value]) => value));
  const tested = ['formulas', 'formula_errors'].flatMap((name) => literalsIn(read(`tests/unit/${name}.c`)));
  const tabled = literalsIn(read('server/content/formula_builtins.c'));
  const asked = namesIn('server/game/questions').flatMap((name) => [`${name}()`, `target.${name}('blade')`]);
  return [...written.filter((value) => typeof value === 'string' && /[(+*<>]/.test(value)), ...tested, ...tabled, ...asked];
}

function sheetSeeds() {
  const fromGames = games().flatMap(definitionsOf).map(({ kind, id, body }, index) => {
    const cells = leaves({ id, ...body });
    const separator = ',;\t'[index % 3];
    const quoted = (value) => (/[,;"]/.test(value) ? `"${String(value).replaceAll('"', '""')}"` : value);
    return [kind, ...[0, 1].map((part) => cells.map((cell) => quoted(cell[part])).join(separator))].join('\n');
  });
  return [
    ...fromGames.filter((text) => text.length < 400),
    'tables\nCurves;2024\n\nlevel;xp;rate\n1;100;0,5\n2;250;\n3;400;1,5\n',
    'items/all\nsep=|\r\nID|Value|# notes|tags\r\naxe|1,200.5|x|"a, b"\r\n#gone|1||\r\nbow|50%||c',
    'items\n;Name;ID;modifiers[1].stat;modifiers[1].flat;Stack;Consumed;size.0;size.1;meta.icon\n;"A ""b"" c";a;;1\u00a0234,5;1.000;FALSCH;1;2;7 %',
    'items\nid,value,size,meta\na,1E+03,"[1, 2]","{""b"":4}"\nb,2024-01-05\nc,(2.5),#REF!',
    'loot\nid,entries.weight,entries.loot\na,1,b\n,2,b\nb,,',
    Buffer.concat([Buffer.from('stats\n'), Buffer.from('\ufeffid\tbase\r\nmight\t=1 + 2\r\n', 'utf16le')]),
  ];
}

function mapSeeds() {
  const tiles = Buffer.from(new Uint32Array([0x80000001, 0, 0x30000002, 2]).buffer);
  const encoded = [
    ['', tiles.toString('base64')],
    ['zlib', zlib.deflateSync(tiles).toString('base64')],
    ['gzip', zlib.gzipSync(tiles).toString('base64')],
    ['zstd', 'KLUv/QRYgQAAAQAAgAAAAAACAAAwLAEAAE5Bymw='],
  ];
  const size = { orientation: 'orthogonal', width: 2, height: 2, tilewidth: 16, tileheight: 8 };
  const properties = [
    { name: 'level', type: 'int', value: 3 },
    { name: 'on', type: 'class', value: { a: true } },
    { name: 'to', value: 'meadow' },
  ];
  const corners = [{ x: 0, y: 0 }, { x: 9, y: 0 }, { x: 9, y: 7 }];
  const objects = [
    { id: 1, name: 'a', type: 'wall', x: 1, y: 1, rotation: 30, polygon: corners },
    { id: 2, name: 'b', type: 'portal', x: 16, y: 8, width: 8, height: 4, ellipse: true, properties },
    { id: 3, name: 'c', class: 'dummy', x: 20, y: 4, point: true },
    { id: 4, name: 'd', type: 'door', x: 4, y: 4, polyline: corners },
    { id: 5, gid: 2147483650, x: 0, y: 16, width: 8, height: 8 },
  ];
  const chest = { id: 1, type: 'chest', properties, objectgroup: { objects: objects.slice(0, 2) } };
  const tileset = { tilewidth: 16, tileheight: 8, objectalignment: 'center', tileoffset: { x: 1, y: 1 }, tiles: [chest] };
  const asJson = (layers, more) => JSON.stringify({ ...size, tilesets: [{ firstgid: 1, ...tileset }], layers, ...more });
  const attributes = Object.entries(size).map(([key, value]) => `${key}="${value}"`);
  const asXml = (inside) => `<map ${attributes.join(' ')}>\n${inside}\n</map>\n`;
  const inGroup = (object) => ({ type: 'group', name: 'g', offsetx: 4, layers: [{ type: 'objectgroup', objects: [object] }] });
  const external = { firstgid: 1, source: 'tiles' };
  const walls = { type: 'tilelayer', name: 'walls' };
  return [
    ...filesIn('tests/games', /\.tmx$/).map(read).filter((text) => text.length <= MAP_BYTES_MAX),
    ...encoded.map(([compression, data]) => asJson([{ ...walls, encoding: 'base64', compression, data }])),
    ...encoded.map(([how, data]) => asXml(`<layer name="walls">\n<data encoding="base64" compression="${how}">${data}</data>\n</layer>`)),
    ...objects.map((object) => asJson([inGroup(object)])),
    asJson([{ ...walls, data: [1, 0, 2, 536870914] }, { type: 'objectgroup', objects }, { type: 'imagelayer' }]),
    asJson([{ ...walls, chunks: [{ x: -4, y: 2, width: 2, height: 1, data: [1, 2] }] }], { infinite: true }),
    [
      asJson([inGroup({ id: 1, template: 'template', x: 16, y: 8, properties })], { tilesets: [external] }),
      JSON.stringify(tileset),
      JSON.stringify({ type: 'template', tileset: external, object: objects[4] }),
    ].join('\f'),
    [
      asXml(`<tileset firstgid="1" source="tiles"/>
        <group name="g" offsety="2">
          <layer name="w"><data><tile gid="1"/><tile/><tile gid="2"/><tile/></data></layer>
        </group>
        <objectgroup>
          <object id="1" template="template" x="16" y="8"/>
          <object width="9" height="4"><capsule/></object>
          <object><polyline points="0,0 8,-4"/></object>
        </objectgroup>`),
      read('config/games/starter/maps/tiles.tsx'),
      `<template><object name="e" type="region" width="8" height="8"><ellipse/><properties>
        <property name="c">two\nlines</property>
        <property name="d" type="class"><properties><property name="e" type="bool" value="true"/></properties></property>
      </properties></object></template>`,
    ].join('\f'),
  ];
}

const literalsIn = (source) => [...source.matchAll(/"((?:\\.|[^"\\\n])+)"/g)].map(([, text]) => text);

// The words that some C sources know: their short literals, and the members that their tables of fields name.
function namesIn(...places) {
  const source = places.flatMap((place) => filesIn(place, /\.[ch]$/)).map(read).join('\n');
  const members = [...source.matchAll(/\bAT\(\w+, (\w+)\)/g)].map(([, name]) => name);
  return unique([...literalsIn(source).filter((text) => /^[\w.]{2,30}$/.test(text)), ...members]);
}

const idsInPlay = () => definitionsOf(games()[0]).map(({ id }) => id);

const TARGETS = {
  requests: { words: () => [...namesIn('server/game', 'protocol'), ...idsInPlay(), '\\u0000', '\\"', '\\\\'] },
  formulas: {
    seeds: formulaSeeds,
    words: () => [
      ...namesIn('server/game/questions', ...filesIn('server/content', /formula\w*\.c$/)),
      ...idsInPlay(),
      ...['holder.', 'target.', 'base.', 'max.', ' and ', ' or ', 'not ', ' <= ', ' != ', ' == ', ' ^ ', ' % ', "('", "')", '1e308', '2d6'],
    ],
  },
  content: {
    seeds: contentSeeds,
    words: () => [...namesIn('server/content', 'server/game'), '/*', '*/', '//', '1e308', ' / 0', '\\n'],
  },
  csv: {
    seeds: sheetSeeds,
    words: () => [
      ...namesIn('server/content/kinds', 'server/content/sheets'),
      ...['sep=', '""', '\r\n', '\u00a0', '\u202f', '\ufeff', '#N/A', '.0.', '1,000.5', '1e308'],
    ],
  },
  maps: {
    seeds: mapSeeds,
    words: () => [...namesIn('server/content/maps', 'server/content/kinds/map_objects.c'), '<![CDATA[', ']]>', '&#10;', '<!DOCTYPE a>'],
  },
  saves: { words: () => [...namesIn('server/save'), ...idsInPlay()] },
  journals: { words: () => [...namesIn('server/save', 'server/tools/replay', 'db/records.c'), ...idsInPlay()] },
};

module.exports = {
  seedsFor: (target) => TARGETS[target].seeds?.() ?? [],
  wordsFor: (target) => unique(TARGETS[target].words()),
};
