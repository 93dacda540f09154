// What a disk would hold after a power cut, from the trace that vfs_faults.c keeps.
'use strict';
const crypto = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

const SECTOR_BYTES = 512;

/** Each event has its `call`, `name`, `offset` and `bytes`, and where in the trace it has its `end`. */
function readTrace(file) {
  const trace = fs.readFileSync(file);
  const events = [];
  for (let at = 0; at < trace.length; at = events.at(-1).end) {
    const start = trace.indexOf('\n', at) + 1;
    const [, call, offset, length, name] = trace.toString('utf8', at, start).match(/^(\S+) (\d+) (\d+) (.*)\n$/);
    const end = start + Number(length);
    events.push({ call, name: path.basename(name), offset: Number(offset), bytes: trace.subarray(start, end), end });
  }
  return events;
}

function* sectorsOf({ offset, bytes, ...event }) {
  for (let from = 0, to; from < bytes.length; from = to) {
    to = from + SECTOR_BYTES - ((offset + from) % SECTOR_BYTES);
    yield { ...event, offset: offset + from, bytes: bytes.subarray(from, to) };
  }
}

function apply(files, changes) {
  for (const { call, name, offset, bytes } of changes) {
    const old = files[name] ?? Buffer.alloc(0);
    if (call === 'delete') delete files[name];
    else if (call === 'truncate') files[name] = Buffer.concat([old], offset);
    else {
      if (offset + bytes.length > old.length) files[name] = Buffer.concat([old], offset + bytes.length);
      bytes.copy(files[name], offset);
    }
  }
}

/**
 * The files, by name, once the `events` have happened to those `before` and the power is cut. With no `seed`, all that
 * was not synced is lost. With one, some calls survive, and some writes do only in some of their sectors.
 *
 * As on Linux, what a failed sync was to write never reaches the disk, whatever is synced later.
 */
function afterPowerCut(before, events, seed) {
  const files = Object.fromEntries(Object.entries(before).map(([name, bytes]) => [name, Buffer.from(bytes)]));
  let unsynced = [];
  for (const event of events) {
    if (event.call === 'sync') {
      const lasts = ({ name, call }) => name === event.name || call === 'delete';
      apply(files, unsynced.filter(lasts));
      unsynced = unsynced.filter((change) => !lasts(change));
    } else if (event.call === 'failed-sync') {
      unsynced = unsynced.filter(({ name, call }) => name !== event.name || call !== 'write');
    } else if (event.call !== 'fault') {
      unsynced.push(event);
    }
  }
  if (seed === undefined) return files;
  const draw = (name, below) => crypto.createHash('sha256').update(`${seed} ${name}`).digest()[0] % below;
  // From nearly all lost to nearly all kept.
  const odds = 2 ** draw('odds', 6);
  apply(files, unsynced.flatMap((change, i) => {
    if (draw(i, odds)) return [change];
    return draw(`torn ${i}`, 2) ? [...sectorsOf(change)].filter((_, sector) => draw(`${i} ${sector}`, 2)) : [];
  }));
  return files;
}

module.exports = { afterPowerCut, readTrace };
