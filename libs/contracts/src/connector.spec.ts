import { expect, test } from '@jest/globals';
import { declaredNames } from './connector.js';

const google = ['google-drive', 'google-docs'].map((name) => ({ name, preset: 'google-workspace' }));

test("a preset's name stands for the connectors that it added, each once", () => {
  expect(declaredNames(['Google-Workspace', 'google-docs', 'jira'], google)).toEqual([
    'google-drive',
    'google-docs',
    'jira',
  ]);
});

test('it stays a name while the preset is not added, or a connector has it', () => {
  expect(declaredNames(['google-workspace'], [])).toEqual(['google-workspace']);
  expect(declaredNames(['google-workspace'], [...google, { name: 'google-workspace' }])).toEqual(['google-workspace']);
});
