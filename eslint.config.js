import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'prefer-const': 'error', 'no-var': 'error' } },
  { files: ['web/**'], languageOptions: { globals: globals.browser } },
  { files: ['tests/**', 'deploy/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
