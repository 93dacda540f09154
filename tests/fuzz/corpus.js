// Moves a target's corpus between the one file that is kept and the folder that libFuzzer wants.
//
//   node corpus.js prepare TARGET FOLDER REPLAY   fills FOLDER with what is kept and with fresh seeds; writes FOLDER.dict
//   node corpus.js pack FOLDER                    prints the inputs in FOLDER, packed
//
// Packed, each input is one line, in which % and any byte that is not printable ASCII is written as %xx.
'use strict';
const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { seedsFor, wordsFor } = require('./seeds');

const hex = (character) => character.charCodeAt(0).toString(16).padStart(2, '0');
const pack = (bytes) => bytes.toString('latin1').replace(/[^ -$&-~]/g, (character) => `%${hex(character)}`);
const unpack = (line) => Buffer.from(line.replace(/%(..)/g, (_, code) => String.fromCharCode(parseInt(code, 16))), 'latin1');
const unpackAll = (text) => text.split('\n').filter(Boolean).map(unpack);

function prepare(target, folder, replay) {
  const kept = ['corpus', 'faults'].map((kind) => path.join(__dirname, kind, `${target}.txt`)).filter(fs.existsSync);
  const played = execFileSync(replay, [target, '--seeds'], { encoding: 'latin1', maxBuffer: 1 << 28 });
  const packed = [played, ...kept.map((file) => fs.readFileSync(file, 'latin1'))];
  fs.mkdirSync(folder, { recursive: true });
  for (const input of [...packed.flatMap(unpackAll), ...seedsFor(target)])
    fs.writeFileSync(path.join(folder, createHash('sha1').update(input).digest('hex')), input);
  const escaped = (word) => Buffer.from(word).toString('latin1').replace(/\W/g, (character) => `\\x${hex(character)}`);
  fs.writeFileSync(`${folder}.dict`, wordsFor(target).map((word) => `"${escaped(word)}"\n`).join(''));
}

function packFolder(folder) {
  const lines = fs.readdirSync(folder).map((name) => pack(fs.readFileSync(path.join(folder, name))));
  process.stdout.write(lines.filter(Boolean).sort().map((line) => `${line}\n`).join(''));
}

const [command, ...operands] = process.argv.slice(2);
({ prepare, pack: packFolder })[command](...operands);
