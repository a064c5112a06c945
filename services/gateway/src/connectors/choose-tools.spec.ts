import { expect, test } from '@jest/globals';
import { chooseTools, MAX_NAMED_TOOLS } from './choose-tools.js';

const tool = (name: string, inputSchema = {}) => ({
  name,
  description: '',
  readOnly: true,
  inputSchema: { type: 'object', ...inputSchema },
});
const many = (schema = {}) => Array.from({ length: 200 }, (_, index) => tool(`t${index}`, schema));
const namesOf = (...listed: Parameters<typeof chooseTools>[0]) =>
  chooseTools(listed).map(({ definition }) => definition.name);

test('a large connector crowds out no other', () => {
  const names = namesOf({ alias: 'large', tools: many() }, { alias: 'small', tools: [tool('a'), tool('b')] });
  expect(names).toHaveLength(MAX_NAMED_TOOLS);
  expect(names).toEqual(expect.arrayContaining(['small__a', 'small__b']));
});

test('wordy tools do not fill the context', () =>
  expect(namesOf({ alias: 'a', tools: many({ description: 'x'.repeat(10_000) }) })).toHaveLength(9));
