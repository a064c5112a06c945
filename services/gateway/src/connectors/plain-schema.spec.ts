import { expect, test } from '@jest/globals';
import { plainSchema } from './plain-schema.js';

const taking = (value: unknown) => ({ type: 'object', properties: { value } });

test('it keeps what a model needs, and drops the rest', () => {
  const labels = { type: 'array', items: { enum: ['bug', 'idea'] }, description: 'Labels' };
  const properties = { labels, title: { type: 'string', pattern: '(?<bad', format: 'odd' } };
  expect(plainSchema({ $schema: 'draft-07', type: 'object', properties, required: ['title'] })).toEqual({
    type: 'object',
    properties: { labels, title: { type: 'string' } },
    required: ['title'],
  });
  expect(plainSchema({ type: 'object' })).toEqual({ type: 'object', properties: {} });
});

test.each<[string, unknown]>([
  ['none', undefined],
  ['no object', { type: 'string' }],
  ['a choice at the top', { type: 'object', anyOf: [{ type: 'object' }] }],
  ['a reference', taking({ $ref: '#' })],
  ['a list of anything', taking({ type: 'array' })],
  ['a made-up type', taking({ type: 'date' })],
  ['an odd key', { type: 'object', properties: { 'filter[a]': {} } }],
  ['a required key that is not there', { type: 'object', required: ['a'] }],
  ['great depth', Array.from({ length: 20 }).reduce(taking, {})],
  ['great size', taking({ description: 'x'.repeat(20_000) })],
])('it gives nothing for %s', (_what, schema) => expect(plainSchema(schema)).toBeUndefined());
