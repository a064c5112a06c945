import { expect, test } from '@jest/globals';
import { resultOf, toolsOf } from './answers.js';

const reading = { name: 'a', annotations: { readOnlyHint: true } };

test.each([
  [[reading], true],
  [[{ name: 'a' }], false],
  [[{ name: 'a', annotations: { readOnlyHint: 'true' } }], false],
  [[{ name: 'a' }, reading], false],
  [[reading, { name: 'a' }], false],
])('%j is read-only: %s', (listed, readOnly) => expect(toolsOf(listed)).toMatchObject([{ name: 'a', readOnly }]));

test('an odd tool is mended or left out, and the others stay', () => {
  const odd = [null, { name: '' }, { name: 'task', execution: { taskSupport: 'required' } }];
  expect(toolsOf([...odd, { name: 'b', description: null, inputSchema: 'none' }])).toEqual([
    { name: 'b', description: '', inputSchema: { type: 'object' }, readOnly: false },
  ]);
});

test('an unknown part of a result does not cost the rest', () => {
  const { content } = resultOf({ content: [{ type: 'hologram' }, { type: 'text', text: 'Hello' }] });
  expect(content).toMatchObject([{ text: expect.stringContaining('could not be read') }, { text: 'Hello' }]);
});
