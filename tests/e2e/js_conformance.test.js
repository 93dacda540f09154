// The shared conformance cases, against the JavaScript SDK.
'use strict';
const { conform } = require('../../protocol/clients/conformance/run');

conform([process.execPath, require.resolve('../../protocol/clients/js/test/driver.js')]);
