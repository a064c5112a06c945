import { expect, test } from '@jest/globals';
import { expectValidCard, expectValidView, forAll, hostileText } from '../../../test/support/hostile.js';
import { missingSecretsNote, secretForm, secretsModal } from './secrets.js';

const STATES = ['set', 'unset', 'reserved', 'undeclared'];
const names = Array.from({ length: 300 }, (_, index) => `KEY_${index}_`.padEnd(100, 'X'));
const secrets = names.map((name, index) => ({ name, state: STATES[index % 4], by: 'ada' }));

test("a project's name stays text", () => {
  forAll(hostileText(100), (name) => expectValidView(secretsModal({ id: 'shop', name }, secrets.slice(0, 4))));
});

test('the most that a project can have fit on pages, which leave none out', () => {
  const pages = Array.from({ length: 8 }, (_, page) => secretsModal({ id: 'shop', name: 'shop' }, secrets, page));
  [...pages, secretsModal({ id: 'shop', name: 'shop' }, [], 3), secretForm('shop', names[0])].forEach(expectValidView);
  const shown = JSON.stringify(pages);
  expect(names.filter((name) => !shown.includes(name))).toEqual([]);
  expectValidCard([{ text: 'Task', blocks: missingSecretsNote(names) }]);
});
