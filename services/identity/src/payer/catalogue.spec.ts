import { expect, test } from '@jest/globals';
import { Catalogue, offeredIn } from './catalogue.js';

test('a model counts as unable to see only when Copilot says so', () => {
  const data = [true, false, undefined].map((vision) => ({
    id: `m-${vision}`,
    capabilities: { supports: { vision } },
  }));
  expect(offeredIn(Catalogue.parse({ data }), 'business').map(({ blind }) => blind)).toEqual([
    undefined,
    true,
    undefined,
  ]);
});
