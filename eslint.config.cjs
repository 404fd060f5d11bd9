const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
  js.configs.recommended,
  {
    linterOptions: {reportUnusedDisableDirectives: 'error'},
    rules: {'no-var': 'error', 'prefer-const': 'error'},
  },
  {files: ['**/*.cjs', '**/*.test.mjs'], languageOptions: {globals: globals.node}},
  {files: ['**/*.js'], languageOptions: {sourceType: 'script', globals: globals.browser}},
  // It sends functions to the page.
  {files: ['benches/suite/visible.cjs'], languageOptions: {globals: globals.browser}},
  {files: ['**/*service-worker*.js'], languageOptions: {globals: globals.serviceworker}},
  {files: ['bridge/extension/*.js'], languageOptions: {sourceType: 'module', globals: globals.webextensions}},
  {
    // These share one scope inside a function. TypeScript checks the names that cross files.
    files: ['bridge/src/agent/*.js'],
    rules: {
      'no-undef': 'off',
      'no-unassigned-vars': 'off',
      'no-redeclare': ['error', {builtinGlobals: false}],
      'no-unused-vars': ['error', {vars: 'local'}],
      'prefer-const': 'off',
    },
  },
];
