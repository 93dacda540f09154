// The shared conformance cases, against the Godot addon.
'use strict';
const { test } = require('node:test');
const { conform } = require('../../protocol/clients/conformance/run');
const { hasEngine } = require('../../protocol/clients/godot/test/engine');

if (hasEngine()) conform([process.execPath, require.resolve('../../protocol/clients/godot/test/driver.js')]);
else test('the conformance cases', { skip: 'there is no Godot 4' }, () => {});
