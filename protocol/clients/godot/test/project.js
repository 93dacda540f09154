// The Godot project's files, made ready to run with no editor to import them.
'use strict';
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '..');
const PACK_HEADER_BYTES = 100;

function filesIn(folder) {
  return fs.readdirSync(path.join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = path.posix.join(folder, entry.name);
    if (entry.isDirectory()) return filesIn(name);
    return /\.(gd|tscn)$/.test(name) ? [[name, fs.readFileSync(path.join(ROOT, name), 'utf8')]] : [];
  });
}

/** What the editor would have noted of each `class_name`. */
function classCache(files) {
  const classes = [...files].flatMap(([name, text]) => {
    const [, title, base] = text.match(/^class_name (\w+)\nextends (\w+)/m) ?? [];
    return title ? { base, class: title, icon: '', is_abstract: false, is_tool: false, language: 'GDScript', path: `res://${name}` } : [];
  });
  return `list=${JSON.stringify(classes)}\n`;
}

/** A map of names to texts, in which `scene` is the main scene. */
function projectFiles(scene) {
  const files = new Map(['addons', 'example', 'test'].flatMap(filesIn));
  files.set('.godot/global_script_class_cache.cfg', classCache(files));
  const settings = fs.readFileSync(path.join(ROOT, 'project.godot'), 'utf8');
  return files.set('project.godot', settings.replace(/(main_scene=).*/, `$1"res://${scene}"`));
}

function words(...values) {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, i) => bytes.writeUInt32LE(value, 4 * i));
  return bytes;
}

/** The files in version 2 of Godot's pack format. Offsets and sizes take two words. */
function pack(files) {
  const bodies = [];
  let offset = 0;
  const directory = Buffer.concat([...files].flatMap(([name, text]) => {
    const [address, body] = [Buffer.from(`res://${name}`), Buffer.from(text)];
    const entry = [words(address.length), address, words(offset, 0, body.length, 0), createHash('md5').update(body).digest(), words(0)];
    bodies.push(body);
    offset += body.length;
    return entry;
  }));
  const [format, engine, flags, reserved] = [2, [4, 0, 0], 0, Array(16).fill(0)];
  const header = words(format, ...engine, flags, PACK_HEADER_BYTES + directory.length, 0, ...reserved, files.size);
  return Buffer.concat([Buffer.from('GDPC'), header, directory, ...bodies]);
}

module.exports = { pack, projectFiles };
