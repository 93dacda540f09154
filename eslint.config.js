'use strict';
const js = require('@eslint/js');
const globals = require('globals');

const without = (names) => Object.fromEntries(Object.keys(names).map((name) => [name, 'off']));

module.exports = [
  { ignores: ['build*/'] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, sourceType: 'commonjs', globals: globals.node },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  { files: ['protocol/clients/js/**/*.js'], languageOptions: { sourceType: 'module' } },
  {
    // Here `require` and `process` would be mistakes.
    files: ['protocol/clients/js/src/**/*.js', 'protocol/clients/{console,playground}/**/*.js'],
    languageOptions: { sourceType: 'module', globals: { ...without(globals.node), ...globals.browser } },
  },
];
