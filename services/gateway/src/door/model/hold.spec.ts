import { expect, test } from '@jest/globals';
import { heldTo, modelsRoutedIn } from './hold.js';

const terms = { payer: { kind: 'provider' }, model: 'small', effort: 'low' };
const sent = (...parts) => JSON.parse(JSON.stringify(heldTo(...parts)));

test.each([
  ['/chat/completions', { reasoning_effort: 'max' }, { reasoning_effort: 'low' }, {}],
  [
    '/responses',
    { reasoning: { effort: 'max', summary: 'auto' } },
    { reasoning: { effort: 'low', summary: 'auto' } },
    { reasoning: { summary: 'auto' } },
  ],
  ['/v1/messages', { output_config: { effort: 'max' } }, { output_config: { effort: 'low' } }, {}],
])("a request to %s gets the turn's model and effort", (path, asked, withEffort, without) => {
  const request = { model: 'dear', ...asked };
  expect(sent(terms, path, request)).toEqual({ model: 'small', ...withEffort });
  expect(sent({ ...terms, effort: undefined }, path, request)).toEqual({ model: 'small', ...without });
});

test('a stream cannot decline to state its usage', () => {
  const asked = { stream: true, stream_options: { include_usage: false } };
  expect(sent(terms, '/chat/completions', asked).stream_options).toEqual({ include_usage: true });
});

test("both forms of Auto's answer name its models", () => {
  expect(modelsRoutedIn({ selected_model: { id: 'a' } })).toEqual(['a']);
  expect(modelsRoutedIn({ selected_model: 'a', available_models: ['b'] })).toEqual(['a', 'b']);
  expect(modelsRoutedIn(undefined)).toEqual([]);
});
