// Adds up the single tests inside each of Meson's, from the logs named on the command line.
'use strict';
const fs = require('node:fs');

function count({ result, stdout = '' }) {
  const number = (pattern) => Number(stdout.match(pattern)?.[1] ?? 0);
  const failed = number(/^# fail (\d+)/m) + number(/^# cancelled (\d+)/m) + number(/passed, (\d+) failed$/m) +
    number(/Failures: (\d+)/) + number(/Errors: (\d+)/);
  const checked = number(/Checks: (\d+)/);
  const passed = number(/^# pass (\d+)/m) + number(/^(\d+) passed,/m) + (checked && checked - failed);
  const skipped = number(/^# skipped (\d+)/m);
  if (result === 'SKIP') return { passed: 0, failed: 0, skipped: 1 };
  if (result !== 'OK') return { passed, failed: failed || 1, skipped };
  return { passed: passed + skipped ? passed : 1, failed, skipped };
}

const counts = process.argv.slice(2)
  .flatMap((log) => fs.readFileSync(log, 'utf8').split('\n').filter(Boolean))
  .map((line) => count(JSON.parse(line)));
const total = (key) => counts.reduce((sum, each) => sum + each[key], 0);
console.log(`${total('passed')} passed, ${total('failed')} failed, ${total('skipped')} skipped`);
process.exitCode = total('failed') || !total('passed') ? 1 : 0;
